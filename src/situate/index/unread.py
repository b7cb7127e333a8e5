"""The files in a folder that are of no kind we read. They are counted by suffix, and never stored."""

import os
from collections.abc import Iterable
from pathlib import Path

from situate.paths import spelled
from situate.private import index_files
from situate.records import Unread

LISTED = 100  # files of one suffix, in a record


def tally(paths: Iterable[str], index: Path) -> tuple[Unread, ...]:
    """The commonest suffix first."""
    kinds: dict[str, list[str]] = {}
    for path in sorted(set(paths) - set(map(spelled, index_files(index)))):
        kinds.setdefault(os.path.splitext(path)[1].lower(), []).append(path)  # noqa: PTH122
    kinds.pop(".review", None)  # ours, and often kept with its documents
    found = (Unread(suffix, len(files), tuple(files[:LISTED])) for suffix, files in kinds.items())
    return tuple(sorted(found, key=lambda kind: (-kind.count, kind.suffix)))
