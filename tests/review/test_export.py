import csv
import io

import pytest
from openpyxl import load_workbook

pytestmark = pytest.mark.usefixtures("no_models")


@pytest.fixture
def review(review, mills):
    """With a cell of each state."""
    (mills / "dale.md").write_text("# Dale Mill\n\nIs it the tide?")
    review.add(mills)
    review.fill()
    review.check("ash.md", "power", review.cell("ash.md", "power").text)
    review.check("beck.md", "power", "wind", "the west wind")
    (mills / "beck.md").write_text("A note.\n\n" + (mills / "beck.md").read_text())
    review.fill()
    return review


def test_csv_has_each_cells_state_beside_it_and_no_empty_column(review):
    header, *rows = csv.reader(io.StringIO(review.export("csv").decode("utf-8-sig")))
    assert header == ["document", "title", "Describe what turns the mill.", "Describe what turns the mill. (status)"]
    assert [row[-1] for row in rows] == ["checked", "flagged", "proposed", "unsure"]


def test_xlsx_has_a_style_for_each_state_a_place_for_each_quote_and_the_methods(review, mills):
    table, evidence, methods = load_workbook(io.BytesIO(review.export("xlsx")))

    def look(cell):
        return cell.font.b, cell.font.i, cell.font.u, cell.fill.fgColor.rgb

    legend = {
        look(row[0]): row[0].value
        for row in reversed([*methods])
        if row[0].value in ("checked", "flagged", "proposed", "unsure")
    }
    assert [legend[look(cell)] for cell in table["C"][1:]] == ["checked", "flagged", "proposed", "unsure"]
    header, *rows = evidence.values
    beck = dict(zip(header, rows[1], strict=True))
    assert "page" not in header and beck["section"] == "Power"
    assert beck["quote"] in (mills / "beck.md").read_text().splitlines()[beck["line"] - 1]
    said = {name: rest for name, *rest in methods.values}
    assert (said["accepted"], said["corrected"][0], said["documents"][0]) == ([1, "50% of 2"], 1, 4)
    assert said["answers proposed by"][1].startswith("situate ")
