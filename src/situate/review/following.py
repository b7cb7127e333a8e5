"""Keep each row with its document, when files are edited, renamed, copied or replaced, or the index is new."""

import hashlib
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path, PurePath

from situate.index.snapshot import Stored
from situate.index.walk import stamp
from situate.paths import native, real_path, spelled
from situate.review.likeness import is_edition, sketch
from situate.review.records import Row
from situate.review.rows import files_under
from situate.review.sources import Sources, digest_of

Place = tuple[str | None, str]  # a document's path and its `doc`


def whereabouts(rows: Sequence[Row], home: Path) -> list[str]:
    """The files in which the rows' documents may be: beside the review as before, where they were, or nearby."""
    files, lost = set[str](), list[Row]()
    for row in (row for row in rows if row.path and not row.removed):
        beside = _beside(row, home) or ""
        files |= {beside} if (now := stamp(beside)) else set()
        if not now or ((row.missing or now != row.stamp) and _checksum(beside, now) != row.checksum):
            lost.append(row)
    sizes = {row.stamp.split()[0] for row in lost if row.stamp}
    alike: dict[str | None, list[str]] = {}
    for path in _nearby(lost, home):
        if (now := stamp(path)) and now.split()[0] in sizes:
            alike.setdefault(_checksum(path, now), []).append(path)
    for row in lost:
        # While a text that may be its own stands in its place, a copy is only a backup.
        gone = row.missing or _beside(row, home) not in files
        copies = [path for path in alike.get(row.checksum or "", ()) if gone or _was_renamed(row, path)]
        files.update(copies[:1] or ([row.path or ""] if gone and stamp(row.path or "") else ()))
    return sorted(files)


class Follower:
    """The documents that are there now. The user has just named the `wanted`."""

    def __init__(self, sources: Sources, home: Path, wanted: Collection[int]) -> None:
        self.present, self._home, self._wanted = sources.present(), home, wanted
        self._sources = sources
        self._at = {_place(stored): stored for stored in self.present}
        self._digest = cache(lambda place: digest_of(self._at[place]))
        self._sketch = cache(lambda place: sketch(sources.text(self._at[place])))

    def matched(self, rows: Sequence[Row]) -> dict[int, Stored]:
        """Each row's document, by the surest ties first. A place alone is no tie.

        A row that was taken out waits until its document is named.
        """
        found: dict[int, Stored] = {}
        free = dict(self._at)
        rows = sorted(rows, key=lambda row: (row.removed, row.missing))
        beside = {row.id: _moved(row, _beside(row, self._home)) for row in rows}

        def tie(pairs: Iterable[tuple[Row, Place]]) -> None:
            for row, place in pairs:
                if row.id not in found and place in free and (not row.removed or free[place].id in self._wanted):
                    found[row.id] = free.pop(place)

        def left() -> list[Row]:
            return [row for row in rows if row.id not in found]

        tie((row, beside[row.id]) for row in rows if self._is_same(row, beside[row.id]))
        copies = list(self._copies(left(), free))
        tie((row, place) for row, place in copies if self._has_gone_to(row, place))
        tie((row, beside[row.id]) for row in left() if self._is_edited(row, beside[row.id]))
        tie(sorted(copies, key=lambda pair: not self._is_near(*pair)))
        tie((row, (row.path, row.doc)) for row in left() if self._is_edited(row, (row.path, row.doc)))
        return found

    def described(self, row: Row, stored: Stored) -> Row:
        """The row, with what its document is now."""
        entry, relative, digest = stored.entry, None, self._digest(_place(stored))
        now = stamp(entry.path) if entry.path else None
        checksum = row.checksum if now == row.stamp else _checksum(entry.path or "", now)
        with suppress(ValueError):  # on another drive
            relative = entry.path and spelled(PurePath(os.path.relpath(native(entry.path), self._home)).as_posix())
        same_text = bool(digest) and digest == row.digest
        same_bytes = bool(checksum) and checksum == row.checksum and entry.type != "beancount"  # which includes others
        about = {name: getattr(entry, name) for name in ("title", "year", "doi", "language", "characters")}
        return replace(
            row,
            doc=entry.doc,
            path=entry.path,
            relative=relative,
            stamp=now,
            checksum=checksum,
            digest=digest,
            edition=row.edition if same_text or same_bytes else digest or checksum or "",
            sketch=row.sketch if (same_text and row.sketch) or not digest else self._sketch(_place(stored)),
            bookmark=entry.bookmark,
            readable=len(self._sources.readable(stored).text) if entry.bookmark else 0,
            about=about | {"authors": [*entry.authors]},
            missing=False,
        )

    def _copies(self, rows: Sequence[Row], places: Iterable[Place]) -> Iterator[tuple[Row, Place]]:
        """Wherever a row's text or its bytes are."""
        alike: dict[str, list[Place]] = {}
        for place in places if rows else ():
            for key in (self._digest(place), _size(place[0] and stamp(place[0]))):
                alike.setdefault(key, []).append(place)
        for row in rows:
            candidates = (place for key in (row.digest, _size(row.stamp)) if key for place in alike.get(key, ()))
            yield from ((row, place) for place in candidates if self._is_same(row, place))

    def _is_same(self, row: Row, place: Place) -> bool:
        if place not in self._at:
            return False
        if row.digest and self._digest(place) == row.digest:
            return True
        path = place[0]
        return bool(path and place == _moved(row, path) and _checksum(path, stamp(path)) == row.checksum)

    def _is_edited(self, row: Row, place: Place) -> bool:
        return place in self._at and is_edition(row, self.described(row, self._at[place]))

    def _has_gone_to(self, row: Row, place: Place) -> bool:
        return self._at[place].id in self._wanted or (self._is_near(row, place) and _was_renamed(row, place[0] or ""))

    def _is_near(self, row: Row, place: Place) -> bool:
        """As the files of a copied project are, and those of its original are not."""
        folders = self._home, Path(native(_beside(row, self._home) or "")).parent
        return any(Path(native(place[0] or "")).is_relative_to(folder) for folder in folders)


def _beside(row: Row, home: Path) -> str | None:
    """Where its file is if it has moved with the review, or has stayed with it."""
    if not row.path or not row.relative:
        return row.path
    path = spelled(os.path.normpath(home / native(row.relative)))
    return path if path == row.path else spelled(real_path(native(path)))


def _was_renamed(row: Row, path: str) -> bool:
    """A file keeps its size and its time of writing under another name."""
    return (stamp(path) or "").split()[:2] == (row.stamp or "-").split()[:2]


def _size(stamp: str | None) -> str:
    return (stamp or "").partition(" ")[0]


def _place(stored: Stored) -> Place:
    return stored.entry.path, stored.entry.doc


def _moved(row: Row, path: str | None) -> Place:
    return path, path if path and row.doc == row.path else row.doc


def _nearby(lost: Sequence[Row], home: Path) -> Iterator[str]:
    """The files under the review's folder, and under each row's; where that is gone, under the one above."""
    folders = {Path(native(path or "")).parent for row in lost for path in (_beside(row, home), row.path)}
    others = {folder if folder.is_dir() else folder.parent for folder in folders} - {home}
    for folder in [home, *sorted(others)] if lost else ():
        yield from files_under(folder)


@lru_cache(64)  # one file may hold many rows
def _checksum(path: str, stamp: str | None) -> str | None:
    with suppress(OSError):
        if stamp and (file := Path(native(path))).is_file():
            with file.open("rb") as content:
                return hashlib.file_digest(content, "sha256").hexdigest()
    return None
