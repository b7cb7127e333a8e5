"""Excel 97-2003 workbooks, and the web pages, CSV files and newer workbooks that programs export under that suffix."""

import io
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import xlrd

from situate.errors import UnreadableError
from situate.formats.builder import Builder, lowered, one_line, raised
from situate.formats.office import xlsx
from situate.formats.office.numbers import BUILT_IN, formatter
from situate.formats.office.workbook import Sheet
from situate.formats.plain import csv
from situate.formats.source import LOCKED, SourceFile
from situate.formats.symbols import drawn
from situate.formats.text import decode
from situate.formats.web import html
from situate.records import Document

_SHIFTS = {1: raised, 2: lowered}


def read(source: SourceFile) -> Document:
    data = source.path.read_bytes()
    if data.startswith(b"PK\3\4"):
        return xlsx.read(source)
    if not data.startswith((xlrd.XLS_SIGNATURE, b"\x09\x00\x04", b"\x09\x02\x06", b"\x09\x04\x06", b"\x09\x08")):
        text = decode(data).lstrip().lower()
        if text.startswith("<") and "<td" not in text:
            raise UnreadableError("it is XML, or a web page with no table: open it, and save it as XLSX")
        return (html if text.startswith("<") else csv).read(source)
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise UnreadableError(LOCKED) from error
        raise
    builder = Builder()
    for number, name in enumerate(book.sheet_names()):
        xlsx.write_sheet(name, _sheet(book, book.sheet_by_index(number), source.tick), builder)
        book.unload_sheet(number)
    return builder.document()


def _sheet(book: Any, stored: Any, tick: Callable[[], None]) -> Sheet:
    sheet = Sheet(merged=[(top + 1, left, bottom, right - 1) for top, bottom, left, right in stored.merged_cells])
    sheet.notes += (f"Note on {xlrd.cellname(*at)}: {note.text}" for at, note in sorted(stored.cell_note_map.items()))
    for row in range(stored.nrows):
        tick()
        for column, cell in enumerate(stored.row(row)):
            if cell.value == "":
                continue
            if text := _text(book, cell, stored.rich_text_runlist_map.get((row, column), [])):
                sheet.rows.setdefault(row + 1, {})[column] = text
            elif book.font_list[book.xf_list[cell.xf_index].font_index].struck_out:
                sheet.struck.append(xlrd.cellname(row, column))
    return sheet


def _text(book: Any, cell: Any, runs: list[tuple[int, int]]) -> str:
    """`runs` are the offsets at which a text changes its font, with that font."""
    style = book.xf_list[cell.xf_index]
    if cell.ctype == xlrd.XL_CELL_TEXT:
        text = ""
        for (start, number), (end, _) in pairwise([(0, style.font_index), *runs, (len(cell.value), 0)]):
            if not (font := book.font_list[number]).struck_out:
                part = drawn(cell.value[start:end], font.name)
                text += _SHIFTS[font.escapement](part, text) if font.escapement in _SHIFTS else part
        return one_line(text)
    if book.font_list[style.font_index].struck_out:
        return ""
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return "TRUE" if cell.value else "FALSE"
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "#N/A")
    stated = book.format_map.get(style.format_key)
    code = (stated and stated.format_str) or BUILT_IN.get(style.format_key, "General")
    return formatter(code, bool(book.datemode))(f"{cell.value:.15g}")
