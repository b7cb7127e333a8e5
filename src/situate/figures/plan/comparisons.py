"""The figures that a question sets against each other: of two selections, of a part and its whole, of two columns."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, product

from situate.figures.language.wording import bits, first, union
from situate.figures.language.words import meanings
from situate.figures.plan.drafts import ROWS, Draft, Filter, Mention, Selection
from situate.figures.plan.scene import VERBS, Scene
from situate.figures.plan.selected import Selected
from situate.figures.program import Call, Condition, Days, Program, Query, leaves, measured
from situate.figures.sources.matrix import VALUE, Matrix
from situate.text.dates import spans as dates
from situate.text.dates.periods import preceding
from situate.text.dates.written import read_date

CHANGES, SHARES = {"change", "rise", "fall"}, {"percent", "share", "ratio"}
COMPARING = CHANGES | SHARES | {"difference", "more", "less", "minus", "above", "below", "versus", "or", "points"}


class Comparisons(Selected):
    def __init__(self, scene: Scene, selection: Selection, subjects: Callable[[Selection], list[Draft]]) -> None:
        super().__init__(scene, selection)
        self.subjects, self._figures = subjects, cache(lambda own: list(self._figures_of(own)))

    def drafts(self) -> Iterator[Draft]:
        whole = all(own.joined for own in self.selection)
        for sides, dated, trait in self._sides() if self.cued(*COMPARING) else ():
            for figures in self._alike(sides):
                yield from self._compared(figures, dated, trait)
        yield from self._shares() if whole and self.cued(*SHARES) else ()
        yield from self._columns() if whole and self.relation.table else ()

    def _figures_of(self, selection: Selection) -> Iterator[tuple[str, Draft]]:
        """The ways to make one figure of a selection, each with its kind."""
        cues, relation, counted = self.cues, self.relation, self.cued("many", "times", "often", "item")
        summed = self.scene.strict and self.cued(*VERBS.split()) and not counted
        summed = summed or ("many" in cues and relation.kind != "list" and not self.counts_rows)
        for subject in self.subjects(selection):
            program, form = subject.program, subject.form
            query = program if isinstance(program, Query) and program.measure == "total" else None
            countable = form == ROWS or (not relation.table and counted)
            if query and countable and not summed and relation.kind != "matrix":
                yield f"count {form}", subject.then(measured(query, "count"), "count", traits="of_counts")
            rows = relation.select(query) if query and query.table and form != "flow" else range(2)
            column = relation.column(query.of) if query and query.table and query.of else None
            single = column and (column.kind == "key" or (column.running and relation.dated))
            if form == ROWS or (single and len(rows) != 1):
                continue
            traits = "of_cells" if len(rows) == 1 else "of_sums" if len(rows) else "of_nothing"
            if isinstance(relation, Matrix) and len(rows):
                units = relation.units(relation.column(VALUE))
                unit = units[rows[0]] if units else "%" * (relation.layouts[0].unit(relation.spots[0]) == "%")
                traits += f" in_{unit.replace(' ', '')}" * bool(units or unit)
            one = measured(program, "lookup") if len(rows) == 1 else program
            yield form, subject.then(one, "figure", traits=traits)
            if "average" in cues and query and len(rows) > 1:
                mean = subject.then(measured(query, "average"), "average", cues="average", traits="of_averages")
                yield f"average {form}", mean

    def _alike(self, sides: Sequence[Selection]) -> Iterator[tuple[Draft, ...]]:
        each = list(map(self._figures, sides))
        for kind in dict(each[0]):
            yield from product(*([figure for its, figure in own if its == kind] for own in each))

    def _with(self, old: Filter | None, *new: Filter) -> Selection:
        return (*(own for own in self.selection if own is not old), *new)

    def _sides(self) -> Iterator[tuple[list[Selection], bool, str]]:
        """Selections that differ in one filter, and whether that is their period."""
        loose, period, column = [own for own in self.selection if not own.joined], self.period, self.relation.dated
        periods = [period] if period and period.sides and self.cues.keys() & CHANGES else []
        for own in (loose or periods or self.selection) if len(loose) < 2 else ():
            if sides := [self._with(own, replace(side, mask=own.mask)) for side in own.sides]:
                yield sides, own.condition.test == "in", "range" if "range" in own.traits else "sides"
        if loose or not column or not self.cues.keys() & (CHANGES | {"difference"}):
            return
        spans: list[Sequence[Days]] = []
        if period and not period.sides and all(days := period.condition.values[0]):
            since = self.wording.before(period.mask) in ("from", "since")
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
        """A selection against itself without one of its filters."""
        cue = self.cued(*SHARES)
        after = min((own.mask for own in self.selection if own.mask > cue), default=0, key=first)
        named = [own for own in self.selection if own.mask and not {"converts", "names root"} & {*own.traits}]
        for own in named:
            whole, column = self._with(own), self.relation.columns.get(own.condition.column)
            if column and column.name in self.relation.hidden:  # a share of the states is of the declined rows too
                whole = self._with(own, replace(own, condition=Condition(column.name, "=", tuple(column.values))))
            places = {"only": len(named) == 1, "a period": own.condition.test == "in"}
            places |= {"first after": own.mask == after, "before": own.mask < cue, "later": True}
            order = f"without {next(filter(places.get, places))}, {self._whole_first()}"
            for part, all_ in self._alike([self.selection, whole]):
                yield from self._divided(part, part.program, all_.program, order)

    def _columns(self) -> Iterator[Draft]:
        """Two columns of the same rows. In "cost per mile" and "revenue minus fees", the first may be the usual one."""
        figures = [own for _, own in self._figures(self.selection) if own.form == "figure"]
        named = sorted((own for own in figures if own.mask), key=lambda own: first(own.mask))
        pairs = [(a, b) for a, b in combinations(named[:4], 2) if a.mask & ~b.mask and b.mask & ~a.mask]
        usual = [own for own in figures if not own.mask][:1]
        for b in (own for own in named if self.wording.before(own.mask) == "per"):
            for a in [own for own in named if own.mask < b.mask] or usual:
                yield a.then(Call("ratio", (a.program, b.program)), "per", Mention("", b.mask), cues="by average price")
        if len(named) == 1 and 0 < self.cued("income") < self.cued("minus") and not self.relation.flow:
            pairs += product(usual, named)
        for a, b in pairs:
            yield from self._compared([a, b], False, "columns") if self.cued(*COMPARING) else ()
            if "and" in self.cues:
                yield a.then(Call("add", (a.program, b.program)), "add", Mention("", b.mask, b.traits), cues="and")

    def _compared(self, figures: Sequence[Draft], dated: bool, trait: str) -> Iterator[Draft]:
        cues, wording = self.cues, self.wording
        traits = (*dict.fromkeys(own for each in figures for own in each.traits), trait)
        said, programs = frozenset().union(*(own.cues for own in figures)), tuple(own.program for own in figures)
        both = Draft(programs[0], "", union(own.mask for own in figures), said, traits)
        more, less = cues.keys() & {"more", "most", "above", "often"}, cues.keys() & {"less", "least", "below"}
        changes, percent = cues.keys() & CHANGES, "percent" in cues
        worked = changes or percent or cues.keys() & {"difference", "ratio"}
        if trait in ("sides", "columns") and not worked and cues.keys() & {"or", "versus", "more", "less"}:
            ranks = "of rank True" in both.traits or "of assumed rank" in both.traits
            name = "lesser" if bool(less and not more) != ranks else "greater"
            yield both.then(Call(name, programs), "winner", cues="or more most above often less least below")
        units = {own for own in both.traits if own.startswith("in_")}
        if len(figures) != 2 or ("yearly" in cues and not dated) or len(units - {"in_"}) > 1:
            return
        (a, b), both = programs, both.then(both.program, "", traits=f"dated_{dated}")
        ranged = trait == "range" and self.period and wording.before(self.period.mask) != "between"
        if changes or ("difference" in cues and dated and (percent or ranged)):
            one, other = (_time(own.query) for own in figures)
            backwards = len(one) == len(other) and one > other
            yield from self._changes(both, *((b, a) if backwards else (a, b)), "in_%" in units)
        elif "difference" in cues and not percent:
            yield both.then(Call("abs", (Call("subtract", (a, b)),)), "difference", cues="difference more less points")
        if (more or less or "minus" in cues) and not changes:
            short = wording.before(cues.get("less", 0)) in ("much", "many")  # but "A less B" is A - B
            gap = Call("subtract", (b, a) if less and ("minus" not in cues or "versus" in cues or short) else (a, b))
            program, form = (Call("share", (gap, b)), "percent more") if percent else (gap, "more")
            yield both.then(program, form, cues="more less above below minus next previous" + " percent" * percent)
        if not changes and self.cued(*SHARES):
            order, (a, b) = self._whole_first(), map(self._sized(a, b, each=True), programs)
            part, whole = (b, a) if order == "then a verb" else (a, b)
            # Labels share words, so their order in the question is uncertain. A part is seldom larger than its whole.
            labelled = isinstance(self.relation, Matrix) and not dated
            larger = labelled and self._size(part) > self._size(whole)
            yield from self._divided(both.then(part, "", traits=f"part_larger_{larger}" * labelled), part, whole, order)
            if larger and self.cued("percent", "share"):
                yield from self._divided(both.then(whole, "", traits="turned"), whole, part, order)

    def _changes(self, both: Draft, earlier: Program, later: Program, percentages: bool) -> Iterator[Draft]:
        cues, (old, new) = self.cues, map(self._sized(earlier, later), (earlier, later))
        said, falls = "change rise fall difference or points", "fall" in cues and "rise" not in cues
        change = Call("subtract", (old, new) if falls else (new, old))
        if "percent" in cues and percentages and "relative" not in cues:
            if cues["percent"] > self.cued(*CHANGES):  # "the change in the percentage of"
                yield both.then(change, "change", cues=f"{said} percent")
            return  # in points, or as a share of the old percentage?
        if "percent" in cues:
            relative = Call("share", (change, old)) if falls else Call("percent_change", (earlier, later))
            yield both.then(relative, "percent change", cues=f"{said} percent")
        yield both.then(change, "change", cues=said)

    def _size(self, program: Program) -> float:
        queries = (own for own in leaves(program) if isinstance(own, Query))
        return sum(abs(self.relation.column(VALUE).sizes[self.relation.select(own)].sum()) for own in queries)

    def _divided(self, both: Draft, part: Program, whole: Program, order: str) -> Iterator[Draft]:
        words = Mention("", 0, (order,))
        queries = [own for own in (part, whole) if isinstance(own, Query) and self.relation.kind == "matrix"]
        rows = [set(self.relation.select(own)) for own in queries]
        if len(rows) == 2 and rows[0] == rows[1]:
            return
        fraction = "ratio" in self.cues and isinstance(self.relation, Matrix)  # its "proportion" runs from 0 to 1
        if "percent" in self.cues or ("share" in self.cues and not fraction):
            yield both.then(Call("share", (part, whole)), "share", words, cues="percent share ratio")
        if "ratio" in self.cues and "percent" not in self.cues:
            yield both.then(Call("ratio", (part, whole)), "ratio", words, cues="ratio share")

    def _whole_first(self) -> str:
        """ "What share of B is A" names the whole first, and "A as a share of B" last."""
        wording, cue = self.wording, self.cued(*SHARES)
        verbs = wording.among("link") & (wording.free | wording.mask("spend")) & -(cue & -cue)
        if any(wording.before(1 << place) == "as" for place in bits(cue)):
            return "as a"
        return "then a verb" if verbs else "no verb"

    def _sized(self, *programs: Program, each: bool = False) -> Callable[[Program], Program]:
        """Costs count by their size: both or neither, unless `each` does."""
        relation = self.relation

        def is_cost(program: Program) -> bool:
            if not isinstance(relation, Matrix) or not isinstance(program, Query) or program.measure != "lookup":
                return False
            return relation.is_cost(relation.select(program)[0])

        return lambda own: Call("abs", (own,)) if is_cost(own) and (each or all(map(is_cost, programs))) else own


def _time(query: Query) -> list[str]:
    """What puts figures in order of time: their period, or a label such as "27 July" or "Second quarter"."""
    labels = [own for condition in query.where for own in condition.values if isinstance(own, str)]
    quarters = {"q1", "q2", "q3", "q4"}.intersection(meanings().within(" , ".join(labels)))
    return [str(query.days.end), *(str(own.day) for own in map(read_date, labels) if own), *sorted(quarters)]
