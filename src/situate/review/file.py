"""Read and write the review file. A change is on the disk, whole, before its call returns."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from situate import private
from situate.errors import SituateError
from situate.records import Answer, Hit
from situate.review import schema
from situate.review.columns import Column
from situate.review.records import Check, Key, Proposal, Row
from situate.store.paths import uri

_ROW = "id, doc, path, relative, stamp, checksum, digest, bookmark, about, cited, missing, removed"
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

    def columns(self) -> list[Column]:
        found = self._db.execute("SELECT id, text, type, choices FROM columns WHERE NOT removed ORDER BY place")
        return [Column(id, text, type, tuple(json.loads(choices))) for id, text, type, choices in found]

    def rows(self, removed_too: bool = False) -> list[Row]:
        found = self._db.execute(f"SELECT {_ROW} FROM rows WHERE ? OR NOT removed ORDER BY id", [removed_too])
        return [
            Row(*first, json.loads(about), json.loads(cited), bool(missing), bool(removed))  # type: ignore[call-arg]
            for *first, about, cited, missing, removed in found
        ]

    def proposals(self, key: Key | None = None) -> dict[Key, Proposal]:
        query = f"SELECT row, col, {', '.join(Proposal._fields)} FROM cells {'WHERE row = ? AND col = ?' * bool(key)}"
        return {found[:2]: Proposal._make(found[2:]) for found in self._db.execute(query, key or ())}

    def answer(self, key: Key) -> tuple[str, Answer] | None:
        """A proposal in full, after the digest of the text that it quotes."""
        found = self._db.execute("SELECT digest, answer FROM answers WHERE row = ? AND col = ?", key).fetchone()
        return (found[0], Answer.from_dict(json.loads(found[1]))) if found else None

    def standing(self) -> dict[Key, Check]:
        query = f"SELECT row, col, {_CHECK} FROM checks WHERE undone IS NULL ORDER BY id"
        return {found[:2]: Check._make(found[2:]) for found in self._db.execute(query)}

    def checks(self, key: Key) -> list[Check]:
        query = f"SELECT {_CHECK} FROM checks WHERE row = ? AND col = ? ORDER BY id"
        return list(map(Check._make, self._db.execute(query, key)))

    def evidence(self, check: Check) -> tuple[Hit, ...]:
        (hits,) = self._db.execute("SELECT hits FROM checks WHERE id = ?", [check.id]).fetchone()
        return tuple(map(Hit.from_dict, json.loads(hits)))


class Change(Contents):
    """One transaction."""

    def put_column(self, column: Column) -> None:
        self._db.execute(
            """INSERT INTO columns (id, text, type, choices) VALUES (?, ?, ?, ?) ON CONFLICT (id)
            DO UPDATE SET text = excluded.text, type = excluded.type, choices = excluded.choices, removed = 0""",
            [column.id, column.text, column.type, json.dumps(column.choices)],
        )
        self._count("edited", "laid_out")

    def remove_column(self, id: str) -> None:
        self._db.execute("UPDATE columns SET removed = 1 WHERE id = ?", [id])
        self._count("edited", "laid_out")

    def put_row(self, row: Row) -> None:
        values = [getattr(row, name) for name in _ROW.split(", ")]
        values = [json.dumps(value) if isinstance(value, dict) else value for value in values]
        self._db.execute(f"REPLACE INTO rows ({_ROW}) VALUES ({', '.join('?' * len(values))})", values)
        self._count("edited", "laid_out")

    def put_answer(self, key: Key, digest: str, answer: Answer, proposal: Proposal) -> None:
        columns = f"row, col, {', '.join(Proposal._fields)}"
        values = [*key, *proposal._replace(version=self._count())]
        self._db.execute(f"REPLACE INTO cells ({columns}) VALUES ({', '.join('?' * len(values))})", values)
        self._db.execute("REPLACE INTO answers VALUES (?, ?, ?, ?)", [*key, digest, json.dumps(answer.to_dict())])

    def outdate(self) -> None:
        self._db.execute("UPDATE cells SET basis = '' WHERE basis IS NOT NULL")
        self._count("edited")

    def put_check(self, row: Row, column: Column, answer: str | None, quote: str | None, hits: Sequence[Hit]) -> None:
        self._db.execute(
            """INSERT INTO checks (row, col, answer, quote, digest, question, time, hits)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
            [
                row.id,
                column.id,
                answer,
                quote,
                row.digest,
                column.text,
                _now(),
                json.dumps([h.to_dict() for h in hits]),
            ],
        )
        self._touch((row.id, column.id))

    def undo(self, key: Key, check: Check) -> None:
        self._db.execute("UPDATE checks SET undone = ? WHERE id = ?", [_now(), check.id])
        self._touch(key)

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

    def __init__(self, file: Path) -> None:
        self.file = file
        private.own_file(file)
        with self._transaction("DEFERRED", "rwc") as db:
            version = self._version(db)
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
        try:
            with closing(sqlite3.connect(f"{uri(self.file)}?mode={mode}", 60, uri=True, isolation_level=None)) as db:
                db.execute("PRAGMA synchronous = EXTRA")
                db.execute(f"BEGIN {kind}")
                yield db
                db.execute("COMMIT")
        except sqlite3.DatabaseError as error:
            name = getattr(error, "sqlite_errorname", "")
            if name == "SQLITE_NOTADB" or self.file.is_dir():
                raise self._foreign() from error
            if name.startswith("SQLITE_CORRUPT"):
                raise SituateError(f"the review {self.file} is damaged: restore a copy of it") from error
            if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_BUSY")):
                raise SituateError(
                    f"cannot use the review {self.file} ({error}): check its folder, its access and the disk's free "
                    "space, and try again; what was saved is kept"
                ) from error
            raise

    def _version(self, db: sqlite3.Connection) -> int:
        query = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        owner, version, tables = db.execute(query).fetchone()
        if owner != schema.APPLICATION_ID and (tables or owner or self.file.stat().st_size):
            raise self._foreign()
        if version > schema.VERSION:
            raise SituateError(
                f"{self.file} is from a newer situate (format {version}, not {schema.VERSION}): upgrade situate"
            )
        return version

    def _foreign(self) -> SituateError:
        return SituateError(f"{self.file} is not a review: name a review, or a new file, before the documents")


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
