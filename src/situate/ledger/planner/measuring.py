"""A subject given its measure, its period and its currency."""

from dataclasses import replace
from datetime import date

from situate.ledger.book import Book
from situate.ledger.planner.cues import BEST, PAYEES, Cues
from situate.ledger.planner.periods import Period
from situate.ledger.planner.ranking import PLACES, RANKING, Options, group_of, in_size, in_time
from situate.ledger.planner.reading import Reading
from situate.ledger.refusal import Refusal
from situate.ledger.selection import select
from situate.programs import Query
from situate.programs.tree import CHOICES

PERIODIC = {"daily": "day", "weekly": "week", "monthly": "month", "quarterly": "quarter"}
UNIT_LETTERS = {"hours": "H", "hrs": "H", "days": "D"}


def measured(book: Book, reading: Reading, query: Query, period: Period | None, today: date) -> list[Query]:
    """More than one, where the words allow more."""
    query = _with_money(book, reading, query)
    if reading.cues.any("spend", "pay") and "units" not in reading.cues and not _has_money(book, query):
        raise Refusal("not_found", f"{', '.join(query.accounts)} is not kept in money: name another account or a tag")
    if query.measure == "balance":
        return [_balance(book, reading, query, period, today)]
    if period and period.point:
        raise Refusal("unclear", "only a balance has a value at one moment: give a period, such as a month")
    dated = [replace(query, start=period.start, end=period.end) if period else query]
    if period and _is_in_name(query, period):
        # A trip named for 2023 may run into January.
        dated = [query, *dated] if reading.sentence.before(period.place).endswith(("in ", "during ")) else [query]
    return [replace(query, **options) for query in dated for options in _measures(book, reading, query, period)]


def _has_money(book: Book, query: Query) -> bool:
    return any(book.is_money(p.currency) for account in book.under(query.accounts) for p in book.postings[account])


def _is_in_name(query: Query, period: Period) -> bool:
    year = period.start.year if period.start else 1
    whole_year = (period.start, period.end) == (date(year, 1, 1), date(year, 12, 31))
    return whole_year and bool(query.tags) and all(str(year) in tag for tag in query.tags)


def _with_money(book: Book, reading: Reading, query: Query) -> Query:
    money = reading.money
    query = replace(query, **money.bounds)  # type: ignore[arg-type]
    target = money.currency or (book.currency if reading.cues.any("value", "worth") else None)
    if not target or (units := {posting.currency for posting in select(book, query)}) <= {target}:
        return query
    priced = {unit for unit in units if book.is_money(unit)}
    foreign = target in units and target != book.currency
    if money.use in ("only", "bound") or (money.use == "either" and foreign) or priced == {target}:
        if target not in units or query.currency:
            raise Refusal("not_found", f'none of those postings is in {target}: say "converted to {target}"')
        return replace(query, currency=target)
    return replace(query, convert=target)


def _balance(book: Book, reading: Reading, query: Query, period: Period | None, today: date) -> Query:
    cues = reading.cues
    if cues.any("average", "per", "periodic", "by", "breakdown", "latest", "first", "when", "item", *RANKING):
        raise Refusal(
            "unclear", "a balance is given for one date: ask for it on a day, or for its change over a period"
        )
    if "count" in cues and not reading.money.currency:
        _check_units(book, cues, query)
    stated = cues.any("balance", "owe", "owed", "have", "value", "worth", "rise", "fall", "change")
    if period and period.start and period.start != period.end and not stated:
        raise Refusal("unclear", "say which is meant", ["its balance at the end", "its change", "the spending from it"])
    return replace(query, end=period.end if period else today if book.last > today else None)


def _check_units(book: Book, cues: Cues, query: Query) -> None:
    """A number of shares or of hours comes only from an account that is kept in them."""
    word = cues.value("units") or "units"
    units = {posting.currency for posting in select(book, query)}
    if len(units) != 1 or book.currency in units or UNIT_LETTERS.get(word, "") not in min(units):
        raise Refusal("not_found", f"those postings are not in {word} of one kind, but in {', '.join(sorted(units))}")


def _measures(book: Book, reading: Reading, query: Query, period: Period | None) -> list[Options]:
    cues, says = reading.cues, reading.sentence.says
    if "units" in cues:
        _check_units(book, cues, query)
    counting = "count" in cues and "units" not in cues and not reading.money.counted
    spreading = cues.any("average", "per", "periodic", "by", "breakdown")
    if counting + spreading + cues.any(*RANKING) + cues.any("latest", "first") > 1 or (counting and says("how much")):
        raise Refusal("unclear", "the question asks for two things at once: ask for one")
    if counting:
        if says(rf"(?:how many|number of)(?: \w+)? (?:{PLACES}|{PAYEES})(?<=s)"):
            raise Refusal("unclear", 'places are not counted, only transactions: ask "how many times"')
        return [{"measure": "count"}]
    if says(BEST) and book.kind(query.accounts[0]) != "income":
        raise Refusal("unclear", 'the best may be the most or the least: say "highest" or "lowest"')
    if cues.any(*RANKING):
        return in_size(reading)
    if cues.any("latest", "first"):
        return [in_time(reading)]
    if "where" in cues:
        raise Refusal("unclear", "say which entry is meant", ["the first", "the latest", "the largest"])
    if "when" in cues:
        return [{"measure": "first"}, {"measure": "latest"}]  # they agree if there is only one
    if spreading:
        return [_spread(reading)]
    habitual = says("^(?:what|how much)(?: is| are)? (?:my|our|the)|(?:do|does) (?:i|we|it|my|our|the)")
    if not period and not query.tags and ("now" in cues or (habitual and "all" not in cues)):
        raise Refusal("unclear", "say which figure is meant", ["the total", "the latest", "the average per month"])
    return [{}]


def _spread(reading: Reading) -> Options:
    cues = reading.cues
    periodic = PERIODIC.get(cues.value("periodic") or "", "year") if "periodic" in cues else None
    unit = group_of(cues.value("by")) or cues.value("per") or periodic
    if "average" in cues or unit == "week" or not (cues.any("by", "breakdown") or (unit and "all" in cues)):
        if unit not in (None, *CHOICES["per"]):
            raise Refusal("unclear", f"an average is not given per {unit}, but per", CHOICES["per"])
        return {"measure": "average", "per": unit or "transaction"}
    return {"measure": "breakdown", "by": unit or ("month" if reading.sentence.says("trend|over time") else "category")}


def in_one_currency(book: Book, a: Query, b: Query) -> tuple[Query, Query]:
    """A quotient needs one unit on both sides."""
    units = {posting.currency for query in (a, b) for posting in select(book, query)}
    if len(units) < 2 or a.gives == "number" or a.convert or b.convert:
        return a, b
    money = {unit for unit in units if book.is_money(unit)}
    change: Options = {"currency": money.pop()} if len(money) == 1 else {"convert": book.currency}
    return replace(a, **change), replace(b, **change)
