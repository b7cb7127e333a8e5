"""Read and write the review file. A change is on the disk, whole, before its call returns."""

import json
import os
import sqlite3
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import fields
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from situate import private
from situate.index.sqlite import Format
from situate.paths import uri
from situate.records import Answer, Hit
from situate.review import schema
from situate.review.columns import Column
from situate.review.records import Check, Key, Proposal, Row

_FOREIGN = "is not a review: name a review, or a new file, before the documents"
_FORMAT = Format("review", schema.APPLICATION_ID, _FOREIGN, "restore a copy of it")
_COPY = _FORMAT._replace(if_foreign="is not a review: choose your colleague's copy of this one")
_ROW = ", ".join(field.name for field in fields(Row) if field.name != "name")
_CHECK = ", ".join(Check._fields)


class Versions(NamedTuple):
    version: int
    edited: int
    laid_out: int


class Contents:
    """One whole state of the file."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def versions(self) -> Versions:
        return Versions(*self._db.execute("SELECT version, edited, laid_out FROM review").fetchone())

    def columns(self, removed_too: bool = False) -> list[Column]:
        query = "SELECT id, text, type, choices FROM columns WHERE ? OR NOT removed ORDER BY place"
        found = self._db.execute(query, [removed_too])
        return [Column(id, text, type, tuple(json.loads(choices))) for id, text, type, choices in found]

    def given(self) -> dict[str, str | None]:
        """A name for each column as a command last gave it."""
        return dict(self._db.execute("SELECT id, given FROM columns"))

    def applied(self) -> dict[str, int]:
        """The row that each line of a file of checks went to."""
        return dict(self._db.execute("SELECT line, row FROM applied"))

    def makers(self) -> list[str]:
        return [maker for (maker,) in self._db.execute("SELECT DISTINCT maker FROM answers ORDER BY maker")]

    def rows(self, removed_too: bool = False) -> list[Row]:
        found = self._db.execute(f"SELECT {_ROW} FROM rows WHERE ? OR NOT removed ORDER BY id", [removed_too])
        return [
            Row(*first, json.loads(about), json.loads(cited), bool(missing), bool(removed))  # type: ignore[call-arg]
            for *first, about, cited, missing, removed in found
        ]

    def proposals(self, key: Key | None = None) -> dict[Key, Proposal]:
        query = f"SELECT row, col, {', '.join(Proposal._fields)} FROM cells {'WHERE row = ? AND col = ?' * bool(key)}"
        return {found[:2]: Proposal._make(found[2:]) for found in self._db.execute(query, key or ())}

    def answer(self, key: Key, row: Row) -> Answer | None:
        """A proposal in full, unless it is from another text than the row may show now."""
        query = """SELECT answer FROM answers JOIN cells USING (row, col)
            WHERE row = ? AND col = ? AND instr(basis, ?) = 1"""
        found = self._db.execute(query, [*key, row.basis]).fetchone()
        return Answer.from_dict(json.loads(found[0])) if found else None

    def checks(self, key: Key | None = None) -> dict[Key, list[Check]]:
        """Oldest first, with those that were undone."""
        query = f"SELECT row, col, {_CHECK} FROM checks {'WHERE row = ? AND col = ?' * bool(key)} ORDER BY id"
        found: dict[Key, list[Check]] = {}
        for row, column, answer, quote, value, *rest in self._db.execute(query, key or ()):
            found.setdefault((row, column), []).append(Check(answer, quote, value and json.loads(value), *rest))
        return found

    def evidence(self, check: Check) -> tuple[Hit, ...]:
        (hits,) = self._db.execute("SELECT hits FROM checks WHERE id = ?", [check.id]).fetchone()
        return tuple(map(Hit.from_dict, json.loads(hits)))


class Change(Contents):
    """One transaction."""

    def put_column(self, column: Column) -> None:
        """What was proposed for another question goes."""
        if column not in self.columns(removed_too=True):
            self._drop_proposals("col", column.id)
        self._db.execute(
            """INSERT INTO columns (id, text, type, choices) VALUES (?, ?, ?, ?) ON CONFLICT (id)
            DO UPDATE SET text = excluded.text, type = excluded.type, choices = excluded.choices, removed = 0""",
            [column.id, column.text, column.type, json.dumps(column.choices)],
        )
        self._count("edited", "laid_out")

    def note_given(self, column: str, name: str) -> None:
        self._db.execute("UPDATE columns SET given = ? WHERE id = ?", [name, column])

    def note_applied(self, line: str, row: int) -> None:
        self._db.execute("REPLACE INTO applied VALUES (?, ?)", [line, row])

    def remove_column(self, id: str) -> None:
        self._db.execute("UPDATE columns SET removed = 1 WHERE id = ?", [id])
        self._count("edited", "laid_out")

    def put_row(self, row: Row) -> None:
        if row.removed:  # of its text, only what a person checked stays
            self._drop_proposals("row", row.id)
        values = [getattr(row, name) for name in _ROW.split(", ")]
        values = [json.dumps(value) if isinstance(value, dict) else value for value in values]
        self._db.execute(f"REPLACE INTO rows ({_ROW}) VALUES ({', '.join('?' * len(values))})", values)
        self._count("edited", "laid_out")

    def put_answer(self, key: Key, digest: str, answer: Answer, proposal: Proposal, maker: str) -> None:
        columns = f"row, col, {', '.join(Proposal._fields)}"
        values = [*key, *proposal._replace(version=self._count())]
        self._db.execute(f"REPLACE INTO cells ({columns}) VALUES ({', '.join('?' * len(values))})", values)
        values = [*key, digest, json.dumps(answer.to_dict()), maker]
        self._db.execute("REPLACE INTO answers VALUES (?, ?, ?, ?, ?)", values)

    def outdate(self) -> None:
        """Each basis keeps only the name of its text."""
        self._db.execute("UPDATE cells SET basis = substr(basis, 1, 16)")
        self._count("edited")

    def put_check(self, key: Key, check: Check, hits: Sequence[Hit]) -> None:
        check = check._replace(time=check.time or _now(), uid=check.uid or uuid.uuid4().hex)
        own = check._asdict() | {"id": None, "value": check.value and json.dumps(check.value)}
        values = [*key, json.dumps([hit.to_dict() for hit in hits]), *own.values()]
        self._db.execute(
            f"INSERT INTO checks (row, col, hits, {_CHECK}) VALUES ({', '.join('?' * len(values))})", values
        )
        self._touch(key)

    def undo(self, key: Key, check: Check, time: str | None = None) -> None:
        self._db.execute("UPDATE checks SET undone = ? WHERE id = ?", [time or _now(), check.id])
        self._touch(key)

    def _drop_proposals(self, side: str, id: int | str) -> None:
        for table in ("cells", "answers"):
            self._db.execute(f"DELETE FROM {table} WHERE {side} = ?", [id])

    def _touch(self, key: Key) -> None:
        """A person has seen the cell, so it is no longer marked as changed."""
        self._db.execute(
            """INSERT INTO cells (row, col, version) VALUES (?, ?, ?)
            ON CONFLICT (row, col) DO UPDATE SET version = excluded.version, previous = NULL""",
            [*key, self._count("edited")],
        )

    def _count(self, *also: str) -> int:
        self._db.execute(f"UPDATE review SET {', '.join(f'{name} = version + 1' for name in ('version', *also))}")
        return self.versions().version


class ReviewFile:
    """Each use has its own connection, so threads and processes may share the file.

    It has no write-ahead log: people copy and send a review, and a log that is left behind would hold their checks.
    """

    def __init__(self, file: Path, read_only: bool = False) -> None:
        """An older format is migrated: on the disk, or in a copy where the file may not be written."""
        self.file, self._copy, self._format = file, b"", _COPY if read_only else _FORMAT
        private.own_file(file)
        read_only |= file.is_file() and not (os.access(file, os.W_OK) and os.access(file.parent, os.W_OK))
        with self._transaction("DEFERRED", "rw" if read_only else "rwc") as db:
            version = self._version(db)
            if read_only and version < schema.VERSION:
                self._copy = _migrated(db)
                return
        if version < schema.VERSION:
            with self._transaction("IMMEDIATE") as db:
                self._version(db)
                schema.migrate(db)
            private.restrict(file)  # only now, so that its owner can share it afterwards

    @contextmanager
    def reading(self) -> Iterator[Contents]:
        """Writers wait meanwhile, so nothing slow is done in here."""
        with self._transaction("DEFERRED") as db:
            yield Contents(db)

    @contextmanager
    def writing(self) -> Iterator[Change]:
        with self._transaction("IMMEDIATE") as db:
            yield Change(db)

    @contextmanager
    def _transaction(self, kind: str, mode: str = "rw") -> Iterator[sqlite3.Connection]:
        place = ":memory:" if self._copy else f"{uri(self.file)}?mode={mode}"
        with (
            self._format.explained(self.file),
            closing(sqlite3.connect(place, 60, uri=True, isolation_level=None)) as db,
        ):
            if self._copy:
                db.deserialize(self._copy)
                db.execute("PRAGMA query_only = ON")
            db.execute("PRAGMA synchronous = EXTRA")
            db.execute("PRAGMA secure_delete = ON")
            db.execute(f"BEGIN {kind}")
            yield db
            db.execute("COMMIT")

    def _version(self, db: sqlite3.Connection) -> int:
        version = self._format.version_of(db, self.file, schema.VERSION)
        if not version and self.file.stat().st_size:  # SQLite takes a file of one byte for an empty one
            raise self._format.foreign(self.file)
        return version


def _migrated(db: sqlite3.Connection) -> bytes:
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
        db.backup(copy)
        schema.migrate(copy)
        return copy.serialize()


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
