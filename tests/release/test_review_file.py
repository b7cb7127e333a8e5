"""A review that commit aa43fb8 wrote opens whole."""

import csv
import io
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

HERE = Path(__file__).with_name("review")
STANDING = {
    ("hip.md", "size"): "96",
    ("hip.md", "cost"): "-$5",
    ("hip.md", "start"): "",
    ("knee.md", "size"): "248",
    ("knee.md", "cost"): "EUR 3 million",
    ("knee.md", "start"): "3 March 2021",
    ("studie.md", "size"): "1.200",
    ("studie.md", "cost"): "1.125",
    ("studie.md", "start"): "banana",
}


@pytest.fixture
def file(tmp_path):
    """Moved here together with its papers, and without its index."""
    shutil.copytree(HERE / "papers", tmp_path / "papers")
    with closing(sqlite3.connect(tmp_path / "trials.review")) as db:
        db.executescript((HERE / "review.sql").read_text("utf-8"))
    return tmp_path / "trials.review"


def checked(review):
    return {(cell.name, cell.column): cell.text for cell in review.cells() if cell.checked}


def test_its_checks_stand_with_their_quotes_and_their_history(library, file):
    review = library.review(file)
    assert checked(review) == STANDING
    review.fill()
    assert checked(review) == STANDING and not any(row.missing for row in review.rows())
    size = review.cell("knee.md", "size")
    assert (size.quote.text, size.flagged) == ("248 were randomised", False)
    assert [(check.answer, bool(check.undone)) for check in size.checks] == [
        ("412", False),
        ("248", False),
        ("284", True),
    ]
    assert review.cell("hip.md", "size").flagged
    _, _, knee, _ = csv.reader(io.StringIO(review.export("csv").decode("utf-8-sig")))
    assert {"248", "3000000", "EUR", "2021-03-03"} <= set(knee)
    assert review.undo("knee.md", "size").text == "412"
