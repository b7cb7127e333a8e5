"""Seeded properties of the parsers, against other programs' results where there are any."""

import csv
import io
import random
import re
import zipfile
from decimal import Decimal
from fractions import Fraction
from xml.etree import ElementTree

import openpyxl
import pytest
import yaml
from formats import mutants
from formats.office_builder import article, book, chapter, docx, paragraph, pptx, run, text_box
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.datetime import from_excel
from selectolax.lexbor import LexborHTMLParser

from situate.formats.equations import mathml, office_math
from situate.formats.office.formulas import Calculator, Formula
from situate.formats.office.numbers import shown
from situate.formats.office.reading_order import Box, reading_order
from situate.formats.plain.front_matter import front_matter
from situate.formats.tables import TextTable, sheet_blocks
from situate.formats.tree import stream

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)


@pytest.mark.parametrize("target", mutants.TARGETS)
def test_an_edited_sample_is_read_with_sound_offsets_or_refused(tmp_path, target):
    pick = random.Random(0).randrange
    read = [mutants.check(tmp_path, *mutants.mutant(target, lambda count: pick(count or 1))) for _ in range(30)]
    assert sum(map(bool, read)) > 15


@pytest.mark.parametrize("seed", range(5))
def test_every_format_gives_the_same_paragraphs(parse, seed):
    generator = random.Random(seed)
    lines = [" ".join(generator.choices(["ebb", "−0.8", "潮", "é", "🙂", "10%", "(b)"], k=5)) for _ in range(6)]
    page = "".join(f"<p>{line}</p>" for line in lines)
    files = {"docx": docx("".join(map(paragraph, lines))), "pptx": pptx("".join(map(text_box, lines))), "html": page}
    files |= {"epub": book({1: chapter(page)}), "nxml": article(page), "xml": f"<a>{page}</a>"}
    files |= dict.fromkeys(("md", "txt"), "\r\n\r\n".join(lines))
    assert {parse(f"a.{suffix}", content).text for suffix, content in files.items()} == {"\n\n".join(lines)}


