"""The pipe tables of a stored text. Rows and columns count from 0 here, and from 1 in programs."""

import hashlib
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import PurePath

from situate.figures.choices import Doubt
from situate.figures.language.numbers import Figure, read_figure
from situate.figures.language.words import fold
from situate.figures.sources.roles import roles
from situate.records import Document
from situate.text.dates.written import NUMERIC, day_order
from situate.text.language import UNKNOWN, detect
from situate.text.quantities import has_decimal_comma
from situate.text.quantities.vocabulary import lowered
from situate.text.struck import blanked

_BLOCK = re.compile(r"(?:^[ \t]*\|.*\n?)+", re.MULTILINE)
_RULE = re.compile(r"[ \t]*\|[ :|]*-[-:| ]*\s*")
_BAR = re.compile(r"(?<!\\)\|")
_FIGURE = re.compile(r"\W{0,4}(?:[A-Z]{1,3}\W{0,3})?\d[\d.,'’\s]*+\W{0,3}[^\W\d]{0,8}\W?")
_EITHER_WAY = re.compile(r"\D*\d{1,3}([.,])(\d{3})\D*")
_ACCOUNT = re.compile(r"(?<![\d./])(?<!\d-)(?!(?:19|20)\d\d\b)\d(?:[ -]?\d){3,}(?![\d/]|[.,]\d)")
COMMA_LANGUAGES = lowered("comma")
_SAMPLE = 500  # cells of a column
_NEAR = 2500  # characters on either side of a table that may introduce it


@dataclass(slots=True)
class Row:
    start: int
    text: str
    cells: list[str]

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def span(self, column: int) -> tuple[int, int]:
        bars = [bar.start() for bar in _BAR.finditer(self.text)] + [len(self.text)]
        if column >= len(self.cells):
            return self.end, self.end
        raw = self.text[bars[column] + 1 : bars[column + 1]]
        start = self.start + bars[column] + 1 + len(raw) - len(raw.lstrip())
        return start, start + len(raw.strip())


