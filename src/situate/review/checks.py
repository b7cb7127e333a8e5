"""A person's word on a cell: as it is given, as it is understood, and with the evidence that it rests on."""

import getpass
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from situate.errors import SituateError
from situate.exchange.question_sets import json_lines
from situate.records import Hit, storable
from situate.review import adding, columns, quotes, rows, values
from situate.review.cells import RowView
from situate.review.columns import Column
from situate.review.file import ReviewFile
from situate.review.records import Cell, Check, Key, Row, Value, name_for
from situate.review.sources import Sources
from situate.review.understanding import MisfitError, meaning, reading_of, understand
from situate.text.locating import locate
from situate.warnings import warn

_FORM = 'write it as {"doc": …, "column": …, "answer": …, "quote": …}, with a null answer for "not reported"'


class Verdict(NamedTuple):
    doc: str | int | os.PathLike[str]
    column: str
    answer: str | None
    quote: str | None = None
    start: int | None = None  # of the quote, where the document has it more than once
    means: str | None = None  # which of the answer's two readings
    author: str | None = None
    origin: str = ""  # its file and line, for a message

    @classmethod
    def of(cls, record: Mapping[str, Any], origin: str = "") -> "Verdict":
        """From `{doc, column, answer, quote?}`. A number, a truth value or a list becomes text."""
        if lacking := [name for name in ("doc", "column", "answer") if name not in record]:
            raise SituateError(f'{origin}the check has no "{lacking[0]}": {_FORM}')
        answer, quote, means, author = (record.get(name) for name in ("answer", "quote", "means", "author"))
        if isinstance(answer, bool):
            answer = "Yes" if answer else "No"
        elif isinstance(answer, int | float | Decimal):
            answer = means = f"{Decimal(str(answer)):f}"
        elif isinstance(answer, list | tuple):
            answer = "\n".join(map(str, answer))
        if not all(isinstance(text, str | None) for text in (answer, quote, author)):
            raise SituateError(f"{origin}the answer, the quote or the author is no text: {_FORM}")
        if answer is not None and not answer.strip():
            raise SituateError(f'{origin}the answer is empty: type one, or give null for "not reported"')
        answer, quote, author = (storable(text) if text and text.strip() else None for text in (answer, quote, author))
        means = None if means is None else str(means)
        return cls(record["doc"], str(record["column"]), answer, quote, record.get("start"), means, author, origin)

    @property
    def line(self) -> str:
        """Names what was written, whichever document is called so by now."""
        return name_for(
            self.doc if isinstance(self.doc, int) else str(self.doc), self.column, self.answer, self.quote, self.means
        )

    def repeats(self, check: Check | None) -> bool:
        if not check or (check.answer, check.quote) != (self.answer, self.quote):
            return False
        return len({self.means, reading_of(check.value)} - {None}) < 2


def read_checks(file: Path) -> list[Verdict]:
    """JSON Lines, a check to a line. A `doc` that is a number is the id in a corpus."""
    verdicts = [Verdict.of(record, f"{file}, line {line}: ") for line, record in json_lines(file, _FORM)]
    return [verdict._replace(doc=str(verdict.doc), start=None) for verdict in verdicts]


def reviewer() -> str | None:
    """Who is checking, unless a check says so."""
    try:
        return os.environ.get("SITUATE_REVIEWER") or getpass.getuser()
    except (OSError, KeyError):  # an account with no name
        return None


def store(file: ReviewFile, sources: Sources, verdicts: Sequence[Verdict], restore: bool) -> None:
    """All or none. Without `restore`, those that were applied before are passed over.

    Even with it, a line of a file never goes to another document than it first did.
    """
    if not verdicts:
        return
    known = _current_rows(file, sources, {verdict.doc for verdict in verdicts})
    with file.reading() as contents:
        asked, applied = contents.columns(), contents.applied()
    view_of = lru_cache(1)(lambda row: RowView(file, sources, row))
    ready, lines = dict[Key, tuple[Check, Sequence[Hit]] | None](), dict[str, int]()
    overruled, strayed = list[Verdict](), list[Verdict]()
    for verdict in verdicts:
        repeated = not restore and verdict.line in applied
        try:
            view, column = view_of(rows.find(known, verdict.doc)), columns.find(asked, verdict.column)
            (cell,) = view.cells([column])
            if (repeated or verdict.origin) and applied.get(verdict.line, cell.row) != cell.row:
                strayed.append(verdict)
                continue
            lines[verdict.line] = cell.row
            repeated |= not restore and any(verdict.repeats(own) for own in cell.checks if not own.colleague)
            # A repeat may confirm a flagged check, but undoes no later word, and settles no dispute.
            stands = verdict.repeats(cell.check)
            if not repeated or (stands and cell.flagged and not cell.disputed):
                ready[cell.row, column.id] = _made(verdict, view, column, cell)
            elif not stands and cell.status != "hidden":
                overruled.append(verdict)
        except SituateError as error:
            if not repeated:  # else its row, its column or its quote has gone since
                raise SituateError(f"{verdict.origin}{error}") from None
    _warn_of(overruled, "was applied before and is passed over: --restore applies it again")
    _warn_of(strayed, "stays on the document that had this name: if it is meant for the new one, spell `doc` otherwise")
    with file.writing() as change:
        for key, made in ready.items():
            if made:
                change.put_check(key, *made)
        for line, row in lines.items():
            change.note_applied(line, row)


