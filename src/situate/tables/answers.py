"""A plan's value as an Answer, with its cells cited."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import islice
from typing import Any

from situate import programs
from situate.programs import Call, Cell, Number, Program
from situate.records import Answer, Highlight, Hit
from situate.tables.layout import Layout, Spot
from situate.tables.plan import Plan, cell

MAX_HITS = 20
MAX_OPERANDS = 500  # a program with more cells is too long to read or to type, and is left out

Cited = Sequence[tuple[Layout, Spot]]


def value_of(program: Program, cited: Cited) -> Decimal:
    values = {cell(layout, spot): spot.figure.value for layout, spot in cited}
    value = programs.run(program, values.__getitem__)
    assert isinstance(value, Decimal)
    return value


def cited_by(plan: Plan) -> Cited:
    return [(plan.layout, spot) for spot in plan.spots]


def answered(program: Program, cited: Cited, words: str = "", warnings: tuple[str, ...] = ()) -> Answer:
    value = value_of(program, cited)
    shown = {cell(layout, spot): (layout, spot) for layout, spot in cited}
    words = words or programs.describe(program, lambda leaf: _name(*shown[leaf]))
    counted = isinstance(program, Number)
    unit = "" if counted else _unit(program, cited[:MAX_OPERANDS])
    if not counted and any(spot.figure.dash for _, spot in cited):
        warnings = (*warnings, "a dash is read as 0")
    details = {
        "words": words,
        "source": cited[0][0].table.doc if cited else None,
        "unit": unit.strip() or None,
        "cells": len(shown),
        "operands": [_operand(*pair) for pair in islice(shown.values(), MAX_OPERANDS)],
    }
    return Answer(
        "answered",
        "computed",
        programs.spell(value, program) + unit,
        hits(shown.values()),
        value=programs.to_json(value),
        program=None if counted or len(shown) > MAX_OPERANDS else programs.to_text(program),
        details=details,
        warnings=warnings,
    )


def unclear(reason: str, cited: Cited) -> Answer:
    operands = [_operand(*pair) for pair in islice(dict.fromkeys(cited), MAX_HITS)]
    return Answer("unclear", "computed", hits=hits(cited), reason=reason, details={"operands": operands})


def hits(cited: Iterable[tuple[Layout, Spot]]) -> tuple[Hit, ...]:
    """One for each row, with its cells marked."""
    rows: dict[tuple[Layout, int], set[int]] = {}
    for layout, spot in cited:
        if len(rows) < MAX_HITS or (layout, spot.row) in rows:
            rows.setdefault((layout, spot.row), set()).add(spot.column)
    return tuple(_hit(layout, row, columns) for (layout, row), columns in rows.items())


def _hit(layout: Layout, place: int, columns: set[int]) -> Hit:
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


def _operand(layout: Layout, spot: Spot) -> dict[str, Any]:
    start, end = layout.table.rows[spot.row].span(spot.column)
    return {
        "cell": programs.to_text(cell(layout, spot)),
        "row": spot.row_name,
        "column": spot.down.text,
        "value": f"{spot.figure.value:zf}",
        "doc": layout.table.doc,
        "start": start,
        "end": end,
    }


def _name(layout: Layout, spot: Spot) -> str:
    labels = ", ".join(filter(None, (spot.row_name, spot.down.text)))
    return f"{spot.figure.value:z,f} [{labels}]"


def _unit(program: Program, cited: Cited) -> str:
    """What follows the number in the answer's text: " million", "%"."""
    operations = set(_operations(program))
    units = {layout.unit(spot) for layout, spot in cited if not spot.figure.dash}
    if operations & {"ratio", "share", "percent_change", "multiply"} or len(units) != 1:
        return ""
    if units == {"%"}:
        return " percentage points" if "subtract" in operations else "%"
    currencies = {spot.figure.currency for _, spot in cited} - {""}
    currency = f" ({min(currencies)})" if len(currencies) == 1 else ""
    return f" {min(units)}".rstrip() + currency


def _operations(program: Program) -> Iterable[str]:
    if isinstance(program, Call):
        yield program.operation
        for argument in program.arguments:
            if not isinstance(argument, Cell):
                yield from _operations(argument)
