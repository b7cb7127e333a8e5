"""A follow-up keeps what the earlier question named, or it gets no figure."""

from datetime import date

import pytest

FLEET = """\
Date,Vehicle,Work,Tax,Total
2023-02-05,Van 1,Service,1.00,400.00
2023-03-09,Van 1,Petrol,2.00,50.00
2023-03-14,Van 2,Service,3.00,900.00
2023-02-16,Van 2,Petrol,4.00,80.00
2024-02-02,Van 1,Petrol,5.00,60.00
2024-02-09,Van 1,Service,6.00,300.00
2024-03-11,Van 1,Petrol,7.00,40.00
2024-03-20,Van 2,Service,8.00,20.00
2024-02-21,Van 2,Service,9.00,10.00
"""
FIRST = "how much did we spend on Van 1 in February 2023?"


@pytest.mark.parametrize(
    ("questions", "value"),
    [
        ([FIRST, "and in March?"], "50.00"),
        ([FIRST, "and how much did we spend in March?"], "50.00"),
        ([FIRST, "what about Van 2"], "80.00"),
        ([FIRST, "Van 2?"], "80.00"),
        ([FIRST, "and 2024?"], "360.00"),
        ([FIRST, "what about Van 2", "and in March?", "and last year?"], "20.00"),
        ([FIRST, "and the tax?"], "1.00"),
        (["Summe für Van 1 im Februar 2023", "und im März?"], "50.00"),
        (["total for Van 1 in 2023", "and in March?"], "50.00"),
        (["total for Van 1", "how much of that was petrol?"], "150.00"),
        (["total for Van 1 in 2024", "how many payments were there?"], "3"),
        (["total for Van 2", "what was the average?"], "252.5"),
        (["what was the largest total for Van 2", "when was that?"], "2023-03-14"),
        (["total for Van 1", "and without petrol?"], "700.00"),
        ([FIRST, "how much did we spend in March 2024?"], "60.00"),
        ([FIRST, "total tax"], "45.00"),
    ],
    ids=lambda own: own[-1],
)
def test_a_sheet(ask_file, questions, value):
    answer = ask_file(questions[-1], FLEET, "fleet.csv", history=questions[:-1])
    assert list((answer.value or {}).values()) == [value], answer.reason or answer.program


@pytest.mark.parametrize(
    "questions",
    [
        [FIRST, "what about the trailer?"],
        ["how much did we spend on the trailer?", "and in March?"],
        [FIRST, "and the year before?"],
        ["did we spend more on Van 1 or Van 2", "and Van 1?"],
    ],
)
def test_what_cannot_be_carried_over_gives_no_figure(ask_file, questions):
    assert ask_file(questions[-1], FLEET, "fleet.csv", history=questions[:-1]).value is None


def test_a_period_to_compare_with_is_not_added(ask_file):
    answer = ask_file("compared to 2024?", FLEET, "fleet.csv", history=["how much did we spend on Van 1 in 2023"])
    assert (answer.value["names"], answer.value["number"]) == (["2023"], "50.00")


def test_a_ledger(library, shelf):
    entries = [("02", "Groceries", 40, "Mart"), ("03", "Groceries", 7, "Mart"), ("03", "Books", 9, "Mart")]
    entries += [("02", "Books", 100, "Stall"), ("02", "Books", 3, "Mart")]
    main = shelf.write(*(shelf.entry(f"2023-{m}-01", f"Expenses:{e}", f"{n} EUR", p) for m, e, n, p in entries))
    history = ["how much did I spend on groceries at Mart in February"]
    for question, figure in {"and in March?": "7", "what about books": "3", "how much did I spend": "159"}.items():
        answer = library.ask(question, paths=main, history=history, today=date(2024, 1, 15))
        assert answer.value == {"amounts": {"EUR": figure}}, answer.reason or answer.program
