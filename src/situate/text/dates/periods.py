"""Times put together as periods: ranges, open ends, and years that are said once or not at all."""

from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from situate.text.dates.sentence import Sentence, whole
from situate.text.dates.spans import DAY, MONTHS_IN, Span, add_months, around
from situate.text.dates.times import DateError, Fiscal, Time, find_times

EDGE = "(?: the)?(?: (?:very )?(?:end|close|start|beginning)(?: of)?)?(?: the)?"
RANGE = f"(?:to|through|thru|until|till|til|up to(?: and including)?|up until|-){EDGE}"
ENDED = (
    r"(?<!per )(?:([1-9]\d?) )?(day|week|month|quarter|half year|year)s? "
    "(?:ended|ending|(?:(?<=months )|(?<=the year ))to)(?: on| in| at)?(?: the)?"
)
SINCE = "(?:since|starting|beginning)(?: in| from| on| with)?|(?:since|from)(?: the)? (?:start|beginning)(?: of)?"


@dataclass(frozen=True)
class Period:
    place: int
    start: date | None
    end: date | None
    point: bool = False  # "at the end of March" is a moment: a balance has one, and a total has none
    ends: tuple["Period", ...] = ()  # "from 2022 to 2023" is two periods in a comparison


def find_periods(sentence: Sentence, today: date, last: date, fiscal: Fiscal | None, day_first: bool) -> list[Period]:
    """`last` is the latest date of the rows, and `fiscal` says when their fiscal year starts."""
    anchor = min(today, around(last, "year")[1])  # "March" is of the last year that the rows reach
    try:
        times = _merge_years(sentence, find_times(sentence, today, fiscal, day_first))
        ranges = [_is_range(sentence, first, second) for first, second in pairwise(times)]
        spans = _spans(times, ranges, anchor)
    except (ValueError, OverflowError):
        raise DateError("the question has a date that does not exist: check the day and the month") from None
    periods: list[Period] = []
    for index, (time, span) in enumerate(zip(times, spans, strict=True)):
        if index and ranges[index - 1]:
            if periods[-1].ends:
                raise DateError("a period has more than two ends: name its first and its last")
            periods[-1] = _range(sentence, periods[-1], time, span)
        elif index < len(ranges) and ranges[index]:
            edge = sentence.take_before(time.start, "(end|close|start|beginning)(?: of)?(?: the)?")
            periods.append(_edge(time, span, edge[1]) if edge else Period(time.start, *span))
        else:
            periods.append(_qualified(sentence, time, span, today))
    if sentence.take("so far|thus far|(?:year )?to date|ytd") and last > today:
        periods = [replace(p, end=min(p.end or today, today)) for p in periods or [Period(0, None, None)]]
    if any(period.start and period.end and period.start > period.end for period in periods):
        raise DateError("the period ends before it starts: check the dates")
    return periods


def _between(sentence: Sentence, first: Time, second: Time) -> str:
    return sentence.text[first.end : second.start].strip()


def _is_range(sentence: Sentence, first: Time, second: Time) -> bool:
    between = whole(f"between{EDGE}(?= $)").search(sentence.before(first.start))
    if not whole(f"{RANGE}|and{EDGE}" if between else RANGE).fullmatch(_between(sentence, first, second)):
        return False
    sentence.cross(first.end + 1, second.start - 1)
    return True


def _merge_years(sentence: Sentence, times: list[Time]) -> list[Time]:
    """In "March of last year" and "in 2023, what did March cost", the year is no period of its own."""
    spent = set()
    for first, second in pairwise(times):
        year, part = (first, second) if first.unit == "year" else (second, first)
        words = _between(sentence, first, second)
        if year.unit != "year" or year.year is None or part.year or year.start in spent:
            continue
        if not whole(f"{RANGE}|and|or|as").fullmatch(words) and not whole("than|vs|versus|compared").search(words):
            if year.span(year.year)[0].month != 1:
                raise DateError("a part of a fiscal year is not understood: give its first and last month")
            part.year = year.year
            spent.add(year.start)
    return [time for time in times if time.start not in spent]


