"""A column's type guides the real reader."""

OFFER = """# Offer of employment

This offer lapses unless it is signed by 14 February 2031. Your first day of work will be 3 March 2031.

Your salary is £41,500 a year, and a bonus of up to £3,000 may be paid.
"""


def test_the_value_that_is_asked_for_is_told_from_its_neighbour(library, tmp_path):
    (file := tmp_path / "offer.md").write_text(OFFER)
    review = library.review(tmp_path / "offers.review")
    review.add(file)
    asked = {"When does the job start?": "date", "What is the salary?": "number", "When does the job end?": "date"}
    review.add_columns([{"text": text, "type": type} for text, type in asked.items()])
    review.fill()
    start, salary, end = review.cells()
    assert start.answer.value == {"date": "2031-03-03"} and "first day" in start.quote.text
    assert salary.answer.value["number"] == "41500" and salary.doubt == round(1 - salary.answer.confidence, 3)
    assert end.answer.answer is None
