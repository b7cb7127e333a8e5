"""The one language in which figures are computed, from ledgers and from tables."""

from situate.programs.grammar import CELL_GRAMMAR, GRAMMAR, LEDGER_GRAMMAR
from situate.programs.interpreter import Amounts, Names, Value, evaluate, run, to_json
from situate.programs.text import parse, to_text
from situate.programs.tree import Call, Cell, Number, Program, ProgramError, Query, leaves
from situate.programs.words import describe, spell

__all__ = [
    "CELL_GRAMMAR",
    "GRAMMAR",
    "LEDGER_GRAMMAR",
    "Amounts",
    "Call",
    "Cell",
    "Names",
    "Number",
    "Program",
    "ProgramError",
    "Query",
    "Value",
    "describe",
    "evaluate",
    "leaves",
    "parse",
    "run",
    "spell",
    "to_json",
    "to_text",
]
