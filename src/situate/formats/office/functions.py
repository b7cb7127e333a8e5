"""Excel's operators and its commonest functions, in decimals. Whatever might not be Excel's result is `Unsupported`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import ROUND_DOWN, ROUND_FLOOR, ROUND_HALF_UP, ROUND_UP, Decimal
from functools import partial
from math import prod
from statistics import median

from situate.formats.office.numbers import COMPARISONS, shown


class Unsupported(Exception):
    """The formula is left uncomputed."""


@dataclass
class ErrorValue(Exception):
    """Such as #DIV/0!. It is held by a cell, and raised where it is used."""

    text: str


Value = Decimal | str | bool | ErrorValue | None
Area = list[list[Value]]  # rows
Argument = Value | Area

_NUMERAL = re.compile(r"-?\d{1,15}(?:\.\d{1,15})?")


def single(argument: Argument) -> Decimal | str | bool | None:
    if isinstance(argument, list):
        if len(argument) != 1 or len(argument[0]) != 1:
            raise Unsupported
        argument = argument[0][0]
    if isinstance(argument, ErrorValue):
        raise ErrorValue(argument.text)
    return argument


def number(argument: Argument) -> Decimal:
    value = single(argument)
    if isinstance(value, str) and not _NUMERAL.fullmatch(value):
        raise Unsupported if any(map(str.isdigit, value)) else ErrorValue("#VALUE!")  # Excel may see a date in it
    if abs((found := Decimal(value or 0)).adjusted()) > 308:  # past what Excel holds
        raise Unsupported
    return found


def operate(sign: str, left: Argument, right: Argument) -> Value:
    if sign == "&":
        return _joined(left, right)
    if sign in COMPARISONS:
        first, second = single(left), single(right)
        return COMPARISONS[sign](_rank(first, second), _rank(second, first))
    a, b = number(left), number(right)
    if (sign == "/" and not b) or (sign == "^" and not a and b < 0):
        raise ErrorValue("#DIV/0!")
    return a + b if sign == "+" else a - b if sign == "-" else a * b if sign == "*" else a / b if sign == "/" else a**b


def _rank(value: Value, other: Value = None) -> tuple[int, object]:
    """Numbers come before text, and text before truth values. A blank is the nothing of the other's type."""
    if value is None:
        value = "" if isinstance(other, str) else False if isinstance(other, bool) else Decimal(0)
    if isinstance(value, Decimal):
        return 0, Decimal(f"{value:.15g}")
    return (1, value.casefold()) if isinstance(value, str) else (2, value)


def _joined(*arguments: Argument) -> str:
    text = "".join(shown(single(argument), "General") for argument in arguments)
    if len(text) > 32_767:
        raise ErrorValue("#VALUE!")
    return text


def _flat(argument: Argument) -> list[Value]:
    return [value for row in argument for value in row] if isinstance(argument, list) else [argument]


def _numbers(*arguments: Argument) -> Iterator[Decimal]:
    """Text and truth values count only where they are typed into the formula."""
    for argument in arguments:
        if isinstance(argument, list):
            yield from (number(value) for value in _flat(argument) if isinstance(value, Decimal | ErrorValue))
        else:
            yield number(argument)


def _sum(*arguments: Argument) -> Decimal:
    return sum(_numbers(*arguments), Decimal(0))


def _average(*arguments: Argument) -> Value:
    numbers = list(_numbers(*arguments))
    return operate("/", _sum(*numbers), Decimal(len(numbers)))


def _rounded(way: str, value: Argument, places: Argument = None) -> Decimal:
    shift = int(number(places))
    return Decimal(f"{number(value):.15g}").scaleb(shift).to_integral_value(way).scaleb(-shift)


def _parallel(*areas: Argument) -> Iterator[tuple[Value, ...]]:
    if (
        not all(isinstance(area, list) for area in areas)
        or len({(len(a), len(_flat(a))) for a in areas if isinstance(a, list)}) != 1
    ):
        raise Unsupported
    return zip(*map(_flat, areas), strict=True)


def _sum_of_products(*areas: Argument) -> Decimal:
    rows = (list(_numbers([list(row)])) for row in _parallel(*areas))
    return _sum(*(Decimal(prod(row)) for row in rows if len(row) == len(areas)))


