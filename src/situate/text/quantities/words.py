"""Numbers in words, as text2num reads them."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from text_to_num import find_numbers

from situate.text.quantities.digits import Numeral
from situate.text.quantities.vocabulary import SCALES, TABLES, listed, lowered, one_of

LANGUAGES = ("en", "de", "es", "fr", "it", "pt", "nl", "da")
_WORD = re.compile(r"(?<!\w)[^\W\d_]+(?!\w)")
_GAP = re.compile(r"[\s‐‑-]\s?")
_VAGUE, _FRACTIONS = lowered("vague"), lowered("fractions")
_PRONOUN_BEFORE = re.compile(rf"(?i)\b(?:{one_of(listed('before_pronoun'))})[ -]\Z")
_PRONOUN_AFTER = re.compile(rf"(?i) (?:{one_of(listed('after_pronoun'))})\b|['’]s")


class _Token(NamedTuple):
    word: str

    def text(self) -> str:
        return self.word

    def nt_separated(self, _: object) -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return self.word == "second"  # "a thirty-second pause"


def in_words(text: str, language: str) -> Iterator[Numeral]:
    """A language that text2num lacks is read as English."""
    language = language if language in LANGUAGES else "en"
    for run in _runs(text):
        words, first = [word[0].lower() for word in run], 0
        while first < len(words):
            last = _end(words, first, language)
            if last > first and _is_meant(words, first, last):
                start, end, value = run[first].start(), run[last - 1].end(), _value(tuple(words[first:last]), language)
                if value is not None and not _is_pronoun(text, start, end):
                    yield Numeral(value, start, end, scale=SCALES.get(words[last - 1], 1) if last > first + 1 else 1)
            first = max(last, first + 1)


def _runs(text: str) -> Iterator[list[re.Match[str]]]:
    """Words with nothing but spaces and hyphens between them, or a comma after a scale."""
    run: list[re.Match[str]] = []
    for word in _WORD.finditer(text):
        if run:
            end = run[-1].end()
            end += text[end] == "," and SCALES.get(run[-1][0].lower(), 0) >= 1000
            if not _GAP.fullmatch(text, end, word.start()):
                yield run
                run = []
        run.append(word)
    yield run


def _end(words: Sequence[str], first: int, language: str) -> int:
    """Of the longest number that starts here. It may step over one word, such as "and"."""
    if _value((words[first],), language) is None:
        return first
    end = joint = first + 1
    while more := [
        longer
        for longer in (end + 1, end + 2)
        if longer <= len(words) and _value(tuple(words[first:longer]), language) is not None
    ]:
        joint, end = end if more[0] > end + 1 else joint, more[0]
    # In "between two hundred and three hundred", the last scale shows that "and" parts two numbers.
    return joint if end < len(words) and words[end] in SCALES and words[end] == words[joint - 1] else end


@lru_cache(1 << 14)
def _value(words: tuple[str, ...], language: str) -> Decimal | None:
    """If all the words are one number. An ordinal alone is none."""
    if words[1:] and words[0] in _VAGUE and words[1] not in SCALES:  # "a five-day week"
        return None
    if "trillion" in words[1:]:  # which text2num lacks
        at = words.index("trillion", 1)
        rest = words[at + 1 + (words[at + 1 : at + 2] == ("and",) != words[at + 1 :]) :]
        high, low = _value(words[:at], language), _value(rest, language) if rest else 0
        return None if high is None or low is None else high * SCALES["trillion"] + low
    tokens = [TABLES["ones"].get(language, {}).get(words[0], words[0]), *words[1:]]
    found = find_numbers([_Token(word) for word in tokens], language, 0)
    if len(found) != 1 or (found[0].start, found[0].end) != (0, len(words)) or (found[0].is_ordinal and not words[1:]):
        return None
    digits = re.match(r"\d+(?:[.,]\d+)?", found[0].text)
    return Decimal(digits[0].replace(",", ".")) if digits else None


def _is_meant(words: Sequence[str], first: int, last: int) -> bool:
    """Not so "hundreds" or "two thirds"."""
    following = words[last] if last < len(words) else ""
    alone = last == first + 1 and words[first] in _VAGUE and not (following in SCALES and words[first] not in SCALES)
    return not alone and following not in _FRACTIONS and not (last > first + 1 and words[last - 1] in _FRACTIONS)


def _is_pronoun(text: str, start: int, end: int) -> bool:
    return text[start:end].lower() == "one" and bool(
        _PRONOUN_BEFORE.search(text, max(start - 7, 0), start) or _PRONOUN_AFTER.match(text, end)
    )
