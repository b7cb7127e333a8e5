"""What a client of the server or an agent may name: only files that the library holds.

`Library` indexes any path that it is given, so a path from a stranger must pass through here first.
"""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from situate.errors import ConflictError, NotHeldError
from situate.library import Library
from situate.paths import is_under, native, spellings
from situate.records import Entry
from situate.search.filters import Where


def named(entries: Sequence[Entry], doc: str) -> Entry:
    """The document with this id or path, or else the only file of this name. The disk is never consulted."""
    found = [entry for entry in entries if entry.doc == doc]
    found = found or [entry for entry in entries if entry.doc == entry.path and Path(entry.doc).name == doc]
    if not found:
        raise NotHeldError(f"{doc} is not in the library: add it, or list the documents")
    if len(found) > 1:
        raise ConflictError(f"{doc} names {len(found)} documents: give a file's whole path, or ids that differ")
    return found[0]


def doc_of(entries: Sequence[Entry], doc: str) -> str:
    """As `named`, but several documents may have the id."""
    return doc if any(entry.doc == doc for entry in entries) else named(entries, doc).doc


def under(entries: Sequence[Entry], paths: str | Sequence[str], follow_links: bool = False) -> list[Entry]:
    """A folder stands for those of its files that are indexed now. Without `follow_links`, the disk is not asked."""
    held, files = {entry.path for entry in entries if entry.path}, set[str]()
    for path in [paths] if isinstance(paths, str) else paths:
        roots = islice(spellings(path), None if follow_links else 1)
        inside = ({file for file in held if is_under(file, root)} for root in roots)
        if not (found := next(filter(None, inside), None)):
            raise NotHeldError(f"{path} is not in the library: list its documents, or add it with `situate index`")
        files |= found
    return [entry for entry in entries if entry.path in files]


def files_of(entries: Iterable[Entry]) -> list[str]:
    """As `paths` for `Library`, which would index whatever a link or a folder in a file's place leads to."""
    files = sorted({entry.path for entry in entries if entry.path})
    for file in files:
        if (path := Path(native(file))).resolve() != path or path.is_dir():
            raise ConflictError(f"{file} is a link, or no longer a file: name it as `doc`, or run `situate index`")
    return files


def in_scope(library: Library, paths: str | Sequence[str], where: Where, follow_links: bool = False) -> list[Entry]:
    found = library.documents(where=where)
    files = {entry.path for entry in under(library.documents(), paths, follow_links)} if paths else None
    return [entry for entry in found if files is None or entry.path in files]
