"""A column's type guides the real reader."""

OFFER = """# Offer of employment

This offer lapses unless it is signed by 14 February 2031. Your first day of work will be 3 March 2031.

Your salary is £41,500 a year, and a bonus of up to £3,000 may be paid.
"""


def test_the_value_that_is_asked_for_is_told_from_its_neighbour(library, tmp_path):
    (file := tmp_path / "offer.md").write_text(OFFER)
    review = library.review(tmp_path / "offers.review")
    review.add(file)
    asked = {"When does the job start?": "date", "What is the salary?": "number", "When was the firm founded?": "date"}
    review.add_columns([{"text": text, "type": type} for text, type in asked.items()])
    review.fill()
    start, salary, founded = review.cells()
    assert start.answer.value == {"date": "2031-03-03"} and "first day" in start.quote.text
    assert salary.answer.value["number"] == "41500" and salary.doubt == round(1 - salary.answer.confidence, 3)
    assert founded.answer.answer is None


def test_in_another_language_a_sure_quote_gives_its_only_value(library, tmp_path):
    (file := tmp_path / "vertrag.md").write_text("Die Wohnung ist hell. Die Miete beträgt 1.250 Euro im Monat.")
    review = library.review(tmp_path / "mieten.review")
    review.add(file)
    review.add_columns([{"text": "Wie hoch ist die Miete?", "type": "number"}])
    review.fill()
    assert [cell.answer.value["number"] for cell in review.cells()] == ["1250"]