def _test(criterion: Argument) -> Callable[[Value], bool]:
    wanted, sign = single(criterion), "="
    if isinstance(wanted, str):
        sign, text = re.split("^(<>|[<>]=?|=|)", wanted, maxsplit=1)[1:]
        if not _NUMERAL.fullmatch(text) and re.search(r"[*?~]|^\W*\d|^$|^(?:true|false)$", text, re.IGNORECASE):
            raise Unsupported  # a pattern, or what may be a date
        wanted = Decimal(text) if _NUMERAL.fullmatch(text) else text
    kind, rank = _rank(wanted)

    def passes(value: Value) -> bool:
        if sign == "=" and isinstance(value, str) and _NUMERAL.fullmatch(value):
            value = Decimal(value)
        if value is None or isinstance(value, ErrorValue) or (own := _rank(value))[0] != kind:
            return sign == "<>"
        return COMPARISONS[sign or "="](own[1], rank)

    return passes


def _where(values: Argument, *conditions: Argument) -> Area:
    """The values in whose place each of some areas meets its criterion."""
    if len(conditions) % 2:
        raise Unsupported
    tests = [_test(criterion) for criterion in conditions[1::2]]
    rows = _parallel(values, *conditions[::2])
    return [[value for value, *keys in rows if all(test(key) for test, key in zip(tests, keys, strict=True))]]


def _look_up(key: Argument, area: Argument, column: Argument, nearest: Argument = True) -> Value:
    wanted, place = single(key), int(number(column)) - 1
    if number(nearest) or not isinstance(area, list) or not area or not 0 <= place < len(area[0]):
        raise Unsupported
    if wanted is None or (isinstance(wanted, str) and re.search("[*?~]", wanted)):
        raise Unsupported
    rank = _rank(wanted)
    return next((row[place] for row in area if row[0] is not None and _rank(row[0]) == rank), ErrorValue("#N/A"))


def _truths(arguments: tuple[Argument, ...]) -> list[Decimal]:
    truths = [
        number(value)
        for argument in arguments
        for value in _flat(argument)
        if value is not None and not isinstance(value, str)
    ]
    if not truths:
        raise Unsupported
    return truths


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "SUM": _sum,
    "AVERAGE": _average,
    "MIN": lambda *values: min(_numbers(*values), default=Decimal(0)),
    "MAX": lambda *values: max(_numbers(*values), default=Decimal(0)),
    "MEDIAN": lambda *values: median(_numbers(*values)),
    "PRODUCT": lambda *values: Decimal(prod(list(_numbers(*values)) or [Decimal(0)])),
    "COUNT": lambda *areas: Decimal(sum(isinstance(value, Decimal) for area in areas for value in _flat(area))),
    "COUNTA": lambda *areas: Decimal(sum(value is not None for area in areas for value in _flat(area))),
    "SUMPRODUCT": _sum_of_products,
    "SUMIF": lambda keys, criterion, values=None: _sum(_where(values or keys, keys, criterion)),
    "AVERAGEIF": lambda keys, criterion, values=None: _average(_where(values or keys, keys, criterion)),
    "COUNTIF": lambda keys, criterion: Decimal(len(_where(keys, keys, criterion)[0])),
    "SUMIFS": lambda values, *conditions: _sum(_where(values, *conditions)),
    "COUNTIFS": lambda keys, *rest: Decimal(len(_where(keys, keys, *rest)[0])),
    "VLOOKUP": _look_up,
    "ROUND": partial(_rounded, ROUND_HALF_UP),
    "ROUNDUP": partial(_rounded, ROUND_UP),
    "ROUNDDOWN": partial(_rounded, ROUND_DOWN),
    "INT": partial(_rounded, ROUND_FLOOR),
    "ABS": lambda value: abs(number(value)),
    "SQRT": lambda value: number(value).sqrt(),
    "POWER": partial(operate, "^"),
    "AND": lambda *values: all(_truths(values)),
    "OR": lambda *values: any(_truths(values)),
    "NOT": lambda value: not number(value),
    "CONCATENATE": _joined,
}
