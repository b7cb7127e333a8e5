"""Reviews: their rows and columns, their cells, checks, the queue and exports. Cells are filled in the background."""

import shutil
import tempfile
import threading
from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response, UploadFile
from pydantic import Field
from starlette.exceptions import HTTPException

from situate.errors import SituateError
from situate.library import Library, access
from situate.library.uploads import plain_name
from situate.review import MARKS, Column, Glance, MisfitError, ReviewFolder, in_words, template, templates
from situate.server import schema
from situate.server.filler import Filler
from situate.server.replies import DOWNLOADS, download, reply
from situate.server.schema import Body, Name, Names, Text
from situate.server.work import Work

GLANCE = 200  # characters of a cell in the table
Id = Annotated[int, Field(ge=0, lt=2**53)]
Record = dict[str, Any]


class NewReview(Body):
    name: Name
    template: Name | None = None


class NewRows(Body):
    docs: Annotated[list[Name], Field(max_length=10_000)] | None = Field(None, description="Left out: all in scope.")
    paths: Names | Name = Field([], description="Files or folders that are in the library.")
    where: Names | Name = Field([], examples=[["year>=2020"]])
    bibliography: Text | None = Field(None, description="RIS, BibTeX, PubMed or CSL-JSON: only what it cites is added.")


class NewColumn(Body):
    id: Text | None = Field(None, alias="_id", description="A column with this id is replaced.")
    text: Text
    type: Literal["text", "number", "date", "yesno", "choice", "list"] | None = None
    choices: Names | None = None


class NewColumns(Body):
    columns: list[NewColumn] = Field([], max_length=200)
    template: Name | None = None


class Place(Body):
    row: Id | None = Field(None, description="A row's `id`. Give this or `doc`.")
    doc: Name | None = None
    column: Text | None = None


class NewCheck(Place):
    column: Text
    answer: Text | None = Field(description='Null says "not reported".')
    quote: Text | None = Field(None, description="Text of the document.")
    start: Id | None = Field(None, description="The quote's offset, in case the document has it twice.")
    means: Name | None = Field(None, description="Which of the answer's two `readings`.")
    author: Name | None = Field(None, description="Left out: `SITUATE_REVIEWER`, or the server's user.")