def _spans(times: list[Time], ranges: list[bool], anchor: date) -> list[Span]:
    stated = [time.year for time in times if time.year and not time.relative]
    spans: list[Span] = []
    for index in reversed(range(len(times))):
        time = times[index]
        following = spans[0][0].year if spans and not times[index + 1].relative else None
        year = time.year or following or (stated[-1] if stated else _latest(time, anchor))
        span = time.span(year)
        if not time.year and spans and ranges[index] and span[0] > spans[0][1]:
            span = time.span(year - 1)  # November to February 2024
        spans.insert(0, span)
    for index, time in enumerate(times[1:], 1):
        if not time.year and ranges[index - 1] and spans[index][1] < spans[index - 1][0]:
            spans[index] = time.span(spans[index][0].year + 1)  # November 2023 to February
        if time.relative:
            spans[index] = _earlier(spans[index - 1], time.unit)
    return spans


def _latest(time: Time, anchor: date) -> int:
    return anchor.year - (time.span(anchor.year)[time.past] > anchor)


def preceding(start: date, end: date, yearly: bool) -> Span | None:
    """The same days a year before, or else the whole months before these. None for any other span."""
    count = (end.year - start.year) * 12 + end.month - start.month + 1
    if yearly:
        return _earlier((start, end), "year") if count <= 12 else None
    return (add_months(start, -count), start - DAY) if start.day == (end + DAY).day == 1 else None


def _earlier(span: Span, unit: str) -> Span:
    if unit not in MONTHS_IN:
        return around(span[0], unit, -1)
    return add_months(span[0], -MONTHS_IN[unit]), add_months(span[1] + DAY, -MONTHS_IN[unit]) - DAY


def _range(sentence: Sentence, first: Period, time: Time, span: Span) -> Period:
    edge = whole("(end|close|start|beginning)(?: of)?(?: the)?(?= $)").search(sentence.before(time.start))
    last = _edge(time, span, edge[1]) if edge else Period(time.start, *span)
    start = first.end + DAY if first.point and first.end else first.start
    return Period(first.place, start, last.end, ends=(first, last))


def _edge(time: Time, span: Span, word: str) -> Period:
    return Period(time.start, None, span[0] - DAY if word in ("start", "beginning") else span[1], point=True)


def _qualified(sentence: Sentence, time: Time, span: Span, today: date) -> Period:
    start, end = span
    if time.unit == "day" and sentence.take_before(time.start, "week (?:of|starting|beginning|commencing)(?: the)?"):
        return Period(time.start, start, start + 6 * DAY)
    if length := sentence.take_before(time.start, ENDED):
        count, unit = int(length[1] or 1), length[2]
        months = 6 if unit == "half year" else MONTHS_IN.get(unit)
        first = (
            add_months(end + DAY, -count * months) if months else end + DAY - count * (7 if unit == "week" else 1) * DAY
        )
        return Period(time.start, first, end)
    onward = whole("onwards?|forwards?|on$").match(sentence.text, time.end + 1)
    if onward:
        sentence.cross(*onward.span())
    if sentence.take_before(time.start, "after|since(?: the)? end(?: of)?"):
        return Period(time.start, end + DAY, max(today, end + DAY))
    if sentence.take_before(time.start, f"(?:{SINCE})(?: the)?") or onward:
        return Period(time.start, start, max(today, start))
    if sentence.take_before(time.start, "(?:before|prior to)(?: the)?"):
        return Period(time.start, None, start - DAY)
    until = "until|till|til|up to(?: and including)?|up until|through|thru|as of|as at"
    if sentence.take_before(time.start, f"(?:{until}|by(?=(?: the)? end)){EDGE.replace('|start|beginning', '')}"):
        return Period(time.start, None, end)
    if edge := sentence.take_before(time.start, "(?:year |month )?(end|close|start|beginning)(?: of)?(?: the)?"):
        return _edge(time, span, edge[1])
    if sentence.take("(?:year|month|quarter) end|end of (?:the )?(?:year|month|day)"):
        return _edge(time, span, "end")
    if sentence.take_before(time.start, "by"):
        return Period(time.start, None, end)
    return Period(time.start, start, end)
