"""A document's tables or a ledger's names, for a language model that writes a program."""

import json
from collections.abc import Sequence

import numpy as np

from situate.figures.relation import Column
from situate.figures.sources.grid import tables_in
from situate.figures.sources.ledger import Ledger
from situate.figures.sources.sheet import StoredTable
from situate.records import Document

ROWS, SAMPLE = 60, 4  # that are shown: of a table whose cells are named, and of a longer list
NAMES, LEDGER_NAMES = 60, 300  # of a column, the commonest first


def outline(document: Document, relations: Sequence[StoredTable] = ()) -> str:
    """Each has its rows, numbered as `cell(table, row, column)` takes them. A list has its columns' values too."""
    parts, lists = [], {own.table: own for own in relations if own.kind != "matrix"}
    for table in tables_in("", document):
        about = " ".join(f"{table.heading} {table.before.strip().rpartition(chr(10))[2][-200:]}".split())
        lines, listed = [f"Table {table.number}{': ' * bool(about)}{about}"], lists.get(table.number)
        shown = SAMPLE if listed and len(table.rows) > ROWS else ROWS
        for number, row in enumerate(table.rows[:shown], 1):
            cells = (f"[{column}] {text[:120]}" for column, text in enumerate(row.cells, 1) if text)
            lines.append(f"row {number}: {' '.join(cells)}")
        if len(table.rows) > shown:
            lines.append(f"(rows {shown + 1} to {len(table.rows)} are not shown)")
        for own in listed.columns.values() if listed else ():
            lines.append(f"column {_quoted(own.name)}: {_values(own, NAMES)}")
        parts.append("\n".join(lines))
    return "\n\n".join(parts)


def names_of(ledger: Ledger) -> str:
    columns = (own for name, own in ledger.columns.items() if name not in ("amount", "narration", "via"))
    lines = (f"{own.name}: {_values(own, LEDGER_NAMES, ledger.known(own.name))}" for own in columns)
    return "\n".join([f"The ledger is kept in {ledger.currency}.", *lines])


def _values(column: Column, most: int, known: Sequence[str] = ()) -> str:
    if column.kind == "date":
        return "dates from {} to {}".format(*column.days)
    if column.kind == "number":
        return "figures"
    common = [] if column.parts else [column.values[at] for at in np.argsort(-np.bincount(column.codes), kind="stable")]
    names = list(filter(None, dict.fromkeys([*common, *known])))
    more = f" and {len(names) - most:,} more" * (len(names) > most)
    return ", ".join(_quoted(name[:120]) for name in names[:most]) + more


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
