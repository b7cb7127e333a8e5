import io
import shutil

import pytest
from openpyxl import load_workbook

from situate import Library

pytestmark = pytest.mark.usefixtures("no_models")
# The table of the worked example in Wikipedia's "Cohen's kappa", at a fifth of its size: kappa is 0.4.
VERDICTS = [("Yes", "Yes")] * 4 + [("Yes", "No")] + [("No", "Yes")] * 2 + [("No", "No")] * 3


def checks(review):
    return [[(check.answer, bool(check.undone)) for check in cell.checks] for cell in review.cells()]


@pytest.fixture
def theirs(review, tmp_path):
    """A copy on another machine, made after one check, in which a file has another name."""
    review.fill()
    review.check("cole.md", "power", "steam")
    home = shutil.copytree(review.file.parent, tmp_path / "theirs")
    (home / "mills" / "beck.md").rename(home / "mills" / "tower.md")
    copy = Library(tmp_path / "their.sqlite").review(home / review.file.name)
    copy.fill()
    return copy


def test_cells_that_differ_are_queued_with_both_quotes_until_they_are_settled(situate, review, theirs, monkeypatch):
    review.check("ash.md", "power", "Water")
    review.check("beck.md", "power", "wind", "the west wind", author="first")
    theirs.check("ash.md", "power", "water.", author="second")
    theirs.check("tower.md", "power", "a grant", "A lottery grant", author="second")
    before = theirs.file.read_bytes()
    monkeypatch.chdir(theirs.file.parent)
    assert "3 checked, 1 flagged, 1 disputed" in situate("review", review.file, "--merge", theirs.file.name).out
    (disputed,) = review.queue()
    cell = review.cell(disputed.row, disputed.column)
    assert [(side.author, side.answer, side.quote.text) for side in cell.opinions] == [
        ("first", "wind", "the west wind"),
        ("second", "a grant", "A lottery grant"),
    ]
    assert b"wind,disputed" in review.export("csv")

    review.check("beck.md", "power", "wind")
    state = review.table(), checks(review)
    assert (review.merge(theirs.file), review.queue(), (review.table(), checks(review))) == (0, [], state)
    assert [answer for answer, _ in checks(review)[1]] == ["wind", "a grant", "wind"]
    assert theirs.file.read_bytes() == before
    assert review.undo().disputed


def test_a_later_merge_brings_their_corrections_though_both_have_one_name(review, theirs):
    review.check("ash.md", "power", "water")
    theirs.check("ash.md", "power", "steam")
    theirs.check("tower.md", "power", "wind")
    assert review.merge(theirs.file) == 2
    assert [(cell.text, cell.disputed) for cell in review.cells()] == [
        ("water", True),
        ("wind", False),
        ("steam", False),
    ]
    theirs.undo("tower.md")
    theirs.undo("cole.md")  # which was ours
    theirs.check("ash.md", "power", "water")
    assert review.merge(shutil.copy(theirs.file, theirs.file.with_name("again.review"))) == 1
    assert [(cell.checked, cell.disputed) for cell in review.cells()] == [(True, False), (False, False), (True, False)]


def test_a_colleague_who_accepts_our_check_agrees_with_it(review, theirs):
    theirs.check("cole.md", "power", "steam", author="second")
    assert review.merge(theirs.file) == 1
    _, evidence, methods = load_workbook(io.BytesIO(review.export("xlsx")))
    header, *_, cole = evidence.values
    assert cole[header.index("reviewer")].endswith("; second")
    assert [*methods.values][-1][2] == "share; 1 of 1 cells agree"


def test_a_row_and_a_column_that_only_they_have_come_with_their_checks(review, theirs):
    (file := theirs.file.with_name("dale.md")).write_text("# Dale Mill\n\nThe tide turns it.")
    theirs.add(file)
    theirs.add_columns("Where?")
    theirs.check("dale.md", "Where?", "by the sea")
    review.merge(theirs.file)
    assert review.cell("dale.md", "Where?").text == "by the sea"


def test_the_export_gives_their_agreement_before_any_was_settled(library, tmp_path):
    for number in range(len(VERDICTS)):
        library.add(f"bid {number}", f"Bid number {number}.")
    reviews = [library.review(tmp_path / f"{name}.review") for name in ("first", "second")]
    for side, review in enumerate(reviews):
        review.add_documents(library.documents())
        review.add_columns([{"text": "Funded?", "type": "yesno"}, {"text": "Sum?", "type": "number"}])
        given = [(f"bid {number}", "Funded?", pair[side]) for number, pair in enumerate(VERDICTS)]
        given += [("bid 0", "Sum?", ("$1.2m", "$1,200,000")[side]), ("bid 1", "Sum?", ("5 kg", "5 g")[side])]
        review.check_all({"doc": d, "column": c, "answer": a, "author": review.file.stem} for d, c, a in given)
    reviews[0].merge(reviews[1].file)
    reviews[0].check("bid 4", "Funded?", "No")
    *_, heading, funded, amount = load_workbook(io.BytesIO(reviews[0].export("xlsx")))["Methods"].values
    assert heading[0].startswith("agreement of first and second")
    assert (funded, amount) == (
        ("Funded?", 0.4, "Cohen's kappa; 7 of 10 cells agree"),
        ("Sum?", 0.5, "share; 1 of 2 cells agree"),
    )
