"""The one-line form of a program: `parse(to_text(program)) == program`."""

import json
import re
from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, TypeVar

from situate.figures.program.tree import (
    BOUNDS,
    CHOICES,
    KEYWORDS,
    MEASURES,
    NAMED,
    OPERATIONS,
    TESTS,
    Call,
    Cell,
    Condition,
    Days,
    Number,
    Program,
    ProgramError,
    Query,
)

T = TypeVar("T")

MAX_DEPTH = 50
TOKEN = re.compile(
    r"""\s*(?: (?P<date>\d{4}-\d\d-\d\d) | (?P<number>-?\d{1,40}(?:\.\d{1,40})?) | (?P<name>[A-Za-z_]\w*)
             | (?P<string>"(?:[^"\\]|\\.)*+"|'[^']*+') | (?P<mark>[<>!]=|\.\.|\S) )""",
    re.VERBOSE,
)
OPTIONS = (  # in the order in which they are written
    *("table", "of", "accounts", "not_accounts", "payees", "not_payees", "tags", "not_tags", "links", "narration"),
    *("via", "start", "end", "above", "below", "at_least", "at_most", "where", "only", "currency", "convert"),
    *("per", "by", "across", "n", "place", "rank", "each", "show"),
)
_NAMES = {pair: name for name, pair in NAMED.items()}


def to_text(program: Program, files: Sequence[str] = ()) -> str:
    if files:
        return f"{to_text(program)} in {_literal(tuple(files))}"
    match program:
        case Number(value):
            return _literal(value)
        case Cell(table, row, column):
            return f"cell({table}, {row}, {column})"
        case Call(operation, arguments):
            return f"{operation}({', '.join(map(to_text, arguments))})"
    given, keywords = options(program), CHOICES | KEYWORDS | {"across": KEYWORDS["by"]}
    written = (
        f"{name}={value if value in keywords.get(name, ()) else _literal(value)}" for name, value in given.items()
    )
    return f"{program.measure}({', '.join(written)})"


def options(query: Query) -> dict[str, Any]:
    """As they are written. A ledger's conditions go by their names, where they have one."""
    given: dict[str, Any] = vars(query) | {"where": ()}
    for condition in query.where:
        name, values = None if query.table else _NAMES.get((condition.column, condition.test)), condition.values
        if name == "period" and len(values) == 1 and "start" not in given:
            given["start"], given["end"] = values[0]
        elif name and name != "period" and name not in given:
            given[name] = values
        else:
            given["where"] += (condition,)
    return {name: given[name] for name in OPTIONS if given.get(name) not in (None, ())}


def _literal(value: object) -> str:
    if isinstance(value, Condition):
        return f"{_literal(value.column)} {value.test} {_literal(value.values)}"
    if isinstance(value, Days):
        return f"{value.start or ''}..{value.end or ''}"
    if isinstance(value, tuple):
        return _literal(value[0]) if len(value) == 1 else f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    return f"{value:f}" if isinstance(value, Decimal) else str(value)


def parse(text: str) -> Program:
    """Read a program, or raise ProgramError with the place of the fault."""
    return _Parser(text).read()[0]


def files_of(text: str) -> tuple[str, ...]:
    """The files that a program names at its end, as in `count(table=1) in "orders.csv"`."""
    return _Parser(text).read()[1]


