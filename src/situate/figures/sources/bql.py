"""The BQL query that gives the same postings, so that a figure can be checked in bean-query or Fava."""

import re
from collections.abc import Sequence
from datetime import date

from situate.figures.program import Query
from situate.figures.program.text import options
from situate.figures.relation import phrases
from situate.figures.sources.ledger import CREDITS, Ledger

GROUPS = {"payee": "payee", "account": "account", "day": "date", "month": "year, month", "year": "year"}


def to_bql(book: Ledger, query: Query, rows: Sequence[int], today: date) -> str | None:
    """None where BQL has no equal. Its sums keep Beancount's sign: income and debts are negative."""
    conditions = _conditions(book, query)
    names = (*query.named("payees"), *query.named("not_payees"), *query.named("narration"))
    other = {"where", "of", "each", "above", "below", "at_least", "at_most"} & set(options(query))
    unequal = query.measure in ("price", "budget") or query.gives == "table"
    unquotable = any('"' in name and "'" in name for name in names)
    if other or unequal or unquotable or not _same_rates(book, query, rows, today):
        return None
    position, where = "position", f"WHERE {' AND '.join(conditions)}"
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


def _conditions(book: Ledger, query: Query) -> list[str]:
    accounts = query.named("accounts") or (book.roots["expenses"],)
    conditions = [f"account ~ {_subtrees(accounts)}"]
    if query.named("not_accounts"):
        conditions.append(f"NOT account ~ {_subtrees(query.named('not_accounts'))}")
    for names, test, negated in (
        (query.named("payees"), "payee = {}", False),
        (query.named("not_payees"), "coalesce(payee, '') = {}", True),
        (query.named("tags"), "{} IN tags", False),
        (query.named("not_tags"), "{} IN tags", True),
        (query.named("links"), "{} IN links", False),
    ):
        if names:
            conditions.append(f"{'NOT ' * negated}({' OR '.join(test.format(_quoted(name)) for name in names)})")
    if query.named("narration"):
        conditions.append(f"narration ~ {_quoted(phrases(query.named('narration')))}")
    if query.named("via"):
        conditions.append(f"has_account({_subtrees(query.named('via'))})")
    if query.days.start:
        conditions.append(f"date >= {query.days.start}")
    if query.days.end:
        conditions.append(f"date <= {query.days.end}")
    if units := query.named("currency"):
        conditions.append(f"({' OR '.join(f'currency = {_quoted(unit)}' for unit in units)})")
    if query.only:
        positive = (query.only == "increases") != (book.root_of(accounts[0]) in CREDITS)
        conditions.append(f"number {'>' if positive else '<'} 0")
    return conditions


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


def _subtrees(accounts: Sequence[str]) -> str:
    return _quoted(f"^({'|'.join(map(re.escape, accounts))})(:|$)")


def _quoted(text: str) -> str:
    return f'"{text}"' if "'" in text else f"'{text}'"
