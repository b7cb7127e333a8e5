"""A tool's arguments as a scope."""

from collections.abc import Sequence
from typing import Any

from situate.access import files_under, unreplaced
from situate.library import Library
from situate.records import Entry


def entries(library: Library, paths: Sequence[str], where: Sequence[str]) -> list[Entry]:
    """The documents in scope."""
    found = library.documents(where=where)
    if files := _files(library, paths):
        found = [entry for entry in found if entry.path in files]
    return found


def options(library: Library, paths: Sequence[str], where: Sequence[str], doc: str | None) -> dict[str, Any]:
    """The scope, as the facade takes it."""
    return {"paths": unreplaced(_files(library, paths)), "where": where, "doc": doc}


def _files(library: Library, paths: Sequence[str]) -> set[str]:
    return files_under(library.documents(), paths, follow_links=True) if paths else set()
