"""Search, ask, and a table of questions by documents."""

from itertools import product
from typing import Any

from fastapi import APIRouter, Request, Response

from situate import progress
from situate.exchange import spreadsheet
from situate.library import Library
from situate.records import Answer
from situate.server import schema, scope
from situate.server.replies import reply
from situate.server.work import Work

_FILES: dict[int | str, dict[str, Any]] = {200: {"content": {kind: {} for kind in spreadsheet.MEDIA_TYPES.values()}}}


def routes(library: Library, work: Work) -> APIRouter:
    router = APIRouter(prefix="/api", tags=["questions"])

    @router.post("/search", response_model=schema.Found)
    async def search(request: Request, asked: schema.Search) -> Response:
        """The passages that answer a question, best first, with the evidence marked."""

        def found(within: dict[str, Any]) -> dict[str, Any]:
            how = asked.model_dump(include={"k", "fast", "documents", "explain"})
            return library.search(asked.question, **how, **within).to_dict()

        def run() -> Response:
            if not asked.each:
                return reply(found(scope.options(library, asked)))
            results = [
                {"doc": entry.doc} | found(within)
                for entry, within in progress.stepwise("Asking", library.each(**scope.options(library, asked)))
            ]
            return reply({"hits": [hit for result in results for hit in result["hits"]], "results": results})

        return await work.ask(request, run)

    @router.post("/ask", response_model=Answer | schema.Answers)
    async def ask(request: Request, asked: schema.Ask) -> Response:
        """An answer with its citations, or the reason why there is none. With `each`, `results` has one a document."""

        def answer(within: dict[str, Any]) -> dict[str, Any]:
            return library.ask(asked.question, **asked.options(), **within).to_dict()

        def run() -> Response:
            if not asked.each:
                return reply(answer(scope.options(library, asked)))
            documents = progress.stepwise("Asking", library.each(**scope.options(library, asked)))
            return reply({"results": [answer(within) | {"doc": entry.doc} for entry, within in documents]})

        return await work.ask(request, run)

    @router.post("/table", response_model=schema.Cells, responses=_FILES)
    async def table(request: Request, asked: schema.Table) -> Response:
        """Ask every question of every document in scope. Gives JSON, CSV or XLSX."""

        def run() -> Response:
            jobs = progress.stepwise(
                "Asking", list(product(library.each(**scope.options(library, asked)), asked.questions))
            )
            cells = [(entry.doc, q, library.ask(q, **asked.options(), **within)) for (entry, within), q in jobs]
            if asked.format != "json":
                return file(cells, asked.format)
            return reply({"cells": [{"doc": doc, "question": q, "answer": a.to_dict()} for doc, q, a in cells]})

        return await work.ask(request, run)

    @router.post("/export", response_class=Response, responses=_FILES)
    def export(sheet: schema.Sheet) -> Response:
        """Write answers that were given before as CSV or XLSX. Nothing is asked again."""
        return file([(cell.doc, cell.question, cell.answer) for cell in sheet.cells], sheet.format)

    def file(cells: list[tuple[str, str, Answer]], format: str) -> Response:
        headers = {"content-disposition": f'attachment; filename="answers.{format}"'}
        return Response(library.sheet(cells, format), headers=headers, media_type=spreadsheet.MEDIA_TYPES[format])

    return router
