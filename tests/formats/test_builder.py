import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from situate.formats.builder import Builder, find_doi, is_references, lowered, raised


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.sampled_from(["page", "heading", "paragraph", "code", "table"]), st.text(max_size=9))))
def test_offsets_hold_for_any_run_of_blocks(steps):
    builder = Builder()
    builder.page()
    for name, text in steps:
        getattr(builder, name)(*{"page": [], "table": [[["a", text], [text, "b"]]]}.get(name, [text]))
    document = builder.document()
    assert all(document.text.startswith(section.title, section.start) for section in document.sections)
    pages = [document.text[page.start : page.end] for page in document.pages]
    assert "\n\n".join(filter(None, pages)) == document.text
    assert [page.page for page in document.pages] == list(range(1, len(pages) + 1))


def test_a_sentence_and_a_table_continue_over_page_breaks():
    builder = Builder()
    builder.page()
    builder.paragraph("It runs")
    builder.page()
    builder.page()
    builder.paragraph("on.", joiner=" ")
    builder.table([["Arm", "n"], ["A", "12"]])
    builder.page()
    builder.rows([["B", "34"]])
    document = builder.document()
    assert [document.text[page.start : page.end] for page in document.pages] == [
        "It runs",
        "",
        "on.\n\n| Arm | n |\n| --- | --- |\n| A | 12 |",
        "| B | 34 |",
    ]
    assert document.text.startswith("It runs on.") and document.text.endswith("12 |\n| B | 34 |")


def test_a_markdown_parser_reads_the_cells_back():
    builder = Builder()
    builder.table([["a|b", "two\nlines"], ["", "−0.8"]])
    tokens = MarkdownIt().enable("table").parse(builder.document().text)
    assert [token.content for token in tokens if token.type == "inline"] == ["a|b", "two lines", "", "−0.8"]


def test_a_reference_list_includes_its_subheadings_and_ends_at_its_level():
    builder = Builder()
    for title, level in [("Results", 1), ("7. REFERENCES", 1), ("Books", 2), ("Appendix", 1)]:
        builder.heading(title, level)
    assert [section.references for section in builder.document().sections] == [False, True, True, False]
    assert is_references("参考文献") and not is_references("References to the sea")


@pytest.mark.parametrize(
    ("text", "doi"),
    [
        ("(see https://doi.org/10.1234/ab.5).", "10.1234/ab.5"),
        ("doi:10.1234/S01-6(20)3, and", "10.1234/S01-6(20)3"),
        ("a ratio of 110.1234/2", None),
    ],
)
def test_doi(text, doi):
    assert find_doi(text) == doi


def test_raised_and_lowered_digits_never_join_a_number():
    assert unicodedata.normalize("NFKC", "10" + raised("6", "10")) == "10^6"
    assert [raised("th", "4"), raised("[1]", "x"), lowered("2", "CO"), lowered("2", "101")] == ["th", "[1]", "2", "_2"]
