"""Answer from the tables of a few documents. A table's number counts within its own document."""

from collections.abc import Sequence

from situate import programs
from situate.programs import Cell, ProgramError
from situate.records import Answer, Document
from situate.tables import columns, planner
from situate.tables.answers import Cited, answered, cited_by, unclear, value_of
from situate.tables.grid import Table, tables_in
from situate.tables.layout import Layout, Spot
from situate.tables.matching import Doubt, Phrase
from situate.tables.plan import Plan
from situate.tables.sheet import Sheet
from situate.tables.vocabulary import label
from situate.tables.wording import Reading, readings

Documents = Sequence[tuple[str, Document]]

MOST_CELLS = 20_000  # a larger table is a list of records, and is read by its columns only
OUTLINE_ROWS = 60


def ask(question: str, documents: Documents) -> Answer | None:
    """None if the question asks for no computation, or no table fits it."""
    if not (ways := readings(question)):
        return None
    plans: list[Plan] = []
    doubts: list[tuple[Layout, Doubt]] = []
    for doc, document in dict(documents).items():
        layouts = list(map(Layout, tables_in(doc, document)))
        for layout in layouts:
            try:
                if plan := _plan(layout, ways):
                    _check_assumed(plan, layouts)
                    plans.append(plan)
            except Doubt as doubt:
                doubts.append((layout, doubt))
    if plans:
        return _best(plans)
    if doubts:
        return unclear(doubts[0][1].reason, [(layout, spot) for layout, doubt in doubts for spot in doubt.spots])
    return None


def _plan(layout: Layout, ways: Sequence[Reading]) -> Plan | None:
    doubts = []
    small = len(layout.table.rows) * layout.table.width <= MOST_CELLS
    sheet = Sheet(layout)
    for reading in ways:
        try:
            if plan := columns.plan(sheet, reading):
                return plan
        except Doubt as doubt:
            doubts.append(doubt)
        try:
            if small and not sheet.repeats and (plan := planner.plan(layout, reading)):
                return plan
        except Doubt as doubt:
            if _is_about(reading, doubt):
                doubts.append(doubt)
    if doubts:
        raise doubts[0]
    return None


def _check_assumed(plan: Plan, layouts: Sequence[Layout]) -> None:
    """A word that heads a column of another table is no mere word of the text around this one."""
    assumed = Phrase(plan.assumed).terms
    for other in layouts if assumed else ():
        for column in map(label, other.columns[1:] if other is not plan.layout else ()):
            if column.core and column.core <= assumed:
                raise Doubt(f"{column.text!r} is a column of table {other.table.number}, not of this one", plan.spots)


def _is_about(reading: Reading, doubt: Doubt) -> bool:
    """Whether to decline, or leave it to the reader: "the total" or "the percentage" is often a stated figure."""
    said = Phrase(reading.words).terms
    named = any(name.core and name.core <= said for spot in doubt.spots for name in (spot.across, spot.down))
    several = planner.names_operands(reading)
    return named and several


def _best(plans: Sequence[Plan]) -> Answer:
    fit = max(plan.fit for plan in plans)
    best, *rivals = [plan for plan in plans if plan.fit > fit - 1]
    cited = [pair for plan in (best, *rivals) for pair in cited_by(plan)]
    try:
        if any(value_of(plan.program, cited_by(plan)) != value_of(best.program, cited_by(best)) for plan in rivals):
            places = ", ".join(f"table {p.layout.table.number} of {p.layout.table.doc}" for p in (best, *rivals[:4]))
            return unclear(f"more than one table fits, with different figures: {places}", cited)
        assumed = f"the cells' labels lack {', '.join(map(repr, best.assumed))}, which only the text around them has"
        return answered(best.program, cited_by(best), best.words, best.warnings + (assumed,) * bool(best.assumed))
    except ProgramError as error:
        return unclear(str(error), cited)


def run(program: str, documents: Documents) -> Answer:
    """Run a program on the document that has its cells. Raises ProgramError if none has them."""
    tree = programs.parse(program)
    leaves = list(programs.leaves(tree))
    cells = list(dict.fromkeys(leaf for leaf in leaves if isinstance(leaf, Cell)))
    if not cells or not all(isinstance(leaf, Cell) for leaf in leaves):
        raise ProgramError("a program over tables takes its figures from cells: write cell(table, row, column)")
    found, faults = [], []
    for doc, document in dict(documents).items():
        try:
            found.append(_cited(cells, list(tables_in(doc, document))))
        except ProgramError as error:
            faults.append(error)
    if not found:
        raise faults[0] if faults else ProgramError("no document is in scope: name the file that has the table")
    if len(found) > 1:
        names = ", ".join(cited[0][0].table.doc for cited in found)
        return unclear(f"several documents have those cells: name one of {names}", [p for c in found for p in c])
    return answered(tree, found[0])


def _cited(cells: Sequence[Cell], tables: Sequence[Table]) -> Cited:
    layouts: dict[int, tuple[Layout, dict[tuple[int, int], Spot]]] = {}
    cited = []
    for cell in cells:
        name, row, column = programs.to_text(cell), cell.row - 1, cell.column - 1
        if cell.table > len(tables):
            raise ProgramError(f"{name} is in no table: the document has {len(tables)}, counted from 1")
        table = tables[cell.table - 1]
        if row >= len(table.rows) or column >= table.width:
            raise ProgramError(f"{name} is outside its table: keep to {len(table.rows)} rows and {table.width} columns")
        if not (figure := table.figure(row, column)):
            raise ProgramError(f"{name} is {table.rows[row][column][:40]!r}: choose a cell that holds one number")
        if cell.table not in layouts:
            layout = Layout(table)
            spots = layout.spots if len(table.rows) * table.width <= MOST_CELLS else []
            layouts[cell.table] = layout, {(spot.row, spot.column): spot for spot in spots}
        layout, known = layouts[cell.table]
        plain = Spot(row, column, figure, label(table.rows[row][0]), label(layout.columns[column]), label(""))
        cited.append((layout, known.get((row, column), plain)))
    return cited


def outline(document: Document) -> str:
    """The tables with the numbers that `cell(table, row, column)` takes, for a language model's prompt."""
    parts = []
    for table in tables_in("", document):
        about = " ".join(f"{table.heading} {table.before.strip().rpartition(chr(10))[2][-200:]}".split())
        lines = [f"Table {table.number}{': ' * bool(about)}{about}"]
        for number, row in enumerate(table.rows[:OUTLINE_ROWS], 1):
            cells = (f"[{column}] {text[:120]}" for column, text in enumerate(row.cells, 1) if text)
            lines.append(f"row {number}: {' '.join(cells)}")
        if len(table.rows) > OUTLINE_ROWS:
            lines.append(f"(rows {OUTLINE_ROWS + 1} to {len(table.rows)} are not shown)")
        parts.append("\n".join(lines))
    return "\n\n".join(parts)
