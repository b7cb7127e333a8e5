"""From cells as they were laid out to a header and its rows."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, repeat

Row = dict[int, str]  # by column; only cells with text, and "" where a merged cell reaches

_FIGURE = re.compile(r"[-−+(<>≤≥~$€£¥ ]{0,4}\d[\d.,'’ :/T()\[\]±%$€£–−-]*")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-–/](?:19|20)?\d\d)?")
_DAY = re.compile(r"\d+([-/.])\d+\1\d+|20\d{6}$|\d\d?[ -]?[^\W\d]{3,9}\.?[ -]?\d\d|[^\W\d]{3,9} \d\d?, \d{4}")
_MOST_HEADER_ROWS = 4
_MOST_LINES = 30  # above a header
_WIDEST_SPAN = 100
_LONGEST_LABEL = 200
_FEW_ROWS = 30  # two longer lists are of one length only if they are one list


@dataclass(frozen=True)
class TextTable:
    rows: list[list[str]]
    header_rows: int


class Placement:
    """Places cells as HTML does. A merged cell is written once, but a label is repeated for each row that it heads."""

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self._above: dict[int, tuple[int, str]] = {}  # column: the last row that a cell reaches, and its text there
        self._column = 0

    def row(self) -> None:
        self._above = {column: cell for column, cell in self._above.items() if cell[0] >= len(self.rows)}
        self.rows.append({column: text for column, (_, text) in self._above.items() if text})
        self._column = 0

    def cell(self, text: str, columns: int = 1, rows: int = 1, start: int | None = None) -> None:
        self._column = max(self._column, start or 0)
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


def tabulate(rows: Sequence[Row], header_rows: int | None = None) -> TextTable:
    """Drops the columns that are empty. Where the file does not mark its header, the cells tell."""
    columns = sorted({column for row in rows for column, text in row.items() if text})
    count = _header_rows(rows, columns) if header_rows is None else header_rows
    cells, blanks = [], repeat("")
    for row in rows:
        # A very wide table is not padded, or a few long rows would multiply its size.
        kept = columns[: bisect_right(columns, max(row, default=-1))] if len(columns) > _WIDEST_SPAN else columns
        cells.append(list(map(row.get, kept, blanks)))
    return TextTable(cells, count)


def sheet_blocks(rows: Sequence[Row], cuts: Sequence[int] = ()) -> Iterator[str | TextTable]:
    """A sheet as its titles, tables and notes. Blank rows are given too: they may part two tables.

    `cuts` are the columns at which the file itself says that a table starts beside another.
    """
    columns = (side for strip in _cut(rows, cuts) for side in _side_by_side(strip))
    for part in (part for column in columns for part in _tables(column)):
        width = max(map(len, part))
        start, end = _lead_in(part), len(part)
        while start < end and (end == 1 or _is_caption(part[start], width)):
            start += 1
        while end > start + 2 and _is_note(part[end - 1], min(part[start]), width):
            end -= 1
        yield from (" | ".join(texts(row)) for row in part[:start])
        if start < end:
            yield tabulate(part[start:end])
        yield from (texts(row)[0] for row in part[end:])


def _tables(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """Tables may stand side by side above or below a wider one."""
    parts = list(_parts(rows))
    if len(parts) == 1:
        return iter(parts)
    return (table for part in parts for side in _side_by_side(part) for table in _parts(side))


def _side_by_side(rows: Sequence[Row]) -> list[Sequence[Row]]:
    """Parts a sheet at the empty columns that have a table of its own on their right. Others only space one table."""
    filled = sorted({column for row in rows for column, text in row.items() if text})
    starts = [column for before, column in pairwise(filled) if column > before + 1]
    if not starts or len(starts) > _WIDEST_SPAN:
        return [rows]
    strips = [[row for row in strip.items() if any(row[1].values())] for strip in _strips(rows, starts)]
    pairs = zip(starts, pairwise(strips), strict=True)
    return _cut(rows, [start for start, (left, right) in pairs if _are_two_tables(dict(left), dict(right))])


def _strips(rows: Sequence[Row], cuts: Sequence[int]) -> list[dict[int, Row]]:
    """The rows of each strip by their number. Each strip's columns count from its cut."""
    strips: list[dict[int, Row]] = [{} for _ in range(len(cuts) + 1)]
    for number, row in enumerate(rows):
        for column, text in row.items():
            strip = bisect_right(cuts, column)
            strips[strip].setdefault(number, {})[column - cuts[strip - 1] if strip else column] = text
    return strips


