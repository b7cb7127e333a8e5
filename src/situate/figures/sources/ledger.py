"""A Beancount ledger as a relation: a row for each posting, with the sign that a person expects."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from functools import cache, cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from situate.figures.language.numbers import Figure
from situate.figures.program import Amounts, ProgramError, Query, listed
from situate.figures.program.tree import BOUNDS
from situate.figures.refusal import Refusal
from situate.figures.relation import ORDERS, Amount, Column, Line, Relation
from situate.figures.sources.includes import LedgerFiles
from situate.figures.sources.loading import load
from situate.figures.sources.prices import DAYS_IN, Prices, budgets_in, in_force, spread
from situate.text.dates import spans as dates
from situate.text.dates.times import year_after
from situate.text.dates.written import Dated

CREDITS = ("income", "liabilities", "equity")  # negative in Beancount, positive in an answer
STALE = timedelta(45)  # the age at which a price is pointed out
MOST_KEYS = 30  # of metadata
FISCAL_YEAR_END = re.compile(r"fava-option fiscal[-_]year[-_]end (0?[1-9]|1\d|2[0-4])-(\d\d?)")


class Transaction(NamedTuple):
    day: str
    payee: str | None
    narration: str
    tags: list[str]
    links: list[str]
    file: str | None
    line: int | None


class Posting(NamedTuple):
    entry: int
    account: str
    number: str
    unit: str
    cost: list[str] | None  # of one unit: a number and its currency
    price: list[str] | None
    line: int | None
    notes: dict[str, str]


@cache
def lineage(account: str) -> list[str]:
    """The account's root, its other parents, and itself."""
    return list(accumulate(account.split(":"), "{}:{}".format))