@dataclass(frozen=True, eq=False)
class PipeTable:
    doc: str
    document: Document
    number: int  # in its own document, from 1
    rows: list[Row]  # the header too, but not the rule under it
    before: str  # the prose since the last table
    after: str
    picks: Mapping[str, str] = field(default_factory=dict)  # the option that is taken, by the key of a doubt
    doubts: dict[str, Doubt] = field(default_factory=dict, init=False)  # by topic: those that reading it has met

    @cached_property
    def width(self) -> int:
        return max(1, *(len(row.cells) for row in self.rows))

    @cached_property
    def heading(self) -> str:
        return self.section(self.rows[0].start) or ""

    def section(self, offset: int) -> str | None:
        place = bisect_right(self.document.sections, offset, key=lambda section: section.start)
        return self.document.sections[place - 1].title if place else None

    def figure(self, row: int, column: int) -> Figure | None:
        return read_figure(self.rows[row][column], self.commas.get(column, False))

    def cells(self, column: int) -> Iterator[str]:
        return (row.cells[column] for row in islice(self.rows, 1, None) if column < len(row.cells))

    @cached_property
    def account(self) -> str:
        """The number of the account that it is a statement of, from a column that repeats it or a line above."""
        stated = [own for own in self.above if roles(own) & {"account", "balance", "opening", "closing"} == {"account"}]
        for column, name in enumerate(self.rows[0].cells):
            if roles(name) & {"account", "other"} == {"account"} and len(own := set(self.cells(column)) - {""}) == 1:
                stated.insert(0, own.pop())
        numbers = (_ACCOUNT.search(text) for text in stated)
        return next((re.sub(r"\D", "", number[0]) for number in numbers if number), "")

    @cached_property
    def above(self) -> list[str]:
        """The last lines before it, even if they are a small table of their own."""
        start, sections = self.rows[0].start, self.document.sections
        place = bisect_right(sections, start, key=lambda section: section.start)
        since = max(start - _NEAR, sections[place - 1].start if place else 0)
        return self.document.text[since:start].splitlines()[-30:]

    def assumes(self, topic: str, reason: str) -> bool:
        """Notes a doubt that the file cannot settle. True if the topic's second option is taken."""
        home = self.account or str(PurePath(self.doc).parent)
        key = hashlib.sha256(repr((topic, fold(self.rows[0].text), home)).encode()).hexdigest()[:32]
        doubt = self.doubts.setdefault(topic, Doubt(topic, key, f"{PurePath(self.doc).name} does not show {reason}"))
        return self.picks.get(key) == list(doubt.options)[1]

    @cached_property
    def commas(self) -> dict[int, bool]:
        """Each column's decimal mark. One that does not show its own takes the table's."""
        columns = [self._figures(column) for column in range(self.width)]
        own = list(map(has_decimal_comma, columns))
        shown = [comma for comma in own if comma is not None]
        usual = all(shown) if shown else self._unshown_comma(columns)
        return {column: usual if comma is None else comma for column, comma in enumerate(own)}

    def _figures(self, column: int) -> list[str]:
        """The first, and the first that have a point or a comma."""
        first = list(filter(_FIGURE.fullmatch, islice(self.cells(column), _SAMPLE)))
        later = (text for text in islice(self.cells(column), _SAMPLE, None) if "," in text or "." in text)
        return first and first + list(filter(_FIGURE.fullmatch, islice(later, _SAMPLE)))

    def _unshown_comma(self, columns: Sequence[Sequence[str]]) -> bool:
        """For figures such as 1.200. A workbook's are stored with a point, and English has no decimal comma."""
        prose = f"{self.before} {self.after}"
        comma = has_decimal_comma(n for n in re.findall(r"\d[\d.,]*\d", prose) if re.search(r"[.,]\d\d?$", n))
        if comma is not None or PurePath(self.doc).suffix.lower() in (".xlsx", ".xlsm"):
            return bool(comma)
        doubtful = []
        for figures in columns:
            found = list(filter(None, map(_EITHER_WAY.fullmatch, figures)))
            padded = next((own for own in found if own[2].endswith("0")), None)
            if padded and any(re.fullmatch(r"\D*[1-9]\d{0,2}\D*", text) for text in figures):
                return padded[1] == "."  # beside a bare 90, a last decimal of 0 would not have been written
            doubtful += found
        language = detect(f"{prose} {self.rows[0].text}") if doubtful else UNKNOWN
        text = next((own[0] for own in doubtful if own[1] == "." or language in COMMA_LANGUAGES), None)
        return bool(text) and self.assumes("numbers", f"whether {text} has decimals or thousands")

    @cached_property
    def numeric_dates(self) -> list[str]:
        """The cells of each column that has dates such as 03/04/2024."""
        dated = (at for at in range(self.width) if any(map(NUMERIC.fullmatch, islice(self.cells(at), _SAMPLE))))
        return list(dict.fromkeys(text for column in dated for text in self.cells(column)))

    @cached_property
    def day_first(self) -> bool | None:
        """If its dates, or those around it, show the order. No country has both a decimal comma and the month first."""
        around = re.findall(r"\b\d\d?/\d\d?/\d{4}\b", " ".join([*self.above, self.after]))
        orders = day_order(self.numeric_dates), day_order(around)
        return next((own for own in orders if own is not None), any(self.commas.values()) or None)


def tables_in(doc: str, document: Document) -> Iterator[PipeTable]:
    text, standing = document.text, blanked(document.text)
    blocks = list(_BLOCK.finditer(text))
    number = 0
    for place, block in enumerate(blocks):
        lines = block[0].split("\n")
        if not any(map(_RULE.fullmatch, lines[1:5])):
            continue
        rows: list[Row] = []
        start, ruled = block.start(), False
        for line in lines:
            if rows and not ruled and _RULE.fullmatch(line):
                ruled = True
            elif bare := line.strip():
                at = start + line.index("|")
                rows.append(Row(at, bare, _cells(bare if standing is text else standing[at : at + len(bare)])))
            start += len(line) + 1
        since = blocks[place - 1].end() if place else 0
        until = blocks[place + 1].start() if place + 1 < len(blocks) else len(text)
        before = standing[max(since, block.start() - _NEAR) : block.start()]
        after = standing[block.end() : min(until, block.end() + _NEAR)]
        number += 1
        # What leads up to the next table says nothing of this one.
        after = after.rstrip().rpartition("\n\n")[0] if until < len(text) else after
        yield PipeTable(doc, document, number, rows, before, after)


def _cells(line: str) -> list[str]:
    if "\\" not in line:
        return list(map(str.strip, line.removesuffix("|").split("|")[1:]))
    return [part.strip().replace("\\|", "|") for part in _BAR.split(re.sub(r"(?<!\\)\|$", "", line))[1:]]
