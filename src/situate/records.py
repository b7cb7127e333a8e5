"""The records that pass between stages. Offsets count Unicode code points in a document's stored text."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

Status = Literal["answered", "not_found", "unclear", "unreadable"]
Kind = Literal["text", "quote", "computed"]
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """Replaces what SQLite and JSON cannot hold, one character for one."""
    return _UNSTORABLE.sub("\ufffd", text)


@dataclass(frozen=True)
class Page:
    """A page or a slide. Numbers start at 1, and a blank page has `start == end`."""

    page: int
    start: int
    end: int
    label: str | None = None  # the number that it bears, such as "212" or "xii"


@dataclass(frozen=True)
class Section:
    """A heading. Its text runs from `start` to the next heading."""

    title: str
    start: int
    level: int = 1
    references: bool = False  # a list of cited works, not the document's own claims


@dataclass(frozen=True)
class Gap:
    """A part of a file that could not be read. The reason names the cure, where there is one."""

    reason: str
    page: int | None = None
    partial: bool = False  # only a few characters are lost, so "not found" still stands


@dataclass(frozen=True)
class Document:
    """A text and its structure.

    A blank line parts paragraphs. A table is a Markdown pipe table: a row to a line, and `| --- |` under its header.
    """

    text: str
    title: str = ""  # as the document gives it, never the file's name
    authors: tuple[str, ...] = ()
    year: int | None = None
    doi: str | None = None
    pages: tuple[Page, ...] = ()
    sections: tuple[Section, ...] = ()
    gaps: tuple[Gap, ...] = ()
    metadata: Mapping[str, Any] = field(default_factory=dict)
    id: str | None = None  # set where one file holds many documents


@dataclass(frozen=True)
class Passage:
    """Whole sentences or table rows: the unit that is ranked."""

    start: int
    end: int
    text: str
    page: int | None = None
    section: str | None = None
    header: str | None = None  # the header of the table that these rows continue
    references: bool = False


@dataclass(frozen=True)
class Highlight:
    """Words that matter, with a weight from 0 to 1."""

    start: int
    end: int
    weight: float


@dataclass(frozen=True)
class Hit:
    """A quote: `text` is exactly the stored text from `start` to `end`."""

    doc: str
    title: str
    start: int
    end: int
    text: str
    page: int | None = None
    section: str | None = None
    score: float = 1.0
    highlights: tuple[Highlight, ...] = ()
    line: int | None = None  # in formats that are edited by line
    header: str | None = None
    copies: tuple[str, ...] = ()  # other documents with the same text
    metadata: Mapping[str, Any] = field(default_factory=dict)
    explanation: Mapping[str, float] | None = None
    page_label: str | None = None  # the number that the page bears; `page` is its place in the file

    @property
    def cited_page(self) -> str:
        """The page as it is shown to a person: "2", or "2 (printed 212)". Empty where there are no pages."""
        printed = f" (printed {self.page_label})" if self.page_label not in (None, str(self.page)) else ""
        return f"{self.page}{printed}" if self.page else ""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> "Hit":
        marks = tuple(Highlight(**mark) for mark in fields["highlights"])
        return cls(**{**fields, "highlights": marks, "copies": tuple(fields["copies"])})

    def _repr_html_(self) -> str:
        from situate.display.notebook import Hits

        return Hits([self])._repr_html_()


@dataclass(frozen=True)
class Claim:
    """A sentence or an item of an answer."""

    text: str
    cites: tuple[int, ...]  # the places in the answer's `hits` of the quotes that support it, from 0


@dataclass(frozen=True)
class Answer:
    """An answer with its citations. Unless it is `answered`, `answer` is None and `reason` says why."""

    status: Status
    kind: Kind = "text"
    answer: str | None = None
    hits: tuple[Hit, ...] = ()
    reason: str | None = None
    value: Mapping[str, Any] | None = None  # of a computed answer, in decimal strings
    program: str | None = None  # of a computed answer; `ask(program=...)` runs it again
    details: Mapping[str, Any] | None = None  # of a computed answer: its period, accounts and operands
    warnings: tuple[str, ...] = ()
    confidence: float | None = None  # from 0 to 1: what `threshold` is compared with
    doc: str | None = None  # with `each`, the document that was asked
    claims: tuple[Claim, ...] = ()  # all of them, where `answer` has no room for some
    reader: str | None = None  # who gave it: "built-in", or the name of the user's language model

    def to_dict(self) -> dict[str, Any]:
        optional = ("reason", "value", "program", "details", "warnings", "confidence", "doc", "reader")
        return {name: value for name, value in asdict(self).items() if value or name not in optional}

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> "Answer":
        hits, warnings = tuple(map(Hit.from_dict, fields["hits"])), tuple(fields.get("warnings", ()))
        claims = tuple(Claim(claim["text"], tuple(claim["cites"])) for claim in fields.get("claims", ()))
        return cls(**{**fields, "hits": hits, "warnings": warnings, "claims": claims})

    def _repr_html_(self) -> str:
        from situate.display.notebook import answer_html

        return answer_html(self)


@dataclass(frozen=True)
class Entry:
    """What the index knows of a document, short of its text. A file that could not be read has one too."""

    doc: str
    path: str | None  # None for a text added from memory
    type: str
    title: str  # the file's name, if the document gives none
    authors: tuple[str, ...]
    year: int | None
    doi: str | None
    language: str
    characters: int
    passages: int
    gaps: tuple[Gap, ...]
    metadata: Mapping[str, Any]
    bookmark: str | None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Skip:
    """A file, or a part of one, that was left out of the index."""

    doc: str
    reason: str


@dataclass(frozen=True)
class Unread:
    """The files in a folder that have one suffix, which names no format that we read."""

    suffix: str
    count: int
    files: tuple[str, ...]  # the first hundred


@dataclass(frozen=True)
class Changes:
    """What a run of `index` did, in documents."""

    added: int = 0
    updated: int = 0
    removed: int = 0
    unchanged: int = 0
    skipped: tuple[Skip, ...] = ()
    unread: tuple[Unread, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
