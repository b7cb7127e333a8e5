"""Numbers in digits, whichever marks part their thousands and their decimals."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

_CHAIN = re.compile(
    r"(?:(?<![\w.)\]%])[.·])?(?:[1-9]\d{0,2}(?:[ \xa0\u2009\u202f'’]\d{3}(?!\d))+|\d+)(?:[.,·]\d+)*"
    r"(?:[eE][-+−]?\d\d?(?![\w.]\w)(?!\w)|\s?[½¼¾])?"
)
_TAIL = re.compile(r"[eE].*|\s?[½¼¾]")
_GROUP_SPACE = re.compile(r"[ \xa0\u2009\u202f'’]")
_POINT = re.compile(r"(?:[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+|\d*)(?:[.·]\d+)?")  # 1,200.5 and 1,20,000
_COMMA = re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d+)?")  # 1.200,5
_COLUMNS = re.compile(r"[1-9]\d\d(?: [1-9]\d\d)+")


class Numeral(NamedTuple):
    value: Decimal
    start: int
    end: int
    other: Decimal | None = None  # with the other decimal mark, where both fit
    scale: int = 1  # that its words end in


def in_digits(text: str, comma: bool, alone: bool = False) -> Iterator[Numeral]:
    """`comma` is the decimal mark to prefer. Unless the number stands `alone`, "120 118" may be two of them."""
    for chain in _CHAIN.finditer(text):
        values = readings(chain[0])
        if values and (alone or comma or not _COLUMNS.fullmatch(chain[0])):
            value = values.get(comma, values.get(not comma))
            assert value is not None
            yield Numeral(value, *chain.span(), next((other for other in values.values() if other != value), None))
        else:  # the members of a list or a date, such as "1.5,2.5" and "24.12.2020"
            for member in re.finditer(r"\d+(?:\.\d+)?" if "," in chain[0] else r"\d+", chain[0]):
                yield Numeral(Decimal(member[0]), chain.start() + member.start(), chain.start() + member.end())


def readings(chain: str) -> dict[bool, Decimal]:
    """Its value with a decimal point (False) and with a decimal comma (True), of those that fit."""
    tail = _TAIL.search(chain)
    digits = chain[: tail.start()] if tail else chain
    digits, spaced = _GROUP_SPACE.subn("", digits)
    values = {}
    if _POINT.fullmatch(digits) and not (spaced and "," in digits):
        values[False] = Decimal(digits.replace(",", "").replace("·", "."))
    if _COMMA.fullmatch(digits) and not (spaced and "." in digits):
        values[True] = Decimal(digits.replace(".", "").replace(",", "."))
    return {comma: _with_tail(value, tail[0].strip()) for comma, value in values.items()} if tail else values


def has_decimal_comma(texts: Iterable[str]) -> bool | None:
    """By the numbers that can be read in one way only. None if there are none: 1,234 and 1.234 tell nothing."""
    marked = (text for text in texts if "," in text or "." in text)
    fits = [readings(chain) for text in marked for chain in _CHAIN.findall(text)]
    votes = sum((True in values) - (False in values) for values in fits)
    return votes > 0 if votes else None


def _with_tail(value: Decimal, tail: str) -> Decimal:
    if tail[0] in "eE":
        return Decimal(f"{value.scaleb(int(tail[1:].replace('−', '-'))):f}")
    return value + Decimal(unicodedata.numeric(tail))
