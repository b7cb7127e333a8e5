"""What each figure of a table stands for: its row, column, section, year and scale."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import PurePath

from situate.figures.language.numbers import Figure, scale_in
from situate.figures.language.words import meanings, split
from situate.figures.program import Cell
from situate.figures.relation import MISSING
from situate.figures.sources.grid import PipeTable
from situate.text.dates.written import read_date

_MOST_HEADER_ROWS = 6
YEAR = re.compile(
    r"(?:\b(?:FY?|fiscal) ?['’]?(\d\d)\d?\b|(?<![\d,.$])((?:19|20)\d\d)(?:[/-]\d\d\b(?![/-]))?\d?(?![\d,]\d))", re.I
)
DERIVED = re.compile(r"change|varia|increase|decrease|growth|%", re.I)
_PERCENT = re.compile(r"%\s*\)?$|^\(?%|\bpercent(?:age)?\b", re.I)
_MONEY = re.compile(r"[$€£]|\d,\d{3}")
_INTRODUCES = re.compile(r"\btables?\b|\bfollow|\bbelow\b|\babove\b|:\s*$", re.I)
_STATED_SCALE = re.compile(r"\bin (?:[\w$€£.]+ ){0,2}(?:thousand|million|billion)s?\b|\([^()\d]{1,60}\)", re.I)


@dataclass(frozen=True, eq=False)
class Spot:
    """A figure with its labels."""

    layout: "Layout"
    row: int
    column: int
    figure: Figure | None
    across: str  # the label of its row
    down: str  # of its column
    section: str = ""

    @property
    def cell(self) -> Cell:
        return Cell(self.layout.table.number, self.row + 1, self.column + 1)

    @property
    def row_name(self) -> str:
        return ": ".join(filter(None, (self.section.rstrip(":"), self.across)))

    @property
    def title(self) -> str:
        return ", ".join(filter(None, (self.row_name, self.down)))


def years_in(text: str) -> set[str]:
    return {f"20{short}" if short else year for short, year in YEAR.findall(text)}


@lru_cache(1 << 12)
def says_total(text: str) -> bool:
    words = split(text[:80])
    return any("total" in names and (not start or end == len(words)) for start, end, names in meanings().find(words))


class Layout:
    def __init__(self, table: PipeTable) -> None:
        self.table = table
        self.body = self._header_end(0)
        self.columns, self.caption = self._header(range(self.body))

    @cached_property
    def spots(self) -> list[Spot]:
        return list(self._spots())

    @cached_property
    def introduction(self) -> str:
        """What says what the table is about: titles, and the sentences that point at it."""
        table = self.table
        paragraphs = f"{table.before}\n{table.after}".split("\n")
        titles = [paragraph for paragraph in paragraphs if len(paragraph.split()) <= 12]
        sentences = [s for p in paragraphs for s in re.split(r"(?<=[a-z)]\.) ", p) if _INTRODUCES.search(s)]
        names = [self.caption, table.heading, table.document.title, PurePath(table.doc).stem]
        return "\n".join([*names, *sentences, *titles])

    def unit(self, spot: Spot) -> str:
        """A percent sign, a scale such as "million", or nothing."""
        assert spot.figure
        if spot.figure.unit:
            return spot.figure.unit
        labels = (spot.across, spot.down)
        inherited = spot.column in self._percent_columns and not re.search(r"\([a-z]{4,}\)$", spot.across)
        if not spot.figure.currency and (inherited or any(map(_PERCENT.search, labels))):
            return "%"
        if scale := scale_in(spot.across):
            return scale
        if re.search(r"\bper\b|\bEPS\b|\b(?:rate|ratio|price)s?\b", " ".join([*labels, spot.section]), re.I):
            return ""
        return scale_in(spot.section) or scale_in(spot.down) or self._scale

    @cached_property
    def _scale(self) -> str:
        return scale_in(self.caption) or scale_in(" ".join(_STATED_SCALE.findall(self.introduction)))

    @cached_property
    def _percent_columns(self) -> set[int]:
        """Accounts write the sign in a column's first row only."""
        rows = self.table.rows
        first = next(filter(self._has_figures, range(self.body, len(rows))), 0)
        signed = (column for column, text in enumerate(rows[first].cells) if "%" in text)
        return {column for column in signed if not any(_MONEY.search(row[column]) for row in rows[first : first + 50])}

    def _has_figures(self, row: int) -> bool:
        cells = self.table.rows[row].cells
        return any(self.table.figure(row, column) and not _is_heading(cells[column]) for column in range(1, len(cells)))

    def _header_end(self, start: int) -> int:
        """Stored text marks one header row. More follow where it has blanks, until the figures begin."""
        rows = self.table.rows
        end = start + 1
        for row in range(end, min(start + _MOST_HEADER_ROWS, len(rows) - 1)):
            if self._has_figures(row):
                return end
            if self._only_headings(row):
                if all(rows[start].cells) and rows[row][0] and not scale_in(rows[row].text):
                    return end
                end = row + 1
        return end if end < len(rows) and any(map(self._has_figures, range(end, len(rows))[:4])) else start + 1

    def _only_headings(self, row: int) -> bool:
        return not self._has_figures(row) and not all(map(MISSING.fullmatch, self.table.rows[row].cells[1:]))

    def _header(self, places: range) -> tuple[list[str], str]:
        """A label for each column, and the words that head them all."""
        width = self.table.width
        rows = [[self.table.rows[place][column] for column in range(width)] for place in places]
        caption = [row[0] for row in rows]
        rows = [["", *(row[1:] if self._is_export else _unstacked(row[1:]))] for row in rows if any(row[1:])]
        parts: list[list[str]] = [[] for _ in range(width)]
        for depth, row in enumerate(rows):
            filled = [column for column, text in enumerate(row) if text]
            others = [other for other in rows if other is not row]
            if len(filled) == 1 and width > 2 and any(other[filled[0]] for other in others):
                text = row[filled[0]]
                if not DERIVED.search(text) or scale_in(text):
                    caption.append(text)
                    if years_in(text) and not any(years_in(" ".join(other)) for other in others):
                        row = ["", *[text] * (width - 1)]
                    elif depth + 1 < len(rows) or sum(map(bool, rows[depth - 1])) > 1:
                        continue
            elif depth + 1 < len(rows):
                row = _spread(row, max(rows[depth + 1 :], key=lambda below: sum(map(bool, below))))
            for column, text in enumerate(row):
                parts[column].append(text)
        names = [" ".join(dict.fromkeys(filter(None, part))) for part in parts]
        return [self.table.rows[places[-1]][0], *names[1:]], " ".join(filter(None, caption))

    @cached_property
    def _is_export(self) -> bool:
        """In a CSV of dated rows, "Name / Payee" is one heading, and stands over no other."""
        cells = (text for row in self.table.rows[1:4] for text in row.cells)
        dated = (re.match(r"20\d{6}$", text) or ((own := read_date(text)) and own.grain == "day") for text in cells)
        return PurePath(self.table.doc).suffix.lower() == ".csv" and any(dated)

    def _spots(self) -> Iterator[Spot]:
        rows, columns = self.table.rows, self.columns
        period = section = ""
        resume = self.body
        for place in range(1, len(rows)):
            row = rows[place]
            if not any(row.cells[1:]):
                dated = years_in(row[0]) and len(re.findall(r"[^\W\d]{3,}", row[0])) <= 4
                period, section = (row[0], "") if dated else (period, row[0])
            elif place < resume:
                continue
            elif (not row[0] or len(set(filter(years_in, row.cells[1:]))) > 1) and self._only_headings(place):
                resume = self._header_end(place)
                again, caption = self._header(range(place, resume))
                if len([name for name in again[1:] if name]) > 1:
                    columns, period, section = again, "", row[0]
                elif years_in(text := " ".join([caption, *again])):
                    columns, period, section = [YEAR.sub("", name) for name in columns], text.strip(), ""
                else:
                    section = text.strip()
            else:
                yield from self._row_spots(place, columns, f"{period} {section}".strip())
                if says_total(row[0]) or not row[0]:
                    section = ""

    def _row_spots(self, place: int, columns: Sequence[str], section: str) -> Iterator[Spot]:
        cells = self.table.rows[place].cells
        figures = {column: self.table.figure(place, column) for column in range(1, len(cells))}
        names = [cells[0]]
        for column, figure in figures.items():
            if figure and not (YEAR.fullmatch(cells[column]) and re.search(r"\byear\b", columns[column], re.I)):
                break
            if not MISSING.fullmatch(cells[column]):
                names.append(cells[column])
        across = " ".join(filter(None, names)) or "Total"
        for column, figure in figures.items():
            if figure and column >= len(names) and not re.fullmatch(r"notes?", columns[column], re.I):
                yield Spot(self, place, column, figure, across, columns[column], section)


