"""Rows that stand in two files, as where the periods of two exports overlap."""

from collections import Counter
from collections.abc import Hashable
from pathlib import PurePath

import numpy as np

from situate.figures.relation import Column
from situate.figures.sources.layout import Layout
from situate.figures.sources.roles import roles
from situate.figures.sources.sheet import HOMES, StoredTable


def count_once(table: StoredTable) -> None:
    """Where an id or the balance shows that they are one row; else the user says. Equal rows of one sheet all count."""
    home = next((name for name in HOMES if name in table.columns), None)
    if not home or table.dated is table.columns[home]:  # each month's sheet may have the same rent
        return
    proofs = [own for own in table.columns.values() if own.name == table.running or _is_id(own, table)]
    shown = [table.dated, table.columns[table.flow], table.columns.get(table.party or "")] if table.flow else []
    facts = [own for own in shown or table.columns.values() if own and own.name != home]
    void = table.left_out
    twice, first = np.zeros(table.size, bool), dict[Hashable, Layout]()
    for layout, rows in table.parts.items():
        counts: Counter[Hashable] = Counter()
        for row in (row for row in rows if not void[row]):
            proof = tuple(_cell(own, row) for own in proofs if own[row])
            key = layout.table.account, proof, *(_cell(own, row) for own in facts if own.kind != "text" or not proof)
            counts[key] += 1
            if (other := first.setdefault((key, counts[key]), layout)) is not layout:
                twice[row] = (bool(proof) and other.table.doc != layout.table.doc) or layout.table.assumes(
                    "overlap", f'whether "{table.title(row)}" is the same as in {_name(other)}'
                )
    if count := int(twice.sum()):
        table.hidden[home] = twice
        name = _name(table.origins[int(twice.argmax())][0])
        table.warnings.append(
            f"{count:,} row{'s' * (count > 1)} that another table has too, first in {name}, counted once"
        )


def _is_id(column: Column, table: StoredTable) -> bool:
    """Rows that each file numbers from 1 have none."""
    if "id" not in roles(column.name) or min(map(len, column.names), default=0) < 4:
        return False
    cells = ([column[row] for row in rows if column[row]] for rows in table.parts.values())
    return all(len(own) == len(set(own)) for own in cells)


def _cell(column: Column, row: int) -> Hashable:
    """5.0 and 5.00 are one amount."""
    return column[row] if column.kind in ("text", "key") or np.isnan(size := column.sizes[row]) else float(size)


def _name(layout: Layout) -> str:
    return f"{PurePath(layout.table.doc).name} {layout.table.heading}".strip()
