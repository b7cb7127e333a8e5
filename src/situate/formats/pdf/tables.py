"""Finds tables in a column's rows, by the gaps that line up. Ruling lines are not needed."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from situate.formats.pdf.parts import Row, Span, Table, joined
from situate.formats.pdf.wording import CAPTION, MARKER, is_figure, is_wordy

_YEAR = re.compile(r"(?:19|20)\d\d(?:[-–/]\d{2,4})?")
_HEADER_ROWS = 4

Column = tuple[float, float]


def find_tables(rows: list[Row]) -> Iterator[Table | Span]:
    """The tables, and every other row as one line, from top to bottom."""
    rows = [[joined(row)] if _is_one_line(row) else row for row in rows]
    start = 0
    while start < len(rows):
        end = _table_end(rows, start) if len(rows[start]) > 1 else start + 1
        if table := _table(rows[start:end]):
            yield table
        else:
            yield from map(joined, rows[start:end])
        start = end


def _is_one_line(row: Row) -> bool:
    """A list's item, a caption, or a justified line whose spaces are wide."""
    if len(row) == 1:
        return False
    if CAPTION.match(row[0].text) and len(row) == 2:
        return True
    if len(row) == 2 and MARKER.fullmatch(row[0].text) and not is_figure(row[1].text):
        return True
    narrow = all(b.left - a.right < 1.3 * a.size for a, b in pairwise(row))
    return narrow and len(row) <= 3 and not any(is_figure(span.text) for span in row[1:]) and is_wordy(joined(row).text)


def _table_end(rows: list[Row], start: int) -> int:
    """Rows of one span stay in a table while they keep to a cell: labels of groups, and wrapped lines."""
    end = start + 1
    widest = rows[start]
    drawn = max(span.order for span in widest)
    for at in range(start + 1, len(rows)):
        row, first = rows[at], rows[at][0]
        step = (first.baseline - rows[at - 1][0].baseline) / first.size
        if step > 3.6 or CAPTION.match(first.text) or at - end > 8:
            break
        if len(row) > 1:
            widest = max(row, widest, key=len)
            end, drawn = at + 1, max(drawn, *(span.order for span in row))
        elif first.left < widest[0].right and first.right > widest[1].left and _is_outside(first, widest):
            break
        elif end == at and step < 1.5 and (first.order < drawn or first.left > widest[0].right):
            end = at + 1
        elif step > 2.6:
            break
    return end


def _is_outside(span: Span, widest: Row) -> bool:
    return len(widest) == 2 or span.right > (widest[1].left + widest[-1].right) / 2 or span.text.endswith(".")


def _table(rows: list[Row]) -> Table | None:
    full = [row for row in rows if len(row) > 1]
    if len(full) < 2:
        return None
    columns = _columns(full)
    starts = [left for left, _ in columns]
    places = [[_place(span, columns, starts) for span in row] for row in rows]
    if not _is_regular(rows, places, len(columns)):
        return None
    cells = [_cells(row, place, len(columns)) for row, place in zip(rows, places, strict=True)]
    count = _header_size(rows, cells)
    if count:
        header = [_header_cells(row, columns, starts, at < count - 1) for at, row in enumerate(rows[:count])]
        body = _unwrapped(rows[count:], cells[count:])
    else:
        header, body = [], _unwrapped(rows, cells)
    return Table(_stacked(header), body, columns, bool(count) and rows[0][-1].bold)


def _columns(rows: list[Row]) -> list[Column]:
    """The fullest rows set the columns. A span of another row widens one, adds one, or lies across several."""
    counts = Counter(map(len, rows))
    usual = max(counts, key=lambda count: count * count * counts[count])
    columns: list[Column] = []
    for row in sorted(reversed(rows), key=lambda row: abs(len(row) - usual)):
        for span in row:
            first = last = bisect_right(columns, span.left, key=lambda column: column[1])
            while last < len(columns) and columns[last][0] < span.right:
                last += 1
            if first == last:
                if len(row) >= usual or is_figure(span.text) or first in (0, len(columns)):
                    columns.insert(first, (span.left, span.right))
            elif last == first + 1 and (len(row) >= usual or first == 0):
                columns[first] = min(columns[first][0], span.left), max(columns[first][1], span.right)
    return _without_strays(columns, rows)


def _without_strays(columns: list[Column], rows: list[Row]) -> list[Column]:
    """A header that is centred or set left over figures set right is no column of its own."""
    starts = [left for left, _ in columns]
    users: list[set[int]] = [set() for _ in columns]
    for number, row in enumerate(rows):
        for span in row:
            users[_place(span, columns, starts)].add(number)
    kept, kept_users = columns[:1], users[0]
    for column, using in zip(columns[1:], users[1:], strict=True):
        if using.isdisjoint(kept_users) and len(kept) > 1 and min(len(using), len(kept_users)) <= 1:
            kept[-1], kept_users = (kept[-1][0], column[1]), kept_users | using
        else:
            kept, kept_users = [*kept, column], using
    return kept


def _place(span: Span, columns: list[Column], starts: list[float]) -> int:
    """The first column that a span overlaps, or else the nearest."""
    at = max(bisect_right(starts, span.left) - 1, 0)
    if at + 1 < len(columns) and span.left - columns[at][1] > max(columns[at + 1][0] - span.right, 0):
        return at + 1
    return at