def _is_heading(text: str) -> bool:
    return bool(re.fullmatch(r"(?:19|20)\d\d ?(?:\(\w\)|[\d*¹²³]*)|[$€£]?['’]?000", text.strip("*_")))


def _unstacked(names: list[str]) -> list[str]:
    """Our readers join stacked headers with a slash, and give a merged one only over its first column."""
    above: list[str] = []
    whole = []
    for name in names:
        parts = name.split(" / ")
        above = [*above[: max(len(above) - len(parts), 0)], *parts] if name else []
        whole.append(" / ".join(above))
    return whole


def _spread(row: list[str], below: list[str]) -> list[str]:
    """Give a merged header to each column under it. It may stand at the left of them or in their middle."""
    filled = [column for column, text in enumerate(row) if text]
    under = [column for column, text in enumerate(below) if text]
    if len(filled) < 2 or len(under) <= len(filled):
        return row
    size, rest = divmod(len(under), len(filled))
    groups = [under[start : start + size] for start in range(0, len(under), size)]
    spread = list(row)
    if not rest and all(group[0] - 1 <= own <= group[-1] for own, group in zip(filled, groups, strict=True)):
        for own, group in zip(filled, groups, strict=True):
            for column in group:
                spread[column] = row[own]
    else:
        for column in under:
            left = [own for own in filled if own <= column]
            spread[column] = row[left[-1]] if left else ""
    return spread
