"""What a column of a table holds: dates, figures, keys or text."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache
from typing import Any

from situate.figures.language.numbers import CLOCK, Figure, read_measure
from situate.figures.language.words import meanings, split
from situate.figures.relation import MISSING, Column
from situate.figures.sources.grid import PipeTable
from situate.figures.sources.layout import says_total
from situate.text.dates.written import read_date, read_dates

MONEY = {"amount", "price", "cost", "balance", "salary", "sales", "budget", "_out", "_in", "_expenses", "_income"}
MONEY |= {"cogs", "fees", "rent", "vat", "taxes", "arrears", "commissions", "USD", "EUR", "GBP"}
FIGURES = MONEY | {"quantity", "total", "stock", "score", "hours", "distance", "visitors", "population", "height"}
NO_DATES = FIGURES | {"identifier", "_code", "invoice", "order"}
SAMPLE = 200  # distinct cells, which decide a column's kind
_SERIAL, _DAY_ZERO = re.compile(r"(?:3[6-9]|4\d)\d{3}"), date(1899, 12, 30)
_COMPACT = re.compile(r"^((?:199|20[0-4])\d)(0[1-9]|1[0-2])([0-3]\d)(?:[ T]?\d{6})?$")


class Cells(Sequence[Figure | None]):
    """The figures of some texts, each read when it is first needed: most questions add up no ids."""

    def __init__(self, texts: Sequence[str], comma: bool, hours: bool = False) -> None:
        self._texts = texts
        self._read = cache(lambda text: None if MISSING.fullmatch(text) else read_measure(text, comma, hours))

    def __len__(self) -> int:
        return len(self._texts)

    def __getitem__(self, place: Any) -> Any:
        texts = self._texts[place]
        return list(map(self._read, texts)) if isinstance(place, slice) else self._read(texts)


def typed(column: Column, table: PipeTable, place: int, day_first: bool) -> None:
    """Gives a column its kind, by its cells and its name."""
    sample = [text for text in column.values[:SAMPLE] if not MISSING.fullmatch(text) and not says_total(text)]
    texts = _spelt_dates(column, sample)
    grains = Counter(own.grain for own in read_dates(texts[:SAMPLE], day_first)[0] if own)
    grain = max(grains, key=grains.__getitem__, default="")
    enough = grains.total() >= (0.5 if grain == "day" and "date" in column.meanings else 0.8) * len(sample)
    if grain and enough and (grain != "year" or _holds_years(column, sample)):
        column.kind, column.grain, column.dates = "date", grain, read_dates(texts, day_first)[0]
        return
    comma = table.commas.get(place, False)
    figures = [figure for text in sample if (figure := read_measure(text, comma))]
    if len(figures) > 0.6 * len(sample):
        column.figures = Cells(column.values, comma, _in_hours(column, sample, table))
        column.kind = "key" if _is_key(column, sample, first=not place) else "number"
        signed = any(own.currency for own in figures) or re.search("[$€£]|EUR|USD|GBP", column.name)
        priced = column.meanings & (MONEY - {"sales"} if "quantity" in column.meanings else MONEY)  # "Units sold"
        percent = "%" in column.name or any(own.unit == "%" for own in figures)
        column.money = column.kind == "number" and bool(signed or (priced and not percent))


def _spelt_dates(column: Column, sample: Sequence[str]) -> Sequence[str]:
    """With 20240302, or Excel's 45353 under a heading of dates, as 2024-03-02."""
    dated = "date" in column.meanings
    if all(map(_COMPACT.match, sample)) and (dated or not column.meanings & NO_DATES):
        return [_COMPACT.sub(r"\1-\2-\3", text) for text in column.values]
    if dated and not column.meanings & NO_DATES and all(map(_SERIAL.fullmatch, sample)):
        return [str(_DAY_ZERO + timedelta(int(own))) if _SERIAL.fullmatch(own) else own for own in column.values]
    return column.values


def _in_hours(column: Column, sample: Sequence[str], table: PipeTable) -> bool:
    """Whether times such as 7:30 are counted in hours. Those of races are counted in seconds."""
    clocks = list(filter(None, map(CLOCK.fullmatch, sample)))
    if not clocks or any("." in own[3] for own in clocks) or "minutes" in column.meanings:
        return False
    if "hours" in column.meanings and "time" not in split(column.name):
        return True
    reason = f"whether {clocks[0][0]} in {column.name} is hours or minutes"
    return not any(own[1] for own in clocks) and table.assumes("times", reason)


def has_cents(column: Column) -> bool:
    figures = [own for own in column.figures[:SAMPLE] if own and own.value]
    cents = all(not own.unit and own.value.as_tuple().exponent == -2 for own in figures)
    others = {*FIGURES, *meanings().units, "rate", "weight"} - {"total"}
    return column.kind == "number" and cents and not column.meanings & others


def _holds_years(column: Column, sample: Sequence[str]) -> bool:
    if column.meanings & {"year", "date"}:
        return True
    plausible = all("1700" < text[:4] < "2040" for text in sample if read_date(text))
    return plausible and not column.meanings & NO_DATES


def _is_key(column: Column, sample: Sequence[str], first: bool) -> bool:
    """An id, a postcode or a rank, which is never summed."""
    words = split(column.name.replace("_", " "))
    if any(re.fullmatch(r"0\d+", text) for text in sample) or column.meanings == {"rank"}:
        return True
    if not all(text.rstrip(".").isdecimal() for text in sample):
        return False
    if "_code" in column.meanings:
        return True
    if "identifier" in column.meanings and "of" not in words and "de" not in words:
        return "identifier" in meanings().within(words[-1]) or not column.meanings & FIGURES
    unique = len(column.values) >= 0.9 * len(column.codes) and len(sample) > 2
    numbers = list(map(int, (text.rstrip(".") for text in sample)))
    serial = unique and first and (numbers == sorted(numbers) or len(set(map(len, sample))) == 1)
    numbered = bool(column.meanings & {"invoice", "order"}) and min(numbers) > 999
    return not column.meanings & FIGURES and (serial or numbered)
