"""A ledger's figure with its postings, its entries and its BQL."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

from situate.figures.measures import Result
from situate.figures.outcome import MAX_HITS, Outcome, rounded
from situate.figures.program import Query, Table, Value, describe, spell, to_json, to_text
from situate.figures.relation import Line
from situate.figures.sources.bql import to_bql
from situate.figures.sources.ledger import Ledger
from situate.formats.plain.beancount import text_of
from situate.records import Answer, Hit


def of_ledger(ledger: Ledger, outcome: Outcome, value: Value) -> Answer:
    program, results, cited = outcome.program, outcome.results, outcome.cited()
    queries = [_query_details(ledger, result) for result in results]
    periods = [query["period"] for query in queries] or [_period(ledger, Query("total"))]
    details = {
        "figure": spell(value, program),
        "words": describe(program),
        "source": str(ledger.sources.root),
        "period": {"start": min(p["start"] for p in periods), "end": max(p["end"] for p in periods)},
        "accounts": sorted({account for query in queries for account in query["accounts"]}),
        "bql": ";\n".join(q["bql"] for q in queries) if queries and all(q["bql"] for q in queries) else None,
        "postings": sum(query["postings"] for query in queries),
        "operands": [_posting(ledger, result, row) for result, row in cited],
        "by_month": queries[0]["by_month"] if len(queries) == 1 else [],
        "queries": queries,
    }
    notes = outcome.parts()
    if isinstance(program, Query):
        count, roots = len(results[0].rows), set(map(ledger.root_of, program.named("accounts")))
        notes = [*(notes or [f"{count:,} posting{'s' * (count != 1)}"] * (not results[0].lines)), results[0].remark]
        notes += ["what is owed is positive"] * (roots == {"liabilities"} and program.measure == "balance")
    words = describe(program).replace("the whole ledger", f"the whole ledger, {ledger.day(0)} to {ledger.day(-1)}")
    aside = "; ".join(filter(None, notes))
    hits = entry_hits(ledger, [line for own in results for line in own.lines], (row for _, row in cited), MAX_HITS)
    said = f"{details['figure']}: {words}{f' ({aside})' * bool(aside)}."
    return Answer("answered", "computed", said, hits, value=to_json(value), program=to_text(program), details=details)


def _query_details(ledger: Ledger, result: Result) -> dict[str, Any]:
    query, plain = result.query, Query("total", convert=result.query.convert)
    months = result.groups("month") if result.rows and query.gives != "table" else {}
    return {
        "program": to_text(query),
        "value": to_json(result.value.result if isinstance(result.value, Table) else rounded(query, result.value)),
        "period": _period(ledger, query),
        "accounts": sorted({ledger.postings[row].account for row in result.rows}) or list(query.named("accounts")),
        "bql": to_bql(ledger, query, result.rows, result.today),
        "postings": len(result.rows),
        "parts": [{"name": name} | to_json(rounded(plain, sums)) for name, sums in result.parts.items()],
        "by_month": [{"month": name} | to_json(rounded(plain, result.total(months[name]))) for name in sorted(months)],
    }


def _period(ledger: Ledger, query: Query) -> dict[str, str]:
    return {"start": str(query.days.start or ledger.day(0)), "end": str(query.days.end or ledger.day(-1))}


def _posting(ledger: Ledger, result: Result, row: int) -> dict[str, Any]:
    posting, (number, unit) = ledger.postings[row], result.amounts[row]
    entry = ledger.entries[posting.entry]
    return {
        **{"date": entry.day, "payee": entry.payee, "narration": entry.narration, "account": posting.account},
        **{"amount": f"{number:zf}", "currency": unit, "file": entry.file, "line": posting.line},
    }


def entry_hits(ledger: Ledger, stated: Sequence[Line], rows: Iterable[int], most: int) -> tuple[Hit, ...]:
    """An entry runs on through the indented lines, and the comments, under its first."""
    hits, texts, entries = [], ledger.texts, (ledger.entries[ledger.records[row]] for row in rows)
    lines = [*stated, *((entry.file, entry.line) for entry in entries if entry.file and entry.line)]
    for file, line in [own for own in dict.fromkeys(lines) if Path(own[0]) in ledger.sources.files][:most]:
        if file not in texts:
            split = text_of(ledger.sources.files[Path(file)]).split("\n")
            texts[file] = split, [0, *accumulate(len(own) + 1 for own in split)]
        split, starts = texts[file]
        ends = (at for at in range(line, len(split)) if split[at][:1] not in (" ", "\t") or not split[at].strip())
        last = next(ends, len(split))
        text = "\n".join(split[line - 1 : last])
        hits.append(Hit(file, Path(file).name, starts[line - 1], starts[last] - 1, text, line=line))
    return tuple(hits)