class _Parser:
    def __init__(self, text: str) -> None:
        self.matches = TOKEN.finditer(text.rstrip())
        self.length = len(text)
        self.advance()

    def read(self) -> tuple[Program, tuple[str, ...]]:
        program = self.program(depth=0)
        files = self.some(self.string) if self.token == "in" and self.take("name") else ()
        self.take("end", "the end of the program")
        return program, files

    def advance(self) -> None:
        if (match := next(self.matches, None)) and (group := match.lastgroup):
            self.token, self.place = match[group], match.start(group)
            self.kind = self.token if group == "mark" else group
        else:
            self.kind, self.token, self.place = "end", "", self.length

    def fault(self, wanted: str) -> ProgramError:
        found = repr(self.token[:40]) if self.token else "nothing"
        return ProgramError(f"the program has {found} at character {self.place + 1}: write {wanted} there")

    def take(self, kind: str, wanted: str = "") -> str:
        if self.kind != kind:
            raise self.fault(wanted or repr(kind))
        token = self.token
        self.advance()
        return token

    def items(self, item: Callable[[], T], opening: str = "(", closing: str = ")") -> tuple[T, ...]:
        self.take(opening)
        found = []
        while self.kind != closing:
            found.append(item())
            if self.kind != closing:
                self.take(",", f"',' or {closing!r}")
        self.advance()
        return tuple(found)

    def program(self, depth: int) -> Program:
        if depth > MAX_DEPTH:
            raise ProgramError(f"the program is nested over {MAX_DEPTH} deep: write it flatter")
        if self.kind == "number":
            return Number(Decimal(self.take("number")))
        if self.token not in ("cell", *OPERATIONS, *MEASURES):
            raise self.fault(f"a number or one of {', '.join(('cell', *OPERATIONS, *MEASURES))}")
        name = self.take("name")
        if name in OPERATIONS:
            return Call(name, self.items(lambda: self.program(depth + 1)))
        if name == "cell":
            if len(place := self.items(self.whole)) != 3:
                raise ProgramError(f"cell has {len(place)} numbers: write cell(table, row, column)")
            return Cell(*place)
        pairs = self.items(self.option)
        if len(given := dict(pairs)) < len(pairs):
            raise ProgramError(f'{name} has the same option twice: give it once, with a list such as ["A", "B"]')
        if any(days := Days(given.pop("start", None), given.pop("end", None))):
            given["period"] = (days,)
        named = [Condition(*NAMED[own], values) for own in NAMED if (values := given.pop(own, None))]
        return Query(name, (*named, *given.pop("where", ())), **given)

    def option(self) -> tuple[str, Any]:
        if self.token not in OPTIONS:
            raise self.fault(f"one of {', '.join(OPTIONS)}")
        name = self.take("name")
        self.take("=")
        if name == "where":
            return name, self.some(self.condition)
        if name in ("start", "end"):
            return name, self.day()
        if name in NAMED and NAMED[name][1] in BOUNDS:
            return name, (Decimal(self.take("number", "a number")),)
        if name in ("table", "n", "place"):
            return name, self.whole()
        if name in NAMED:
            return name, (self.take("name"),) if (name, self.kind) == ("currency", "name") else self.some(self.string)
        return name, self.take("name") if self.kind == "name" else self.string()

    def some(self, item: Callable[[], T]) -> tuple[T, ...]:
        return self.items(item, "[", "]") if self.kind == "[" else (item(),)

    def condition(self) -> Condition:
        column, test = self.string(), self.token
        if test not in TESTS:
            raise self.fault(f"one of {', '.join(TESTS)}")
        self.advance()
        return Condition(column, test, self.some(self.days if test in ("in", "outside") else self.value))

    def value(self) -> str | Decimal:
        return Decimal(self.take("number")) if self.kind == "number" else self.string()

    def days(self) -> Days:
        start = None if self.kind == ".." else self.day()
        self.take("..")
        return Days(start, self.day() if self.kind == "date" else None)

    def whole(self) -> int:
        if not self.token.isdecimal():
            raise self.fault("a whole number")
        return int(self.take("number"))

    def day(self) -> date:
        try:
            day = date.fromisoformat(self.token.strip("\"'"))
        except ValueError:
            raise self.fault("a date such as 2024-02-29") from None
        self.advance()
        return day

    def string(self) -> str:
        if self.kind != "string":
            raise self.fault("a name in quotes")
        try:
            text = self.token[1:-1] if self.token[0] == "'" else json.loads(self.token)
        except ValueError:
            raise self.fault("a name in quotes, with any backslash doubled") from None
        self.advance()
        return text
