import csv
import io
import json
import zipfile

import openpyxl
import pytest

from situate import Answer, Hit, Library
from situate.exchange import answer_sheet

FORMULAS = ["=1+1", "+1", "-0.8", "@SUM(A1)", "\t=1+1", " =A1"]


def table(content, format):
    if format == "csv":
        assert content.startswith(b"\xef\xbb\xbf")
        return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))
    header, *rows = openpyxl.load_workbook(io.BytesIO(content)).active.values
    return [{name: "" if cell is None else str(cell) for name, cell in zip(header, row, strict=True)} for row in rows]


def answered(*texts):
    return [answer_sheet.row(None, "Q?", Answer("answered", answer=text)) for text in texts]


def test_no_cell_is_a_formula():
    rows = answered(*FORMULAS, "#N/A", "<r>a & b</r>")
    assert [row["answer"] for row in table(answer_sheet.encode(rows, "csv"), "csv")] == [
        *(f"'{f}" for f in FORMULAS),
        "#N/A",
        "<r>a & b</r>",
    ]
    content = answer_sheet.encode(rows, "xlsx")
    sheet = openpyxl.load_workbook(io.BytesIO(content)).active
    assert [(cell.value, cell.data_type) for cell in sheet["E"][1:]] == [(row.answer, "s") for row in rows]
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
    assert sheet.freeze_panes == "A2"
    assert sheet.column_dimensions["G"].width > sheet.column_dimensions["C"].width


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_any_text_fits_a_cell(format):
    rows = answered('café, "患者"\r\nnext', "a\x00b\x1bc\ud800d\uffffe", "😀" * 20_000)
    plain, controls, long = (row["answer"] for row in table(answer_sheet.encode(rows, format), format))
    assert (plain, controls) == ('café, "患者"\nnext', "a b c d e")
    assert set(long) == {"😀", "…"} and len(long.encode("utf-16-le")) <= 2 * 32_767


def test_only_evidence_is_a_quote():
    hits = (Hit("a", "", 0, 2, "60", page=3), Hit("a", "", 5, 7, "56", page=5))
    rivals = answer_sheet.row(None, "Q?", Answer("unclear", hits=hits, reason="two values"))
    assert (rivals.quote, rivals.page) == ("60\n\n56", "3; 5")
    refusal = answer_sheet.row(None, "Q?", Answer("not_found", hits=hits, reason="none"))
    assert (refusal.quote, refusal.page, refusal.reason) == ("", None, "none\nThe closest passage, on page 3: 60")


@pytest.fixture
def papers(tmp_path):
    folder = tmp_path.resolve() / "papers"
    folder.mkdir()
    (folder / "a.md").write_text("# Aspirin trial\n\nIn all, 260 patients were randomised.")
    (folder / "b.txt").write_text("Bees cluster to keep warm in winter.")
    (folder / "c.pdf").write_bytes(b"%PDF-1.4 cut short")
    return folder


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_every_file_gets_a_row(situate, papers, format):
    out = papers.parent / f"table.{format}"
    assert situate("ask", "How many patients were randomised?", papers, "--each", "--out", out).code == 0
    rows = table(out.read_bytes(), format)
    assert list(rows[0]) == ["file", "title", "year", "question", "answer", "status", "quote", "page", "reason", "kind"]
    assert [row["file"] for row in rows] == [str(papers / name) for name in ("a.md", "b.txt", "c.pdf")]
    assert [row["status"] for row in rows] == ["answered", "not_found", "unreadable"]
    assert rows[0]["title"] == "Aspirin trial" and "260" in rows[0]["answer"] and "260" in rows[0]["quote"]
    assert rows[2]["reason"]
    assert {path.name for path in papers.parent.iterdir()} == {"papers", out.name}


class Asked(list):
    """Stands in for the models: notes what is asked, and stops the run as Ctrl-C does."""

    stop_at = None

    def answer(self, question, doc=None, **_):
        if len(self) == self.stop_at:
            self.stop_at = None
            raise KeyboardInterrupt
        self.append((question, doc and doc[-5:].lstrip("/\\")))
        return Answer("answered", answer=f"answer {len(self)}", hits=(Hit(doc or "", "", 0, 1, "x", page=2),))


@pytest.fixture
def asked(monkeypatch):
    asked = Asked()
    monkeypatch.setattr(Library, "ask", asked.answer)
    return asked


@pytest.fixture
def stopped(situate, papers, asked):
    """A command that was stopped after four of its six answers."""
    queries, out = papers.parent / "questions.jsonl", papers.parent / "table.csv"
    queries.write_text("\n".join(json.dumps({"_id": text, "text": text}) for text in ("Who?", "Why?")))
    command = ["ask", papers, "--queries", queries, "--each", "--out", out]
    asked.stop_at = 4
    assert situate(*command).code == 130 and not out.exists()
    return command


def test_a_stopped_run_resumes(situate, papers, asked, stopped):
    result = situate(*stopped, "--json")
    assert asked[4:] == [("Why?", "b.txt"), ("Why?", "c.pdf")]
    assert [line["answer"] for line in result.lines] == [f"answer {n}" for n in range(1, 7)]
    rows = table(stopped[-1].read_bytes(), "csv")
    assert [(row["answer"], row["page"]) for row in rows] == [(f"answer {n}", "2") for n in (1, 4, 2, 5, 3, 6)]
    assert not list(papers.parent.glob(".*"))


def test_a_changed_file_or_bookmark_is_asked_again(situate, library, papers, asked, stopped):
    (papers / "b.txt").write_text("Bees cluster to keep cool in summer.")
    library.bookmark("a.md", "50%")
    situate(*stopped)
    assert asked[4:6] == [("Who?", "a.md"), ("Who?", "b.txt")]
    assert ("Who?", "c.pdf") not in asked[4:]


def test_other_options_start_afresh(situate, asked, stopped):
    situate(*stopped, "--passages", 2)
    assert len(asked) == 4 + 6


def test_a_table_in_the_folder_is_no_row_of_itself(situate, papers, asked):
    for _ in range(2):
        situate("ask", "Who?", papers, "--each", "--out", papers / "table.csv")
    assert len(table((papers / "table.csv").read_bytes(), "csv")) == 3


@pytest.mark.parametrize("name", ["missing/table.csv", "table.txt", "folder.xlsx", "data.csv"])
def test_a_bad_place_is_refused_before_any_work(situate, library, papers, name):
    (papers / "folder.xlsx").mkdir()
    (papers / "data.csv").write_text("a,b\n1,2\n")
    result = situate("ask", "Who?", papers / "data.csv", "--each", "--out", papers / name)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert not library.documents()
    assert (papers / "data.csv").read_text() == "a,b\n1,2\n"
