"""A document as its reader sees it: its text, its places, and its pages as pictures. None goes past its bookmark."""

import re
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

from situate.errors import NotHeldError
from situate.index.bookmarks import Division, headings, is_next, names, offset
from situate.library import Library
from situate.library.access import named
from situate.records import Document

Record = dict[str, Any]


def places(document: Document, whole: Document) -> list[tuple[Division, str]]:
    """Each heading, with a bookmark for its end that names no other in the `whole` document."""
    return list(zip(headings(document), names(whole), strict=False))


def bookmark(library: Library, doc: str, place: str | None) -> str | None:
    """As `Library.bookmark`, but whoever moves on is told which later headings a name could mean."""
    doc = named(library.documents(), doc).doc
    if place and not is_next(place):
        offset(library.show(doc, whole=True), place)
    return library.bookmark(doc, place)


class Reading:
    def __init__(self, library: Library, doc: str) -> None:
        self._library, self.document = library, library.show(named(library.documents(), doc).doc)
        self._entry = named(library.documents(), doc)  # as it is now, if its file was read again
        self._file = Path(self._entry.path or "")

    @cached_property
    def whole(self) -> Document:
        is_cut = len(self.document.text) < self._entry.characters
        return self._library.show(self._entry.doc, whole=True) if is_cut else self.document

    @cached_property
    def pictures(self) -> int:
        """How many pages have one. That of a page which the bookmark cuts would show the rest of it."""
        pairs = zip(self.document.pages, self.whole.pages, strict=False) if self._entry.type == "pdf" else ()
        return sum(read == page for read, page in pairs)

    def stretch(self, start: int, end: int | None) -> Record:
        entry, document = self._entry, self.document
        start, text = min(start, len(document.text)), document.text[start:end]
        return (
            {"doc": entry.doc, "title": entry.title, "type": entry.type}
            | {"text": text, "start": start, "end": start + len(text)}
            | {"characters": entry.characters, "readable": len(document.text), "bookmark": entry.bookmark}
            | {"pages": [asdict(page) for page in document.pages], "pictures": self.pictures}
            | {"headings": [heading._asdict() for heading in headings(document)]}
            | {"gaps": [asdict(gap) for gap in entry.gaps]}
        )

    def line(self, number: int) -> Record:
        if number > len(lines := self.document.text.split("\n")):
            raise NotHeldError(f"there is no line {number}: the document ends, or is bookmarked, before it")
        start = sum(map(len, lines[: number - 1])) + number - 1
        return {"start": start, "end": start + len(lines[number - 1])}

    def picture(self, page: int, width: int) -> bytes:
        from situate.formats.pdf.render import page_png

        return page_png(self._file, self._pictured(page), width)

    def marks(self, start: int, end: int) -> list[Record]:
        from situate.formats.pdf.render import quote_rectangles

        text = self.document.text
        return [
            {"page": page.page} | rectangle._asdict()
            for page in self.document.pages[: self.pictures]
            if (quote := text[max(start, page.start) : min(end, page.end)].strip())
            for rectangle in quote_rectangles(self._file, page.page, quote, text[page.start : start])
        ]

    def words(self, page: int) -> list[Record]:
        from situate.formats.pdf.render import word_rectangles
        from situate.formats.pdf.wording import UNSPACED

        own = self.document.pages[self._pictured(page) - 1]
        found = list(re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+").finditer(self.document.text, own.start, own.end))
        return [
            {"page": page, "start": word.start(), "end": word.end()} | box._asdict()
            for word, boxes in zip(found, word_rectangles(self._file, page, [word[0] for word in found]), strict=True)
            for box in boxes
        ]

    def _pictured(self, page: int) -> int:
        if page > self.pictures:
            raise NotHeldError(f"page {page} has no picture: choose a page of a PDF, before its bookmark")
        return page
