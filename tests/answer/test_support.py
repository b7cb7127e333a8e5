from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from num2words import num2words

from situate.answer.support import locate, numbers, unsupported


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("−0.8 (95% CI −1.4 to -0.2)", "-0.8 95 -1.4 -0.2"),
        ("10-20 mg, 10–20 mg, 10 - 20 mg, 10%-20%", "10 20 10 20 10 20 10 20"),
        ("-1.4--0.2 and -$5", "-1.4 -0.2 -5"),
        ("1,200 and 1\u2009200 and 1.200,50 and 1,20,000", "1200 1200 1200.5 120000"),
        ("0·8, 0,8, 0,125 and p=.05", "0.8 0.8 0.125 0.05"),
        ("doses 1,2,3 on 24.12.2020", "1 2 3 24 12 2020"),
        ("IL-6, B12 and HbA1c in the mid-1990s", "1990"),
        ("total\n5, or -\n6", "5 6"),
        ("每日100mg, USD40", "100 40"),
        ("1.2 million, a dozen, a hundred and one", "1200000 12 101"),
        ("between two hundred and three hundred", "200 300"),
        ("minus two point five, on the twenty-first", "-2.5 21"),
        ("no one, one of them, someone, often, tené", ""),
    ],
)
def test_figures_are_read(text, values):
    assert [value for value, _, _ in numbers(text)] == [Decimal(value) for value in values.split()]


@given(st.integers(0, 10**13) | st.integers(0, 2000))
def test_words_and_digits_support_each_other(number):
    words = num2words(number)
    text = f"😀 We saw {words} birds."
    assert numbers(text) == [(number, 9, 9 + len(words))]
    assert unsupported(f"{number:,} birds", [text]) == unsupported(words, [f"{number} birds"]) == []
    assert unsupported(str(number + 1), [text]) == [str(number + 1)]
    assert locate(f"{number} birds", text) == (9, len(text) - 1)


@pytest.mark.parametrize(
    ("claim", "text", "missing"),
    [
        ("21%", "12% of 21 patients", ["21%"]),
        ("12%", "112% and 12.5% and 0.12%", ["12%"]),
        ("12%", "twelve per cent", []),
        ("12%", "from 12 to 15 %", []),
        ("12%", "| Deaths, n (%) | 30 (12) |", []),
        ("0.8", "a change of -0.8", ["0.8"]),
        ("-0.8", "a change of 0.8", ["-0.8"]),
        ("-0.80", "a change of −0·8", []),
        ("1200", "1,200 coffees", []),
        ("1 200", "1\u202f200 coffees", []),
        ("1020 mg", "10–20 mg", ["1020"]),
        ("sixty", "two hundred and sixty", ["sixty"]),
        ("1.2 billion", "1.2 million", ["1.2 billion"]),
        ("$1.2 million", "Sales (in millions): 1.2", []),
        ("2 million", "2 to 3 million", []),
        ("5.2 1.1, p0.05", "5.2 ± 1.1 (p<0.05)", []),
        ("p0.5", "p<0.05", ["p0.5"]),
        ("London", "They went to Londonderry.", ["London"]),
        ("It was Zoe's, in MALMO.", "Zoë left it in Malmö", []),
        ("Gómez Garca", "by Gómez García", []),
        ("The patients saw Dr Lind.", "A patient saw Dr Lund.", ["Lind"]),
        ("Patients improved.", "Each patient got better.", []),
        ("IL-6 and mRNA", "IL-60, IL-6R and RNA", ["IL-6", "mRNA"]),
        ("IL-6-mediated", "mediated by il 6", []),
        ("group B", "group A was best", ["B"]),
        ('She said "it is too late".', "“It is,” she said, “late.”", ["it is too late"]),
        ('She said "it is … too late".', "It is, I fear, too\nlate", []),
        ("He called it 'the king's folly'.", "the queen's folly", ["the king's folly"]),
        ("the boys' and girls' coats", "coats", []),
    ],
)
def test_what_the_text_does_not_hold_is_listed(claim, text, missing):
    assert unsupported(claim, [text]) == missing


def test_any_of_the_texts_may_hold_a_part_but_a_quote_is_not_pieced_together():
    texts = ["Ada counted 12 red", "boats in Oslo"]
    assert unsupported("Ada saw 12 in Oslo", texts) == []
    assert unsupported('"red boats"', texts) == ["red boats"]
    assert unsupported("Ada saw 12", []) == ["Ada", "12"]


@pytest.mark.parametrize(
    ("claim", "text", "span"),
    [
        ("cafe muller", "😀 at the Café  Müller, later", "Café  Müller"),
        ("cafe", "the cafe\u0301 shut", "cafe\u0301"),
        ("efficacy", "its eﬃcacy was", "eﬃcacy"),
        ("1020 g", "a dose of 10–20 µg daily", "10–20 µg"),
        ("5.21.1", "was 5.2±1.1 kg", "5.2±1.1"),
        ("0.001", "at p<0.001.", "<0.001"),
        ("0.8", "by −0.8 points", "−0.8"),
        ("0.8", "−0.8 here and 0.8 there", "0.8"),
        ("0.8", "by -0.8 points", None),
        ("-0.8", "by 0.8 points", None),
        ("12%", "112% or 12 men or 12 % of them", "12 %"),
        ("12", "12.5 or 1.2 or 120", None),
        ("1234", "12 34", None),
        ("$1200.", "paid $1,200 for it", "$1,200"),
        ("1.2", "about 1.2 million", "1.2 million"),
        ("100", "服用100mg", "100"),
        ("阿司匹林", "每日服用阿司匹林100mg", "阿司匹林"),
        ("TNF-", "blocks TNF-α well", "TNF-α"),
        ("-blockers", "took β-blockers", "β-blockers"),
        ("β-blockers", "took α-blockers", None),
        ("Muoz", "Mrs Muñoz said", "Muñoz"),
        ("survival (OS)", "overall survival (OS) was", "survival (OS)"),
        ("art", "the party started", None),
        ("", "anything", None),
    ],
)
def test_a_claim_is_found_in_the_texts_own_spelling(claim, text, span):
    found = locate(claim, text)
    assert (found and text[slice(*found)]) == span


@given(
    st.lists(st.sampled_from([*"1207.,-−%'\" \n", "one ", "a ", "hundred ", "Ab", "é", "β", "中", "ß"])).map("".join)
)
def test_a_text_supports_itself(text):
    assert unsupported(text, [text]) == []


@given(st.text(), st.text())
def test_any_span_lies_in_the_text(claim, text):
    start, end = locate(claim, text) or (0, 0)
    assert 0 <= start <= end <= len(text)
    assert all(part in claim for part in unsupported(claim, [text]))
