"""The postings that pass a query's filters."""

import operator
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal
from difflib import get_close_matches
from typing import Any

from situate.ledger.book import Book, Posting
from situate.ledger.refusal import Refusal
from situate.programs import Amounts, ProgramError, Query

BOUNDS = {"above": operator.gt, "below": operator.lt, "at_least": operator.ge, "at_most": operator.le}
BY_DATE = operator.attrgetter("date")


def check_names(book: Book, query: Query) -> None:
    """A name that the ledger lacks would pass no posting, and the total would be a false zero."""
    for kind, names, known in (
        ("account", query.accounts + query.not_accounts + query.via, book.nodes),
        ("payee", query.payees + query.not_payees, book.payees),
        ("tag", query.tags + query.not_tags, book.tags),
        ("link", query.links, book.links),
        ("currency", tuple(filter(None, (query.currency, query.convert))), book.currencies),
    ):
        for name in names:
            if name not in known:
                near = get_close_matches(name, sorted(known))
                raise Refusal("not_found", f'the ledger has no {kind} "{name}"{"; the nearest" if near else ""}', near)
    if len({book.kind(account) for account in query.accounts}) > 1:
        raise ProgramError("a query's accounts are under two roots: write a query for each, and add or subtract them")


def accounts_of(book: Book, query: Query) -> list[str]:
    return sorted(book.under(query.accounts or [book.roots["expenses"]]) - book.under(query.not_accounts))


def select(book: Book, query: Query) -> list[Posting]:
    """In the ledger's order, before any conversion. Decreases, when only they are asked for, are made positive."""
    postings: list[Posting] = []
    for account in accounts_of(book, query):
        rows = book.postings[account]
        start = bisect_left(rows, query.start or date.min, key=BY_DATE)
        postings += rows[start : bisect_right(rows, query.end or date.max, key=BY_DATE)]
    for passes in _entry_tests(query):
        postings = [posting for posting in postings if passes(book.entries[posting.entry])]
    if query.currency:
        postings = [posting for posting in postings if posting.currency == query.currency]
    if query.only == "increases":
        postings = [posting for posting in postings if posting.number > 0]
    elif query.only == "decreases":
        postings = [posting._replace(number=-posting.number) for posting in postings if posting.number < 0]
    postings.sort(key=operator.itemgetter(0))
    return postings


def within_bounds(postings: list[Posting], query: Query) -> list[Posting]:
    if not (bounds := _bounds(query)):
        return postings
    sums: dict[tuple[int, str], Decimal] = defaultdict(Decimal)
    for posting in postings:
        sums[posting.entry, posting.currency] += posting.number
    return [p for p in postings if all(test(sums[p.entry, p.currency], bound) for test, bound in bounds)]


def count_split(postings: list[Posting], query: Query) -> int:
    """Of the transactions within the bounds, how many have no one posting that is."""
    if not (bounds := _bounds(query)):
        return 0
    alone = {p.entry for p in postings if all(test(p.number, bound) for test, bound in bounds)}
    return len({posting.entry for posting in postings} - alone)


def _bounds(query: Query) -> list[tuple[Callable[[Decimal, Decimal], bool], Decimal]]:
    return [(test, getattr(query, name)) for name, test in BOUNDS.items() if getattr(query, name) is not None]


def total(postings: Iterable[Posting]) -> Amounts:
    sums: Amounts = defaultdict(Decimal)
    for posting in postings:
        sums[posting.currency] += posting.number
    return dict(sorted(sums.items()))


def narration_pattern(phrases: Iterable[str]) -> str:
    return rf"(?<!\w)({'|'.join(map(re.escape, phrases))})(?!\w)"


def _entry_tests(query: Query) -> list[Callable[[Any], object]]:
    words = re.compile(narration_pattern(query.narration), re.IGNORECASE)
    via = tuple(f"{account}:" for account in query.via)
    tests: dict[str, Callable[[Any], object]] = {
        "payees": lambda entry: entry.payee in query.payees,
        "not_payees": lambda entry: entry.payee not in query.not_payees,
        "tags": lambda entry: entry.tags and not entry.tags.isdisjoint(query.tags),
        "not_tags": lambda entry: not entry.tags or entry.tags.isdisjoint(query.not_tags),
        "links": lambda entry: entry.links and not entry.links.isdisjoint(query.links),
        "narration": lambda entry: words.search(entry.narration or ""),
        "via": lambda entry: any(f"{posting.account}:".startswith(via) for posting in entry.postings),
    }
    return [test for name, test in tests.items() if getattr(query, name)]
