"""Which relations the tables of some documents make."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from situate.figures.language.words import fold
from situate.figures.sources.grid import tables_in
from situate.figures.sources.layout import Layout
from situate.figures.sources.listing import listing, records
from situate.figures.sources.matrix import Matrix, period_columns
from situate.figures.sources.overlap import count_once
from situate.figures.sources.sheet import HOMES, StoredTable
from situate.figures.sources.statement import Statement, statement
from situate.records import Document, Entry

Reader = Callable[[Sequence[Layout]], StoredTable]

MOST_CELLS = 200_000  # a larger table is read as a list only


def is_sheet(entry: Entry) -> bool:
    """Whether a file is all tables. A bank's XML says so in its metadata."""
    return entry.type in ("csv", "xlsx", "ods", "ofx") or (entry.type == "xml" and "statement" in entry.metadata)


def relations(documents: Sequence[tuple[str, Document]], sheets: bool) -> list[StoredTable]:
    """A table may be read in two ways. The lists of `sheets` that have the same columns are one."""
    found: list[StoredTable] = []
    lists: dict[object, list[Layout]] = {}
    for doc, document in documents:
        for layout in map(Layout, tables_in(doc, document)):
            table, periods = layout.table, period_columns(layout)
            dated = sum(periods) > 1
            sections = sum(not any(row.cells[1:]) for row in table.rows[:200]) > 1 and len(table.rows) < 200
            crossed = dated or sections or layout.body > 1 or not sheets
            if crossed := crossed and len(table.rows) * table.width <= MOST_CELLS and bool(layout.spots):
                found.append(_rereadable(partial(Matrix, sheet=sheets and dated), [layout]))
            listed = not all(periods) if sheets and dated else sheets or not (dated or sections or layout.body > 1)
            if (listed or not crossed) and any(records(layout)):
                lists.setdefault(tuple(map(fold, layout.columns)) if sheets else layout, []).append(layout)
    for layouts in lists.values():
        whole = _rereadable(_list, layouts)
        apart = len(layouts) > 1 and not whole.dated and _share_rows(whole)
        found += [_rereadable(_list, _picking([layout], {})) for layout in layouts] if apart else [whole]
    return found


def _rereadable(read: Reader, layouts: Sequence[Layout]) -> StoredTable:
    @cache
    def reading(picks: frozenset[tuple[str, str]]) -> StoredTable:
        table = read(_picking(layouts, dict(picks)) if picks else layouts)
        table.reread = lambda others: reading(frozenset(others.items()))
        return table

    return reading(frozenset())


def _picking(layouts: Sequence[Layout], picks: Mapping[str, str]) -> list[Layout]:
    return [Layout(replace(own.table, picks={**own.table.picks, **picks})) for own in layouts]


def _list(layouts: Sequence[Layout]) -> StoredTable:
    """A doubt about dates or numbers is none, if the rows add up to their balance in one reading alone."""
    table, proved = statement(listing(layouts)), set[str]()
    for doubt in table.doubts if isinstance(table, Statement) and table.running else ():
        if doubt.topic in ("dates", "numbers"):
            readings = (statement(listing(_picking(table.layouts, {doubt.key: own}))) for own in doubt.options)
            sound = [own for own in readings if isinstance(own, Statement) and not own.faults]
            if len(sound) == 1:
                table, proved = sound[0], proved | {doubt.key}
    for own in (layout.table for layout in table.layouts):
        for doubt in list(own.doubts.values()):
            if doubt.key in proved or (table.flow and doubt.topic == "times"):  # a statement's are times of day
                del own.doubts[doubt.topic]
    count_once(table)
    return table


def _share_rows(table: StoredTable) -> bool:
    """Undated lists of the same things are versions of one list, and are not added to each other."""
    names, homes = next(iter(table.columns.values())), next(table.columns[own] for own in HOMES if own in table.columns)
    return len(set(zip(names.codes.tolist(), homes.codes.tolist(), strict=True))) > len(names.values)
