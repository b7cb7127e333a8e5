"""An answer as its column's type: a number with its unit, a date, a yes or a no, or a list."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from situate.records import Answer
from situate.review import quotes
from situate.review.records import Value
from situate.text import quantities
from situate.text.dates.spans import label
from situate.text.dates.written import NO_YEAR, read_dates
from situate.text.language import UNKNOWN, said_yes
from situate.text.sentences import ITEM

LONGEST_DATE = 5  # words
_WORD = re.compile(r"(?:[^\s,;()\[\]|:—–]|(?<=\d):|(?<!\d{4})–)+(?<![.:])")  # 10:30 and 3–9 stay whole


class Found(NamedTuple):
    """A value in a text."""

    start: int
    end: int
    text: str  # as a cell shows it
    value: Value | None  # None where the text says more than a value can: "<5", or 03/04/2024


def typed(answer: Answer, type: str, language: str) -> Answer:
    """A proposal, with its `value`. Evidence that holds no value of the type is only "possibly here"."""
    if answer.status != "answered" or not answer.answer or answer.kind == "computed":
        return answer
    if type == "list":
        said = [claim.text for claim in answer.claims]
        items = [text[item.end() :] for text in said if (item := ITEM.match(text))]
        return replace(answer, value={"names": items if items[1:] else said})
    if type == "yesno":
        yes = said_yes(answer.answer)
        return _unsure(answer, "yes or no") if yes is None else replace(answer, value={"yes": yes})
    if type not in FINDERS:
        return answer
    quoted = list(FINDERS[type](quotes.marked(answer.hits[0]).text, language))
    if answer.kind == "text":
        read = list(FINDERS[type](answer.answer, language))
    else:  # in English the reader has judged these values, and found none sure
        read = quoted if len(quoted) == 1 and language not in ("en", UNKNOWN) else []
    if len(read) != 1:  # several are a range, or one for each group
        return answer if read else _unsure(answer, f"single {type}")
    found = next((own for own in quoted if _extends(own, read[0])), read[0])
    claims = tuple(replace(claim, text=found.text, cites=(0,)) for claim in answer.claims[:1])
    return replace(answer, kind="text", answer=found.text, value=found.value, claims=claims)


def shown(answer: Answer, type: str) -> str:
    """What the table shows of a proposal."""
    value = answer.value or {}
    if "yes" in value:
        return "Yes" if value["yes"] else "No"
    if type == "list" and answer.kind != "computed" and value.get("names"):
        return "\n".join(value["names"])
    return answer.answer or ""


def numbers(text: str, language: str) -> Iterator[Found]:
    for found in quantities.find(text, language):
        yield Found(found.start, found.end, " ".join(text[found.start : found.end].split()), number(found))


def number(quantity: quantities.Quantity) -> dict[str, str] | None:
    if quantity.bound or quantity.other is not None:
        return None
    return {"number": f"{quantity.value:f}"} | ({"unit": quantity.unit} if quantity.unit else {})


def dates(text: str, language: str, day_first: bool | None = None) -> Iterator[Found]:
    """From left to right, the longest run of words that is a date with its year."""
    words, first = list(_WORD.finditer(text)), 0
    if day_first is None and language not in ("en", UNKNOWN):
        day_first = True
    measured = {found.numeral[0] for found in quantities.find(text, language) if found.unit}
    while first < len(words):
        for last in range(min(first + LONGEST_DATE, len(words)) - 1, first - 1, -1):
            start, end = words[first].start(), words[last].end()
            run = [word[0] for word in words[first : last + 1]]
            (date,), either_way = read_dates([" ".join(run)], day_first)
            if not date or date.day.year == NO_YEAR or (date.grain == "year" and start in measured):
                continue
            if all(_tells(run, edge, date, day_first) for edge in (0, -1)):
                said = text[start:end] if either_way else label(date.day, date.grain)
                yield Found(start, end, said, None if either_way else {"date": said})
                first = last
                break
        first += 1


def _tells(run: list[str], edge: int, date: object, day_first: bool | None) -> bool:
    """Whether the word at one end of a run is needed for its date."""
    rest = run[1:] if edge == 0 else run[:-1]
    return read_dates([" ".join(rest)], day_first)[0] != [date]


def _extends(own: Found, said: Found) -> bool:
    """Whether the quote has the reader's value, perhaps with the unit or the bound that the reader dropped."""
    return said.text in own.text if not (own.value and said.value) else said.value.items() <= own.value.items()


def _unsure(answer: Answer, wanted: str) -> Answer:
    reason = f"no {wanted} could be read from this passage, though it may hold the answer"
    return replace(answer, status="unclear", answer=None, claims=(), reason=reason)


FINDERS: dict[str, Callable[[str, str], Iterator[Found]]] = {"number": numbers, "date": dates}
