import random

import pytest
from formats.office_builder import SPACES, cell, docx, links, paragraph, run, table

from situate.errors import UnreadableError


def test_tracked_changes_controls_fields_and_symbols(parse):
    up = '<vertAlign w:val="superscript"/>'
    body = (
        f"<p>{run('Dose ')}<del><r><delText>5</delText></r></del><ins>{run('9')}</ins><moveFrom>{run('old')}</moveFrom>"
        f"<sdt><sdtContent>{run(' mg')}</sdtContent></sdt><r><instrText>PAGE</instrText><tab/>"
        f'<sym w:font="Symbol" w:char="F0B3"/></r>{run("10")}{run("−1", up)}{run("2", up)}{run("no", "<vanish/>")}</p>'
    )
    assert parse("a.docx", docx(body)).text == "Dose 9 mg ≥10^−12"


def test_notes_and_text_boxes_follow_their_paragraph_once(parse):
    box = f"<txbxContent>{paragraph('Boxed.')}</txbxContent>"
    body = (
        f'<p>{run("It was 12")}<r><footnoteReference w:id="5"/></r><r><AlternateContent><Choice>{box}</Choice>'
        f"<Fallback>{box}</Fallback></AlternateContent></r>{run(' in all.')}</p>{paragraph('Next.')}"
    )
    notes = f'<footnote w:id="5">{paragraph("Or so.")}</footnote>'
    document = parse("a.docx", docx(body, footnotes=notes, header1=paragraph("Draft"), header2=paragraph("Draft")))
    assert document.text.split("\n\n") == ["It was 12[1] in all.", "[1] Or so.", "Boxed.", "Next.", "Draft"]


def test_styles_and_automatic_numbers(parse):
    styles = (
        '<style w:styleId="Titre1"><name w:val="heading 1"/><pPr><outlineLvl w:val="0"/>'
        '<numPr><numId w:val="1"/></numPr></pPr></style><style w:styleId="Mine"><basedOn w:val="Titre1"/></style>'
    )
    numbering = (
        '<abstractNum w:abstractNumId="0"><lvl w:ilvl="0"><numFmt w:val="upperRoman"/><start w:val="8"/>'
        '<lvlText w:val="Chapter %1"/></lvl><lvl w:ilvl="1"><numFmt w:val="lowerLetter"/><lvlText w:val="(%2)"/></lvl>'
        '</abstractNum><num w:numId="1"><abstractNumId w:val="0"/></num>'
    )
    item = paragraph("item", '<numPr><ilvl w:val="1"/><numId w:val="1"/></numPr>')
    body = paragraph("Ebb", '<pStyle w:val="Titre1"/>') + item * 2 + paragraph("Flow", '<pStyle w:val="Mine"/>') + item
    document = parse("a.docx", docx(body + paragraph("References"), styles=styles, numbering=numbering))
    assert document.text.split("\n\n")[:-1] == [
        "Chapter VIII Ebb",
        "(a) item",
        "(b) item",
        "Chapter IX Flow",
        "(a) item",
    ]
    assert [(section.title, section.references) for section in document.sections] == [
        ("Chapter VIII Ebb", False),
        ("Chapter IX Flow", False),
        ("References", True),
    ]


def test_chapters_with_no_style(parse):
    document = parse("a.docx", docx("".join(map(paragraph, ["Chapter 1", "Text.", "Chapter 2", "More."]))))
    assert [section.title for section in document.sections] == ["Chapter 1", "Chapter 2"]


def test_merged_and_nested_cells(parse):
    start, more = '<vMerge w:val="restart"/>', "<vMerge/>"
    body = table(
        [cell("Arm", start), cell("Score", '<gridSpan w:val="3"/>')],
        [cell("", more), cell("low"), cell("mid"), cell("high")],
        [cell("Drug", start), cell("12"), cell("34"), cell("56", start)],
        [cell("", more), cell("7"), cell("a", more=table([cell("8"), cell("9")])), cell("", more)],
    )
    assert parse("a.docx", docx(body)).text.split("\n") == [
        "| Arm | Score / low | mid | high |",
        "| --- | --- | --- | --- |",
        "| Drug | 12 | 34 | 56 |",
        "| Drug | 7 | a (8, 9) |  |",
    ]


