"""The tools for reviews. Their docstrings and the descriptions of their arguments are what an agent reads."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from situate.library import Library, access
from situate.mcp.results import BUDGET, Record, brief_warnings, fitting
from situate.mcp.tools import Offset, next_page
from situate.review import (
    MARKS,
    Cell,
    Column,
    Review,
    ReviewFolder,
    templates,
)
from situate.review import template as shipped
from situate.warnings import gathered

LONGEST = 1500  # characters of a cell's text or quote
_FIELDS = ("doc", "column", "status", "text", "value", "reason", "doubt", "warnings", *MARKS)


class NewColumn(BaseModel):
    model_config = ConfigDict(extra="forbid")
    id: str | None = Field(None, alias="_id", description="A column with this id is replaced.")
    text: str = Field(description="One question in plain words.")
    type: Literal["text", "number", "date", "yesno", "choice", "list"] | None = None
    choices: list[str] = []


class NewCheck(BaseModel):
    model_config = ConfigDict(extra="forbid")
    doc: str
    column: str
    answer: str | None = Field(description='Null says "not reported".')
    quote: str | None = Field(None, description="The evidence, copied from the document.")
    means: str | None = Field(None, description="Which reading, if the answer was refused as having two.")


class ReviewTools:
    def __init__(self, library: Library, given: Collection[Path]) -> None:
        self._library, self._folder = library, ReviewFolder(library.file, given)

    def review(
        self,
        name: Annotated[str, Field(description="The review, which is created if there is none of this name.")],
        paths: Annotated[Sequence[str], Field(description="Add rows: files or folders, already in the library.")] = (),
        docs: Annotated[Sequence[str], Field(description="Add rows: each the `doc` of a document.")] = (),
        columns: Annotated[Sequence[NewColumn], Field(description="Add columns.")] = (),
        template: Annotated[str | None, Field(description=f"Add the columns of {' or '.join(templates())}.")] = None,
        checks: Annotated[Sequence[NewCheck], Field(description="The user's own word on cells.")] = (),
        restore: Annotated[bool, Field(description="Bring back what the user has taken out or changed.")] = False,
    ) -> Record:
        """Create or extend a review: a table of documents by questions, which is kept for the user to check.

        Use it to put the same questions to many documents. It fills what is missing, and gives the first page of
        cells; if it is cancelled, call it again and it goes on. Give `checks` only for what the user has confirmed or
        corrected: a checked cell is never changed, and the rest of its column learns from its quote.
        """
        entries = access.in_scope(self._library, paths, (), follow_links=True) if paths else []
        entries += [entry for doc in docs for entry, _ in self._library.each(doc=doc)]
        asked = [Column.of(column.model_dump(by_alias=True)) for column in columns]
        first = shipped(template) if template else []
        review = self._library.review(self._folder.place(name))
        with gathered() as said:
            review.apply_form(first, asked, restore)
            review.add_documents(entries, restore=restore)
            review.check_all((check.model_dump() for check in checks), restore=restore)
            review.fill()
        return _page(review, None, None, False, 0) | brief_warnings(said)

    def read_review(
        self,
        name: Annotated[str | None, Field(description="The review. Leave it out to list the reviews.")] = None,
        doc: Annotated[str | None, Field(description="Only this document's row.")] = None,
        column: Annotated[str | None, Field(description="Only the column with this `_id`.")] = None,
        queue: Annotated[bool, Field(description="Only cells to check, with the least sure first.")] = False,
        offset: Offset = 0,
    ) -> Record:
        """Read the cells of a review as they stand, row by row.

        `text` is a cell's answer and `quote` its evidence; with no answer, `closest` is the place to look. `checked`
        cells are the user's word, and a checked not_found means "not reported". For the others, `doubt` is the chance
        that the cell needs mending: say so where it is high.
        """
        if name is None:
            return {"reviews": list(self._folder.files())}
        return _page(self._library.review(self._folder.find(name)), doc, column, queue, offset)


def _page(review: Review, doc: str | None, column: str | None, queue: bool, offset: int) -> Record:
    table = review.table()
    row, asked = None if doc is None else review.row(doc).id, None if column is None else review.column(column).id
    listed = review.queue() if queue else table["cells"]
    listed = [cell for cell in listed if row in (None, cell.row) and asked in (None, cell.column)]
    cells = fitting((_brief(review.cell(cell.row, cell.column)) for cell in listed[offset:]), BUDGET * 7 // 12)
    columns = fitting(table["columns"], BUDGET // 4)
    return {"columns": columns, "counts": table["counts"], "cells": cells} | next_page(offset + len(cells), len(listed))


def _brief(cell: Cell) -> Record:
    """A long quote is cut short, and its `end` with it."""
    fields = cell.to_dict()
    brief = {name: fields[name] for name in _FIELDS if name in fields} | {"text": cell.text[:LONGEST]}
    if cell.opinions:
        brief["opinions"] = [
            {"author": side.author, "answer": side.answer and side.answer[:LONGEST]} for side in cell.opinions
        ]
    for name in ("quote", "closest"):
        if place := fields[name]:
            brief[name] = place | {"text": (text := place["text"][:LONGEST]), "end": place["start"] + len(text)}
    return brief
