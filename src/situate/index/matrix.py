"""A memory-mapped copy of the vectors, beside the index. It is a cache: it grows by documents, and can be rebuilt."""

import json
import os
import secrets
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from situate.index.signs import Quantiser
from situate.index.snapshot import VECTOR, Snapshot, Stored
from situate.progress import bar

SAMPLE = 500  # documents, on whose vectors the quantiser is fitted


@dataclass
class _Catalogue:
    """What the data files hold. It is replaced after they are written, so a kill leaves only unnamed rows."""

    encoder: str
    token: str  # in the data files' names, so that a rebuild leaves those alone that a reader has mapped
    centre: list[float]
    spread: list[float]
    rows: int
    starts: dict[str, int]  # each document's first row

    @property
    def quantiser(self) -> Quantiser:
        return Quantiser(np.array(self.centre, np.float32), np.array(self.spread, np.float32))


class VectorFile:
    """Holds every passage of these documents, all of which must have their vectors."""

    def __init__(self, file: Path, index: Snapshot, documents: Sequence[Stored], encoder: str, *stand_ins: str) -> None:
        self._folder, self._encoders = folder_of(file), (encoder, *stand_ins)
        catalogue = self._read()
        if not catalogue or catalogue.encoder != encoder or any(_key(s) not in catalogue.starts for s in documents):
            catalogue = self._extend(index, documents, encoder)
        self.quantiser = catalogue.quantiser
        self.starts = np.array([catalogue.starts[_key(stored)] for stored in documents], np.int64)
        self.vectors, self.records = (
            np.asarray(np.memmap(path, kind, "r", shape=catalogue.rows)) for path, kind in self._files(catalogue)
        )

    def _read(self) -> _Catalogue | None:
        with suppress(OSError, ValueError, TypeError):
            found = _Catalogue(**json.loads((self._folder / "catalogue.json").read_bytes()))
            if all(file.stat().st_size >= found.rows * kind.itemsize for file, kind in self._files(found)):
                return found
        return None

    def _files(self, catalogue: _Catalogue) -> list[tuple[Path, np.dtype]]:
        width = len(catalogue.centre)
        record = np.dtype([*Quantiser.fields(width), ("terms", "<u2"), ("is_reference", "?")], align=True)
        kinds = {"vectors": np.dtype((VECTOR, (width,))), "records": record}
        return [(self._folder / f"{catalogue.token}.{name}", kind) for name, kind in kinds.items()]

    def _extend(self, index: Snapshot, documents: Sequence[Stored], encoder: str) -> _Catalogue:
        from filelock import FileLock

        self._folder.mkdir(mode=0o700, exist_ok=True)
        with FileLock(self._folder / "lock"):
            catalogue, everything = self._read(), index.documents()
            alive = sum(s.entry.passages for s in everything if catalogue and _key(s) in catalogue.starts)
            if not catalogue or catalogue.encoder != encoder or catalogue.rows > 2 * alive:
                catalogue = self._start_afresh(index, documents, encoder)
            self._append(index, [stored for stored in documents if _key(stored) not in catalogue.starts], catalogue)
            (self._folder / "catalogue.part").write_text(json.dumps(asdict(catalogue)))
            (self._folder / "catalogue.part").replace(self._folder / "catalogue.json")
        return catalogue

    def _start_afresh(self, index: Snapshot, documents: Sequence[Stored], encoder: str) -> _Catalogue:
        for file in self._folder.glob("*.*"):
            with suppress(OSError):  # Windows keeps a file that is mapped
                file.unlink()
        sample = documents[:: max(1, len(documents) // SAMPLE)]
        blocks = index.rows_of(
            {s.id: min(s.entry.passages, max(8, 4000 // len(sample))) for s in sample}, *self._encoders
        )
        fitted = Quantiser.fit(np.concatenate([block.vectors for block in islice(blocks, 2)], dtype=np.float32))
        return _Catalogue(encoder, secrets.token_hex(4), fitted.centre.tolist(), fitted.spread.tolist(), 0, {})

    def _append(self, index: Snapshot, documents: Sequence[Stored], catalogue: _Catalogue) -> None:
        counts = {stored.id: stored.entry.passages for stored in documents}
        (vector_file, vector), (record_file, record) = self._files(catalogue)
        for path in (vector_file, record_file):
            path.touch()
        with (
            vector_file.open("r+b") as vectors,
            record_file.open("r+b") as records,
            bar("Mapping vectors", sum(counts.values())) as advance,
        ):
            vectors.seek(catalogue.rows * vector.itemsize)
            records.seek(catalogue.rows * record.itemsize)
            for block in index.rows_of(counts, *self._encoders):
                rows = np.zeros(len(block.terms), record)
                catalogue.quantiser.encode(block.vectors.astype(np.float32), rows)
                rows["terms"], rows["is_reference"] = block.terms, block.is_reference
                vectors.write(block.vectors.tobytes())
                records.write(rows.tobytes())
                advance(len(rows))
            for file in (vectors, records):
                file.flush()
                os.fsync(file.fileno())
        for stored in documents:
            catalogue.starts[_key(stored)] = catalogue.rows
            catalogue.rows += stored.entry.passages


def folder_of(file: Path) -> Path:
    return file.with_name(f".{file.name}.vectors")


def discard(file: Path) -> None:
    shutil.rmtree(folder_of(file), ignore_errors=True)


def _key(stored: Stored) -> str:
    """An id is never used twice in one index. The rest tells apart renewed vectors, and a new index of one name."""
    return f"{stored.id} {stored.entry.passages} {stored.digest[:8].hex()} {stored.embedded[-8:]}"
