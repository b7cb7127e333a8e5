"""What an answer makes of stored text, and what the reader is told of a passage's surroundings."""

import pytest

from situate.records import Passage
from situate.text.passages import in_context
from situate.text.plain import plain, row


@pytest.mark.parametrize(
    ("stored", "said"),
    [
        ("## A **bold** _and_ *slanted* word", "A bold and slanted word"),
        ("See [the `fees` page](https://example.org/a_(b)), or ![a map](map.png).", "See the fees page, or a map."),
        (r"It costs \$5 \(net\).", "It costs $5 (net)."),
        ("Fees.** Run `a*b* _c_`.", "Fees. Run a*b* _c_."),
        *(
            (text, text)
            for text in ["2*3*4 and x**2", "a_b_c and __init__", r"C:\Users\.cache", "> 5 mg", "*.py, *.md"]
        ),
    ],
)
def test_markup_goes_and_what_only_looks_like_it_stays(stored, said):
    assert plain(stored) == said


def test_a_row_is_read_with_the_headings_of_its_own_table():
    text = "| a | b |\n| --- | --- |\n| 1 | 2 |\n\n| | Fee | Note |\n| --- | --- | --- |\n| Shed | **80** | |"
    passage, start = Passage(10, 10 + len(text), text), text.rindex("| Shed")
    assert row(text[start:], 10 + start, passage) == "Shed; Fee: 80"
    assert row(r"| Crane | a \| b |", 0, Passage(0, 9, "", header="| What | How |")) == "What: Crane; How: a | b"


@pytest.mark.parametrize(
    ("before", "text", "lead"),
    [
        (
            ["(b) sublet it;", "Rent is due. The tenant shall not:\n(a) keep pets;"],
            "(c) smoke.",
            "The tenant shall not",
        ),
        (["It is red. Can I paint it?"], "Only with leave.", "Can I paint it?"),
        (["It is red.", "These are banned:"], "Rent is due.", None),
    ],
)
def test_a_passage_is_read_after_what_leads_into_it(before, text, lead):
    given = in_context("", Passage(900, 900 + len(text), text), [Passage(0, 1, own) for own in before])
    assert given == (f"{lead}: {text}" if lead else text)


def test_a_quoted_block_loses_the_sign_on_each_line():
    assert (
        plain("> Boats must be\n>\n> > washed if they are\n> 5 m long.")
        == "Boats must be washed if they are > 5 m long."
    )


def test_a_wiki_link_gives_its_words():
    text = r"We stay in [[Places/Harbour|the cabin]] at [[Oban]], see ![[Map]] and [[Ferry\|boats]]."
    assert plain(f"{text} Run [[ -f x ]] on x[[a]].") == (
        "We stay in the cabin at Oban, see Map and boats. Run [[ -f x ]] on x[[a]]."
    )


@pytest.mark.parametrize("link", ["[[Places/Harbour|Gull Cabin]]", "[Gull Cabin](places/harbour.md)"])
def test_a_value_is_a_links_words_and_its_quote_stays_exact(library, tmp_path, link):
    text = f"# Trip\n\nWe sleep in {link} on both nights. The ferry leaves at nine.\n"
    (path := tmp_path / "trip.md").write_text(text)
    answer = library.ask("Where do we sleep?", paths=[path])
    assert answer.answer == "Gull Cabin" and link in answer.hits[0].text
