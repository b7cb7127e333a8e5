"""The filters that test a figure: against a number, a plan, another column or another row."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import permutations

import numpy as np

from situate.figures.language.wording import union
from situate.figures.plan.drafts import Filter, Mention
from situate.figures.plan.scene import Scene
from situate.figures.plan.subjects import figures_named, measures, plan_and_actual
from situate.figures.program import Condition

COMPARATORS = {"above": ">", "below": "<", "at_least": ">=", "at_most": "<="}


def bounds(scene: Scene, values: Sequence[Filter]) -> list[Filter]:
    wording, relation, found, named = scene.wording, scene.relation, [], figures_named(scene)
    usual = [Mention(own.name) for own in measures(relation)[:2]]
    if relation.flow:
        named = [own._replace(name=relation.flow) if own.name in relation.flow_from[:1] else own for own in named]
        usual = [Mention(relation.flow)]
    columns = [*named, *(own for own in usual if own.name not in [other.name for other in named])]
    units = wording.said("$", "€", "£", "%", "percent", "dollars", "euros", "usd", "eur", "pounds", "gbp")
    between = union(own.mask for own in named) | units

    def bound(mention: Mention, test: str, number: Decimal, mask: int, *traits: str) -> Filter:
        near = mention.mask & mask or any(wording.adjoin(a, b, units) for a, b in permutations((mention.mask, mask)))
        place = "usual" if not mention.mask else "beside" if near else "apart"
        fit = mention.traits[0] if mention.traits else f"first {mention == usual[0]}"
        own, mask = (f"bound {place}", f"bound {fit}", f"test {test}", *traits), mask | units & (mask << 1 | mask >> 1)
        condition = Condition(mention.name, test, (number,))
        return Filter(condition, mask, own, 0.9 + 0.1 * bool(near), f"{mention.name} {test[0]}")

    comparators = [(COMPARATORS[name], own) for name, own in wording.cues if name in COMPARATORS]
    trailing = wording.said("or", "and")  # "5 or more"
    comparatives = [(">" if name == "more" else "<", own) for name, own in wording.cues if name in ("more", "less")]
    for at, (number, mask) in enumerate(own for own in wording.numbers if not own[1] & scene.incidental):
        cues = [own for own in comparators if wording.adjoin(own[1], mask, between)]
        cues += [own for own in comparators if own[1] & trailing and wording.adjoin(mask, own[1], between)]
        than = wording.mask("versus") & mask >> 1  # "more goals than 5"
        cues += [(test, own | than) for test, own in comparatives if than and own < mask]
        if wording.before(mask & -mask, ("$", "€", "£")) == "between" and at + 1 < len(wording.numbers):
            found += [bound(own, ">=", number, mask) for own in columns]
            found += [bound(own, "<=", *wording.numbers[at + 1]) for own in columns]
        if (top := wording.said("top") & mask >> 1) and relation.kind == "list":  # "in the top 10"
            ranks = (own for own in relation.columns.values() if own.figures and "rank" in own.meanings)
            found += [bound(Mention(own.name, 0, ("rank",)), "<=", number, mask | top) for own in ranks]
        found += [bound(mention, test, number, mask | own) for test, own in cues for mention in columns]
        for mention in () if cues else columns:
            present = bool((abs(relation.columns[mention.name].sizes) == float(number)).any())
            if scene.kind(mention) == "number" and relation.table and (present or wording.adjoin(mask, mention.mask)):
                found.append(bound(mention, "=", number, mask, f"present {present}"))
    for mention in scene.columns if relation.kind in ("records", "list") else ():  # "in arrears", "with a discount"
        column = scene.column(mention)
        if column and wording.before(mention.mask, ("a", "an", "any")) in ("in", "with", "have", "has", "had", "got"):
            some = Condition(column.name, *((">", (Decimal(0),)) if column.kind == "number" else ("!=", ("",))))
            if relation.mask(some).mean() < 0.9 and column.name not in relation.flow_from[:1]:
                found.append(Filter(some, mention.mask, ("has some", f"has some {column.kind}"), 0.6))
    for name, cue in wording.cues if relation.table else ():
        if name == "not":  # "no gold", "without an e-mail address"
            for mention in (own for own in scene.columns if cue < own.mask < cue << 5 and scene.column(own)):
                column = relation.columns[mention.name]
                none = Condition(column.name, "=", (Decimal(0),) if column.kind == "number" else ("",))
                found += [Filter(none, cue | mention.mask, ("has none",))] * bool(relation.mask(none).any())
        if name in ("overrun", "underrun") and (pair := plan_and_actual(relation)):
            condition = Condition(" - ".join(pair[::-1]), ">" if name == "overrun" else "<", (Decimal(0),))
            found.append(Filter(condition, cue, ("against plan",)))
        for right in (own for own in named if name in COMPARATORS and wording.adjoin(cue, own.mask)):
            alike = [Mention(c.name) for c in measures(relation) if c.money == relation.columns[right.name].money]
            others = [own for own in named if own.mask < cue] or alike
            for left in [own for own in others if own.name != right.name][:2]:
                condition = Condition(f"{left.name} - {right.name}", COMPARATORS[name], (Decimal(0),))
                found.append(Filter(condition, cue | left.mask | right.mask, ("against a column",)))
        if name in ("more", "less", "above", "below", "same") and not relation.flow:
            found += _against_rows(scene, name, cue, values, named or usual[:1])
    return found


def _against_rows(
    scene: Scene, name: str, cue: int, values: Sequence[Filter], columns: Sequence[Mention]
) -> Iterator[Filter]:
    """ "More goals than Spain" and "the same team as Ana" take their figure or value from that row."""
    relation, wording = scene.relation, scene.wording
    for value in (own for own in values if own.mask > cue and wording.before(own.mask) in ("than", "as")):
        rows = np.flatnonzero(relation.mask(value.condition))
        mask = cue | value.mask | wording.mask("versus")
        for mention in (scene.columns if name == "same" else columns) if len(rows) == 1 else ():
            column = scene.column(mention)
            if column and name == "same" and column.name != value.condition.column:
                others = np.flatnonzero(column.codes == column.codes[rows[0]])
                names = tuple(relation.columns[value.condition.column][row] for row in others[:20] if row != rows[0])
                if names and len(others) <= 20:
                    condition = Condition(value.condition.column, "=", names)
                    yield Filter(condition, mask | mention.mask, ("same as", mention.traits[1]))
            elif column and name != "same" and column.figures and (figure := column.figures[column.codes[rows[0]]]):
                condition = Condition(column.name, ">" if name in ("more", "above") else "<", (figure.value,))
                yield Filter(condition, mask | mention.mask, ("than a row", f"than {column.kind} {bool(mention.mask)}"))
