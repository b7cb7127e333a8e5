"""Plan a sum, mean, count, largest or smallest over all the rows of a list of records that pass its filters."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import pairwise

from situate.programs import Call, Cell, Number, Program, describe
from situate.tables.figures import Figure
from situate.tables.filters import Filter, Words, filters_in
from situate.tables.layout import MISSING, Spot
from situate.tables.matching import Doubt, quoted
from situate.tables.plan import Plan, cell, compare
from situate.tables.sheet import Sheet
from situate.tables.vocabulary import (
    GRAMMAR,
    LIGHT,
    STRICT,
    TOTAL,
    UNITS,
    Label,
    is_year,
    label,
    term,
    term_set,
    unread,
)
from situate.tables.wording import BREAK, Reading

_NAMES = {"sum": "the sum of", "mean": "the mean of", "largest": "the largest of", "smallest": "the smallest of"}
_ROWS = term_set("row record entry line item order transaction invoice payment ticket")
_IDLE = term_set("where whose column sheet spreadsheet file data list listed contain equal single over placed")
_GROUPING = ("yearly", "annual")
_MOST_NAMED = 8


def plan(sheet: Sheet, reading: Reading) -> Plan | None:
    """None if the table is no list of records, or the question is not about it. Raises Doubt if it may be."""
    if not _applies(sheet, reading):
        return None
    words = Words(reading.words)
    about = bool(words.all & _ROWS) or any(_is_named(sheet.names[column], words) for column in sheet.numeric)
    try:
        filters = filters_in(sheet, words)
    except Doubt:
        if about and sheet.is_data:
            raise
        return None
    measure = None if reading.operation == "count" else _measure(sheet, words, filters)
    if measure is None and reading.operation != "count":
        return None
    if measure is not None and _is_stated(sheet, reading, measure, filters):
        return None
    rows = _passing(sheet, filters)
    if unknown := _unknown(sheet, words, measure, filters):
        if sheet.is_data and (about or (sheet.repeats and any(not f.dated for f in filters))):
            reason = f"no column or value of the table accounts for {quoted(unknown)}"
            raise Doubt(reason, _spots(sheet, rows[:_MOST_NAMED], measure, lenient=True))
        return None
    fit = len(filters) + bool(measure is not None and sheet.names[measure].terms & words.all)
    if measure is None:
        return _count(sheet, words, filters, rows, fit)
    if reading.operation not in _NAMES:
        return _comparison(sheet, reading, measure, filters, fit)
    if "total" in reading.words and reading.operation != "sum" and TOTAL not in sheet.names[measure].terms:
        raise Doubt("totals are not computed for groups of rows: name one group")
    if len(rows) < 2 and not sheet.repeats:
        return None
    program, spots, told, warnings = _aggregate(sheet, reading.operation, measure, filters)
    return Plan(sheet.layout, program, spots, fit, told, warnings)


def _is_named(name: Label, words: Words) -> bool:
    return bool((name.core or name.terms - name.years - {TOTAL}) & words.all) and name.named_by(words.all)


def _applies(sheet: Sheet, reading: Reading) -> bool:
    if not sheet.is_list:
        return False
    if reading.operation in ("mean", "sum") and reading.cue != "total":
        return True
    return sheet.is_data if reading.operation in ("count", *_NAMES) else sheet.repeats


def _is_stated(sheet: Sheet, reading: Reading, measure: int, filters: Sequence[Filter]) -> bool:
    """In a report, "the average price" is a column's name and no request."""
    return not sheet.is_data and term(reading.cue) in sheet.names[measure].terms and not filters


def _measure(sheet: Sheet, words: Words, filters: Sequence[Filter]) -> int | None:
    """The column to compute on: the one that the question names, or the only one with figures."""
    said = words.left()
    fits = {
        column: (len(name.terms & said - LIGHT), len(name.terms & said), -name.unsaid(said))
        for column in sheet.numeric
        if (name := sheet.names[column]).terms & said and name.named_by(said) and (name.core or not name.years - said)
    }
    best = [column for column, fit in fits.items() if fit == max(fits.values())]
    if not best:
        bounded = [f.column for f in filters if f.column in sheet.numeric]
        best = bounded or [column for column in sheet.numeric if len(sheet.numeric) == 1]
    if len(best) > 1 and sheet.is_data:
        names = " or ".join(repr(sheet.names[column].text) for column in best[:_MOST_NAMED])
        raise Doubt(f"more than one column fits: name {names}", _spots(sheet, sheet.rows[:3], best[0], lenient=True))
    return best[0] if len(best) == 1 else None


def _unknown(sheet: Sheet, words: Words, measure: int | None, filters: Sequence[Filter]) -> list[str]:
    """The words that are no column in use, no name for the rows, and not in the table's title."""
    used = _terms(sheet, [f.column for f in filters] + ([] if measure is None else [measure]))
    keys = _terms(sheet, sheet.keys)
    others = _terms(sheet, range(len(sheet.names))) - keys - used
    dated = any(map(sheet.dates, range(len(sheet.names))))
    topic = {w for w in sheet.layout.topic - STRICT if not w[0].isdigit() or (is_year(w) and not dated)}
    known = used | keys | GRAMMAR | _IDLE | {BREAK} | (LIGHT - UNITS) | ((_ROWS | topic) - others)
    left = words.unused()
    unknown = [word for word in left if term(word) not in known or word in _GROUPING]
    # "By region" asks for a breakdown, and "how many regions" for distinct values.
    grouped = _terms(sheet, (column for column in range(len(sheet.names)) if column != measure)) - keys
    unknown += [
        b
        for a, b in pairwise(["many"] * (measure is None) + words.words)
        if a in ("by", "many") and term(b) in grouped | {"year"}
    ]
    if "or" in left and not any(len(f.parts) > 1 for f in filters):
        unknown.append("or")
    return list(dict.fromkeys(unknown))


