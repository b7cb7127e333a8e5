"""The figures in a text, in digits or in English words."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

_UNITS = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth"
_SMALL = {word: n for n, word in enumerate(f"{_UNITS} {_TEENS}".split())}
_SMALL |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_NTH = {word: n for n, word in enumerate(_ORDINALS.split(), 1)}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}

_WORD = "|".join([*_SMALL, *_NTH, *SCALES, "a", "and", "point", "minus"])
_RUN = re.compile(rf"(?ai)\b(?:{_WORD})\b(?:(?:[\s\xa0‐‑-]|(?<=sand|lion),\s)\s?(?:{_WORD})\b)*")
_PRONOUN_BEFORE = re.compile(r"(?i)\b(?:no|the|any|every|some|which|this|that|each)[ -]\Z")
_PRONOUN_AFTER = re.compile(r"(?i) (?:of|another)\b|['’]s")

_CHAIN = re.compile(r"(?:(?<![\w.)\]%])[.·])?\d+(?:[.,·]\d+|[\xa0\u2009\u202f'’]\d{3}(?!\d))*")
_FORMS = [
    re.compile(form)
    for form in (
        r"([1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:[.·](\d+))?",  # 1,200.5 and 1,20,000
        r"(\d*)(?:[.,·](\d+))?",
        r"(\d{1,3}(?:[\xa0\u2009\u202f'’]\d{3})+)(?:[.,·](\d+))?",
        r"([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?",  # 1.200,5
    )
]
_IN_CODE = re.compile(r"(?:[A-Za-z_]|[A-Z][-‐‑])\Z")
_CURRENCY = re.compile(r"\b(?:USD|EUR|GBP|JPY|CHF|CNY|INR|AUD|CAD|RMB|Rs)-?\Z")
# After a word or a figure, a dash joins: "10-20", "mid-1990s". In "-1.4--0.2" the last is a sign again.
_SIGN = re.compile(r"(?:(?<![\w)\]%–-])[-–]|(?<=\d[–-])-|(?<![\d)%])−|(?<![\d)%] )(?<![\d)%])−\s)[$€£¥]?\Z")
_SCALE = re.compile(rf"(?ai)[\s\xa0-]?({'|'.join(SCALES)})\b")
_PERCENT = re.compile(r"(?i)\s?[%％]|[\s-]per\s?cent\b")


class Figure(NamedTuple):
    value: Decimal
    start: int
    end: int
    bare: Decimal  # without its scale: the 1.2 of "1.2 million"
    percent: bool


def numbers(text: str) -> list[tuple[Decimal, int, int]]:
    """Each figure's value, start and end, in order. A sign and a scale belong to it; the digits of "IL-6" are none."""
    return [(figure.value, figure.start, figure.end) for figure in figures(text)]


def figures(text: str) -> list[Figure]:
    found = sorted([*_in_digits(text), *_in_words(text)], key=lambda figure: figure[1])
    return [Figure(value, start, end, bare, bool(_PERCENT.match(text, end))) for value, start, end, bare in found]


def _in_digits(text: str) -> Iterator[tuple[Decimal, int, int, Decimal]]:
    for chain in _CHAIN.finditer(text):
        start, near = chain.start(), max(chain.start() - 5, 0)
        if _IN_CODE.search(text, near, start) and not _CURRENCY.search(text, near, start):
            continue
        sign = _SIGN.search(text, near, start)
        for bare, first, end in _values(chain):
            if sign and first == start:
                bare, first = bare.copy_negate(), sign.start()
            if len(chain[0]) < 40 and (scale := _SCALE.match(text, end)):
                yield bare * SCALES[scale[1].lower()], first, scale.end(), bare
            else:
                yield bare, first, end, bare


def _values(chain: re.Match[str]) -> Iterator[tuple[Decimal, int, int]]:
    """One number, or else the members of a list or a date, such as "1.5,2.5" and "24.12.2020"."""
    for form in _FORMS:
        if parts := form.fullmatch(chain[0]):
            whole = re.sub(r"\D", "", parts[1]) or "0"
            yield Decimal(f"{whole}.{parts[2]}" if parts[2] else whole), *chain.span()
            return
    for member in re.finditer(r"\d+(?:\.\d+)?" if "," in chain[0] else r"\d+", chain[0]):
        yield Decimal(member[0]), chain.start() + member.start(), chain.start() + member.end()


def _in_words(text: str) -> Iterator[tuple[Decimal, int, int, Decimal]]:
    for run in _RUN.finditer(text):
        tokens = list(re.compile("[A-Za-z]+").finditer(text, *run.span()))
        words = [*(token[0].lower() for token in tokens), "", "", ""]
        at = 0
        while at < len(tokens):
            negative = words[at] == "minus"
            whole, after = _spelled(words, at + negative, list(SCALES))
            if whole is None:
                at += 1
                continue
            decimals = []
            if words[after] == "point" and _SMALL.get(words[after + 1], 10) < 10:
                after += 1
                while _SMALL.get(words[after], 10) < 10:
                    decimals.append(str(_SMALL[words[after]]))
                    after += 1
            value = Decimal(f"{'-' * negative}{whole}.{''.join(decimals)}")
            if decimals and words[after] in SCALES:
                value, after = value * SCALES[words[after]], after + 1
            start, end = tokens[at].start(), tokens[after - 1].end()
            if not _is_pronoun(text, start, end) and not (
                text[start - 1 : start].isalpha() or text[end : end + 1].isalpha()
            ):
                yield value, start, end, value / SCALES.get(words[after - 1], 1)
            at = after


def _spelled(words: Sequence[str], at: int, scales: Sequence[str]) -> tuple[int | None, int]:
    """The number that starts at `at` and uses only these scales, and where it ends."""
    if not scales:
        return _below_hundred(words, at)
    *lower, scale = scales
    value, at = (1, at + 1) if words[at] == "a" and words[at + 1] == scale else _spelled(words, at, lower)
    if value is None or words[at] != scale:
        return value, at
    rest, after = _spelled(words, at + 1 + (words[at + 1] == "and"), lower)
    if rest is None or words[after] == scale:  # "between two hundred and three hundred"
        return value * SCALES[scale], at + 1
    return value * SCALES[scale] + rest, after


def _below_hundred(words: Sequence[str], at: int) -> tuple[int | None, int]:
    if words[at] not in _SMALL:
        return None, at
    value, unit = _SMALL[words[at]], _SMALL.get(words[at + 1]) or _NTH.get(words[at + 1], 0)
    if value >= 20 and 0 < unit < 10 and words[at + 1] != "second":  # "a thirty-second pause"
        return value + unit, at + 2
    return value, at + 1


def _is_pronoun(text: str, start: int, end: int) -> bool:
    return text[start:end].lower() == "one" and bool(
        _PRONOUN_BEFORE.search(text, max(start - 7, 0), start) or _PRONOUN_AFTER.match(text, end)
    )
