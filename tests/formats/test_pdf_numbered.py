"""Numbers that count lines are dropped. Those that number a table's rows or a list's items are kept."""

import pytest
from formats.pdf_builder import Drawing, prose, wrapped

TURNS = [
    "Q. Where did you stand?",
    "A. I stood by the gate of the lower field until the\nlast cart had left.",
    "Q. Alone?",
    "A. Yes.",
    "THE COURT: Go on.",
    "Q. When?",
    "A. At noon.",
    "Q. Why?",
    "A. To count them.",
]
LINES = "\n".join(TURNS).split("\n")
SPOKEN = "\n\n".join(turn.replace("\n", " ") for turn in TURNS)


def numbered(page, lines, first=1, x=90, step=24, number_x=70):
    for at, line in enumerate(lines):
        page.setFont("Courier", 10)
        page.drawRightString(number_x, 792 - 80 - step * at, str(first + at))
        page.put(x, 80 + step * at, line, font="Courier")


@pytest.mark.parametrize(("first", "x", "number_x"), [(1, 90, 70), (1, 76, 70), (1995, 90, 70), (1, 90, 560)])
def test_a_transcript_reads_as_prose(tmp_path, first, x, number_x):
    page = Drawing(tmp_path)
    numbered(page, LINES, first, x, number_x=number_x)
    assert page.read().text == SPOKEN


def test_a_transcript_with_its_speakers_set_apart_over_two_pages(tmp_path):
    page = Drawing(tmp_path)
    for number, lines in enumerate(([""] * 23 + LINES[:2], LINES[2:] + [""] * 17), 41):
        page.put(500, 50, f"Page {number}", font="Courier")
        numbered(page, [line.replace("Q. ", "Q.     ").replace("A. ", "A.     ") for line in lines])
        page.showPage()
    document = page.read()
    assert document.text == SPOKEN
    assert [each.label for each in document.pages] == ["41", "42"]


def test_a_title_page_whose_lines_do_not_keep_to_the_numbers(tmp_path):
    page = Drawing(tmp_path)
    numbered(page, [""] * 28, step=23)
    page.lines(90, 80, ["Harbour Legal Office", "12 Quay Street"])
    page.put(220, 200, "IN THE DISTRICT COURT")
    page.cells((90, 300, 330), 260, [("THE PORT,", ")", "No. 24-7"), ("against", ")"), ("THE FERRY LINE.", ")")])
    text = page.read().text
    assert " ".join(text.split()) == (
        "Harbour Legal Office 12 Quay Street IN THE DISTRICT COURT THE PORT, No. 24-7 against THE FERRY LINE."
    )


def test_a_page_of_few_lines_follows_the_numbered_pages_before_it(tmp_path):
    page = Drawing(tmp_path)
    for first, lines in ((1, LINES), (11, ["Adjourned", "Signed"])):
        numbered(page, lines, first)
        page.showPage()
    assert page.read().text.split() == [*SPOKEN.split(), "Adjourned", "Signed"]


def test_every_fifth_line_is_numbered(tmp_path):
    page = Drawing(tmp_path)
    lines = wrapped(prose("pears", 20), 70)
    page.lines(90, 100, lines)
    for number in range(5, len(lines) + 1, 5):
        page.put(60, 88 + 12 * number, str(number))
    assert page.read().text == prose("pears", 20)


@pytest.mark.parametrize(
    "rows",
    [
        [(str(n), f"Plot {n * 7}", f"{n * 3}.5") for n in range(1, 26)],
        [("No.", "Remark"), *((str(n), f"The plot {n * 7} was mown.") for n in range(1, 26))],
        [(str(n), f"Turn screw {n * 7} to the left.") for n in range(1, 13)],
        [(str(n), f"{n * 3}.5" * (n % 5 > 0)) for n in range(1990, 2015)],
        [(str(n), f"Orchard {n * 7}") for n in range(1, 26)],
    ],
)
def test_the_numbers_of_rows_and_steps_are_kept(tmp_path, rows):
    page = Drawing(tmp_path)
    page.cells((72, 120, 300), 150, rows)
    assert "| " + " | ".join(rows[6]) + " |" in page.read().text


def test_numbered_paragraphs_keep_their_numbers(tmp_path):
    page, y = Drawing(tmp_path), 100
    for number in range(1, 13):
        page.put(72, y, str(number))
        y = page.lines(100, y, wrapped(prose("pears", 2), 80)) + 6
    assert "7 The pears" in page.read().text.replace(" | ", " ")
