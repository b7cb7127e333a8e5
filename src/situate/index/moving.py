"""Follow the files when an index is moved or copied together with them."""

import os
import sqlite3
from pathlib import Path

from situate.index import schema
from situate.index.snapshot import Snapshot
from situate.index.walk import stamp
from situate.paths import lineage

WITNESSES = 50  # files to look for at a root's new place
_TABLES = ("roots", "files", "documents", "bookmarks")
_MOVED = {"path": "moved(path)", "doc": "CASE doc WHEN path THEN moved(doc) ELSE doc END"}


def moves(index: Snapshot, home: str) -> dict[str, str]:
    """The new place of each root whose files lie, seen from the index's folder `home`, where they lay before."""
    former = index.setting("home", home)
    found: dict[str, str] = {}
    for root in sorted(index.roots()) if former != home else ():
        try:
            place = os.path.normpath(Path(home, os.path.relpath(root, former)))
        except ValueError:  # on another drive
            continue
        if place == root or any(folder in found for folder in lineage(root)) or index.files([place], 1):
            continue
        files = index.files([root], WITNESSES)
        if any((stamp(place + path[len(root) :]) or "").startswith(f"{state.size} ") for path, state in files.items()):
            found[root] = place
    return found


def pretend(db: sqlite3.Connection, moved: dict[str, str]) -> None:
    """Show the new paths to this connection alone, so that a reader writes nothing."""
    _define(db, moved)
    schema.shadow(db)
    for table in _TABLES:
        if table in schema.SMALL:
            _move(db, table)
        else:
            columns = ", ".join(f"{_MOVED.get(name, name)} AS {name}" for name in _columns(db, table))
            db.execute(f"CREATE TEMP VIEW {table} AS SELECT {columns} FROM main.{table}")


def apply(db: sqlite3.Connection, moved: dict[str, str]) -> None:
    _define(db, moved)
    for table in _TABLES:
        _move(db, table)


def _move(db: sqlite3.Connection, table: str) -> None:
    changes = ", ".join(f"{name} = {_MOVED[name]}" for name in _columns(db, table) if name in _MOVED)
    db.execute(f"UPDATE OR REPLACE {table} SET {changes} WHERE moved(path) != path")


def _define(db: sqlite3.Connection, moved: dict[str, str]) -> None:
    def place(path: str) -> str:
        return next((moved[root] + path[len(root) :] for root in lineage(path) if root in moved), path)

    db.create_function("moved", 1, place, deterministic=True)


def _columns(db: sqlite3.Connection, table: str) -> list[str]:
    return [name for _, name, *_ in db.execute(f"PRAGMA main.table_info({table})")]