def routes(library: Library, work: Work, given: Collection[Path]) -> APIRouter:
    router = APIRouter(prefix="/api/reviews", tags=["reviews"])
    folder, fillers, lock = ReviewFolder(library.file, given), dict[str, Filler](), threading.Lock()
    for file in given:
        library.review(file)  # one that is no review is refused now, not at the first request

    def opened(name: str) -> Filler:
        file = folder.find(name)
        with lock:
            return fillers.get(name) or fillers.setdefault(name, Filler(library.review(file), work))

    def shown(name: str, since: int = 0, wake: bool = True, **more: Any) -> Response:
        filler = opened(name)
        if wake:
            filler.wake()
        filling = filler.state(0)["filling"]  # read first, so that a table which is called finished is so
        table = filler.review.table(since)
        progress = filler.state(table["counts"]["due"])
        progress["filling"] |= filling
        cells = [_brief(cell) for cell in table["cells"]]
        return reply({"name": name, **table, "cells": cells, "progress": progress, **more})

    @router.get("", response_model=Record)
    def reviews() -> Response:
        """Every review with its counts, and the templates with their columns."""
        listed = [{"name": name, **_summary(library, file)} for name, file in folder.files().items()]
        shipped = [{"name": t, "columns": [c.to_dict() for c in template(t)]} for t in templates()]
        return reply({"reviews": listed, "templates": shipped})

    @router.post("", response_model=Record)
    def create_review(new: NewReview) -> Response:
        """Create a review, and give its table."""
        first = template(new.template) if new.template else []
        if new.name.casefold() in map(str.casefold, folder.files()):
            raise HTTPException(409, f"there is a review {new.name!r} already: open it, or choose another name")
        library.review(folder.place(new.name)).add_columns(first)
        return shown(new.name)

    @router.get("/{name}", response_model=Record)
    def open_review(name: str, since: Annotated[int | None, Query(ge=0)] = None) -> Response:
        """The table, which is then brought up to date. With `since`, an earlier `version`: only what has changed."""
        return shown(name, since or 0, wake=since is None)

    @router.get("/{name}/rows", response_model=Record)
    def list_rows(name: str, where: Annotated[Names, Query(default_factory=list)]) -> Response:
        """The rows that pass these filters, by a bibliography's title, authors, year and DOI where it gave them."""
        return reply({"rows": [row.to_dict() for row in opened(name).review.rows(where)]})

    @router.post("/{name}/rows", response_model=Record)
    def add_rows(name: str, new: NewRows) -> Response:
        """Add documents of the library as rows."""
        review = opened(name).review
        entries = access.in_scope(library, new.paths, new.where)
        if new.docs is not None:
            known = {entry.doc for entry in library.documents()}
            docs = {doc if doc in known else access.named(library.documents(), doc).doc for doc in new.docs}
            entries = [entry for entry in entries if entry.doc in docs]
        skipped = review.add_documents(entries, new.bibliography).skipped
        return shown(name, skipped=[asdict(skip) for skip in skipped])

    @router.delete("/{name}/rows", response_model=Record)
    def remove_row(name: str, row: Id) -> Response:
        """Take a row out. Its checks come back if it is added again."""
        opened(name).review.remove(row)
        return shown(name)

    @router.post("/{name}/columns", response_model=Record)
    def add_columns(name: str, new: NewColumns) -> Response:
        """Add columns, or change them, or add a template's."""
        review, own = opened(name).review, [Column.of(c.model_dump(by_alias=True)) for c in new.columns]
        if new.template:
            review.add_template(new.template)
        review.add_columns(own)
        return shown(name)

    @router.delete("/{name}/columns", response_model=Record)
    def remove_column(name: str, column: Text) -> Response:
        """Take a column out. Its checks come back if it is added again."""
        opened(name).review.remove_column(column)
        return shown(name)

    @router.get("/{name}/cell", response_model=Record)
    def cell(name: str, column: Text, row: Id | None = None, doc: Name | None = None) -> Response:
        """One cell in full: an answer's fields, its `quote` or its `closest` passage, and its checks."""
        return reply(opened(name).review.cell(_row(row, doc), column).to_dict())

    @router.get("/{name}/reading", response_model=Record)
    def reading(name: str, column: Text, answer: Text, row: Id | None = None, doc: Name | None = None) -> Response:
        """How a check with this answer would be `understood`; or its `fault`, with its `readings` if it has two."""
        try:
            return reply({"understood": in_words(opened(name).review.understand(_row(row, doc), column, answer))})
        except MisfitError as error:
            return reply({"fault": str(error), "readings": error.readings})

    @router.get("/{name}/values", response_model=Record)
    def values(name: str, column: Text, quote: Text, row: Id | None = None, doc: Name | None = None) -> Response:
        """The `values` of the column's type that stand in a quote, each as it could be the answer."""
        return reply({"values": opened(name).review.values_in(_row(row, doc), column, quote)})

    @router.post("/{name}/checks", response_model=Record)
    def check(name: str, new: NewCheck) -> Response:
        """Save a check, and give the cell. The rest of its column is redone in the background."""
        filler = opened(name)
        more = new.model_dump(include={"start", "means", "author"})
        checked = filler.review.check(_row(new.row, new.doc), new.column, new.answer, new.quote, **more)
        filler.wake()
        return reply(checked.to_dict())

    @router.post("/{name}/undo", response_model=Record)
    def undo(name: str, place: Place) -> Response:
        """Take back the latest check of the review, a row, a column or a cell, and give that cell."""
        filler = opened(name)
        undone = filler.review.undo(place.doc if place.row is None else place.row, place.column)
        filler.wake()
        return reply(undone.to_dict())

    @router.post("/{name}/merge", response_model=Record)
    def merge(name: str, file: UploadFile) -> Response:
        """Bring in the checks of a colleague's copy. Gives the table, and how many checks were `merged`."""
        review = opened(name).review
        with tempfile.TemporaryDirectory() as folder:
            with (copy := folder / plain_name(file.filename or "")).open("wb") as content:
                shutil.copyfileobj(file.file, content)
            try:
                merged = review.merge(copy, trusted=False)
            except SituateError as error:
                raise SituateError(str(error).replace(str(copy), copy.name)) from None
        return shown(name, merged=merged)

    @router.get("/{name}/queue", response_model=Record)
    def queue(name: str, column: Text | None = None, limit: schema.Count = 100) -> Response:
        """The cells to check: those that are disputed or flagged, then the others, with the least sure first."""
        left = opened(name).review.queue(column)
        return reply({"cells": list(map(_brief, left[:limit])), "total": len(left)})

    @router.get("/{name}/export", response_class=Response, responses=DOWNLOADS)
    def export_review(name: str, format: schema.Format = "xlsx", semicolons: bool = False) -> Response:
        """The table as it stands, as CSV or XLSX."""
        return download(opened(name).review.export(format, semicolons=semicolons), name, format)

    return router


def _summary(library: Library, file: Path) -> Record:
    try:
        table = library.review(file).table()
    except SituateError as error:  # one damaged file hides no other
        return {"error": str(error)}
    return {"rows": len(table["rows"]), "columns": len(table["columns"]), "counts": table["counts"]}


def _brief(cell: Glance) -> Record:
    """Marks that are false are left out: a table has many thousands of cells."""
    text = cell.text if len(cell.text) <= GLANCE else f"{cell.text[:GLANCE]}…"
    brief = {"row": cell.row, "column": cell.column, "text": text, "status": cell.status, "doubt": cell.doubt}
    return brief | {mark: True for mark in MARKS if getattr(cell, mark)}


def _row(row: int | None, doc: str | None) -> int | str:
    if (named := doc if row is None else row) is None:
        raise HTTPException(422, "the row is not named: give its `row` or its `doc`")
    return named
