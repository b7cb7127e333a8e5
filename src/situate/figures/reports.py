"""The queries that give a table: what a bookkeeper hands in."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import pairwise
from statistics import median, median_low
from typing import Any, NamedTuple

from situate.figures.language.words import fold
from situate.figures.measures import Result
from situate.figures.program import Days, Quantity, Query, Table
from situate.figures.program.interpreter import less
from situate.figures.refusal import Refusal
from situate.figures.relation import Column
from situate.figures.sources.ledger import Ledger
from situate.text.dates.spans import DAY, UNITS

Line = tuple[Any, ...]
INTERVALS = {"week": 7, "2 weeks": 14, "month": 30.4, "quarter": 91.3, "half year": 182.6, "year": 365.3}  # days
PARTIES = ("supplier", "customer", "description", "name")  # what heads such a column, in a list that is no statement
STEADY = Decimal("0.2")  # how far an amount or an interval may stray from the usual one
SOON = 3  # days, within which a charge that comes again may be a duplicate
HABIT = 5  # equal charges, from which only two on one day are suspect


class Charge(NamedTuple):
    day: date
    party: str
    number: Decimal
    unit: str
    rows: list[int]


def report(result: Result) -> Table:
    makers = {"rows": _rows, "breakdown": _crossed, "recurring": _recurring, "duplicates": _duplicates}
    return (makers | {"balances": _balances}).get(result.query.measure, _statement)(result)


def _rows(result: Result) -> Table:
    relation, rows = result.relation, result.rows
    if isinstance(relation, Ledger):
        columns = [relation.columns[name] for name in ("date", "payee", "narration", "account")]
        lines = [(*(_cell(own, row) for own in columns), *result.amounts[row]) for row in rows]
        header = (*(own.name.title() for own in columns), "Amount", "Currency")
    else:
        columns = [own for own in relation.columns.values() if any(own[row] for row in rows) or not rows]
        lines, header = [tuple(_cell(own, row) for own in columns) for row in rows], tuple(own.name for own in columns)
    return Table(header, tuple(lines), result.measure("count", rows))


def _cell(column: Column, row: int) -> object:
    if column.kind == "number" and (figure := column.figures[column.codes[row]]) and not figure.unit:
        return figure.value
    return (column.grain == "day" and not column.yearless and column.day(row)) or column[row] or None


def _crossed(result: Result) -> Table:
    query, each = result.query, result.query.each or "total"
    by, across = query.by or "month", query.across or ""
    down, along = (sorted(result.groups(name).items()) for name in (by, across))
    sets = [*(set(rows) for _, rows in along), set(result.rows)]

    def figure(rows: list[int]) -> Quantity:
        return result.measure(each, rows) if each == "count" or any(map(result.amounts.get, rows)) else {}

    if len(along) > 200:
        raise Refusal("unclear", f"that would be {len(along):,} columns: name a shorter period, or swap the two")
    lines = [
        (name or "none", *(figure([row for row in rows if row in own]) for own in sets))
        for name, rows in [*down, ("All", result.rows)]
    ]
    header = (by.title() if by in UNITS or not query.table else by, *(name or "none" for name, _ in along), "All")
    return _figures(header, lines, figure(result.rows))


def _figures(header: Sequence[str], lines: Sequence[Line], whole: Quantity) -> Table:
    """Each line is a label and its figures. One with several currencies becomes a row for each."""
    rows = []
    for label, *figures in lines:
        sums = [own if isinstance(own, dict) else {"": own} for own in figures]
        for unit in sorted({unit for own in sums for unit, number in own.items() if number} or set().union(*sums)):
            rows.append((label, *(_short(own[unit]) if unit in own else None for own in sums), unit))
    named = any(row[-1] for row in rows)
    whole = {unit: _short(number) for unit, number in whole.items()} if isinstance(whole, dict) else _short(whole)
    return Table((*header, *["Currency"] * named), tuple(row if named else row[:-1] for row in rows), whole)


def _short(number: Decimal) -> Decimal:
    """A quotient or a conversion is rounded to cents."""
    return round(number, 2) if -int(number.as_tuple().exponent) > 8 else number


def _charges(result: Result) -> Iterator[list[Charge]]:
    """Each party's, in order of time. Banks add a reference to a name, so words with digits are no part of it."""
    relation = result.relation
    parties: dict[tuple[str, str], list[Charge]] = defaultdict(list)
    texts = [own for own in relation.columns.values() if own.kind == "text"]
    party = relation.party or next((own.name for sense in PARTIES for own in texts if sense in own.meanings), None)
    if not party:
        raise Refusal("not_found", f"{relation.source} has no column that names who was paid")
    days = relation.dates_of(result.query)
    for rows in result.records(result.rows):
        name, day = relation.cell(relation.column(party), rows[0]), days.day(rows[0])
        key = " ".join(re.findall(r"\b[^\W\d]+\b", fold(name))) or name
        for unit, number in result.total(rows).items():
            parties[key, unit] += [Charge(day, name, number, unit, rows)] if day and name and number else []
    return (sorted(own) for own in parties.values() if own)