def _terms(sheet: Sheet, columns: Iterable[int]) -> frozenset[str]:
    return frozenset().union(*(sheet.names[column].terms for column in columns))


def _passing(sheet: Sheet, filters: Sequence[Filter]) -> list[int]:
    rows = sheet.layout.table.rows
    return [row for row in sheet.rows if all(rows[row][f.column] in f.cells for f in filters)]


def _where(filters: Sequence[Filter], count: int) -> str:
    rows = f"{count:,} row{'s' * (count != 1)}"
    return f"the {rows} where {' and '.join(f.words for f in filters)}" if filters else f"all {rows}"


def _count(sheet: Sheet, words: Words, filters: Sequence[Filter], rows: list[int], fit: int) -> Plan | None:
    if any(
        sheet.names[column].core & words.left() for column in sheet.numeric if column not in {f.column for f in filters}
    ):
        return None
    nouns = _ROWS | sheet.layout.topic | _terms(sheet, sheet.keys)
    if not words.left() & nouns - LIGHT:
        return None
    column = filters[0].column if filters else 0
    spots = [_spot(sheet, row, column, Figure(Decimal(1))) for row in rows]
    told = f"the number of rows where {' and '.join(f.words for f in filters)}" if filters else "the number of rows"
    return Plan(sheet.layout, Number(Decimal(len(rows))), spots, fit, told, _left_out(sheet))


def _aggregate(
    sheet: Sheet, operation: str, measure: int, filters: Sequence[Filter]
) -> tuple[Program, list[Spot], str, tuple[str, ...]]:
    rows = _passing(sheet, filters)
    spots = _spots(sheet, rows, measure)
    name = sheet.names[measure].text
    if not spots:
        raise Doubt(f"no row has a figure under {name!r} where {' and '.join(f.words for f in filters)}")
    _check_units(sheet, spots)
    told = f"{_NAMES[operation]} {name} over {_where(filters, len(spots))}"
    blank = len(rows) - len(spots)
    warnings: tuple[str, ...] = ()
    warnings += (f"{blank:,} of the rows have no figure under {name!r}, and are left out",) if blank else ()
    warnings += _left_out(sheet)
    if operation in ("largest", "smallest"):
        spot = (max if operation == "largest" else min)(spots, key=lambda spot: spot.figure.value)
        return cell(sheet.layout, spot), [spot], told, warnings
    return Call(operation, tuple(cell(sheet.layout, spot) for spot in spots)), spots, told, warnings


def _left_out(sheet: Sheet) -> tuple[str, ...]:
    return (f"rows that are labelled as totals are left out ({sheet.totals:,})",) if sheet.totals else ()


def _check_units(sheet: Sheet, spots: Sequence[Spot]) -> None:
    rows = sheet.layout.table.rows
    marks = [column for column, name in enumerate(sheet.names) if re.fullmatch("currency|ccy|unit", name.text, re.I)]
    for unit in (
        lambda spot: spot.figure.currency,
        lambda spot: spot.figure.unit,
        lambda spot: "".join(rows[spot.row][column] for column in marks),
    ):
        examples = {unit(spot): spot for spot in spots}
        if len(units := sorted(examples.keys() - {""})) > 1:
            raise Doubt(f"the rows are in {' and '.join(units[:_MOST_NAMED])}: ask for one", examples.values())


def _comparison(sheet: Sheet, reading: Reading, measure: int, filters: Sequence[Filter], fit: int) -> Plan | None:
    """Two sums: those of the two values that one filter has, or a part and its whole."""
    parted = [f for f in filters if len(f.parts) > 1]
    undated = [f for f in filters if not f.dated]
    if reading.operation == "share" and not parted and len(undated) == 1:
        sides = [list(filters), [f for f in filters if f.dated]]
    elif reading.operation != "share" and len(parted) == 1 and len(parted[0].parts) == 2:
        ends = list(parted[0].parts)
        if reading.operation in ("change", "percent_change"):
            if not parted[0].dated:
                return None
            ends.sort(key=lambda end: end.order)
        sides = [[end if f is parted[0] else f for f in filters] for end in ends]
    else:
        return None
    (a, a_spots, a_told, a_warnings), (b, b_spots, b_told, b_warnings) = (
        _aggregate(sheet, "sum", measure, side) for side in sides
    )
    _check_units(sheet, a_spots + b_spots)
    names = {Cell(1, 1, 1): f"({a_told})", Cell(1, 1, 2): f"({b_told})"}
    told = describe(compare(reading, *names), names.__getitem__)
    return Plan(
        sheet.layout,
        compare(reading, a, b),
        a_spots + b_spots,
        fit,
        told,
        tuple(dict.fromkeys(a_warnings + b_warnings)),
    )


def _spots(sheet: Sheet, rows: Sequence[int], column: int | None, lenient: bool = False) -> list[Spot]:
    """A cell that is neither a number nor blank would make the total wrong, so it raises Doubt."""
    table, spots = sheet.layout.table, []
    for row in rows if column is not None else ():
        assert column is not None
        text = table.rows[row][column]
        if (figure := table.figure(row, column)) and not figure.dash:
            spots.append(_spot(sheet, row, column, figure))
        elif text and not figure and not lenient and not MISSING.fullmatch(text):
            reason = f"row {row + 1} has {text[:40]!r} under {sheet.names[column].text!r}, which is not a number"
            raise Doubt(reason, [_spot(sheet, row, column, Figure(Decimal(0)))])
    return spots


def _spot(sheet: Sheet, row: int, column: int, figure: Figure) -> Spot:
    return Spot(row, column, figure, unread(sheet.layout.table.rows[row][0]), sheet.names[column], label(""))
