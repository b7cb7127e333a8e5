"""A document's text, its pages as pictures, and its bookmark, past which none of these goes."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from starlette.exceptions import HTTPException

from situate.library import Library, reading
from situate.library.reading import Reading
from situate.server import schema
from situate.server.replies import reply
from situate.server.work import Work

Offset = Annotated[int, Query(ge=0)]
_LONGEST_QUOTE = 10_000


def routes(library: Library, work: Work) -> APIRouter:
    router = APIRouter(prefix="/api", tags=["reading"])

    @router.get("/document", response_model=schema.Shown)
    def show(doc: schema.Name, start: Offset = 0, end: Annotated[int | None, Query(ge=0)] = None) -> Response:
        """The stored text, or a stretch of it, with the document's pages and headings. Offsets count code points."""
        return reply(Reading(library, doc).stretch(start, end))

    @router.get("/line", response_model=schema.Span)
    def line(doc: schema.Name, line: Annotated[int, Query(ge=1)]) -> Response:
        """The offsets of a line, such as a posting's."""
        return reply(Reading(library, doc).line(line))

    @router.get("/places", response_model=schema.Places)
    def places(doc: schema.Name) -> Response:
        """The sections that start before the bookmark, each with a place for `PUT /api/bookmark`."""
        opened = Reading(library, doc)
        found = reading.places(opened.document, opened.whole)
        return reply({"places": [{"path": heading.path, "place": place} for heading, place in found]})

    @router.get("/page", response_class=Response, responses={200: {"content": {"image/png": {}}}})
    def page(
        doc: schema.Name, page: Annotated[int, Query(ge=1)], width: Annotated[int, Query(ge=16, le=2400)] = 1200
    ) -> Response:
        """A page of a PDF as a picture."""
        return Response(Reading(library, doc).picture(page, width), media_type="image/png")

    @router.get("/marks", response_model=schema.Marks)
    def marks(doc: schema.Name, start: Offset, end: Offset) -> Response:
        """Where a stretch of the stored text stands on the pictures. A scan has no marks."""
        if end - start > _LONGEST_QUOTE:
            raise HTTPException(400, f"the quote is too long: mark at most {_LONGEST_QUOTE:,} characters")
        return reply({"marks": Reading(library, doc).marks(start, end)})

    @router.get("/words", response_model=schema.Words)
    def words(doc: schema.Name, page: Annotated[int, Query(ge=1)]) -> Response:
        """Each word on a page's picture, with its offsets in the stored text. A scan has none."""
        return reply({"words": Reading(library, doc).words(page)})

    @router.put("/bookmark", response_model=schema.Bookmark)
    async def bookmark(mark: schema.Bookmark) -> Response:
        """Save how far a document has been read. Nothing past it is then shown or read, on any interface."""
        place = await work.change(lambda: reading.bookmark(library, mark.doc, mark.place), [])
        return reply({"doc": mark.doc, "place": place})

    return router
