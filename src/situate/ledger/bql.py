"""The BQL query that gives the same postings, so that a figure can be checked in bean-query or Fava."""

import re
from collections.abc import Sequence

from situate.ledger.book import CREDITS, Book, Posting
from situate.ledger.selection import BOUNDS, narration_pattern
from situate.programs import Query

GROUPS = {"payee": "payee", "account": "account", "day": "date", "month": "year, month", "year": "year"}


def to_bql(book: Book, query: Query, postings: Sequence[Posting]) -> str | None:
    """None where BQL has no equal. Its sums keep Beancount's sign: income and debts are negative."""
    conditions = _conditions(book, query)
    names = (*query.payees, *query.not_payees, *query.narration)
    bounded = any(getattr(query, name) is not None for name in BOUNDS)
    if bounded or any('"' in name and "'" in name for name in names) or not _same_rates(book, query, postings):
        return None
    position, where = "position", f"WHERE {' AND '.join(conditions)}"
    if query.convert:
        day = (query.end or book.last) if query.measure == "balance" else "date"
        position = f"convert(position, '{query.convert}', {day})"
    if query.measure in ("total", "balance"):
        return f"SELECT sum({position}) {where}"
    if query.measure == "average" and query.per not in (None, "transaction"):
        return f"SELECT sum({position}) {where}"
    if query.measure in ("top", "bottom", "breakdown"):
        by = query.by or ("month" if query.measure == "breakdown" else "payee")
        if columns := GROUPS.get(by):
            return f"SELECT {columns}, sum({position}) {where} GROUP BY {columns}"
        return f"SELECT date, payee, account, tags, {position} {where}"
    return f"SELECT id, date, payee, sum({position}) {where} GROUP BY id, date, payee"


def _conditions(book: Book, query: Query) -> list[str]:
    accounts = query.accounts or (book.roots["expenses"],)
    conditions = [f"account ~ {_subtrees(accounts)}"]
    if query.not_accounts:
        conditions.append(f"NOT account ~ {_subtrees(query.not_accounts)}")
    for names, test, negated in (
        (query.payees, "payee = {}", False),
        (query.not_payees, "coalesce(payee, '') = {}", True),
        (query.tags, "{} IN tags", False),
        (query.not_tags, "{} IN tags", True),
        (query.links, "{} IN links", False),
    ):
        if names:
            conditions.append(f"{'NOT ' * negated}({' OR '.join(test.format(_quoted(name)) for name in names)})")
    if query.narration:
        conditions.append(f"narration ~ {_quoted(narration_pattern(query.narration))}")
    if query.via:
        conditions.append(f"has_account({_subtrees(query.via)})")
    if query.start:
        conditions.append(f"date >= {query.start}")
    if query.end:
        conditions.append(f"date <= {query.end}")
    if query.currency:
        conditions.append(f"currency = '{query.currency}'")
    if query.only:
        positive = (query.only == "increases") != (book.kind(accounts[0]) in CREDITS)
        conditions.append(f"number {'>' if positive else '<'} 0")
    return conditions


def _same_rates(book: Book, query: Query, postings: Sequence[Posting]) -> bool:
    """BQL uses neither a posting's own price nor a rate by way of a third currency."""
    if not query.convert:
        return True
    day = (query.end or book.last) if query.measure == "balance" else None
    return not any(
        (posting.source.price and not day) or book.rate(unit, query.convert, day or posting.date) is None
        for posting in postings
        if (unit := posting.source.units.currency) != posting.currency
    )


def _subtrees(accounts: Sequence[str]) -> str:
    return _quoted(f"^({'|'.join(map(re.escape, accounts))})(:|$)")


def _quoted(text: str) -> str:
    return f'"{text}"' if "'" in text else f"'{text}'"
