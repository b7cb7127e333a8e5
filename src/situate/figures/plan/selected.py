"""A selection in its question: its rows, the cues that are left, and what may be shown of it."""

from functools import cached_property

import numpy as np

from situate.figures.language.wording import first, union
from situate.figures.plan.drafts import Filter, Mention, Selection
from situate.figures.plan.scene import COMING, GOING, Scene
from situate.figures.program import Query
from situate.figures.relation import Column

MOST_LEVELS = 12
KINDS = {"category", "product", "type", "description"}
GOODS = {"product", "package"}
PEOPLE = {"name", "_person", "employee", "customer", "supplier", "salesperson"}


class Selected:
    def __init__(self, scene: Scene, selection: Selection) -> None:
        self.scene, self.wording, self.relation, self.selection = scene, scene.wording, scene.relation, selection
        self.query = Query("total", tuple(own.condition for own in selection), self.relation.table)
        self.taken = union(own.mask for own in selection)
        self.names = union(own.mask for own in selection if own.condition.test in ("=", "has"))
        self.cues = scene.live(self.taken)
        self.mentions = [own for own in scene.columns if not own.mask & self.taken]
        self.choice = next((own for own in selection if own.sides and "range" not in own.traits), None)
        self.period = next((own for own in selection if own.condition.test == "in"), None)

    def cued(self, *names: str) -> int:
        """The words of these cues that are no part of a name."""
        return union(self.cues.get(name, 0) for name in names)

    @cached_property
    def rows(self) -> np.ndarray:
        return self.relation.select(self.query) if self.relation.table else np.arange(0)

    @cached_property
    def counts_rows(self) -> bool:
        """Not so "how many hours", "how many dollars", or "how many chairs" beside a column of quantities."""
        scene, asked, head = self.scene, self.cued("many", "times"), self.scene.head & -self.scene.head
        units, moves = self.cued("units"), self.cued(*COMING, *GOING) * bool(self.relation.flow)
        if not asked or self.wording.english[first(asked)] == "amount":
            return False
        if "times" in self.cues or scene.head & (self.cued("item") & ~units | moves):
            return True
        if not self.relation.table:  # a ledger knows what the eggs brought in, and not how many they were
            return not (scene.head & units or head & scene.currencies or "sell" in self.cues)
        columns = [(own.mask, column) for own in self.mentions if (column := scene.column(own))]
        figures = union(mask for mask, own in columns if own.kind == "number" and not own.money)
        units &= ~union(mask for mask, own in columns if own.kind in ("text", "key"))
        traded = self.cued("sell", "buy") & ~scene.head
        goods = (own.mask for own in self.selection if traded or self._are_goods(own, asked))
        counted = any(own.meanings & {"quantity", "stock"} for own in scene.measures) and "item" not in self.cues
        return not (head & (figures | scene.currencies & ~self.taken | union(goods) * counted) or scene.head & units)

    def _are_goods(self, own: Filter, asked: int) -> bool:
        """A product, or a name in the plural that is all that "how many" asks for, and is no state or person."""
        scene, senses = self.scene, self.relation.column(own.condition.column).meanings
        alone = own.mask & asked << 1 and not scene.head & ~own.mask and scene.wording.text(own.mask).endswith("s")
        other = self.relation.flow or senses & {"status", "type", *PEOPLE} - {"name"} or "cue words" in own.traits
        return bool(senses & GOODS or (alone and scene.strict and not other))

    def _groups(self, column: Column | None) -> bool:
        """A grade or a number of rooms makes groups of rows, and an amount or a time of day does not."""
        measured = column and column.kind == "number" and (column.money or len(column.values) > MOST_LEVELS)
        timed = column and column.grain == "day" and len(set(column.dates)) < len(column.values)
        return self._repeats(column) and not timed and not (measured and self.scene.strict)

    def _repeats(self, column: Column | None) -> bool:
        return not column or not self.relation.table or len(np.unique(column.codes[self.rows])) < len(self.rows)

    @cached_property
    def shows(self) -> list[Mention]:
        """What may be asked for of a row: the columns that are named, and those that name rows."""
        relation, asking = self.relation, self.scene.asking
        ends = self.cued("most", "least", *(COMING + GOING) * bool(relation.flow))  # an "expense" is no column of codes
        found = [own for own in self.mentions if not self.scene.strict or own.mask & ~ends]
        usual = self._usual() if relation.table else {"payee": "payee", "category": "category"}
        if relation.dated and "when" in self.cues:
            usual = {own.name: "other date" for own in relation.columns.values() if own.dates}
            usual[relation.dated.name] = "date"
        if self.cued("next", "previous"):
            usual |= {name: "same column" for name in relation.columns if self._is_filtered(name)}
        if self.choice and "or" in self.cues and relation.table:
            usual[self.choice.condition.column] = "choice"
        found += [Mention(name, 0, (f"usual {why}", f"usual {why} for {asking}")) for name, why in usual.items()]
        given = {own.name for own in found if self._is_given(own.name)}
        kinds = {
            own: (f"{self.scene.kind(own)} for {asking}", *["what is given"] * (own.name in given)) for own in found
        }
        return [own.as_a("show", *kinds[own]) for own in found if not (self.scene.strict and own.name in given)]

    def _usual(self) -> dict[str, str]:
        """A table's columns that name its rows, each with the reason."""
        relation = self.relation
        texts = [own for own in relation.columns.values() if own.kind == "text" and len(own.names) > 1]
        label = max(texts[:4], key=lambda own: len(own.names) // max(relation.size // 4, 1), default=None)
        usual = {own.name: "first text" for own in texts[:1]} | ({label.name: "label"} if label else {})
        usual |= {own.name: "category" for own in texts if own.meanings & KINDS and self.scene.asking == "whereon"}
        people = {own.name: "person" for own in texts if own.meanings & PEOPLE}
        people |= {own.name: "customer" for own in texts if "customer" in own.meanings}
        if relation.flow and relation.party:
            return {name: why for name, why in usual.items() if why == "category"} | {relation.party: "payee"}
        return people if people and self.scene.strict and self.scene.asking == "who" else usual | people

    def _is_filtered(self, name: str) -> bool:
        return any(own.condition.column == name for own in self.selection)

    def _is_given(self, name: str) -> bool:
        """Whether the question itself says what the column holds."""
        if name == "category" and not self.relation.table:
            nodes = [node for own in self.selection if own.slot == "flow" for node in own.condition.values]
            return len(nodes) == 1 and not any(own.startswith(f"{nodes[0]}:") for own in self.relation.known("account"))
        conditions = (own.condition for own in self.selection if not own.sides)
        return any((own.column, own.test, len(own.values)) == (name, "=", 1) for own in conditions)
