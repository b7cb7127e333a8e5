"""What a client of the server or an agent may name: only files that the library holds.

The facade indexes any path that it is given, so a path from a stranger must pass through here first.
"""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from situate.errors import NotHeldError, ReplacedError
from situate.index.paths import is_under, native, spellings
from situate.records import Entry


def files_under(entries: Iterable[Entry], paths: Sequence[str], follow_links: bool = False) -> set[str]:
    """A folder stands for those of its files that are indexed now. Without `follow_links`, the disk is not asked."""
    held = {entry.path for entry in entries if entry.path}
    files: set[str] = set()
    for path in paths:
        roots = islice(spellings(path), None if follow_links else 1)
        under = ({file for file in held if is_under(file, root)} for root in roots)
        if not (found := next(filter(None, under), None)):
            raise NotHeldError(f"{path} is not in the library: list its documents, or add it with `situate index`")
        files |= found
    return files


def unreplaced(files: Iterable[str]) -> list[str]:
    """These files, in order, for the facade. It would index whatever a link or a folder in their place leads to."""
    files = sorted(files)
    for file in files:
        if (path := Path(native(file))).resolve() != path or path.is_dir():
            raise ReplacedError(f"{file} is a link, or no longer a file: name it as `doc`, or run `situate index`")
    return files
