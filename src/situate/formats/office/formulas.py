"""Computes the formulas that a workbook stores with no result, as those do that a script has written."""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any, NamedTuple

from situate.formats.office.functions import (
    FUNCTIONS,
    Area,
    Argument,
    ErrorValue,
    Unsupported,
    Value,
    number,
    operate,
    single,
)

_CELL = r"(\$?)([A-Za-z]{1,3})(?:(\$?)(\d{1,7}))?"
_TOKEN = re.compile(
    r"\s*(?:(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?)(?![\w!:])|(?P<text>\"(?:[^\"]|\"\")*+\")"
    r"|(?P<call>[A-Za-z_][\w.]*+)\("
    r"|(?P<area>(?:(?:'(?:[^']|'')++'|[\w.]++)!)?"
    r"(?:\$?[A-Za-z]{1,3}\$?\d{1,7}(?::\$?[A-Za-z]{1,3}\$?\d{1,7})?|\$?[A-Za-z]{1,3}:\$?[A-Za-z]{1,3}))(?![\w.!])"
    r"|(?P<name>[^\W\d][\w.]*)|(?P<sign><>|[<>]=|\S))"
)
_STRENGTH = dict.fromkeys(("=", "<>", "<", "<=", ">", ">="), 1) | {"&": 2, "+": 3, "-": 3, "*": 4, "/": 4, "^": 5}
_LONGEST = 8192  # characters, as in Excel
_READS, _READS_A_CELL = 2_000_000, 20  # so that running totals over a long sheet cost no more than its size allows

Node = tuple[Any, ...]  # its kind, and its parts
Place = tuple[str, int, int]  # sheet, row and column


class Formula(NamedTuple):
    text: str
    down: int = 0  # how far it stands from the cell whose text it shares
    across: int = 0


Cells = dict[tuple[int, int], Value | Formula]
_UNKNOWN = Formula("")


class _Waiting(Exception):
    """Its arguments are the places that must be computed first."""


@cache
def column_number(letters: str) -> int:
    """From 0."""
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError(f"{letters[:20]!r} names no column")
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters.upper()))) - 1


def corners(area: str) -> tuple[int, int, int, int] | None:
    """The top, left, bottom and right of an area such as A1:C9."""
    found = re.fullmatch(r"([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})", area)
    return found and (int(found[2]), column_number(found[1]), int(found[4]), column_number(found[3]))


