"""What the answers of ledgers and of tables both take from a program's results."""

from collections.abc import Sequence
from itertools import chain, islice, zip_longest

from situate.figures.measures import Result
from situate.figures.plan.planner import Outcome
from situate.figures.program import Parts, Query, Value, run, spell

MAX_HITS = 20
MAX_OPERANDS = 500
MAX_PARTS = 24  # in the sentence; the value has them all


def in_turn(results: Sequence[Result]) -> list[tuple[Result, int]]:
    """Taking from each query in turn keeps both sides of a comparison among the citations."""
    turns = zip_longest(*([(own, row) for row in own.rows[:MAX_OPERANDS]] for own in results))
    return list(islice(filter(None, chain.from_iterable(turns)), MAX_OPERANDS))


def rounded(query: Query, value: Value) -> Value:
    return run(query, lambda _: value)


def spelled_parts(outcome: Outcome, value: Value, currency: str = "") -> list[str]:
    program, result = outcome.program, next(iter(outcome.results), None)
    if isinstance(value, Parts):
        parts = [f"{label}: {spell(own, program, currency)}" for label, own in value.groups.items()]
    elif isinstance(program, Query) and result:
        currency *= program.rank != "count"
        figure = Query("average" if program.rank == "average" else "total", convert=program.convert)
        parts = [f"{label}: {spell(rounded(figure, own), figure, currency)}" for label, own in result.parts.items()]
    else:
        parts = [spell(rounded(own.query, own.value), own.query, currency) for own in outcome.results]
    return [*parts[:MAX_PARTS], "..."] if len(parts) > MAX_PARTS else parts
