"""A table's figure with the cells that it rests on."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from situate.figures.language.numbers import Figure
from situate.figures.measures import Result
from situate.figures.plan.planner import Outcome
from situate.figures.present.results import MAX_HITS, in_turn, spelled_parts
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
    spell,
    to_json,
    to_text,
)
from situate.figures.relation import AS_LISTED
from situate.figures.sources.layout import Layout, Spot
from situate.figures.sources.matrix import Matrix
from situate.figures.sources.sheet import StoredTable
from situate.records import Answer, Highlight, Hit

FEW_CELLS = 12  # of a statement are named one by one in a program


class Cited(NamedTuple):
    layout: Layout
    spot: Spot

    @property
    def cell(self) -> Cell:
        return Cell(self.layout.table.number, self.spot.row + 1, self.spot.column + 1)


def of_table(outcome: Outcome, value: Value) -> Answer:
    table, program, results = outcome.relation, outcome.program, outcome.results
    assert isinstance(table, StoredTable)
    cited = [own for result, row in in_turn(results) for own in _cited(table, result.query, row)]
    if isinstance(table, Matrix) and not isinstance(value, Parts | tuple):
        cells = {
            own.query: tuple(_cited(table, own.query, row)[0].cell for row in own.rows[:FEW_CELLS])
            for own in results
            if len(own.rows) <= FEW_CELLS and own.rows
        }
        program = rewritten(program, lambda query: _as_cells(query, cells.get(query, ())))
    currency, query = _currency(table, results, cited), outcome.program
    answer = of_cells(program, value, cited, currency)
    details = {**(answer.details or {}), "cells": sum(len(own.rows) for own in results)}
    notes = [results[0].remark] if isinstance(query, Query) else []
    if isinstance(value, Parts) or (isinstance(query, Query) and query.measure != "lookup"):
        notes += spelled_parts(outcome, value, currency or "")
    details["words"] += f" ({'; '.join(filter(None, notes))})" * any(notes)
    if isinstance(query, Query) and (written := results[0].written) and not (currency and query.gives == "amount"):
        scale = (details["unit"] or "").partition(" ")[0] * (isinstance(table, Matrix) and written[-1] in "0123456789)")
        details["figure"] = f"{written} {scale * scale.isalpha()}".strip()
    summed = table.kind != "matrix" and any(len(own.rows) > 1 for own in results)
    left = int(table.summaries.astype(bool).sum()) * summed
    warnings = (*answer.warnings, *[f"{left:,} row{'s' * (left > 1)} of totals left out"] * bool(left))
    copied = isinstance(query, Query) and query.measure == "lookup" and table.kind != "records"
    said = _said(details, value, copied)
    return replace(answer, answer=said, program=to_text(program, outcome.files), details=details, warnings=warnings)


def _said(details: dict[str, Any], value: Value, copied: bool) -> str:
    """A name, a day and a cell that is copied speak for themselves. Any other figure is followed by what it is of."""
    return details["figure"] + f", {details['words']}" * (not copied and not isinstance(value, tuple | date))


def _currency(table: StoredTable, results: Sequence[Result], cited: Sequence[Cited]) -> str | None:
    """That of a sheet's money, as its cells, its heading or a column states it. None for other figures."""
    columns = [table.column(own.query.of or "") for own in results if own.query.of not in (None, AS_LISTED)]
    if isinstance(table, Matrix) or not columns or not all(own.money for own in columns):
        return None
    stated = [own.names for own in table.columns.values() if own.meanings == {"currency"}]
    signs = {own.spot.figure.currency for own in cited if own.spot.figure} - {""}
    signs = signs or {sign for own in columns for sign in re.findall(r"[$€£¥₹]|(?<=[( ])(?:USD|EUR|GBP|CHF)", own.name)}
    signs = signs or set(next(iter(stated), ()))
    return signs.pop() if len(signs) == 1 else ""


def _as_cells(query: Query, cells: tuple[Cell, ...]) -> Program:
    if not cells or query.per or query.gives != "amount" or query.measure not in ("lookup", "total", "average"):
        return query
    return cells[0] if query.measure == "lookup" else Call("sum" if query.measure == "total" else "mean", cells)


def _cited(table: StoredTable, query: Query, row: int) -> list[Cited]:
    layout, line = table.origins[row]
    if isinstance(table, Matrix):
        return [Cited(layout, table.spots[row])]
    named = [query.show, query.by, *re.split(r" [-*+] |^-", query.of or ""), query.of]
    names = [name for name in dict.fromkeys(named) if name and table.place(row, name) is not None]
    tested, found = [own.column for own in query.where if table.place(row, own.column) is not None], []
    for name in names or [*tested, *table.columns][:1]:
        column = table.columns[name]
        figure = column.figures[column.codes[row]] if column.kind == "number" else None
        found.append(
            Cited(layout, Spot(line, table.place(row, name) or 0, figure, layout.table.rows[line][0], name, ""))
        )
    return found


def of_cells(program: Program, value: Value, cited: Sequence[Cited], currency: str | None = None) -> Answer:
    """An answer that rests on these cells."""
    shown = {own.cell: own for own in cited}
    figures = [(own, own.spot.figure) for own in cited if own.spot.figure]
    queries = [leaf for leaf in leaves(program) if isinstance(leaf, Query)]
    counted = any(own.each == "count" or own.gives not in ("amount", "table") for own in queries)
    counted |= any(own.measure in ("rows", "duplicates") for own in queries)
    divided = {*_operations(program)} & {"ratio", "share", "percent_change", "multiply"}
    plain = counted or divided or isinstance(value, dict)
    unit, signs = "" if plain else _unit(program, figures), {figure.currency for _, figure in figures} - {""}
    sign = "" if plain or "%" in unit or "percent" in unit else currency or (signs.pop() if len(signs) == 1 else "")
    cents = round(value, 2) if isinstance(value, Decimal) and currency is not None and not plain else value
    details = {
        "figure": spell(cents if cents else value, program, sign) + unit,
        "words": describe(program, lambda cell: _name(shown[cell])),
        "source": cited[0].layout.table.doc if cited else None,
        "unit": f"{unit} ({sign})".strip() if unit and sign else unit.strip() or sign or None,
        "cells": len(shown),
        "operands": list(map(_operand, dict.fromkeys(cited))),
    }
    rows: dict[tuple[Layout, int], set[int]] = {}
    for layout, spot in cited:
        if len(rows) < MAX_HITS or (layout, spot.row) in rows:
            rows.setdefault((layout, spot.row), set()).add(spot.column)
    hits = tuple(row_hit(*row, columns) for row, columns in rows.items())
    dashes = ("a dash is read as 0",) * (not counted and any(figure.dash for _, figure in figures))
    answer = Answer("answered", "computed", _said(details, value, isinstance(program, Cell)), hits, warnings=dashes)
    return replace(answer, value=to_json(value), program=to_text(program), details=details)


def row_hit(layout: Layout, place: int, columns: Iterable[int]) -> Hit:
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
    units = {own.layout.unit(own.spot) for own, figure in figures if not figure.dash}
    if units == {"%"}:
        return " percentage points" if {*_operations(program)} & {"subtract", "greater", "lesser"} else "%"
    return f" {units.pop().replace(':', 'seconds')}".rstrip() if len(units) == 1 else ""


def _operations(program: Program) -> Iterator[str]:
    if isinstance(program, Call):
        yield program.operation
        for argument in program.arguments:
            yield from _operations(argument)
