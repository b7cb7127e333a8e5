import csv
import datetime
import io

import pytest
from openpyxl import load_workbook

from situate.review import columns

POWER = {"_id": "power", "text": "Describe what turns the mill."}
WIND = "The sails are turned by the west wind."
LEASE = """\
# Lease

The lease was signed on 3 March 2021. The tenant pays a rent of EUR 1,250 each month.

## Rules

Dogs are not allowed in the flat. The flat has a gas boiler for heating.

## Keys

The tenant is given these keys:

- the front door
- the cellar
"""


def test_a_review_is_made_checked_and_brought_up_to_date(situate, mills, lines, tmp_path):
    file, asked = tmp_path / "mills.review", lines("form.jsonl", POWER)
    cells = situate("review", file, mills, "--queries", asked, "--json").lines
    each = situate("ask", POWER["text"], mills, "--each", "--json").lines
    assert [(c["doc"], c["answer"], c["column"], c["checked"]) for c in cells] == [
        (answer["doc"], answer["answer"], "power", False) for answer in each
    ]
    assert all(0 < cell["doubt"] < 1 for cell in cells)

    checks = [
        {"doc": cells[1]["doc"], "column": "power", "answer": " =Wind ", "quote": WIND},
        {"doc": "cole.md", "column": "power", "answer": None},
    ]
    command = "review", file, mills, "--queries", asked, "--check", lines("checks.jsonl", *checks), "--json"
    ash, beck, cole = situate(*command).lines
    assert (beck["answer"], beck["hits"][0]["text"], beck["checked"], beck["doubt"]) == (" =Wind ", WIND, True, 0)
    assert (mills / "beck.md").read_text()[beck["hits"][0]["start"] : beck["hits"][0]["end"]] == WIND
    assert (cole["answer"], cole["status"], cole["checked"], ash["checked"]) == (None, "not_found", True, False)
    assert situate(*command).lines == [ash, beck, cole]
    assert "3 rows by 1 column, 1 answered, 2 checked; 0 filled now" in situate("review", file).out


def test_typed_columns_are_exported_as_the_screen_shows_them(situate, lines, tmp_path):
    (tmp_path / "lease.md").write_text(LEASE)
    form = lines(
        "form.jsonl",
        {"_id": "rent", "text": "How much is the rent?", "type": "number"},
        {"_id": "signed", "text": "When was the lease signed?", "type": "date"},
        {"_id": "dogs", "text": "Are dogs allowed?", "type": "yesno"},
        {"_id": "heat", "text": "How is the flat heated?", "type": "choice", "choices": ["gas", "wood"]},
        {"_id": "keys", "text": "Which keys does the tenant get?", "type": "list"},
        {"_id": "owner", "text": "=Owner", "type": "text"},
    )
    check = lines("check.jsonl", {"doc": "lease.md", "column": "owner", "answer": None})
    command = "review", tmp_path / "r.review", tmp_path, "--queries", form, "--check", check, "--json", "--out"
    cells = situate(*command, tmp_path / "r.xlsx").lines
    assert [cell["text"] for cell in cells] == [
        "EUR 1,250",
        "2021-03-03",
        "No",
        "gas",
        "the front door\nthe cellar",
        "",
    ]

    table, evidence, _ = ([*sheet.values] for sheet in load_workbook(tmp_path / "r.xlsx"))
    assert table[0][:4] == ("document", "title", "How much is the rent?", "How much is the rent? (unit)")
    shown = (1250, "EUR", datetime.datetime(2021, 3, 3), "No", "gas", cells[4]["text"], "not reported")
    assert table[1:] == [("lease.md", "Lease", *shown)]
    assert evidence[1][:5] == ("lease.md", "How much is the rent?", "EUR 1,250", "answered", cells[0]["quote"]["text"])
    assert [row[evidence[0].index("check")].split()[0] for row in evidence[1:]] == ["unchecked"] * 5 + ["checked"]

    assert situate(*command, tmp_path / "r.csv").lines == cells  # the form, the checks and the tables are no rows
    assert situate(*command, tmp_path / "again.csv").lines == cells
    header, row = csv.reader(io.StringIO((tmp_path / "r.csv").read_text("utf-8-sig")))
    assert (header[-2], row[2:4], row[5]) == ("'=Owner", ["1250", "EUR"], "2021-03-03")


@pytest.mark.parametrize(
    ("option", "record", "message"),
    [
        ("--queries", {"text": "Why?", "type": "colour"}, "line 2: a column has no type 'colour'"),
        ("--queries", {"text": "Why?", "type": "choice"}, 'line 2: "choices" go with'),
        ("--queries", {"_id": "power", "text": "Why?"}, "line 2: another column is 'power' too"),
        ("--check", {"doc": "elm.md", "column": "power", "answer": "x"}, "line 2: elm.md is no row"),
        ("--check", {"doc": "ash.md", "column": "price", "answer": "x"}, "line 2: price is no column"),
        ("--check", {"doc": "ash.md", "column": "power"}, 'line 2: the check has no "answer"'),
        ("--check", {"doc": "ash.md", "column": "power", "answer": "x", "quote": WIND}, "line 2: the quote is not in"),
    ],
)
def test_a_bad_line_is_named_and_nothing_of_its_file_is_stored(situate, review, lines, option, record, message):
    good = {"--queries": POWER | {"text": "Who?"}, "--check": {"doc": "beck.md", "column": "power", "answer": "wind"}}
    before = review.table()
    result = situate("review", review.file, option, lines("given.jsonl", good[option], record))
    assert (result.code, result.err.count("\n"), review.table()) == (2, 1, before) and message in result.err


def test_no_file_of_the_users_is_overwritten(situate, library, review, mills):
    (mills / "prices.csv").write_text("mill,price\nAsh,3\n")
    before = {file: file.read_bytes() for file in mills.iterdir()}
    for arguments in [mills / "ash.md"], [mills], [library.file], [review.file, mills, "--out", mills / "prices.csv"]:
        assert situate("review", *arguments).code == 2
    assert {file: file.read_bytes() for file in mills.iterdir()} == before


def test_a_quote_as_a_viewer_copies_it_is_found(review):
    cell = review.check("beck.md", "power", "wind", typed := "the sails are tur-\nned by  the west wind")
    assert (cell.quote.text, cell.checks[0].quote) == (WIND[:-1], typed)


@pytest.mark.parametrize("name", ["trial", "paper", "contract"])
def test_a_template_is_a_plain_file_of_columns(situate, library, tmp_path, name):
    situate("review", tmp_path / "a", "--template", name)
    situate("review", tmp_path / "b", "--queries", columns.TEMPLATES / f"{name}.jsonl")
    assert (
        len(own := library.review(tmp_path / "a").columns()) >= 10 and own == library.review(tmp_path / "b").columns()
    )
