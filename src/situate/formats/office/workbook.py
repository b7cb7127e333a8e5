"""The cells of an Excel workbook, streamed: their text by their styles, or their values for a formula."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from functools import cache
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from situate.formats.archive import Archive, DamagedPart, linked
from situate.formats.builder import Block, lowered, one_line, raised
from situate.formats.office.formulas import Cells, Formula, column_number, corners
from situate.formats.office.functions import ErrorValue, Value
from situate.formats.office.numbers import BUILT_IN, formatter
from situate.formats.symbols import drawn, is_symbolic
from situate.formats.tables import Row
from situate.formats.tree import attribute, integer, is_on, stream, without_namespaces

_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_OTHER_ENCODING = re.compile(rb"[^<]{0,9}<\?xml[^>]{0,99}encoding=.(?!utf-8)", re.IGNORECASE)
_USUAL_ROW = re.compile(rb'\s*+<row r="(\d{1,7})"(?=[^<>]*+(?<!/)>)')
_USUAL_CELL = re.compile(
    r'<c r="([A-Z]{1,3})\d+"(?: s="(\d+)")?(?: t="(\w+)")?'
    r"(?: ?/>|>(?:(?:<f[^<>]*+>(?:[^<]*+</f>)?)?<v>([^<&]++)</v>|<is><t>([^<&]*+)</t></is>)</c>)"
)
_SHIFTS = {"superscript": raised, "subscript": lowered}


class Style(NamedTuple):
    show: Callable[[str], str]  # a stored number as text
    struck: bool = False
    font: str = ""  # only if it is one of symbols


@dataclass
class Sheet:
    """Rows count from 1, and columns from 0."""

    rows: dict[int, Row] = field(default_factory=dict)
    merged: list[tuple[int, int, int, int]] = field(default_factory=list)
    uncomputed: dict[tuple[int, int], Style] = field(default_factory=dict)
    unknown: int = 0  # formulas that stay without a result
    struck: list[str] = field(default_factory=list)  # the names of cells
    notes: list[Block] = field(default_factory=list)
    cuts: list[int] = field(default_factory=list)  # the columns at which a table is known to start beside another


class Workbook:
    def __init__(self, archive: Archive, tick: Callable[[], None]) -> None:
        part, root = archive.main_part("workbook")
        links = archive.links(part)
        sheets = ((entry.get("name", ""), links.get(entry.get("r:id", ""))) for entry in root.iterfind("sheets/sheet"))
        self.parts = {name: link.part for name, link in sheets if link and link.type == "worksheet"}
        names = [name for name in root.iterfind("definedNames/definedName") if name.text]
        local = {name.get("name", "").lower() for name in names if "localSheetId" in name.attrib}
        self.names = {key: name.text or "" for name in names if (key := name.get("name", "").lower()) not in local}
        self._archive, self._tick = archive, tick
        self._recalculates = attribute(root, "calcPr", "fullCalcOnLoad") in ("1", "true")
        self._plain = Style(formatter("General"))
        from_1904 = attribute(root, "workbookPr", "date1904") in ("1", "true")
        self._styles = {key: s for part in linked(links, "styles") for key, s in _styles(archive.xml(part), from_1904)}
        self._strings: list[str] = []
        self._rich: dict[int, Element] = {}  # the strings whose runs have fonts of their own
        for strings in linked(links, "sharedStrings")[:1]:
            try:
                self._read_strings(archive.read(strings))
            except SyntaxError as error:
                raise DamagedPart(f"{strings} is malformed XML") from error

    def sheet(self, name: str) -> Sheet:
        sheet, readers = Sheet(), cache(self._reader)
        rest = b"</row>".join(self._take_usual_rows(self._archive.read(self.parts[name]), sheet.rows))
        formulas: dict[tuple[int, int], tuple[Style, str | None]] = {}
        for number, column, cell, space in self._cells(rest, sheet.merged):
            read, stored = readers(cell.get("t"), cell.get("s")), cell.findtext(space + "v")
            if text := read(stored) if read and stored else self._unusual(cell, stored, space):
                sheet.rows.setdefault(number, {})[column] = text
            elif self._style(cell).struck:
                sheet.struck.append(cell.get("r") or f"row {number}")
            if cell.find(space + "f") is not None:
                formulas[number, column] = self._style(cell), _result(cell, stored)
        missing = self._missing(result for _, result in formulas.values())
        sheet.uncomputed = {
            at: style for at, (style, result) in formulas.items() if result in missing and not style.struck
        }
        return sheet

    def values(self, name: str) -> Cells:
        cells: Cells = {}
        formulas: dict[tuple[int, int], tuple[Formula, str | None]] = {}
        shared: dict[str | None, tuple[str, int, int]] = {}
        for number, column, cell, space in self._cells(self._archive.read(self.parts[name]), []):
            kind, stored = cell.get("t", "n"), cell.findtext(space + "v")
            if stored or kind in ("inlineStr", "str"):
                cells[number, column] = self._value(cell, kind, stored or "", space)
            if (formula := cell.find(space + "f")) is not None:
                text, top, left = formula.text or "", number, column
                if formula.get("t") == "shared":
                    text, top, left = shared.setdefault(formula.get("si"), (text, top, left))
                elif ":" in formula.get("ref", ""):  # an array, whose other cells have no formula of their own
                    text = ""
                formulas[number, column] = Formula(text, number - top, column - left), _result(cell, stored)
        missing = self._missing(result for _, result in formulas.values())
        return cells | {at: formula for at, (formula, result) in formulas.items() if result in missing}

    def _take_usual_rows(self, data: bytes, rows: dict[int, Row]) -> Iterator[bytes]:
        """Reads the rows that are spelt as Excel spells them by a pattern, in half the time of an XML parser.

        It yields what stands between the ends of rows, with those rows left empty.
        """
        if _OTHER_ENCODING.match(data) or b"<!" in data:
            yield data
            return
        readers: Callable[[str, str], Any] = cache(self._reader)
        for piece in _pieces(data):
            self._tick()
            opening = _USUAL_ROW.match(piece)
            cells = _USUAL_CELL.findall(text := piece.decode()) if opening else []
            if not opening or len(cells) != text.count("<c") or (self._recalculates and "<f" in text):
                yield piece
                continue
            try:
                row = {
                    column_number(letters): shown
                    for letters, style, kind, stored, inline in cells
                    if (stored or inline) and (shown := readers(kind, style)(stored or inline))
                }
            except TypeError:  # a cell's font matters, and so it has no reader
                yield piece
                continue
            if row:
                rows[int(opening[1])] = row
            yield opening[0] + b">"

    def _missing(self, results: Iterable[str | None]) -> set[str | None]:
        """The results that are none. Some programs store 0 for every formula, and leave the rest to Excel."""
        return {None, "0"} if self._recalculates and set(results) <= {None, "0"} else {None}

    def _style(self, cell: Element) -> Style:
        return self._styles.get(cell.get("s") or "0", self._plain)

    def _reader(self, kind: str | None, number: str | None) -> Callable[[str], str] | None:
        style = self._styles.get(number or "0", self._plain)
        return None if style.struck or style.font else self._plain_reader(kind or "n", style)

    def _plain_reader(self, kind: str, style: Style) -> Callable[[str], str]:
        if kind == "s":
            return lambda stored: self._strings[int(stored)]
        return {"n": style.show, "b": _truth, "d": _date}.get(kind, _unescaped)

    def _cells(self, data: bytes, merged: list[tuple[int, int, int, int]]) -> Iterator[tuple[int, int, Element, str]]:
        """Each cell that holds something, with its row, its column and its namespace, which differs in Strict files."""
        number = 0
        for element in stream(data, 2):
            if element.tag.endswith("}row") or element.tag == "row":
                self._tick()
                number, column, space = integer(element.get("r"), number + 1), -1, element.tag[:-3]
                for cell in element:
                    column = column_number(place.rstrip("0123456789")) if (place := cell.get("r")) else column + 1
                    if len(cell):
                        yield number, column, cell, space
            elif element.tag.endswith("mergeCell") and (area := corners(element.get("ref", ""))):
                merged.append(area)

    def _read_strings(self, data: bytes) -> None:
        for item in stream(data, 1):
            self._tick()
            if len(item) and item[0].tag.endswith("r"):
                self._rich[len(self._strings)] = item
            self._strings.append(_string(item, self._plain))

    def _unusual(self, cell: Element, stored: str | None, space: str) -> str:
        kind, style = cell.get("t", "n"), self._style(cell)
        if kind == "inlineStr":
            return _string(cell.find(space + "is"), style)
        if kind == "s" and stored and int(stored) in self._rich:
            return _string(self._rich[int(stored)], style)
        if style.struck or not stored:
            return ""
        text = self._plain_reader(kind, style)(stored)
        return text if kind == "n" else one_line(drawn(text, style.font))

    def _value(self, cell: Element, kind: str, stored: str, space: str) -> Value | Formula:
        if kind == "n":
            try:
                return number if (number := Decimal(stored)).is_finite() else Formula("")
            except InvalidOperation:
                return Formula("")
        if kind in ("s", "inlineStr"):
            return self._strings[int(stored)] if kind == "s" else _string(cell.find(space + "is"), self._plain)
        if kind == "b":
            return _truth(stored) == "TRUE"
        return ErrorValue(stored) if kind == "e" else stored if kind == "str" else Formula("")


def _pieces(data: bytes) -> Iterator[bytes]:
    """As `split` at the ends of rows, without a second copy of the sheet."""
    start = 0
    while (end := data.find(b"</row>", start)) >= 0:
        yield data[start:end]
        start = end + len(b"</row>")
    yield data[start:]


def _result(cell: Element, stored: str | None) -> str | None:
    """What is stored for a formula. Only a text can be empty."""
    return "" if cell.get("t") == "inlineStr" else stored if cell.get("t") == "str" else stored or None


def _styles(root: Element, from_1904: bool) -> Iterator[tuple[str, Style]]:
    codes = {str(number): code for number, code in BUILT_IN.items()}
    codes |= {entry.get("numFmtId", ""): entry.get("formatCode", "") for entry in root.iterfind("numFmts/numFmt")}
    fonts = {str(number): font for number, font in enumerate(root.iterfind("fonts/*"))}
    for number, entry in enumerate(root.iterfind("cellXfs/*")):
        font = fonts.get(entry.get("fontId", "0"), Element("font"))
        name = attribute(font, "name")
        show = formatter(codes.get(entry.get("numFmtId", ""), "General"), from_1904)
        yield str(number), Style(show, is_on(font, "strike"), name if is_symbolic(name) else "")


def _truth(stored: str) -> str:
    return "TRUE" if stored in ("1", "true") else "FALSE"


def _date(stored: str) -> str:
    """As Strict files store it."""
    return re.sub(r"\.\d+|Z", "", stored).replace("T", " ").strip().removesuffix(" 00:00:00")


def _string(item: Element | None, style: Style) -> str:
    """A run with no font of its own has the cell's. A reading aid above Japanese text is left out."""
    if item is None:
        return ""
    if len(item) == 1 and item[0].tag.endswith("t") and not style.struck and not style.font:
        return _unescaped(item[0].text or "")
    text = ""
    for run in [without_namespaces(item), *item.iterfind("r")]:
        own = run.find("rPr") is not None
        if not (is_on(run, "rPr/strike") if own else style.struck):
            part = drawn(run.findtext("t", ""), attribute(run, "rPr/rFont") if own else style.font)
            shift = _SHIFTS.get(attribute(run, "rPr/vertAlign"))
            text += shift(part, text) if shift else part
    return _unescaped(text)


def _unescaped(text: str) -> str:
    return one_line(_ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text)
