"""The figures that a question sets against each other: of two selections, of a part and its whole, of two columns."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from situate.figures.language.wording import first, union
from situate.figures.plan.arithmetic import CHANGES, Arithmetic
from situate.figures.plan.drafts import Draft, Filter, Mention
from situate.figures.plan.scene import Scene
from situate.figures.plan.subjects import ROWS, VERBS, plan_and_actual
from situate.figures.program import Call, Condition, Days, Program, Query, measured, rewritten
from situate.figures.sources.layout import says_total
from situate.figures.sources.matrix import VALUE, Matrix
from situate.text.dates import spans as dates
from situate.text.dates.periods import preceding

Selection = Sequence[Filter]
Subjects = Callable[[Selection], list[Draft]]
COMPARING = CHANGES | {"difference", "more", "less", "minus", "above", "below", "versus", "or"}
COMPARING |= {"percent", "points", "share", "ratio"}


class Comparisons(Arithmetic):
    def __init__(self, scene: Scene, selection: Selection, subjects: Subjects) -> None:
        super().__init__(scene, selection)
        self.subjects = subjects
        self._known: dict[tuple[Filter, ...], dict[str, Draft]] = {}

    def drafts(self) -> Iterator[Draft]:
        whole = all(own.joined for own in self.selection)
        if self.cues.keys() & COMPARING:
            for sides, dated, trait in self._sides():
                for figures in self._alike(sides):
                    yield from self._compared(figures, dated, trait)
            yield from self._shares() if whole and self.cues.keys() & {"percent", "share", "ratio"} else ()
        if whole and self.relation.table and (self.scene.columns or "most" in self.cues):
            yield from self._columns()

    def _figures(self, selection: Selection) -> dict[str, Draft]:
        """The ways to make one figure of a selection."""
        if tuple(selection) in self._known:
            return self._known[tuple(selection)]
        found, cues, relation = {}, self.cues, self.relation
        counted = cues.keys() & {"many", "times", "often", "item"}
        summed = self.scene.strict and cues.keys() & {*VERBS.split()} and not counted
        summed = summed or ("many" in cues and relation.kind != "list" and not self.counts_rows)
        for subject in self.subjects(selection):
            query = (
                subject.program if isinstance(subject.program, Query) and subject.program.measure == "total" else None
            )
            countable = subject.form == ROWS or (not relation.table and counted)
            if query and countable and not summed and relation.kind != "matrix":
                found[f"count {subject.form}"] = subject.then(measured(query, "count"), "count", traits="of_counts")
            if subject.form == ROWS:
                continue
            rows = relation.select(query) if query and query.table and subject.form != "flow" else range(2)
            column = relation.column(query.of or "") if query and query.table else None
            if column and (column.kind == "key" or (column.running and relation.dated)) and len(rows) != 1:
                continue
            traits = "of_cells" if len(rows) == 1 else "of_sums" if len(rows) else "of_nothing"
            if isinstance(relation, Matrix) and len(rows):
                units = relation.units(relation.column(VALUE))
                unit = units[rows[0]] if units else "%" * (relation.layouts[0].unit(relation.spots[0]) == "%")
                traits += f" in_{unit.replace(' ', '')}" * bool(units or unit)
            one = measured(subject.program, "lookup") if len(rows) == 1 else subject.program
            found[subject.form] = subject.then(one, "figure", traits=traits)
            if "average" in cues and query and len(rows) > 1:
                mean = measured(query, "average")
                found[f"average {subject.form}"] = subject.then(mean, "average", cues="average", traits="of_averages")
        self._known[tuple(selection)] = found
        return found

    def _alike(self, sides: Sequence[Selection]) -> Iterator[list[Draft]]:
        each = list(map(self._figures, sides))
        return ([own[name] for own in each] for name in each[0] if all(name in own for own in each))

    def _with(self, old: Filter | None, *new: Filter) -> Selection:
        return (*(own for own in self.selection if own is not old), *new)

    def _sides(self) -> Iterator[tuple[list[Selection], bool, str]]:
        """Selections that differ in one filter, and whether that is their period."""
        loose = [own for own in self.selection if not own.joined]
        period = next((own for own in self.selection if own.condition.test == "in"), None)
        periods = [period] if period and period.sides and self.cues.keys() & CHANGES else []
        for own in (loose or periods or self.selection) if len(loose) < 2 else ():
            if sides := [self._with(own, replace(side, mask=own.mask)) for side in own.sides]:
                yield sides, own.condition.test == "in", "range" if "range" in own.traits else "sides"
        column = self.relation.dated
        if loose or not column or not self.cues.keys() & (CHANGES | {"difference"}):
            return
        spans: list[Sequence[Days]] = []
        if (
            period
            and not period.sides
            and len(period.condition.values) == 1
            and all(days := period.condition.values[0])
        ):
            since = self.scene.wording.before(period.mask) in ("from", "since")
            if any(own.form == "balance" for own in self.subjects(self.selection)):
                spans.append([Days(None, days.start - dates.DAY), Days(None, days.end)])
            elif not since and (earlier := preceding(days.start, days.end, "yearly" in self.cues)):
                spans.append([Days(*earlier), days])
        elif not period and self.relation.kind == "matrix":
            known = sorted({own.day for own in column.dates if own})
            spans += [[Days(*dates.around(day, column.grain)) for day in known]] * (len(known) == 2)
        name, mask = (period.condition.column, period.mask) if period else (column.name, 0)
        for pair in spans:
            sides = [self._with(period, Filter(Condition(name, "in", (own,)), mask, ())) for own in pair]
            yield sides, True, f"assumed {bool(period)}"

    def _shares(self) -> Iterator[Draft]:
        """A selection against itself without one of its filters, or against the row of its total."""
        cue = union(self.cues.get(name, 0) for name in ("percent", "share", "ratio"))
        after = min((own.mask for own in self.selection if own.mask > cue), default=0, key=first)
        named = [own for own in self.selection if own.mask and "converts" not in own.traits]
        named = [own for own in named if "names root" not in own.traits]
        for own in named:
            wholes = [self._with(own)]
            if isinstance(self.relation, Matrix) and own.condition.test == "=":
                totals = tuple(filter(says_total, self.relation.column(own.condition.column).names))
                if len(totals) == 1:
                    wholes.append(self._with(own, replace(own, condition=replace(own.condition, values=totals))))
            for place, whole in enumerate(wholes):
                places = {"only": len(named) == 1, "a period": own.condition.test == "in"}
                places |= {"first after": own.mask == after, "before": own.mask < cue, "later": True}
                where = next(name for name, holds in places.items() if holds)
                for part, all_ in self._alike([self.selection, whole]):
                    order = f"without {where}, {self._whole_first()}"
                    both = replace(part, traits=(*part.traits, f"whole {place} of {len(wholes)}"))
                    base = all_.program if place else rewritten(all_.program, self._as_sum)
                    yield from self._divided(both, part.program, base, order)

    def _as_sum(self, query: Query) -> Program:
        return replace(query, measure="total") if query.measure == "lookup" else query

    def _columns(self) -> Iterator[Draft]:
        """Two columns of the same rows, or the two ends of one column."""
        figures = [own for name, own in self._figures(self.selection).items() if own.form == "figure"]
        named = sorted((own for own in figures if own.mask), key=lambda own: first(own.mask))
        pairs = [(a, b) for a, b in combinations(named[:4], 2) if a.mask & ~b.mask and b.mask & ~a.mask]
        if (plan := plan_and_actual(self.relation)) and "percent" in self.cues:
            found = {own.program.of: own for own in figures if isinstance(own.program, Query)}
            if all(name in found for name in plan) and found[plan[0]].mask:
                budget, actual = (found[name] for name in plan)
                yield from self._divided(budget, actual.program, budget.program, "of the plan")
        usual = [own for own in figures if not own.mask][:1]
        for b in (own for own in named if self.scene.wording.before(own.mask) == "per"):  # "cost per mile"
            for a in [own for own in named if own.mask < b.mask] or usual:
                per = Call("ratio", (a.program, b.program))
                yield a.then(per, "per", Mention("", b.mask), cues="by average price")
        if len(named) == 1 and 0 < self.cues.get("income", 0) < self.cues.get("minus", 0):  # "revenue minus fees"
            pairs += [(own, named[0]) for own in usual]
        for a, b in pairs:
            yield from self._compared([a, b], False, "columns") if self.cues.keys() & COMPARING else ()
            if "and" in self.cues:
                yield a.then(Call("add", (a.program, b.program)), "add", Mention("", b.mask, b.traits), cues="and")
        for own in figures if self.cues.keys() >= {"difference", "most", "least"} else ():
            ends = (measured(own.program, name) for name in ("largest", "smallest"))
            yield own.then(Call("subtract", tuple(ends)), "range", cues="difference most least")
