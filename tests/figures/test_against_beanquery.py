"""Random programs over random ledgers. Beancount's own loader and beanquery are the oracle."""

import json
import random
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from types import SimpleNamespace

import beanquery
import pytest
from beancount import loader

ACCOUNTS = ["Expenses:Car", "Expenses:Car:Fuel", "Expenses:Carpet", "Expenses:Café", "Income:Job", "Income:Job:Tips"]
SOURCES = ["Assets:Bank", "Assets:Bank-Two", "Liabilities:Card"]
PAYEES = ["Joe's", "A (B)", "Zoë", "店"]
UNITS = ["USD", "EUR", "JPY"]
WORDS = ["tea", "team", "Tea (green)", "c++"]


def random_day(rng):
    return date(2023, 1, 1) + timedelta(rng.randrange(730))


def random_ledger(rng):
    lines = [f"{random_day(rng)} price EUR {Decimal(rng.randint(90, 130)) / 100} USD" for _ in range(6)]
    for day in [date(2023, 1, 1), date(2024, 12, 31), *(random_day(rng) for _ in range(200))]:
        payee, unit = f'"{rng.choice(PAYEES)}"' * (rng.random() < 0.8), rng.choice(UNITS)
        lines.append(f'{day} * {payee} "{rng.choice(WORDS)}" {rng.choice(["", "#a", "#ab", "#a #ab ^x"])}')
        for account in rng.choices(ACCOUNTS, k=rng.randint(1, 3)):
            lines.append(f"  {account}  {Decimal(rng.randint(-2000, 9000)).scaleb(-2)} {unit}")
        lines.append(f"  {rng.choice(SOURCES)}")
    return lines


def random_query(rng):
    measure = rng.choice(["total", "total", "balance", "count", "largest", "latest", "average", "top"])
    start, end = sorted([random_day(rng), random_day(rng)])
    filters = {
        "not_accounts": ("Expenses:Car:Fuel",),
        "payees": tuple(rng.sample(PAYEES, 2)),
        "not_payees": (rng.choice(PAYEES),),
        "tags": ("a",),
        "not_tags": ("ab",),
        "links": ("x",),
        "narration": (rng.choice(WORDS),),
        "via": (rng.choice(SOURCES),),
        "start": None if measure == "balance" else start,
        "end": end,
        "only": rng.choice(["increases", "decreases"]),
        "currency": rng.choice(UNITS),
        "convert": rng.choice(["USD", "EUR"]) if measure in ("total", "balance") else None,
    }
    options = {name: filters[name] for name in rng.sample(sorted(filters), rng.randint(0, 4))}
    if measure in ("largest", "average", "top"):
        options["currency"] = filters["currency"]
    options["accounts"] = (rng.choice([*ACCOUNTS, *SOURCES, "Expenses", "Assets"]),)
    return SimpleNamespace(measure=measure, **(dict.fromkeys(filters) | options))


def to_text(query):
    given = {name: value for name, value in vars(query).items() if value and name != "measure"}
    written = (f"{name}={value if isinstance(value, date) else json.dumps(value)}" for name, value in given.items())
    return f"{query.measure}({', '.join(written)})"


def expected(query, rows):
    sign = -1 if query.accounts[0].startswith(("Income", "Liabilities")) != (query.only == "decreases") else 1
    sums = [{position.units.currency: sign * position.units.number for position in row[-1]} for row in rows]
    sizes = [amounts.get(query.currency, Decimal(0)) for amounts in sums]
    match query.measure:
        case "count":
            return len(rows)
        case "latest":
            return str(max(row[1] for row in rows)) if rows else None
        case "largest":
            return {query.currency: max(sizes)} if rows and max(sizes) > 0 else None
        case "average":
            return {query.currency: sum(sizes) / len(rows)} if rows else None
        case "top":
            named = [(size, row[0]) for size, row in zip(sizes, rows, strict=True) if row[0]]
            return [max(named)[1]] if named else None
    return sums[0] if sums else {}


@pytest.mark.parametrize("seed", range(3))
def test_the_printed_bql_gives_the_same_figure(shelf, seed):
    rng = random.Random(seed)
    entries, errors, options = loader.load_string(shelf.write(*random_ledger(rng)).read_text(encoding="utf-8"))
    assert not errors
    connection = beanquery.connect("beancount:", entries=entries, errors=errors, options=options)
    answered = 0
    for _ in range(25):
        query = random_query(rng)
        answer = shelf.run(to_text(query))
        if answer.answer is None:
            assert answer.status == "not_found", answer.reason
            continue
        answered += 1
        wanted = expected(query, connection.execute(answer.details["bql"]).fetchall())
        [(kind, got)] = answer.value.items()
        if kind == "amounts":
            slack = Decimal("0.005") if query.convert or query.measure == "average" else 0
            got = defaultdict(Decimal, {unit: Decimal(number) for unit, number in got.items()})
            assert all(abs(got[unit] - wanted.get(unit, 0)) <= slack for unit in {*got, *wanted}), answer.program
        else:
            assert (int(got) if kind == "number" else got) == wanted, answer.program
    assert answered > 15
