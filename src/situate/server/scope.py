"""A request's fields as a scope."""

from pathlib import Path
from typing import Any

from starlette.exceptions import HTTPException

from situate.access import files_under, unreplaced
from situate.library import Library
from situate.records import Entry
from situate.server.schema import Scoped


def named(library: Library, doc: str) -> Entry:
    """The document with this id or path, or else the only file of this name. The disk is never consulted."""
    entries = library.documents()
    found = [entry for entry in entries if entry.doc == doc]
    found = found or [entry for entry in entries if entry.doc == entry.path and Path(entry.doc).name == doc]
    if not found:
        raise HTTPException(404, f"{doc} is not in the library: add it, or list the documents")
    if len(found) > 1:
        raise HTTPException(409, f"{doc} names {len(found)} documents: give a file's whole path, or ids that differ")
    return found[0]


def options(library: Library, asked: Scoped) -> dict[str, Any]:
    """The scope, as the facade takes it."""
    scope: dict[str, Any] = {"doc": asked.doc, "where": asked.where, "until": asked.until}
    entries = library.documents() if asked.paths or asked.doc else []
    if asked.doc and not any(entry.doc == asked.doc for entry in entries):
        scope["doc"] = named(library, asked.doc).doc
    if not asked.paths:
        return scope
    files = files_under(entries, [asked.paths] if isinstance(asked.paths, str) else asked.paths)
    chosen = [entry for entry in entries if entry.path in files]
    if len(chosen) == len(entries):
        return scope
    if len(chosen) == 1 and not asked.doc and sum(entry.doc == chosen[0].doc for entry in entries) == 1:
        return scope | {"doc": chosen[0].doc}  # which, unlike `paths`, writes nothing
    return scope | {"paths": unreplaced(files)}
