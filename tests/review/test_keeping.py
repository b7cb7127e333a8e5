"""What a person gave outlives kills, other writers, a lost index, and files that move or change."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from situate import Library, SituateError, progress
from situate.review import schema, solvers

WIND = "The sails are turned by the west wind."


def checked(review):
    return {cell.name: (cell.text, cell.flagged) for cell in review.cells() if cell.checked}


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_no_acknowledged_check_is_lost_to_a_kill_or_to_another_writer():
    script = Path(__file__).parents[2] / "benchmarks" / "review_kills.py"
    result = json.loads(subprocess.check_output([sys.executable, script, "--kills", "8", "--seed", "1"]))
    assert result["acknowledged"] >= 8
    assert (result["kills"], result["lost"], result["due"], result["integrity"]) == (8, 0, 0, "ok")


def test_a_stopped_fill_goes_on_with_only_what_is_missing(review):
    @contextmanager
    def stopping(task, _):
        def advance(_):
            if task == "Filling":
                raise KeyboardInterrupt

        yield advance

    with pytest.raises(KeyboardInterrupt), progress.shown_by(stopping):
        review.fill()
    assert [cell.status for cell in review.cells()] == ["answered", "waiting", "waiting"]
    assert (review.fill(), review.fill(), review.fill(redo=True)) == (2, 0, 3)


def test_checks_are_undone_one_by_one(review):
    review.fill()
    proposed = review.cell("beck.md", "power").text
    review.check("beck.md", "power", "wind")
    review.check("beck.md", "power", None)
    review.check("ash.md", "power", "water")
    assert review.undo().name == "ash.md"
    assert review.undo("beck.md", "power").text == "wind"
    cell = review.undo()
    assert (cell.text, cell.checked, [bool(check.undone) for check in cell.checks]) == (proposed, False, [True, True])
    with pytest.raises(SituateError, match="no check to undo"):
        review.undo()


def test_a_review_outlives_its_index_and_does_nothing_again(review, tmp_path):
    review.check("beck.md", "power", "wind", WIND)
    review.fill()
    before = [cell.to_dict() for cell in review.cells()]
    again = Library(tmp_path / "new.sqlite").review(review.file)
    assert [cell.to_dict() for cell in again.cells()] == before
    assert again.fill() == 0 and [cell.to_dict() for cell in again.cells()] == before


@pytest.mark.parametrize("move", ["a file", "its folder", "everything", "a copy", "far away", "a swap"])
@pytest.mark.parametrize("index", ["the same", "a new one"])
def test_checks_follow_their_files(library, review, mills, tmp_path, move, index):
    review.check("beck.md", "power", "wind", WIND)
    file, given, now = review.file, [], mills / "beck.md"
    if move == "a file":
        now = now.rename(mills / "tower.md")
    elif move == "its folder":
        now = mills.rename(mills.with_name("windmills")) / "beck.md"
    elif move in ("everything", "a copy"):
        home = (shutil.move if move == "everything" else shutil.copytree)(mills.parent, tmp_path.resolve() / "desk")
        file, now = Path(home, file.name), Path(home, "mills", "beck.md")
    elif move == "far away":
        (tmp_path / "far").mkdir()
        given = [now := now.rename(tmp_path.resolve() / "far" / "tower.md")]
    else:
        now.rename(mills / "spare")
        (mills / "ash.md").rename(now)
        now = (mills / "spare").rename(mills / "ash.md")
    review = (library if index == "the same" else Library(tmp_path / "new.sqlite")).review(file)
    assert review.add(given).rows == []
    (cell,) = (cell for cell in review.cells() if cell.checked)
    assert (cell.doc, cell.answer.hits[0].doc, cell.text, cell.flagged) == (str(now), str(now), "wind", False)
    assert [row.missing for row in review.rows()] == [False] * 3


def test_a_changed_text_keeps_its_checks_and_flags_them(review, mills):
    review.check("beck.md", "power", "wind", WIND)
    review.check("ash.md", "power", "water", "The wheel is turned by the river Ash.")
    (mills / "beck.md").write_text(text := f"# Beck Mill\n\nIt stands on a hill.\n\n{WIND}\n")
    (mills / "ash.md").write_text("# Ash Mill\n\nIt burnt down.\n")
    review.fill()
    assert checked(review) == {"ash.md": ("water", True), "beck.md": ("wind", True)}
    assert review.cell("beck.md", "power").quote.start == text.index(WIND)
    gone = review.cell("ash.md", "power")
    assert (gone.quote, gone.answer.hits, gone.checks[0].quote[:9]) == (None, (), "The wheel")
    assert [cell.flagged for cell in review.queue()] == [True, True, False]
    assert not review.check("beck.md", "power", "wind", WIND).flagged


def test_a_deleted_file_keeps_its_row_and_stops_no_other(review, mills):
    review.check("beck.md", "power", "wind")
    (mills / "beck.md").unlink()
    (mills / "cole.md").unlink()
    assert review.fill() == 1
    assert [cell.status for cell in review.cells()] == ["answered", "answered", "unreadable"]
    assert checked(review) == {"beck.md": ("wind", False)}


def test_what_is_removed_comes_back_with_its_checks(review, mills):
    review.check("beck.md", "power", "wind")
    column = review.column("power")
    review.remove("beck.md")
    review.remove_column("power")
    assert (len(review.rows()), review.columns()) == (2, [])
    assert [row.name for row in review.add(mills).rows] == ["beck.md"]
    review.add_columns([column])
    assert checked(review) == {"beck.md": ("wind", False)}
    review.add_columns([{"_id": "power", "text": "Who owns it?"}])
    assert checked(review) == {"beck.md": ("wind", True)}


def test_files_of_one_name_are_told_apart(review, mills):
    (mills / "old").mkdir()
    shutil.copy(mills / "beck.md", mills / "old")
    (mills / "old" / "ash.md").write_text("# The first Ash Mill")
    assert [skip.reason for skip in review.add(mills).skipped] == [f"it is a copy of {mills / 'beck.md'}"]
    assert [row.name for row in review.rows()] == ["mills/ash.md", "beck.md", "cole.md", "old/ash.md"]
    with pytest.raises(SituateError, match="names 2 rows"):
        review.check("ash.md", "power", "water")


def test_a_ledgers_included_files_get_no_rows_but_count(library, tmp_path):
    (tmp_path / "main.bean").write_text(
        'include "q1.bean"\n2024-01-01 open Assets:Cash\n2024-01-01 open Expenses:Tea\n'
    )
    (tmp_path / "q1.bean").write_text('2024-01-05 * "Kiosk"\n  Expenses:Tea  3.10 USD\n  Assets:Cash\n')
    review = library.review(tmp_path / "books.review")
    assert [row.name for row in review.add(tmp_path).rows] == ["main.bean"]
    review.add_columns([{"text": "How much did I spend on tea?", "type": "number"}])
    review.fill()
    assert review.export("csv").decode().splitlines()[1].endswith(",3.10,USD,proposed")
    (tmp_path / "q1.bean").write_text('2024-01-05 * "Kiosk"\n  Expenses:Tea  4.50 USD\n  Assets:Cash\n')
    review.fill()
    assert review.export("csv").decode().splitlines()[1].endswith(",4.50,USD,proposed")


def test_a_file_that_goes_while_it_is_asked_leaves_no_false_not_found(review, mills, tmp_path, monkeypatch):
    solve, file, away = solvers.solve, mills / "cole.md", tmp_path / "away.md"

    def robbed(answerer, row, *rest):
        if row.name == file.name:
            file.rename(away)
        return solve(answerer, row, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(solvers, "solve", robbed)
        assert review.fill() == 2
    away.rename(file)
    assert review.fill() == 1 and "steam engine" in review.cell(file, "power").text


def test_an_older_format_is_migrated_and_a_newer_one_refused(library, review, monkeypatch):
    review.check("beck.md", "power", "wind")
    with monkeypatch.context() as patch:
        patch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, ["ALTER TABLE checks ADD COLUMN person TEXT"]])
        patch.setattr(schema, "VERSION", schema.VERSION + 1)
        assert checked(library.review(review.file)) == {"beck.md": ("wind", False)}
    with closing(sqlite3.connect(review.file)) as db:
        assert db.execute("SELECT answer, person FROM checks").fetchall() == [("wind", None)]
    with pytest.raises(SituateError, match="newer situate"):
        library.review(review.file)
