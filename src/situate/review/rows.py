"""What rows are called, and how one is found by that."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from situate.errors import SituateError
from situate.paths import spelled, spellings
from situate.review.records import Row

SEARCHED = 20_000  # files under one folder, for those that have moved


def named(rows: Sequence[Row]) -> list[Row]:
    """Each is called by its file's name or its id, and by more of its path only where two would be alike.

    A row whose place another document has taken is told from that by its id.
    """

    def name(row: Row, depth: int) -> str:
        parts = (row.path or "").replace("\\", "/").split("/")
        return "/".join(parts[-1 - depth :] if row.doc == row.path else [*parts[len(parts) - depth :], row.doc])

    places = Counter((row.path, row.doc) for row in rows)
    ousted = {row.id: f"{name(row, 0)} (row {row.id})" for row in rows if row.missing and places[row.path, row.doc] > 1}
    names = {row.id: name(row, 0) for row in rows if row.id not in ousted}
    for depth in range(1, 20):
        counts = Counter(names.values())
        if len(counts) == len(names):
            break
        names |= {row.id: name(row, depth) for row in rows if counts[names.get(row.id, "")] > 1}
    return [replace(row, name=ousted.get(row.id) or names[row.id]) for row in rows]


def find(rows: Sequence[Row], doc: str | int | os.PathLike[str]) -> Row:
    """The row with this id, `doc`, path or name."""
    if isinstance(doc, int):
        found = [row for row in rows if row.id == doc]
    else:
        doc = spelled(os.fspath(doc))
        found = [row for row in rows if row.doc == doc] or [row for row in rows if row.name == doc]
        for path in () if found or not doc else spellings(doc):
            found = found or [row for row in rows if row.path == path]
        found = found or [row for row in rows if row.doc == row.path and row.doc.endswith(os.sep + doc)]
    found = [row for row in found if not row.missing] or found
    if not found:
        raise SituateError(f"{doc} is no row of the review: add it first, or give a `doc` that the review has")
    if found[1:]:
        raise SituateError(f"{doc} names {len(found)} rows: give one's whole name, such as {found[0].name}")
    return found[0]


def files_under(folder: Path) -> Iterator[str]:
    """The first SEARCHED of them, short of hidden folders."""

    def walked() -> Iterator[str]:
        for parent, folders, names in os.walk(folder):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            yield from (spelled(str(Path(parent, name))) for name in sorted(names))

    return islice(walked(), SEARCHED)
