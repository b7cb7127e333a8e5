"""The BQL query that gives the same postings, so that a figure can be checked in bean-query or Fava."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from situate.figures.program import Query
from situate.figures.program.text import options
from situate.figures.relation import phrases
from situate.figures.sources.ledger import CREDITS, Ledger

GROUPS = {"payee": "payee", "account": "account", "day": "date", "month": "year, month", "year": "year"}
TESTS = {"account": "account ~ {}", "via": "has_account({})", "narration": "narration ~ {}", "tag": "{} IN tags"}
TESTS |= {"link": "{} IN links", "payee": "coalesce(payee, '') = {}", "currency": "currency = {}"}


def to_bql(book: Ledger, query: Query, rows: Sequence[int], today: date) -> str | None:
    """None where BQL has no equal. Its sums keep Beancount's sign: income and debts are negative."""
    names = (*query.named("payees"), *query.named("not_payees"), *query.named("narration"))
    other = {"where", "of", "each", "above", "below", "at_least", "at_most"} & set(options(query))
    unequal = query.measure in ("price", "budget") or query.gives == "table"
    unquotable = any('"' in name and "'" in name for name in names)
    if other or unequal or unquotable or not _same_rates(book, query, rows, today):
        return None
    position, where = "position", f"WHERE {' AND '.join(_conditions(book, query))}"
    if query.convert:
        day = book.valued_on(query, today) or "date"
        position = f"convert(position, '{query.convert}', {day})"
    if query.measure in ("total", "balance") or query.per not in (None, "transaction"):
        return f"SELECT sum({position}) {where}"
    if query.measure in ("top", "bottom", "breakdown"):
        by = query.by or ("month" if query.measure == "breakdown" else "payee")
        if columns := GROUPS.get(by):
            return f"SELECT {columns}, sum({position}) {where} GROUP BY {columns}"
        return f"SELECT date, payee, account, tags, {position} {where}"
    return f"SELECT id, date, payee, sum({position}) {where} GROUP BY id, date, payee"


def _conditions(book: Ledger, query: Query) -> Iterator[str]:
    accounts = query.named("accounts") or (book.roots["expenses"],)
    for own in query.narrowed(accounts=accounts, period=()).where:
        names = [phrases(own.values)] if own.column == "narration" else own.values
        names = [f"^({'|'.join(map(re.escape, names))})(:|$)"] if own.column in ("account", "via") else names
        tests = " OR ".join(TESTS[own.column].format(f'"{n}"' if "'" in n else f"'{n}'") for n in names)
        yield "NOT " * (own.test == "!=") + (f"({tests})" if names[1:] or own.test == "!=" else tests)
    yield from (f"date {test} {day}" for test, day in zip((">=", "<="), query.days, strict=True) if day)
    if query.only:
        yield f"number {'>' if (query.only == 'increases') != (book.root_of(accounts[0]) in CREDITS) else '<'} 0"


def _same_rates(book: Ledger, query: Query, rows: Sequence[int], today: date) -> bool:
    """BQL uses neither a posting's own price or cost, nor a rate by way of a third currency."""
    day, target = book.valued_on(query, today), query.convert or ""
    for row in rows if target else ():
        posting, on = book.postings[row], day or book.day(row)
        own = posting.price and posting.price[1] == target and not day
        found = book.prices.find(posting.unit, target, on, book.currency)
        stated = found == book.prices.listed(posting.unit, target, on) and (found or not posting.cost)
        if posting.unit != target and (own or not stated):
            return False
    return True