class Calculator:
    def __init__(self, load: Callable[[str], Cells], names: Mapping[str, str], tick: Callable[[], None]) -> None:
        """`load` gives a sheet's cells by its name in lower case, or raises LookupError."""
        self._load, self._names, self._tick = load, names, tick
        self._sheets: dict[str, Cells] = {}
        self._last_rows: dict[str, int] = {}
        self._reads = _READS

    def result(self, sheet: str, row: int, column: int) -> Value:
        """None if it cannot be computed. A balance may hang on every row above it, so this does not recurse."""
        stack, started = [(sheet.lower(), row, column)], set[Place]()
        while stack:
            self._tick()
            place = stack[-1]
            cells = self._cells(place[0])
            if isinstance(formula := cells.get(place[1:]), Formula) and formula.text:
                started.add(place)
                try:
                    cells[place[1:]] = self._compute(formula, place[0])
                except _Waiting as waiting:
                    if started.isdisjoint(waiting.args):
                        stack += waiting.args
                        continue
                    cells[place[1:]] = _UNKNOWN  # it depends on itself
            stack.pop()
        value = self._cells(sheet.lower()).get((row, column))
        return None if isinstance(value, Formula) else value

    def _cells(self, sheet: str) -> Cells:
        if sheet not in self._sheets:
            self._sheets[sheet] = cells = self._load(sheet)
            self._last_rows[sheet] = max(cells, default=(1, 0))[0]
            self._reads += _READS_A_CELL * len(cells)
        return self._sheets[sheet]

    def _compute(self, formula: Formula, sheet: str) -> Value | Formula:
        try:
            value = single(self._evaluate(_parse(formula.text), formula, sheet))
        except ErrorValue as error:
            return ErrorValue(error.text)
        except (Unsupported, ArithmeticError, LookupError, TypeError, ValueError, RecursionError):
            return _UNKNOWN  # a TypeError is a wrong number of arguments
        if isinstance(value, Decimal) and (not value.is_finite() or abs(value.adjusted()) > 307):
            return _UNKNOWN
        return Decimal(0) if value is None else value

    def _evaluate(self, node: Node, formula: Formula, sheet: str) -> Argument:
        def part(index: int) -> Argument:
            return self._evaluate(node[index], formula, sheet)

        self._spend(1)
        match node[0]:
            case "value":
                return node[1]
            case "area":
                return self._area(node[1] or sheet, node[2], formula)
            case "name":
                named = _parse(self._names[node[1]])
                if named[0] != "value" and not (named[0] == "area" and all(all(end[::2]) for end in named[2])):
                    raise Unsupported
                return self._evaluate(named, formula, sheet)
            case "IF" if len(node) in (3, 4):
                return part(2) if number(part(1)) else part(3) if len(node) == 4 else False
            case "IFERROR" if len(node) == 3:
                try:
                    return single(part(1))
                except ErrorValue:
                    return part(2)
            case sign if sign in _STRENGTH:
                return operate(sign, part(1), part(2))
        return FUNCTIONS[node[0]](*map(part, range(1, len(node))))

    def _area(self, sheet: str, ends: list[tuple[str, str, str, str]], formula: Formula) -> Area:
        cells = self._cells(sheet)
        columns = [column_number(letters) + formula.across * (not fixed) for fixed, letters, _, _ in ends]
        rows = [int(row) + formula.down * (not fixed) for _, _, fixed, row in ends if row] or [
            1,
            self._last_rows[sheet],
        ]
        down, across = range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1)
        self._spend(len(down) * len(across))
        area: list[list[Any]] = [[cells.get((row, column)) for column in across] for row in down]
        waiting = [
            (sheet, row, column)
            for row, values in zip(down, area, strict=True)
            for column, value in zip(across, values, strict=True)
            if type(value) is Formula
        ]
        if waiting:
            if not all(area[row - down[0]][column - across[0]].text for _, row, column in waiting):
                raise Unsupported
            raise _Waiting(*reversed(waiting))
        return area

    def _spend(self, reads: int) -> None:
        if reads > self._reads:
            raise Unsupported
        self._reads -= reads


@lru_cache(256)
def _parse(text: str) -> Node:
    if len(text) > _LONGEST:
        raise Unsupported
    tokens = [
        (token.lastgroup, token[token.lastgroup or 0]) for token in _TOKEN.finditer(text.strip().removeprefix("="))
    ]
    tokens = [("end", ""), *reversed(tokens)]

    def take(sign: str) -> bool:
        return tokens[-1] == ("sign", sign) and bool(tokens.pop())

    def expression(weakest: int = 1) -> Node:
        node = operand()
        while take("%"):
            node = ("/", node, ("value", Decimal(100)))
        while tokens[-1][0] == "sign" and _STRENGTH.get(tokens[-1][1], 0) >= weakest:
            sign = tokens.pop()[1]
            node = (sign, node, expression(_STRENGTH[sign] + 1))
        return node

    def operand() -> Node:
        kind, word = tokens.pop()
        if kind in ("number", "text"):
            return "value", Decimal(word) if kind == "number" else word[1:-1].replace('""', '"')
        if kind == "area":
            sheet, _, area = word.rpartition("!")
            return "area", sheet.removeprefix("'").removesuffix("'").replace("''", "'").lower(), re.findall(_CELL, area)
        if kind == "name":
            return ("value", word.upper() == "TRUE") if word.upper() in ("TRUE", "FALSE") else ("name", word.lower())
        if word in ("-", "+"):  # which bind more tightly than ^: in Excel, -2^2 is 4
            return ("-", ("value", Decimal(0)), operand()) if word == "-" else operand()
        if kind != "call" and word != "(":
            raise Unsupported
        parts = [expression()]
        while kind == "call" and take(","):
            parts.append(expression())
        if not take(")"):
            raise Unsupported
        return (word.upper(), *parts) if kind == "call" else parts[0]

    node = expression()
    if len(tokens) != 1:
        raise Unsupported
    return node
