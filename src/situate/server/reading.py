"""A document's text, its pages as pictures, and its bookmark, past which none of these goes."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Response
from starlette.exceptions import HTTPException

from situate.formats.pdf.wording import UNSPACED
from situate.index.bookmarks import headings, is_next, names, offset
from situate.library import Library
from situate.records import Document, Entry
from situate.server import schema, scope
from situate.server.replies import reply
from situate.server.work import Work

Offset = Annotated[int, Query(ge=0)]
_LONGEST_QUOTE = 10_000
_WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")


def routes(library: Library, work: Work) -> APIRouter:
    router = APIRouter(prefix="/api", tags=["reading"])

    def opened(doc: str) -> tuple[Entry, Document, int]:
        """The document up to its bookmark, and how many of its pages may be seen as pictures."""
        document = library.show(scope.named(library, doc).doc)
        entry = scope.named(library, doc)  # as it is now, if its file was read again
        if entry.type != "pdf":
            return entry, document, 0
        whole = library.show(entry.doc, whole=True) if len(document.text) < entry.characters else document
        # The picture of a page that the bookmark cuts would show the rest of it.
        return entry, document, sum(a == b for a, b in zip(document.pages, whole.pages, strict=False))

    @router.get("/document", response_model=schema.Shown)
    def show(doc: schema.Name, start: Offset = 0, end: Annotated[int | None, Query(ge=0)] = None) -> Response:
        """The stored text, or a stretch of it, with the document's pages and headings. Offsets count code points."""
        entry, document, pictures = opened(doc)
        start, text = min(start, len(document.text)), document.text[start:end]
        return reply(
            {"doc": entry.doc, "title": entry.title, "type": entry.type}
            | {"text": text, "start": start, "end": start + len(text)}
            | {"characters": entry.characters, "readable": len(document.text), "bookmark": entry.bookmark}
            | {"pages": [asdict(page) for page in document.pages], "pictures": pictures}
            | {"headings": [heading._asdict() for heading in headings(document)]}
            | {"gaps": [asdict(gap) for gap in entry.gaps]}
        )

    @router.get("/line", response_model=schema.Span)
    def line(doc: schema.Name, line: Annotated[int, Query(ge=1)]) -> Response:
        """The offsets of a line, such as a posting's."""
        lines = opened(doc)[1].text.split("\n")
        if line > len(lines):
            raise HTTPException(404, f"there is no line {line}: the document ends, or is bookmarked, before it")
        start = sum(map(len, lines[: line - 1])) + line - 1
        return reply({"start": start, "end": start + len(lines[line - 1])})

    @router.get("/places", response_model=schema.Places)
    def places(doc: schema.Name) -> Response:
        """The sections that start before the bookmark, each with a place for `PUT /api/bookmark`."""
        entry, document, _ = opened(doc)
        found = zip(headings(document), names(library.show(entry.doc, whole=True)), strict=False)
        return reply({"places": [{"path": heading.path, "place": place} for heading, place in found]})

    @router.get("/page", response_class=Response, responses={200: {"content": {"image/png": {}}}})
    def page(
        doc: schema.Name, page: Annotated[int, Query(ge=1)], width: Annotated[int, Query(ge=16, le=2400)] = 1200
    ) -> Response:
        """A page of a PDF as a picture."""
        from situate.formats.pdf.render import page_png

        entry, _, pictures = opened(doc)
        if page > pictures:
            raise HTTPException(404, f"page {page} has no picture: choose a page of a PDF, before its bookmark")
        return Response(page_png(Path(entry.path or ""), page, width), media_type="image/png")

    @router.get("/marks", response_model=schema.Marks)
    def marks(doc: schema.Name, start: Offset, end: Offset) -> Response:
        """Where a stretch of the stored text stands on the pictures. A scan has no marks."""
        from situate.formats.pdf.render import quote_rectangles

        if end - start > _LONGEST_QUOTE:
            raise HTTPException(400, f"the quote is too long: mark at most {_LONGEST_QUOTE:,} characters")
        entry, document, pictures = opened(doc)
        found = [
            {"page": page.page} | rectangle._asdict()
            for page in document.pages[:pictures]
            if (quote := document.text[max(start, page.start) : min(end, page.end)].strip())
            for rectangle in quote_rectangles(
                Path(entry.path or ""), page.page, quote, document.text[page.start : start]
            )
        ]
        return reply({"marks": found})

    @router.get("/words", response_model=schema.Words)
    def words(doc: schema.Name, page: Annotated[int, Query(ge=1)]) -> Response:
        """Each word on a page's picture, with its offsets in the stored text. A scan has none."""
        from situate.formats.pdf.render import word_rectangles

        entry, document, pictures = opened(doc)
        if page > pictures:
            raise HTTPException(404, f"page {page} has no picture: choose a page of a PDF, before its bookmark")
        found = list(_WORD.finditer(document.text, document.pages[page - 1].start, document.pages[page - 1].end))
        boxes = word_rectangles(Path(entry.path or ""), page, [word[0] for word in found])
        spans = [{"page": page, "start": word.start(), "end": word.end()} for word in found]
        return reply({"words": [span | box._asdict() for span, own in zip(spans, boxes, strict=True) for box in own]})

    @router.put("/bookmark", response_model=schema.Bookmark)
    async def bookmark(mark: schema.Bookmark) -> Response:
        """Save how far a document has been read. Nothing past it is then shown or read, on any interface."""

        def save() -> str | None:
            doc = scope.named(library, mark.doc).doc
            if mark.place and not is_next(mark.place):  # whoever moves on must see which later headings are meant
                offset(library.show(doc, whole=True), mark.place)
            return library.bookmark(doc, mark.place)

        return reply({"doc": mark.doc, "place": await work.change(save, [])})

    return router
