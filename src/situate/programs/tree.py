"""The tree of a program. A node checks itself when it is made, so a tree that exists is well typed."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from situate.errors import SituateError

# The number of arguments; None is one or more.
OPERATIONS: dict[str, int | None] = {
    "add": 2,
    "subtract": 2,
    "multiply": 2,
    "ratio": 2,
    "share": 2,
    "percent_change": 2,
    "abs": 1,
    "sum": None,
    "mean": None,
}
# The options that each measure takes beside the filters.
MEASURES: dict[str, tuple[str, ...]] = {
    "total": (),
    "balance": (),
    "count": (),
    "average": ("per",),
    "largest": ("show",),
    "smallest": ("show",),
    "first": ("show",),
    "latest": ("show",),
    "top": ("by", "n", "rank", "show"),
    "bottom": ("by", "n", "rank", "show"),
    "breakdown": ("by",),
}
CHOICES: dict[str, tuple[str, ...]] = {
    "only": ("increases", "decreases"),
    "per": ("transaction", "day", "week", "month", "quarter", "year"),
    "by": ("payee", "category", "account", "tag", "transaction", "day", "month", "quarter", "year"),
    "rank": ("amount", "count"),
    "show": ("amount", "date", "payee"),
}


class ProgramError(SituateError):
    """A program is malformed, or has no value."""


@dataclass(frozen=True)
class Number:
    value: Decimal


@dataclass(frozen=True)
class Cell:
    """A cell of one of the tables on offer. All three count from 1."""

    table: int
    row: int
    column: int

    def __post_init__(self) -> None:
        if min(self.table, self.row, self.column) < 1:
            raise ProgramError("tables, rows and columns count from 1: write cell(1, 2, 3)")


@dataclass(frozen=True)
class Query:
    """A measure of the postings that pass every filter. A list of names is passed by any one of them."""

    measure: str
    accounts: tuple[str, ...] = ()  # with their sub-accounts; none means all expenses
    not_accounts: tuple[str, ...] = ()
    payees: tuple[str, ...] = ()
    not_payees: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    not_tags: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    narration: tuple[str, ...] = ()  # whole words or phrases
    via: tuple[str, ...] = ()  # the transaction also posts to one of these accounts
    start: date | None = None
    end: date | None = None  # inclusive
    above: Decimal | None = None  # the four bounds are on a transaction's sum of matching postings
    below: Decimal | None = None
    at_least: Decimal | None = None
    at_most: Decimal | None = None
    only: str | None = None
    currency: str | None = None
    convert: str | None = None
    per: str | None = None
    by: str | None = None
    n: int | None = None
    rank: str | None = None
    show: str | None = None

    def __post_init__(self) -> None:
        if self.measure not in MEASURES:
            raise ProgramError(f"{self.measure!r} is not a measure: use one of {', '.join(MEASURES)}")
        for name, choices in CHOICES.items():
            if getattr(self, name) not in (None, *choices):
                raise ProgramError(f"{name} is {getattr(self, name)!r}: use one of {', '.join(choices)}")
        for name in ("per", "by", "n", "rank", "show"):
            if getattr(self, name) is not None and name not in MEASURES[self.measure]:
                raise ProgramError(f"{self.measure} takes no {name}: leave it out")
        if self.measure in ("top", "bottom") and self.show not in (None, "amount"):
            raise ProgramError(f"{self.measure} gives names or an amount: leave show out, or write show=amount")
        if self.measure == "balance" and self.start:
            raise ProgramError("a balance has an end and no start: use total for the change over a period")
        if self.start and self.end and self.start > self.end:
            raise ProgramError(f"the period starts on {self.start}, after its end on {self.end}: swap them")
        if self.n is not None and self.n < 1:
            raise ProgramError("n is below 1: ask for at least one")

    @property
    def gives(self) -> str:
        """One of amount, number, date, payee and names."""
        defaults = {"count": "number", "first": "date", "latest": "date", "top": "names", "bottom": "names"}
        return self.show or defaults.get(self.measure, "amount")


@dataclass(frozen=True)
class Call:
    operation: str
    arguments: tuple["Program", ...]

    def __post_init__(self) -> None:
        if self.operation not in OPERATIONS:
            raise ProgramError(f"{self.operation!r} is not an operation: use one of {', '.join(OPERATIONS)}")
        wanted = OPERATIONS[self.operation]
        if not self.arguments or wanted not in (None, len(self.arguments)):
            raise ProgramError(f"{self.operation} has {len(self.arguments)} arguments: give it {wanted or 'some'}")
        for argument in self.arguments:
            if isinstance(argument, Query) and argument.gives not in ("amount", "number"):
                raise ProgramError(
                    f"{self.operation} needs figures, and {argument.measure} gives none: use show=amount"
                )


Program = Number | Cell | Query | Call


def leaves(program: Program) -> Iterator[Cell | Query]:
    """The cells and queries of a program, from left to right."""
    if isinstance(program, Call):
        for argument in program.arguments:
            yield from leaves(argument)
    elif not isinstance(program, Number):
        yield program
