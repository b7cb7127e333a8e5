"""The files in a folder that are of no kind we read. They are counted by suffix, and never stored."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from situate.index.database import own_files
from situate.index.paths import spelled
from situate.records import Unread

LISTED = 100  # files of one suffix, in a record
KINDS, NAMES = 8, 3  # in words: suffixes, and files of each
CURE = "save any that matter as PDF, DOCX, HTML or text; `index --images` reads pictures; --exclude hides the rest"


def tally(paths: Iterable[str], index: Path) -> tuple[Unread, ...]:
    """The commonest suffix first."""
    kinds: dict[str, list[str]] = {}
    for path in sorted(set(paths) - set(map(spelled, own_files(index)))):
        kinds.setdefault(os.path.splitext(path)[1].lower(), []).append(path)  # noqa: PTH122
    kinds.pop(".review", None)  # ours, and often kept with its documents
    found = (Unread(suffix, len(files), tuple(files[:LISTED])) for suffix, files in kinds.items())
    return tuple(sorted(found, key=lambda kind: (-kind.count, kind.suffix)))


def in_words(kinds: Sequence[Unread]) -> list[str]:
    """A short phrase for each of the commonest suffixes, and one for all the rest."""
    phrases = []
    for kind in kinds[:KINDS]:
        names = ", ".join([*(Path(file).name for file in kind.files[:NAMES]), *"…" * (kind.count > NAMES)])
        files = f"file{'s' * (kind.count > 1)}"
        what = f"{kind.suffix} {files}" if kind.suffix else f"{files} with no suffix"
        phrases.append(f"{kind.count:,} {what} ({names})")
    if rest := kinds[KINDS:]:
        suffixes = " ".join([*(kind.suffix or "none" for kind in rest[: 2 * KINDS]), *"…" * (len(rest) > 2 * KINDS)])
        phrases.append(f"{sum(kind.count for kind in rest):,} more ({suffixes})")
    return phrases
