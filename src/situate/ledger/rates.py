"""Conversion between currencies. Rates come from the whole ledger, whatever a query's filters."""

from datetime import date
from decimal import Decimal

from situate.ledger.book import Book, Posting


def convert(book: Book, posting: Posting, target: str, day: date | None = None) -> Posting:
    """At the rate of `day`; without one, at the posting's own price or its day's rate. Unchanged if there is none."""
    if posting.currency == target:
        return posting
    price = posting.source.price
    if day is None and price and price.currency == target:
        number = posting.number * price.number
        # A total price (@@) is stored as a quotient of 28 digits.
        return posting._replace(number=round(number, 12).normalize() + Decimal("0.00"), currency=target)
    rate = find_rate(book, posting.currency, target, day or posting.date)
    return posting if rate is None else posting._replace(number=posting.number * rate, currency=target)


def find_rate(book: Book, unit: str, target: str, day: date | None) -> Decimal | None:
    if (rate := book.rate(unit, target, day)) is not None:
        return rate
    for middle in (book.currency, *sorted(book.priced)):
        if (first := book.rate(unit, middle, day)) and (second := book.rate(middle, target, day)):
            return first * second
    return None


def rough_rate(book: Book, unit: str) -> Decimal | None:
    """Any rate to the ledger's currency: good for putting amounts in order, never for a total."""
    if rate := find_rate(book, unit, book.currency, None):
        return rate
    for entry in reversed(book.entries):
        for posting in entry.postings:
            if posting.price and posting.price.number:
                pair = (posting.units.currency, posting.price.currency)
                if pair in ((unit, book.currency), (book.currency, unit)):
                    return posting.price.number if pair[0] == unit else 1 / posting.price.number
    return None
