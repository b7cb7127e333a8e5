"""Excel workbooks: a section for each sheet."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations

from situate.formats.archive import Archive, DamagedPart, linked, open_archive
from situate.formats.builder import Builder, one_line
from situate.formats.office import drawing
from situate.formats.office.formulas import Calculator, Cells, corners
from situate.formats.office.functions import ErrorValue
from situate.formats.office.numbers import shown
from situate.formats.office.workbook import Sheet, Workbook
from situate.formats.source import SourceFile
from situate.formats.tables import is_label, sheet_blocks, spaced
from situate.formats.tree import text_of
from situate.records import Document

UNCOMPUTED = "#UNCOMPUTED!"  # a blank would be summed as nothing

_DAMAGE = (DamagedPart, SyntaxError, LookupError, ValueError)
_THREAD = re.compile(r"\[Threaded comment\].{0,400}?Comment: ")  # Excel's notice to its older versions
_MOST_TABLES = 100


def read(source: SourceFile) -> Document:
    builder = Builder()
    with open_archive(source) as archive:
        workbook = Workbook(archive, source.tick)
        calculator = Calculator(lambda name: _values(workbook, name), workbook.names, source.tick)
        for name, part in workbook.parts.items():
            try:
                sheet = workbook.sheet(name)
            except _DAMAGE:
                builder.gap(f"the sheet {name!r} is damaged and is left out: save the workbook again")
                continue
            _compute(sheet, name, calculator)
            try:
                sheet.cuts, sheet.notes = _cuts(archive, part), list(_annotations(archive, part))
            except DamagedPart as error:
                builder.gap(f"the notes of the sheet {name!r} are left out ({error}): save the workbook again")
            write_sheet(name, sheet, builder)
        return builder.document(**archive.properties())


def write_sheet(name: str, sheet: Sheet, builder: Builder) -> None:
    """For a workbook of any format."""
    if sheet.unknown:
        builder.gap(f"the sheet {name!r} has formulas with no result ({sheet.unknown:,}): open it and save it")
    if sheet.struck:
        cells = ", ".join(sheet.struck[:3]) + f" and {len(sheet.struck) - 3:,} more" * (len(sheet.struck) > 3)
        builder.gap(f"the sheet {name!r} has struck-out cells, which count for nothing ({cells})", partial=True)
    _merge(sheet)
    left = min(map(min, sheet.rows.values()), default=0)
    if blocks := [*sheet_blocks(spaced(sheet.rows), [cut - left for cut in sheet.cuts]), *sheet.notes]:
        builder.heading(name)
        builder.add(blocks)


def _values(workbook: Workbook, name: str) -> Cells:
    try:
        return workbook.values({own.lower(): own for own in workbook.parts}[name])
    except _DAMAGE as error:
        raise LookupError(name) from error


def _compute(sheet: Sheet, name: str, calculator: Calculator) -> None:
    """Fills in the formulas that have no stored result, and counts those that stay without one."""
    for (number, column), style in sheet.uncomputed.items():
        try:
            value = calculator.result(name, number, column)
        except LookupError:
            value = None
        sheet.unknown += value is None
        if value is None or isinstance(value, ErrorValue):
            text = value.text if value else UNCOMPUTED
        else:
            text = style.show(str(value)) if isinstance(value, Decimal) else shown(value, "")
        row = sheet.rows.setdefault(number, {})
        row[column] = one_line(text)
        if not row[column]:
            del row[column]
        if not row:
            del sheet.rows[number]


def _merge(sheet: Sheet) -> None:
    """Marks the columns that a merged cell reaches, and repeats a label for the rows that it heads."""
    rows, last = sheet.rows, max(sheet.rows, default=0)
    reached: dict[int, int] = {}  # by column; merged cells that overlap are not walked twice
    for top, left, bottom, right in sorted(sheet.merged):
        if (text := rows.get(top, {}).get(left)) and top > reached.get(left, 0):
            reached[left] = bottom
            for column in range(left + 1, min(right, left + 100) + 1):
                rows[top].setdefault(column, "")
            for number in range(top + 1, min(bottom, last, top + len(rows) + 1000) + 1) if is_label(text) else ():
                if number in rows:
                    rows[number].setdefault(left, text)


def _cuts(archive: Archive, part: str) -> list[int]:
    """The first columns of the tables that Excel knows to stand to the right of another."""
    tables = linked(archive.links(part), "table")[:_MOST_TABLES]
    areas = sorted(filter(None, (corners(archive.xml(table).get("ref", "")) for table in tables)), key=lambda a: a[1])
    beside = {b[1] for a, b in combinations(areas, 2) if a[3] < b[1] and a[0] <= b[2] and b[0] <= a[2]}
    return sorted(cut for cut in beside if not any(left < cut <= right for _, left, _, right in areas))


def _annotations(archive: Archive, part: str) -> Iterator[str]:
    links = archive.links(part)
    for shapes in linked(links, "drawing"):
        yield from drawing.paragraphs(archive.xml(shapes))
    for comments in linked(links, "comments"):
        for comment in archive.xml(comments).iter("comment"):
            yield f"Note on {comment.get('ref')}: {_THREAD.sub('', text_of(comment), 1)}"
