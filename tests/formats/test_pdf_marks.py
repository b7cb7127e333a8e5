"""What a page shows besides its plain text: strikes, covers, form fields, comments and page labels."""

import pypdfium2 as pdfium
import pytest
from formats.pdf_builder import HEIGHT, Drawing, on_page, prose, read_pdf, wrapped
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFString
from reportlab.pdfgen.canvas import Canvas


def annotate(page, kind, box, **entries):
    left, top, right, bottom = box
    entries = {key: PDFString(value) if isinstance(value, str) else value for key, value in entries.items()}
    rect = PDFArray([left, HEIGHT - bottom, right, HEIGHT - top])
    page._addAnnotation(PDFDictionary({"Type": PDFName("Annot"), "Subtype": PDFName(kind), "Rect": rect, **entries}))


def strike(page, how, left, right, y):
    level = HEIGHT - y + 3
    if how == "line":
        page.line(left, level, right, level)
    elif how == "double":
        Canvas.lines(page, [(left, level + 1, right, level + 1), (left, level - 1.2, right, level - 1.2)])
    elif how == "one path":
        Canvas.lines(page, [(left, level, right, level), (72, 100, 500, 100)])
    elif how == "bar":
        page.rect(left, level, right - left, 0.5, stroke=0, fill=1)
    elif how == "form":
        page.beginForm("strike")
        page.line(0, 5, right - left, 5)
        page.endForm()
        page.saveState()
        page.translate(left, level - 5)
        page.doForm("strike")
        page.restoreState()
    else:
        corners = PDFArray([left, level + 6, right, level + 6, left, level - 6, right, level - 6])
        annotate(page, "StrikeOut", (left, y - 9, right, y + 3), QuadPoints=corners)


@pytest.mark.parametrize("how", ["line", "double", "one path", "bar", "form", "annotation"])
def test_a_struck_figure_gives_way_to_the_new_one(tmp_path, how):
    page = Drawing(tmp_path)
    left = page.put(72, 200, "The fee is ")
    right = page.put(left, 200, "120")
    page.put(right, 200, "150 euros a year.")
    strike(page, how, left, right, 200)
    assert page.read().text == "The fee is 150 euros a year."


def test_a_sentence_runs_on_over_struck_lines_on_a_turned_page(tmp_path):
    page = Drawing(tmp_path, pagesize=(HEIGHT, HEIGHT))
    page.translate(HEIGHT, 0)
    page.rotate(90)
    lines = wrapped(prose("pears", 5))
    page.lines(72, 200, lines)
    for at in (1, 2):
        strike(page, "line", 72, 72 + page.stringWidth(lines[at]), 200 + 12 * at)
    assert page.read().text == " ".join(lines[:1] + lines[3:])


def test_a_struck_row_leaves_its_table(tmp_path):
    page = Drawing(tmp_path)
    page.cells((72, 250), 200, [("Item", "Price"), ("Tea", "4.50"), ("Cocoa", "5.25"), ("Milk", "1.10")])
    strike(page, "line", 72, 270, 228)
    assert page.read().text == "| Item | Price |\n| --- | --- |\n| Tea | 4.50 |\n| Milk | 1.10 |"


def test_underlines_grids_and_highlights_strike_nothing(tmp_path):
    page = Drawing(tmp_path)
    page.line(72, HEIGHT - 201, page.put(72, 200, "This is underlined."), HEIGHT - 201)
    page.put(250, 250, "Peak")
    strike(page, "line", 72, 540, 250)
    page.put(72, 300, "This is highlighted.")
    page.setFillColorRGB(1, 1, 0, alpha=0.4)
    page.rect(70, HEIGHT - 304, 120, 14, stroke=0, fill=1)
    assert page.read().text == "This is underlined.\n\nPeak\n\nThis is highlighted."


def test_text_that_cannot_be_seen_is_left_out(tmp_path):
    page = Drawing(tmp_path)
    page.put(72, 200, "The old price is 12.")
    page.setFillGray(1)
    page.rect(70, HEIGHT - 204, 200, 16, stroke=0, fill=1)
    page.put(72, 240, "White on white.")
    page.setFillGray(0)
    page.put(72, 200, "It costs 15 today.")
    page.put(700, 280, "Off the page.")
    left = page.put(72, 320, "It was paid to ")
    right = page.put(left, 320, "Acme")
    page.put(right, 320, " in May.")
    page.rect(left, HEIGHT - 324, right - left, 14, stroke=0, fill=1)
    page.rect(70, HEIGHT - 364, 200, 16, stroke=0, fill=1)
    page.setFillGray(1)
    page.put(72, 360, "White on black.")
    page.setFillGray(0)
    page.drawString(72, HEIGHT - 400, "Invisible.", mode=3)
    assert " ".join(page.read().text.split()) == "It costs 15 today. It was paid to ████ in May. White on black."


@pytest.mark.parametrize("shown", [True, False])
def test_a_layer_is_read_only_if_it_is_on(tmp_path, shown):
    page = Drawing(tmp_path)
    layer = page._doc.Reference(PDFDictionary({"Type": PDFName("OCG"), "Name": PDFString("Answers")}))
    states = PDFDictionary({"ON" if shown else "OFF": PDFArray([layer])})
    catalog = page._doc.Catalog
    catalog.OCProperties = PDFDictionary({"OCGs": PDFArray([layer]), "D": states})
    catalog.__NoDefault__ = [*catalog.__NoDefault__, "OCProperties"]
    page.put(72, 200, "What is six times seven?")
    page.addLiteral("/OC /Answers BDC")
    page.put(72, 240, "It is 42.")
    page.addLiteral("EMC")
    page.showPage()
    drawn = page._doc.Pages.pages[0]
    drawn.check_format(page._doc)
    drawn.Resources.Properties = {"Answers": layer}
    assert ("It is 42." in page.read().text) == shown


