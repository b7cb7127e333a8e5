"""From cells as they were laid out to a header and its rows."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

Row = dict[int, str]  # by column; only cells with text, and "" where a merged cell reaches

_FIGURE = re.compile(r"[-−+(<>≤≥~$€£¥ ]{0,4}\d[\d.,'’ :/T()\[\]±%$€£–−-]*")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-–/](?:19|20)?\d\d)?")
_MOST_HEADER_ROWS = 4
_WIDEST_SPAN = 100
_LONGEST_LABEL = 200


@dataclass(frozen=True)
class Table:
    rows: list[list[str]]
    header_rows: int


class Grid:
    """Places cells as HTML does. A merged cell is written once, but a label is repeated for each row that it heads."""

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self._above: dict[int, tuple[int, str]] = {}  # column: the last row that a cell reaches, and its text there
        self._column = 0

    def row(self) -> None:
        self._above = {column: cell for column, cell in self._above.items() if cell[0] >= len(self.rows)}
        self.rows.append({column: text for column, (_, text) in self._above.items() if text})
        self._column = 0

    def cell(self, text: str, columns: int = 1, rows: int = 1) -> None:
        while self._column in self._above:
            self._column += 1
        row = self.rows[-1]
        repeated = text if is_label(text) and not has_figures(row) else ""
        for offset in range(max(1, min(columns, _WIDEST_SPAN))):
            if text:
                row[self._column] = "" if offset else text
            if rows > 1 and self._column < _WIDEST_SPAN:
                self._above[self._column] = (len(self.rows) + rows - 2, "" if offset else repeated)
            self._column += 1


def is_figure(text: str) -> bool:
    """Years are left out, since they head columns."""
    return bool(_FIGURE.fullmatch(text)) and not _YEAR.fullmatch(text)


def is_label(text: str) -> bool:
    return len(text) <= _LONGEST_LABEL and not is_figure(text)


def has_figures(row: Row) -> bool:
    return any(map(is_figure, row.values()))


def texts(row: Row) -> list[str]:
    return [row[column] for column in sorted(row) if row[column]]


def tabulate(rows: Sequence[Row], header_rows: int | None = None) -> Table:
    """Drops the columns that are empty. Where the file does not mark its header, the cells tell."""
    columns = sorted({column for row in rows for column, text in row.items() if text})
    count = _header_rows(rows, columns) if header_rows is None else header_rows
    cells = []
    for row in rows:
        # A very wide table is not padded, or a few long rows would multiply its size.
        width = bisect_right(columns, max(row, default=-1)) if len(columns) > _WIDEST_SPAN else len(columns)
        cells.append([row.get(column, "") for column in columns[:width]])
    return Table(cells, count)


def sheet_blocks(rows: Sequence[Row]) -> Iterator[str | Table]:
    """A sheet as its titles, tables and notes. Blank rows are given too: they may part two tables."""
    for part in _parts(rows):
        width = max(map(len, part))
        start, end = 0, len(part)
        while start < end and (end == 1 or _is_caption(part[start], width)):
            start += 1
        while end > start + 2 and len(texts(part[end - 1])) == 1 and min(part[end - 1]) <= min(part[start]):
            end -= 1
        yield from (" | ".join(texts(row)) for row in part[:start])
        if start < end:
            yield tabulate(part[start:end])
        yield from (texts(row)[0] for row in part[end:])


def _is_caption(row: Row, width: int) -> bool:
    """A title, or a pair such as "Account: 123", above a table that is much wider."""
    count = len(texts(row))
    if count == 1:
        return width > 1 and (min(row) == 0 or len(row) == width or (len(row) == 1 and width > 2))
    return count == 2 and 0 in row and (2 if 1 in row else 3) * len(row) < width


def _parts(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """A new table starts after a blank row, where labels follow figures and figures follow the labels."""
    part: list[Row] = []
    blank = None  # where in `part` the last blank row was, since the last row of figures
    figures = False
    for index, row in enumerate(rows):
        if not row:
            blank = len(part) if blank is None or len(texts(part[-1] if part else row)) == 1 else blank
            continue
        if has_figures(row):
            figures, blank = True, None
        elif figures and blank is not None and _heads(row, rows[index + 1 : index + 2 + _MOST_HEADER_ROWS]):
            yield part[:blank]
            part, figures, blank = part[blank:], False, None
        part.append(row)
    if part:
        yield part


def _heads(row: Row, below: Sequence[Row]) -> bool:
    data = next(filter(has_figures, below), {})
    named = [column for column, text in data.items() if is_figure(text) and any(map(str.isalnum, row.get(column, "")))]
    return len(texts(row)) > 1 and any(row[column].lower() not in ("n/a", "na", "none", "null") for column in named)


def _header_rows(rows: Sequence[Row], columns: list[int]) -> int:
    first = rows[0]
    figures = sum(map(is_figure, first.values()))
    # Doses and dates head columns too, but then they stand beside a blank corner or above figures of another form.
    if figures and columns[0] in first and all(_same_form(first, row) for row in islice(rows, 1, 2)):
        return 0
    if len(rows) == 1 or max(map(len, first.values())) > _LONGEST_LABEL:
        return 0
    if len(columns) == 2 and first.get(columns[0], "").endswith(":") and not texts(first)[-1].endswith(":"):
        return 0
    count = 1
    while count < min(_MOST_HEADER_ROWS, len(rows) - 1) and all(map(is_label, rows[count].values())):
        unnamed = [column for column in columns[1:] if not any(row.get(column) for row in rows[:count])]
        merged = any(column in rows[count - 1] for column in unnamed)
        if not any(rows[count].get(column) for column in unnamed):
            break
        below = {text for row in rows[count + 1 : count + 6] for column, text in row.items() if column}
        if below & {rows[count].get(column) for column in unnamed} - {""}:  # values recur, and names do not
            break
        if not merged and not any(
            is_figure(row.get(column, "")) for row in rows[count : count + 5] for column in unnamed
        ):
            break
        count += 1
    return count


def _same_form(first: Row, second: Row) -> bool:
    def is_date(text: str) -> bool:
        return bool(re.match(r"\d+([-/.])\d+\1\d+|\d{4}-\d\d", text))

    return all(is_date(text) == is_date(second.get(column, text)) for column, text in first.items() if is_figure(text))