def value_of(answer: str, view: RowView, column: Column, means: str | None = None) -> Value | None:
    return understand(answer, column, view.row.about["language"], view.document.text if view.document else "", means)


def _warn_of(verdicts: Sequence[Verdict], fate: str) -> None:
    if verdicts:
        more = f", like {len(verdicts) - 1} more," * bool(verdicts[1:])
        warn(f"{verdicts[0].origin}this check{more} {fate}")


def _current_rows(file: ReviewFile, sources: Sources, docs: Iterable[str | int | os.PathLike[str]]) -> list[Row]:
    """A check is for the text that is there now, which need not be the one that had its name."""

    def read() -> list[Row]:
        with file.reading() as contents:
            known = contents.rows()
        return sources.bookmarked(rows.named(known))

    known = read()
    with suppress(SituateError):
        if all(sources.is_current(rows.find(known, doc)) for doc in docs):
            return known
    adding.update(file, sources)
    return read()


def _made(verdict: Verdict, view: RowView, column: Column, cell: Cell) -> tuple[Check, Sequence[Hit]] | None:
    """The check to store, with its evidence. None if it only repeats the one that stands."""
    row, stands, value = view.row, cell.check, None
    means = verdict.means or (reading_of(cell.answer.value) if verdict.answer == cell.text else None)
    if verdict.answer is not None:
        try:
            value = value_of(verdict.answer, view, column, means)
        except MisfitError as error:
            cure = f': add "means": "{error.readings[0]}", or the other' if error.readings else ""
            raise MisfitError(f"{error}{cure}", error.readings) from None
    hits = _evidence(verdict, value, view, column, cell)
    author, said = verdict.author or reviewer(), meaning(verdict.answer, value)
    ours = stands and not stands.colleague and stands.author in (author, None) and value == stands.value
    if ours and verdict.repeats(stands) and not cell.flagged and (verdict.start is None or hits == cell.answer.hits):
        return None
    facts = column.type, column.text, row.digest, row.edition, view.accepts(column, said), author
    return Check(verdict.answer, verdict.quote, value, *facts, readable=view.limit if row.bookmark else None), hits


def _evidence(verdict: Verdict, value: Value | None, view: RowView, column: Column, cell: Cell) -> Sequence[Hit]:
    """Without a quote of its own, a check keeps the cell's if it leaves the answer as it is, or that bears it out."""
    own = cell.quote
    shown = meaning(cell.text, cell.answer.value), meaning(cell.text, None), meaning(cell.answer.answer, None)
    kept = cell.answer.hits if own and verdict.answer and meaning(verdict.answer, value) in shown else ()
    if verdict.quote:
        if not view.document:
            raise SituateError(f"{cell.name} is gone: put it back, or leave the quote out")
        if not (hit := quotes.locate(view.document, verdict.quote, verdict.start or (own.start if own else 0))):
            where = f"{cell.name}{' before its bookmark' * bool(view.row.bookmark)}"
            raise SituateError(f"the quote is not in {where}: copy it from `situate show`, or leave it out")
        return (hit, *kept[1:]) if own and (hit.start, hit.end) == (own.start, own.end) else (hit,)
    if kept or verdict.answer is None or column.type == "yesno":
        return kept
    answer, language = verdict.answer, view.row.about["language"]

    def has(text: str) -> bool:
        if column.type in values.FINDERS and value:
            return any(_is_within(value, other.value) for other in values.FINDERS[column.type](text, language))
        return locate(answer, text) is not None

    if (near := own or cell.closest) and has(near.text):
        return (near,)
    return quotes.only_sentence(view.document, has, language) if view.document else ()


def _is_within(value: Value, other: Value | None) -> bool:
    """Whether they are one number or date, and have one unit unless either has none."""
    shared = [{name: own[name] for name in value.keys() & other.keys()} for own in (value, other)] if other else []
    return bool(shared) and meaning("-", shared[0]) == meaning("-", shared[1])
