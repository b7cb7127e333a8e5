"""Run a program over a Book, and give the figure with all that is needed to check it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from situate.ledger.book import Book, Posting
from situate.ledger.bql import to_bql
from situate.ledger.measures import Result, execute, group
from situate.ledger.selection import total
from situate.programs import Amounts, Cell, Program, ProgramError, Query, Value, describe, run, spell, to_json, to_text
from situate.records import Answer, Hit

MAX_HITS = 20
MAX_OPERANDS = 500
MAX_PARTS = 24  # in the sentence; the details have them all


def compute(book: Book, program: Program, today: date) -> tuple[Value, list[Result]]:
    results = []

    def resolve(leaf: Cell | Query) -> Value:
        if isinstance(leaf, Cell):
            raise ProgramError("a ledger has no cells: use a query such as total(...)")
        results.append(execute(book, leaf, today))
        return results[-1].value

    return run(program, resolve), results


def present(book: Book, program: Program, value: Value, results: Sequence[Result], notes: Sequence[str] = ()) -> Answer:
    # Taking from each query in turn keeps both sides of a comparison among the citations.
    in_turn = filter(None, chain.from_iterable(zip_longest(*(result.postings for result in results))))
    operands = list(islice(in_turn, MAX_OPERANDS))
    queries = [_query_details(book, result) for result in results]
    periods = [query["period"] for query in queries] or [_period(book, Query("total"))]
    details = {
        "words": describe(program),
        "source": str(book.root),
        "period": {"start": min(p["start"] for p in periods), "end": max(p["end"] for p in periods)},
        "accounts": sorted({account for query in queries for account in query["accounts"]}),
        "bql": ";\n".join(q["bql"] for q in queries) if queries and all(q["bql"] for q in queries) else None,
        "postings": sum(query["postings"] for query in queries),
        "operands": [_operand(book, posting) for posting in operands],
        "by_month": queries[0]["by_month"] if len(queries) == 1 else [],
        "queries": queries,
    }
    cited = list(dict.fromkeys(posting.entry for posting in operands))[:MAX_HITS]
    hits = {(hit.doc, hit.start): hit for place in cited if (hit := _hit(book, book.entries[place]))}
    warnings = dict.fromkeys([*book.warnings, *notes, *(text for result in results for text in result.warnings)])
    return Answer(
        "answered",
        "computed",
        _sentence(book, program, value, results),
        tuple(hits.values()),
        value=to_json(value),
        program=to_text(program),
        details=details,
        warnings=tuple(warnings),
    )


def _sentence(book: Book, program: Program, value: Value, results: Sequence[Result]) -> str:
    words = describe(program).replace("over the whole ledger", f"over the whole ledger, {book.first} to {book.last}")
    if isinstance(program, Query):
        result = results[0]
        count = len(result.postings)
        parts = [f"{name or 'none'}: {_spelled(result, amounts)}" for name, amounts in result.parts.items()]
        parts = [*parts[:MAX_PARTS], "..."] if len(parts) > MAX_PARTS else parts
        notes = [*(parts or [f"{count:,} posting{'s' * (count != 1)}"]), result.remark]
    else:
        notes = [_spelled(result, result.value, result.query) for result in results]
    aside = "; ".join(filter(None, notes))
    return f"{spell(value, program)}: {words}" + (f" ({aside})." if aside else ".")


def _shown(result: Result, value: Value, query: Query | None = None) -> Value:
    """Rounded as the query's own value would be."""
    return run(query or Query("total", convert=result.query.convert), lambda _: value)


def _spelled(result: Result, value: Value, query: Query | None = None) -> str:
    return spell(_shown(result, value, query), result.query)


def _query_details(book: Book, result: Result) -> dict[str, Any]:
    query, postings = result.query, result.postings
    months = group(book, replace(query, accounts=()), postings, "month")

    def amounts(sums: Amounts) -> dict[str, Any]:
        return to_json(_shown(result, sums))

    return {
        "program": to_text(query),
        "value": to_json(_shown(result, result.value, query)),
        "period": _period(book, query),
        "accounts": sorted({posting.account for posting in postings}) or list(query.accounts),
        "bql": to_bql(book, query, postings),
        "postings": len(postings),
        "parts": [{"name": name} | amounts(sums) for name, sums in result.parts.items()],
        "by_month": [{"month": month} | amounts(total(months[month])) for month in sorted(months)],
    }


def _period(book: Book, query: Query) -> dict[str, str]:
    return {"start": str(query.start or book.first), "end": str(query.end or book.last)}


def _operand(book: Book, posting: Posting) -> dict[str, Any]:
    entry = book.entries[posting.entry]
    place = posting.source.meta if posting.source.meta and "lineno" in posting.source.meta else entry.meta
    return {
        "date": str(posting.date),
        "payee": entry.payee,
        "narration": entry.narration,
        "account": posting.account,
        "amount": f"{posting.number:zf}",
        "currency": posting.currency,
        "file": place.get("filename"),
        "line": place.get("lineno"),
    }


def _hit(book: Book, entry: Any) -> Hit | None:
    file, line = entry.meta.get("filename"), entry.meta.get("lineno")
    if file not in book.texts or not line:
        return None
    text, starts = book.texts[file], book.line_starts(file)
    last = max([line, *(posting.meta.get("lineno", line) for posting in entry.postings if posting.meta)])
    while last < len(starts) - 1 and (rest := text[starts[last] : starts[last + 1]]).strip() and rest[0] in " \t":
        last += 1
    start, end = starts[line - 1], starts[last] - 1
    return Hit(file, Path(file).name, start, end, text[start:end], line=line)
