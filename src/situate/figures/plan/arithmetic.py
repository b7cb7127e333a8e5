"""Two figures against each other: a change, a difference, a share, a ratio, the winner."""

from collections.abc import Callable, Iterator, Sequence

from situate.figures.language.wording import bits, union
from situate.figures.plan.drafts import Draft, Mention
from situate.figures.plan.selected import Selected
from situate.figures.program import Call, Program, Query, leaves
from situate.figures.sources.matrix import Matrix

VERBS = ("is", "was", "are", "were", "did", "do", "does", "went", "came", "goes", "comes")
CHANGES = {"change", "rise", "fall"}


class Arithmetic(Selected):
    def _compared(self, figures: Sequence[Draft], dated: bool, trait: str) -> Iterator[Draft]:
        cues, wording = self.cues, self.scene.wording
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
        ranged = trait == "range" and wording.before(self._period()) != "between"
        if changes or ("difference" in cues and dated and (percent or ranged)):
            backwards = self._ends(a) > self._ends(b) if dated else trait == "sides" and self._reversed()
            yield from self._changes(both, *((b, a) if backwards else (a, b)), "in_%" in units)
        elif "difference" in cues and not percent:
            yield both.then(Call("abs", (Call("subtract", (a, b)),)), "difference", cues="difference more less points")
        if (more or less or "minus" in cues) and not changes:
            short = wording.before(cues.get("less", 0)) in ("much", "many")  # but "A less B" is A - B
            gap = Call("subtract", (b, a) if less and ("minus" not in cues or "versus" in cues or short) else (a, b))
            program, form = (Call("share", (gap, b)), "percent more") if percent else (gap, "more")
            yield both.then(program, form, cues="more less above below minus next previous" + " percent" * percent)
        if not changes and cues.keys() & {"percent", "share", "ratio"}:
            order = self._whole_first()
            part, whole = map(self._sized(a, b, each=True), (b, a) if order == "then a verb" else (a, b))
            # Labels share words, so their order in the question is uncertain. A part is seldom larger than its whole.
            labelled = isinstance(self.relation, Matrix) and not dated
            larger = labelled and self._size(part) > self._size(whole)
            yield from self._divided(both, part, whole, order, f"part_larger_{larger}" * labelled)
            if larger and cues.keys() & {"percent", "share"}:
                yield from self._divided(both, whole, part, order, "turned")

    def _changes(self, both: Draft, earlier: Program, later: Program, percentages: bool) -> Iterator[Draft]:
        cues, (old, new) = self.cues, map(self._sized(earlier, later), (earlier, later))
        said, falls = "change rise fall difference or points", "fall" in cues and "rise" not in cues
        change = Call("subtract", (old, new) if falls else (new, old))
        if "percent" in cues and percentages and "relative" not in cues:
            if cues["percent"] > union(cues.get(name, 0) for name in CHANGES):  # "the change in the percentage of"
                yield both.then(change, "change", cues=f"{said} percent")
            return  # in points, or as a share of the old percentage?
        if "percent" in cues:
            relative = Call("share", (change, old)) if falls else Call("percent_change", (earlier, later))
            yield both.then(relative, "percent change", cues=f"{said} percent")
        yield both.then(change, "change", cues=said)

    def _size(self, program: Program) -> float:
        queries = (own for own in leaves(program) if isinstance(own, Query))
        return sum(abs(self.relation.column(own.of or "").sizes[self.relation.select(own)].sum()) for own in queries)

    def _divided(self, both: Draft, part: Program, whole: Program, order: str, traits: str = "") -> Iterator[Draft]:
        words = Mention("", 0, (order,))
        queries = [own for own in (part, whole) if isinstance(own, Query) and self.relation.kind == "matrix"]
        rows = [set(self.relation.select(own)) for own in queries]
        if len(rows) == 2 and rows[0] == rows[1]:
            return
        fraction = "ratio" in self.cues and isinstance(self.relation, Matrix)  # its "proportion" runs from 0 to 1
        if "percent" in self.cues or ("share" in self.cues and not fraction):
            yield both.then(Call("share", (part, whole)), "share", words, cues="percent share ratio", traits=traits)
        if "ratio" in self.cues and "percent" not in self.cues:
            yield both.then(Call("ratio", (part, whole)), "ratio", words, cues="ratio share", traits=traits)

    def _whole_first(self) -> str:
        """ "What share of B is A" names the whole first, and "A as a share of B" last."""
        wording, cue = self.scene.wording, union(self.cues.get(name, 0) for name in ("percent", "share", "ratio"))
        verbs = wording.said(*VERBS) & (wording.free | wording.mask("spend")) & -(1 << cue.bit_length())
        if any(wording.before(1 << place) == "as" for place in bits(cue)):
            return "as a"
        return "then a verb" if verbs else "no verb"

    def _period(self) -> int:
        return next((own.mask for own in self.selection if own.condition.test == "in"), 0)

    def _reversed(self) -> bool:
        """ "To A from B"."""
        sides = next(own.sides for own in self.selection if own.sides)
        return self.scene.wording.before(sides[-1].mask) in ("from", "vs", "versus", "over", "than")

    def _ends(self, program: Program) -> str:
        while isinstance(program, Call):
            program = program.arguments[0]
        return str(program.days.end) if isinstance(program, Query) else ""

    def _sized(self, *programs: Program, each: bool = False) -> Callable[[Program], Program]:
        """Costs count by their size: both or neither, unless `each` does."""
        relation = self.relation

        def is_cost(program: Program) -> bool:
            if not isinstance(relation, Matrix) or not isinstance(program, Query) or program.measure != "lookup":
                return False
            return relation.is_cost(relation.select(program)[0])

        return lambda own: Call("abs", (own,)) if is_cost(own) and (each or all(map(is_cost, programs))) else own
