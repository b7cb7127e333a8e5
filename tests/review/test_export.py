import csv
import io
import shutil
import subprocess
from datetime import datetime

import pytest
from openpyxl import load_workbook

from situate import Answer
from situate.review import solvers
from situate.review.solving import Solution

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


def test_a_cell_that_is_possibly_here_is_no_choice_and_no_proposal(review, monkeypatch):
    monkeypatch.setattr(solvers, "here", lambda _, __, jobs: ((job, Solution(Answer("unclear"), 0.6)) for job in jobs))
    review.remove_column("power")
    review.add_columns([{"text": "Risk?", "choices": ["low", "unclear"]}])
    review.fill()
    review.check("ash.md", "Risk?", "unclear")
    review.check("beck.md", "Risk?", None)
    table, _, methods = load_workbook(io.BytesIO(review.export("xlsx")))
    assert [cell.value for cell in table["C"][1:4]] == ["unclear", "not reported", "possibly here"]
    said = {name: count for name, count, _ in methods.values}
    assert (said["accepted"], said["corrected"]) == (0, 0)


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on PATH")
def test_libreoffice_reads_the_same_values_from_xlsx_and_from_csv_with_semicolons(review, tmp_path):
    review.remove_column("power")
    review.add_columns([{"text": "Cost?", "type": "number"}, {"text": "Built?", "type": "date"}, "=Name"])
    answers = {"Cost?": "-€1,125.5", "Built?": "3 March 2021", "=Name": "=1+1; Mühle"}
    review.check_all({"doc": "ash.md", "column": column, "answer": answer} for column, answer in answers.items())
    read = {}
    for format, options in ("xlsx", []), ("csv", ["--infilter=CSV:59,34,76,1,,1031"]):  # in a German locale
        (file := tmp_path / f"{format}.{format}").write_bytes(review.export(format, semicolons=True))
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", *options, "--convert-to", "xlsx", "--outdir", tmp_path / "read"]
        subprocess.run([*command, file], check=True, capture_output=True)
        header, ash, *_ = load_workbook(tmp_path / "read" / f"{format}.xlsx").active.values
        read[format] = [value for name, value in zip(header, ash, strict=True) if "(status)" not in name][2:]
    assert read["xlsx"] == [-1125.5, "EUR", datetime(2021, 3, 3), "=1+1; Mühle"]
    assert read["csv"] == [-1125.5, "EUR", datetime(2021, 3, 3), "'=1+1; Mühle"]
