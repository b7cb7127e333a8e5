"""A subject given its measure, its period and its currency."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from situate.ledger.book import Book
from situate.ledger.planner.cues import PAYEES, Cues
from situate.ledger.planner.periods import Period
from situate.ledger.planner.reading import Reading
from situate.ledger.planner.sentence import whole
from situate.ledger.refusal import Refusal
from situate.ledger.selection import select
from situate.programs import Query

PERIODIC = {"daily": "day", "weekly": "week", "monthly": "month", "quarterly": "quarter"}
PLACES = "restaurants?|supermarkets?|cafes?|airlines?|hotels?|bars?|pubs?|pharmacy|pharmacies|grocers?|stations?"
SINGLES = "bills?|meals?|dinners?|runs?|tickets?|rides?|stays?|paychecks?|invoices?|(?:single|one) \\w+"
UNIT_LETTERS = {"hours": "H", "hrs": "H", "days": "D"}
RANKING = ("largest", "smallest", "most", "least", "frequent")


def measured(book: Book, reading: Reading, query: Query, period: Period | None, today: date) -> list[Query]:
    """More than one, where the words allow more."""
    query = _with_money(book, reading, query)
    if query.measure == "balance":
        return [_balance(book, reading, query, period, today)]
    if period and period.point:
        raise Refusal("unclear", "only a balance has a value at one moment: give a period, such as a month")
    dated = [replace(query, start=period.start, end=period.end) if period else query]
    if period and _is_in_name(query, period):
        # A trip named for 2023 may run into January.
        dated = [query, *dated] if reading.sentence.before(period.place).endswith(("in ", "during ")) else [query]
    return [replace(query, **options) for query in dated for options in _measures(book, reading, query, period)]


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
    """ "How many shares" and "how many hours" are answered only by an account that is kept in them."""
    word = cues.value("units") or "units"
    units = {posting.currency for posting in select(book, query)}
    if len(units) != 1 or book.currency in units or UNIT_LETTERS.get(word, "") not in min(units):
        raise Refusal("not_found", f"those postings are not in {word} of one kind, but in {', '.join(sorted(units))}")


def _measures(book: Book, reading: Reading, query: Query, period: Period | None) -> Sequence[dict[str, Any]]:
    cues, says = reading.cues, reading.sentence.says
    counting = (
        "count" in cues
        and "units" not in cues
        and not says("how many (?:dollars|euros|pounds|bucks|\\w{3})(?= did| do| were| have)")
        if reading.money.currency
        else "count" in cues and "units" not in cues
    )
    if "units" in cues:
        _check_units(book, cues, query)
    periodic = PERIODIC.get(cues.value("periodic") or "", "year") if "periodic" in cues else None
    unit = _group(cues.value("by")) or cues.value("per") or periodic
    averaging = "average" in cues or (cues.any("per", "periodic") and "breakdown" not in cues)
    asked = [counting, averaging or cues.any("by", "breakdown"), cues.any(*RANKING), cues.any("latest", "first")]
    if sum(asked) > 1 or (counting and "amount" in cues):
        raise Refusal("unclear", "the question asks for two things at once: ask for one")
    if counting:
        if says(
            f"(?:how many|number of)(?: \\w+)? (?:{PLACES}|{PAYEES})(?! (?:{SINGLES}|visits|trips|\\w+s)\\b(?<!was)(?<!is))"
        ):
            raise Refusal("unclear", 'places are not counted, only transactions: ask "how many times"')
        return [{"measure": "count"}]
    if cues.any(*RANKING):
        return _ranking(reading, query)
    if cues.any("latest", "first"):
        if (
            says("(?:last|latest|first) \\w*(?: \\w+)? ?(?:trip|holiday|vacation)")
            and not query.payees
            and "when" not in cues
        ):
            raise Refusal("unclear", "say which trip, by its name or its dates")
        show = (
            None
            if "when" in cues or (says("(?:last|first) time") and "amount" not in cues)
            else "payee"
            if "where" in cues
            else "amount"
        )
        return [{"measure": "latest" if "latest" in cues else "first", "show": show}]
    if cues.any("when", "where"):
        raise Refusal("unclear", "say which entry is meant", ["the first", "the latest", "the largest"])
    if averaging and ("average" in cues or "all" not in cues or unit is None):
        if unit not in (None, "day", "week", "month", "quarter", "year"):
            raise Refusal(
                "unclear", f"an average is per transaction, day, week, month, quarter or year, not per {unit}"
            )
        return [{"measure": "average", "per": unit or "transaction"}]
    if unit or "breakdown" in cues:
        if unit == "week":
            raise Refusal("unclear", "a breakdown is by day, month, quarter, year, category, payee or tag")
        return [{"measure": "breakdown", "by": unit or ("month" if says("trend|over time") else "category")}]
    habitual = says("^(?:what|how much)(?: is| are)? (?:my|our|the)|(?:do|does) (?:i|we|it|my|our|the)")
    if not period and not query.tags and ("now" in cues or (habitual and "all" not in cues)):
        raise Refusal("unclear", "say which figure is meant", ["the total", "the latest", "the average per month"])
    return [{}]


def _group(word: str | None) -> str | None:
    if word is None:
        return None
    if whole(PAYEES).fullmatch(word):
        return "payee"
    names = {"categories": "category", "source": "category", "area": "category", "trip": "tag"}
    return names.get(word) or names.get(word.removesuffix("s"), word.removesuffix("s"))


def _ranking(reading: Reading, query: Query) -> Sequence[dict[str, Any]]:
    cues, says = reading.cues, reading.sentence.says
    if len(list(cues.matches("n"))) > 1 or cues.value("n") in ("0", "00"):
        raise Refusal("unclear", "say how many places of the ranking are wanted, once")
    low = cues.any("smallest", "least") or says("least (?:often|frequent\\w*|visited)")
    n, by = int(cues.value("n") or 1), _group(cues.value("group"))
    single = "item" in cues or says(SINGLES)
    superlative = cues.any("largest", "smallest")
    plural = says(
        "(?:top|\\w+est|expensive)(?: \\w+)? (?:expenses|purchases|transactions|payments|categories|payees|shops|stores|merchants|restaurants)"
    )
    if "n" not in cues and plural:
        n = 5
    record = says("the (?:most|least) (?:i|we|ive|weve|that)") or ("amount" in cues and not by and "where" not in cues)
    if n == 1 and (
        (superlative and (single or not by) and not (says("(?:which|what) (?:month|year|quarter)")))
        or (record and not by)
    ):
        show = (
            "date"
            if "when" in cues
            else "payee"
            if by == "payee" or "where" in cues or (says("^which") and not single)
            else None
        )
        if by not in (None, "payee"):
            raise Refusal("unclear", f"ask for the largest transaction or for the largest {by}, not both")
        return [{"measure": "smallest" if low else "largest", "show": show}]
    if by:
        groups = [by]
    elif "when" in cues:
        groups = ["day"] if says("day|date") else ["month", "day"]
    elif "where" in cues or (says(PLACES) and not single) or "frequent" in cues:
        groups = ["payee"]
    elif single:
        groups = ["transaction"]
    else:
        groups = ["category"] if says("(?:most|least)(?: money)? (?:on|for)") else ["category", "payee", "transaction"]
    options = {"measure": "bottom" if low else "top", "n": n, "rank": "count" if "frequent" in cues else None}
    if (
        says("(?:go|went|eat|ate|shop|shopped|visit|visited)(?: to| at)?(?: the)? (?:most|least)|favou?rite")
        and not cues.any("spend", "amount")
        and not says("money")
    ):
        options["rank"] = "count"
    return [options | {"by": by, "show": "amount" if says("^how much") else None} for by in groups]
