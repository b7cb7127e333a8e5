"""A numeral, and what stands around it: a bound, a sign, a currency, a scale, a unit, an accountant's brackets."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from situate.text.language import COMMON, UNKNOWN
from situate.text.quantities.digits import Numeral, has_decimal_comma, in_digits
from situate.text.quantities.vocabulary import MONEY_SCALES, SCALES, TABLES, listed, lowered, meanings, one_of
from situate.text.quantities.words import in_words

REACH = 24  # characters before a numeral that may belong to it
_COMMA, _EITHER, _DOUBTFUL = lowered("comma"), lowered("either"), lowered("doubtful")
_SIGNS = meanings("currency_signs") | {code: code for code in listed("codes")}
_NAMES = {name.lower(): code for name, code in meanings("currency_names").items()}
_SIGN, _SPACE, _EDGE = one_of(_SIGNS), r"[^\S\n]", r"(?![^\W\d_])"

# After a word or a figure, a dash joins: "10-20", "mid-1990s". In "-1.4--0.2" the last is a sign again.
_MINUS = r"(?<![\w)\]%–-])[-–]|(?<=\d[–-])-|(?<![\d)%])−|(?<![\d)%] )(?<![\d)%])−\s|(?<!or )\b[Mm]inus "
_BEFORE = re.compile(
    rf"(?:(?P<bound>[<>≤≥≈~]=?){_SPACE}?)?(?P<minus>{_MINUS})?"
    rf"(?:(?P<currency>(?<![^\W\d_])(?P<prefix>[kTM](?=EUR|USD))?(?P<sign>{_SIGN})|(?P<glued>[$€£¥])){_SPACE}*"
    rf"(?P<inner>[-–−]|\()?)?\Z"
)
_IN_CODE = re.compile(r"(?:[A-Za-z_]|[A-Z][-‐‑])\Z")
_HALF_BEFORE = re.compile(rf"(?i)\b(?:{one_of(listed('half_before'))})[ -]\Z")
_HALF_AFTER = re.compile(rf"(?i) (?:{one_of(listed('half_after'))})\b")
_SCALE = re.compile(rf"(?i)[\s-]?({one_of(SCALES)}){_EDGE}")
_MONEY_SCALE = re.compile(rf"{_SPACE}?({one_of(MONEY_SCALES)})(?:(?={_SIGN})|(?!\w))")
_JOINT = re.compile(rf"(?i) (?:{one_of(listed('joints'))})")
_CURRENCY = re.compile(
    rf"(?:[.,][-–]{{1,2}})?{_SPACE}?(?:(?P<sign>{_SIGN})(?!{_SPACE}?\d)|\s?(?i:(?P<name>{one_of(_NAMES)}))){_EDGE}"
)
_PERCENT = re.compile(rf"(?i)[\s-]?(?:{one_of(listed('percent'))}){_EDGE}")
_UNIT = re.compile(
    rf"[\s‐‑-]?((?i:(?:(?:{one_of(listed('before_unit'))})\s)?(?:{one_of(listed('units'))})"
    rf"(?:\s(?:{one_of(listed('after_unit'))}))?)|(?:{one_of(listed('symbols'))})(?!['’.-]\w))(?!\w)"
)
_RATE = re.compile(r"(?:/[^\W\d_]+[23]?)*")
_WORD_BEFORE = re.compile(r"(?:([^\W\d_]+) |: ?)\Z")
# "12 (5)" is left alone: with the space, it may as well be a mean and its deviation.
_NOTE = re.compile(r"(?<=[\d)%])(?:\(\d\)| ?\([a-z]\)| ?\[\w{1,2}\]|\^[a-z]| ?[*†‡§¹²³⁴⁵⁶⁷⁸⁹]{1,3})$")
_OWN_UNIT = re.compile(r" ?([^\W\d_]+[²³23.]?(?:/[^\W\d_]+)*)")
_IN_LABELS = [word for word, size in SCALES.items() if size >= 1000 and word != "mil"]  # "mil" is either size
_LABEL = re.compile(
    rf"(?<![^\W\d_])(?i:(?P<word>{one_of(_IN_LABELS)})){_EDGE}"
    rf"|(?:{_SIGN}) ?['’]?(?P<short>{one_of(MONEY_SCALES)})\b|\b(?P<prefix>[kTM])(?:EUR|USD|€)"
    r"|(?P<zeros>[$€£'’‘(] ?000(?!\d)|\b000'?s\b)"
)
_PREFIXES = {"k": 1000, "T": 1000, "M": 10**6}


class Quantity(NamedTuple):
    """From `start` to `end` stands all of it; `numeral` spans its sign, its digits or words, and its scale."""

    value: Decimal  # with its sign and its scale
    start: int
    end: int
    numeral: tuple[int, int]
    unit: str = ""  # a currency, "%", or as it is written: "mg/kg", "business days"
    currency: str = ""  # its code, or else a sign that several share, such as "$"
    scale: int = 1
    bound: str = ""  # such as "<"
    other: Decimal | None = None  # its value if it is read in another way, where nothing tells which is meant

    @property
    def bare(self) -> Decimal:
        """Without its scale: the 1.2 of "1.2 million"."""
        return self.value / self.scale if self.scale > 1 else self.value

    @property
    def percent(self) -> bool:
        return self.unit == "%"


def find(text: str, language: str = UNKNOWN, comma: bool | None = None) -> list[Quantity]:
    """Every quantity, in order. The digits of "IL-6" are none, and "ninety (90) days" is one.

    `comma` says whether the decimal mark is one, where the caller knows better than the language.
    """
    return _find(text, language, comma, alone=False)


@lru_cache(1 << 12)
def parse(text: str, language: str = UNKNOWN, comma: bool | None = None) -> Quantity | None:
    """If all of a cell, or of what a person typed, is one quantity. Any one word after it is its unit."""
    whole = 0, len(text)
    if text.isdecimal():
        return Quantity(Decimal(text), *whole, whole)
    # Full-width forms are made plain, but no raised digit, which would join the number.
    text = re.sub("[\uff01-\uff5e]", lambda wide: unicodedata.normalize("NFKC", wide[0]), text).strip()
    text = _NOTE.sub("", text.strip("*_") if text[:1] in "*_" else text)
    text = re.sub(r"^\+ ?|(?<=^[-–−]) ", "", re.sub("^[—‒]", "-", text))
    text = re.sub(r"^([^-]*[^-.,])-$", r"-\1", text)  # "5-", as banks write it
    found = _find(text, language, comma, alone=True)
    if len(found) != 1 or found[0].start:
        return None
    quantity = found[0]._replace(end=whole[1], numeral=whole)
    if rest := _OWN_UNIT.fullmatch(text, found[0].end):
        return quantity._replace(unit=f"{quantity.unit} {rest[1]}".strip())
    return None if text[found[0].end :].strip("'’") else quantity


def scale_in(label: str) -> int:
    """The one scale that a heading gives its figures, as in "(in millions)" or "$'000". Else 1."""
    sizes = {
        SCALES.get(_plain(found["word"] or "").lower())
        or (MONEY_SCALES | _PREFIXES).get(found["short"] or found["prefix"], 1000)
        for found in _LABEL.finditer(label)
    }
    return sizes.pop() if len(sizes) == 1 else 1


def decimal_comma(text: str, language: str) -> bool | None:
    """By its language, or where that is written in both ways, by its numbers. None if nothing tells."""
    return has_decimal_comma([text]) if language in _EITHER else language in _COMMA


def _find(text: str, language: str, comma: bool | None, alone: bool) -> list[Quantity]:
    if comma is None:
        comma = decimal_comma(text, language)
    digits: Iterable[Numeral] = in_digits(text, language in _COMMA if comma is None else comma, alone)
    if comma is not None:
        digits = (numeral._replace(other=None) for numeral in digits)
    numerals = sorted([*digits, *in_words(text, language)], key=lambda numeral: numeral.start)
    return list(_once(text, _quantities(text, numerals, language, alone), language))


def _quantities(text: str, numerals: Iterable[Numeral], language: str, alone: bool) -> Iterator[Quantity]:
    taken = 0
    for numeral in numerals:
        quantity = _around(text, numeral, taken, language) if numeral.start >= taken else None
        if quantity and (alone or quantity.unit or text[slice(*quantity.numeral)].lower() not in _DOUBTFUL):
            yield (quantity := _bracketed(text, quantity, language))
            taken = quantity.end


def _around(text: str, numeral: Numeral, taken: int, language: str) -> Quantity | None:
    value, first, end, other, scale = numeral
    reach = max(first - REACH, taken)
    before = _BEFORE.search(text, reach, first)
    assert before  # it may be empty
    if not before[0] and _IN_CODE.search(text, max(first - 2, 0), first):
        return None
    if before["inner"] == "(" and ")" not in text[end : end + REACH]:
        return None
    currency, start = _SIGNS.get(_plain(before["sign"] or before["glued"] or ""), ""), before.start()
    factor = Decimal(_PREFIXES.get(before["prefix"], 1))
    if half := _HALF_AFTER.match(text, end):
        value, end = value + Decimal(scale) / 2, half.end()
    closed = before["inner"] == "(" and text.startswith(")", end)  # "$(1.2) million"
    size, end = _scale(text, end + closed, bool(currency), language)
    factor *= size
    scale *= int(factor)
    if scale > 1 and (half := _HALF_BEFORE.search(text, reach, first)):
        factor, start = factor / 2, (first := half.start())
    if before["minus"] or before["inner"]:
        factor, first = -factor, before.start("minus" if before["minus"] else "inner")
    last, end, unit, currency = end, *_unit(text, end, currency, scale > 1)
    end += before["inner"] == "(" and not closed and text.startswith(")", end)
    if unit == "m" and text[last] == "m" and scale == 1:  # metres, or millions
        other = _times(value, Decimal(10**6))
    value, other = _times(value, factor), other and _times(other, factor)
    return Quantity(value, start, end, (first, last), unit, currency, scale, before["bound"] or "", other)


def _scale(text: str, at: int, money: bool, language: str) -> tuple[int, int]:
    """The scale that stands here, and where it ends."""
    if word := _SCALE.match(text, at):
        name = _plain(word[1]).lower()
        return TABLES["own_scales"].get(language, {}).get(name, SCALES.get(name, 1)), word.end()
    if (short := _MONEY_SCALE.match(text, at)) and (money or short[0] == "k" or _CURRENCY.match(text, short.end())):
        return MONEY_SCALES[short[1]], short.end()
    return 1, at


def _unit(text: str, at: int, currency: str, scaled: bool) -> tuple[int, str, str]:
    """Where the unit that stands here ends; that unit; and the currency, of which "$5 CAD" has the later."""
    end, unit = at, currency
    at = joint.end() if scaled and (joint := _JOINT.match(text, at)) else at
    if money := _CURRENCY.match(text, at):
        named = _SIGNS[_plain(money["sign"])] if money["sign"] else _NAMES.get(_plain(money["name"]).lower(), "")
        if named and currency in ("", "$", named):
            end, unit, currency = money.end(), named, named
    elif not currency and (percent := _PERCENT.match(text, at)):
        end, unit = percent.end(), "%"
    elif not currency and (word := _UNIT.match(text, at)) and not re.fullmatch(r"\d0s", text[at - 2 : word.end()]):
        end, unit = word.end(), _plain(word[1])  # but for "the 1990s"
    rate = _RATE.match(text, end) if unit else None
    return (rate.end(), unit + rate[0], currency) if rate else (end, unit, currency)


def _bracketed(text: str, quantity: Quantity, language: str) -> Quantity:
    """Brackets make a loss of an amount that they cannot be an aside to: in a cell, or as in "a result of (1,250)"."""
    start, end = quantity.start - 1, quantity.end + 1
    if text[start : start + 1] != "(" or text[end - 1 : end] != ")" or quantity.value <= 0:
        return quantity
    size, last = _scale(text, end, bool(quantity.currency), language)
    end, unit, currency = _unit(text, last, quantity.currency, size > 1)
    left, right = text[max(start - REACH, 0) : start], text[end : end + REACH]
    word = _WORD_BEFORE.search(left)
    leads = word and (not word[1] or word[1].lower() in COMMON.get(language, COMMON["en"]))
    amount = currency or size > 1 or quantity.scale > 1 or re.search(r"\d[.,]\d{3}|%", text[start:end])
    if not (leads and amount) and (left.rstrip(" ")[-1:] not in "|" or right.lstrip(" ")[:1] not in "|"):
        return quantity
    value, other = _times(quantity.value, Decimal(-size)), quantity.other and _times(quantity.other, Decimal(-size))
    return Quantity(value, start, end, (start, last), unit or quantity.unit, currency, quantity.scale * size, "", other)


def _once(text: str, found: Iterable[Quantity], language: str) -> Iterator[Quantity]:
    """A number that is repeated in brackets, as contracts do, is one."""
    last = None
    for quantity in found:
        repeats = last and last.value in (quantity.value, quantity.other) and text.startswith(")", quantity.end)
        if last and repeats and text[last.end : quantity.start].strip() == "(":
            end, unit, currency = _unit(text, quantity.end + 1, quantity.currency or last.currency, False)
            unit = unit or quantity.unit or last.unit
            quantity = last._replace(end=end, numeral=(last.numeral[0], quantity.end + 1), unit=unit, currency=currency)
        elif last:
            yield last
        last = quantity
    if last:
        yield last


def _times(value: Decimal, factor: Decimal) -> Decimal:
    """1.2 million has no decimal place, and nothing has no sign."""
    if abs(factor) == 1:
        return value.copy_negate() if factor < 0 and value else value
    return Decimal(f"{(value * factor).normalize():f}")


def _plain(words: str) -> str:
    return " ".join(words.split())
