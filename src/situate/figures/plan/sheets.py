"""Which rows and columns of a table are its spending, its income, its balance or its budget, and its other figures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from situate.figures.language.wording import union
from situate.figures.language.words import meanings
from situate.figures.plan.drafts import ROWS, Draft, Mention, Selection
from situate.figures.plan.scene import UNSUMMED, USUAL, VERBS, Scene
from situate.figures.plan.subjects import IN, NET, OUT, Subjects
from situate.figures.program import Call, Program, Query
from situate.figures.relation import Column
from situate.figures.sources.sheet import LEVIES

WAYS = {OUT: ("spend", "withdraw"), IN: ("income", "deposit", "refund"), NET: ("pay", "buy", "transfer", "repay")}
SIDES = {OUT: "_out", IN: "_in"}


class Sheets(Subjects):
    def __init__(self, scene: Scene, selection: Selection) -> None:
        super().__init__(scene, selection)
        self.named = [own for own in scene.figures if not own.mask & self.taken]
        self.moved = " transfer repay" * bool(self.names and scene.strict)
        self.bounds = [own for own in self.query.where if own.column == self.relation.flow]
        self.counts = [own for own in scene.measures if own.meanings & {"quantity", "stock", "hours"} and not own.money]

    def verbs(self, way: str) -> int:
        """A bank may call all its amounts "turnover"."""
        headings = union(own.mask for own in self.named if self._is_flow(own) and "sales" in self._senses(own))
        return self.cued(*WAYS[way]) & ~(headings * bool(self.cued("spend", "pay") | self.wording.meant("_out")))

    def has(self, way: str) -> bool:
        where = tuple(own for own in self.query.during("").where if own not in self.bounds)
        return bool(self.relation.flow and len(self.relation.select(replace(self._side(way), where=where))))

    def flow(self, way: str) -> Draft | None:
        """A statement's one signed amount stands for the columns that it is made of."""
        if not self.relation.flow:
            return None
        signed = way == OUT and any(own.values[0] < 0 for own in self.bounds)
        query = self._side(NET if signed or (way == IN and not self._is_told()) else way)
        other = {SIDES[own] for own in SIDES if way not in (own, NET)}
        headings = [own.mask for own in self.named if self._is_flow(own) and not self._senses(own) & other]
        cues = [own for own in WAYS[way] if way != NET and (own != "refund" or self.names)]  # not all that comes in
        return replace(self.worked(query, "flow", f"{' '.join(cues)} buy sell{self.moved}"), mask=union(headings))

    def role(self, name: str) -> Query | None:
        flow, plan, columns = self.relation.flow, self.scene.plan, self.scene.measures
        if flow and name in SIDES:
            return self._side(name)
        senses = {"_income", "sales"} if name == IN else {"cogs"} if self.counts else {"_expenses", "cost", "cogs"}
        found = [own.name for own in columns if own.meanings & senses and name in SIDES and "surplus" in self.cues]
        if plan and name in ("plan", "actual"):
            asked = self.cued("overrun", "underrun", "balance", "difference") or self._words(plan[0])
            found = [plan[name == "actual"]] * bool(asked)
        return replace(self.query, of=found[0]) if len(found) == 1 else None

    def worked(self, program: Program, form: str, cues: str, *traits: str) -> Draft:
        """One column less another is a column, and what came in less what went out is the signed one."""
        sides = [own for own in program.arguments if isinstance(own, Query)] if isinstance(program, Call) else []
        names = list(dict.fromkeys(own.of or "" for own in sides))
        if isinstance(program, Call) and program.operation == "subtract":
            program = replace(self.query, of=" - ".join(names))
        spelt = self.verbs(IN), self.cued("minus"), self.verbs(OUT)  # "what is left, credits minus debits"
        words = self._words(*names) | union(spelt) * (form == "surplus" and 0 < spelt[0] < spelt[1] < spelt[2])
        cues += f" {VERBS}" * (len(names) > 1)
        return replace(super().worked(program, form, cues, *traits), mask=words)

    def others(self) -> Iterator[Draft]:
        scene, relation, cues = self.scene, self.relation, self.cues
        start = Draft(self.query, ROWS, cues=frozenset(f"{VERBS}{self.moved}".split()))
        flows = self.flows or self._refunds(start)
        for flow in flows:  # its rows, where the question says the way
            told = flow.query.only and (self.bounds or flow.mask or self._is_told())
            yield replace(flow, form=ROWS, cues=flow.cues | {"worth"}, traits=flow.traits[1:]) if told else start
        yield from [start] * (not flows)
        running = relation.running or next((own.name for own in scene.measures if own.running and relation.dated), "")
        standing = self.cued("balance", "have", "owe", "opening") and not self._is_told()
        if running and (standing or self._words(running)):
            balance = self.worked(self.at_end(replace(self.query, of=running)), "balance", "balance opening owe")
            yield replace(balance, mask=self._words(running))
        yield from (products := list(self._products(start)))
        named = [own for own in self.named if not self._is_flow(own)]
        mentions = [*named, *(own for own in self._assumed() if own.name not in [other.name for other in named])]
        for mention in () if products and "worth" in cues else mentions:
            yield from self._column(start, mention, flows)

    def _column(self, start: Draft, mention: Mention, flows: Sequence[Draft]) -> Iterator[Draft]:
        relation, column = self.relation, self.relation.column(mention.name)
        given = any((own.column, own.test) == (column.name, "=") for own in self.query.where)
        if self.scene.strict and (given or (not column.money and self.cued("worth") & ~mention.mask)):
            return
        sense = next((own for own in ("rank", "balance", *UNSUMMED, *USUAL) if own in column.meanings), "other")
        traits = (*(f"of {trait}" for trait in mention.traits), f"of {column.kind}", f"of {sense} {bool(mention.mask)}")
        own = start.then(replace(self.query, of=column.name), column.name, Mention("", mention.mask, traits))
        if relation.flow and column.kind == "number" and not column.money:  # a sum of bought and sold is neither
            own = replace(own, cues=own.cues - {"buy", "sell"})
        flows = [flow for flow in flows if column.name == flow.query.of or self._follows_flow(column)]
        for flow in flows:
            way = Mention("", 0, flow.traits[1:])
            yield own.then(replace(flow.query, of=column.name), own.form, way, cues=" ".join(flow.cues))
        yield from [own] * (not flows)

    def _side(self, way: str) -> Query:
        return replace(self.query, of=self.relation.flow, only={IN: "increases", OUT: "decreases"}.get(way))

    def _is_told(self) -> bool:
        return any(map(self.verbs, WAYS)) or any(map(self.hints, SIDES)) or "theirs" in self.cues

    def _words(self, *columns: str) -> int:
        return union(own.mask for own in self.named if own.name in columns)

    def _senses(self, mention: Mention) -> frozenset[str]:
        return self.relation.column(mention.name).meanings

    def _is_flow(self, mention: Mention) -> bool:
        part = mention.name in self.relation.flow_from and self._senses(mention) & {"amount", "sales", "_in", "_out"}
        return bool(part) or mention.name == self.relation.flow

    def _follows_flow(self, column: Column) -> bool:
        """A statement's gross amount goes in and out with its net one."""
        name = self.relation.flow
        flow = self.relation.column(name).sizes if name and column.money and not column.running else np.nan
        return all(((sign * column.sizes > 0) & (sign * flow > 0)).any() for sign in (1, -1))

    def _refunds(self, start: Draft) -> list[Draft]:
        """The credit notes among invoices."""
        usual = [own for own in self.scene.measures[:1] if own.money and self.relation.dated and "refund" in self.cues]
        return [start.then(replace(self.query, of=own.name, only="decreases"), ROWS, cues="refund") for own in usual]

    def _products(self, start: Draft) -> Iterator[Draft]:
        """The worth of so many at such a price, where no column has it. Stock is valued at cost."""
        columns = self.scene.measures
        prices = [own for own in columns if own.meanings & {"price", "rate", "cost"} and "total" not in own.meanings]
        alone = not any(own.money for own in columns if own not in prices)
        said = [own for own in prices if self._words(own.name)]
        prices = said or [own for own in prices if "cost" in own.meanings] or prices
        single = len(self.counts) == len(prices) == 1 and (prices[0].meanings != {"cost"} or " " in prices[0].name)
        if alone and single and self.cued(*VERBS.split()):
            names = self.counts[0].name, prices[0].name
            words = Mention("", self._words(*names), ("of the product",))
            yield start.then(replace(self.query, of=" * ".join(names)), "product", words, cues="basis")

    def _assumed(self) -> Iterator[Mention]:
        """The columns that may be meant where none is named. Of a statement's money, that is its flow alone."""
        scene, relation, wording = self.scene, self.relation, self.wording
        usual = [own for own in scene.measures if not (own.running and relation.dated)]
        usual = [own for own in usual if not (own.money and relation.flow)]
        if scene.strict:
            usual = [own for own in usual if not np.isnan(own.sizes[self.rows]).all()] or usual
        if scene.asking == "many" and scene.strict and not scene.currencies & ~self.taken and not scene.attribute:
            usual = [own for own in usual if not own.money]
        elif relation.flow:
            usual = []
        elif (scene.currencies | wording.mask("spend", "income", "pay") & ~wording.free) & ~self.taken:
            usual = [own for own in usual if own.money] or usual
        if scene.strict:  # a column in a unit is meant only where that is named
            usual = [own for own in usual if own.money or not own.meanings & {*meanings().units} - {"hours"}] or usual
        for place, own in enumerate(usual[:3]):
            lesser = usual[0].meanings & {"amount", "total", "gross"} and "quantity" not in own.meanings
            traits = f"assumed {min(place, 1)} of {min(len(usual), 3)}", f"assumed money {own.money}"
            if not place or not (lesser or own.meanings & LEVIES - {"fees"}):
                yield Mention(own.name, 0, traits)
        ranks = [own for own in relation.columns.values() if own.kind == "key" and "rank" in own.meanings]
        yield from (Mention(own.name, 0, ("assumed rank",)) for own in ranks[:1])
