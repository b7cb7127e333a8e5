"""Open the index file: readers see one whole state, and one writer works at a time."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path

from situate import private
from situate.errors import SituateError
from situate.index import matrix, moving, schema
from situate.index.snapshot import Snapshot
from situate.index.sqlite import Format
from situate.index.writer import Writer
from situate.paths import spelled, uri

log = logging.getLogger("situate")

_FORMAT = Format(
    "index", schema.APPLICATION_ID, "is not an index: give --index another file", "delete it and index again"
)


class Store:
    """Each use has its own connection, so a Store may be shared by threads."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self._home = spelled(str(file.parent))

    @property
    def writable(self) -> bool:
        return all(os.access(path, os.W_OK) or not path.exists() for path in (self.file, self.file.parent))

    @contextmanager
    def reading(self) -> Iterator[Snapshot]:
        """An index that is not there yet reads as an empty one, and is not created."""
        with self._explained():
            if self.file.exists():
                with closing(self._connect()) as db:
                    db.execute("BEGIN")
                    if version := _FORMAT.version_of(db, self.file, schema.VERSION):
                        if version < schema.VERSION:
                            schema.pretend(db, version)
                        if moved := moving.moves(Snapshot(db), self._home):
                            moving.pretend(db, moved)
                        yield Snapshot(db)
                        return
            with closing(sqlite3.connect(":memory:")) as db:
                schema.migrate(db)
                yield Snapshot(db)

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        """Waits for any other writer. The lock is ours: older SQLite can corrupt a log that two connections write."""
        if not self.writable:
            raise SituateError(f"the index {self.file} is read-only: allow writing to it and its folder, or use a copy")
        with self._explained():
            if self.file.exists():  # leave no lock beside a file that is not ours
                with closing(self._connect()) as db:
                    _FORMAT.version_of(db, self.file, schema.VERSION)
            self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            private.own_file(self.file)
            with self._locked("lock", 2, insist=True), closing(self._connect()) as db:
                db.executescript("PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON; PRAGMA cache_size = -64000")
                if _FORMAT.version_of(db, self.file, schema.VERSION) < schema.VERSION:
                    # Only now, so that its owner can share it afterwards.
                    for path in (*map(Path, private.index_files(self.file)), matrix.folder_of(self.file)):
                        private.restrict(path)
                    schema.migrate(db)
                writer = Writer(db)
                if writer.setting("home") != self._home:
                    moving.apply(db, moving.moves(writer, self._home))
                    writer.set("home", self._home)
                yield writer
                writer.commit()

    def is_busy(self) -> bool:
        """Whether a writer is at work."""
        with self._locked("lock", 0) as free:
            return not free

    def embedding(self, patience: float) -> AbstractContextManager[bool]:
        """Whether nobody else is embedding, after a wait of up to `patience` seconds. It only saves double work."""
        return self._locked("embedding.lock", patience)

    @contextmanager
    def _locked(self, name: str, patience: float, insist: bool = False) -> Iterator[bool]:
        from filelock import FileLock, Timeout

        lock = FileLock(f"{self.file}.{name}")
        with self._explained(), suppress(Timeout):
            lock.acquire(timeout=patience)
        if insist and not lock.is_locked:
            log.warning("waiting for another process to finish writing to %s", self.file)
            lock.acquire()
        try:
            yield lock.is_locked
        finally:
            lock.release()

    def _connect(self) -> sqlite3.Connection:
        # With no right to create the log's files, SQLite opens a WAL database only as immutable.
        frozen = not self.writable and not Path(f"{self.file}-wal").exists()
        return sqlite3.connect(uri(self.file) + ("?immutable=1" if frozen else ""), uri=True, timeout=60)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with _FORMAT.explained(self.file):
                yield
        except OSError as error:
            locks = f"{self.file}.lock", f"{self.file}.embedding.lock"
            if not error.filename or not any(lock.startswith(str(error.filename)) for lock in locks):
                raise
            raise SituateError(
                f"cannot create the index {self.file} ({error.strerror}): give --index another file"
            ) from error
