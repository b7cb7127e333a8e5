"""The library as a person sees it: names in place of paths, ledgers with their parts, bookmarks in words."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from situate.figures.sources.includes import find_ledgers
from situate.index.bookmarks import headings
from situate.index.snapshot import Snapshot
from situate.records import Document, Entry
from situate.search.shelf import reading_limits


def described(index: Snapshot, uploads: Path) -> list[dict[str, Any]]:
    documents = index.documents()
    limits = reading_limits(index, documents)
    read = {s.id: _reached(index.document(s.id), limits[s.digest]) for s in documents if s.digest in limits}
    entries = [stored.entry for stored in documents]
    roots = _roots(entries)
    return [
        stored.entry.to_dict()
        | {"name": name, "version": stored.digest.hex()[:8], "part_of": roots.get(stored.entry.doc)}
        | {"readable": limits.get(stored.digest, stored.entry.characters), "read": read.get(stored.id)}
        for stored, name in zip(documents, _names(entries, uploads), strict=True)
    ]


def _names(entries: Sequence[Entry], uploads: Path) -> list[str]:
    """An upload's name as it was sent; another file's with as few folders as set it apart."""
    files = {entry.doc: Path(entry.doc).parts for entry in entries if entry.doc == entry.path}
    endings = Counter(parts[-count:] for parts in files.values() for count in range(1, len(parts)))

    def name(doc: str, parts: tuple[str, ...]) -> str:
        if parts[: len(uploads.parts)] == uploads.parts:
            return "/".join(parts[len(uploads.parts) :])
        return next(("/".join(parts[-n:]) for n in range(1, len(parts)) if endings[parts[-n:]] == 1), doc)

    return [name(entry.doc, files[entry.doc]) if entry.doc in files else entry.doc for entry in entries]


def _roots(entries: Sequence[Entry]) -> dict[str, str]:
    """The ledger that includes each file."""
    ledgers = [Path(entry.doc) for entry in entries if entry.type == "beancount" and entry.doc == entry.path]
    found = find_ledgers(ledgers) if ledgers[1:] else []
    return {str(file): str(own.root) for own in found for file in own.files if file != own.root}


def _reached(document: Document, limit: int) -> str:
    """A bookmark in words, such as "page 12" or "Chapter 3, 40%"."""
    if pages := [page for page in document.pages if page.start < limit]:
        return f"page {pages[-1].page}"
    above = [re.sub(r"\s+", " ", heading.path[-1]) for heading in headings(document) if heading.start < limit]
    return ", ".join([*above[-1:], f"{limit / (len(document.text) or 1):.0%}"])
