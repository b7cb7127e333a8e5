"""A long number in a question, such as a telephone's or an account's, is spaced as the text in scope has it."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from situate.search.lookup import Lookup
from situate.text.passages import content

_GAP = r"[\s./,()\u2010-\u2013-]{0,2}"
_NUMBER = re.compile(rf"(?<![\d.,])\d(?:{_GAP}\d){{6,29}}(?!\d)")
_DECIMAL = re.compile(r"\d+[.,]\d+|.*,\d\d?|.*,\d{3}\.\d+")  # its mark is no mere spacing
_DATES = re.compile(r"(?:\d\d?\D+){2}\d{4}$|(?:1[5-9]|20)\d\d\D+(?:\d\d?\D+\d\d?\b|\d{4}$)")  # or a span of years
NUMBERS = 4  # of a question, at most, are looked for
SAMPLE = 50  # passages that are read for each


def long_numbers(question: str) -> dict[str, str]:
    """The digits of each, by its spelling."""
    found = [number for number in _NUMBER.findall(question) if not (_DECIMAL.fullmatch(number) or _DATES.match(number))]
    return {number: re.sub(r"\D", "", number) for number in found[:NUMBERS]}


def respaced(question: str, lookups: Sequence[Lookup]) -> str:
    """Where the text spaces a number in several ways, all of them are given."""
    spelt = {}
    for typed, digits in long_numbers(question).items():
        forms = _dialled(digits, abroad=f"+{typed}" in question)
        spelt[typed] = " / ".join(sorted({spelling for lookup in lookups for spelling in _spellings(forms, lookup)}))
    return _NUMBER.sub(lambda number: spelt.get(number[0]) or number[0], question)


def _dialled(digits: str, abroad: bool) -> dict[str, str]:
    """Its forms, each with what must stand before it: a telephone's leading 0 takes the place of a country's code."""
    if abroad:
        return dict.fromkeys([digits, *(f"0{digits[code:]}" for code in (1, 2, 3))], "")
    return {digits: ""} | ({digits[1:]: rf"(?<=\+)\d{{1,3}}{_GAP}"} if digits[0] == "0" else {})


def _spellings(forms: Mapping[str, str], lookup: Lookup) -> Iterator[str]:
    for digits, code in forms.items():
        spaced = re.compile(rf"(?<!\d)(?<!\d[.,]){code}{_GAP.join(digits)}(?![.,]?\d)")
        solid = lookup.shelf.vocabulary.containing(lookup.index, digits) if code else []
        for row in np.concatenate([_rows(digits, lookup), *(lookup.term(term).rows for term in solid)])[:SAMPLE]:
            text = content(lookup.shelf.passage(lookup.index, int(row)))
            yield from (found for found in spaced.findall(text) if not _DECIMAL.fullmatch(found))


def _rows(digits: str, lookup: Lookup) -> np.ndarray:
    """Those whose terms can be strung together to give the digits."""
    ends = range(1, len(digits) + 1)
    known = lookup.among({digits[start:end] for end in ends for start in range(end)})
    reaching: dict[int, np.ndarray] = {}  # the rows that can spell so many of the digits
    for end in ends:
        found = [lookup.term(digits[:end]).rows] if digits[:end] in known else []
        for start, rows in reaching.items():
            if digits[start:end] in known:
                found.append(np.intersect1d(rows, lookup.term(digits[start:end]).rows, assume_unique=True))
        reaching[end] = np.unique(np.concatenate([np.zeros(0, np.int32), *found]))
    pointed = [  # groups between points or commas are one term
        term
        for size in range(1, 5)
        for mark in ".,"
        for term in lookup.starting(digits[:size] + mark + digits[size : size + 2])
        if re.sub("[.,]", "", term) == digits
    ]
    return np.concatenate([*(lookup.term(term).rows for term in pointed), reaching[len(digits)]])
