"""What a review is made of."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from situate.records import Answer, Hit

Key = tuple[int, str]  # of a cell: its row's id, and its column's
Value = Mapping[str, Any]  # of a typed cell, such as {"number": "2.5", "unit": "mg"}
MARKS = ("checked", "changed", "flagged", "disputed")


def name_for(*facts: object) -> str:
    """Sixteen characters that are the same for the same facts."""
    return hashlib.blake2b(json.dumps(facts).encode(), digest_size=8).hexdigest()


@dataclass(frozen=True)
class Row:
    """A document. Its `id` stays when its file is renamed."""

    id: int
    doc: str
    path: str | None
    relative: str | None = None
    stamp: str | None = None
    checksum: str | None = None
    digest: str = ""
    edition: str = ""  # changes when the document is edited, and not when another parser reads the same bytes
    sketch: str = ""  # of its text, by which an edited copy is told from another document
    bookmark: str | None = None
    readable: int = 0  # characters before the bookmark, for when the document is gone
    about: Mapping[str, Any] = field(default_factory=dict, hash=False)
    cited: Mapping[str, Any] = field(default_factory=dict, hash=False)
    missing: bool = False
    removed: bool = False
    name: str = ""  # the file's, with as many of its folders as tell it from the other rows

    @cached_property
    def basis(self) -> str:
        """Names the text that may be read. A proposal's basis starts with it."""
        return name_for(self.digest or self.stamp, self.bookmark)

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "doc": self.doc, "name": self.name, **self.about, **self.cited, "missing": self.missing}


class Proposal(NamedTuple):
    """What the program makes of a cell. All is None until it is filled."""

    version: int = 0
    basis: str | None = None
    status: str | None = None
    text: str | None = None
    doubt: float | None = None
    previous: str | None = None

    def is_from(self, row: Row) -> bool:
        """If not, its text was edited or bookmarked since, and it is not shown."""
        return (self.basis or "").startswith(row.basis)


class Check(NamedTuple):
    """A person's word on a cell."""

    answer: str | None
    quote: str | None
    value: Value | None  # as it was understood, in a column of this `type`
    type: str
    question: str
    digest: str
    edition: str
    accepted: bool | None  # whether it agreed with the proposal, if there was one
    author: str | None
    time: str = ""
    uid: str = ""  # the same in every copy of the review
    undone: str | None = None
    colleague: str | None = None  # from whose copy it was merged
    earlier: str | None = None  # how the release that stored it read it, where that differs
    readable: int | None = None  # characters before the bookmark when it was made, if there was one
    id: int = 0


class Glance(NamedTuple):
    """A cell, as the table shows it."""

    row: int
    column: str
    text: str
    status: str  # an answer's, "waiting", or "hidden" by a bookmark
    doubt: float
    checked: bool = False
    changed: bool = False  # it was redone, and now says something else
    flagged: bool = False  # its check needs another look
    disputed: bool = False  # because reviewers differ


class Opinion(NamedTuple):
    """One reviewer's side of a disputed cell."""

    author: str
    answer: str | None
    quote: Hit | None
    means: str | None


@dataclass(frozen=True)
class Cell:
    """A cell in full. `quote` is its evidence; where it has no answer, `closest` is the place to look."""

    row: int
    column: str
    doc: str
    name: str
    text: str
    status: str
    answer: Answer
    doubt: float
    checked: bool
    changed: bool
    flagged: bool
    disputed: bool
    quote: Hit | None = None
    closest: Hit | None = None
    previous: str | None = None  # what it showed before it changed
    understood: str | None = None  # its value, in a form that has one reading
    check: Check | None = None  # that stands
    checks: tuple[Check, ...] = ()  # oldest first, with those that were undone
    opinions: tuple[Opinion, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """An answer's fields, with the cell's own."""
        own = ("doc", "column", "row", "name", "text", "status", "doubt", "previous", "understood", *MARKS)
        told = ("answer", "quote", "value", "author", "time", "undone")
        return (
            self.answer.to_dict()
            | {name: getattr(self, name) for name in own}
            | {"quote": _place(self.quote), "closest": _place(self.closest)}
            | {"checks": [{name: getattr(check, name) for name in told} for check in self.checks]}
            | {"opinions": [opinion._asdict() | {"quote": _place(opinion.quote)} for opinion in self.opinions]}
        )


def _place(hit: Hit | None) -> dict[str, Any] | None:
    return {name: getattr(hit, name) for name in ("text", "start", "end", "page", "page_label")} if hit else None
