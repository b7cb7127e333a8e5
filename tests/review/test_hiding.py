"""A review shows nothing past a bookmark, and brings back nothing that was removed."""

import io
import json

import pytest
from openpyxl import load_workbook

from situate import SituateError
from situate.mcp.reviews import ReviewTools

pytestmark = pytest.mark.usefixtures("no_models")
STORY = "# One\n\nA vase is gone.\n\n# Two\n\nThe sexton took it.\n"


def everything(library, review):
    sheets = [[*sheet.values] for sheet in load_workbook(io.BytesIO(review.export("xlsx")))]
    agent = ReviewTools(library, [review.file]).read_review(review.file.stem)
    told = [review.table(), review.queue(), [cell.to_dict() for cell in review.cells()], sheets, agent]
    return json.dumps(told, default=str) + review.export("csv").decode()


def test_a_bookmark_binds_at_once_and_loses_nothing(library, tmp_path):
    (story := tmp_path / "story.md").write_text(STORY)
    review = library.review(tmp_path / "story.review")
    review.add(story)
    review.add_columns(["Proposed?", "Checked?", "Undone?", "Early?", "Typed?"])
    review.fill()
    review.check(story, "Checked?", "the sexton", "The sexton took it.")
    review.check(story, "Early?", "a vase", "A vase is gone.")
    review.check(story, "Undone?", "the sexton", "The sexton took it.")
    review.undo()
    review.check(story, "Typed?", "our sexton")

    library.bookmark(str(story), 'section:"One"')
    assert [cell.status for cell in review.cells()] == ["waiting", "hidden", "waiting", "answered", "hidden"]
    assert "sexton" not in everything(library, review)
    review.fill()
    assert [cell.text for cell in review.cells()] == ["A vase is gone.", "", "A vase is gone.", "a vase", ""]
    assert "sexton" not in everything(library, review)
    with pytest.raises(SituateError, match="before its bookmark"):
        review.check(story, "Proposed?", "he", "The sexton took it.")
    assert review.check(story, "Undone?", "a guess").text == "a guess"
    library.bookmark(str(story), "10%")
    assert review.cell(story, "Undone?").status == "hidden"

    library.bookmark(str(story), None)
    review.fill()
    assert [cell.text for cell in review.cells()] == [
        "The sexton took it.",
        "the sexton",
        "a guess",
        "a vase",
        "our sexton",
    ]


def test_a_removed_document_stays_out_of_the_index_until_it_is_named(library, review, mills):
    library.remove(mills / "cole.md")
    review.fill()
    assert [row.missing for row in review.rows()] == [False, False, True] and len(library.documents()) == 2
    review.add(mills / "cole.md")
    assert not any(row.missing for row in review.rows())


def test_a_row_that_is_taken_out_leaves_only_its_checks_in_the_file(review):
    review.fill()
    assert b"Sundays" in review.file.read_bytes()
    review.remove("cole.md")
    assert b"Sundays" not in review.file.read_bytes()
