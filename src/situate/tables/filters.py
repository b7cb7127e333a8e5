"""The conditions that a question puts on the rows of a list: values, periods and bounds."""

import operator
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from situate.tables.matching import Doubt
from situate.tables.sheet import Date, Sheet
from situate.tables.vocabulary import DAYS, GRAMMAR, LIGHT, MONTHS, QUARTERS, is_year, term, tokens

_BOUNDS = {
    "above": (operator.gt, r"over|above|exceeding|(?:more|greater|higher|larger) than"),
    "below": (operator.lt, r"under|below|(?:less|fewer|lower|smaller) than"),
    "at least": (operator.ge, r"at least"),
    "at most": (operator.le, r"at most|up to"),
}
_NEGATIONS = {"not", "excluding", "except", "outside", "without"}
_OPEN_ENDED = {"to", "through", "by"}
_RANGE = {"to", "through", "until"}
_LONGEST_VALUE = 8  # words


@dataclass(frozen=True)
class Filter:
    """Passes the rows whose cell in `column` is one of `cells`."""

    column: int
    cells: frozenset[str]
    words: str
    dated: bool = False
    parts: tuple["Filter", ...] = ()  # one for each value or period that the question names
    order: tuple[int, ...] = ()  # of a period


class Words:
    """A question's words, each of which is used once."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self.terms = [term(word) for word in words]
        self.all = frozenset(self.terms)
        self.used: set[int] = set()

    def unused(self) -> list[str]:
        return [word for at, word in enumerate(self.words) if at not in self.used]

    def left(self) -> frozenset[str]:
        return frozenset(map(term, self.unused()))


def filters_in(sheet: Sheet, words: Words) -> list[Filter]:
    return [*_bounds(sheet, words), *_values(sheet, words), *_periods(sheet, words)]


def _bounds(sheet: Sheet, words: Words) -> Iterator[Filter]:
    for at, word in enumerate(words.words):
        if not word.lstrip("-")[0].isdigit() or not sheet.numeric:
            continue
        for name, (passes, pattern) in _BOUNDS.items():
            if not (match := re.search(rf"\b(?:{pattern})$", " ".join(words.words[:at]))):
                continue
            start = at - len(match[0].split())
            near = [*words.terms[at + 1 : at + 2], *words.terms[:start][::-1]]
            named = [c for stem in near for c in sheet.numeric if stem in sheet.names[c].terms]
            if (not named and len(sheet.numeric) > 1) or (is_year(word) and match[0] in ("over", "up to")):
                continue
            column, bound, table = (named or sheet.numeric)[0], Decimal(word.replace(",", "")), sheet.layout.table
            figures = {table.rows[row][column]: table.figure(row, column) for row in sheet.rows}
            cells = (text for text, f in figures.items() if f and not f.dash and passes(f.value, bound))
            words.used.update(range(start, at + 1))
            yield Filter(column, frozenset(cells), f"{sheet.names[column].text} is {name} {bound}")


def _values(sheet: Sheet, words: Words) -> Iterator[Filter]:
    index = _index(sheet, words)
    named: dict[int, list[tuple[int, Filter]]] = {}
    for size in range(_LONGEST_VALUE, 0, -1):
        for at in range(len(words.terms) - size + 1):
            span = range(at, at + size)
            if words.used.intersection(span) or not (columns := index.get(tuple(words.terms[at : at + size]))):
                continue
            beside = set(words.terms[max(at - 3, 0) : at] + words.terms[at + size : at + size + 1])
            headed = [column for column in columns if sheet.names[column].terms & beside]
            if not headed and all(stem in GRAMMAR | LIGHT or stem[0].isdigit() for stem in words.terms[at : at + size]):
                continue
            column, *others = headed or list(columns)
            if others:
                names = " or ".join(repr(sheet.names[c].text) for c in (column, *others))
                raise Doubt(f"{min(columns[column])!r} is in more than one column: name {names}")
            cells = _as_spelled(columns[column], words.words[at : at + size])
            words.used.update(span)
            part = Filter(column, cells, f"{sheet.names[column].text} is {min(cells)}")
            named.setdefault(column, []).append((at, part))
    for column, placed in named.items():
        placed.sort(key=lambda pair: pair[0])
        parts = tuple(part for _, part in placed)
        cells = frozenset().union(*(part.cells for part in parts))
        names = " or ".join(min(part.cells) for part in parts)
        if (negation := _negation(sheet, words, column, placed[0][0])) is not None:
            words.used.add(negation)
            yield Filter(column, frozenset(sheet.values(column)) - cells, f"{sheet.names[column].text} is not {names}")
        else:
            yield Filter(column, cells, f"{sheet.names[column].text} is {names}", parts=parts)


def _as_spelled(cells: set[str], words: list[str]) -> frozenset[str]:
    """ "Account" and "Accounting" have one stem, and are two values."""
    return frozenset([text for text in cells if [w for w in tokens(text) if w != ","] == words] or cells)


def _negation(sheet: Sheet, words: Words, column: int, at: int) -> int | None:
    for before in range(at - 1, -1, -1):
        if words.words[before] in _NEGATIONS:
            return before
        if words.terms[before] not in GRAMMAR | sheet.names[column].terms:
            break
    return None


def _index(sheet: Sheet, words: Words) -> dict[tuple[str, ...], dict[int, set[str]]]:
    """The values that the question may name, by their terms and then by column."""
    index: dict[tuple[str, ...], dict[int, set[str]]] = {}
    # Stemming every value of a long sheet is slow, and most share no word with the question.
    starts = {word[:3] for word in words.words + words.terms}
    for column in range(len(sheet.names)):
        if column in sheet.numeric or sheet.dates(column):
            continue
        for text in sheet.values(column):
            if len(text) < 100 and all(w[:3] in starts for w in re.findall(r"[^\W\d_]{2,}|\d+", text.lower())):
                key = tuple(map(term, tokens(text)))
                for form in {key, tuple(stem for stem in key if stem != ",")}:
                    index.setdefault(form, {}).setdefault(column, set()).add(text)
    return index


def _periods(sheet: Sheet, words: Words) -> Iterator[Filter]:
    free = [(at, stem) for at, stem in enumerate(words.terms) if at not in words.used]
    years: list[tuple[int, tuple[int, ...]]] = [(at, (int(stem),)) for at, stem in free if is_year(stem)]
    months = [(at, span) for at, stem in free if (span := _months(stem))]
    days: list[tuple[int, tuple[int, ...]]] = [(at, (DAYS.index(stem) + 1,)) for at, stem in free if stem in DAYS]
    if sum(len(named) > 1 for named in (years, months, days)) > 1:
        return  # "November 2023 to February 2024" is no product of years and months: its words stay unknown
    places = [at for at, _ in years + months + days]
    single = max(map(len, (years, months, days))) == 1
    if single and _OPEN_ENDED.intersection(words.words[: min(places)][-1:]):
        return
    for part, named in enumerate((years, months, days)):
        columns = [c for c in range(len(sheet.names)) if named and _has(sheet.dates(c), part)]
        columns = [c for c in columns if (sheet.names[c].core - {term("date")}) & words.all] or columns
        if len(columns) > 1:
            raise Doubt(f"more than one column has dates: name {' or '.join(sheet.names[c].text for c in columns)}")
        if not columns:
            continue
        dates, name = sheet.dates(columns[0]), sheet.names[columns[0]].text
        parts = []
        for at, span in named:
            cells = frozenset(text for text, date in dates.items() if date[part] in span)
            if not cells:
                raise Doubt(f"no row is dated in {_shown(words, at)}")
            parts.append(Filter(columns[0], cells, f"{name} is in {_shown(words, at)}", True, order=span))
        first, last = named[0][0], named[-1][0]
        ranged = len(named) == 2 and (_RANGE & set(words.words[first:last]) or "between" in words.words[:first])
        wanted = [number for _, span in named for number in span]
        if ranged and part and wanted[0] > wanted[-1]:
            continue
        passed = range(min(wanted), max(wanted) + 1) if ranged else wanted
        words.used.update(at for at, _ in named)
        told = (" to " if ranged else " or ").join(_shown(words, at) for at, _ in named)
        cells = frozenset(text for text, date in dates.items() if date[part] in passed)
        yield Filter(columns[0], cells, f"{name} is in {told}", True, tuple(parts))


def _shown(words: Words, at: int) -> str:
    return words.terms[at].replace("§", "day ").capitalize()


def _has(dates: dict[str, Date], part: int) -> bool:
    return bool(dates) and all(date[part] for date in dates.values())


def _months(stem: str) -> tuple[int, ...]:
    if stem in QUARTERS:
        return tuple(range(3 * QUARTERS.index(stem) + 1, 3 * QUARTERS.index(stem) + 4))
    return (MONTHS.index(stem) + 1,) if stem in MONTHS else ()
