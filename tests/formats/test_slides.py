import itertools

import pytest
from formats.office_builder import frame, pptx, text_box


def words(document):
    return " ".join(document.text.split())


@pytest.mark.parametrize(
    "places",
    [
        [(0, 0, 90, 10), (0, 9, 90, 10), (5, 40, 50, 10)],
        [(0, 2, 40, 50), (50, 0, 40, 50), (0, 60, 90, 10)],
        [(0, 0, 90, 10), (0, 20, 40, 10), (0, 32, 40, 40), (50, 20, 40, 50)],
    ],
    ids=["down", "two columns above a note", "columns below a banner"],
)
def test_shapes_are_read_by_their_place_in_whatever_order_they_are_stored(parse, places):
    shapes = [text_box(name, place) for name, place in zip("abcd", places, strict=False)]
    for stored in itertools.permutations(shapes):
        assert parse("a.pptx", pptx("".join(stored))).text.split() == list("abcd"[: len(shapes)])


@pytest.mark.parametrize(
    ("stored", "left", "read"),
    [("abcd", 40, "a b c d"), ("acbd", 40, "a c b d"), ("dabc", 40, "a c b d"), ("dabc", 10, "a b c d")],
)
def test_a_grid_is_read_as_stored_or_else_as_cards_or_pairs(parse, stored, left, read):
    places = {"a": (0, 0, left, 10), "b": (50, 0, 40, 10), "c": (0, 20, left, 10), "d": (50, 20, 40, 10)}
    assert words(parse("a.pptx", pptx("".join(text_box(name, places[name]) for name in stored)))) == read


def test_hebrew_is_read_from_the_right(parse):
    assert words(parse("a.pptx", pptx(text_box("ב", (0, 0, 9, 9)) + text_box("א", (50, 0, 9, 9))))) == "א ב"


def test_groups_stay_whole_and_placeholders_stand_where_their_layout_puts_them(parse):
    group = (
        f"<grpSp><grpSpPr>{frame(0, 50, 90, 10)}</grpSpPr>"
        f"{text_box('d', (0, 9, 9, 5))}{text_box('c', (0, 0, 9, 5))}</grpSp>"
    )
    first, second = (f'<nvPr><ph idx="{index}"/></nvPr>' for index in (1, 2))
    layout = text_box("prompt", (0, 0, 90, 10), first) + text_box("prompt", None, second)
    master = text_box("prompt", (0, 20, 90, 10), '<nvPr><ph type="body"/></nvPr>')
    hidden = text_box("no", (0, 0, 9, 9), '<cNvPr hidden="1"/>')
    shapes = group + text_box("b", None, second) + hidden + text_box("a", None, first)
    assert words(parse("a.pptx", pptx(shapes, layout, master, "<cm><text>Why?</text></cm>"))) == "a b c d Comment: Why?"


def test_numbers_struck_text_and_symbols(parse):
    def line(text, bullet="", level=0):
        return f'<p><pPr lvl="{level}">{bullet}</pPr><r><t>{text}</t></r></p>'

    styles = '<lstStyle><lvl1pPr><buAutoNum type="arabicPeriod" startAt="3"/></lvl1pPr></lstStyle>'
    lines = line("a") + line("b", '<buAutoNum type="romanLcParenBoth"/>', 1) + line("c") + line("d", "<buNone/>")
    lines += (
        '<p><r><rPr strike="sngStrike"/><t>4</t></r><r><t>5 </t></r><r>'
        '<rPr><latin typeface="Symbol"/></rPr><t>W</t></r></p>'
    )
    assert words(parse("a.pptx", pptx(text_box(styles + lines)))) == "3. a (i) b 4. c d 3. ~~4~~5 Ω"
