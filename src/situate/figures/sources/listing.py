"""Tables with the same columns as one list: a row for each thing, and a typed column for each fact about it."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import PurePath

import numpy as np

from situate.figures.language.numbers import OTHER_MARKS
from situate.figures.language.words import fold, split
from situate.figures.relation import Column
from situate.figures.sources.columns import has_cents, typed
from situate.figures.sources.grid import PipeTable
from situate.figures.sources.layout import Layout, says_total
from situate.figures.sources.sheet import HOMES, StoredTable
from situate.text.dates.written import NUMERIC, is_either_way

LONG = 60  # rows
_TOTALS = ("sum", "summe", "average", "grand total")
_MAY_BE_TOTAL = re.compile("tota|sum|gesamt|average", re.I)


def listing(layouts: Sequence[Layout]) -> StoredTable:
    """Of several tables, a last column says which a row is from."""
    places = {layout: list(records(layout)) for layout in layouts}
    names, origins = _names(layouts[0]), [(own, row) for own in layouts for row in places[own]]
    first, orders = layouts[0].table, _day_orders([layout.table for layout in layouts])
    day_first = any(orders.values())
    rows = chain.from_iterable(
        _alike(own.table, places[own], first, orders.get(own.table, day_first) != day_first) for own in layouts
    )
    columns = [Column(name, texts) for name, texts in zip(names, zip(*rows, strict=True), strict=True)]
    for place, column in enumerate(columns):
        typed(column, first, place, day_first)
    if len(layouts) > 1:
        tabs = len({layout.table.doc for layout in layouts}) == 1
        titles = {own: own.table.heading if tabs else PurePath(own.table.doc).stem for own in layouts}
        columns.append(Column(HOMES[tabs], (titles[own] for own, _ in origins)))
        if not any(column.dates for column in columns):
            typed(columns[-1], first, len(names), day_first)
    long = len(origins) >= LONG or any(own.money for own in columns)
    table = StoredTable("records" if long else "list", layouts, columns)
    for column in columns if long else ():
        column.money |= has_cents(column)
    table.origins, table.summaries, table.day_first = origins, _totals(columns), day_first or any(first.commas.values())
    return table


def _day_orders(tables: Sequence[PipeTable]) -> dict[PipeTable, bool]:
    """Of those with dates in digits. One that does not show its order has that of the others, if they agree."""
    orders, shown = {}, {table.day_first for table in tables} - {None}
    for table in tables:
        if table.day_first is not None or len(shown) == 1:
            orders[table] = True in shown if table.day_first is None else table.day_first
        elif text := next(filter(is_either_way, table.numeric_dates), None):
            orders[table] = table.assumes("dates", f"whether {text} has the day or the month first")
    return orders


def _alike(table: PipeTable, places: Sequence[int], first: PipeTable, swapped: bool) -> Iterable[list[str]]:
    """Its rows, with the first table's width and decimal marks, and with day and month `swapped` if need be."""
    width = first.width
    marked = [at for at in range(width) if table.commas.get(at, first.commas[at]) != first.commas[at]]
    for place in places:
        cells = table.rows[place].cells
        if len(cells) != width or marked or swapped:
            cells = [*cells, *[""] * width][:width]
        for at in marked:
            if not re.search(r"[^\W\d]{4}|[.,]\d\d?[.,]", cells[at]):  # neither words nor a date
                cells[at] = cells[at].translate(OTHER_MARKS)
        yield (
            [NUMERIC.sub(r"\3\2\1\2\4", own) if NUMERIC.fullmatch(own) else own for own in cells] if swapped else cells
        )


def _names(layout: Layout) -> list[str]:
    names: list[str] = []
    for place, name in enumerate(layout.columns, 1):
        names.append(name if name and name not in names else f"{name} ({place})".strip())
    return names


def records(layout: Layout) -> Iterable[int]:
    """Without the header, which a new page may repeat."""
    rows = layout.table.rows
    return (
        place for place in range(layout.body, len(rows)) if any(cells := rows[place].cells) and cells != rows[0].cells
    )


def _totals(columns: Sequence[Column]) -> np.ndarray:
    """A payee may be called Total: its row has a date, or every other cell filled."""
    found = np.zeros(len(columns[0].codes), bool)
    labels = [own for own in columns if own.kind != "number" and not own.name.startswith("(")] or columns[:1]
    dated = np.any([~np.isnan(own.sizes) for own in columns if own.dates] or [found], 0)
    sparse = np.any([own.passes("=", [""]) for own in labels], 0) | (len(labels) == 1)
    for column in labels[:3]:
        marked = [text for text in filter(_MAY_BE_TOTAL.search, column.values) if len(text) < 60]
        alone = [own for own in marked if fold(own) in _TOTALS or (says_total(own) and len(split(own)) == 1)]
        found |= column.passes("=", [*alone, "\n"]) | (column.passes("=", [*filter(says_total, marked), "\n"]) & sparse)
    return (found & ~dated).astype(int)
