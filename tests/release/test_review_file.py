"""A review that commit aa43fb8 wrote opens whole."""

import csv
import io
import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from unittest.mock import ANY

import pytest

from situate import SituateError
from situate.review import schema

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


def test_what_was_taken_out_comes_back_with_its_checks(library, file):
    review = library.review(file)
    review.add(file.with_name("papers"))
    review.add_columns([{"_id": "payer", "text": "Who paid?"}])
    assert checked(review) == STANDING | {("pilot.md", "size"): "18", ("knee.md", "payer"): "a charity"}


@pytest.mark.parametrize(("doc", "answer"), [("hip.md", "-$5"), ("papers/studie.md", 1.125)])
def test_its_command_puts_no_check_on_a_paper_that_has_taken_a_name(situate, library, file, doc, answer):
    (checks := file.with_name("checks.jsonl")).write_text(json.dumps({"doc": doc, "column": "cost", "answer": answer}))
    paper = file.with_name("papers") / Path(doc).name
    paper.rename(paper.with_name("renamed.md"))
    paper.write_text("# Tea and sleep\n\nAdults kept a diary for one winter.\n")
    assert situate("review", file, paper.parent, "--check", checks).code == 0
    review = library.review(file)
    assert review.cell("renamed.md", "cost").checked and not review.cell(paper, "cost").checked


def test_a_check_that_is_now_read_otherwise_is_flagged_and_shows_both(library, file):
    review = library.review(file)
    assert review.fill() == 1  # the proposal in which "-$5" had lost its unit
    assert {(cell.name, cell.column): cell.answer.warnings for cell in review.cells() if cell.flagged} == {
        ("hip.md", "size"): ("its document has changed since it was checked",),
        ("hip.md", "cost"): ("“-$5” was read as -5 by an earlier release, and is now read as -5 $",),
        ("studie.md", "cost"): ("“1.125” was read as 1125 by an earlier release, and can be read in two ways",),
        ("studie.md", "start"): (ANY,),
    }
    assert review.cell("studie.md", "size").answer.value == {"number": "1200"}
    cost = review.check("studie.md", "cost", 1.125)
    assert (cost.answer.value, cost.flagged) == ({"number": "1.125"}, False)


def test_it_is_read_and_merged_where_it_may_not_be_written(library, file, monkeypatch):
    before, ours = file.read_bytes(), library.review(file.with_name("ours.review"))
    assert (ours.merge(file), ours.merge(file), checked(ours)) == (13, 0, STANDING)
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert checked(library.review(file)) == STANDING
    with pytest.raises(SituateError, match="cannot use the review"):
        library.review(file).undo()
    assert file.read_bytes() == before


def test_a_migration_that_fails_changes_nothing(library, file, monkeypatch):
    before = file.read_bytes()
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, [lambda _: 1 / 0]])
    with pytest.raises(ZeroDivisionError):
        library.review(file)
    assert file.read_bytes() == before
