"""Takings, and the payouts that empty the account of them, cancel. A sum over both is put to the asker."""

from dataclasses import replace
from functools import partial

import numpy as np

from situate.figures.outcome import Outcome
from situate.figures.plan.candidates import Candidate
from situate.figures.program import Condition, Query, describe, leaves, rewritten, to_text
from situate.figures.refusal import Refusal
from situate.figures.relation import Column, Relation
from situate.figures.sources.roles import roles
from situate.figures.sources.sheet import HOMES

SUMS = ("total", "average", "median", "breakdown", "top", "bottom", "lookup")


def cancelling(candidate: Candidate, outcome: Outcome) -> Refusal | None:
    """Offers what came in, all but the kind that takes most out, and every row."""
    relation, program = outcome.relation, outcome.program
    if not (money := relation.gross or relation.flow) or isinstance(outcome.value, Refusal):
        return None
    sizes, sold = np.nan_to_num(relation.column(money).sizes), candidate.chosen.cued("sell") & ~candidate.named
    takings = {relation.gross, relation.flow} if sold else {relation.gross}
    out = sizes < 0
    narrower: list[Condition | None] = [None]  # with no column of kinds, the sign tells what came in
    sums = [own for own in leaves(program) if isinstance(own, Query) and _is_open(relation, own)]
    if kinds := _kinds(relation, sizes):
        totals = np.bincount(kinds.codes, sizes)
        takings |= {relation.flow, *(own for own in relation.columns if roles(own) & {"net", "fee"} == {"net"})}
        narrower = [
            Condition(kinds.name, "=", tuple(kinds.values[code] for code in np.flatnonzero(totals > 0))),
            Condition(kinds.name, "!=", (kinds.values[totals.argmin()],)),
        ]
        if any(own.column == kinds.name for query in sums for own in query.where):
            out = kinds.codes == totals.argmin()  # who leaves the payouts out means the refunds to count
    sums = [own for own in sums if own.of and own.of in takings and (kinds or relation.flow)]
    if not (rows := [row for own in sums for row in relation.select(own).tolist() if out[row]]):
        return None

    def within(test: Condition | None, query: Query) -> Query:
        if query not in sums:
            return query
        query = replace(query, of=money) if sold and not candidate.named else query
        return replace(query, where=(test, *query.where)) if test else replace(query, only="increases")

    programs = [*(rewritten(program, partial(within, own)) for own in narrower), program]
    texts = [to_text(own, outcome.files) for own in programs]
    return Refusal("unclear", "money out would cancel money in, so choose", list(map(describe, programs)), texts, rows)


def _kinds(relation: Relation, sizes: np.ndarray) -> Column | None:
    """Of the columns that say what a row is, the one that best parts money in from money out."""
    named = (own for own in relation.columns.values() if relation.gross and own.meanings & {"type", "category"})
    totals = {own: np.bincount(own.codes, sizes) for own in named}
    parting = (own for own in totals if totals[own].min() < 0 < totals[own].max())
    return max(parting, key=lambda own: abs(totals[own]).sum(), default=None)


def _is_open(relation: Relation, query: Query) -> bool:
    """Whether it adds rows of any kind, party and way. A currency, a state or a file leaves those open."""
    picked = (relation.column(own.column) for own in query.where if own.test in ("=", "has", "<", "<="))
    named = any(not own.meanings & {"currency", "status"} and own.name not in HOMES for own in picked)
    return query.measure in SUMS and not (query.only or named or relation.columns.keys() & {query.by, query.across})
