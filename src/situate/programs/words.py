"""A program and its value in words that a person can check."""

from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal

from situate.programs.interpreter import Value, is_percentage
from situate.programs.tree import Call, Cell, Number, Program, Query

PHRASES = {
    "add": "{} plus {}",
    "subtract": "{} minus {}",
    "multiply": "{} times {}",
    "ratio": "{} divided by {}",
    "share": "{} as a percentage of {}",
    "percent_change": "the percentage change from {} to {}",
    "abs": "the size of {}",
}
FILTERS = {
    "not_accounts": "without {}",
    "payees": "with payee {}",
    "not_payees": "without payee {}",
    "tags": "tagged {}",
    "not_tags": "not tagged {}",
    "links": "linked {}",
    "narration": "whose narration says {}",
    "via": "booked against {}",
    "above": "in transactions above {}",
    "below": "in transactions below {}",
    "at_least": "in transactions of at least {}",
    "at_most": "in transactions of at most {}",
    "only": "{} only",
    "currency": "{} only",
    "convert": "converted to {}",
}


def _place(cell: Cell) -> str:
    return f"table {cell.table}, row {cell.row}, column {cell.column}"


def describe(program: Program, cell: Callable[[Cell], str] = _place) -> str:
    """Say what a program computes. `cell` names a cell, for a caller that knows its headers."""
    match program:
        case Number(value):
            return f"{value:f}"
        case Cell():
            return cell(program)
        case Query():
            return _query(program)
    parts = [
        f"({describe(argument, cell)})" if isinstance(argument, Call | Query) else describe(argument, cell)
        for argument in program.arguments
    ]
    if program.operation in PHRASES:
        return PHRASES[program.operation].format(*parts)
    return f"the {program.operation} of {listed(parts, 'and')}"


def spell(value: Value, program: Program) -> str:
    """A program's value as people write it: "1,204.50 EUR and 80.00 GBP", "28.46%"."""
    if isinstance(value, dict):
        return listed([f"{number:z,f} {unit}" for unit, number in value.items()] or ["0"], "and")
    if isinstance(value, Decimal):
        return f"{value:z,f}{'%' if is_percentage(program) else ''}"
    return value.isoformat() if isinstance(value, date) else ", ".join(value)


def listed(names: Sequence[str], conjunction: str) -> str:
    return f"{', '.join(names[:-1])} {conjunction} {names[-1]}" if len(names) > 1 else "".join(names)


def _query(query: Query) -> str:
    parts = [f"{_measure(query)} {listed(query.accounts, 'and') or 'all expenses'}"]
    for name, phrase in FILTERS.items():
        if (value := getattr(query, name)) not in (None, ()):
            parts.append(phrase.format(listed(value, "or") if isinstance(value, tuple) else value))
    return ", ".join([*parts, _period(query)])


def _measure(query: Query) -> str:
    match query.measure:
        case "total" | "balance":
            return f"the {query.measure} of"
        case "count":
            return "the number of transactions in"
        case "average":
            return f"the average per {query.per or 'transaction'} of"
        case "breakdown":
            return f"the total by {query.by or 'month'} of"
        case "top" | "bottom":
            ranking = f"{query.measure} {query.n or 1} by {query.by or 'payee'}, ranked by {query.rank or 'amount'}, in"
            return f"the amount of the {ranking}" if query.show else f"the {ranking}"
    return f"the {query.gives} of the {query.measure} transaction in"


def _period(query: Query) -> str:
    if query.start and query.end:
        return f"on {query.start}" if query.start == query.end else f"from {query.start} to {query.end}"
    if query.end:
        return f"at the end of {query.end}" if query.measure == "balance" else f"up to {query.end}"
    return f"from {query.start} on" if query.start else "over the whole ledger"
