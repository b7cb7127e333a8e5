"""Run one query over a Book."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cache

from situate.ledger import dates
from situate.ledger.book import Book, Posting, lineage
from situate.ledger.rates import convert, rough_rate
from situate.ledger.refusal import Refusal
from situate.ledger.selection import check_names, count_split, select, total, within_bounds
from situate.programs import Amounts, Query, Value

Groups = dict[str, list[Posting]]


@dataclass
class Result:
    query: Query
    postings: list[Posting]  # those that the value rests on
    value: Value = field(default_factory=dict)
    parts: dict[str, Amounts] = field(default_factory=dict)  # of a ranking or a breakdown
    remark: str = ""  # what a person needs beside the value
    warnings: list[str] = field(default_factory=list)


def execute(book: Book, query: Query, today: date) -> Result:
    check_names(book, query)
    postings = select(book, query)
    if query.convert:
        day = (query.end or book.last) if query.measure == "balance" else None
        postings = [convert(book, posting, query.convert, day) for posting in postings]
    result = Result(query, within_bounds(postings, query))
    _check_period(book, result, today)
    if split := count_split(result.postings, query):
        result.warnings.append(
            f"the bound is on a transaction's sum: {split:,} passed it with no one posting that does"
        )
    if query.convert and (apart := [unit for unit, n in total(postings).items() if n and unit != query.convert]):
        result.warnings.append(f"the ledger has no rate to {query.convert} for {', '.join(apart)}: that part is apart")
    if query.measure in ("total", "balance", "breakdown"):
        result.value = _amounts(book, query, result.postings)
        if query.measure == "balance" and query.accounts and book.kind(query.accounts[0]) == "liabilities":
            result.remark = "what is owed is positive"
        if query.measure == "breakdown":
            groups = group(book, query, result.postings, query.by or "month")
            result.parts = {name: total(groups[name]) for name in sorted(groups)}
    elif query.measure == "count":
        result.value = Decimal(len({posting.entry for posting in result.postings}))
    elif query.measure == "average":
        _average(book, result)
    elif query.measure in ("top", "bottom"):
        _rank(book, result)
    else:
        _pick(book, result)
    return result


def group(book: Book, query: Query, postings: Sequence[Posting], by: str) -> Groups:
    # A category is one level below the deepest parent that all the postings share.
    shared = zip(*(lineage(account) for account in {posting.account for posting in postings}), strict=False)
    depth = sum(len(set(level)) == 1 for level in shared) if query.accounts else 1
    label = cache(dates.label)
    groups: Groups = defaultdict(list)
    for posting in postings:
        entry = book.entries[posting.entry]
        match by:
            case "payee":
                names = [entry.payee or ""]
            case "tag":
                names = entry.tags or [""]
            case "account":
                names = [posting.account]
            case "category":
                names = [lineage(posting.account)[: depth + 1][-1]]
            case "transaction":
                names = [str(posting.entry)]
            case _:
                names = [label(posting.date, by)]
        for name in names:
            groups[name].append(posting)
    return groups


def _amounts(book: Book, query: Query, postings: Sequence[Posting]) -> Amounts:
    sums = total(postings)
    zero = {query.convert or query.currency or next(iter(sums), book.currency): Decimal("0.00")}
    return {unit: number for unit, number in sums.items() if number} or zero


def _check_period(book: Book, result: Result, today: date) -> None:
    start, end = result.query.start, result.query.end
    span = f"the ledger runs from {book.first} to {book.last}"
    asked = f"{start} to {end}" if start and end else f"the time from {start}" if start else f"{end}"
    outside = Refusal("not_found", f"{span}, so it does not cover {asked}")
    if (start and start > book.last) or (end and end < book.first):
        raise outside
    early = start and start < book.first_flow.replace(day=1)
    late = end and end > dates.around(book.last, "month")[1]
    if result.query.measure == "balance":
        if late and end != today:
            raise outside
    elif (early or late) and not result.postings:
        raise Refusal("not_found", f"{span}, and has nothing of the kind in its part of {asked}")
    if early or late:
        result.warnings.append(f"{span}, so it covers only a part of the period")
    if start and end and start <= today <= end and today != dates.around(today, "month")[1]:
        result.warnings.append(f"the period is partial: it is not over on {today}")


def _average(book: Book, result: Result) -> None:
    query, per = result.query, result.query.per or "transaction"
    if per == "transaction":
        _need_postings(result.postings)
        # Each currency has its own transactions: 100 EUR and 100 GBP do not average 50 of each.
        counts: dict[str, set[int]] = defaultdict(set)
        for posting in result.postings:
            counts[posting.currency].add(posting.entry)
        result.value = {unit: number / len(counts[unit]) for unit, number in total(result.postings).items()}
        return
    first = min(book.first_flow, result.postings[0].date) if result.postings else book.first_flow
    start = max(query.start or date.min, first.replace(day=1))
    end = min(query.end or date.max, dates.around(book.last, "month")[1])
    if end < start:
        raise Refusal("not_found", f"the ledger has no income or expense before {start}")
    count = dates.length(start, end, per)
    result.value = {unit: number / count for unit, number in _amounts(book, query, result.postings).items()}
    result.remark = f"over {round(count, 2).normalize():f} {per}{'s' * (count != 1)}, {start} to {end}"


def _pick(book: Book, result: Result) -> None:
    query = result.query
    groups = list(group(book, query, result.postings, "transaction").values())
    if query.measure in ("largest", "smallest"):
        size = _sizer(book, result)
        sized = [(worth, postings) for postings in groups if (worth := size(postings)) > 0]
        _need_postings(sized)
        best = (max if query.measure == "largest" else min)(worth for worth, _ in sized)
        groups = [postings for worth, postings in sized if worth == best]
        if len(groups) > 1:
            result.warnings.append(f"{len(groups):,} transactions have that amount: this is the first")
    _need_postings(groups)
    result.postings = groups[-1 if query.measure == "latest" else 0]
    entry = book.entries[result.postings[0].entry]
    amounts = total(result.postings)
    values: dict[str, Value] = {"amount": amounts, "date": entry.date, "payee": (entry.payee or entry.narration,)}
    result.value = values[query.gives]
    result.parts = {_title(book, result.postings[0].entry): amounts}


def _rank(book: Book, result: Result) -> None:
    query, by = result.query, result.query.by or "payee"
    groups = group(book, query, result.postings, by)
    if unnamed := groups.pop("", None):
        result.warnings.append(f"{len(unnamed):,} postings have no {by} and are not ranked")
    _need_postings(groups)
    size = _sizer(book, result) if query.rank != "count" else lambda rows: Decimal(len({row.entry for row in rows}))
    sizes = {name: size(postings) for name, postings in groups.items()}
    order = sorted(sizes, key=sizes.__getitem__, reverse=query.measure == "top")
    n = query.n or 1
    if len(order) > n and sizes[order[n - 1]] == sizes[order[n]]:
        result.warnings.append("there is a tie for the last place: the earlier one is named")
    titles = [_title(book, int(name)) if by == "transaction" else name for name in order[:n]]
    result.parts = {title: total(groups[name]) for title, name in zip(titles, order, strict=False)}
    result.postings = list({id(posting): posting for name in order[:n] for posting in groups[name]}.values())
    result.value = total(result.postings) if query.show else tuple(titles)
    if query.rank == "count":
        result.remark = f"{', '.join(str(sizes[name]) for name in order[:n])} transactions"


def _sizer(book: Book, result: Result) -> Callable[[Sequence[Posting]], Decimal]:
    """What groups of postings are compared by: their sum, in the ledger's currency if there are several."""
    units = {posting.currency for posting in result.postings}
    money = {unit for unit in units if book.is_money(unit)} or units
    if money != units:
        result.warnings.append(f"amounts in {', '.join(sorted(units - money))} have no price and are not compared")
    if len(money) <= 1:
        return lambda postings: sum((posting.number for posting in postings if posting.currency in money), Decimal(0))
    rates = {unit: rate for unit in money | {book.currency} if (rate := rough_rate(book, unit))}
    if unpriced := sorted(money - set(rates)):
        reason = f"the ledger has no rate for {', '.join(unpriced)}, so the amounts cannot be compared"
        raise Refusal("unclear", f"{reason}; ask for one currency", [f"{unit} only" for unit in sorted(money)])
    result.warnings.append(f"amounts in other currencies were compared in {book.currency}")

    def size(postings: Sequence[Posting]) -> Decimal:
        converted = (convert(book, posting, book.currency) for posting in postings)
        return sum((posting.number * rates.get(posting.currency, 0) for posting in converted), Decimal(0))

    return size


def _title(book: Book, place: int) -> str:
    entry = book.entries[place]
    return " ".join(filter(None, (entry.date.isoformat(), entry.payee or entry.narration)))


def _need_postings(found: Sequence[object] | Groups) -> None:
    if not found:
        raise Refusal("not_found", "no transaction of the ledger matches")
