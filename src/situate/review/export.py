"""A review as a spreadsheet: the table as it is on the screen, and in XLSX each cell's evidence and the methods."""

import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from pathlib import Path

from situate.exchange import spreadsheet
from situate.exchange.spreadsheet import Sheet, Styled, Value
from situate.records import Hit
from situate.review import quotes, standing
from situate.review.cells import RowView
from situate.review.columns import Column
from situate.review.methods import STATES, state_of
from situate.review.records import Cell

FRONT = {"document": 28, "title": 36, "authors": 24, "year": 7, "DOI": 20}
EVIDENCE = {
    **{"document": 28, "column": 32, "answer": 32, "status": 14, "quote": 80},
    **{"page": 7, "section": 24, "line": 7, "check": 22, "reviewer": 14, "note": 40},
}
WITHOUT_ANSWER = {"not_found": "not found", "unclear": "possibly here", "waiting": "", "hidden": "past the bookmark"}
DIGITS = 15  # a spreadsheet's numbers have no more
_OUR_CSV = re.compile(r'\ufeffdocument(?:,title,authors,year,DOI,|[,;].* \(status\)"?\r\n)', re.DOTALL)
_OUR_XLSX = re.compile(r'<sheet name="Review".*<sheet name="Evidence"')


def encode(views: Iterable[RowView], columns: Sequence[Column], methods: Sheet, format: str, semicolons: bool) -> bytes:
    """A unit stands in a column beside its number. So does a cell's state in CSV, which has no styles."""
    parts = ("", " (unit)", " (status)") if format == "csv" else ("", " (unit)")
    table, evidence = list[list[Value]](), list[list[Value]]()
    for view in views:
        about = view.row.to_dict()
        title = None if view.row.doc.endswith(about["title"]) and view.row.doc == view.row.path else about["title"]
        table.append([view.row.name, title, "; ".join(about["authors"]), about["year"], about["doi"]])
        for column, cell in zip(columns, view.cells(columns), strict=True):
            (value, unit), state = _value(cell, column.type), state_of(cell)
            table[-1] += [value, unit, state] if format == "csv" else [Styled(value, STATES[state][0]), unit]
            if format == "xlsx":
                evidence.append(_evidence(cell, column.text, view))
    header = [*FRONT, *(column.text + part for column in columns for part in parts)]
    widths = [*FRONT.values(), *(48 if c.type in ("text", "list") and not p else 16 for c in columns for p in parts)]
    questions = {0, *range(len(FRONT), len(header), len(parts))}
    first = _without_empty(Sheet("Review", header, widths, table), questions)
    second = _without_empty(Sheet("Evidence", [*EVIDENCE], [*EVIDENCE.values()], evidence), {0, 1, 2, 3})
    return spreadsheet.encode([first, second, methods], format, semicolons)


def is_ours(file: Path) -> bool:
    """Whether it is an export of any review, edited or not."""
    with suppress(OSError, zipfile.BadZipFile, KeyError):
        if file.suffix.lower() != ".xlsx":
            with file.open("rb") as content:
                return bool(_OUR_CSV.match(content.read(100_000).decode(errors="replace")))
        with zipfile.ZipFile(file) as book, book.open("xl/workbook.xml") as sheets:
            return bool(_OUR_XLSX.search(sheets.read(100_000).decode(errors="replace")))
    return False


def _without_empty(sheet: Sheet, kept: set[int]) -> Sheet:
    rows = list(sheet.rows)
    places = [at for at in range(len(sheet.header)) if at in kept or any(row[at] not in (None, "") for row in rows)]
    header, widths = [sheet.header[at] for at in places], [sheet.widths[at] for at in places]
    return Sheet(sheet.name, header, widths, ([row[at] for at in places] for row in rows))


def _value(cell: Cell, type: str) -> tuple[str | Decimal | date, str]:
    value = cell.answer.value or {}
    if cell.status != "answered":
        return _status(cell), ""
    amounts: Mapping[str, str] = (
        {value.get("unit", ""): value["number"]} if "number" in value else value.get("amounts", {})
    )
    if type == "number" and len(amounts) == 1 and "groups" not in value:
        ((unit, number),) = amounts.items()
        if len(Decimal(number).as_tuple().digits) <= DIGITS:
            return Decimal(number), unit
    if type == "date" and len(value.get("date", "")) == len("2024-01-31") and value["date"] >= "1900":
        return date.fromisoformat(value["date"]), ""
    is_one_word = "yes" in value and cell.text.strip(". ").isalpha()
    return (cell.understood if "choice" in value or is_one_word else None) or cell.text, ""


def _status(cell: Cell) -> str:
    return (
        "not reported" if cell.checked and cell.status == "not_found" else WITHOUT_ANSWER.get(cell.status, cell.status)
    )


def _evidence(cell: Cell, question: str, view: RowView) -> list[Value]:
    """Only evidence goes under `quote`: where there is no answer, the closest passage goes in the note."""
    check, state = cell.check, state_of(cell)
    hits = [quotes.marked(hit) for hit in cell.answer.hits] if cell.quote else []
    notes = [None if check else cell.answer.reason, *cell.answer.warnings]
    if cell.closest and not check:
        notes.append(f"The closest passage{_cited(cell.closest, view)}:\n{cell.closest.text}")
    for author, answer, quote, _ in cell.opinions:
        notes.append(
            f"{author}: {answer or 'not reported'}" + (f"{_cited(quote, view)}: “{quote.text}”" if quote else "")
        )
    places = [_place(hit, view) for hit in hits]
    return [
        cell.name,
        question,
        cell.text,
        _status(cell) or "not filled",
        "\n\n".join(hit.text for hit in hits) or (check.quote if check else None),
        *(_joined([place[name] for place in places if name in place]) for name in ("page", "section", "line")),
        f"{state} {check.time}" if check else "checked" if cell.checked else "unchecked",
        check and "; ".join(own.colleague or own.author or "" for own in standing.latest(cell.checks)),
        "\n".join(filter(None, notes)),
    ]


def _place(hit: Hit, view: RowView) -> dict[str, str]:
    """Its page, or else its section and its line in the text that `situate show` prints."""
    if hit.page:
        return {"page": hit.cited_page}
    line = hit.line or (view.document and view.document.text.count("\n", 0, hit.start) + 1)
    return {name: str(part) for name, part in (("section", hit.section), ("line", line)) if part}


def _cited(hit: Hit, view: RowView) -> str:
    return "".join(f", {name} {part}" for name, part in _place(hit, view).items())


def _joined(parts: Sequence[str]) -> str | int:
    text = "; ".join(dict.fromkeys(parts))
    return int(text) if text.isdecimal() and len(text) < DIGITS else text
