"""A table seen as a list of records: a row for each thing, and a column for each fact about it."""

import re
from functools import cached_property

from situate.tables.layout import Layout
from situate.tables.vocabulary import DAYS, MONTHS, Label, is_year, label, term, tokens

Date = tuple[int | None, int | None, int | None]  # year, month and day

_TOTAL_ROW = re.compile(
    r"[*_]*(?:(?:grand |sub-? ?)?totals?|sum|average|summe|gesamt)[:*_]*|.{1,40} (?:sub)?total", re.I
)
_TOTAL_WORD = re.compile("total|sum|average|gesamt")
_IDENTIFIER = re.compile(r"\b(?:id|no|nr|code|zip|phone|year|notes?)\b|#|_id$", re.I)
_ISO = re.compile(r"(\d{4})[-/](\d\d)(?:[-/](\d\d))?(?:[ T].*)?")
_NUMERIC_DATE = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?: .*)?")
_SAMPLE = 200
_LONG = 30  # rows


class Sheet:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.names: list[Label] = [label(name) for name in layout.columns]
        self._values: dict[int, list[str]] = {}
        self._dates: dict[int, dict[str, Date]] = {}

    @cached_property
    def rows(self) -> list[int]:
        """The records, without rows of totals and headers that a new page repeats."""
        rows = self.layout.table.rows
        return [
            place
            for place in range(self.layout.body, len(rows))
            if any(cells := rows[place].cells) and cells != rows[0].cells and not self._is_total(cells)
        ]

    def _is_total(self, cells: list[str]) -> bool:
        if not _TOTAL_WORD.search(" ".join(cells[:3]).lower()):
            return False
        first = next(filter(None, cells))
        if any(_TOTAL_ROW.fullmatch(text) for text in cells[:3] if len(text) < 50):
            return True
        return first.lower().startswith(("total ", "subtotal ")) and (len(cells) < 3 or not all(cells))

    @cached_property
    def is_list(self) -> bool:
        """Not so a statement, whose rows are sections, parts and totals of each other."""
        if len(self.rows) < 2 or not self.names[0].text:
            return False
        rows = [self.layout.table.rows[place] for place in self.rows]
        if self.repeats or self._has_sections:
            return self.repeats
        totals = any(re.match(r"(?:total|net|gross|balance)\b", row[0], re.I) or not row[0] for row in rows)
        return not totals and (self.is_data or not any(name.years for name in self.names))

    @cached_property
    def _has_sections(self) -> bool:
        """In a long list, a few rows with nothing but a first cell are records with gaps."""
        rows = [self.layout.table.rows[place] for place in self.rows]
        named = {row[0] for row in rows if any(row.cells[1:])}
        return len(self.names) > 1 and sum(row[0] not in named for row in rows) > len(rows) / _LONG

    @cached_property
    def totals(self) -> int:
        """How many rows of totals are left out."""
        return sum(any(row.cells) and self._is_total(row.cells) for row in self.layout.table.rows[self.layout.body :])

    @cached_property
    def is_data(self) -> bool:
        """A long table, or one that is all there is, as in a spreadsheet."""
        table = self.layout.table
        return len(self.rows) >= _LONG or len((table.before + table.after).split()) < 12

    @cached_property
    def repeats(self) -> bool:
        """Whether rows are told apart by more than their first cell, so that a name picks out many of them."""
        if not self.is_data or self.layout.body > 1 or self._has_sections or any(name.years for name in self.names):
            return False
        return any(len(self.values(c)) < len(self.rows) for c in range(len(self.names)) if c not in self.numeric)

    @cached_property
    def numeric(self) -> list[int]:
        table, found = self.layout.table, []
        for column, name in enumerate(self.names):
            filled = [row for row in self.rows[:_SAMPLE] if table.rows[row][column]]
            figures = sum(bool(table.figure(row, column)) for row in filled)
            if figures > len(filled) / 2 and not _IDENTIFIER.search(name.text):
                found.append(column)
        return found

    @cached_property
    def keys(self) -> list[int]:
        """The columns with another value in every row, whose names therefore name the rows."""
        others = (column for column in range(len(self.names)) if column not in self.numeric)
        return [column for column in others if len(self.values(column)) == len(self.rows) and not self.dates(column)]

    def values(self, column: int) -> list[str]:
        if column not in self._values:
            rows = self.layout.table.rows
            self._values[column] = list(dict.fromkeys(rows[row][column] for row in self.rows))
        return self._values[column]

    def dates(self, column: int) -> dict[str, Date]:
        """The date of each value. Empty unless every value is one."""
        if column not in self._dates:
            self._dates[column] = {} if column in self.numeric else _dates(list(filter(None, self.values(column))))
        return self._dates[column]


def _dates(values: list[str]) -> dict[str, Date]:
    dates: dict[str, Date] = {}
    if values and _NUMERIC_DATE.fullmatch(values[0]):
        found = [match for match in map(_NUMERIC_DATE.fullmatch, values) if match]
        # 03/04/2024 has a month only if some other date shows which part is the day.
        fits = [part for part in (1, 2) if all(int(match[part]) <= 12 for match in found)]
        for match in found if len(found) == len(values) else ():
            month, day = (int(match[fits[0]]), int(match[3 - fits[0]])) if len(fits) == 1 else (None, None)
            dates[match[0]] = int(match[3]), month, day
        return dates
    for value in values:
        if not (date := _date(value)):
            return {}
        dates[value] = date
    return dates


def _date(value: str) -> Date | None:
    if match := _ISO.fullmatch(value):
        return int(match[1]), int(match[2]), int(match[3]) if match[3] else None
    words = [term(word) for word in tokens(value[:40]) if word != ","]
    years = [int(word) for word in words if is_year(word)]
    months = [MONTHS.index(word) + 1 for word in words if word in MONTHS]
    days = [DAYS.index(word) + 1 for word in words if word in DAYS]
    if not words or len(years + months + days) < len(words) or max(map(len, (years, months, days))) > 1:
        return None
    return min(years, default=None), min(months, default=None), min(days, default=None)