class Ledger(Relation):
    party = "payee"

    def __init__(self, sources: LedgerFiles) -> None:
        rows, self.sources = load(sources), sources
        self.roots: dict[str, str] = rows["roots"]  # "expenses": "Ausgaben"
        self.entries = [Transaction(*own) for own in rows["entries"]]
        self.postings = [Posting(*own) for own in rows["postings"]]
        self.prices, self.budgets = Prices(rows["prices"]), budgets_in(rows["customs"])
        self.titles: dict[str, str] = dict(rows["titles"])  # of commodities
        self.texts: dict[str, tuple[list[str], list[int]]] = {}  # each cited file's lines, and where they start
        super().__init__("ledger", "the ledger", self._columns())
        self.order = self.records = np.array([posting.entry for posting in self.postings], int)
        self.warnings = [*sources.warnings, *rows["warnings"]]
        self.accounts = sorted({*rows["opens"], *self.columns["account"].values})
        if strays := [name for name in self.accounts if name.partition(":")[0] not in self.roots.values()]:
            raise Refusal("unreadable", f"{strays[0]} is under none of the ledger's roots: repeat the name_ options")
        self.nodes = sorted({node for account in self.accounts for node in lineage(account)} | set(self.roots.values()))
        used = Counter(posting.unit for posting in self.postings)
        self.currency: str = next(iter(rows["currencies"]), None) or max(used, key=used.__getitem__, default="")
        for _, kind, values, *_ in rows["customs"]:  # Beancount itself has no fiscal year
            if end := FISCAL_YEAR_END.fullmatch(" ".join(map(str, [kind, *values]))):
                self.fiscal_start = year_after(int(end[1]), int(end[2]))

    def _columns(self) -> list[Column]:
        postings, credits = self.postings, tuple(f"{self.roots[kind]}:" for kind in CREDITS)
        entries, accounts = [self.entries[own.entry] for own in postings], defaultdict(set)
        for posting in postings:
            accounts[posting.entry].update(lineage(posting.account))
        others = {entry: " ".join(sorted(own)) for entry, own in accounts.items()}
        flipped = (f"{'-' * own.account.startswith(credits)}{own.number}".removeprefix("--") for own in postings)
        day, amount = Column("date", (own.day for own in entries)), Column("amount", flipped)
        day.kind, day.grain, day.dates = "date", "day", [Dated(date.fromisoformat(text), "day") for text in day.values]
        amount.kind, amount.money, amount.figures = "number", True, [Figure(Decimal(text)) for text in amount.values]
        columns = [
            *(Column("account", (own.account for own in postings), lineage), day, amount),
            Column("currency", (own.unit for own in postings)),
            Column("payee", (own.payee or "" for own in entries)),
            Column("narration", (own.narration or "" for own in entries)),
            Column("tag", (" ".join(own.tags) for own in entries), str.split),
            Column("link", (" ".join(own.links) for own in entries), str.split),
            Column("via", (others[own.entry] for own in postings), str.split),
        ]
        keys = Counter(key for own in postings for key in own.notes if key not in [column.name for column in columns])
        notes = (Column(key, (own.notes.get(key, "") for own in postings)) for key, _ in keys.most_common(MOST_KEYS))
        return [*columns, *notes]

    @cached_property
    def held(self) -> set[str]:
        """The commodities that are held at cost."""
        return {posting.unit for posting in self.postings if posting.cost}

    def day(self, row: int) -> date:
        return date.fromisoformat(self.entries[self.postings[row].entry].day)

    def root_of(self, account: str) -> str:
        return next(kind for kind, root in self.roots.items() if root == account.partition(":")[0])

    def under(self, nodes: Iterable[str]) -> list[str]:
        """The accounts at or below any of `nodes`."""
        prefixes = tuple(f"{node}:" for node in nodes)
        return [account for account in self.accounts if f"{account}:".startswith(prefixes)]

    def is_money(self, unit: str) -> bool:
        """Whether a unit has a worth. Ledgers also count hours of leave, allowances and air miles."""
        return len(unit) == 3 or unit == self.currency or unit in self.prices.units

    def valued_on(self, query: Query, today: date) -> date | None:
        """A balance is converted at the rate of its day; any other posting at that of its own."""
        return query.days.end or max(today, self.day(0)) if "balance" in (query.measure, query.each) else None

    def known(self, column: str) -> list[str]:
        units = [*super().known(column), *self.prices.units] if column == "currency" else None
        return self.nodes if column in ("account", "via") else units or super().known(column)

    def check(self, query: Query) -> None:
        super().check(query.narrowed(currency=(*query.named("currency"), *filter(None, [query.convert]))))
        if len(set(map(self.root_of, query.named("accounts")))) > 1:
            raise ProgramError("a query's accounts are under two roots: write one for each, and add or subtract them")
        if query.of not in (None, "cost"):
            raise ProgramError(f'a ledger has no figures of {query.of!r}: write of="cost", or leave it out')

    def select(self, query: Query) -> np.ndarray:
        """Bounds are on a transaction's sum of the postings that pass, after any conversion."""
        bounds = [own for own in query.where if own.column == "amount" and own.test in BOUNDS]
        plain = replace(query, where=tuple(own for own in query.where if own not in bounds), of=None)
        rows = super().select(plain.narrowed(accounts=query.named("accounts") or (self.roots["expenses"],)))
        if not bounds:
            return rows
        amounts = self.amounts(query, rows, date.max, lambda _: None)
        sums: dict[tuple[int, str], Decimal] = defaultdict(Decimal)
        for row, (number, unit) in amounts.items():
            sums[self.records[row], unit] += number
        passed = {key for key, total in sums.items() if all(ORDERS[own.test](total, own.values[0]) for own in bounds)}
        return np.array([row for row, (_, unit) in amounts.items() if (self.records[row], unit) in passed], int)

    def amounts(self, query: Query, rows: np.ndarray, today: date, warn: Callable[[str], None]) -> dict[int, Amount]:
        column, day, found = self.columns["amount"], self.valued_on(query, today), {}
        for row in rows.tolist():
            number, posting = Decimal(column[row]), self.postings[row]
            amount = -number if query.only == "decreases" else number, posting.unit
            if query.of and posting.cost:
                amount = amount[0] * Decimal(posting.cost[0]), posting.cost[1]
            found[row] = self._converted(row, amount, query.convert, day) if query.convert else amount
        left: Amounts = defaultdict(Decimal)
        for number, unit in found.values() if query.convert else ():
            left[unit] += number
        if apart := sorted(unit for unit, number in left.items() if number and unit != query.convert):
            warn(f"the ledger has no rate to {query.convert} for {', '.join(apart)}: that part is apart")
        if query.convert and day:
            for unit in sorted({self.postings[row].unit for row in found} - {query.convert}):
                price = self.prices.find(unit, query.convert, day, self.currency)
                if not price and unit in self.held and not query.of:
                    warn(f"the ledger has no price of {unit} up to {day}, so it is valued at cost")
                elif price and day - price.day > STALE:
                    warn(f"the latest price of {unit} up to {day} is that of {price.day}")
        for bound in (own for own in query.where if own.column == "amount" and own.test in BOUNDS):
            alone = {self.records[row] for row, (n, _) in found.items() if ORDERS[bound.test](n, bound.values[0])}
            if split := len({self.records[row] for row in found} - alone):
                warn(f"the bound is on a transaction's sum: {split:,} passed it with no one posting that does")
        return found

    def _converted(self, row: int, amount: Amount, target: str, day: date | None) -> Amount:
        """At the rate of `day`; without one, at the posting's own price or its day's rate. With no rate, at cost."""
        (number, unit), posting = amount, self.postings[row]
        if unit == target:
            return amount
        if not day and posting.price and posting.price[1] == target:  # a total price (@@) is a quotient of 28 digits
            return round(number * Decimal(posting.price[0]), 12).normalize() + Decimal("0.00"), target
        price = self.prices.find(unit, target, day or self.day(row), self.currency)
        if price or not posting.cost or unit != posting.unit:
            return (number * price.rate, target) if price else amount
        return self._converted(row, (number * Decimal(posting.cost[0]), posting.cost[1]), target, day)

    def rough_rates(self, units: set[str], warn: Callable[[str], None]) -> dict[str, Decimal]:
        money = set(filter(self.is_money, units)) or units
        if money != units:
            warn(f"amounts in {', '.join(sorted(units - money))} have no price and are not compared")
        if len(money) <= 1:
            return dict.fromkeys(money, Decimal(1))
        paid = [(p.unit, rate, p.price[1]) for p in self.postings if p.price and (rate := Decimal(p.price[0]))]
        own = {unit: rate for unit, rate, target in paid if target == self.currency}
        own |= {target: 1 / rate for unit, rate, target in paid if unit == self.currency}
        own |= {u: price.rate for u in money if (price := self.prices.find(u, self.currency, date.max, self.currency))}
        if unpriced := sorted(money - {self.currency, *own}):
            reason = f"the ledger has no rate for {', '.join(unpriced)}, so the amounts cannot be compared"
            raise Refusal("unclear", f"{reason}; ask for one currency", [f"{unit} only" for unit in sorted(money)])
        warn(f"amounts in other currencies were compared in {self.currency}")
        return own | {self.currency: Decimal(1)}

    def labels(self, by: str, query: Query, rows: np.ndarray) -> list[Sequence[str]]:
        if by == "transaction":
            return [(str(record),) for record in self.records[rows].tolist()]
        if by == "category":  # one level below the deepest parent that all the postings share
            accounts = [lineage(self.postings[row].account) for row in rows.tolist()]
            shared = zip(*set(map(tuple, accounts)), strict=False)
            depth = sum(len(set(level)) == 1 for level in shared) if query.named("accounts") else 1
            return [own[: depth + 1][-1:] for own in accounts]
        labels = super().labels(by, query, rows)
        return [own[0].split() or own for own in labels] if by in ("tag", "link") else labels

    def covered(self, query: Query, rows: Sequence[int]) -> dates.Span:
        """From the first income or expense. Opening balances often stand a day or a month earlier."""
        flows = np.flatnonzero(self.columns["account"].passes("=", [self.roots["expenses"], self.roots["income"]]))
        first = min([*flows[:1], *rows[:1]], default=0)
        return self.day(first).replace(day=1), dates.around(self.day(-1), "month")[1]

    def stated(self, query: Query, today: date) -> tuple[Amounts, list[Line], str]:
        start, end = query.days
        if query.measure == "price":
            unit, day = next(iter(query.named("currency")), ""), end or today
            target = query.convert or self.prices.quotes.get(unit) or self.currency
            if day > today or not (price := self.prices.find(unit, target, day, self.currency)):
                raise Refusal("not_found", f"the ledger has no price of {unit or 'that'} in {target} for {day}")
            rate = price.rate if -int(price.rate.as_tuple().exponent) <= 10 else round(price.rate, 6)
            return {target: rate}, [price.line], f"as stated on {price.day}"
        accounts = query.named("accounts") or (self.roots["expenses"],)
        budgets = [own for own in self.budgets if set(lineage(own.account)) & set(accounts)]
        spanned = budgets and not query.per
        parts = spread(budgets, start, min(end, date(2200, 1, 1))) if spanned and start and end else {}
        for own in in_force(budgets, end or today) if not (start and end) or query.per else ():
            parts[own] = own.number * DAYS_IN.get(query.per or own.period, 1) / DAYS_IN[own.period]
        if not parts or (not start and not query.per and len({own.period for own in parts}) > 1):
            which = "no budget" if not parts else "budgets for different periods (name one)"
            raise Refusal("not_found", f"the ledger has {which} for {listed(accounts, 'and')} at that time")
        sums: Amounts = defaultdict(Decimal)
        for own, number in parts.items():
            sums[own.unit] += number
        remark = "; ".join(f"{own.account}: {own.number} {own.unit} a {own.period}, from {own.day}" for own in parts)
        return dict(sums), [own.line for own in parts], remark

    def title(self, row: int) -> str:
        entry = self.entries[self.records[row]]
        return " ".join(filter(None, (entry.day, entry.payee or entry.narration)))

    def cell(self, column: Column, row: int) -> str:
        return column[row] or self.columns["narration"][row] * (column.name == "payee")

    def unit(self, query: Query) -> str:
        return query.convert or next(iter(query.named("currency")), self.currency)
