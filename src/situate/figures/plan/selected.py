"""A selection in its question: its rows, the cues that are left, and what may be shown of it."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from situate.figures.language.wording import first, union
from situate.figures.plan.drafts import Draft, Filter, Mention
from situate.figures.plan.scene import Scene
from situate.figures.plan.subjects import COMING, GOING, measures
from situate.figures.program import Query
from situate.figures.relation import Column

MOST_LEVELS = 12
KINDS = {"category", "product", "type", "description"}
GOODS = {"product", "package"}
PEOPLE = {"name", "_person", "employee", "customer", "supplier", "salesperson"}


class Selected:
    def __init__(self, scene: Scene, selection: Sequence[Filter]) -> None:
        self.scene, self.relation, self.selection = scene, scene.relation, selection
        self.taken = union(own.mask for own in selection)
        self.cues = scene.live(self.taken)
        self.mentions = [own for own in scene.columns if not own.mask & self.taken]
        self.choice = next((own for own in selection if own.sides and "range" not in own.traits), None)

    @cached_property
    def rows(self) -> np.ndarray:
        if not self.relation.table:
            return np.arange(0)
        return self.relation.select(Query("count", tuple(own.condition for own in self.selection), self.relation.table))

    @cached_property
    def counts_rows(self) -> bool:
        """Not so "how many hours", "how many dollars", or "how many chairs" beside a column of quantities."""
        scene, relation, cues = self.scene, self.relation, self.cues
        asked, head = cues.get("many", 0) | cues.get("times", 0), scene.head & -scene.head
        if not asked or scene.wording.english[first(asked)] == "amount":
            return False
        if "times" in cues or scene.head & cues.get("item", 0) & ~cues.get("units", 0):
            return True
        if relation.flow and scene.head & union(cues.get(name, 0) for name in COMING | GOING):
            return True
        if not relation.table:  # a ledger knows what the eggs brought in, and not how many they were
            return not (scene.head & cues.get("units", 0) or head & scene.currencies or "sell" in cues)
        columns = [(own.mask, column) for own in self.mentions if (column := scene.column(own))]
        figures = union(mask for mask, own in columns if own.kind == "number" and not own.money)
        names = union(mask for mask, own in columns if own.kind in ("text", "key"))
        traded = (cues.get("sell", 0) | cues.get("buy", 0)) & ~scene.head
        goods = (own.mask for own in self.selection if traded or self._are_goods(own, asked))
        counted = any(own.meanings & {"quantity", "stock"} for own in measures(relation)) and "item" not in cues
        units = cues.get("units", 0) & ~names | scene.currencies & ~self.taken
        return not (head & (figures | units | union(goods) * counted) or scene.head & cues.get("units", 0) & ~names)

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
        ends = self.cues.get("most", 0) | self.cues.get("least", 0)
        ends |= self.scene.wording.mask(*COMING, *GOING) * bool(relation.flow)  # an "expense" is no column of codes
        found = [own for own in self.mentions if not self.scene.strict or own.mask & ~ends]
        usual = self._usual() if relation.table else {"payee": "payee", "category": "category"}
        if relation.dated and "when" in self.cues:
            usual = {own.name: "other date" for own in relation.columns.values() if own.dates}
            usual[relation.dated.name] = "date"
        if self.cues.keys() & {"next", "previous"}:
            usual |= {name: "same column" for name in relation.columns if self._is_filtered(name)}
        if self.choice and "or" in self.cues and relation.table:
            usual[self.choice.condition.column] = "choice"
        found += [Mention(name, 0, (f"usual {why}", f"usual {why} for {asking}")) for name, why in usual.items()]
        found = [own for own in found if not (self.scene.strict and self._is_given(own.name))]
        return [own._replace(traits=tuple(f"show {t}" for t in (*own.traits, *self._kind(own)))) for own in found]

    def _usual(self) -> dict[str, str]:
        """A table's columns that name its rows, each with the reason."""
        relation = self.relation
        texts = [own for own in relation.columns.values() if own.kind == "text" and len(own.names) > 1]
        label = max(texts[:4], key=lambda own: len(own.names) // max(relation.size // 4, 1), default=None)
        usual = {own.name: "first text" for own in texts[:1]} | ({label.name: "label"} if label else {})
        usual |= {own.name: "category" for own in texts if own.meanings & KINDS and self.scene.asking == "whereon"}
        people = {
            own.name: "customer" if "customer" in own.meanings else "person" for own in texts if own.meanings & PEOPLE
        }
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

    def _kind(self, mention: Mention) -> Iterator[str]:
        column, asking = self.scene.column(mention), self.scene.asking
        yield f"{column.kind if column else 'unit'} for {asking}"
        yield from ["what is given"] * self._is_given(mention.name)
        yield from (f"{own} for {asking}" for own in sorted(column.meanings if column and not mention.mask else ()))

    def _beside(self, subject: Draft, mentions: Sequence[Mention]) -> list[Mention]:
        return [own for own in mentions if not own.mask & subject.mask]
