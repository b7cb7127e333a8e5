import pytest
from formats.office_builder import cell, docx, paragraph, run, table
from num2words import num2words

from situate.formats.numerals import numeral


def style(name, settings, based_on=""):
    return f'<style w:styleId="{name}"><basedOn w:val="{based_on}"/><rPr>{settings}</rPr></style>'


def styled(name):
    return f'<rStyle w:val="{name}"/>'


def field(data="", instruction=""):
    begin = f'<r><fldChar w:fldCharType="begin">{data and f"<ffData>{data}</ffData>"}</fldChar></r>'
    return f'{begin}<r><instrText>{instruction}</instrText></r><r><fldChar w:fldCharType="end"/></r>'


def test_struck_text_is_marked(parse):
    old = run("5", "<strike/>") + run("00 ", styled("Old")) + run("euros", "<dstrike/>")
    body = f"<p>{run('Rent ')}{old}{run('650')}</p>"
    body += paragraph("Stands", "").replace("<rPr>", '<rPr><strike w:val="false"/>')
    assert parse("a.docx", docx(body, styles=style("Old", "<strike/>"))).text == "Rent ~~500 euros~~650\n\nStands"


def test_a_struck_figure_leaves_its_cell_to_the_new_one(parse):
    mended = f"<tc><p>{run('18', '<strike/>')}{run('12')}</p></tc>"
    assert parse("a.docx", docx(table(map(cell, ["Fare", "Euros"]), [cell("Day"), mended]))).text.endswith(
        "| Day | 12 |"
    )


def test_text_that_styles_hide(parse):
    styles = style("Secret", "<vanish/>") + style("Heir", "", "Secret")
    shown_again = run("b", '<vanish w:val="0"/>') + run("c", styled("Secret"))
    body = (
        f"<p>{run('a')}{run('no', styled('Heir'))}</p><p><pPr><pStyle w:val='Heir'/></pPr>{run('no')}{shown_again}</p>"
    )
    body += table([cell("d")], ["<trPr><hidden/></trPr>", cell("no")])
    assert parse("a.docx", docx(body, styles=styles)).text == "a\n\nbc\n\nd"


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (run("m", '<rFonts w:ascii="Symbol"/>') + run("g"), "μg"),
        (run("\uf06d\uf0b3", styled("Greek")) + run("a", styled("Greek")), "μ≥α"),
        (run("m", '<rFonts w:cs="Symbol"/>'), "m"),
        (run("ü", '<rFonts w:ascii="Wingdings"/>'), "✓"),
        ('<r><sym w:font="Wingdings 2" w:char="F052"/><sym w:font="Arial" w:char="2264"/></r>', "☑≤"),
        (field(instruction=' SYMBOL 177 \\f "Symbol" \\s 12'), "±"),
        (run("1") + field(instruction=" EQ \\f(1,2)"), "1 1/2"),
    ],
)
def test_symbols(parse, runs, text):
    assert parse("a.docx", docx(f"<p>{runs}</p>", styles=style("Greek", '<rFonts w:ascii="Symbol"/>'))).text == text


ON, OFF = (
    field("<checkBox><checked/></checkBox>"),
    field('<checkBox><default w:val="1"/><checked w:val="0"/></checkBox>'),
)
ENTRIES = '<listEntry w:val="Ebb"/><listEntry w:val="Flood"/>'


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (run("Tide:") + OFF + run("Ebb") + ON + run("Flood"), "Tide: ☐ Ebb ☒ Flood"),
        (field('<checkBox><default w:val="1"/></checkBox>'), "☒"),
        (field(f'<ddList><result w:val="1"/>{ENTRIES}</ddList>'), "Flood"),
        (field(f"<ddList>{ENTRIES}</ddList>"), "Ebb"),
        (
            f'<sdt><sdtPr><checkbox><checked w:val="1"/></checkbox></sdtPr><sdtContent>{run("R")}</sdtContent></sdt>',
            "☒",
        ),
        (
            f"{run('Name:')}<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>{run('Click here')}</sdtContent></sdt>",
            "Name:",
        ),
    ],
)
def test_forms(parse, runs, text):
    assert parse("a.docx", docx(f"<p>{runs}</p>")).text == text


def level(number, text, more=""):
    return f'<lvl w:ilvl="{number}"><start w:val="1"/><lvlText w:val="{text}"/>{more}</lvl>'


def scheme(number, inner, override=""):
    entry = f'<num w:numId="{number}"><abstractNumId w:val="{number}"/>{override}</num>'
    return f'<abstractNum w:abstractNumId="{number}">{inner}</abstractNum>{entry}'


def item(depth, name=1, more=""):
    return paragraph("x", f'<numPr><ilvl w:val="{depth}"/><numId w:val="{name}"/></numPr>{more}')


def labels(document):
    return " ".join(line.removesuffix(" x") for line in document.text.split("\n\n"))


@pytest.mark.parametrize(
    ("restart", "expected"),
    [("", "A1 B1 C1 B2 C1 A2 B1 C1"), ("1", "A1 B1 C1 B2 C2 A2 B1 C1"), ("0", "A1 B1 C1 B2 C2 A2 B1 C3")],
)
def test_a_level_restarts_after_the_level_that_it_names(parse, restart, expected):
    levels = level(0, "A%1") + level(1, "B%2") + level(2, "C%3", restart and f'<lvlRestart w:val="{restart}"/>')
    assert labels(parse("a.docx", docx("".join(map(item, "01212012")), numbering=scheme(1, levels)))) == expected


def test_list_styles_and_levels_that_name_their_style(parse):
    levels = '<styleLink w:val="L"/>' + level(0, "%1.") + level(1, "%1.%2", '<pStyle w:val="Clause"/>')
    numbering = scheme(1, '<numStyleLink w:val="L"/>') + scheme(2, levels)
    styles = '<style w:styleId="Clause"><pPr><numPr><numId w:val="2"/></numPr></pPr></style>'
    unseen = item(0, more="<rPr><vanish/></rPr>").replace(run("x"), "")
    body = item(0) + paragraph("x", '<pStyle w:val="Clause"/>') + item(1) + unseen + item(0, 2)
    assert labels(parse("a.docx", docx(body, numbering=numbering, styles=styles))) == "1. 1.1 1.2 2."


def test_numerals_in_words():
    for number in range(1, 100):
        assert numeral(number, "cardinalText").lower() == num2words(number)
        assert numeral(number, "ordinalText").lower() == num2words(number, to="ordinal")
        assert numeral(number, "ordinal") == num2words(number, to="ordinal_num")
        assert numeral(number, "japaneseCounting") == num2words(number, lang="ja")


def test_a_programs_name_is_no_author(parse):
    core = "<c><creator>python-docx</creator></c>"
    assert parse("a.docx", {**docx(paragraph("Text.")), "docProps/core.xml": core}).authors == ()
