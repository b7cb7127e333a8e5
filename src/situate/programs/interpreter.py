"""Run a program on Decimal. Nothing is rounded to a number of places but the final value."""

from collections.abc import Callable, Sequence
from datetime import date
from decimal import ROUND_HALF_UP, Context, Decimal, DecimalException, localcontext
from typing import Any

from situate.programs.tree import Call, Cell, Number, Program, ProgramError, Query

Amounts = dict[str, Decimal]  # by currency; currencies are never added to each other
Names = tuple[str, ...]
Value = Decimal | Amounts | date | Names
Resolve = Callable[[Any], Value]  # gives the value of a Cell or a Query

CONTEXT = Context(prec=60, rounding=ROUND_HALF_UP)
PERCENTAGES = ("share", "percent_change")
PLAIN = ""  # the unit of a bare number


def run(program: Program, resolve: Resolve) -> Value:
    """The value, with a quotient rounded: a percentage or money to 2 places, any other number to 4."""
    value = evaluate(program, resolve)
    if not _divides(program):
        return value
    if isinstance(value, dict):
        return {unit: _rounded(number, 2 if abs(number) >= Decimal("0.1") else 6, 2) for unit, number in value.items()}
    assert isinstance(value, Decimal)
    return _rounded(value, 2, 2) if is_percentage(program) else _rounded(value, 4, 0)


def evaluate(program: Program, resolve: Resolve) -> Value:
    """The value, not rounded."""
    if isinstance(program, Number):
        return program.value
    try:
        with localcontext(CONTEXT):
            if isinstance(program, Cell | Query):
                return resolve(program)
            operands = [_with_units(evaluate(argument, resolve)) for argument in program.arguments]
            result = _apply(program.operation, operands)
    except DecimalException:
        raise ProgramError("a figure in the program is too large: use smaller numbers") from None
    return result.get(PLAIN, result)


def is_percentage(program: Program) -> bool:
    return isinstance(program, Call) and program.operation in PERCENTAGES


def to_json(value: Value) -> dict[str, Any]:
    """The `value` of an Answer."""
    if isinstance(value, dict):
        return {"amounts": {unit: f"{number:zf}" for unit, number in value.items()}}
    if isinstance(value, Decimal):
        return {"number": f"{value:zf}"}
    return {"date": value.isoformat()} if isinstance(value, date) else {"names": list(value)}


def _with_units(value: Value) -> Amounts:
    assert isinstance(value, Decimal | dict), "a Call takes only figures"
    return {PLAIN: value} if isinstance(value, Decimal) else value


def _apply(operation: str, operands: Sequence[Amounts]) -> Amounts:
    a, b = operands[0], operands[-1]
    match operation:
        case "add" | "sum":
            return _sum(operands)
        case "subtract":
            return _sum([a, _times(b, Decimal(-1))])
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
        case "share":
            return _percent(a, b)
    return _percent(_apply("subtract", [b, a]), a)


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


def _percent(a: Amounts, b: Amounts) -> Amounts:
    if PLAIN not in (quotient := _divide(a, b)):
        raise ProgramError("money is no percentage of a bare number: use the same kind on both sides")
    return _times(quotient, Decimal(100))


def _divides(program: Program) -> bool:
    if isinstance(program, Call):
        return program.operation in ("ratio", "mean", *PERCENTAGES) or any(map(_divides, program.arguments))
    return (
        isinstance(program, Query)
        and program.gives == "amount"
        and (program.measure == "average" or bool(program.convert))
    )


def _rounded(number: Decimal, most: int, fewest: int) -> Decimal:
    whole, _, fraction = f"{number.quantize(Decimal(1).scaleb(-most), context=_wide(number)):f}".partition(".")
    return Decimal(f"{whole}.{fraction.rstrip('0').ljust(fewest, '0')}")


def _wide(number: Decimal) -> Context:
    return Context(prec=max(number.adjusted(), 0) + 10, rounding=ROUND_HALF_UP)
