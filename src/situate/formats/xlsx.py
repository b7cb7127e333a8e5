"""Excel workbooks: a section for each sheet."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import openpyxl
from openpyxl.utils.cell import coordinate_to_tuple

from situate.formats import drawing
from situate.formats.archive import Archive, DamagedPart, linked, open_archive
from situate.formats.builder import Builder, lowered, one_line, raised
from situate.formats.flow import write
from situate.formats.numbers import shown
from situate.formats.tables import Row, is_label, sheet_blocks
from situate.formats.tree import attribute, parse_xml, text_of
from situate.limits import Limits
from situate.records import Document

# openpyxl streams cells, but tells nothing of these two unless it holds the whole sheet in memory.
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]{1,3}\d{1,7}):([A-Z]{1,3}\d{1,7})"')
_UNCOMPUTED = re.compile(rb'<c (?![^<>]*t="str")[^<>]*><f[^<>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>')


def read(path: Path, limits: Limits, tick: Callable[[], None]) -> Document:
    builder = Builder()
    with open_archive(path, limits) as archive, path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which we do not read
        part, root = archive.main_part("workbook")
        links = archive.links(part)
        options = {"read_only": True, "data_only": True, "keep_links": False, "rich_text": True}
        with closing(openpyxl.load_workbook(file, **options)) as workbook:
            for entry in root.iterfind("sheets/sheet"):
                name, link = entry.get("name", ""), links.get(entry.get("r:id", ""))
                if link is None or link.type != "worksheet":
                    continue
                try:
                    source = archive.read(link.part)
                    rows = _rows(workbook[name], tick)
                    if b"vertAlign" in source:
                        _raise_inline(rows, parse_xml(source, limits))
                    _merge(rows, source)
                    blocks = [*sheet_blocks(_with_blanks(rows)), *_annotations(archive, link.part)]
                except (DamagedPart, SyntaxError, LookupError, ValueError):
                    builder.gap(f"the sheet {name!r} is damaged and is left out: save the workbook again")
                    continue
                if count := len(_UNCOMPUTED.findall(source)):
                    builder.gap(f"the sheet {name!r} has formulas with no result ({count:,}): open it and save it")
                if blocks:
                    builder.heading(name)
                    write(blocks, builder)
        return builder.document(**archive.properties())


def _rows(sheet: Any, tick: Callable[[], None]) -> dict[int, Row]:
    sheet.reset_dimensions()  # many programs write a size that is too small
    rows = {}
    for number, cells in enumerate(sheet.iter_rows(), 1):
        tick()
        found = ((column, _text(cell)) for column, cell in enumerate(cells) if cell.value is not None)
        if row := {column: text for column, text in found if text}:
            rows[number] = row
    return rows


def _text(cell: Any) -> str:
    if not isinstance(cell.value, list):
        text = shown(cell.value, cell.number_format or "")
        return one_line(re.sub("_x00(?:0[9AD])_", " ", text))
    return _joined((str(run), "" if isinstance(run, str) else run.font.vertAlign) for run in cell.value)


def _joined(runs: Iterable[tuple[str, str]]) -> str:
    text = ""
    for run, alignment in runs:
        style = {"superscript": raised, "subscript": lowered}.get(alignment)
        text += style(run, text) if style else run
    return one_line(text)


def _raise_inline(rows: dict[int, Row], sheet: Element) -> None:
    """When it streams, openpyxl drops the formats of text that is stored in the sheet itself, and 10^6 becomes 106."""
    for cell in sheet.iterfind("sheetData/row/c[@r]"):
        number, column = coordinate_to_tuple(cell.attrib["r"])
        runs = [(run.findtext("t", ""), attribute(run, "rPr/vertAlign")) for run in cell.iterfind("is/r")]
        if runs and column - 1 in rows.get(number, {}):
            rows[number][column - 1] = _joined(runs)


def _merge(rows: dict[int, Row], source: bytes) -> None:
    """Marks the columns that a merged cell reaches, and repeats a label for the rows that it heads."""
    last = max(rows, default=0)
    for corners in _MERGED.findall(source):
        (top, left), (bottom, right) = (coordinate_to_tuple(corner.decode()) for corner in corners)
        if text := rows.get(top, {}).get(left - 1):
            for column in range(left, min(right, left + 100)):
                rows[top].setdefault(column, "")
            for number in range(top + 1, min(bottom, last) + 1):
                if number in rows and is_label(text):
                    rows[number].setdefault(left - 1, text)


def _with_blanks(rows: dict[int, Row]) -> list[Row]:
    """One blank row stands for each run of them, and the first column in use becomes column 0."""
    left = min(map(min, rows.values()), default=0)
    spaced: list[Row] = []
    for number, row in rows.items():
        spaced += [] if number - 1 in rows else [{}]
        spaced.append({column - left: text for column, text in row.items()} if left else row)
    return spaced


def _annotations(archive: Archive, part: str) -> Iterator[str]:
    links = archive.links(part)
    for shapes in linked(links, "drawing"):
        yield from drawing.paragraphs(archive.xml(shapes))
    for comments in linked(links, "comments"):
        for comment in archive.xml(comments).iter("comment"):
            yield f"Note on {comment.get('ref')}: {text_of(comment)}"
