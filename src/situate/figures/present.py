"""An outcome as an Answer, with all that is needed to check it."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from situate.figures.language.numbers import Figure
from situate.figures.measures import Result
from situate.figures.plan.planner import Outcome
from situate.figures.program import (
    Call,
    Cell,
    Parts,
    Program,
    Query,
    Value,
    describe,
    leaves,
    rewritten,
    run,
    spell,
    to_json,
    to_text,
)
from situate.figures.refusal import Refusal
from situate.figures.relation import Line
from situate.figures.sources.bql import to_bql
from situate.figures.sources.layout import Layout, Spot
from situate.figures.sources.ledger import Ledger
from situate.figures.sources.matrix import Matrix
from situate.figures.sources.sheet import Table
from situate.formats.beancount import text_of
from situate.records import Answer, Highlight, Hit

MAX_HITS = 20
MAX_OPERANDS = 500
MAX_PARTS = 24  # in the sentence; the value has them all
FEW_CELLS = 12  # of a statement are named one by one in a program


class Cited(NamedTuple):
    layout: Layout
    spot: Spot

    @property
    def cell(self) -> Cell:
        return Cell(self.layout.table.number, self.spot.row + 1, self.spot.column + 1)


def present(outcome: Outcome) -> Answer:
    relation, value = outcome.relation, outcome.value
    if isinstance(value, Refusal) and isinstance(relation, Table):
        origins = list(dict.fromkeys(relation.origins[row] for row in value.rows))[:5]
        return value.answer([_row_hit(*origin, ()) for origin in origins])
    if isinstance(value, Refusal):
        assert isinstance(relation, Ledger)
        return value.answer(_entry_hits(relation, _lines(relation, value.rows), 3))
    answer = _of_ledger(relation, outcome, value) if isinstance(relation, Ledger) else _of_table(outcome, value)
    warnings = [*relation.warnings, *outcome.notes, *(text for own in outcome.results for text in own.warnings)]
    confidence = round(min(outcome.chance, 1), 3) or None
    return replace(answer, warnings=tuple(dict.fromkeys([*warnings, *answer.warnings])), confidence=confidence)


def _in_turn(results: Sequence[Result]) -> list[tuple[Result, int]]:
    """Taking from each query in turn keeps both sides of a comparison among the citations."""
    turns = zip_longest(*([(own, row) for row in own.rows[:MAX_OPERANDS]] for own in results))
    return list(islice(filter(None, chain.from_iterable(turns)), MAX_OPERANDS))


def _rounded(query: Query, value: Value) -> Value:
    return run(query, lambda _: value)


def _parts(outcome: Outcome, value: Value) -> list[str]:
    program, result = outcome.program, next(iter(outcome.results), None)
    if isinstance(value, Parts):
        parts = [f"{label}: {spell(own, program)}" for label, own in value.groups.items()]
    elif isinstance(program, Query) and result:
        figure = Query("average" if program.rank == "average" else "total", convert=program.convert)
        parts = [f"{label}: {spell(_rounded(figure, own), figure)}" for label, own in result.parts.items()]
    else:
        parts = [spell(_rounded(own.query, own.value), own.query) for own in outcome.results]
    return [*parts[:MAX_PARTS], "..."] if len(parts) > MAX_PARTS else parts


def _of_ledger(ledger: Ledger, outcome: Outcome, value: Value) -> Answer:
    program, results = outcome.program, outcome.results
    rows = [row for _, row in _in_turn(results)]
    queries = [_query_details(ledger, result) for result in results]
    periods = [query["period"] for query in queries] or [_period(ledger, Query("total"))]
    details = {
        "words": describe(program),
        "source": str(ledger.sources.root),
        "period": {"start": min(p["start"] for p in periods), "end": max(p["end"] for p in periods)},
        "accounts": sorted({account for query in queries for account in query["accounts"]}),
        "bql": ";\n".join(q["bql"] for q in queries) if queries and all(q["bql"] for q in queries) else None,
        "postings": sum(query["postings"] for query in queries),
        "operands": [_posting(ledger, result, row) for result, row in _in_turn(results)],
        "by_month": queries[0]["by_month"] if len(queries) == 1 else [],
        "queries": queries,
    }
    notes = _parts(outcome, value)
    if isinstance(program, Query):
        count, owed = (
            len(results[0].rows),
            [ledger.root_of(own) for own in program.named("accounts")[:1]] == ["liabilities"],
        )
        notes = [*(notes or [f"{count:,} posting{'s' * (count != 1)}"] * (not results[0].lines)), results[0].remark]
        notes += ["what is owed is positive"] * (owed and program.measure == "balance")
    words = details["words"].replace(
        "over the whole ledger", f"over the whole ledger, {ledger.day(0)} to {ledger.day(-1)}"
    )
    aside = "; ".join(filter(None, notes))
    hits = _entry_hits(ledger, [*(line for own in results for line in own.lines), *_lines(ledger, rows)], MAX_HITS)
    sentence = f"{spell(value, program)}: {words}{f' ({aside})' * bool(aside)}."
    return Answer(
        "answered", "computed", sentence, hits, value=to_json(value), program=to_text(program), details=details
    )


def _query_details(ledger: Ledger, result: Result) -> dict[str, Any]:
    query, plain = result.query, Query("total", convert=result.query.convert)
    months = result.groups("month") if result.rows else {}
    return {
        "program": to_text(query),
        "value": to_json(_rounded(query, result.value)),
        "period": _period(ledger, query),
        "accounts": sorted({ledger.postings[row].account for row in result.rows}) or list(query.named("accounts")),
        "bql": to_bql(ledger, query, result.rows, result.today),
        "postings": len(result.rows),
        "parts": [{"name": name} | to_json(_rounded(plain, sums)) for name, sums in result.parts.items()],
        "by_month": [{"month": name} | to_json(_rounded(plain, result.total(months[name]))) for name in sorted(months)],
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


def _lines(ledger: Ledger, rows: Iterable[int]) -> list[Line]:
    entries = (ledger.entries[ledger.records[row]] for row in rows)
    return [(entry.file, entry.line) for entry in entries if entry.file and entry.line]


def _entry_hits(ledger: Ledger, lines: Sequence[Line], most: int) -> tuple[Hit, ...]:
    """An entry runs on through the indented lines, and the comments, under its first."""
    hits, texts = [], ledger.texts
    for file, line in [own for own in dict.fromkeys(lines) if Path(own[0]) in ledger.sources.files][:most]:
        if file not in texts:
            split = text_of(ledger.sources.files[Path(file)]).split("\n")
            texts[file] = split, [0, *accumulate(len(own) + 1 for own in split)]
        split, starts = texts[file]
        last = next(
            (at for at in range(line, len(split)) if split[at][:1] not in (" ", "\t") or not split[at].strip()),
            len(split),
        )
        hits.append(
            Hit(file, Path(file).name, starts[line - 1], starts[last] - 1, "\n".join(split[line - 1 : last]), line=line)
        )
    return tuple(hits)


def _of_table(outcome: Outcome, value: Value) -> Answer:
    table, program, results = outcome.relation, outcome.program, outcome.results
    assert isinstance(table, Table)
    cited = [own for result, row in _in_turn(results) for own in _cited(table, result.query, row)]
    if isinstance(table, Matrix) and not isinstance(value, Parts | tuple):
        cells = {
            own.query: tuple(_cited(table, own.query, row)[0].cell for row in own.rows[:FEW_CELLS])
            for own in results
            if len(own.rows) <= FEW_CELLS and own.rows
        }
        program = rewritten(program, lambda query: _as_cells(query, cells.get(query, ())))
    answer = of_cells(program, value, cited)
    details = {**(answer.details or {}), "cells": sum(len(own.rows) for own in results)}
    text, parts = answer.answer, "; ".join(_parts(outcome, value)) if isinstance(value, Parts) else ""
    if isinstance(outcome.program, Query):
        details["words"] += "".join(
            f" ({own})"
            for own in (
                results[0].remark,
                "; ".join(_parts(outcome, value)) * (not parts and outcome.program.measure != "lookup"),
            )
            if own
        )
        scale = (
            (details["unit"] or "").partition(" ")[0]
            if isinstance(table, Matrix) and results[0].written[-1:] in "0123456789)"
            else ""
        )
        text = f"{results[0].written} {scale * scale.isalpha()}".strip() if results[0].written else text
    left = (
        int(table.summaries.astype(bool).sum()) * any(len(own.rows) > 1 for own in results) * (table.kind != "matrix")
    )
    warnings = (*answer.warnings, *[f"{left:,} row{'s' * (left > 1)} of totals left out"] * bool(left))
    return replace(answer, answer=f"{text} ({parts})" if parts else text, details=details, warnings=warnings)


def _as_cells(query: Query, cells: tuple[Cell, ...]) -> Program:
    if not cells or query.per or query.gives != "amount" or query.measure not in ("lookup", "total", "average"):
        return query
    return cells[0] if query.measure == "lookup" else Call("sum" if query.measure == "total" else "mean", cells)


def _cited(table: Table, query: Query, row: int) -> list[Cited]:
    layout, line = table.origins[row]
    if isinstance(table, Matrix):
        return [Cited(layout, table.spots[row])]
    named = [query.show, query.by, *(query.of or "").replace(" * ", " - ").split(" - "), query.of]
    names = [name for name in dict.fromkeys(named) if name and table.place(row, name) is not None]
    found = []
    for name in (
        names
        or [own.column for own in query.where if table.place(row, own.column) is not None][:1]
        or list(table.columns)[:1]
    ):
        column = table.columns[name]
        figure = column.figures[column.codes[row]] if column.kind == "number" else None
        found.append(
            Cited(layout, Spot(line, table.place(row, name) or 0, figure, layout.table.rows[line][0], name, ""))
        )
    return found


def of_cells(program: Program, value: Value, cited: Sequence[Cited]) -> Answer:
    """An answer that rests on these cells."""
    shown = {own.cell: own for own in cited}
    figures = [(own, own.spot.figure) for own in cited if own.spot.figure]
    counted = any(
        isinstance(leaf, Query) and (leaf.gives != "amount" or leaf.each == "count") for leaf in leaves(program)
    )
    unit = "" if counted or isinstance(value, dict) else _unit(program, figures)
    details = {
        "words": describe(program, lambda cell: _name(shown[cell])),
        "source": cited[0].layout.table.doc if cited else None,
        "unit": unit.strip() or None,
        "cells": len(shown),
        "operands": list(map(_operand, dict.fromkeys(cited))),
    }
    rows: dict[tuple[Layout, int], set[int]] = {}
    for layout, spot in cited:
        if len(rows) < MAX_HITS or (layout, spot.row) in rows:
            rows.setdefault((layout, spot.row), set()).add(spot.column)
    hits = tuple(_row_hit(*row, columns) for row, columns in rows.items())
    dashes = ("a dash is read as 0",) * (not counted and any(figure.dash for _, figure in figures))
    text = spell(value, program) + unit
    return Answer(
        "answered",
        "computed",
        text,
        hits,
        value=to_json(value),
        program=to_text(program),
        details=details,
        warnings=dashes,
    )


def _row_hit(layout: Layout, place: int, columns: Iterable[int]) -> Hit:
    table, row = layout.table, layout.table.rows[place]
    document = table.document
    page = bisect_right(document.pages, row.start, key=lambda page: page.start)
    return Hit(
        table.doc,
        document.title,
        row.start,
        row.end,
        row.text,
        page=document.pages[max(page - 1, 0)].page if document.pages else None,
        page_label=document.pages[max(page - 1, 0)].label if document.pages else None,
        section=table.section(row.start),
        highlights=tuple(Highlight(*row.span(column), 1.0) for column in sorted(columns)),
        header="\n".join(header.text for header in table.rows[: layout.body]),
        metadata=document.metadata,
    )


def _operand(cited: Cited) -> dict[str, Any]:
    layout, spot = cited
    start, end = layout.table.rows[spot.row].span(spot.column)
    value = f"{spot.figure.value:zf}" if spot.figure else layout.table.rows[spot.row][spot.column]
    place = {"doc": layout.table.doc, "start": start, "end": end}
    return {"cell": to_text(cited.cell), "row": spot.row_name, "column": spot.down, "value": value} | place


def _name(cited: Cited) -> str:
    spot = cited.spot
    return f"{spot.figure.value if spot.figure else 0:z,f} [{', '.join(filter(None, (spot.row_name, spot.down)))}]"


def _unit(program: Program, figures: Sequence[tuple[Cited, Figure]]) -> str:
    """What follows the number in the answer's text: " million", "%"."""
    operations = set(_operations(program))
    units = {own.layout.unit(own.spot) for own, figure in figures if not figure.dash}
    if operations & {"ratio", "share", "percent_change", "multiply"} or len(units) != 1:
        return ""
    if units == {"%"}:
        return " percentage points" if operations & {"subtract", "greater", "lesser"} else "%"
    currencies = {figure.currency for _, figure in figures} - {""}
    currency = f" ({min(currencies)})" if len(currencies) == 1 else ""
    return f" {min(units).replace(':', 'seconds')}".rstrip() + currency


def _operations(program: Program) -> Iterator[str]:
    if isinstance(program, Call):
        yield program.operation
        for argument in program.arguments:
            yield from _operations(argument)
