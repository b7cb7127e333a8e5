"""OpenDocument spreadsheets: a section for each sheet, with values written as those of an Excel workbook are."""

import re
from decimal import ROUND_HALF_UP, Decimal
from xml.etree.ElementTree import Element

from xlsxwriter.utility import xl_rowcol_to_cell

from situate.formats.archive import DamagedPart
from situate.formats.builder import Builder
from situate.formats.flow import flatten
from situate.formats.office.numbers import shown
from situate.formats.office.opendocument import TextReader, is_struck, load, properties, rows_in, spans_of
from situate.formats.office.workbook import Sheet
from situate.formats.office.xlsx import UNCOMPUTED, write_sheet
from situate.formats.source import SourceFile
from situate.formats.tables import Row
from situate.formats.tree import integer
from situate.records import Document
from situate.text.struck import standing

_COLUMNS = 16_384
_CELL_BYTES = 100  # what a cell would take in the file, had it been written out
_DISPLAYED = re.compile(r"(\D*)(\d(?:[\d.,'’\s]*\d)?)(\D*)")
_DURATION = re.compile(r"(-?)PT(\d+)H(\d+)M(\d+)[\d.]*S")


def read(source: SourceFile) -> Document:
    root = load(source)
    if (body := root.find("body/spreadsheet")) is None:
        raise DamagedPart("it holds no spreadsheet")
    reader, builder = _SheetReader(TextReader(root, source.tick), source), Builder()
    for table in body.iterfind("table"):
        write_sheet(table.get("name", ""), reader.sheet(table), builder)
    return builder.document(**properties(root))


class _SheetReader:
    def __init__(self, text: TextReader, source: SourceFile) -> None:
        self._text, self._source, self._size = text, source, 0

    def sheet(self, table: Element) -> Sheet:
        sheet = Sheet(notes=[block for shapes in table.iterfind("shapes") for block in self._text.blocks(shapes)])
        styles: list[str] = []
        for column in table.iter("table-column"):
            count = min(integer(column.get("number-columns-repeated"), 1), _COLUMNS - len(styles))
            styles += [column.get("default-cell-style-name", "")] * count
        number = 1
        for element, _ in rows_in(table):
            count = integer(element.get("number-rows-repeated"), 1)
            if row := self._row(element, number, styles, sheet):
                self._grow((count - 1) * sum(_CELL_BYTES + len(text) for text in row.values()))
                sheet.rows |= {at: dict(row) for at in range(number, number + count)}
            number += count
        return sheet

    def _row(self, element: Element, number: int, styles: list[str], sheet: Sheet) -> Row:
        row: Row = {}
        column = 0
        for cell in element:
            count = min(integer(cell.get("number-columns-repeated"), 1), _COLUMNS - column)
            text = self._cell(cell) if count and cell.tag != "covered-table-cell" else ""
            if text and is_struck(self._text.look(cell.get("style-name") or "".join(styles[column : column + 1]))):
                sheet.struck.append(xl_rowcol_to_cell(number - 1, column))
            elif text:
                self._grow((count - 1) * (_CELL_BYTES + len(text)))
                row |= dict.fromkeys(range(column, column + count), text)
                sheet.unknown += text == UNCOMPUTED
                across, down = spans_of(cell)
                if across > 1 or down > 1:
                    sheet.merged.append((number, column, number + down - 1, column + across - 1))
            for extra in cell:
                if extra.tag != "p" and (note := flatten(self._text.blocks(extra)).removeprefix("Comment: ")):
                    sheet.notes.append(f"Note on {xl_rowcol_to_cell(number - 1, column)}: {note}")
            column += count
        return row

    def _cell(self, cell: Element) -> str:
        kind, paragraphs = cell.get("value-type", ""), cell.findall("p")
        if not kind and not paragraphs:
            return UNCOMPUTED * ("formula" in cell.attrib)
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
        self._source.check_unpacked(self._size)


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
                whole = "0" * (len(digits) if re.fullmatch(r"0\d+", found[2]) else 1)
                zeros = f"{whole}.{'0' * places}".removesuffix(".")
                code = f'"{before}"{zeros}{"%" * percent}"{after}"'.replace('""', "")
                return shown(value, code if re.search(r"[-−(]", displayed) else f"{code};{code}")  # as in 500 Cr
    return shown(value, "0%" if percent else "General")
