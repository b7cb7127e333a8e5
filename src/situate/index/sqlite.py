"""What the index and a review have in common as SQLite files: whose a file is, its format, and its faults in words."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from situate.errors import SituateError

_SURROUNDINGS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_BUSY")


class Format(NamedTuple):
    name: str  # such as "index"
    application_id: int
    if_foreign: str  # what is wrong with another file, and the cure
    if_damaged: str  # the cure

    def version_of(self, db: sqlite3.Connection, file: Path, latest: int) -> int:
        """0 for an empty database."""
        query = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        owner, version, tables = db.execute(query).fetchone()
        if owner != self.application_id and (tables or owner):
            raise SituateError(f"{file} is another program's database, and {self.if_foreign}")
        if version > latest:
            raise SituateError(f"{file} is from a newer situate (format {version}, not {latest}): upgrade situate")
        return version

    def foreign(self, file: Path) -> SituateError:
        return SituateError(f"{file} {self.if_foreign}")

    @contextmanager
    def explained(self, file: Path) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            name = getattr(error, "sqlite_errorname", "")
            if name == "SQLITE_NOTADB" or file.is_dir():
                raise self.foreign(file) from error
            if name.startswith("SQLITE_CORRUPT"):
                raise SituateError(f"the {self.name} {file} is damaged: {self.if_damaged}") from error
            if name.startswith(_SURROUNDINGS):
                cure = "check its access and its disk's free space, and try again; what was finished is kept"
                raise SituateError(f"cannot use the {self.name} {file} ({error}): {cure}") from error
            raise
