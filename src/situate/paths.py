"""Paths as the index holds them: absolute, and valid Unicode even where a file's name is not."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePath

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def listed(paths: Paths) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]


def spelled(path: str) -> str:
    """A byte that is not UTF-8 becomes U+FFFD and its code, which SQLite and JSON can hold."""
    return path if path.isascii() else re.sub("[\ud800-\udfff]", lambda found: f"\ufffd{ord(found[0]):X}", path)


def native(path: str) -> str:
    """The name that the system knows a `spelled` path by."""
    return path if path.isascii() else re.sub("\ufffd(D[89A-F][0-9A-F]{2})", lambda found: chr(int(found[1], 16)), path)


def real_path(path: str) -> str:
    """The one name of a file: absolute, with its links resolved, and in the letter case that its folders list."""
    resolved = Path(os.path.realpath(path))  # which mends the case on Windows; Path ends a share's root in a separator
    found = Path(resolved.anchor)
    for name in resolved.parts[1:]:
        found /= _as_listed(found, name)
    return str(found)


def spellings(typed: str) -> Iterator[str]:
    """The names under which an index may hold a path. A network path is not followed: that would call its host."""
    absolute = str(Path(os.path.abspath(os.path.expanduser(native(typed.replace("\0", "\ufffd"))))))  # noqa: PTH100, PTH111
    yield spelled(absolute)
    if not Path(absolute).drive.startswith(2 * os.sep):
        yield from (spelled(resolve(absolute)) for resolve in (os.path.realpath, real_path))


def is_device(name: str) -> bool:
    """Whether Windows would open a file of this name as one."""
    return bool(re.match(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", name, re.IGNORECASE))


def uri(path: PurePath) -> str:
    """For SQLite, which refuses a host in a URI: a network share goes into its path."""
    text = path.as_uri()
    return text if text.startswith("file:///") else text.replace("file://", "file:////", 1)


def _as_listed(folder: Path, name: str) -> str:
    with suppress(OSError):
        if not name.isascii() or os.path.lexists(folder / name.swapcase()):
            names, folded = _listing(folder, folder.stat().st_mtime_ns)
            if name not in names and os.path.lexists(folder / name):
                return folded.get(caseless(name), name)
    return name


@lru_cache(64)
def _listing(folder: Path, modified: int) -> tuple[set[str], dict[str, str]]:
    names = {path.name for path in folder.iterdir()}
    return names, {caseless(name): name for name in names}


def caseless(name: str) -> str:
    """A name as a disk that ignores letter case compares it. macOS also takes é for e with an accent after it."""
    return unicodedata.normalize("NFC", name).casefold()


def inside(folder: str) -> str:
    """What every path in a folder starts with."""
    return folder.rstrip(os.sep) + os.sep


def is_under(path: str, root: str) -> bool:
    return path == root or path.startswith(inside(root))


def lineage(path: str) -> Iterator[str]:
    """The path, then each folder above it."""
    yield path
    while (parent := os.path.dirname(path)) != path:  # noqa: PTH120
        yield (path := parent)
