"""A log-linear model over the candidates and "none of these", which scores 0. No feature is of a single word."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from situate.figures.language.wording import bits, union
from situate.figures.language.words import members
from situate.figures.plan.drafts import Draft, Filter
from situate.figures.plan.scene import OPERATIONS, Scene
from situate.figures.plan.vetting import Account

FILE = "weights.tsv"  # `python -m training.figures` makes it
THRESHOLD = "threshold for "  # and a kind of relation: the least chance at which a figure is given
SUBJECTS = ("subject", "expenses", "income", "show usual", "of_", "of assumed", "of quantity", "of stock")


@cache
def weights() -> dict[str, float]:
    lines = files(__package__).joinpath(FILE).read_text(encoding="utf-8").splitlines()
    return {name: float(weight) for weight, _, name in (line.partition("\t") for line in lines)}


def chances(candidates: Sequence[Iterable[str]], known: dict[str, float]) -> np.ndarray:
    """That each is right, from its features."""
    scores = np.array([0.0, *(sum(known.get(name, 0.0) for name in features) for features in candidates)])
    odds = np.exp(scores - scores.max())
    return odds[1:] / odds.sum()


def form_features(scene: Scene, draft: Draft, live: dict[str, int], gives: str, rows: int) -> Iterator[str]:
    form, kind, asking = draft.form, scene.relation.genre, scene.asking
    share = "any" if not scene.relation.table else "all" if rows >= scene.relation.size - 2 else min(rows, 3)
    yield from (kind, form, f"{form} | {kind}", f"{form} | {asking}", f"{form} | {asking} | {kind}")
    yield from (f"{form} | rows {share}", f"{form} | rows {share} | {asking} | {kind}")
    yield f"gives {gives} | {asking} | {kind}"
    for name in live.keys() - {"grammar", "light", "generic", "source"}:
        yield from (f"{form} | cue {name}", f"{form} | cue {name} | {kind}")
        yield from (f"{trait} | cue {name}" for trait in draft.traits if trait.startswith(SUBJECTS))
        yield from [f"{form} | head {name} | {kind}"] * bool(live[name] & scene.head)
    for trait in draft.traits:
        yield from (trait, f"{trait} | {form}", f"{trait} | {kind}", f"{trait} | {asking} | {kind}")


def word_features(scene: Scene, filters: Sequence[Filter], draft: Draft, taken: int, account: Account) -> Iterator[str]:
    form, wording, kind, used, left = draft.form, scene.wording, scene.relation.genre, account.used, account.left
    valued = union(own.mask for own in filters if own.condition.test in ("=", "has") and not own.sides)
    classes = {"cue": wording.mask(*OPERATIONS), "title": scene.topic, "column": union(o.mask for o in scene.columns)}
    classes |= {"value": valued, "prose": scene.prose, "verb": wording.verbs, "unknown": -1}
    for place in bits(left):
        name = next(name for name, mask in classes.items() if mask >> place & 1)
        governed = wording.before(1 << place) in members("preposition")
        role = "head" if scene.head >> place & 1 else "object" if governed else "other"
        yield from (f"left {name}{own}" for own in ("", f" | {kind}", f" {role} | {kind}", f" {role} | {form}"))
    yield f"left {min((left & ~scene.topic).bit_count(), 4)} | {kind}"
    light = wording.mask("light", "generic", "item", "units") & ~used & ~left & ~wording.grammar
    yield from [f"left light | {kind}"] * light.bit_count() + [f"echo | {form}"] * account.echo.bit_count()
    named = union(own.mask for own in scene.columns if own.mask & used)
    missed = (own for own in filters if not own.sides and own.mask & ~named and not own.mask & taken)
    kinds = {
        (own.traits[0], "cue" if own.mask & used else "free" if own.mask & wording.free else "word") for own in missed
    }
    for fit, word in kinds:
        yield from (f"missed {fit} {word}", f"missed {fit} {word} | {kind}")
    for own in scene.columns:
        if not own.mask & used and own.mask & ~scene.topic:
            trait = f"missed column {own.traits[0]} {own.traits[1]} {scene.kind(own)}"
            yield from (trait, f"{trait} | {kind}", f"missed column {own.traits[1]} | {form}")


def filter_features(scene: Scene, selection: Sequence[Filter], form: str) -> Iterator[str]:
    kind = scene.relation.genre
    for trait in (trait for own in selection for trait in own.traits):
        yield from (trait, f"{trait} | {kind}", *[f"in head | {form} | {scene.asking} | {kind}"] * (trait == "in head"))
    yield f"{sum(bool(own.mask) for own in selection)} filters | {form} | {kind}"
