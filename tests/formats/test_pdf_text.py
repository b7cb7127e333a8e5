import json

import pytest
from formats.pdf_builder import Drawing, mapped_pdf, on_page, prose, read_pdf, script_pdf, wrapped
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont


def test_a_ligature_is_spelled_out(tmp_path):
    path = mapped_pdf(tmp_path, [(72, 200, b"The eXcacy was Yne.")], {ord("X"): "FB03", ord("Y"): "00660069"})
    document = read_pdf(path)
    assert (document.text, document.gaps) == ("The efficacy was fine.", ())


@pytest.mark.parametrize("mapping", [{1: "0041"}, {126: "0000"}, {126: "FFFD"}, {126: "D800"}, {126: "DC00"}])
def test_a_glyph_that_maps_to_nothing_or_a_lone_surrogate_is_reported(tmp_path, mapping):
    document = read_pdf(mapped_pdf(tmp_path, [(72, 200, b"The e~cacy was high in both arms.")], mapping))
    assert document.text == "The e\ufffdcacy was high in both arms."
    assert [(gap.page, "damaged text" in gap.reason) for gap in document.gaps] == [(1, True)]
    assert json.loads(json.dumps(on_page(document, 1), ensure_ascii=False).encode()) == document.text


def test_a_character_beyond_the_basic_plane_counts_once(tmp_path):
    document = read_pdf(mapped_pdf(tmp_path, [(72, 200, b"Good ~ news here.")], {126: "D83DDE00"}))
    assert (document.text, document.pages[0].end, document.gaps) == ("Good 😀 news here.", 17, ())


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("random-", "ised", "randomised"),
        ("IL-", "6", "IL-6"),
        ("10-", "20 mg", "10-20 mg"),
        ("10–", "20 mg", "10–20 mg"),
        ("10", "20 mg", "10 20 mg"),
        ("double-", "blind", "double-blind"),
        ("anti-", "TNF", "anti-TNF"),
        ("short-", "and long-term", "short- and long-term"),
        ("to −", "0.2", "to −0.2"),
        ("co-", "primary", "co-primary"),
    ],
)
def test_line_ends(tmp_path, end, start, joined):
    page = Drawing(tmp_path)
    page.lines(72, 200, [f"The co-primary outcome of it was {end}", f"{start} in both of the arms."], font="Vera")
    assert page.read().text == f"The co-primary outcome of it was {joined} in both of the arms."


def test_chinese_lines_join_without_a_space(tmp_path):
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
    page = Drawing(tmp_path)
    page.lines(72, 200, ["本研究的患者每日服用阿司", "匹林100mg，连续十二周。"], font="STSong-Light")
    assert page.read().text == "本研究的患者每日服用阿司匹林100mg，连续十二周。"


def test_vertical_writing_is_read_from_the_right(tmp_path):
    columns = {300: "ある日の朝に患者は病院へ行", 282: "って薬を受け取りました"}
    lines = [(x, 200 + 12 * n, letter) for x, text in columns.items() for n, letter in enumerate(text)]
    assert read_pdf(script_pdf(tmp_path, lines)).text == "".join(columns.values())


def test_minus_signs_are_kept(tmp_path):
    page = Drawing(tmp_path)
    page.put(72, 200, "It was −0.8 (95% CI −1.4 to −0.2), or -3.", font="Vera")
    assert page.read().text == "It was −0.8 (95% CI −1.4 to −0.2), or -3."


@pytest.mark.parametrize(("size", "rise", "mark"), [(7, 4, "6"), (10, 4, "6"), (8, 2.5, "-6")])
def test_a_raised_power_is_not_a_digit_of_its_base(tmp_path, size, rise, mark):
    page = Drawing(tmp_path)
    x = page.put(72, 200, "We counted 10")
    x = page.put(x, 200 - rise, mark, size)
    x = page.put(x, 200, " cells in CO")
    page.put(page.put(x, 202, "2", 7), 200, " at once.")
    assert page.read().text == f"We counted 10^{mark} cells in CO2 at once."


def test_an_accent_drawn_over_its_letter_joins_it(tmp_path):
    page = Drawing(tmp_path)
    x = page.put(72, 200, "The caf")
    page.put(x + 1, 200, "´")
    page.put(x, 200, "e was shut.")
    assert page.read().text == "The café was shut."


@pytest.mark.parametrize(
    ("seen", "read"),
    [
        ("םויל םרג 12.5 לביק הלוחה", "החולה קיבל 12.5 גרם ליום"),
        ("ايموي Python ةغل مدختسن", "نستخدم لغة Python يوميا"),
        ("\ufee1\ufefc\ufeb3 \ufe8e\ufef3", "يا سلام"),
        ("The word םולש means peace", "The word שלום means peace"),
    ],
)
def test_right_to_left_text_is_stored_in_reading_order(tmp_path, seen, read):
    assert read_pdf(script_pdf(tmp_path, [(72, 200, seen)])).text == read


def test_a_right_to_left_table_starts_at_the_right(tmp_path):
    rows = [("ליג", "םש"), ("34", "הנד"), ("56", "ףסוי")]
    lines = [(x, 200 + 16 * n, cell) for n, row in enumerate(rows) for x, cell in zip((200, 400), row, strict=True)]
    text = read_pdf(script_pdf(tmp_path, lines)).text
    assert text == "| שם | גיל |\n| --- | --- |\n| דנה | 34 |\n| יוסף | 56 |"


@pytest.mark.parametrize("stated", [0, 90, 180, 270])
@pytest.mark.parametrize("drawn", [0, 90, 180, 270])
def test_rotation(tmp_path, stated, drawn):
    page = Drawing(tmp_path, pagesize=(792, 792))
    page.setPageRotation(stated)
    page.translate(396, 396)
    page.rotate(drawn)
    page.translate(-396, -396)
    y = page.lines(72, 200, wrapped(prose("pears", 3)))
    page.cells((72, 200, 300), y + 20, [("Arm", "Died", "Left"), ("Drug", "12", "34")])
    assert page.read().text == prose("pears", 3) + "\n\n| Arm | Died | Left |\n| --- | --- | --- |\n| Drug | 12 | 34 |"


def test_a_watermark_and_a_stamp_stay_out_of_the_sentences(tmp_path):
    page = Drawing(tmp_path)
    lines = wrapped(prose("pears", 6))
    y = page.lines(72, 200, lines[:3])
    for angle, text, x, up in ((45, "DRAFT COPY", 100, 500), (90, "Downloaded on Monday", 30, 500)):
        page.saveState()
        page.translate(x, up)
        page.rotate(angle)
        page.drawString(0, 0, text)
        page.restoreState()
    page.lines(72, y, lines[3:])
    assert set(page.read().text.split("\n\n")) == {prose("pears", 6), "DRAFT COPY", "Downloaded on Monday"}
