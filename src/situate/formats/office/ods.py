"""OpenDocument spreadsheets: a section for each sheet, with values written as those of an Excel workbook are."""

import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from xml.etree.ElementTree import Element

from openpyxl.utils.cell import get_column_letter

from situate.errors import UnreadableError
from situate.formats.archive import DamagedPart
from situate.formats.builder import Builder
from situate.formats.flow import Block, flatten, write
from situate.formats.office.numbers import shown
from situate.formats.office.opendocument import TextReader, is_struck, load, properties, rows_in
from situate.formats.office.xlsx import UNCOMPUTED
from situate.formats.tables import Row, is_label, sheet_blocks, spaced
from situate.formats.tree import integer
from situate.limits import Limits
from situate.records import Document
from situate.text.struck import standing

_COLUMNS = 16_384
_CELL_BYTES = 100  # what a cell would take in the file, had it been written out
_DISPLAYED = re.compile(r"(\D*)(\d(?:[\d.,'’\s]*\d)?)(\D*)")
_DURATION = re.compile(r"(-?)PT(\d+)H(\d+)M(\d+)[\d.]*S")


def read(path: Path, limits: Limits, tick: Callable[[], None]) -> Document:
    root = load(path, limits)
    if (body := root.find("body/spreadsheet")) is None:
        raise DamagedPart("it holds no spreadsheet")
    reader, builder = _SheetReader(TextReader(root, tick), limits), Builder()
    for table in body.iterfind("table"):
        name = table.get("name", "")
        if blocks := reader.blocks(table):
            builder.heading(name)
            write(blocks, builder)
        if reader.uncomputed:
            builder.gap(f"the sheet {name!r} has formulas with no result ({reader.uncomputed:,}): open it and save it")
        if reader.struck:
            builder.gap(f"the sheet {name!r} has struck-out cells, which count for nothing", partial=True)
    return builder.document(**properties(root))


class _SheetReader:
    def __init__(self, text: TextReader, limits: Limits) -> None:
        self.uncomputed = self.struck = 0  # in the last sheet
        self._text, self._limits, self._size = text, limits, 0

    def blocks(self, table: Element) -> list[Block]:
        self.uncomputed = self.struck = 0
        notes = [block for shapes in table.iterfind("shapes") for block in self._text.blocks(shapes)]
        styles: list[str] = []
        for column in table.iter("table-column"):
            count = min(integer(column.get("number-columns-repeated"), 1), _COLUMNS - len(styles))
            styles += [column.get("default-cell-style-name", "")] * count
        rows: dict[int, Row] = {}
        labels: dict[int, tuple[int, str]] = {}  # by column: a merged label, and the row that it stops before
        number = 1
        for element, _ in rows_in(table):
            count = integer(element.get("number-rows-repeated"), 1)
            if row := self._row(element, number, styles, labels, notes):
                self._grow((count - 1) * sum(_CELL_BYTES + len(text) for text in row.values()))
                rows |= dict.fromkeys(range(number, number + count), row)
            number += count
        return [*sheet_blocks(spaced(rows)), *notes]

    def _row(
        self, element: Element, number: int, styles: list[str], labels: dict[int, tuple[int, str]], notes: list[Block]
    ) -> Row:
        row: Row = {}
        headed: Row = {}
        column = 0
        for cell in element:
            count = min(integer(cell.get("number-columns-repeated"), 1), _COLUMNS - column)
            if cell.tag == "covered-table-cell":
                reached = (at for at in range(column, column + min(count, 100)) if labels.get(at, (0,))[0] > number)
                headed |= {at: labels[at][1] for at in reached}
            elif count and (text := self._cell(cell, cell.get("style-name") or "".join(styles[column : column + 1]))):
                self._grow((count - 1) * (_CELL_BYTES + len(text)))
                across, down = (integer(cell.get(f"number-{way}-spanned"), 1) for way in ("columns", "rows"))
                row |= dict.fromkeys(range(column, column + min(across, 100)), "")
                row |= dict.fromkeys(range(column, column + count), text)
                if down > 1 and is_label(text):
                    labels[column] = number + down, text
            for extra in cell:
                if extra.tag != "p" and (note := flatten(self._text.blocks(extra)).removeprefix("Comment: ")):
                    notes.append(f"Note on {get_column_letter(column + 1)}{number}: {note}")
            column += count
        return dict(sorted((headed | row).items())) if row else row

    def _cell(self, cell: Element, style: str) -> str:
        kind, paragraphs = cell.get("value-type", ""), cell.findall("p")
        if not kind and not paragraphs:
            self.uncomputed += "formula" in cell.attrib
            return UNCOMPUTED * ("formula" in cell.attrib)
        if is_struck(self._text.look(style)):
            self.struck += 1
            return ""
        text = standing(flatten(block for paragraph in paragraphs for block in self._text.blocks(paragraph)))
        if kind == "date":
            return cell.get("date-value", text)[:19].replace("T", " ").removesuffix(" 00:00:00")
        if kind == "time" and (time := _DURATION.fullmatch(cell.get("time-value", ""))):
            return "{}{}:{}:{}".format(*time.groups())
        if kind == "boolean":
            return cell.get("boolean-value", text).upper()
        if kind in ("float", "percentage", "currency"):
            return _number(cell.get("value", ""), text, kind == "percentage")
        return text if paragraphs else cell.get("string-value", "")

    def _grow(self, size: int) -> None:
        """A few bytes can repeat a cell a million times."""
        self._size += max(size, 0)
        if self._size > self._limits.unpacked_mb * 2**20:
            raise UnreadableError(self._limits.refusal("unpacked_mb", f"it unpacks to {self._size / 2**20:,.1f} MB"))


def _number(stored: str, displayed: str, percent: bool) -> str:
    """The stored value, with the unit and the zeros of the text that shows it, in whichever locale that was written."""
    try:
        value = float(stored)
    except ValueError:
        return displayed
    if (found := _DISPLAYED.fullmatch(displayed)) and abs(value) < 1e15:
        digits, exact = re.sub(r"\D", "", found[2]), abs(Decimal(stored)) * (100 if percent else 1)
        for places in range(min(len(digits), 16)):
            if exact.scaleb(places).to_integral_value(ROUND_HALF_UP) == Decimal(digits):
                before, after = (re.sub(r'[-−+()%"]', "", side) for side in (found[1], found[3]))
                zeros = "0" * (len(digits) if re.fullmatch(r"0\d+", found[2]) else 1) + ("." + "0" * places) * bool(
                    places
                )
                code = f'"{before}"{zeros}{"%" * percent}"{after}"'.replace('""', "")
                return shown(value, code if re.search(r"[-−(]", displayed) else f"{code};{code}")  # as in 500 Cr
    return shown(value, "0%" if percent else "General")
