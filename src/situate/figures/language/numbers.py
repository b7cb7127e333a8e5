"""The figure in a cell: a quantity, or what only tables write, such as a dash, "50 Dr" or "7:30"."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from situate.text import quantities

_PLAIN = re.compile(r"(-?)([$€£]?)((?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*)(?:\.\d+)?)")
OTHER_MARKS = str.maketrans(".,", ",.")
_DASH = re.compile(r"[$€£*_ ]*[-−–—‒]+[ %*_]*")
_SIGN = re.compile(r"[A-Z]{0,2}[$€£¥₹₩₽]")
_SPACED = re.compile(r"(?<=[(−-]) +| +(?=[)%])|^'")  # Excel keeps a cell as text by an apostrophe
_ASIDE = re.compile(r"(?<=[^\s(]) ?\([^()]*\)$")
SIDE = re.compile(r"(.*[\d€£$])(?: ?((?i:cr|dr|db))\.?| ([CDSH]))")
CLOCK = re.compile(r"(?:(\d+):)?(\d+):(\d\d(?:\.\d+)?)")
_SCALES = {1: "", 10**3: "thousand", 10**5: "lakh", 10**6: "million", 10**7: "crore", 10**9: "billion"}
_SCALES |= {10**12: "trillion"}
_LONGEST = 48


@dataclass(frozen=True)
class Figure:
    value: Decimal
    unit: str = ""  # "%", or a scale that is written in the cell
    currency: str = ""  # as it is written
    dash: bool = False  # accounts write a dash for nothing


def read_figure(text: str, comma: bool = False) -> Figure | None:
    """None unless the whole cell is one number. `comma` says that the decimal mark is a comma."""
    figure = _quantity(text, comma)
    return figure if figure and figure.unit in ("%", *_SCALES.values()) else None


def read_measure(text: str, comma: bool = False, hours: bool = False) -> Figure | None:
    """For a column of one kind, where "12 kg", "3rd", "50 Dr" and "1:05" are numbers too. A time may be in `hours`."""
    if figure := read_figure(text, comma):
        return figure
    if (side := SIDE.fullmatch(text)) and (figure := read_figure(side[1], comma)):
        return replace(figure, value=-abs(figure.value)) if (side[2] or side[3])[0] in "dDS" else figure
    if clock := CLOCK.fullmatch(text):
        count = (Decimal(clock[1] or 0) * 60 + Decimal(clock[2])) * 60 + Decimal(clock[3])
        return Figure(count / (3600 if clock[1] else 60), "hour") if hours else Figure(count, ":")
    figure = _quantity(text, comma) or _quantity(_ASIDE.sub("", text).removesuffix("."), comma)
    if not figure or re.fullmatch("[A-Z]", figure.unit):  # flat 2A
        return None
    unit = "th" if figure.unit in ("st", "nd", "rd") else figure.unit.lower()
    return replace(figure, unit=unit.removesuffix("s") or unit) if unit else figure


def scale_in(label: str) -> str:
    """The one scale that a label names, as in "(in millions)" or "$'000"."""
    return _SCALES.get(quantities.scale_in(label), "")


def _quantity(text: str, comma: bool) -> Figure | None:
    if plain := _PLAIN.fullmatch(text.translate(OTHER_MARKS) if comma else text):  # most cells, ten times as fast
        return Figure(Decimal(plain[1] + plain[3].replace(",", "")), "", plain[2])
    if _DASH.fullmatch(text):
        return Figure(Decimal(0), dash=True)
    if len(text) > _LONGEST or not re.search(r"\d", text) or quantities.has_decimal_comma([text]) == (not comma):
        return None
    found = quantities.parse(_SPACED.sub("", text), comma=comma)
    if not found or found.bound:
        return None
    sign, unit = _SIGN.search(text), found.unit.removeprefix(found.currency).strip()
    value, scale = (found.bare, _SCALES[found.scale]) if found.scale in _SCALES else (found.value, "")
    scale = "million" if unit == "m" and found.other else scale
    return Figure(value, scale or ("" if unit == "x" else unit), sign[0] if sign else found.currency)
