import csv
import datetime
import io
import zipfile

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment


def saved(workbook):
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def workbook_of(*rows):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    return workbook


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_csv_dialects(parse, delimiter, quoting):
    file = io.StringIO()
    rows = [["BMI", "note, if any"], ["22,5", 'a "b";\nc'], ["007", "01/02/2024"]]
    csv.writer(file, delimiter=delimiter, quoting=quoting).writerows(rows)
    expected = '| BMI | note, if any |\n| --- | --- |\n| 22,5 | a "b"; c |\n| 007 | 01/02/2024 |'
    assert parse("a.csv", file.getvalue()).text == expected


def test_titles_notes_and_a_second_table(parse):
    text = (
        "sep=;\nSales;;\n\nPort;2022;2023\nNorth;1;2\n\nSouth;n/a;n/a\nWest;3;4\nIn tonnes.\n"
        "\nCosts\nItem;Fixed;Other\nFuel;5;6\n"
    )
    assert parse("a.csv", text).text.split("\n\n") == [
        "Sales",
        "| Port | 2022 | 2023 |\n| --- | --- | --- |\n| North | 1 | 2 |\n| South | n/a | n/a |\n| West | 3 | 4 |",
        "In tonnes.",
        "Costs",
        "| Item | Fixed | Other |\n| --- | --- | --- |\n| Fuel | 5 | 6 |",
    ]


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("Account,123\nday,to,sum,fee,note\n1,a,2,3,b", "| day | to | sum | fee | note |"),
        ("Who,,,Sums,\nname,city,day,net,tax\na,b,1,2,3", "| Who / name | city | day | Sums / net | tax |"),
        ("name,city\na,b\nc,d", "| name | city |"),
        ("place,1/2/20,1/3/20\na,1,2", "| place | 1/2/20 | 1/3/20 |"),
        ("2024-01-02,tea,3.10\n2024-01-03,bun,2", "|  |  |  |"),
    ],
)
def test_the_header_is_found(parse, text, header):
    assert f"{header}\n| --- |" in parse("a.csv", text).text


def test_an_open_quote_is_named_and_swallows_no_rows(parse):
    document = parse("a.csv", 'item,n\n"nail,1\nbolt,2\nnut,3\n')
    assert document.text.endswith("| bolt | 2 |\n| nut | 3 |")
    assert document.gaps[0].reason.startswith("line 2 ")


def test_a_long_cell_is_whole(parse):
    assert "x" * 200_000 in parse("a.csv", f"a,b\n1,{'x' * 200_000}").text


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (0.125, "0.0%", "12.5%"),
        (0.5, "0%", "50%"),
        (-1234.5, '"$"#,##0.00;("$"#,##0.00)', "-$1234.50"),
        (9.5, "#,##0.00\\ [$€-407]", "9.50 €"),
        (3, '0 "kg"', "3 kg"),
        (2_500_000, '0.0,,"M"', "2500000.0"),
        (1.256, "0.0", "1.256"),
        (501, "00000", "00501"),
        (0, "General", "0"),
        (False, "General", "FALSE"),
        (datetime.date(2024, 2, 1), "dd/mm/yyyy", "2024-02-01"),
        (datetime.timedelta(hours=30), "[h]:mm", "30:00:00"),
        (CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "6")), "General", "10^6"),
    ],
)
def test_cell_values(parse, value, code, text):
    workbook = workbook_of(["name", "value"], ["a", value])
    workbook.active["B2"].number_format = code
    assert parse("a.xlsx", saved(workbook)).text.endswith(f"| a | {text} |")


def test_sheets_merged_cells_and_notes(parse):
    workbook = workbook_of(["Arm", "Score"], [None, "low", "mid", "high"], ["Drug", 12, 34, 56], [None, 7, 8, 9])
    for cells in ("A1:A2", "B1:D1", "A3:A4"):
        workbook.active.merge_cells(cells)
    workbook.active["B3"].comment = Comment("Estimated", "")
    workbook.create_sheet("Empty")
    workbook.create_sheet("Far")["XFD9000"] = "corner"
    workbook.properties.title = "Scores"
    document = parse("a.xlsx", saved(workbook))
    assert document.text.split("\n\n") == [
        "Sheet",
        "| Arm | Score / low | mid | high |\n| --- | --- | --- | --- |\n| Drug | 12 | 34 | 56 |\n| Drug | 7 | 8 | 9 |",
        "Note on B3: Estimated",
        "Far",
        "corner",
    ]
    assert (document.title, [section.title for section in document.sections]) == ("Scores", ["Sheet", "Far"])


def test_a_formula_with_no_result_is_named(parse):
    document = parse("a.xlsx", saved(workbook_of(["a", "b"], [1, "=A2*2"])))
    assert "formulas with no result (1)" in document.gaps[0].reason


def test_a_wrong_size_and_a_damaged_sheet_lose_nothing_else(parse):
    workbook = workbook_of(["a", "b"], [1, 2])
    workbook.create_sheet("Second").append(["lost"])
    with zipfile.ZipFile(io.BytesIO(saved(workbook))) as archive:
        members = {name: archive.read(name).replace(b'"A1:B2"', b'"A1:A1"') for name in archive.namelist()}
    members["xl/worksheets/sheet2.xml"] = members["xl/worksheets/sheet2.xml"].partition(b"</row>")[0]
    document = parse("a.xlsx", members)
    assert document.text.endswith("| 1 | 2 |")
    assert "'Second' is damaged" in document.gaps[0].reason
