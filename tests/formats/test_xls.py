import datetime
import io

import openpyxl
import pytest
import xlwt

from situate.errors import UnreadableError

CELLS = [
    (0.25, "0%"),
    (501, "00000"),
    (-500, '0" Dr";0" Cr"'),
    (0.1 + 0.2, '"€"0.00'),
    (datetime.date(2024, 1, 31), "M/D/YY"),
    (True, "General"),
    (1234567890123, "General"),
]


def saved(workbook):
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def test_an_old_workbook_reads_as_a_new_one_does(parse):
    old, new = xlwt.Workbook(), openpyxl.Workbook()
    sheet = old.add_sheet(new.active.title)
    for column, (value, code) in enumerate(CELLS):
        sheet.write(0, column, f"Größe {'abcdefg'[column]}")
        sheet.write(1, column, value, xlwt.easyxf(num_format_str=code))
        new.active.cell(1, column + 1, f"Größe {'abcdefg'[column]}")
        new.active.cell(2, column + 1, value).number_format = code
    text = parse("a.xls", saved(old)).text
    assert "| 25% | 00501 | 500 Cr | €0.30 | 2024-01-31 | TRUE | 1234567890123 |" in text
    assert text == parse("a.xlsx", saved(new)).text == parse("b.xls", saved(new)).text


def test_merged_struck_and_faulty_cells(parse):
    sheet, struck = (old := xlwt.Workbook()).add_sheet("S"), xlwt.easyxf("font: struck_out on")
    for column, name in enumerate(["Boat", "Item", "Cost"]):
        sheet.write(0, column, name)
    sheet.write_merge(1, 2, 0, 0, "Skiff")
    sheet.write_rich_text(1, 1, [("Tar", struck.font), ("Rope", xlwt.Font())])
    sheet.write(1, 2, 99, struck)
    sheet.write(2, 1, "Oars")
    sheet.row(2).set_cell_error(2, "#DIV/0!")
    document = parse("a.xls", saved(old))
    assert document.text.endswith("| Skiff | Rope |  |\n| Skiff | Oars | #DIV/0! |")
    assert "(C2)" in document.gaps[0].reason


def test_what_programs_export_under_the_suffix(parse):
    page = "<table><tr><th>Item<th>Cost<tr><td>Tar<td>4</table>"
    assert parse("a.xls", page).text == parse("a.xls", "Item\tCost\nTar\t4\n").text
    with pytest.raises(UnreadableError, match="save it as XLSX"):
        parse("a.xls", "<?xml version='1.0'?><Workbook/>")
    with pytest.raises(UnreadableError, match="damaged"):
        parse("a.xls", bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600))
