import csv
import datetime
import io
import zipfile

import openpyxl
import pytest
import xlsxwriter
from formats.office_builder import xlsx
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
        (5551234, "(000) 000-0000", "(000) 555-1234"),
        (-500, '0" Dr";0" Cr"', "500 Cr"),
        (500, '0" Dr";0" Cr"', "500 Dr"),
        (-500, '0;0" Cr"', "-500 Cr"),
        (-5, '0" over";0" under"', "-5 under"),
        (-0.05, '"▲"0.0%;[Red]"▼"0.0%', "-5.0%"),
        (-0.05, "0.0%_);(0.0%)", "-5.0%"),
        (0, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$0.00"),
        (0, '"Yes";;"No"', "No"),
        (7, '"Yes";;"No"', "Yes"),
        (1, '[=1]0" day";0" days"', "1 day"),
        (2, '[=1]0" day";0" days"', "2 days"),
        (900, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0" t"', "900 t"),
        (9000, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0" t"', "9000.0"),
        (12, "#,##0.00 CHF", "12.00 CHF"),
        (12, '0"a;b"', "12 a;b"),
        (12, '0"%"', "12%"),
        (12, ";;;", "12"),
        (1.5, "# ?/?", "1.5"),
        (1.5, "# ?/10", "1.5"),
        (12345, "0.00E+00", "12345"),
        (1e-7, "General", "0.0000001"),
        (45292, '[$-411]ggge"年"m"月"d"日"', "2024-01-01"),
        (45292.75, "[$-F800]dddd, mmmm dd, yyyy", "2024-01-01 18:00:00"),
        (0.75, "h:mm AM/PM", "18:00:00"),
        (0.001, "mm:ss.0", "00:01:26"),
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


def test_a_wrong_size_and_a_damaged_sheet_lose_nothing_else(parse):
    workbook = workbook_of(["a", "b"], [1, 2])
    workbook.create_sheet("Second").append(["lost"])
    with zipfile.ZipFile(io.BytesIO(saved(workbook))) as archive:
        members = {name: archive.read(name).replace(b'"A1:B2"', b'"A1:A1"') for name in archive.namelist()}
    members["xl/worksheets/sheet2.xml"] = members["xl/worksheets/sheet2.xml"].partition(b"</row>")[0]
    document = parse("a.xlsx", members)
    assert document.text.endswith("| 1 | 2 |")
    assert "'Second' is damaged" in document.gaps[0].reason


def styles(*formats, fonts="<font/>"):
    entries = "".join(f'<xf numFmtId="{number}" fontId="{font}"/>' for number, font in formats)
    return f"<fonts>{fonts}</fonts><cellXfs><xf/>{entries}</cellXfs>"


@pytest.mark.parametrize(
    ("number", "stored", "settings", "text"),
    [
        *((number, "45292", "", "2024-01-01") for number in (14, 27, 31, 36, 57, 71)),
        (32, "0.5", "", "12:00:00"),
        (10, "0.125", "", "12.50%"),
        (14, "43830", '<workbookPr date1904="1"/>', "2024-01-01"),
    ],
)
def test_formats_that_are_named_by_number(parse, number, stored, settings, text):
    members = xlsx(f'<row><c s="1"><v>{stored}</v></c></row>', styles=styles((number, 0)), settings=settings)
    assert parse("a.xlsx", members).text == f"S\n\n{text}"


def test_a_strict_workbook(parse):
    rows = '<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>'
    rows += '<row><c t="d"><v>2024-02-01T00:00:00Z</v></c><c><v>4</v></c></row>'
    strings = "<si><t>Day</t></si><si><t>潮</t><rPh><t>シオ</t></rPh></si>"
    members = xlsx(rows, strings, space="http://purl.oclc.org/ooxml/spreadsheetml/main")
    strict = {
        name: xml.replace("schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument")
        for name, xml in members.items()
    }
    assert parse("a.xlsx", strict).text.endswith("| Day | 潮 |\n| --- | --- |\n| 2024-02-01 | 4 |")


def test_struck_cells_are_named_and_symbol_fonts_are_drawn(parse):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        sheet, struck = workbook.add_worksheet(), workbook.add_format({"font_strikeout": True})
        sheet.write_row("A1", ["Item", "Cost", "Paid"])
        sheet.write_row("A2", ["Rope", 100], struck)
        sheet.write("A3", "Tar")
        sheet.write_rich_string("B3", struck, "20", "25")
        sheet.write("C3", "ü", workbook.add_format({"font_name": "Wingdings"}))
    document = parse("a.xlsx", file.getvalue())
    assert document.text.endswith("| --- |\n| Tar | 25 | ✓ |")
    assert [("(A2, B2)" in gap.reason, gap.partial) for gap in document.gaps] == [(True, True)]


def headers(document):
    return [block.partition("\n")[0] for block in document.text.split("\n\n")]


@pytest.mark.parametrize(
    "text",
    [
        "Item,Cost,,Port,Fee\nrope,1,,north,5\ntar,2,,south,6\nTotal,3,,west,7\n,,,Total,18",
        "Item,Cost,,Port,Fee\nrope,1,,north,5\ntar,2,,south,6",
        "Item,Cost,,,\nrope,1,,Port,Fee\ntar,2,,north,5\noil,3,,south,6",
        "Item,Cost,,,Port,Fee\nrope,1,,,2024-01-01,5\ntar,2,,,2024-01-02,6\noil,3,,,,\nwax,4,,,,",
    ],
)
def test_tables_side_by_side(parse, text):
    assert headers(parse("a.csv", text)) == ["| Item | Cost |", "| Port | Fee |"]


def test_tables_side_by_side_keep_their_titles_below_a_wider_one(parse):
    text = "a,b,c,d,e\nx,1,2,3,4\n\nCosts,,,Fees,\nItem,Cost,,Port,Fee\nrope,1,,north,5\ntar,2,,south,6"
    assert headers(parse("a.csv", text))[1:] == ["Costs", "| Item | Cost |", "Fees", "| Port | Fee |"]


@pytest.mark.parametrize(
    "text",
    [
        "Item,Low,High,,Low,High\nrope,1,2,,—,4\ntar,5,6,,—,8\noil,5,6,,—,8",
        "Item,Cost,,Weight,Fee\nrope,1,,5 kg,5\ntar,2,,6 kg,6",
        "Item,Kind,,Port,Fee\nrope,a,,north,5\ntar,b,,south,6",
        "Item,Cost,,Port,Fee\nrope,1,,north,5\ntar,2,,north,6\nTotal,3,,,11",
        "Item,Cost,,Note\nrope,1,,late\ntar,2,,",
    ],
)
def test_a_column_that_only_spaces_one_table(parse, text):
    assert len(headers(parse("a.csv", text))) == 1


def test_tables_that_touch_are_parted_where_excel_knows_them(parse):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        for area, names in (("B2:C3", ["Item", "Cost"]), ("D2:E3", ["Port", "Fee"])):
            sheet.add_table(area, {"columns": [{"header": name} for name in names], "data": [["a", 1]]})
    assert headers(parse("a.xlsx", file.getvalue()))[1:] == ["| Item | Cost |", "| Port | Fee |"]
