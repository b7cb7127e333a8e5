"""Samples for mutants.py of PDF, and of the formats that people keep beside Office files."""

import tempfile
from pathlib import Path

from formats import test_email, test_opendocument, test_rtf, test_written
from formats.pdf_builder import Drawing, prose, wrapped
from formats.test_opendocument import cell, number
from formats.test_pdf_marks import annotate, field, strike
from formats.test_pdf_numbered import LINES, numbered


def pdf():
    """Not compressed, so that an edit moves or rewords what is drawn."""
    with tempfile.TemporaryDirectory() as folder:
        page = Drawing(Path(folder), pageCompression=0)
        page.addPageLabel(0, "ROMAN_LOWER")
        page.put(72, 60, "1 Methods", 14, "Helvetica-Bold")
        for x in (72, 320):
            page.lines(x, 100, wrapped(prose("pears", 3)))
        page.cells((72, 200, 300), 220, [("Arm", "Low", "High"), ("Placebo", "12", "3.4"), ("Drug", "5", "6%")])
        strike(page, "line", 72, 150, 100)
        page.rect(320, 676, 40, 12, fill=1)
        page.put(72, 400, "Name: ______")
        field(page, "name", 104, 400, "Star", 40)
        annotate(page, "FreeText", (400, 100, 420, 120), Contents="Why?")
        page.showPage()
        numbered(page, LINES)
        page.put(300, 760, "2")
        page.save()
        return page.path.read_bytes().decode("ascii", "replace").replace("\ufffd", "%")


def email():
    message = test_email.mail(params={"format": "flowed"})
    message.add_alternative("<h1>Fares</h1><p>It is <s>18</s> 12.", subtype="html")
    message.add_attachment("Stop;Fare\nPier;3\n", filename="färes.csv")
    message.add_attachment(test_email.mail("Earlier"))
    for at, part in enumerate(part for part in message.walk() if part.get_content_maintype() == "multipart"):
        part.set_boundary(f"part{at}")
    return message.as_string()


SAMPLES = {
    **test_written.SAMPLES,
    "pdf": pdf(),
    "eml": email(),
    "rtf": test_rtf.HEAD + r"\par ".join(body for body, _ in test_rtf.BODIES) + "}",
    "odt": {"content.xml": test_opendocument.content(test_opendocument.LETTER)},
    "ods": test_opendocument.sheet(
        cell("Hall", 'ta:number-columns-spanned="2"') + "<ta:covered-table-cell/>" + cell("Day"),
        cell("North", 'ta:number-rows-spanned="2"') + number(0.125, "12,5 %", "percentage") + number(-12, "($12.00)"),
        "<ta:covered-table-cell/>" + cell("1", 'o:value-type="date" o:date-value="2024-02-01"'),
        cell("", 'ta:formula="of:=1" ta:number-columns-repeated="2"')
        + cell("<o:annotation/>x", 'ta:style-name="Struck"'),
    ),
}
