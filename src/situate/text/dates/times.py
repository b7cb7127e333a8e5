"""The single dates, months, quarters and years that a question names."""

import re
from calendar import monthrange
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from situate.errors import SituateError
from situate.text.dates.sentence import Sentence
from situate.text.dates.spans import DAY, MONTHS, MONTHS_IN, Span, add_months, around, months

YEAR = r"(?:1[6-9]|20)\d\d"
NTH = r"(\d\d?)(?:st|nd|rd|th)?"
OF_YEAR = rf"(?: (?:, |of |in |- |/ )?({YEAR}))?"
UNIT = "(day|week|month|quarter|year)"
ORDINALS = {"first": 1, "1st": 1, "2nd": 2, "3rd": 3, "4th": 4, "1": 1, "2": 2, "3": 3, "4": 4}
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9}
MONTH = "|".join(MONTHS)
FISCAL = "(?:fiscal|financial|tax|business) year|fiscal|fy"


class DateError(SituateError):
    """A date does not exist, or can be read in two ways."""


class Fiscal(NamedTuple):
    """The day on which a fiscal year starts. It takes its name from the year in which it ends, unless `early`."""

    month: int
    day: int = 1
    early: bool = False


@dataclass
class Time:
    start: int  # its place in the sentence
    end: int
    unit: str
    span: Callable[[int], Span]  # in a given year
    year: int | None = None  # None until it is known
    past: bool = False  # "last March" is over, even in March
    relative: bool = False  # "the year before" counts from another time, if there is one


def find_times(sentence: Sentence, today: date, fiscal_start: Fiscal | None, day_first: bool) -> list[Time]:
    times = [*_fiscal(sentence, today, fiscal_start), *_days(sentence, day_first), *_parts(sentence)]
    times += _relative(sentence, today)
    for match in sentence.take(rf"(?:(?:calendar )?year (?:of )?)?({YEAR})"):
        times.append(_months(match, "year", match[1], 1, 12))
    return sorted(times, key=lambda time: time.start)


def year_after(month: int, day: int) -> Fiscal:
    """The fiscal year that ends on this day. As in Fava, a month over 12 is of the year after the one in its name."""
    early, month = month > 12, (month - 1) % 12 + 1
    return Fiscal(month, day + 1, early) if day < monthrange(2023, month)[1] else Fiscal(month % 12 + 1, 1, early)


def _month(name: str) -> int:
    return MONTHS.index(name) + 1


def _year(text: str | None) -> int | None:
    return int(text) + 2000 * (len(text) == 2) if text else None


def _fixed(match: re.Match[str], unit: str, span: Span, relative: bool = False) -> Time:
    return Time(*match.span(), unit, lambda _: span, span[0].year, relative=relative)


def _months(match: re.Match[str], unit: str, year: str | None, first: int, count: int) -> Time:
    past = match[0].startswith("last ") and unit in ("month", "season")
    return Time(*match.span(), unit, lambda year: months(year, first, count), _year(year), past)


def _day(match: re.Match[str], year: str | None, month: int, first: str, last: str | None = None) -> Time:
    def span(year: int) -> Span:
        return date(year, month, int(first)), date(year, month, int(last or first))

    return Time(*match.span(), "days" if last else "day", span, _year(year))


def _fiscal(sentence: Sentence, today: date, usual: Fiscal | None) -> Iterator[Time]:
    years = rf"({YEAR}|\d\d)(?:[-/]({YEAR}|\d\d))?"
    named = sentence.take(rf"(?:(this|current|last|previous) |({YEAR})(?:[-/](\d+))? )?(?:{FISCAL})(?: ?{years})?")
    if not named:
        return
    edges = sentence.take(
        rf"(start|begin|end)(?:s|ed|ing|ning)? (?:in |on |from )?(?:{NTH} )?({MONTH})(?: {NTH})?{OF_YEAR}"
    )
    edge = edges[0] if edges else None
    fiscal = usual
    if edge and edge[1] != "end":
        fiscal = Fiscal(_month(edge[3]), int(edge[2] or edge[4] or 1), early=True)
    elif edge:
        fiscal = year_after(_month(edge[3]), int(edge[2] or edge[4] or 31))
    for match in named:
        year = _year(match[2] or match[4] or (edge[5] if edge else None))
        if sentence.says(rf"(?:{MONTH}) {YEAR} (?:to|through|-|until)(?: \d+)? (?:{MONTH})|\d+ to \d+") and not edge:
            continue  # the question spells the period out
        if fiscal is None:
            raise DateError('no fiscal year is set: say when it starts, as in "starting April 2023"')
        month, day, early = fiscal
        if year is None:
            year = today.year - (today < date(today.year, month, day)) - (match[1] in ("last", "previous"))
        elif not early and not (match[3] or match[5]) and (month, day) != (1, 1):
            year -= 1
        start = date(year, month, day)
        yield _fixed(match, "year", (start, add_months(start, 12) - DAY))