@pytest.mark.parametrize("seed", range(10))
def test_a_workbook_reads_as_its_csv(parse, seed):
    generator = random.Random(seed)
    values = [None, None, "ebb", "a|b", "潮 <&>", 0, -7, 2024, 0.25, 123456.789]
    rows = [["Item", *generator.choices(values, k=5)] for _ in range(generator.randrange(2, 12))]
    workbook, text, file = openpyxl.Workbook(), io.StringIO(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    workbook.save(file)
    csv.writer(text).writerows(rows)
    with zipfile.ZipFile(file) as archive:
        respelt = {name: archive.read(name).replace(b"<c r=", b"<c\nr =") for name in archive.namelist()}
    expected = "Sheet\n\n" + parse("a.csv", text.getvalue()).text
    assert parse("a.xlsx", file.getvalue()).text == parse("a.xlsx", respelt).text == expected


@seeded
@given(st.lists(st.dictionaries(st.integers(0, 7), st.sampled_from(["", "w", "1"])), max_size=9))
def test_no_cell_of_a_sheet_is_lost_or_doubled(shapes):
    rows = [{c: f"{kind}{r}{c}" for c, kind in row.items() if kind} for r, row in enumerate(shapes)]
    blocks = sheet_blocks(rows)
    found = " ".join(" ".join(map(" ".join, b.rows)) if isinstance(b, TextTable) else b for b in blocks)
    assert sorted(re.findall(r"\w+", found)) == sorted(text for row in rows for text in row.values())


@pytest.mark.parametrize("seed", range(3))
def test_streaming_gives_the_elements_of_the_whole_tree(seed):
    generator = random.Random(seed)
    groups = (
        "<g>" + f"<r><c>{'潮' * generator.randrange(99)}</c></r>" * generator.randrange(400) + "</g>" for _ in range(6)
    )
    data = f"<a>{''.join(groups)}</a>".encode()
    for depth, path in ((1, "*"), (2, "*/*")):
        texts = ["".join(element.itertext()) for element in stream(data, depth)]
        assert texts == ["".join(element.itertext()) for element in ElementTree.fromstring(data).iterfind(path)]


@seeded
@given(
    st.decimals(-(10**9), 10**9, places=5),
    st.sampled_from(["General", "0", "#,##0.00;(#,##0.00)", '0.0,,"M"', '"$"0 "kg"', "0.0%"]),
)
def test_a_number_format_keeps_the_value(value, code):
    digits = Decimal(re.sub(r"[^-\d.]", "", shown(float(value), code)))
    assert digits == value * (100 if "%" in code else 1)


@seeded
@given(st.integers(1, 80_000), st.integers(0, 1439))
def test_dates_are_those_of_openpyxl(day, minute):
    serial = day + minute / 1440
    assert shown(serial, "d/m/yy h:mm") == shown(from_excel(serial), "")


TREES = st.recursive(st.integers(1, 12), lambda inner: st.tuples(st.sampled_from("+-*/^"), inner, inner), max_leaves=6)


def value_of(tree):
    """Exponents are always 2, and a zero under a bar is taken out by the callers."""
    if isinstance(tree, int):
        return Fraction(tree)
    sign, left, right = tree[0], value_of(tree[1]), value_of(tree[2])
    return (
        left + right
        if sign == "+"
        else left - right
        if sign == "-"
        else left * right
        if sign == "*"
        else left / right
        if sign == "/"
        else left**2
    )


def defined(tree):
    try:
        return value_of(tree) is not None
    except ZeroDivisionError:
        return False


def written(tree, number, row, fence, fraction, square):
    """As an author would: brackets around sums in a row, and none under a bar or a power."""

    def write(tree, fenced=False):
        if isinstance(tree, int):
            return number(tree)
        sign, left, right = tree
        if sign in "/^":
            return fraction(write(left), write(right)) if sign == "/" else square(write(left))
        text = row(write(left, True), sign, write(right, True))
        return fence(text) if fenced else text

    return write(tree)


@seeded
@given(TREES.filter(defined))
def test_an_equation_keeps_its_value(tree):
    office = written(
        tree,
        run,
        lambda a, sign, b: a + run(sign) + b,
        "<d><e>{}</e></d>".format,
        "<f><num>{}</num><den>{}</den></f>".format,
        f"<sSup><e>{{}}</e><sup>{run(2)}</sup></sSup>".format,
    )
    web = written(
        tree,
        "<mn>{}</mn>".format,
        "<mrow>{}<mo>{}</mo>{}</mrow>".format,
        "<mfenced>{}</mfenced>".format,
        "<mfrac>{}{}</mfrac>".format,
        "<msup>{}<mn>2</mn></msup>".format,
    )
    for read, markup in ((office_math, office), (mathml, web)):
        python = re.sub(r"\d+", r"Fraction(\g<0>)", read(ElementTree.fromstring(f"<a>{markup}</a>"))).replace("^", "**")
        assert eval(python) == value_of(tree)


@seeded
@given(
    st.lists(
        st.tuples(st.sampled_from("+-*/"), st.sampled_from(["3", "-7", "A1", "(2-A1)", "SUM(A1:A2,1)"])), max_size=8
    )
)
def test_a_formula_has_the_value_that_python_gives_it(steps):
    text = "1" + "".join(sign + operand for sign, operand in steps)
    cells = {(1, 0): Decimal("0.5"), (2, 0): Formula("A1*4"), (3, 0): Formula(text)}
    expected = eval(text.replace("SUM(A1:A2,1)", "3.5").replace("A1", "0.5"))
    assert float(Calculator(lambda _: cells, {}, lambda: None).result("s", 3, 0)) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(20))
def test_a_selector_hides_what_a_browsers_engine_selects(parse, seed):
    generator = random.Random(seed)
    numbers = iter(range(99))

    def element(depth):
        tag, name = generator.choice(["div", "section"]), generator.choice("abc")
        return (
            f'<{tag} class="{name}">n{next(numbers)} '
            + "".join(element(depth - 1) for _ in range(2 * bool(depth)))
            + f"</{tag}>"
        )

    selector = generator.choice(["", "div ", ".a ", ".b .b "]) + generator.choice([".a", "div.b", "section"])
    body = "<p>n</p>" + element(3)
    tree = LexborHTMLParser(body)
    hidden = {word for node in tree.css(selector) for word in node.text().split()}
    kept = [word for word in tree.body.text(separator=" ").split() if word not in hidden]
    assert parse("a.html", f"<style>{selector}{{display:none}}</style>{body}").text.split() == kept


@seeded
@given(st.lists(st.tuples(*[st.integers(0, 50)] * 4), max_size=12))
def test_each_shape_is_read_once(places):
    boxes = [Box(number, place[:2], place[2:]) for number, place in enumerate(places)]
    assert sorted(reading_order(boxes)) == boxes


WORDS = st.text("ab1:#,'\"-é潮", min_size=1, max_size=8)


@seeded
@given(
    st.dictionaries(st.text("abc", min_size=1, max_size=4), WORDS | st.lists(WORDS, min_size=1, max_size=3), min_size=1)
)
def test_front_matter_is_what_was_dumped(fields):
    text = f"---\n{yaml.safe_dump(fields, allow_unicode=True)}---\n"
    assert front_matter(text + "Text.") == (fields, len(text))
