"""Answers as a table, with a row for each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from situate.display.wording import is_quoted, opening
from situate.exchange import spreadsheet
from situate.records import Answer, Entry

_WIDTHS = (32, 36, 7, 32, 28, 12, 80, 7, 44, 14)
_KINDS: dict[str, Callable[[str], spreadsheet.Value]] = {"text": str, "number": Decimal, "date": date.fromisoformat}


class Row(NamedTuple):
    file: str
    title: str
    year: int | None
    question: str
    answer: str
    status: str
    quote: str
    page: int | str | None  # one for each quote, as "3; 5", where they differ
    reason: str
    kind: str  # stated, quoted or possibly here


def rows(answers: Iterable[tuple[str | None, str, Answer]], entries: Iterable[Entry]) -> Iterator[Row]:
    """An answer that was not asked of one document goes under the one that it cites."""
    known = {entry.doc: entry for entry in entries}
    for doc, question, answer in answers:
        doc = doc or (answer.hits[0].doc if answer.hits and answer.status in ("answered", "unclear") else "")
        yield row(known.get(doc), question, answer)._replace(file=doc)


def row(entry: Entry | None, question: str, answer: Answer) -> Row:
    """One document's answer. Only evidence goes under `quote`: a refusal's closest passage goes with its reason."""
    quoted = answer.hits if answer.status in ("answered", "unclear") else ()
    pages = [hit.page for hit in quoted if hit.page]
    possibly = ": ".join(opening(answer)) if answer.claims and not answer.answer else None
    notes = [possibly, answer.reason, *answer.warnings]
    if printed := dict.fromkeys(hit.cited_page for hit in quoted if hit.page_label not in (None, str(hit.page))):
        notes.append(f"On page {'; '.join(printed)}.")
    if answer.hits and not quoted:
        closest = answer.hits[0]
        notes.append(f"The closest passage{f', on page {closest.cited_page}' if closest.page else ''}: {closest.text}")
    return Row(
        entry.doc if entry else "",
        entry.title if entry else "",
        entry.year if entry else None,
        question,
        answer.answer or "",
        answer.status,
        "\n\n".join(hit.text for hit in quoted),
        "; ".join(map(str, pages)) if len(set(pages)) > 1 else next(iter(pages), None),
        "\n".join(filter(None, notes)),
        "quoted" if is_quoted(answer) else "stated" if answer.answer else "possibly here" * bool(answer.claims),
    )


def encode(rows: Iterable[Row], format: str, answers: Sequence[Answer] = ()) -> bytes:
    """The bytes of a "csv" or "xlsx" file. An answer that is a table follows the rows, or alone takes their place."""
    tables = [(at, own.value["table"]) for at, own in enumerate(answers, 1) if own.value and "table" in own.value]
    sheets = [_report(f"Answer {at}", **table) for at, table in tables]
    listing = spreadsheet.Sheet("Answers", Row._fields, _WIDTHS, rows)
    return spreadsheet.encode(sheets if len(sheets) == len(answers) == 1 else [listing, *sheets], format)


def _report(name: str, columns: list[str], kinds: list[str], rows: list[list[str]]) -> spreadsheet.Sheet:
    cells = ([_KINDS[kind](text) if text else None for kind, text in zip(kinds, row, strict=True)] for row in rows)
    return spreadsheet.Sheet(name, columns, [32 if kind == "text" else 14 for kind in kinds], cells)
