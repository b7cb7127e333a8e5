"""Find the files under a path, and tell whether one has changed."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from situate import formats


def stamp(path: str) -> str | None:
    """What changes whenever a file does. None if it is not there."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def is_under(path: str, root: str) -> bool:
    return path == root or path.startswith(root.rstrip(os.sep) + os.sep)


def walk(root: str, exclude: Sequence[str]) -> Iterator[str]:
    if not Path(root).is_dir():
        yield root
        return
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (Path(folder, name) for name in sorted(names) if not name.startswith("."))
        yield from (str(path) for path in paths if formats.kind(path) and not any(map(path.match, exclude)))