def field(page, name, x, y, value, width=150, **options):
    page.acroForm.textfield(name=name, value=value, x=x, y=HEIGHT - y - 4, width=width, height=14, **options)


def test_a_forms_values_stand_beside_their_labels(tmp_path):
    page = Drawing(tmp_path)
    form = page.acroForm
    for y, label in enumerate(["Vessel", "Notes:", "Berth:", "Code:", "Pilot needed:", "Cargo:"]):
        page.put(72, 200 + 24 * y, label)
    field(page, "a", 160, 200, "Northern Star")
    field(page, "b", 160, 224, "")
    form.choice(name="c", value="N", options=[("South quay", "S"), ("North quay", "N")], x=160, y=540, height=14)
    field(page, "d", 160, 272, "1234", fieldFlags="password")
    for x, word in ((160, "Yes"), (220, "No")):
        form.radio(name="e", value=word, selected=word == "No", x=x, y=HEIGHT - 298, size=10)
        page.put(x + 14, 296, word)
    field(page, "f", 160, 320, "timber")
    field(page, "g", 330, 320, "unseen", annotationFlags="hidden")
    assert page.read().text.split("\n\n") == [
        "Vessel: Northern Star",
        "Notes:",
        "Berth: North quay",
        "Code:",
        "Pilot needed: ☐ Yes ☒ No",
        "Cargo: timber",
    ]


def test_fields_in_blanks_under_labels_and_in_a_grid(tmp_path):
    page = Drawing(tmp_path)
    x = 72
    for words, value in (("The tenant pays ", "650"), (" euros on day ", "3")):
        start = page.put(x, 150, words)
        x = page.put(start, 150, "________")
        field(page, value, start, 150, value, x - start)
    page.put(x, 150, " of each month.")
    for x, label, value in ((72, "Town", "Bergen"), (250, "Country", "Norway")):
        page.put(x, 200, label, 7)
        field(page, label, x, 212, value)
    page.cells((72, 250), 300, [("Item", "Cost")])
    for y, row in ((318, ("Rope", "40")), (334, ("Paint", "25"))):
        for x, value in zip((72, 250), row, strict=True):
            field(page, value, x, y, value)
    field(page, "alone", 72, 500, "by post", tooltip="Reply")
    assert page.read().text.split("\n\n") == [
        "The tenant pays 650 euros on day 3 of each month.",
        "Town: Bergen Country: Norway",
        "| Item | Cost |\n| --- | --- |\n| Rope | 40 |\n| Paint | 25 |",
        "Reply: by post",
    ]


def test_a_field_is_read_with_no_appearance_and_no_form(tmp_path):
    page = Drawing(tmp_path)
    page.put(72, 200, "Port:")
    annotate(page, "Widget", (120, 190, 300, 204), FT=b"/Tx", T="port", V="Tromsø")
    assert page.read().text == "Port: Tromsø"


def test_comments_follow_their_paragraph(tmp_path):
    page = Drawing(tmp_path)
    y = page.lines(72, 200, wrapped(prose("pears", 3)))
    y = page.lines(72, y + 20, wrapped(prose("plums", 3)))
    page.put(72, y + 40, "Checked on:")
    annotate(page, "Text", (400, 205, 420, 225), Contents="Count these again.\rBy hand.")
    annotate(page, "Highlight", (72, y - 30, 200, y - 20), RC="<body><p>Too few &amp; late</p></body>")
    annotate(page, "Highlight", (72, 190, 200, 202), Contents=prose("pears", 1))
    annotate(page, "Text", (400, 205, 420, 225), Contents="Hidden", F=2)
    annotate(page, "Link", (72, 190, 200, 202), Contents="A link")
    annotate(page, "FreeText", (140, y + 30, 300, y + 44), Contents="4 May")
    assert page.read().text.split("\n\n") == [
        prose("pears", 3),
        "Comment: Count these again. By hand.",
        prose("plums", 3),
        "Comment: Too few & late",
        "Checked on: 4 May",
    ]


def book(folder, footers):
    page = Drawing(folder)
    for number, footer in enumerate(footers):
        page.lines(72, 200, wrapped(prose(f"pears{number}", 3)))
        page.put(300, 760, footer)
        page.showPage()
    return page


def test_page_labels_are_those_that_the_file_states(tmp_path):
    page = book(tmp_path, [""] * 4)
    page.addPageLabel(0, "ROMAN_LOWER")
    page.addPageLabel(2, "ARABIC", 7, "A-")
    document = page.read()
    assert [each.label for each in document.pages] == ["i", "ii", "A-7", "A-8"]
    assert [each.label for each in document.pages] == list(map(pdfium.PdfDocument(page.path).get_page_label, range(4)))


@pytest.mark.parametrize(
    ("footers", "labels"),
    [
        (["", "xi", "xii", "211", "", "213"], [None, "xi", "xii", "211", "212", "213"]),
        (["Page 31 of 90", "Page 32 of 90"], ["31", "32"]),
        (["Annual report 2020"] * 3, [None] * 3),
        (["17"], [None]),
    ],
)
def test_page_labels_are_else_the_printed_numbers_that_run_in_sequence(tmp_path, footers, labels):
    page = book(tmp_path, footers)
    page.save()
    document = read_pdf(page.path)
    assert [each.label for each in document.pages] == labels
    assert on_page(document, 1) == prose("pears0", 3)
