"""What an agent may name: only what the library holds."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from situate.errors import SituateError
from situate.library import Library
from situate.records import Entry
from situate.store.paths import is_under, spellings


def entries(library: Library, paths: Sequence[str], where: Sequence[str] = (), doc: str | None = None) -> list[Entry]:
    """The documents in scope. A folder stands for those of its files that are indexed now."""
    found = library.documents(where=where)
    if paths:
        files = set(_files(library, paths))
        found = [entry for entry in found if entry.path in files]
    if doc is not None:
        named = library.show(doc).id
        found = [entry for entry in found if entry.doc == named]
    return found


def options(library: Library, paths: Sequence[str], where: Sequence[str], doc: str | None) -> dict[str, Any]:
    """The scope as the facade takes it. It indexes any path that it is given, so it is given only its own files."""
    files = _files(library, paths)
    for file in files:
        if str(Path(file).resolve()) != file or not Path(file).is_file():
            raise SituateError(f"{file} is no longer the file that was indexed: ask the user to run `situate index`")
    return {"paths": files, "where": where, "doc": doc}


def _files(library: Library, paths: Sequence[str]) -> list[str]:
    held = {entry.path for entry in library.documents() if entry.path} if paths else set()
    files: set[str] = set()
    for path in paths:
        under = ({file for file in held if is_under(file, root)} for root in spellings(path))
        if not (found := next(filter(None, under), None)):
            raise SituateError(f"{path} is not in the library: `list_documents` shows what is, and the user adds more")
        files |= found
    return sorted(files)
