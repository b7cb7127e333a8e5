"""What the tools return, cut to a size that leaves room in an agent's context."""

import json
from collections.abc import Iterable
from typing import Any, TypeVar

from pydantic import BaseModel, Field

from situate.records import Answer, Claim, Entry, Hit, Kind, Page, Status

Record = dict[str, Any]
T = TypeVar("T")

BUDGET = 24_000  # characters of JSON in one result
_SIDE_FIELDS = ("title", "section", "header", "authors", "doi", "copies", "gaps", "metadata")
_SIDE_BUDGET = 1_500


class Paged(BaseModel):
    next_offset: int | None = Field(None, description="Give this as `offset` for the next page. Null on the last.")


class Found(Paged):
    hits: list[Hit]
    note: str | None = None
    warnings: list[str] = []


class Asked(Paged):
    status: Status | None = None
    kind: Kind | None = None
    answer: str | None = None
    hits: list[Hit] = Field(
        [], description="Citations; if unclear, where the answer may be; else the closest passages."
    )
    claims: list[Claim] = Field([], description="Each sentence or item of the answer. `cites` index `hits`, from 0.")
    reason: str | None = None
    value: dict[str, Any] | None = Field(None, description="A computed figure, in decimal strings.")
    program: str | None = None
    details: dict[str, Any] | None = None
    warnings: list[str] = []
    confidence: float | None = None
    reader: str | None = None
    results: list[Answer] | None = Field(None, description="With `each`, in place of the fields above.")


class Excerpt(BaseModel):
    doc: str
    title: str
    start: int
    end: int
    text: str
    pages: list[Page]
    characters: int = Field(description="How much of the document may be read: all of it, or up to its bookmark.")
    next_start: int | None = Field(description="Give this as `start` to read on. Null at the end.")
    warnings: list[str] = []


class Listing(Paged):
    documents: list[Entry]
    total: int


class Reviewed(Paged):
    reviews: list[str] | None = Field(None, description="With no `name`, in place of the other fields.")
    columns: list[dict[str, Any]] = []
    counts: dict[str, int] = Field({}, description="Of all cells; `due` are waiting to be filled or redone.")
    cells: list[dict[str, Any]] = []


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def fitting(records: Iterable[T], budget: int = BUDGET) -> list[T]:
    """The first records that fit. There is always one, so that paging moves on."""
    kept: list[T] = []
    for record in records:
        budget -= len(to_json(record)) + 1
        if budget < 0 and kept:
            break
        kept.append(record)
    return kept


def brief(record: Hit | Entry) -> Record:
    """The record, with any over-long title, list or metadata cut short. A quote is never cut."""
    fields = record.to_dict()
    return fields | {name: _short(fields[name]) for name in _SIDE_FIELDS if fields.get(name)}


def brief_warnings(warnings: Iterable[str]) -> Record:
    kept = fitting(map(_short, dict.fromkeys(warnings)), BUDGET // 6)
    return {"warnings": kept} if kept else {}


def brief_answer(answer: Answer) -> Record:
    fields = answer.to_dict() | {"hits": fitting(map(brief, answer.hits), BUDGET // 2)}
    long = [name for name in ("answer", "value", "details") if len(to_json(fields.get(name))) > BUDGET // 6]
    fields |= {name: _short(fields[name]) for name in long}
    shown = len(fields["hits"])
    claims = (claim | {"cites": [cite for cite in claim["cites"] if cite < shown]} for claim in fields["claims"])
    fields["claims"] = fitting(
        (claim | {"text": _short(claim["text"])} for claim in claims if claim["cites"]), BUDGET // 6
    )
    if cut := long + [name for name in ("hits", "claims") if len(fields[name]) < len(getattr(answer, name))]:
        fields["warnings"] = [*answer.warnings, f"cut short to fit: {', '.join(cut)}"]
    return fields


def _short(value: Any) -> Any:
    if isinstance(value, str):
        return value if len(value) <= _SIDE_BUDGET else f"{value[:_SIDE_BUDGET]}…"
    kept, room = [], _SIDE_BUDGET
    for item in value.items() if isinstance(value, dict) else value:
        if (size := len(to_json(item))) <= room:
            kept.append(item)
            room -= size
    return dict(kept) if isinstance(value, dict) else kept