def _cut(rows: Sequence[Row], cuts: Sequence[int]) -> list[Sequence[Row]]:
    return [spaced(strip) for strip in _strips(rows, cuts)] if cuts else [rows]


def spaced(rows: Mapping[int, Row]) -> list[Row]:
    """Rows in their order. One blank row stands for each run of them, and the first column in use becomes 0."""
    rows = {number: row for number, row in rows.items() if any(row.values())}
    left = min(map(min, rows.values()), default=0)
    listed: list[Row] = []
    for number in sorted(rows):
        listed += [] if number - 1 in rows else [{}]
        listed.append({column - left: text for column, text in rows[number].items()} if left else rows[number])
    return listed


def _are_two_tables(left: dict[int, Row], right: dict[int, Row]) -> bool:
    """The right one must name its own rows. Then either's titles, totals, height or header tell it from the other."""
    one, other = ({n: texts(row) for n, row in side.items() if len(texts(row)) > 1} for side in (left, right))
    if len(one) < 2 or len(other) < 2:
        return False
    keys = [right[number].get(0, "") for number in other]
    if sum(map(_is_name, keys)) < 0.8 * len(keys):
        return False
    (top, head), (other_top, other_head) = (next(iter(side.items())) for side in (one, other))
    bodies = [
        [row for number, row in side.items() if number > first] for side, first in ((left, top), (right, other_top))
    ]
    figures = all(
        any(is_figure(text) and not _is_date(text) for row in body[:20] for text in row.values()) for body in bodies
    )
    if head[0] == other_head[0] or (min(right) < other_top and min(left) < top and figures):
        return True
    unbroken = len(other) > 0.8 * (max(other) - other_top + 1)
    if unbroken and (top != other_top or max(right) > max(left) or max(left) > max(right) + (not figures)):
        return True
    return (
        figures and len(other) <= _FEW_ROWS and all(len({row[0] for row in s.values()}) == len(s) for s in (one, other))
    )


def _is_name(text: str) -> bool:
    """A word, a date or a year, and no figure with a unit or a sign that one is missing."""
    if _is_date(text) or _YEAR.fullmatch(text):
        return True
    figure = re.fullmatch(
        r"\W*(?:[A-Z]{3} )?\W*\d[\d.,]*(?: ?\w{1,3})?|n[./]? ?[ams]\.?|nil|none|null", text, re.IGNORECASE
    )
    return any(map(str.isalpha, text)) and not figure


def _is_caption(row: Row, width: int) -> bool:
    """A title, or a pair such as "Account: 123", above a table that is much wider."""
    count = len(texts(row))
    if count == 1:
        return width > 1 and (min(row) == 0 or len(row) == width or (len(row) == 1 and width > 2))
    return count == 2 and 0 in row and (2 if 1 in row else 3) * len(row) < width


def _lead_in(rows: Sequence[Row]) -> int:
    """How many lines about an account, such as its number and its balance, stand straight above a wider header."""
    for place, header in enumerate(rows[1:_MOST_LINES], 1):
        above, below = rows[:place], rows[place + 1 : place + 4]
        widest, names = max(len(row) for row in above), texts(header)
        if len(names) > max(widest, 2) and below and all(map(is_label, names)) and all(map(has_figures, below[:1])):
            dated = any(_DAY.match(text) for row in below for text in row.values())
            stated = any(re.search(r"\d|:$", text) for row in above for text in row.values())
            headed = all(len(row) > 1 and row.keys() <= header.keys() for row in below[:1])
            plain = all(min(row) == min(header) and all(row.values()) for row in above)  # no stacked header
            plain |= dated and place >= _MOST_HEADER_ROWS  # nor is any stacked so high
            if stated and headed and plain and (dated or len(names) >= 2 * widest):
                return place
    return 0


def _is_note(row: Row, left: int, width: int) -> bool:
    """A lone cell under a table's left edge. In a table of one column, a figure is a row."""
    return len(texts(row)) == 1 and min(row) <= left and (width > 1 or not has_figures(row))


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
    return all(
        _is_date(text) == _is_date(second.get(column, text)) for column, text in first.items() if is_figure(text)
    )


def _is_date(text: str) -> bool:
    return bool(re.match(r"\d+([-/.])\d+\1\d+|\d{4}-\d\d", text))
