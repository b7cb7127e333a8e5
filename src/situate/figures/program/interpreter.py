"""Run a program on Decimal. Nothing is rounded to a number of places but the final value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import ROUND_HALF_UP, Context, Decimal, DecimalException, localcontext
from typing import Any

from situate.figures.program.tree import Call, Cell, Days, Number, Program, ProgramError, Query, leaves
from situate.text.dates.spans import name_of

Amounts = dict[str, Decimal]  # by currency; currencies are never added to each other
Quantity = Decimal | Amounts
Names = tuple[str, ...]


@dataclass(frozen=True)
class Parts:
    """A breakdown beside its total, or the winners of a comparison beside their lead."""

    whole: Quantity
    groups: dict[str, Quantity]
    names: Names = field(default=())


@dataclass(frozen=True)
class Table:
    """A report, and its one result. A cell is a text, a number, a day or None."""

    columns: Names
    rows: tuple[tuple[Any, ...], ...]
    result: Quantity | Names


Value = Quantity | date | Names | Parts | Table
Resolve = Callable[[Any], Value]  # gives the value of a Cell or a Query

CONTEXT = Context(prec=60, rounding=ROUND_HALF_UP)
PERCENTAGES = ("share", "percent_change")
PLAIN = ""  # the unit of a bare number


def run(program: Program, resolve: Resolve) -> Value:
    """The value, with a quotient rounded: a percentage or money to 2 places, any other number to 4."""
    value = evaluate(program, resolve)

    def rounded(figure: Quantity) -> Quantity:
        if isinstance(figure, dict):
            return {unit: _rounded(n, 2 if abs(n) >= Decimal("0.1") else 6, 2) for unit, n in figure.items()}
        return _rounded(figure, 2, 2) if is_percentage(program) else _rounded(figure, 4, 0)

    if not _divides(program) or isinstance(value, date | tuple | Table):
        return value
    if isinstance(value, Parts):
        return replace(value, whole=rounded(value.whole), groups={k: rounded(v) for k, v in value.groups.items()})
    return rounded(value)


def evaluate(program: Program, resolve: Resolve) -> Value:
    """The value, not rounded."""
    if isinstance(program, Number):
        return program.value
    try:
        with localcontext(CONTEXT):
            if isinstance(program, Cell | Query):
                return resolve(program)
            return _call(program, [evaluate(argument, resolve) for argument in program.arguments])
    except DecimalException:
        raise ProgramError("a figure in the program is too large: use smaller numbers") from None


def is_percentage(program: Program) -> bool:
    return isinstance(program, Call) and program.operation in PERCENTAGES


def to_json(value: Value) -> dict[str, Any]:
    """The `value` of an Answer."""
    if isinstance(value, Table):
        found = [{type(row[at]) for row in value.rows} - {type(None)} for at in range(len(value.columns))]
        kinds = ["number" if own == {Decimal} else "date" if own == {date} else "text" for own in found]
        rows = [[f"{own:zf}" if isinstance(own, Decimal) else str(own or "") for own in row] for row in value.rows]
        return to_json(value.result) | {"table": {"columns": list(value.columns), "kinds": kinds, "rows": rows}}
    if isinstance(value, Parts):
        groups = {label: to_json(figure) for label, figure in value.groups.items()}
        return to_json(value.whole) | {"groups": groups} | (to_json(value.names) if value.names else {})
    if isinstance(value, dict):
        return {"amounts": {unit: f"{number:zf}" for unit, number in value.items()}}
    if isinstance(value, Decimal):
        return {"number": f"{value:zf}"}
    return {"date": value.isoformat()} if isinstance(value, date) else {"names": list(value)}


def _call(program: Call, values: Sequence[Value]) -> Value:
    def apply(figures: Sequence[Value]) -> Quantity:
        result = _apply(program.operation, list(map(_with_units, figures)))
        return result.get(PLAIN, result)

    if program.operation in ("greater", "lesser"):
        return _winner(program, list(map(_with_units, values)))
    parted = [value for value in values if isinstance(value, Parts)]
    if len(parted) < len(values):
        return apply(values)
    labels = sorted({label for value in parted for label in value.groups})
    return Parts(apply(values), {label: apply([own.groups.get(label, {}) for own in parted]) for label in labels})


def _winner(program: Call, figures: Sequence[Amounts]) -> Parts:
    units = sorted({unit for figure in figures for unit, number in figure.items() if number})
    if len(units) > 1:
        raise ProgramError(f"the figures are in {' and '.join(units)}: ask for them in one currency")
    unit = units[0] if units else PLAIN
    sides = dict(zip(_sides(program), (figure.get(unit, Decimal(0)) for figure in figures), strict=True))
    order = sorted(sides.values(), reverse=program.operation == "greater")
    groups: dict[str, Quantity] = {name: {unit: number} if unit else number for name, number in sides.items()}
    lead = abs(order[0] - order[:2][-1])
    return Parts({unit: lead} if unit else lead, groups, tuple(name for name in sides if sides[name] == order[0]))


def _sides(program: Call) -> list[str]:
    """Each argument is named by what the others lack."""

    def traits(argument: Program) -> list[str]:
        queries = [leaf for leaf in leaves(argument) if isinstance(leaf, Query)]
        values = [value for query in queries for own in query.where for value in own.values]
        named = [name_of(*value) if isinstance(value, Days) else str(value) for value in values]
        return list(dict.fromkeys([*named, *(query.of for query in queries if query.of)]))

    each = list(map(traits, program.arguments))
    names = [", ".join(name for name in own if not all(name in other for other in each)) for own in each]
    return names if all(names) and len(set(names)) == len(names) else [f"#{n}" for n in range(1, len(each) + 1)]


def _with_units(value: Value) -> Amounts:
    if isinstance(value, Parts):
        return _with_units(value.whole)
    if not isinstance(value, Decimal | dict):
        raise ProgramError("arithmetic needs one figure on each side, and a query gives several or none: narrow it")
    return {PLAIN: value} if isinstance(value, Decimal) else value


def _apply(operation: str, operands: Sequence[Amounts]) -> Amounts:
    a, b = operands[0], operands[-1]
    match operation:
        case "add" | "sum":
            return _sum(operands)
        case "subtract":
            return less(a, b)
        case "mean":
            return _divide(_sum(operands), {PLAIN: Decimal(len(operands))})
        case "abs":
            return {unit: abs(number) for unit, number in a.items()}
        case "multiply":
            if PLAIN not in a and PLAIN not in b:
                raise ProgramError("money cannot be multiplied by money: make one side a number")
            return _times(a, b[PLAIN]) if PLAIN in b else _times(b, a[PLAIN])
        case "ratio":
            return _divide(a, b)
    if PLAIN not in (quotient := _divide(a, b) if operation == "share" else _divide(less(b, a), a)):
        raise ProgramError("money is no percentage of a bare number: use the same kind on both sides")
    return _times(quotient, Decimal(100))


def less(amounts: Amounts, *others: Amounts) -> Amounts:
    return _sum([amounts, *(_times(own, Decimal(-1)) for own in others)])


def _sum(operands: Sequence[Amounts]) -> Amounts:
    total: Amounts = {}
    for amounts in operands:
        for unit, number in amounts.items():
            total[unit] = total.get(unit, 0) + number
    if PLAIN in total and len(total) > 1:
        raise ProgramError("money and a bare number cannot be added: use the same kind on both sides")
    return total


def _times(amounts: Amounts, factor: Decimal) -> Amounts:
    return {unit: number * factor for unit, number in amounts.items()}


def _divide(a: Amounts, b: Amounts) -> Amounts:
    if not any(b.values()):
        raise ProgramError("the program divides by zero: choose a base that is not zero")
    if PLAIN in b:
        return {unit: number / b[PLAIN] for unit, number in a.items()}
    units = sorted({unit or "a bare number" for side in (a, b) for unit, number in side.items() if number})
    if len(units) > 1:
        raise ProgramError(f"the figures are in {' and '.join(units)}: ask for them in one currency")
    return {PLAIN: a.get(units[0], Decimal(0)) / b[units[0]]}


def _divides(program: Program) -> bool:
    if isinstance(program, Call):
        return program.operation in ("ratio", "mean", *PERCENTAGES) or any(map(_divides, program.arguments))
    if not isinstance(program, Query) or program.gives != "amount" or program.measure == "price":
        return False
    return bool({"average", "budget"} & {program.measure, program.each, program.rank} or program.convert)


def _rounded(number: Decimal, most: int, fewest: int) -> Decimal:
    wide = Context(prec=max(number.adjusted(), 0) + 10, rounding=ROUND_HALF_UP)
    whole, _, fraction = f"{number.quantize(Decimal(1).scaleb(-most), context=wide):f}".partition(".")
    return Decimal(f"{whole}.{fraction.rstrip('0').ljust(fewest, '0')}")
