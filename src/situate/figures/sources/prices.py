"""What a ledger states beside its postings: prices and Fava's budgets."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from situate.figures.relation import Line
from situate.text.dates import spans as dates

PERIODS = {"daily": "day", "weekly": "week", "monthly": "month", "quarterly": "quarter", "yearly": "year"}
PERIODS |= {unit: unit for unit in PERIODS.values()}
DAYS_IN = {unit: Decimal("30.4375") * count for unit, count in dates.MONTHS_IN.items()}  # on average
DAYS_IN |= {"day": Decimal(1), "week": Decimal(7)}


class Price(NamedTuple):
    day: date
    rate: Decimal
    line: Line


class Prices:
    """Rates come from the whole ledger, whatever a query's filters."""

    def __init__(self, rows: Iterable[Sequence[Any]]) -> None:
        self._pairs: dict[tuple[str, str], list[Price]] = defaultdict(list)
        self.quotes: dict[str, str] = {}  # what each commodity is priced in
        for day, unit, number, target, file, line in rows:
            self.quotes[unit] = target
            if rate := Decimal(number):
                self._pairs[target, unit].append(Price(date.fromisoformat(day), 1 / rate, (file, line)))
            self._pairs[unit, target].append(Price(date.fromisoformat(day), rate, (file, line)))
        self.units = sorted({unit for pair in self._pairs for unit in pair})

    def listed(self, unit: str, target: str, day: date) -> Price | None:
        """The latest on or before a day."""
        prices = self._pairs.get((unit, target), [])
        place = bisect_right(prices, day, key=lambda price: price.day)
        return prices[place - 1] if place else None

    def find(self, unit: str, target: str, day: date, usual: str) -> Price | None:
        """By way of a third currency if need be, and first the `usual` one."""
        if price := self.listed(unit, target, day):
            return price
        for middle in (usual, *self.units):
            if (first := self.listed(unit, middle, day)) and (second := self.listed(middle, target, day)):
                return Price(min(first.day, second.day), first.rate * second.rate, first.line)
        return None


class Budget(NamedTuple):
    """It holds from its day until the account's next one in the same currency."""

    day: date
    account: str
    period: str
    number: Decimal
    unit: str
    line: Line


def budgets_in(customs: Iterable[Sequence[Any]]) -> list[Budget]:
    found = []
    for day, kind, values, file, line in customs:
        if kind == "budget" and len(values) == 3 and str(values[1]).lower() in PERIODS and isinstance(values[2], list):
            account, period, (number, unit) = values
            found.append(
                Budget(date.fromisoformat(day), account, PERIODS[period.lower()], Decimal(number), unit, (file, line))
            )
    return found


def in_force(budgets: Iterable[Budget], day: date) -> list[Budget]:
    return list({(own.account, own.unit): own for own in budgets if own.day <= day}.values())


def spread(budgets: Sequence[Budget], start: date, end: date) -> dict[Budget, Decimal]:
    """As in Fava, each day gets an equal part of the budget of its week, month or year."""
    parts: dict[Budget, Decimal] = defaultdict(Decimal)
    for ordinal in range(max(start, budgets[0].day).toordinal(), end.toordinal() + 1):
        for budget in in_force(budgets, day := date.fromordinal(ordinal)):
            first, last = dates.around(day, budget.period)
            parts[budget] += budget.number / ((last - first).days + 1)
    return parts