def _days(sentence: Sentence, day_first: bool) -> Iterator[Time]:
    for match in sentence.take(rf"({YEAR})[-/.](\d\d?)[-/.](\d\d?)"):
        yield _day(match, match[1], int(match[2]), match[3])
    numeric = sentence.take(rf"(\d\d?)([-/.])(\d\d?)\2({YEAR}|\d\d)")
    day_first |= any(match[2] == "." or int(match[1]) > 12 for match in numeric)
    for match in numeric:
        if not day_first and all(int(other[3]) <= 12 for other in numeric) and int(match[1]) != int(match[3]):
            raise DateError(f"{match[0]} may have the day or the month first: write it as in 2024-03-31")
        day, month = (match[1], match[3]) if day_first else (match[3], match[1])
        yield _day(match, match[4], int(month), day)
    until = rf"(?:(?:-| - | to | through | and )(?:the )?{NTH}(?! (?:{MONTH})\b))?"
    for match in sentence.take(rf"({MONTH}) (?:the )?{NTH}{until}{OF_YEAR}"):
        if match[0] == f"{match[1]} {match[2]}" and int(match[2]) >= 19 and not _a_day_is_due(sentence, match):
            raise DateError(f'"{match[0]}" may be a day or a month: write the year in full')
        yield _day(match, match[4], _month(match[1]), match[2], match[3])
    for match in sentence.take(
        rf"(?<!top ){NTH}(?:(?:-| - | to | through | and )(?:the )?{NTH})? (?:of |- )?({MONTH}){OF_YEAR}"
    ):
        yield _day(match, match[4], _month(match[3]), match[1], match[2])


def _a_day_is_due(sentence: Sentence, match: re.Match[str]) -> bool:
    return sentence.says(YEAR) or sentence.before(match.start()).endswith(
        ("on ", "by ", "until ", "since ", "before ", "after ", "as of ", "to ", "and ", "from ")
    )


def _parts(sentence: Sentence) -> Iterator[Time]:
    ordinal, of_year = "|".join(ORDINALS), rf"(?: (?:, |of |in |- |/ )?({YEAR})| of the year)?"
    for match in sentence.take(rf"({YEAR})(?: - | )?([qh])([1-4])(?! (?:of )?{YEAR})"):
        yield _part(match, match[1], match[2], int(match[3]))
    for match in sentence.take(rf"([qh])([1-4])(?:(?: | - | / |)(\d\d|{YEAR})|{of_year})"):
        yield _part(match, match[3] or match[4], match[1], int(match[2]))
    for match in sentence.take(rf"quarter ([1-4]){of_year}"):
        yield _part(match, match[2], "q", int(match[1]))
    of_a_year = rf"(?= (?:of |in )?(?:{YEAR}|(?:last|this|the) year))"
    for match in sentence.take(rf"({ordinal}|final|last(?= \w+{of_a_year})) (quarter|half)(?: year)?{of_year}"):
        yield _part(match, match[3], match[2][0], ORDINALS.get(match[1], 2 if match[2] == "half" else 4))
    for match in sentence.take(rf"(first|last|final) (?:(\d\d?) )?months?{of_a_year}{of_year}"):
        count = int(match[2] or 1)
        yield _months(match, "months", match[3], 1 if match[1] == "first" else 13 - count, count)
    for match in sentence.take(rf"({YEAR})[-/](0?[1-9]|1[0-2])|(0?[1-9]|1[0-2])[-/.]({YEAR})"):
        yield _months(match, "month", match[1] or match[4], int(match[2] or match[3]), 1)
    for match in sentence.take(rf"(?:last |this (?:past )?|month (?:of )?)?({MONTH}){OF_YEAR}"):
        yield _months(match, "month", match[2], _month(match[1]), 1)
    for match in sentence.take(
        rf"(?:last |this )?(spring|summer|autumn|(?<=the )fall|(?<=last )fall|(?<=in )fall){OF_YEAR}"
    ):
        yield _months(match, "season", match[2], SEASONS[match[1]], 3)


def _part(match: re.Match[str], year: str | None, letter: str, number: int) -> Time:
    size = 3 if letter == "q" else 6
    return _months(match, "quarter" if letter == "q" else "half", year, (number - 1) * size + 1, size)


def _relative(sentence: Sentence, today: date) -> Iterator[Time]:
    for match in sentence.take(rf"(last|past|previous|trailing) (\d{{1,3}}) {UNIT}s?|(past) (){UNIT}"):
        count, name = int(match[2] or 1), match[3] or match[6]
        if name not in MONTHS_IN:
            span = (today - (count * (7 if name == "week" else 1) - 1) * DAY, today)
        elif match[1] in ("last", "previous"):
            span = (around(today, name, -count)[0], around(today, name, -1)[1])
        else:
            span = (add_months(today, -count * MONTHS_IN[name]) + DAY, today)
        yield _fixed(match, f"{name}s", span)
    for match in sentence.take(rf"(\d{{1,3}}) {UNIT}s? ago|{UNIT} before last|ago (\d{{1,3}}) {UNIT}s?"):
        name = match[2] or match[3] or match[5]
        yield _fixed(match, name, around(today, name, -int(match[1] or match[4] or 2)))
    for match in sentence.take(rf"(?:previous|prior|preceding) {UNIT}|{UNIT} (?:before|earlier|prior)(?: that)?"):
        name = match[1] or match[2]
        yield _fixed(match, name, around(today, name, -1), relative=True)
    for match in sentence.take(rf"(last|this|current|next) (?:calendar |full )?{UNIT}s?"):
        name = match[2]
        start, end = around(today, name, {"last": -1, "next": 1}.get(match[1], 0))
        yield _fixed(match, name, (start, today if start <= today <= end else end))
    if not sentence.says(rf"{YEAR}|this year"):
        for match in sentence.take("([ymq])(?:td|(?:ear|onth|uarter) to date)"):
            name = {"y": "year", "m": "month", "q": "quarter"}[match[1]]
            yield _fixed(match, name, (around(today, name)[0], today))
    for match in sentence.take("today|yesterday|(?<=to )now|(?<=until )now|(?<=and )now|(?<=till )now"):
        yield _fixed(match, "day", around(today, "day", -(match[0] == "yesterday")))
