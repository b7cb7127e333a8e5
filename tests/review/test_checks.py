"""A check is read once, fits its column, and stands whatever is run again."""

import sqlite3
from contextlib import closing
from decimal import Decimal

import pytest

from situate import SituateError
from situate.review.columns import Column
from situate.review.understanding import MisfitError, understand

pytestmark = pytest.mark.usefixtures("no_models")
POWER = {"_id": "power", "text": "Describe what turns the mill."}
WIND = "The sails are turned by the west wind."
GERMAN = "Es wurden 1.200 Personen aufgenommen, und die Kosten lagen bei 3 Euro."


def checked(review):
    return {(cell.name, cell.column): (cell.text, cell.flagged) for cell in review.cells() if cell.checked}


@pytest.mark.parametrize(
    ("typed", "type", "language", "value"),
    [
        ("1,200 patients", "number", "en", {"number": "1200", "unit": "patients"}),
        ("-$5", "number", "en", {"number": "-5", "unit": "$"}),
        ("EUR 3 million", "number", "de", {"number": "3000000", "unit": "EUR"}),
        ("1.200", "number", "de", {"number": "1200"}),  # as the document has it
        ("2,5 mg", "number", "en", {"number": "2.5", "unit": "mg"}),
        ("twelve", "number", "de", {"number": "12"}),
        *((text, "number", "en", {"number": "248"}) for text in ("n=248", "N = 248", "(n=248)")),
        *((text, "number", "en", None) for text in ("about 40", "10-20 mg", "<5", "40 or more", "n=12, m=14", "p<=1")),
        ("3 March 2021", "date", "en", {"date": "2021-03-03"}),
        ("03/04/2024", "date", "fr", {"date": "2024-04-03"}),
        ("March 2021 to June 2022", "date", "en", None),
        ("no", "yesno", "en", {"yes": False}),
        ("Ja, mit Zustimmung", "yesno", "de", {"yes": True}),
        ("pain; sleep", "list", "en", {"names": ["pain", "sleep"]}),
    ],
)
def test_what_a_person_typed_is_a_value_only_if_all_of_it_is(typed, type, language, value):
    assert understand(typed, Column("c", "?", type), language, GERMAN) == value


@pytest.mark.parametrize(
    ("typed", "type", "language", "readings"),
    [
        ("1.125", "number", "de", ["1.125", "1125"]),
        ("2 billion", "number", "fr", ["2000000000", "2000000000000"]),
        ("1.2m", "number", "en", ["1.2", "1200000"]),
        ("03/04/2024", "date", "en", ["2024-03-04", "2024-04-03"]),
        *(("banana", type, "en", []) for type in ("number", "date", "yesno")),
    ],
)
def test_a_misfit_is_refused_and_two_readings_are_put_to_the_user(typed, type, language, readings):
    with pytest.raises(MisfitError) as refusal:
        understand(typed, column := Column("c", "?", type), language, GERMAN)
    assert [*refusal.value.readings] == readings
    assert [understand(typed, column, language, GERMAN, means)[type] for means in readings] == readings


def test_a_json_number_is_that_number_in_any_language_and_stays_so(situate, review, mills, lines):
    (mills / "studie.md").write_text(GERMAN)
    review.add(mills / "studie.md")
    review.add_columns([{"_id": "cost", "text": "How much?", "type": "number"}])
    check = {"doc": "studie.md", "column": "cost"}
    refused = situate("review", review.file, "--check", lines("c.jsonl", check | {"answer": "1.125"}))
    assert refused.code == 2 and 'line 1: “1.125” can be read in two ways, as 1.125 or 1125: add "means"' in refused.err
    cell = situate("review", review.file, "--check", lines("c.jsonl", check | {"answer": 1.125}), "--json").lines[-1]
    assert (cell["text"], cell["value"], cell["understood"]) == ("1.125", {"number": "1.125"}, "1.125")
    assert review.export("csv", semicolons=True).decode().endswith(";1,125;checked\r\n")
    for answer, number in (1.125, "1.125"), ("1.200", "1200"), (Decimal("1.200"), "1.200"):
        assert review.check("studie.md", "cost", answer).answer.value == {"number": number}
    for means in ("2500", "2.500"):
        situate("review", review.file, "--check", lines("c.jsonl", check | {"answer": "2.500", "means": means}))
        assert review.cell("studie.md", "cost").understood == means


def test_a_check_is_flagged_while_it_does_not_fit_its_column(review):
    review.check_all(
        {"doc": doc, "column": "power", "answer": a} for doc, a in (("ash.md", "Water"), ("beck.md", "wind"))
    )
    review.add_columns([POWER | {"choices": ["water", "steam"]}])
    assert checked(review) == {("ash.md", "power"): ("Water", False), ("beck.md", "power"): ("wind", True)}
    with pytest.raises(SituateError, match="none of the choices"):
        review.check("beck.md", "power", "wind")
    review.add_columns([POWER | {"choices": ["wind", "steam"]}])
    assert checked(review) == {("ash.md", "power"): ("Water", True), ("beck.md", "power"): ("wind", False)}


