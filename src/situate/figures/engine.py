"""The stage that answers with figures. Ledgers and tables stay in memory for as long as they do not change."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar

from situate.errors import SituateError
from situate.figures.assumptions import vouched
from situate.figures.language.wording import Wording, union
from situate.figures.outcome import compute
from situate.figures.plan.follow_up import spelt_out
from situate.figures.plan.planner import Plan
from situate.figures.plan.scene import OPERATIONS
from situate.figures.present import of_cells, present
from situate.figures.program import Cell, Program, ProgramError, Query, leaves, parse, run, to_text
from situate.figures.refusal import Refusal
from situate.figures.sources.documents import MOST_CELLS
from situate.figures.sources.grid import PipeTable, tables_in
from situate.figures.sources.includes import LedgerFiles, find_ledgers
from situate.figures.sources.layout import Layout, Spot
from situate.figures.sources.ledger import Ledger
from situate.figures.sources.outline import names_of
from situate.figures.sources.sheet import StoredTable
from situate.records import Answer, Document

T = TypeVar("T")
Documents = Sequence[tuple[str, Document]]

KEPT = 8  # ledgers, or sets of tables
MONEY = ("spend", "pay", "buy", "income", "refund", "saved", "budget", "net_pay")
MONEY_HELD = ("balance", "owe", "owed", "net_worth", "worth")
FIGURES = ("amount", "many", "times", "total", "sum", *OPERATIONS)


class Figures:
    def __init__(self) -> None:
        self._kept: OrderedDict[Hashable, tuple[object, Any]] = OrderedDict()
        self._lock = threading.Lock()

    def kept(self, key: Hashable, state: object, make: Callable[[], T]) -> T:
        with self._lock:
            found = self._kept.pop(key, None)
            self._kept[key] = found = found if found and found[0] == state else (state, make())
            if len(self._kept) > KEPT:
                self._kept.popitem(last=False)
            return found[1]

    def spelt_out(self, question: str, history: Sequence[str], files: Sequence[Path], today: date) -> str:
        """A follow-up as a whole question to the ledgers. Raises a Refusal if it cannot be made one."""
        ledgers = self._ledgers(files) if history else []
        return spelt_out(question, history, ledgers, today) if ledgers else question

    def ask_ledger(
        self, question: str, files: Sequence[Path], today: date, mixed: bool = False, threshold: float | None = None
    ) -> Answer | None:
        """A figure or a refusal. None for a question of fact or, in a `mixed` scope, on another subject."""
        wording = Wording(question)
        own = wording.mask(*MONEY, *MONEY_HELD) and wording.said("i", "we", "my", "our", "me", "us")
        try:
            ledgers = self._ledgers(files)
            plan = Plan(question, ledgers, today) if ledgers else None
            if plan and (_is_of_fact(plan) or (mixed and not own and not _names_something(plan))):
                return None
            self._only(ledgers)
            assert plan
            return present(plan.settled(threshold))
        except Refusal as refusal:
            return refusal.answer() if own or not mixed else None

    def run_ledger(self, program: str, files: Sequence[Path], today: date) -> Answer:
        """A malformed program raises ProgramError; a name or period that the ledger lacks is refused."""
        try:
            return present(compute(self._only(self._ledgers(files)), parse(program), today))
        except Refusal as refusal:
            return refusal.answer()

    def vocabulary(self, files: Sequence[Path]) -> str:
        """The ledger's dates, currencies, accounts, payees and tags, for a language model that writes a program."""
        try:
            return names_of(self._only(self._ledgers(files)))
        except Refusal as refusal:
            raise SituateError(refusal.answer().reason) from None

    def _ledgers(self, files: Sequence[Path]) -> list[Ledger]:
        """A file of prices or accounts alone is no ledger."""

        def loaded(sources: LedgerFiles) -> Ledger | Refusal:
            try:
                return Ledger(sources)
            except Refusal as refusal:  # kept too, since it may have taken minutes
                return refusal

        found = [self.kept(own.root, own, lambda own=own: loaded(own)) for own in find_ledgers(files)]  # type: ignore[misc]
        for refusal in (own for own in found if isinstance(own, Refusal)):
            raise refusal.with_traceback(None)
        return [own for own in found if isinstance(own, Ledger) and own.size]

    def _only(self, ledgers: Sequence[Ledger]) -> Ledger:
        if not ledgers:
            raise Refusal("not_found", "no ledger in scope has a readable transaction: check it with bean-check")
        if len(ledgers) > 1:
            paths = sorted(str(ledger.sources.root) for ledger in ledgers)
            raise Refusal("unclear", "two ledgers are never summed, so give the path of the one that is meant", paths)
        return ledgers[0]


