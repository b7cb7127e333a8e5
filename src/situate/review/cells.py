"""A cell is its standing check, if it has one, and else what the program proposes. Neither is shown past a bookmark."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from situate.records import Answer, Claim, Document, Hit
from situate.review import quotes, rows, standing
from situate.review.columns import Column
from situate.review.file import Contents, ReviewFile
from situate.review.records import Cell, Check, Glance, Key, Opinion, Proposal, Row
from situate.review.sources import Sources
from situate.review.standing import Standing
from situate.review.understanding import in_words, meaning, reading_of

FLAGGED = 0.5  # the doubt of a check that needs another look
HIDDEN = "its check rests on text past your bookmark: move the bookmark on, or clear it"


class Grid:
    """The rows, columns and cells of one state of the file, short of their quotes."""

    def __init__(self, file: ReviewFile, sources: Sources) -> None:
        self._file, self._sources = file, sources
        with file.reading() as contents:
            self.versions, self.columns, known = contents.versions(), contents.columns(), contents.rows()
            self._proposals, self.checks = contents.proposals(), contents.checks()
        self.rows = sources.bookmarked(rows.named(known))
        self.standing = {
            key: stands
            for row, column in self
            if (stands := standing.of(self.checks.get(key := (row.id, column.id), ()), row, column))
        }

    @cached_property
    def glances(self) -> list[Glance]:
        """Row by row."""
        found = []
        for row in self.rows:
            view = RowView(self._file, self._sources, row)
            for column in self.columns:
                found.append(view.glance(column, self.proposal(key := (row.id, column.id)), self.standing.get(key)))
        return found

    def proposal(self, key: Key) -> Proposal:
        return self._proposals.get(key) or Proposal()

    def __iter__(self) -> Iterator[tuple[Row, Column]]:
        return ((row, column) for row in self.rows for column in self.columns)


class RowView:
    """The cells of one row, as far as its bookmark lets them be seen. Its text is only read if it is needed."""

    def __init__(self, file: ReviewFile, sources: Sources, row: Row) -> None:
        self._file, self._sources, self.row = file, sources, row

    @cached_property
    def document(self) -> Document | None:
        return self._sources.document(self.row)

    @property
    def limit(self) -> int:
        """How many characters lie before its bookmark."""
        return len(self.document.text) if self.document else self.row.readable

    def glance(self, column: Column, proposal: Proposal, stands: Standing | None) -> Glance:
        key = self.row.id, column.id
        if stands and not all(map(self._may_show, stands.sides or [stands.check])):
            return Glance(*key, "", "hidden", 0.0, checked=True)
        if stands:
            answer, flagged = stands.check.answer, bool(stands.flags)
            status = "not_found" if answer is None else "answered"
            return Glance(*key, answer or "", status, FLAGGED * flagged, True, False, flagged, bool(stands.sides))
        if not proposal.status or not proposal.is_from(self.row):
            return Glance(*key, "", "unreadable" if self.row.missing else "waiting", 1.0)
        changed = proposal.previous is not None
        return Glance(*key, proposal.text or "", proposal.status, proposal.doubt or 0.0, changed=changed)

    def cells(self, columns: Iterable[Column]) -> list[Cell]:
        with self._file.reading() as contents:
            stored = [(column, *_stored(contents, self.row, column)) for column in columns]
        return [self._cell(*own) for own in stored]

    def accepts(self, column: Column, said: object) -> bool | None:
        """Whether an answer with this `meaning` is proposed. None where neither that nor "not found" is."""
        with self._file.reading() as contents:
            _, proposal, proposed = _stored(contents, self.row, column)
        if not proposed or proposed.status not in ("answered", "not_found"):
            return None
        return said in (meaning(proposal.text or None, value) for value in (proposed.value, None))

    def evidence(self, check: Check) -> tuple[Hit, ...]:
        """Its quotes where they stand now, without those that are gone."""
        hits = self._hits(check)
        if self.row.bookmark:  # the rest of a passage may be past it
            hits = tuple(map(quotes.marked, hits))
        if check.digest != self.row.digest and (document := self.document):
            found = (quotes.locate(document, (quote := quotes.marked(hit)).text, quote.start) for hit in hits)
            hits = tuple(filter(None, found))
        return tuple(replace(hit, doc=self.row.doc) for hit in hits)

    def _cell(self, column: Column, checks: Sequence[Check], proposal: Proposal, proposed: Answer | None) -> Cell:
        row, stands = self.row, standing.of(checks, self.row, column)
        seen = self.glance(column, proposal, stands)
        known: dict[str, Any] = {**seen._asdict(), "doc": row.doc, "name": row.name}
        if seen.status == "hidden":
            return Cell(**known, answer=Answer("unreadable", reason=HIDDEN, doc=row.doc))
        reason = "its file is gone: put it back, or add it again" if row.missing else "it has not been filled yet"
        answer = proposed or Answer("unreadable", reason=reason)
        answer = replace(answer, hits=tuple(replace(hit, doc=row.doc) for hit in answer.hits))
        quote, closest = _first(answer.hits if answer.status == "answered" else ()), _first(answer.hits)
        if stands:
            answer = _checked(stands, self.evidence(stands.check))
            quote = _first(answer.hits)
        return Cell(
            **known,
            answer=replace(answer, doc=row.doc),
            quote=quote,
            closest=None if quote else closest,
            previous=proposal.previous if seen.changed else None,
            understood=in_words(answer.value) if answer.kind != "computed" else None,
            check=stands.check if stands else None,
            checks=tuple(filter(self._may_show, checks)),
            opinions=tuple(
                Opinion(
                    side.colleague or side.author or "you",
                    side.answer,
                    _first(self.evidence(side)),
                    reading_of(side.value),
                )
                for side in (stands.sides if stands else ())
            ),
        )

    def _may_show(self, check: Check) -> bool:
        """A check with no quote rests on all that could be read when it was made."""
        if not self.row.bookmark:
            return True
        read, marked = self.document.text if self.document else "", [*map(quotes.marked, self._hits(check))]
        if not marked:
            return self.limit >= (self.row.about["characters"] if check.readable is None else check.readable)
        return all(hit.end <= self.limit if check.digest == self.row.digest else hit.text in read for hit in marked)

    def _hits(self, check: Check) -> tuple[Hit, ...]:
        with self._file.reading() as contents:
            return contents.evidence(check)


def _stored(contents: Contents, row: Row, column: Column) -> tuple[list[Check], Proposal, Answer | None]:
    key = row.id, column.id
    return contents.checks(key).get(key, []), contents.proposals(key).get(key, Proposal()), contents.answer(key, row)


def _first(hits: Sequence[Hit]) -> Hit | None:
    return quotes.marked(hits[0]) if hits else None


def _checked(stands: Standing, hits: tuple[Hit, ...]) -> Answer:
    text, warnings = stands.check.answer, stands.flags
    if stands.check.quote and not hits:
        warnings += ("its quote is no longer in the document",)
    if text is None:
        return Answer("not_found", hits=hits, reason="checked: it is not reported", confidence=1.0, warnings=warnings)
    claims = (Claim(text, tuple(range(len(hits)))),)
    return Answer("answered", "text", text, hits, value=stands.value, warnings=warnings, confidence=1.0, claims=claims)