def test_an_edited_answer_keeps_only_a_quote_that_bears_it_out(review):
    assert review.check("beck.md", "power", "wind", WIND).quote.text == WIND
    assert review.check("beck.md", "power", "the west wind").quote.text == WIND
    assert review.check("beck.md", "power", "steam").quote is None


def test_a_correction_finds_its_own_quote_where_one_sentence_has_it(review):
    assert review.check("beck.md", "power", "the west wind").quote.text == WIND
    assert review.check("ash.md", "power", "Ash").quote is None  # the title has it too


def test_a_repeated_command_restores_nothing(situate, review, mills, lines):
    form = lines("form.jsonl", POWER, {"_id": "open", "text": "When is it open?"})
    given = ({"doc": doc, "column": "power", "answer": "water"} for doc in ("ash.md", "beck.md", "cole.md"))
    command = "review", review.file, mills, "--template", "paper", "--queries", form, "--check", lines("c", *given)
    situate(*command)
    first = review.columns(), checked(review)
    review.check("beck.md", "power", "wind")
    review.undo("ash.md")
    review.remove("cole.md")
    review.remove_column("aim")
    review.remove_column("open")
    review.add_columns([{"_id": "funding", "text": "Who paid?"}])
    mine = review.columns(), review.rows(), checked(review)
    again = situate(*command)
    assert (again.code, again.err.count("--restore")) == (0, 4)
    assert (review.columns(), review.rows(), checked(review)) == mine
    situate(*command, "--restore")
    assert ([column.id for column in review.columns()], checked(review)) == ([c.id for c in first[0]], first[1])


def test_a_repeated_form_keeps_a_rewording_and_an_edited_one_counts(situate, review, lines):
    def asked(text):
        situate("review", review.file, "--queries", lines("form.jsonl", POWER | {"text": text}))
        return review.column("power").text

    assert [asked(text) for text in ("Why?", "How?", "Why?")] == ["Why?", "How?", "Why?"]
    review.add_columns([POWER])
    assert asked("Why?") == POWER["text"]


def test_a_repeated_check_confirms_its_flagged_cell_and_goes_to_no_other_paper(situate, review, mills, lines):
    check = lines("c.jsonl", {"doc": "beck.md", "column": "power", "answer": "wind"})
    situate(*(command := ("review", review.file, mills, "--check", check)))
    (mills / "beck.md").write_text((mills / "beck.md").read_text() + "\nIt was painted in May.\n")
    situate(*command)
    assert checked(review) == {("beck.md", "power"): ("wind", False)}
    (mills / "beck.md").rename(mills / "tower.md")
    (mills / "beck.md").write_text("# Dale Mill\n\n## Power\n\nThe stones are turned by the tide.\n")
    for again in situate(*command), situate(*command, "--restore"):
        assert again.code == 0 and "--restore" not in again.err
    assert checked(review) == {("tower.md", "power"): ("wind", False)} and len(review.rows()) == 4
    assert review.check("beck.md", "power", "wind").checked


def test_a_column_that_is_added_again_by_its_wording_has_its_checks(review):
    review.add_columns([POWER | {"text": "What drives it?"}])
    review.check("beck.md", "power", "wind")
    review.remove_column("power")
    review.add_columns("What drives it?")
    assert checked(review) == {("beck.md", "power"): ("wind", False)}


def test_no_old_answer_stands_under_a_reworded_question_or_an_edited_text(review, mills):
    review.fill()
    review.add_columns([POWER | {"text": "Who owns it?"}])
    assert {cell.status for cell in review.cells()} == {"waiting"} and b"repair" not in review.export("csv")
    review.fill()
    assert not any(cell.changed for cell in review.cells())
    (mills / "cole.md").write_text((mills / "cole.md").read_text().replace("Sundays", "Mondays"))
    review.add(mills)
    assert b"Sundays" not in review.export("csv")
    review.fill()
    assert review.cell("cole.md", "power").previous == "It is open on Sundays."


def test_the_same_bytes_keep_their_checks_unflagged_under_another_parser(review, mills):
    review.check("beck.md", "power", "wind", WIND)
    with closing(sqlite3.connect(review.file)) as db, db:  # as another parser had read it
        db.execute("UPDATE rows SET digest = 'other', edition = 'other', sketch = '0' WHERE id = 2")
        db.execute("UPDATE checks SET digest = 'other', edition = 'other'")
    (mills / "beck.md").rename(mills / "tower.md")
    review.fill()
    cell = review.cell("tower.md", "power")
    assert (cell.checked, cell.flagged, cell.quote.text) == (True, False, WIND)