def _is_of_fact(plan: Plan) -> bool:
    """ "Where did we stay?" and "what did I buy there?" are answered from an entry's text."""
    wording, listing = plan.wording, plan.nearest
    cues = listing.scene.live(union(own.mask for own in listing.filters if own.worth == 1 and own.mask.bit_count() > 1))
    if listing.scene.asking == "why" or cues.keys() & {*FIGURES, "when"}:
        return listing.scene.asking == "why"
    paid = cues.keys() & {"spend", "pay", "refund"}
    bought = wording.words[:1] == ["what"] and "buy" in wording.words[:4] and not paid
    named = any(own.condition.column != "narration" for own in listing.filters) or listing.fault
    figure = named or wording.mask(*MONEY, *MONEY_HELD, "price", "opening")
    return listing.scene.asking in ("where", "who") or bought or not figure


def _names_something(plan: Plan) -> bool:
    return any(own.named or "subject balance" in own.features for own in plan.candidates)


def run_tables(program: str, documents: Documents, tables: Callable[[], Sequence[StoredTable]], today: date) -> Answer:
    """Run a program on the document that has its cells or columns. Raises ProgramError if none has them."""
    tree = parse(program)
    numbers = {leaf.table if isinstance(leaf, Query) else 0 for leaf in leaves(tree)}
    if len(numbers) != 1 or None in numbers:
        raise ProgramError("a program over tables takes cell(table, row, column), or queries on one table=")
    if number := numbers.pop():
        outcomes = [compute(own, tree, today) for own in tables() if own.table == number]
        if not outcomes:
            raise ProgramError(f"no document in scope has a table {number}: name the file that has it")
        valued = {own.relation.source: own for own in reversed(outcomes) if not isinstance(own.value, Refusal)}
        answers = [
            vouched(own.relation, present(own), lambda reading: present(compute(reading, tree, today)))
            for own in list(valued.values()) or outcomes[-1:]
        ]
    else:
        answers, faults = [], []
        for doc, document in documents:
            try:
                answers.append(_of_document(tree, list(tables_in(doc, document)), tables()))
            except ProgramError as error:
                faults.append(error)
        if not answers:
            raise faults[0] if faults else ProgramError("no document is in scope: name the file that has the table")
    if len(answers) > 1:
        names = ", ".join((own.details or {}).get("source") or "" for own in answers)
        hits = [hit for own in answers for hit in own.hits]
        return Refusal("unclear", f"several documents have those cells: name one of {names}").answer(hits)
    return answers[0]


def _of_document(program: Program, grids: Sequence[PipeTable], tables: Sequence[StoredTable]) -> Answer:
    """Its cells are read as the user has chosen."""
    cells = [leaf for leaf in leaves(program) if isinstance(leaf, Cell)]
    cited = {(own.doc, cell.table) for own in grids[:1] for cell in cells}
    tables = [own for own in tables if any((each.table.doc, each.table.number) in cited for each in own.layouts)]

    def answer(*readings: StoredTable) -> Answer:
        read = {(each.table.doc, each.table.number): each for own in [*tables, *readings] for each in own.layouts}
        layouts = [read.get((own.doc, own.number)) or Layout(own) for own in grids]
        spots = {cell: _spot(cell, layouts) for cell in cells}
        return of_cells(program, run(program, lambda cell: spots[cell][1]), [own for own, _ in spots.values()])

    return vouched(tables[0], answer(tables[0]), answer) if tables else answer()


def _spot(cell: Cell, layouts: Sequence[Layout]) -> tuple[Spot, Decimal]:
    name, row, column = to_text(cell), cell.row - 1, cell.column - 1
    if cell.table > len(layouts):
        raise ProgramError(f"{name} is in no table: the document has {len(layouts)}, counted from 1")
    layout, table = layouts[cell.table - 1], layouts[cell.table - 1].table
    if row >= len(table.rows) or column >= table.width:
        raise ProgramError(f"{name} is outside its table: keep to {len(table.rows)} rows and {table.width} columns")
    if not (figure := table.figure(row, column)):
        raise ProgramError(f"{name} is {table.rows[row][column][:40]!r}: choose a cell that holds one number")
    spots = layout.spots if len(table.rows) * table.width <= MOST_CELLS // 10 else ()
    plain = Spot(layout, row, column, figure, table.rows[row][0], layout.columns[column])
    return next((own for own in spots if own.cell == cell), plain), figure.value
