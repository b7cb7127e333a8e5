"""The number in a cell, and the scale that a label gives it."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

_CURRENCY = re.compile(
    r"(?:US|NZ|HK|[ACSR])?\$|[€£¥₹₩₽]|(?<![A-Za-z])(?:USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|SEK|NOK|DKK)(?![A-Za-z])"
)
# "12 (5)" is left alone: with the space, it may as well be a mean and its deviation.
_NOTE = re.compile(r"(?<=[\d)%])(?:\(\d\)| ?\([a-z]\)| ?\[\w{1,2}\]|\^[a-z]| ?[*†‡§¹²³⁴⁵⁶⁷⁸⁹]{1,3})$")
_NUMBER = re.compile(r"([-+]?)(\(?)([-+]?)([.,]?\d[\d.,'’]*)(\)?)(%|x|k|m|bn|million|billion|thousand)?(\)?)(-?)")
_PLAIN = re.compile(r"-?[1-9]\d*\.\d+")
_EXPONENT = re.compile(r"[-+]?\d(?:[.,]\d+)?e[-+]?\d\d?")
_SIDE = re.compile(r"(.*\d) ?(cr|dr)\.?", re.I)
_MEASURED = re.compile(r"([-+]?[$€£]?\d[\d.,]*) ?([^\W\d_]{1,12}[²³23.]?(?:/[a-z]{1,3})?)?(?: ?\(.*\))?")
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):(\d\d(?:\.\d+)?)")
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


@lru_cache(1 << 12)
def read_figure(text: str, comma: bool = False) -> Figure | None:
    """None unless the whole cell is one number. `comma` says that the decimal mark is a comma."""
    if not text or len(text) > _LONGEST:
        return None
    if text.isdecimal() or (not comma and _PLAIN.fullmatch(text)):
        return Figure(Decimal(text))
    currency = _CURRENCY.search(text)
    bare = _bare(text)
    if "-" in bare and not bare.strip("-%"):
        return Figure(Decimal(0), dash=True)
    if _EXPONENT.fullmatch(bare):
        return Figure(Decimal(f"{Decimal(bare.replace(',', '.')):f}"))
    if not (match := _NUMBER.fullmatch(bare)):
        return None
    before, opening, inside, digits, closing, unit, late_closing, after = match.groups("")
    if len(opening) != len(closing + late_closing) or not (_COMMA if comma else _POINT).fullmatch(digits):
        return None
    value = Decimal(digits.replace(".", "").replace(",", ".") if comma else digits.replace(",", ""))
    negative = opening or "-" in (before, inside, after)
    unit = "" if unit == "x" else _SUFFIXES.get(unit, unit)
    return Figure(value.copy_negate() if negative and value else value, unit, currency[0] if currency else "")


def read_measure(text: str, comma: bool = False) -> Figure | None:
    """As `read_figure`, for a column of one kind, where "12 kg", "3rd", "50 Dr" and "1:05" are numbers too."""
    if figure := read_figure(text, comma):
        return figure
    if (side := _SIDE.fullmatch(text)) and (figure := read_figure(side[1], comma)):
        return replace(figure, value=-figure.value) if side[2].lower() == "dr" else figure
    if clock := _CLOCK.fullmatch(text):  # in its smallest part, which is good for putting in order
        return Figure((Decimal(clock[1] or 0) * 60 + Decimal(clock[2])) * 60 + Decimal(clock[3]), ":")
    match = _MEASURED.fullmatch(text)
    if match and not re.fullmatch("[A-Z]", match[2] or "") and (figure := read_figure(match[1].rstrip("."), comma)):
        unit = (match[2] or "").lower()
        return replace(figure, unit="th" if unit in ("st", "nd", "rd") else unit.removesuffix("s") or unit)
    return None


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
    text = _NOTE.sub("", text)
    if not text.isascii():  # full-width forms, but no raised digit, which would join the number
        text = re.sub("[\uff01-\uff5e]", lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    text = _GROUP_SPACE.sub("", _CURRENCY.sub("", text).translate(_DASHES))
    return text if re.search(r"\d \d", text) else text.replace(" ", "").lower()
