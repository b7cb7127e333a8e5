"""A loaded ledger, laid out for sums."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

KINDS = ("expenses", "income", "assets", "liabilities", "equity")
CREDITS = ("income", "liabilities", "equity")  # negative in Beancount, positive in an answer


class Posting(NamedTuple):
    entry: int  # its transaction's place in Book.entries, which is in order of date
    date: date
    account: str
    number: Decimal  # with the sign that a person expects: income and debts are positive
    currency: str
    source: Any  # Beancount's own posting


@dataclass(eq=False)
class Book:
    root: Path
    texts: dict[str, str]  # by absolute path
    entries: Sequence[Any]  # Beancount's transactions
    postings: dict[str, list[Posting]]  # by account, in order of date; an unused account has none
    roots: dict[str, str]  # "expenses": "Ausgaben"
    currency: str  # the one that the ledger is kept in
    rate: Callable[[str, str, date | None], Decimal | None]  # from price directives; None asks for the latest
    priced: frozenset[str]
    fiscal_start: int | None  # the month in which its fiscal year starts
    warnings: tuple[str, ...]
    _lines: dict[str, list[int]] = field(default_factory=dict)

    @property
    def first(self) -> date:
        return self.entries[0].date

    @property
    def last(self) -> date:
        return self.entries[-1].date

    @cached_property
    def first_flow(self) -> date:
        """When the first income or expense was booked. Opening balances often stand a day or a month earlier."""
        accounts = self.under([self.roots["expenses"], self.roots["income"]])
        return min((self.postings[name][0].date for name in accounts if self.postings[name]), default=self.first)

    @cached_property
    def nodes(self) -> list[str]:
        """Every account, and every parent of one."""
        return sorted({node for account in self.postings for node in lineage(account)} | set(self.roots.values()))

    @cached_property
    def payees(self) -> set[str]:
        return {entry.payee for entry in self.entries if entry.payee}

    @cached_property
    def tags(self) -> set[str]:
        return {tag for entry in self.entries for tag in entry.tags or ()}

    @cached_property
    def links(self) -> set[str]:
        return {link for entry in self.entries for link in entry.links or ()}

    @cached_property
    def currencies(self) -> set[str]:
        return {posting.currency for postings in self.postings.values() for posting in postings} | self.priced

    def kind(self, account: str) -> str:
        return next(kind for kind, root in self.roots.items() if root == account.partition(":")[0])

    def under(self, nodes: Iterable[str]) -> set[str]:
        """The accounts at or below any of `nodes`."""
        prefixes = tuple(f"{node}:" for node in nodes)
        return {account for account in self.postings if f"{account}:".startswith(prefixes)}

    def is_money(self, unit: str) -> bool:
        """Whether a unit has a worth. Ledgers also count hours of leave, allowances and air miles."""
        return len(unit) == 3 or unit == self.currency or unit in self.priced

    def line_starts(self, file: str) -> list[int]:
        if file not in self._lines:
            self._lines[file] = [0, *accumulate(len(line) + 1 for line in self.texts[file].split("\n"))]
        return self._lines[file]


def lineage(account: str) -> list[str]:
    """The account's root, its other parents, and itself."""
    return list(accumulate(account.split(":"), "{}:{}".format))
