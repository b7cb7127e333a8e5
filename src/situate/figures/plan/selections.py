"""The sets of filters that a question's words can make: values, periods and bounds, joined and negated."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np

from situate.figures.language.wording import first, span, union
from situate.figures.plan.accounts import ledger_values
from situate.figures.plan.bounds import bounds
from situate.figures.plan.comparisons import COMPARING
from situate.figures.plan.drafts import Filter, Mention, Selection
from situate.figures.plan.scene import Scene
from situate.figures.plan.values import cell_values
from situate.figures.program import Condition, Days
from situate.figures.refusal import Refusal
from situate.figures.relation import Column
from situate.figures.sources.ledger import Ledger
from situate.text.dates import spans as dates
from situate.text.dates.periods import Period
from situate.text.dates.times import DateError

OPPOSITES = {"=": "!=", "has": "lacks", "says": "lacks", "in": "outside", ">": "<=", "<": ">=", ">=": "<", "<=": ">"}
MOST_FILTERS, BEAM, KEPT = 40, 30, 10
BEHIND = {"matrix": 1.5, "list": 2.1}  # words: how far a selection may trail the best


def filters(scene: Scene) -> tuple[list[Filter], Refusal | None]:
    """Also why the question's dates cannot be read, if they cannot."""
    relation, fault = scene.relation, None
    columns = relation.columns.values()
    values = ledger_values(scene, relation) if isinstance(relation, Ledger) else cell_values(scene, columns)
    found = sorted(values, key=lambda own: -_worth(scene, own))[:20]
    mentioned = [own for own in scene.columns if (column := scene.column(own)) and column.dates]
    dated = [own for own in columns if own.dates][:3] if relation.kind == "list" else [relation.dated]
    for mention in {own.name: own for own in [*(Mention(own.name) for own in dated if own), *mentioned]}.values():
        try:
            found += _periods(scene, relation.columns[mention.name], mention)
        except DateError as error:
            fault = Refusal("unclear", str(error))
    found += bounds(scene)
    found += _joined(scene, found)
    found += _negated(scene, found)
    return sorted(found, key=lambda own: -_worth(scene, own))[:MOST_FILTERS], fault


def selections(scene: Scene, found: Sequence[Filter]) -> list[Selection]:
    """Those that explain the most words. One that no row passes is kept too: it may be what was asked."""
    relation, changing = scene.relation, bool(scene.wording.mask("change", "rise", "fall"))
    beam: list[tuple[float, Selection, int, np.ndarray | None]] = [(0.0, (), 0, np.ones(relation.size, bool))]
    for new in (own for own in found if own.joined or own.sides):
        for worth, chosen, mask, rows in list(beam):
            if not mask & new.mask and not any(_clash(own, new, changing) for own in chosen):
                left = rows & relation.mask(new.condition) if rows is not None and relation.table else rows
                empty = left is not None and not left.any()
                gain = _worth(scene, new) - empty * (2 if relation.kind == "matrix" else 0.4)
                beam.append((worth + gain, (*chosen, new), mask | new.mask, None if empty else left))
        beam = [beam[0], *sorted(beam[1:], key=lambda state: -state[0])[:BEAM]]
    least = max(state[0] for state in beam if all(own.joined for own in state[1])) - BEHIND.get(relation.kind, 3)
    return [tuple(sorted(own[1], key=lambda own: first(own.mask))) for own in beam[: KEPT + 1] if own[0] >= least]


def _clash(a: Filter, b: Filter, changing: bool) -> bool:
    """Each place has one filter. Where two periods are named, it is they that are compared."""
    periods = [own for own in (a, b) if own.condition.test == "in" and own.sides]
    compared = not (a.joined and b.joined) and any(len(own.condition.values) > 1 or changing for own in periods)
    return a.place == b.place or compared


def _worth(scene: Scene, own: Filter) -> float:
    titled = scene.topic * (scene.relation.kind == "matrix" and own.condition.test != "in")
    free = own.mask & (scene.wording.free & ~scene.wording.proper | titled)
    return own.worth * ((own.mask & ~free).bit_count() + 0.4 * (free & ~scene.wording.grammar).bit_count()) - 0.1