def test_properties_and_a_damaged_part(parse):
    core = "<c><title>Tides</title><creator>A Writer; B Writer</creator><created>2017-01-01</created></c>"
    document = parse("a.docx", {**docx(paragraph("Text."), footnotes="<"), "docProps/core.xml": core})
    assert (document.title, document.authors, document.year) == ("Tides", ("A Writer", "B Writer"), 2017)
    assert document.text == "Text." and "footnotes.xml" in document.gaps[0].reason


def shape(text, role="body"):
    return f'<sp><nvSpPr><nvPr><ph type="{role}"/></nvPr></nvSpPr><txBody><p><r><t>{text}</t></r></p></txBody></sp>'


def deck():
    order = "".join(f'<sldId id="{number}" r:id="slide{number}"/>' for number in (4, 1, 2, 3))
    grid = table(
        ['<tc gridSpan="2"><p><r><t>Port</t></r></p></tc><tc hMerge="1"/>', cell("m")], map(cell, ["a", "b", "4"])
    )
    series = '<ser><tx><v>Share</v></tx><cat><pt idx="0">May</pt></cat>'
    series += '<val><formatCode>0%</formatCode><pt idx="0">0.25</pt></val></ser>'
    return {
        "_rels/.rels": links(officeDocument="p/main.xml"),
        "p/main.xml": f"<presentation {SPACES}><sldIdLst>{order}</sldIdLst></presentation>",
        "p/_rels/main.xml.rels": links(**{f"slide{number}": f"s/{number}.xml" for number in (1, 2, 3, 4)}),
        "p/s/4.xml": f"<sld><grpSp>{shape('Body')}</grpSp>{shape('Tides', 'title')}{shape('1', 'sldNum')}</sld>",
        "p/s/_rels/4.xml.rels": links(notesSlide="../notes.xml"),
        "p/notes.xml": f"<notes>{shape('Say this.')}</notes>",
        "p/s/1.xml": "<sld/>",
        "p/s/2.xml": "<sld",
        "p/s/3.xml": f'<sld {SPACES}>{grid}<chart r:id="chart"/></sld>',
        "p/s/_rels/3.xml.rels": links(chart="../chart.xml"),
        "p/chart.xml": f"<chartSpace>{series}</chartSpace>",
    }


def test_slides_are_pages_in_the_order_shown(parse):
    document = parse("a.pptx", deck())
    assert [document.text[page.start : page.end] for page in document.pages] == [
        "Tides\n\nBody\n\nSay this.",
        "",
        "",
        "| Port |  | m |\n| --- | --- | --- |\n| a | b | 4 |\n\n|  | Share |\n| --- | --- |\n| May | 25% |",
    ]
    assert [section.title for section in document.sections] == ["Tides", "Slide 4"]
    assert (document.title, [gap.page for gap in document.gaps]) == ("Tides", [3])


def test_limits(parse):
    with pytest.raises(UnreadableError, match=r"4 slides.*SITUATE_MAX_PAGES"):
        parse("a.pptx", deck(), pages=3)
    with pytest.raises(UnreadableError, match="SITUATE_MAX_UNPACKED_MB"):
        parse("a.docx", docx(" " * 2**21), unpacked_mb=1)
    with pytest.raises(UnreadableError, match="SITUATE_MAX_DEPTH"):
        parse("a.docx", docx("<sdt>" * 1001 + "</sdt>" * 1001))


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx", "a.pptx"])
def test_locked_old_and_empty_files(parse, name):
    compound = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504)
    for content, cause in [
        (compound + "EncryptedPackage".encode("utf-16-le"), "password-protected"),
        (compound, "97-2003"),
        (b"", "empty"),
        (b"plain text", "damaged"),
    ]:
        with pytest.raises(UnreadableError, match=cause):
            parse(name, content)


def test_a_document_of_pictures_is_named(parse):
    with pytest.raises(UnreadableError, match="no text"):
        parse("a.docx", docx("<p><r><drawing/></r></p>"))


def test_damage_anywhere_is_named_or_harmless(parse, write):
    whole = write("whole.docx", docx(paragraph("Dose 5 mg"))).read_bytes()
    generator = random.Random(0)
    for _ in range(200):
        data = bytearray(whole)
        data[generator.randrange(len(data))] ^= generator.randrange(1, 256)
        try:
            assert parse("a.docx", bytes(data)).text == "Dose 5 mg"
        except UnreadableError as error:
            assert "\n" not in str(error)
