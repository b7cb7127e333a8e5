"""A check changes the rest of its column, and nothing else."""

import pytest

from situate.review import solvers

FOOD = {"ash": "soup and rye bread", "beck": "scones with jam", "cole": "pies and hot tea"}
FILLER = "## Past\n\nIt was built in 1790 to grind corn.\n\n## Access\n\nThe bus stops at the gate.\n\n"


@pytest.fixture
def review(library, tmp_path):
    """The question is too vague for anyone who has not been shown what it means."""
    for name, food in FOOD.items():
        extras = f"## Extras\n\nThe extras on offer at {name.title()} Mill are a guided tour and a map.\n\n"
        library.add(name, f"{extras}{FILLER}## Cafe\n\nThe cafe serves {food} to visitors every day.")
    review = library.review(tmp_path / "mills.review")
    review.add_documents(library.documents())
    review.add_columns([{"_id": "extras", "text": "Describe the extras on offer."}, "Why was it built?"])
    review.fill()
    return review


def quotes(review):
    return [(cell.quote or cell.closest).text for cell in review.cells() if cell.column == "extras"]


def test_a_corrected_quote_leads_in_the_other_rows_until_it_is_undone(review):
    before = quotes(review)
    assert all("guided tour" in quote for quote in before)
    for name in ("ash", "beck"):
        review.check(name, "extras", FOOD[name], f"The cafe serves {FOOD[name]} to visitors every day.")
    assert review.fill() == 1
    cole = review.cell("cole", "extras")
    assert (cole.text, cole.changed, cole.previous) == (
        f"The cafe serves {FOOD['cole']} to visitors every day.",
        True,
        before[2],
    )
    assert {name: n for name, n in review.table()["counts"].items() if n} == {"cells": 6, "checked": 2, "changed": 1}
    review.undo()
    review.undo()
    review.fill()
    assert quotes(review) == before and review.table()["counts"]["changed"] == 0


def test_a_sentence_that_was_turned_down_is_no_answer_elsewhere(review):
    assert review.cell("cole", "extras").status == "answered"
    review.check("ash", "extras", None)
    review.fill()
    assert [review.cell(name, "extras").answer.answer for name in FOOD] == [None] * 3


def test_a_cell_that_is_checked_while_it_is_redone_keeps_its_check(review, monkeypatch):
    solve = solvers.solve

    def overtaken(answerer, row, column, examples):
        review.check(row.id, column.id, "mine")
        return solve(answerer, row, column, examples)

    monkeypatch.setattr(solvers, "solve", overtaken)
    review.fill(redo=True)
    assert {cell.text for cell in review.cells()} == {"mine"}
