"""The number in a cell, and the scale that a label gives it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

_CURRENCY = re.compile(
    r"(?:US|NZ|HK|[ACSR])?\$|[€£¥₹₩₽]|(?<![A-Za-z])(?:USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|SEK|NOK|DKK)(?![A-Za-z])"
)
# "12 (5)" is left alone: with the space, it may as well be a mean and its deviation.
_NOTE = re.compile(r"(?<=[\d)%])(?:\(\d\)| ?\([a-z]\)| ?\[\w{1,2}\]|\^[a-z]| ?[*†‡§¹²³⁴⁵⁶⁷⁸⁹]{1,3})$")
_NUMBER = re.compile(r"([-+]?)(\(?)([-+]?)([.,]?\d[\d.,'’]*)(\)?)(%|x|k|m|bn|million|billion|thousand)?(\)?)(-?)")
_POINT = re.compile(r"(?:[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+|\d*)(?:\.\d+)?")
_COMMA = re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d+)?")
_GROUP_SPACE = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_DASHES = str.maketrans("−–—‒\u00a0\u202f\u2009", "----   ")
_SUFFIXES = {"k": "thousand", "m": "million", "bn": "billion"}
_SCALES = {
    "thousand": re.compile(r"thousands?\b|[$€£'’‘(] ?000(?!\d)|\b000'?s\b|[$€£]k\b|\b[kT](?:EUR|USD)\b", re.I),
    "million": re.compile(r"millions?\b|(?:[$€£]|USD|EUR|GBP) ?['’]?m[mn]?\b|\bmio\b|\bM(?:EUR|USD)\b", re.I),
    "billion": re.compile(r"billions?\b|(?:[$€£]|USD|EUR|GBP) ?bn?\b", re.I),
}
_LONGEST = 48


@dataclass(frozen=True)
class Figure:
    value: Decimal
    unit: str = ""  # "%", or a scale that is written in the cell
    currency: str = ""
    dash: bool = False  # accounts write a dash for nothing


def read_figure(text: str, comma: bool = False) -> Figure | None:
    """None unless the whole cell is one number. `comma` says that the decimal mark is a comma."""
    if not text or len(text) > _LONGEST:
        return None
    if text.isdecimal():
        return Figure(Decimal(text))
    currency = _CURRENCY.search(text)
    bare = _bare(text)
    if "-" in bare and not bare.strip("-%"):
        return Figure(Decimal(0), dash=True)
    if not (match := _NUMBER.fullmatch(bare)):
        return None
    before, opening, inside, digits, closing, unit, late_closing, after = match.groups("")
    if len(opening) != len(closing + late_closing) or not (_COMMA if comma else _POINT).fullmatch(digits):
        return None
    value = Decimal(digits.replace(".", "").replace(",", ".") if comma else digits.replace(",", ""))
    negative = opening or "-" in (before, inside, after)
    unit = "" if unit == "x" else _SUFFIXES.get(unit, unit)
    return Figure(value.copy_negate() if negative and value else value, unit, currency[0] if currency else "")


def has_decimal_comma(cells: Iterable[str]) -> bool | None:
    """By the cells that can be read in one way only. None if there are none: 1,234 and 1.234 tell nothing."""
    votes = 0
    for text in cells:
        if len(text) <= _LONGEST and ("," in text or "." in text) and (match := _NUMBER.fullmatch(_bare(text))):
            votes += bool(_COMMA.fullmatch(match[4])) - bool(_POINT.fullmatch(match[4]))
    return votes > 0 if votes else None


def scale_in(text: str) -> str:
    """The one scale that a label names, as in "(in millions)" or "$'000"."""
    found = [name for name, pattern in _SCALES.items() if pattern.search(text)]
    return found[0] if len(found) == 1 else ""


def _bare(text: str) -> str:
    if text[:1] in "*_":  # Markdown's emphasis
        text = text.strip("*_")
    text = _GROUP_SPACE.sub("", _CURRENCY.sub("", _NOTE.sub("", text)).translate(_DASHES))
    return text if re.search(r"\d \d", text) else text.replace(" ", "").lower()