def _recurring(result: Result) -> Table:
    lines, rows = [], []
    for charges in _charges(result):
        usual = median_low(own.number for own in charges)
        steady = sum(abs(own.number - usual) <= STEADY * abs(usual) for own in charges) >= len(charges) * 2 / 3
        if len(charges) > 2 and (every := _interval([own.day for own in charges], steady)):
            first, last = charges[0], charges[-1]
            lines.append((last.party, every, Decimal(len(charges)), first.day, last.day, usual, last.unit))
            rows += [row for own in charges for row in own.rows]
    result.rows, width = rows, 6 + any(own[-1] for own in lines)
    lines.sort(key=lambda own: -abs(own[5]))
    header = ("Party", "Every", "Times", "First", "Last", "Usual amount", "Currency")
    return Table(header[:width], tuple(own[:width] for own in lines), tuple(own[0] for own in lines))


def _interval(days: Sequence[date], steady: bool) -> str | None:
    """A bill comes like clockwork, whatever its amount. A steady amount need only come in every month."""
    gaps = [(later - day).days for day, later in pairwise(days)]
    name, length = min(INTERVALS.items(), key=lambda own: abs(own[1] - median(gaps)))
    if sum(abs(gap - length) <= length * float(STEADY) for gap in gaps) >= len(gaps) * 3 / 4:
        return name if steady or length > 14 else None
    months = {day.year * 12 + day.month for day in days}
    return "month" if steady and 2 < len(months) == max(months) - min(months) + 1 >= len(days) / 2 else None


def _duplicates(result: Result) -> Table:
    found: dict[int, None] = {}
    for charges in _charges(result):
        equal = defaultdict(list)
        for own in charges:
            equal[own.number].append(own)
        for same in equal.values():
            for one, other in pairwise(same):
                if (other.day - one.day).days <= SOON * (len(same) < HABIT):
                    found |= dict.fromkeys(one.rows + other.rows)
    result.rows = list(found)
    return _rows(result)


def _balances(result: Result) -> Table:
    relation, query, (start, end) = result.relation, replace(result.query, measure="total"), result.query.days
    if query.table and not relation.running:
        raise Refusal("not_found", f"{relation.source} has no running balance")
    column = relation.dates_of(query)

    def line(name: str, own: Query) -> Line:
        ends = [own.during(column.name, Days(None, day)) for day in ((start or column.days[0]) - DAY, end)]
        ends = [replace(each, measure="balance") for each in ends]
        sides = [replace(own, of=relation.flow or own.of, only=only) for only in ("increases", "decreases")]
        opening, *moved, closing = map(result.figure, (ends[0], *sides, ends[1]))
        return name, opening, *moved, closing

    whole = line(relation.source if query.table else "All", query)
    accounts = [] if query.table else sorted(result.of(query.during("")).groups("account"))
    below = {name: tuple(own for own in accounts if own.startswith(f"{name}:")) for name in accounts}
    lines = [line(name, query.narrowed(accounts=(name,), not_accounts=below[name])) for name in accounts]
    header = ("Account", "Opening", "Increases", "Decreases", "Closing")
    return _figures(header, [*lines, *[whole] * (len(lines) != 1)], whole[-1])


def _statement(result: Result) -> Table:
    """An income statement, or a balance sheet at cost, in which earnings to date are a part of equity."""
    ledger, sheet = result.relation, result.query.measure == "balance_sheet"
    if not isinstance(ledger, Ledger):
        raise Refusal("not_found", f"only a ledger has that report: ask {ledger.source} for its totals by month")
    query = replace(result.query, measure="balance", of="cost") if sheet else replace(result.query, measure="total")
    parts = {kind: result.of(query.narrowed(accounts=(root,))) for kind, root in ledger.roots.items()}
    sums = {kind: own.total(own.rows) for kind, own in parts.items()}
    shown = ("assets", "liabilities", "equity") if sheet else ("income", "expenses")
    net, earned, lines = less(sums[shown[0]], sums[shown[1]]), less(sums["income"], sums["expenses"]), []
    for kind in shown:
        accounts = ((name, parts[kind].total(rows)) for name, rows in sorted(parts[kind].groups("account").items()))
        lines += [(name, own) for name, own in accounts if any(own.values())]
        lines += [(f"Total {kind}", sums[kind])] * (kind != "equity")
    if sheet:
        rest = less(net, sums["equity"], earned)
        lines += [("Earnings to date", earned), *[("Conversions", rest)] * any(rest.values())]
    lines.append(("Total equity" if sheet else "Net income", net))
    result.rows = [row for kind in shown for row in parts[kind].rows]
    result.amounts = {row: own for kind in shown for row, own in parts[kind].amounts.items()}
    return _figures(("Account", "Amount"), lines, {unit: number for unit, number in net.items() if number} or net)
