import itertools

import pytest
from formats.pdf_builder import Drawing, on_page, prose, read_pdf, wrapped
from reportlab.lib.enums import TA_JUSTIFY
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph, SimpleDocTemplate, Table

ARMS = [("Outcome", "Drug", "Placebo", "P"), ("Death", "12", "34", "0.01"), ("Stroke", "5", "6", "0.80")]
STYLE = ParagraphStyle("body", fontSize=9, leading=11, alignment=TA_JUSTIFY, spaceAfter=6)


def piped(rows):
    lines = ["| " + " | ".join(row) + " |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]]
    return "\n".join(lines)


def typeset(folder, *story):
    SimpleDocTemplate(str(folder / "set.pdf")).build(list(story))
    return read_pdf(folder / "set.pdf")


@pytest.mark.parametrize("order", ["by column", "by row", "last first"])
@pytest.mark.parametrize("count", [2, 3])
def test_columns_keep_their_sentences(tmp_path, order, count):
    texts = [prose(subject, 7 + n) for n, subject in enumerate(["pears", "plums", "figs"][:count])]
    lines = [
        (column, row, line) for column, text in enumerate(texts) for row, line in enumerate(wrapped(text, 100 // count))
    ]
    lines.sort(key={"by column": None, "by row": lambda line: line[1], "last first": lambda line: -line[0]}[order])
    page = Drawing(tmp_path)
    page.put(100, 150, "A title that is wide enough to lie over every gutter", 16)
    for column, row, line in lines:
        page.put(50 + column * 520 / count, 200 + 12 * row, line)
    assert page.read().text.split("\n\n")[1:] == texts


def test_columns_drawn_row_by_row_with_headings_and_short_lines(tmp_path):
    left = ["Methods", *wrapped(prose("pears", 3)), "", "Results", *wrapped(prose("figs", 4))]
    right = [*wrapped(prose("plums", 4)), "", "Discussion", *wrapped(prose("nuts", 2))]
    page = Drawing(tmp_path)
    page.cells((50, 320), 200, list(itertools.zip_longest(left, right, fillvalue="")), 10)
    assert page.read().text.split("\n\n") == [
        *("Methods", prose("pears", 3), "Results", prose("figs", 4)),
        *(prose("plums", 4), "Discussion", prose("nuts", 2)),
    ]


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_typeset_paragraphs_run_on_over_columns_and_pages(tmp_path, count):
    def margins(canvas, template):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(50, 810, "Orchard Journal" if template.page % 2 else "Fruit and frost")
        canvas.drawString(280, 30, f"Page {template.page + 340}")

    texts = [prose(f"{fruit} trees", 9 + n % 7) for n, fruit in enumerate(["pear", "plum", "fig", "nut"] * 9)]
    frames = [Frame(40 + n * 520 / count, 60, 520 / count - 4, 720) for n in range(count)]
    template = BaseDocTemplate(str(tmp_path / "set.pdf"), pageTemplates=[PageTemplate(frames=frames, onPage=margins)])
    template.build([Paragraph(text, STYLE) for text in texts])
    document = read_pdf(tmp_path / "set.pdf")
    assert len(document.pages) >= 4
    assert document.text.split() == " ".join(texts).split()
    assert all(paragraph.endswith(".") for paragraph in document.text.split("\n\n"))


def test_a_sentence_passes_a_footnote_and_a_page_break(tmp_path):
    page = Drawing(tmp_path)
    page.lines(72, 600, [*wrapped(prose("pears", 4)), "In all of the wards the patients were random-"])
    page.put(72, 700, "* Funded by the orchard.", 7)
    page.showPage()
    page.lines(72, 100, ["ised in blocks of four. That was all there was", "to say about it."])
    page.showPage()
    page.showPage()
    page.put(72, 300, "After a blank page.")
    document = page.read()
    assert "were randomised in blocks of four." in document.text
    assert "Funded by the orchard." in on_page(document, 1)
    assert on_page(document, 1).endswith("were random")
    assert [on_page(document, number) for number in (3, 4)] == ["", "After a blank page."]
    assert document.gaps == ()


def test_a_refrain_or_a_line_that_differs_by_a_number_is_no_running_header(tmp_path):
    page = Drawing(tmp_path)
    for number in range(1, 7):
        page.put(72, 60, f"The dose in week {number} was {number} mg.")
        page.put(72, 90, "And so it went on.")
        page.put(300, 760, str(number))
        page.showPage()
    document = page.read()
    assert [on_page(document, n) for n in range(1, 7)] == [
        f"The dose in week {n} was {n} mg.\n\nAnd so it went on." for n in range(1, 7)
    ]


def test_a_manuscripts_line_numbers_are_dropped(tmp_path):
    page = Drawing(tmp_path)
    for number, line in enumerate(wrapped(prose("pears", 20), 80)):
        page.put(40, 120 + 24 * number, str(41 + number))
        page.put(72, 120 + 24 * number, line)
    assert page.read().text == prose("pears", 20)


def test_a_list_is_not_a_table(tmp_path):
    page = Drawing(tmp_path)
    page.cells((72, 95), 200, [("1.", "Adults with a fever."), ("2.", "No earlier surgery."), ("3.", "Consent.")])
    assert page.read().text == "1. Adults with a fever.\n\n2. No earlier surgery.\n\n3. Consent."


@pytest.mark.parametrize("by_column", [False, True])
def test_neighbouring_cells_stay_apart(tmp_path, by_column):
    page = Drawing(tmp_path)
    for x, column in zip((72, 200, 300, 400), zip(*ARMS, strict=True), strict=True) if by_column else ():
        page.cells([x], 200, [[cell] for cell in column])
    if not by_column:
        page.cells((72, 200, 300, 400), 200, ARMS)
    assert page.read().text == piped(ARMS)


def test_cells_that_nearly_touch_stay_apart(tmp_path):
    rows = [("Site", "Town", "n"), ("North", "Leeds", "12"), ("South", "Dover", "7"), ("Riverside", "York", "9")]
    page = Drawing(tmp_path)
    page.cells((72, 72 + page.stringWidth("Riverside", "Helvetica", 9) + 3, 200), 200, rows)
    page.cells((72, 72 + 15), 400, [("12", "34")])
    assert page.read().text == piped(rows) + "\n\n12 34"


def test_a_wide_table_and_a_narrow_one_among_columns(tmp_path):
    page = Drawing(tmp_path)
    page.lines(50, 120, wrapped(prose("pears", 5)))
    page.lines(320, 120, wrapped(prose("plums", 5)))
    page.put(50, 240, "Table 1. Outcomes")
    page.cells((50, 200, 320, 450), 260, ARMS)
    page.lines(50, 340, wrapped(prose("figs", 8)))
    y = page.cells((320, 390, 440, 500), 340, ARMS)
    page.lines(320, y + 10, wrapped(prose("nuts", 4)))
    assert page.read().text.split("\n\n") == [
        *(prose("pears", 5), prose("plums", 5), "Table 1. Outcomes", piped(ARMS)),
        *(prose("figs", 8), piped(ARMS), prose("nuts", 4)),
    ]


@pytest.mark.parametrize("repeat", [0, 1])
@pytest.mark.parametrize("figures", [True, False])
def test_a_table_over_several_pages_has_its_header_once(tmp_path, repeat, figures):
    body = [(f"Ward {n}", str(3 * n), f"{n}.5") if figures else (f"Ward {n}", "Open", "North") for n in range(100)]
    rows = [("Site", "Enrolled", "Mean age"), *body]
    document = typeset(tmp_path, Table(rows, repeatRows=repeat))
    assert document.text == piped(rows)
    assert len(document.pages) == 3
    assert on_page(document, 2).startswith("| Ward")


@pytest.mark.parametrize("align", ["CENTER", "LEFT"])
def test_a_header_merged_over_three_columns(tmp_path, align):
    rows = [("", "Drug", "", "", "Placebo", "", ""), ("Visit", *["n", "Mean", "SD"] * 2), ("Week 1", *"123456")]
    style = [("SPAN", (1, 0), (3, 0)), ("SPAN", (4, 0), (6, 0)), ("ALIGN", (1, 0), (-1, -1), align)]
    header = ["Visit", *(f"{arm} / {name}" for arm in ("Drug", "Placebo") for name in ("n", "Mean", "SD"))]
    assert typeset(tmp_path, Table(rows, colWidths=55, style=style)).text == piped([header, rows[2]])


@pytest.mark.parametrize("align", ["TOP", "MIDDLE", "BOTTOM"])
def test_wrapped_cells_and_group_labels(tmp_path, align):
    rows = [
        ("Characteristic", "Aspirin group (n = 120)", "Placebo group (n = 118)"),
        ("Age, years", "61.2 (9.1)", "60.8 (8.7)"),
        ("Medical history", "", ""),
        ("Admitted to hospital with heart failure in the past year", "12 (10%)", "34 (29%)"),
        ("Diabetes", "7 (6%)", "9 (8%)"),
    ]
    style = ParagraphStyle("cell", fontSize=9, leading=11)
    cells = [[Paragraph(cell, style) for cell in row] for row in rows]
    table = Table(cells, colWidths=(130, 75, 75), style=[("VALIGN", (0, 0), (-1, -1), align)])
    assert typeset(tmp_path, table).text == piped(rows)


def test_a_table_of_sentences_keeps_its_rows(tmp_path):
    rows = [("Study", "Design", "Finding")]
    rows += [(f"Trial {name}", prose(name, 2), prose(f"late {name}", 3)) for name in ("pears", "plums", "figs")]
    cells = [[Paragraph(cell, STYLE) for cell in row] for row in rows]
    table = Table(cells, colWidths=(70, 170, 170), style=[("VALIGN", (0, 0), (-1, -1), "TOP")])
    assert typeset(tmp_path, table).text == piped(rows)


def test_a_nested_table_keeps_its_order(tmp_path):
    inner = Table([("Low", "12"), ("High", "34")])
    rows = [("Arm", "Dose", "Total"), ("Drug", inner, "46"), ("Placebo", "None", "50")]
    text = typeset(tmp_path, Table(rows, style=[("VALIGN", (0, 0), (-1, -1), "TOP")])).text
    places = [text.index(word) for word in ("Arm", "Drug", "Low", "12", "High", "34", "Placebo", "50")]
    assert places == sorted(places)
    assert text.count("Total") == 1


def test_a_drop_capital_starts_its_word(tmp_path):
    lines = wrapped(prose("pears", 5), 42)
    lines[3:] = wrapped(" ".join(lines[3:]))
    page = Drawing(tmp_path)
    x = page.put(72, 224, "T", 42)
    page.lines(x + 2, 200, [lines[0][1:], *lines[1:3]])
    page.lines(72, 236, lines[3:])
    assert page.read().text.split() == prose("pears", 5).split()


def test_short_lines_drawn_row_by_row_are_columns_if_they_run_on(tmp_path):
    texts = ["Patients in the first arm took aspirin every day.", "Weather at the coast stayed mild all winter long."]
    page = Drawing(tmp_path)
    page.cells((72, 320), 200, list(zip(*(wrapped(text, 21) for text in texts), strict=True)))
    assert page.read().text.split("\n\n") == texts


def test_a_wrapped_header_does_not_spread_to_its_neighbour(tmp_path):
    page = Drawing(tmp_path)
    page.cells((72, 200, 300, 400), 200, [ARMS[0], ("", "(n = 60)", "(n = 56)"), *ARMS[1:]])
    assert page.read().text == piped([("Outcome", "Drug (n = 60)", "Placebo (n = 56)", "P"), *ARMS[1:]])
