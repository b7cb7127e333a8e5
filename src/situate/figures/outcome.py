"""A program's value over a relation, with what it rests on."""

from dataclasses import dataclass, field
from datetime import date
from itertools import chain, islice, zip_longest

from situate.figures.measures import Result
from situate.figures.program import Parts, Program, ProgramError, Query, Value, run, spell
from situate.figures.refusal import Refusal
from situate.figures.relation import Relation
from situate.figures.reports import report

MAX_HITS, MAX_OPERANDS = 20, 500
MAX_PARTS = 24  # in the sentence; the value has them all


@dataclass
class Outcome:
    relation: Relation
    program: Program
    value: Value | Refusal
    results: list[Result] = field(default_factory=list)
    notes: tuple[str, ...] = ()
    chance: float = 0.0
    form: str = ""
    files: tuple[str, ...] = ()  # that its program names, where others are in scope
    doubt: str = ""  # why it is put to the asker, if it is
    partial: bool = False  # the question leaves a part of its rows' labels unsaid
    named: bool = False  # the question names some of its rows or columns

    def cited(self) -> list[tuple[Result, int]]:
        """Taking from each query in turn keeps both sides of a comparison among the citations."""
        turns = zip_longest(*([(own, row) for row in own.rows[:MAX_OPERANDS]] for own in self.results))
        return list(islice(filter(None, chain.from_iterable(turns)), MAX_OPERANDS))

    def parts(self, currency: str = "") -> list[str]:
        """What its figure is made of, in words."""
        program = self.program
        if isinstance(self.value, Parts):
            parts = [f"{label}: {spell(own, program, currency)}" for label, own in self.value.groups.items()]
        elif isinstance(program, Query):
            currency *= program.rank != "count"
            figure = Query("average" if program.rank == "average" else "total", convert=program.convert)
            parts = [f"{k}: {spell(rounded(figure, v), figure, currency)}" for k, v in self.results[0].parts.items()]
        else:
            parts = [spell(rounded(own.query, own.value), own.query, currency) for own in self.results]
        return [*parts[:MAX_PARTS], "..."] if len(parts) > MAX_PARTS else parts


def compute(relation: Relation, program: Program, today: date) -> Outcome:
    results: list[Result] = []

    def resolve(leaf: object) -> Value:
        if not isinstance(leaf, Query):
            raise ProgramError("a ledger has no cells: use a query such as total(...)")
        results.append(result := Result(relation, leaf, today).compute())
        result.value = report(result) if leaf.gives == "table" else result.value
        return result.value

    try:
        return Outcome(relation, program, run(program, resolve), results)
    except Refusal as refusal:
        return Outcome(relation, program, refusal)


def rounded(query: Query, value: Value) -> Value:
    return run(query, lambda _: value)
