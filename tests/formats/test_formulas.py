import io

import openpyxl
import pytest
import xlsxwriter
from formats.office_builder import xlsx


def last_cell(document):
    return document.text.rpartition("\n")[2].split(" | ")[-1].removesuffix(" |")


def workbook_with(formula):
    workbook = openpyxl.Workbook()
    workbook.active.title = "It's rates"
    workbook.active.append([0.2])
    sheet = workbook.create_sheet("Orders")
    for row in [["Item", "Units", "Cost"], ["Rope", 2, "=B2*50"], ["Tar", 4, 0.1], ["rope", "n/a", 0.2]]:
        sheet.append(row)
    sheet.append(["Result", None, formula])
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        ("=C3+C4", "0.3"),
        ("=sum(C2:C4, 1)", "101.3"),
        ("=AVERAGE(B:B)", "3"),
        ("=$C$2*(1+'It''s rates'!A1)", "120"),
        ("=-2^2+2^3^2+50%", "68.5"),
        ('=ROUND(2.675,2)&" "&ROUND(-1250,-2)&INT(-0.5)', "2.68 -1300-1"),
        ('=IF(B2>B3,1/0,"low")', "low"),
        ("=1/B9", "#DIV/0!"),
        ("=B4*2", "#VALUE!"),
        ("=IFERROR(B4*2,7)", "7"),
        ('=SUMIF(A2:A4,"rope",C2:C4)', "100.2"),
        ('=SUMIFS(C2:C4,A2:A4,"<>tar",B2:B4,">=2")', "100"),
        ('=COUNTIF(B2:B4,">2")+COUNT(B2:B4)*10+COUNTA(B2:B4)*100', "321"),
        ("=SUMPRODUCT(B2:B4,C2:C4)", "200.4"),
        ('=VLOOKUP("TAR",A2:C4,2,FALSE)', "4"),
        ("=AND(B2<B3,NOT(A2<>A4))", "TRUE"),
    ],
)
def test_a_formula_with_no_stored_result_is_computed(parse, formula, text):
    document = parse("a.xlsx", workbook_with(formula))
    assert (last_cell(document), document.gaps) == (text, ())


@pytest.mark.parametrize(
    "formula",
    [
        "=TODAY()",
        "=C5+1",
        "=SUM(C:C)",
        "=B2:B3*2",
        "=[1]Other!A1",
        "=Gone!A1",
        '=COUNTIF(A2:A4,"r*")',
        "=IFERROR(NOW(),0)",
        "=(1",
        "=9^9^9^9",
        "=ROUND(1,10^999999)",
    ],
)
def test_any_other_is_marked_and_named(parse, formula):
    document = parse("a.xlsx", workbook_with(formula))
    assert last_cell(document) == "#UNCOMPUTED!"
    assert "formulas with no result (1)" in document.gaps[0].reason


def test_the_zeros_that_a_script_stores_for_results_are_not_believed(parse):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet("S")
        workbook.define_name("Rate", "=S!$A$2")
        sheet.write_row("A1", ["Rate", "Share"])
        sheet.write("A2", 0.5)
        sheet.write_formula("B2", "=Rate/4", workbook.add_format({"num_format": "0.0%"}))
    assert last_cell(parse("a.xlsx", file.getvalue())) == "12.5%"


def test_a_stored_result_is_kept(parse):
    assert parse("a.xlsx", xlsx("<row><c><f>1+1</f><v>0</v></c></row>")).text == "S\n\n0"


def test_a_shared_formula_that_hangs_on_every_row_below_it(parse):
    first = '<row><c><v>2</v></c><c><f t="shared" si="0" ref="B1:B3000">B2+$A$1</f></c></row>'
    rest = '<row><c><v>1</v></c><c><f t="shared" si="0"/></c></row>' * 2999
    assert "| 2 | 6000 |\n| 1 | 5998 |" in parse("a.xlsx", xlsx(first + rest)).text
