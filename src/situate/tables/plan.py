"""What a planner hands back."""

from collections.abc import Sequence
from dataclasses import dataclass

from situate.programs import Call, Cell, Program
from situate.tables.layout import Layout, Spot
from situate.tables.wording import Reading

_UNDIRECTED = ("difference", "differ", "gap", "variance", "variation", "fluctuation", "spread")


@dataclass(frozen=True)
class Plan:
    layout: Layout
    program: Program
    spots: Sequence[Spot]
    fit: float = 0  # the higher, the better the table's own labels fit the question
    words: str = ""  # for a whole column, whose cells are too many to name
    warnings: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()  # words of the question that stand around the table, and in no label


def cell(layout: Layout, spot: Spot) -> Cell:
    return Cell(layout.table.number, spot.row + 1, spot.column + 1)


def compare(reading: Reading, first: Program, second: Program) -> Program:
    """`first` is the older figure in a change, and otherwise the one that the question names first."""
    match reading.operation:
        case "change":
            return Call("subtract", (first, second) if reading.falls else (second, first))
        case "difference" if reading.cue in _UNDIRECTED:
            return Call("abs", (Call("subtract", (first, second)),))
        case "difference":
            return Call("subtract", (second, first) if reading.falls else (first, second))
    return Call(reading.operation, (first, second))
