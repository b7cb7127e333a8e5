"""Search, ask, and a table of questions by documents."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

from fastapi import APIRouter, Request, Response

from situate import progress
from situate.display.notebook import Hits
from situate.library import Library, access
from situate.records import Answer
from situate.server import schema
from situate.server.replies import DOWNLOADS, download, reply
from situate.server.work import Work


def routes(library: Library, work: Work) -> APIRouter:
    router = APIRouter(prefix="/api", tags=["questions"])

    def each(asked: schema.Scoped, result: Callable[..., Hits | Answer]) -> list[dict[str, Any]]:
        documents = progress.stepwise("Asking", library.each(**_scope(library, asked)))
        return [{"doc": entry.doc} | result(**within).to_dict() for entry, within in documents]

    @router.post("/search", response_model=schema.Found)
    async def search(request: Request, asked: schema.Search) -> Response:
        """The passages that answer a question, best first, with the evidence marked."""
        found = partial(
            library.search, asked.question, **asked.model_dump(include={"k", "fast", "documents", "explain"})
        )

        def run() -> Response:
            if not asked.each:
                return reply(found(**_scope(library, asked)).to_dict())
            results = each(asked, found)
            return reply({"hits": [hit for result in results for hit in result["hits"]], "results": results})

        return await work.ask(request, run)

    @router.post("/ask", response_model=Answer | schema.Answers)
    async def ask(request: Request, asked: schema.Ask) -> Response:
        """An answer with its citations, or the reason why there is none. With `each`, `results` has one a document."""
        answer: Callable[..., Any] = partial(library.ask, asked.question, **asked.options())

        def run() -> Response:
            return reply({"results": each(asked, answer)} if asked.each else answer(**_scope(library, asked)).to_dict())

        return await work.ask(request, run)

    @router.post("/table", response_model=schema.Cells, responses=DOWNLOADS)
    async def table(request: Request, asked: schema.Table) -> Response:
        """Ask every question of every document in scope. Gives JSON, CSV or XLSX."""

        def run() -> Response:
            table, documents = library.table(), library.each(**_scope(library, asked))
            for (_, within), question in progress.stepwise("Asking", list(product(documents, asked.questions))):
                table.ask(question, **asked.options(), **within)
            if asked.format != "json":
                return download(library.sheet(table.cells, asked.format), "answers", asked.format)
            return reply({"cells": [{"doc": doc, "question": q, "answer": a.to_dict()} for doc, q, a in table.cells]})

        return await work.ask(request, run)

    @router.post("/export", response_class=Response, responses=DOWNLOADS)
    def export(sheet: schema.Sheet) -> Response:
        """Write answers that were given before as CSV or XLSX. Nothing is asked again."""
        cells = [(cell.doc, cell.question, cell.answer) for cell in sheet.cells]
        return download(library.sheet(cells, sheet.format), "answers", sheet.format)

    return router


def _scope(library: Library, asked: schema.Scoped) -> dict[str, Any]:
    """As `Library` takes it. Paths are left out where they can be, since to name them may write to the index."""
    entries = library.documents() if asked.paths or asked.doc else []
    scope = {"doc": asked.doc and access.doc_of(entries, asked.doc), "where": asked.where, "until": asked.until}
    chosen = access.under(entries, asked.paths) if asked.paths else entries
    if len(chosen) == len(entries):
        return scope
    if len(chosen) == 1 and not asked.doc and sum(entry.doc == chosen[0].doc for entry in entries) == 1:
        return scope | {"doc": chosen[0].doc}
    return scope | {"paths": access.files_of(chosen)}