def _periods(scene: Scene, column: Column, mention: Mention) -> Iterator[Filter]:
    wording, relation = scene.wording, scene.relation
    others = any(own.name != column.name and scene.kind(own) == "date" for own in scene.columns)
    marks = {"period's column named": mention.mask, "other dates named": others}
    traits = ("period", *filter(marks.get, marks), *["not the first dates"] * (column is not relation.dated))

    def fits(period: Period) -> bool:
        """A column of years cannot tell March from April."""
        start, end = period.start, period.end
        starts = not start or dates.around(start, column.grain)[0] == start
        return starts and (not end or end >= scene.today or dates.around(end, column.grain)[1] == end)

    def made(period: Period, mask: int) -> Filter:
        ends = tuple(made(own, 0) for own in period.ends if fits(own))
        bounded = "span" if period.start and period.end else "open"
        kind, days = "moment" if period.point else "range" if ends else bounded, Days(period.start, period.end)
        return Filter(Condition(column.name, "in", (days,)), mask, (*traits, kind), sides=ends)

    try:
        periods = wording.periods(scene.today, column.days[1], relation.fiscal_start, relation.day_first)
    except DateError:
        if relation.kind != "matrix" or column.grain != "year":
            raise
        periods = []
    found = [made(period, mask) for period, mask in periods if fits(period)]
    if relation.kind == "matrix" and column.grain == "year":  # "the year ended 30 June 2024" is the column 2024
        found = [own for own in found if "moment" not in own.traits]
        for word, mask in wording.pivot:
            if re.fullmatch(r"(19|20)\d\d([/-]\d\d)?", word) and not mask & union(own.mask for own in found):
                year = made(Period(0, *dates.months(int(word[:4]), 1, 12)), mask)
                found.append(replace(year, traits=(*traits, "year alone")))
    yield from found


def _joined(scene: Scene, found: Sequence[Filter]) -> list[Filter]:
    """Values of one column. They make one selection only where "and", "or" or a comma stands between them."""
    wording, relation = scene.wording, scene.relation
    links = wording.mask("and", "or") | wording.said(",", "/")
    plain = [own for own in found if own.condition.test in ("=", "has", "in") and own.condition.column != "convert"]
    plain = sorted((own for own in plain if "has none" not in own.traits), key=lambda own: own.mask)

    def follows(a: Filter, b: Filter) -> bool:
        one, other = a.condition, b.condition
        alike = one.column == other.column and type(one.values[0]) is type(other.values[0])
        return alike and bool(a.mask & ~b.mask and b.mask & ~a.mask) and not set(one.values) & set(other.values)

    def join(sides: Sequence[Filter]) -> Filter:
        gaps = (span(first(a.mask & ~b.mask), (b.mask & ~a.mask).bit_length()) for a, b in pairwise(sides))
        linked = all(gap & links for gap in gaps) or sides[0].condition.test == "in"
        if isinstance(relation, Ledger) and sides[0].condition.column == "account":
            linked &= len({relation.root_of(own.condition.values[0]) for own in sides}) == 1
        test = "has" if any(own.condition.test == "has" for own in sides) else sides[0].condition.test
        condition = Condition(sides[0].condition.column, test, tuple(v for own in sides for v in own.condition.values))
        shared = ("shared words",) * any(a.mask & b.mask for a, b in combinations(sides, 2))
        kept = dict.fromkeys(trait for own in sides for trait in own.traits if not (shared and trait == "gap"))
        traits = (f"joins {min(len(sides), 3)}", *shared, *kept)
        worth = sum(own.worth for own in sides) / len(sides)
        return Filter(condition, union(own.mask for own in sides), traits, worth, sides[0].slot, tuple(sides), linked)

    chains: list[tuple[Filter, ...]] = [pair for pair in combinations(plain, 2) if follows(*pair)]
    chains = sorted(chains, key=lambda pair: -sum(_worth(scene, own) for own in pair))[:10]
    for chain in chains:
        later = [own for own in plain if own.mask > chain[-1].mask and not own.mask & union(a.mask for a in chain)]
        chains += [(*chain, own) for own in later if all(follows(a, own) for a in chain)][:2] * (len(chains) < 24)
    joined = list(map(join, chains))
    shared = {own.mask for own in joined if "shared words" in own.traits and not relation.table}  # "car and home tax"
    parted = [own for own in joined if span(first(own.mask), own.mask.bit_length()) & ~own.mask]
    joined = [own for own in joined if own.joined or (own in parted and wording.mask(*COMPARING))]
    return [own for own in joined if own.mask not in shared or "shared words" in own.traits]


def _negated(scene: Scene, found: Sequence[Filter]) -> list[Filter]:
    wording, negated = scene.wording, []
    skipped = wording.free | union(own.mask for own in scene.columns) | wording.mask("spend", "pay", "buy")
    for cue in (cue.mask for cue in wording.cues if cue.name == "not"):
        for own in (own for own in found if own.joined and cue < own.mask & -own.mask):
            opposite = OPPOSITES.get(own.condition.test)
            if opposite and own.condition.column != "convert" and wording.adjoin(cue, own.mask, skipped):
                test, traits = replace(own.condition, test=opposite), (*own.traits, "negated")
                negated.append(Filter(test, own.mask | cue, traits, own.worth, f"not {own.place}", doubt=own.doubt))
    return negated
