"""How a table was made, for a methods section: by what, how much of it people checked, and how far they agreed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import combinations, takewhile

from situate.exchange.spreadsheet import Look, Sheet, Styled, Value
from situate.review import standing
from situate.review.cells import Grid
from situate.review.columns import Column
from situate.review.records import Cell, Glance

UNSURE = 0.5  # doubt
# Each state differs from the others in its type too, for print and for those who see no colour.
STATES = {
    "checked": (Look(), "a person's word"),
    "proposed": (Look(italic=True, bg_color="#F2F2F2"), "the program's word, which nobody has checked"),
    "unsure": (Look(italic=True, underline=True, bg_color="#FFF2CC"), "the same, where it more likely needs mending"),
    "flagged": (Look(bold=True, bg_color="#F8CBAD"), "a check that needs another look: the second sheet says why"),
    "disputed": (Look(bold=True, underline=True, bg_color="#D9C3EC"), "reviewers differ: the second sheet has both"),
    "not filled": (Look(), "it has no answer yet"),
}

Pair = tuple[object, object]  # what two reviewers said of one cell


def state_of(cell: Cell | Glance) -> str:
    if cell.checked:
        return "disputed" if cell.disputed else "flagged" if cell.flagged else "checked"
    if cell.status == "waiting":
        return "not filled"
    return "unsure" if cell.doubt >= UNSURE or cell.status == "unclear" else "proposed"


def sheet(grid: Grid, makers: Sequence[str]) -> Sheet:
    return Sheet("Methods", ["how this table was made", "", ""], [56, 16, 64], _lines(grid, makers), filtered=False)


def kappa(pairs: Sequence[Pair]) -> float | None:
    """Cohen's. None where both gave one answer throughout, so that chance alone would agree."""
    first, second = (Counter(side) for side in zip(*pairs, strict=True))
    chance = sum(count * second[answer] for answer, count in first.items()) / len(pairs) ** 2
    observed = sum(one == other for one, other in pairs) / len(pairs)
    return None if chance == 1 else (observed - chance) / (1 - chance)


def agreement(grid: Grid) -> Iterator[tuple[str, Column, int, int, float | None]]:
    """For two reviewers and a column: the cells that both checked, those on which they agree, and kappa for choices.

    A check that we made after a merge is left out: it was made in sight of the other's.
    """
    pairs: dict[tuple[str, str], dict[Column, list[Pair]]] = {}
    for row, column in grid:
        checks = grid.checks.get((row.id, column.id), [])
        unseen = [*takewhile(lambda check: not check.colleague, checks), *(c for c in checks if c.colleague)]
        for one, other in combinations(standing.latest(unseen), 2):
            said = standing.said(one, row, column), standing.said(other, row, column)
            pairs.setdefault((one.colleague or "", other.colleague or ""), {}).setdefault(column, []).append(said)
    authors = (check.author for own in grid.checks.values() for check in own if not check.colleague)
    our_name = next(filter(None, authors), "this file's reviewer")
    for (ours, theirs), columns in sorted(pairs.items()):
        for column in (column for column in grid.columns if column in columns):
            both = columns[column]
            score = kappa(both) if column.type in ("choice", "yesno") else None
            names = f"{ours or our_name} and {theirs}"
            yield names, column, len(both), sum(first == second for first, second in both), score


def _lines(grid: Grid, makers: Sequence[str]) -> Iterator[list[Value]]:
    standing_checks = [stands.check for stands in grid.standing.values()]
    reviewers = sorted(
        {c.colleague or c.author or "" for own in grid.checks.values() for c in own if not c.undone} - {""}
    )
    yield ["exported", date.today()]
    yield ["answers proposed by", None, "; ".join(makers) or "nothing yet"]
    yield ["checked by", None, "; ".join(reviewers)]
    yield ["documents", len(grid.rows)]
    yield ["questions", len(grid.columns)]
    yield from _heading("cells")
    counts = Counter(map(state_of, grid.glances))
    for state, (look, said) in STATES.items():
        yield [Styled(state, look), counts[state], said]
    yield from _heading("proposals that were checked")
    accepted = Counter(check.accepted for check in standing_checks)
    judged = accepted[True] + accepted[False]
    yield ["accepted", accepted[True], f"{accepted[True] / judged:.0%} of {judged}" if judged else None]
    yield ["corrected", accepted[False]]
    yield ["checks of a cell that was not filled, or only possibly here", accepted[None]]
    last = None
    for names, column, both, same, score in agreement(grid):
        yield from _heading(f"agreement of {names}, before any was settled") if names != last else ()
        measure, figure = ("share", same / both) if score is None else ("Cohen's kappa", score)
        yield [column.text, round(figure, 2), f"{measure}; {same} of {both} cells agree"]
        last = names


def _heading(text: str) -> list[list[Value]]:
    return [[], [Styled(text, Look(bold=True))]]
