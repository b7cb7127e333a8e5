"""Which documents a question may look in. Scope comes before ranking."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from situate.errors import SituateError
from situate.index.snapshot import Stored
from situate.paths import lineage, spelled, spellings
from situate.search import filters


@dataclass(frozen=True)
class Scope:
    paths: tuple[str, ...] = ()  # absolute
    doc: str | None = None
    where: tuple[filters.Condition, ...] = ()
    until: str | None = None

    def select(self, documents: Sequence[Stored]) -> list[Stored]:
        filters.check(self.where, documents)
        if self.paths:
            named = set(self.paths)
            within = cache(lambda folder: not named.isdisjoint(lineage(folder)))
            documents = [
                s
                for s in documents
                if (path := s.entry.path) and (path in named or within(os.path.dirname(path)))  # noqa: PTH120
            ]
        if self.doc is not None:
            documents = [find(documents, self.doc)]
        chosen = [s for s in documents if all(filters.holds(condition, s.entry) for condition in self.where)]
        if self.until and len(chosen) > 1:
            raise SituateError(f"a bookmark is a place in one document, and {len(chosen)} are in scope: name the one")
        return chosen


def find(documents: Sequence[Stored], doc: str) -> Stored:
    """The document with this id or path, or else the only file of this name."""
    doc = spelled(doc)
    found = [s for s in documents if s.entry.doc == doc]
    if not found:
        for path in spellings(doc):
            found = found or [s for s in documents if s.entry.path == path]
        found = found or [s for s in documents if s.entry.doc == s.entry.path and s.entry.doc.endswith(os.sep + doc)]
    if not found:
        raise SituateError(f"{doc} is no document in the index or in scope: index it, or see `situate status --list`")
    if len(found) > 1 and len({s.entry.path for s in found}) == 1:
        raise SituateError(f"{doc} holds {len(found)} documents: name one by its id, such as {found[0].entry.doc}")
    if len(found) > 1:
        files = ", ".join(s.entry.path or "memory" for s in found[:5])
        raise SituateError(f"{doc} names {len(found)} documents, from {files}: give the file's path too")
    return found[0]