def _is_regular(rows: list[Row], places: list[list[int]], width: int) -> bool:
    """Formulas, labels in figures and loose prose have gaps too, but theirs do not line up."""
    full = [(row, place) for row, place in zip(rows, places, strict=True) if len(row) > 1]
    clean = [row for row, place in full if len(set(place)) == len(place) >= 0.4 * width]
    if width < 2 or len(clean) < max(2, 0.6 * len(full)):
        return False
    if any(is_figure(span.text) for row in clean for span in row[1:]):
        return True
    gaps = sorted(max(b.left - a.right for a, b in pairwise(row)) / row[0].size for row in clean)
    return gaps[len(gaps) // 2] > 1.5 and (len(clean) > 2 or len(clean[0]) == len(clean[1]))


def _cells(row: Row, place: list[int], width: int) -> list[str]:
    cells = [""] * width
    for span, at in zip(row, place, strict=True):
        cells[at] = f"{cells[at]} {span.text}" if cells[at] else span.text
    return cells


def _header_size(rows: list[Row], cells: list[list[str]]) -> int:
    """The lines above the first figures. With no figures near the top, it is the first row of cells."""
    for at, line in enumerate(cells[: _HEADER_ROWS + 3]):
        values = [cell for cell in line[1:] if cell]
        figures = [cell for cell in values if is_figure(cell) and not (at < 2 and _YEAR.fullmatch(cell))]
        if figures and 2 * len(figures) >= len(values) - (at > 0) and not (at == 0 and _stands_out(rows)):
            break
    else:
        at = 1
    if at == 0:
        return 0
    size = 1
    while size < at and _continues_header(rows, cells, size):
        size += 1
    while size < min(len(rows) - 1, _HEADER_ROWS) and _is_drawn_within(rows[size], rows[:size]) and at == 1:
        if any(map(is_figure, cells[size])):
            break
        size += 1
    return size


def _continues_header(rows: list[Row], cells: list[list[str]], at: int) -> bool:
    if _is_drawn_within(rows[at], rows[:at]) or not cells[at][0]:
        return True
    label_only = not any(cells[at][1:])
    named = any(line[0] for line in cells[:at])
    return not named or (not label_only and (len(rows[at]) > len(rows[at - 1]) or all(s.bold for s in rows[at])))


def _stands_out(rows: list[Row]) -> bool:
    return all(span.bold for span in rows[0]) and not any(span.bold for span in rows[1][1:])


def _is_drawn_within(row: Row, above: list[Row]) -> bool:
    """A cell's lines are drawn together, so a wrapped line comes before the cells to its right."""
    orders = [span.order for line in above for span in line]
    return min(span.order for span in row) < max(orders) < min(orders) + 8 * len(orders)


def _header_cells(row: Row, columns: list[Column], starts: list[float], upper: bool) -> list[str]:
    """A header that lies over several columns is given in each of them."""
    places = [_place(span, columns, starts) for span in row]
    cells = _cells(row, places, len(columns))
    if upper and len(set(places)) == len(places):
        for at, span in enumerate(row):
            end = places[at + 1] if at + 1 < len(row) else len(columns)
            first = places[at]
            while first > 1 and not cells[first - 1]:
                first -= 1
            for column in _spanned(span, columns, places[at], range(first, end)) if places[at] else ():
                cells[column] = span.text
    return cells


def _spanned(span: Span, columns: list[Column], place: int, free: range) -> range:
    """The most free columns that a span is centred over, or else those from its start to the next header."""
    centre = (span.left + span.right) / 2
    centred = [
        range(first, last + 1)
        for first in free[: place - free.start + 1][-8:]
        for last in free[place - free.start :][:8]
        if abs((columns[first][0] + columns[last][1]) / 2 - centre) < 1.2 * span.size
    ]
    best = max(centred, key=len, default=range(place, place + 1))
    if len(best) == 1 and abs(span.left - columns[place][0]) < 1 and free.start == place:
        return range(place, free.stop) if span.right > columns[place][1] else best
    return best


def _stacked(header: list[list[str]]) -> list[list[str]]:
    """Joins the lines of a wrapped header. One that spans columns stays a row of its own."""
    stacked = header[:1]
    for line in header[1:]:
        above = stacked[-1]
        if any(a and a == b for a, b in pairwise(above)) and above != line:
            stacked.append(line)
        else:
            stacked[-1] = _appended(above, line)
    return stacked


def _unwrapped(rows: list[Row], cells: list[list[str]]) -> list[list[str]]:
    """Joins the lines of wrapped cells into one row of the table."""
    by_rows = sum(b.order - a.order <= 8 for row in rows for a, b in pairwise(row)) > 0.5 * sum(
        len(r) - 1 for r in rows
    )
    by_rows &= len(rows) > 8 or any(map(_is_consecutive, rows)) or any(len(row) == 1 for row in rows)
    table: list[list[str]] = []
    drawn = -1
    for at, (row, line) in enumerate(zip(rows, cells, strict=True)):
        close = at and row[0].baseline - rows[at - 1][0].baseline < 1.7 * row[0].size
        within = by_rows and min(span.order for span in row) < drawn
        if close and (within or _is_tail(line, table[-1])) and not _both_have_figures(line, table[-1]):
            table[-1] = _appended(table[-1], line)
        else:
            table.append(line)
            drawn = -1
        drawn = max(drawn, *(span.order for span in row))
    return table


def _is_consecutive(row: Row) -> bool:
    return len(row) > 1 and row[-1].order - row[0].order == len(row) - 1


def _is_tail(line: list[str], above: list[str]) -> bool:
    filled = [at for at, cell in enumerate(line) if cell]
    if not all(above[at] for at in filled) or len(filled) == len(line):
        return False
    return filled == [len(line) - 1] or all(line[at][0].islower() or line[at][0] in "([" for at in filled)


def _both_have_figures(line: list[str], above: list[str]) -> bool:
    return any(is_figure(a) and is_figure(b) for a, b in zip(line, above, strict=True) if a and b)


def _appended(above: list[str], line: list[str]) -> list[str]:
    return [f"{a}\n{b}" if a and b else a or b for a, b in zip(above, line, strict=True)]
