"""The one language in which figures are computed, from ledgers and from tables."""

from situate.figures.program.grammar import CELL_GRAMMAR, GRAMMAR, LEDGER_GRAMMAR
from situate.figures.program.interpreter import Amounts, Parts, Quantity, Table, Value, evaluate, run, to_json
from situate.figures.program.text import files_of, parse, to_text
from situate.figures.program.tree import (
    Call,
    Cell,
    Condition,
    Days,
    Number,
    Program,
    ProgramError,
    Query,
    leaves,
    measured,
    rewritten,
)
from situate.figures.program.words import describe, listed, spell

__all__ = [
    "CELL_GRAMMAR",
    "GRAMMAR",
    "LEDGER_GRAMMAR",
    "Amounts",
    "Call",
    "Cell",
    "Condition",
    "Days",
    "Number",
    "Parts",
    "Program",
    "ProgramError",
    "Quantity",
    "Query",
    "Table",
    "Value",
    "describe",
    "evaluate",
    "files_of",
    "leaves",
    "listed",
    "measured",
    "parse",
    "rewritten",
    "run",
    "spell",
    "to_json",
    "to_text",
]
