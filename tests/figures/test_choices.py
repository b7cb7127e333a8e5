"""What a file cannot settle is asked once, and only where the answer depends on it."""

import io
import sys

import pytest

from situate import Library
from situate.errors import SituateError

DATES = "Date,Payee,Amount\n03/04/2024,Elm,-10.00\n04/03/2024,Elm,-60.00\n09/03/2024,Ash,-80.00\n"
MARCH = "how much did I spend in March 2024"
SPENT = "how much did I spend"


@pytest.mark.parametrize(
    ("text", "question", "figures"),
    [
        (DATES, MARCH, {"month-first": "10.00", "day-first": "140.00"}),
        ("Item,Cost\nRope,1.250\nTar,2.125\n", "total cost", {"decimal-point": "3.375", "decimal-comma": "3375"}),
        (
            "Date,Task,Duration\n2024-03-02,Mow,1:30\n2024-03-03,Dig,0:45\n",
            "total duration",
            {"minutes-seconds": "135", "hours-minutes": "2.25"},
        ),
        (
            "Date,Payee,Amount\n2024-03-02,Elm,10.00\n2024-03-03,Ash,20.00\n2024-03-04,Oak,-4.00\n",
            SPENT,
            {"spending-negative": "4.00", "spending-positive": "30.00"},
        ),
        (
            "Date,Payee,Debit,Credit,Balance\n2024-03-02,Elm,10.00,,10.00\n2024-03-03,Ash,,2.00,8.00\n"
            "2024-03-04,Oak,,3.00,5.00\n",
            SPENT,
            {"debit-out": "10.00", "debit-in": "5.00"},
        ),
        (
            "Date,Payee,Amount,Balance\n2024-03-02,Elm,10.00,50.00\n2024-03-03,Ash,2.00,48.00\n2024-03-04,Oak,7.00,55.00\n",
            SPENT,
            {"first-out": "12.00", "first-in": "2.00"},
        ),
        (
            "Date,Payee,Amount,Fee\n2024-03-02,Elm,-10.00,1.00\n2024-03-03,Ash,-20.00,0.00\n",
            SPENT,
            {"fees-included": "30.00", "fees-apart": "31.00"},
        ),
    ],
)
def test_a_doubt_is_a_choice_that_is_remembered_shown_and_changed(ask_file, text, question, figures):
    asked = ask_file(question, text, "a.csv")
    assert asked.status == "unclear" and asked.details["assume"] == list(figures)
    for option, figure in figures.items():
        assert ask_file(question, text, "a.csv", assume=[option]).value == {"number": figure}
        later = ask_file(question, text, "next month.csv")
        assert later.value == {"number": figure} and option in later.warnings[-1]
        (assumed,) = later.details["assumed"]
        assert {assumed["assume"], *assumed["instead"]} == set(figures)
        assert ask_file("again", text, "a.csv", program=later.program).value == later.value


def test_nothing_is_asked_or_shown_where_both_readings_agree(ask_file):
    for assume in ([], ["day-first"]):
        answer = ask_file("how much did I spend at Elm", DATES, "a.csv", assume=assume)
        assert answer.value == {"number": "70.00"} and not answer.warnings


def test_a_choice_outlives_the_index_and_holds_for_no_other_folder_or_against_proof(ask_file, tmp_path):
    ask_file(MARCH, DATES, "a.csv", assume="day-first")
    assert Library(tmp_path / "new.sqlite").ask(MARCH, paths=tmp_path / "a.csv").value == {"number": "140.00"}
    (tmp_path / "other").mkdir()
    assert ask_file(MARCH, DATES, "other/a.csv").status == "unclear"
    proved = ask_file(MARCH, DATES + "03/25/2024,Oak,-1.00\n", "b.csv")
    assert proved.value == {"number": "11.00"} and "assumed" not in proved.details


def test_a_choice_follows_its_account_to_another_folder(ask_file, tmp_path):
    text = f"Account number:,55012\n\n{DATES}"
    ask_file(MARCH, text, "a.csv", assume="day-first")
    (tmp_path / "other").mkdir()
    assert ask_file(MARCH, text, "other/a.csv").value == {"number": "140.00"}
    assert ask_file(MARCH, text.replace("55012", "66023"), "b.csv").status == "unclear"


def test_rows_in_two_files_with_no_proof_are_asked_about_and_those_of_one_file_all_count(library, tmp_path):
    coffee = "2024-03-05,Cafe,-3.00\n"
    (tmp_path / "a.csv").write_text(f"Date,Payee,Amount\n2024-03-01,Elm,-10.00\n{coffee * 2}")
    (tmp_path / "b.csv").write_text(f"Date,Payee,Amount\n{coffee}2024-03-09,Ash,-20.00\n")
    assert library.ask(SPENT, paths=tmp_path).details["assume"] == ["count-twice", "count-once"]
    assert library.ask(SPENT, paths=tmp_path, assume="count-once").value == {"number": "36.00"}
    assert library.ask(SPENT, paths=tmp_path, assume="count-twice").value == {"number": "39.00"}


def test_a_program_over_cells_asks_too(ask_file):
    text, program = "| Item | 2023 | 2024 |\n| --- | --- | --- |\n| Rope | 1.250 | 2.125 |\n", "cell(1, 2, 2)"
    assert ask_file("rope", text, program=program).details["assume"] == ["decimal-point", "decimal-comma"]
    assert ask_file("rope", text, program=program, assume="decimal-comma").value == {"number": "1250"}


@pytest.mark.parametrize("assume", [["sideways"], ["day-first", "month-first"]])
def test_what_cannot_be_assumed_is_an_error(ask_file, assume):
    with pytest.raises(SituateError, match="day-first"):
        ask_file(MARCH, DATES, "a.csv", assume=assume)


def test_a_choice_that_cannot_be_kept_still_answers(ask_file, tmp_path, monkeypatch):
    monkeypatch.setenv("SITUATE_CHOICES", str(tmp_path / "a.csv" / "choices"))
    answer = ask_file(MARCH, DATES, "a.csv", assume="day-first")
    assert answer.value == {"number": "140.00"} and "could not be kept" in answer.warnings[-1]


def test_a_terminal_prompts_and_a_script_is_told_the_option(situate, tmp_path, monkeypatch):
    (file := tmp_path / "a.csv").write_text(DATES)
    told = situate("ask", MARCH, file)
    assert told.code == 1 and "--assume day-first" in told.out
    monkeypatch.setattr(sys, "stdin", io.StringIO("7\n2\n"))
    monkeypatch.setattr("situate.cli.choosing.is_watched", lambda: True)
    assert "140.00" in situate("ask", MARCH, file).out
    assert situate("ask", MARCH, file, "--assume", "month-first", "--json").json["value"] == {"number": "10.00"}
