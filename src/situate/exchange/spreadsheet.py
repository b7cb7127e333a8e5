"""Tables that open cleanly in a spreadsheet, where no cell is ever a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from situate.errors import SituateError

if TYPE_CHECKING:
    from xlsxwriter import Workbook

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_CELL_UNITS = 32_767  # Excel's limit, in UTF-16 code units
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Look(NamedTuple):
    bold: bool = False
    italic: bool = False
    underline: bool = False
    bg_color: str | None = None


class Styled(NamedTuple):
    value: str | Decimal | date
    look: Look


Value = str | int | float | Decimal | date | Styled | None


class Sheet(NamedTuple):
    name: str
    header: Sequence[str]
    widths: Sequence[int]  # in characters
    rows: Iterable[Sequence[Value]]
    filtered: bool = True


def encode(sheets: Sequence[Sheet], format: str, semicolons: bool = False) -> bytes:
    """The bytes of an "xlsx" file, or of a "csv" file with the first sheet. With `semicolons` go decimal commas."""
    if format not in MEDIA_TYPES:
        raise SituateError(f"a table cannot be written as {format!r}: choose csv or xlsx")
    return _csv(sheets[0], semicolons) if format == "csv" else _xlsx(sheets)


def format_of(file: Path) -> str:
    if (format := file.suffix.lower().removeprefix(".")) not in MEDIA_TYPES:
        raise SituateError(f"cannot write a table to {file}: end its name in .csv or .xlsx")
    return format


def _csv(sheet: Sheet, semicolons: bool) -> bytes:
    """CSV has no types, so an apostrophe marks as text what would be a formula."""

    def written(value: Value) -> object:
        if isinstance(value, Styled):
            return written(value.value)
        if isinstance(value, Decimal):
            return f"{value:f}".replace(".", "," if semicolons else ".")
        return "'" * bool(_FORMULA.match(text := _fitted(value))) + text if isinstance(value, str) else value

    out = io.StringIO()
    writer = csv.writer(out, delimiter=";" if semicolons else ",")
    writer.writerows(map(written, values) for values in (sheet.header, *sheet.rows))
    return out.getvalue().encode("utf-8-sig")  # without the BOM, Excel reads it in the machine's code page


def _xlsx(sheets: Sequence[Sheet]) -> bytes:
    """All in memory: openpyxl writes through temporary files, which a full disk cuts short with no error."""
    from xlsxwriter import Workbook

    out = io.BytesIO()
    with Workbook(out, {"in_memory": True}) as book:
        for sheet in sheets:
            _add(sheet, book)
    return out.getvalue()


def _add(table: Sheet, book: "Workbook") -> None:
    sheet = book.add_worksheet(table.name)
    sheet.freeze_panes(1, 0)
    for column, width in enumerate(table.widths):
        sheet.set_column(column, column, width)
    style = cache(lambda **look: book.add_format({"valign": "top", "text_wrap": True} | look))

    def write(row: int, column: int, value: Value, **look: object) -> None:
        if isinstance(value, Styled):
            write(row, column, value.value, **{name: part for name, part in value.look._asdict().items() if part})
        elif value is None or value == "":
            sheet.write_blank(row, column, None, style(**look))
        elif isinstance(value, str):  # with the prefix, it stays text when it is edited
            sheet.write_string(row, column, _fitted(value), style(quote_prefix=bool(_FORMULA.match(value)), **look))
        elif isinstance(value, date):
            sheet.write_datetime(row, column, value, style(num_format="yyyy-mm-dd", **look))
        else:
            sheet.write_number(row, column, value, style(**look))

    for row, values in enumerate((table.header, *table.rows)):
        for column, value in enumerate(values):
            write(row, column, value, bold=not row)
    if table.filtered:
        sheet.autofilter(0, 0, row, len(table.header) - 1)


def _fitted(text: str) -> str:
    """What a cell can hold, with room for an apostrophe. A cut is marked."""
    units = _NOT_IN_XML.sub(" ", text.replace("\r\n", "\n")).encode("utf-16-le")
    if len(units) < 2 * _CELL_UNITS:
        return units.decode("utf-16-le")
    return units[: 2 * (_CELL_UNITS - 2)].decode("utf-16-le", "ignore") + "…"
