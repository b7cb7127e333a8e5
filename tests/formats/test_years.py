"""The year of a file that says only when it was made and when it was saved."""

import io
from datetime import datetime
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.writer.excel import ExcelWriter

ODF = "urn:oasis:names:tc:opendocument:xmlns"


@pytest.mark.parametrize(("age", "is_known"), [(0, True), (1, True), (12, False)])
def test_the_year_of_an_old_template_is_not_the_documents(parse, age, is_known):
    made = 2024 - age
    rtf = rf"{{\rtf1{{\info{{\creatim\yr{made}\mo1\dy1}}{{\revtim\yr2024\mo2\dy2}}}}Terms.\par}}"
    odt = f"""<document xmlns="{ODF}:office:1.0" xmlns:m="{ODF}:meta:1.0" xmlns:t="{ODF}:text:1.0"
        xmlns:dc="http://purl.org/dc/elements/1.1/"><meta><m:creation-date>{made}-01-01</m:creation-date>
        <dc:date>2024-02-02</dc:date></meta><body><text><t:p>Terms.</t:p></text></body></document>"""
    book = openpyxl.Workbook()
    book.active.append(["Terms."])
    book.properties.created, book.properties.modified = datetime(made, 1, 1), datetime(2024, 2, 2)
    with ZipFile(xlsx := io.BytesIO(), "w") as archive:
        ExcelWriter(book, archive).write_data()  # `save` would note the present year
    for name, content in {"a.rtf": rtf, "a.fodt": odt, "a.xlsx": xlsx.getvalue()}.items():
        document = parse(name, content)
        assert "Terms." in document.text and document.year == (made if is_known else None), name
