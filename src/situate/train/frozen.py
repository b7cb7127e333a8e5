"""A disk cache of what the frozen layers give, so that every epoch and every later run trains only the top."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch

from situate import private
from situate.models.encoder import Encoder
from situate.progress import bar


class FrozenCache:
    """Arrays of [..., tokens, width] in float16, by text, in one file that only grows."""

    def __init__(
        self, folder: Path, fingerprint: str, compute: Callable[[Sequence[str]], Iterable[np.ndarray]]
    ) -> None:
        private.own_folder(folder)
        self._compute, self._file = compute, folder / f"{fingerprint}.f16"
        self._db = sqlite3.connect(folder / f"{fingerprint}.sqlite", timeout=60)
        self._db.execute("CREATE TABLE IF NOT EXISTS arrays (key BLOB PRIMARY KEY, offset INTEGER, shape TEXT)")
        self._places = {
            key: (offset, tuple(map(int, shape.split())))
            for key, offset, shape in self._db.execute("SELECT * FROM arrays")
        }
        self._data: np.ndarray | None = None

    def fill(self, texts: Iterable[str]) -> None:
        missing = [text for text in dict.fromkeys(texts) if _key(text) not in self._places]
        if not missing:
            return
        rows: list[tuple[bytes, int, str]] = []
        with self._file.open("ab", buffering=0) as file, bar("Frozen layers", len(missing)) as advance:
            for number, (text, array) in enumerate(zip(missing, self._compute(missing), strict=True), 1):
                size = file.write(array.astype(np.float16).tobytes())
                place = self._places[_key(text)] = (file.tell() - size) // 2, array.shape
                rows.append((_key(text), place[0], " ".join(map(str, place[1]))))
                if number % 100 == 0 or number == len(missing):
                    with self._db:  # held for a moment only, as another run may share the cache
                        self._db.executemany("REPLACE INTO arrays VALUES (?, ?, ?)", rows)
                    rows.clear()
                advance(1)
        self._data = None

    def __getitem__(self, text: str) -> np.ndarray:
        if self._data is None:
            self._data = np.asarray(np.memmap(self._file, np.float16, "c"))
        offset, shape = self._places[_key(text)]
        return self._data[offset : offset + np.prod(shape)].reshape(shape)


def frozen_encoder(cache: Path) -> FrozenCache:
    """Arrays of [layers, 1 + tokens, width]. Before the tokens stand the stock vector and, one layer down, the row."""
    encoder = Encoder(None)

    def compute(texts: Sequence[str]) -> Iterator[np.ndarray]:
        for frozen in encoder.frozen(texts):
            head = np.zeros_like(frozen.states[:, :1])
            head[0], head[1] = frozen.pooled, frozen.row
            yield np.concatenate([head, frozen.states], 1)

    return FrozenCache(cache, encoder.fingerprint, compute)


def _key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


def padded(rows: Sequence[Sequence[np.ndarray]]) -> tuple[torch.Tensor, torch.Tensor]:
    """Each row's arrays of [layers, tokens, width], end to end: [layers, rows, tokens, width], and their mask."""
    lengths = [sum(array.shape[1] for array in row) for row in rows]
    layers, _, width = rows[0][0].shape
    batch = torch.empty(layers, len(rows), max(lengths), width)
    for number, row in enumerate(rows):
        at = 0
        for array in row:
            batch[:, number, at : at + array.shape[1]] = torch.from_numpy(array)
            at += array.shape[1]
        batch[:, number, at:] = 0
    return batch, (torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]).float()
