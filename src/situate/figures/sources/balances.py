"""What a running balance proves of a statement's rows: that they add up, and in which order they came."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

import numpy as np

from situate.figures.language.numbers import read_measure
from situate.figures.relation import Column
from situate.figures.sources.roles import roles

Numbers = list[Decimal | None]
Rows = Sequence[int]

ZERO = Decimal(0)


def numbers(column: Column, rows: Rows) -> Numbers:
    if not column.figures:
        return [None] * len(rows)
    figures = map(column.figures.__getitem__, column.codes[list(rows)].tolist())
    return [figure.value if figure else None for figure in figures]


def misfits(flows: Numbers, balances: Numbers) -> tuple[list[int], int]:
    """The places whose balance follows from no other, as the earliest cannot, and the count of those that do.

    It holds in any order of rows, for several accounts in one list, and where only each day's last row has a balance.
    """
    known, found = set(balances), []
    for places in (range(len(flows)), range(len(flows) - 1, -1, -1)):
        moved, missed, fits = ZERO, [], 0
        for place in places:
            moved += flows[place] or 0
            if (balance := balances[place]) is not None:
                fits += bool(moved) and balance - moved in known
                missed += [place] * (balance - moved not in known)
                moved = ZERO
        found.append((missed, fits))
    return max(found, key=lambda own: own[1])


def turns(dates: Column, rows: Rows) -> int:
    """How many rows stand against the order of the rest."""
    steps = np.diff(dates.sizes[list(rows)])
    return int(min((steps < 0).sum(), (steps > 0).sum()))


def chained(rows: Rows, flows: Numbers, balances: Numbers) -> Rows:
    """In the order in which one balance follows from another, if there is just one. A row with none keeps its place."""
    linked = {row for row in rows if balances[row] is not None}
    for sign in (1, -1):
        after = {(balances[row] or 0) - sign * (flows[row] or 0): row for row in linked}
        starts, chain = after.keys() - {balances[row] for row in linked}, []
        at = starts.pop() if len(starts) == 1 else None
        while at in after:
            chain.append(after.pop(at))
            at = balances[chain[-1]]
        if len(chain) == len(linked):
            ordered = iter(chain)
            return [next(ordered) if row in linked else row for row in rows]
    return rows


def stated_in(lines: Iterable[str], comma: bool) -> dict[str, Decimal]:
    """The "opening" and the "closing" balance, from lines that end in one."""
    found = {}
    for line in lines:
        figure = read_measure(re.split(r"[|:]", line.strip("| "))[-1].strip(), comma)
        if figure and len(end := roles(line) & {"opening", "closing"}) == 1:
            found[min(end)] = figure.value
    return found
