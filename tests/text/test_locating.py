import pytest
from hypothesis import given
from hypothesis import strategies as st
from num2words import num2words

from situate.text.locating import locate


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


@given(st.integers(0, 10**9) | st.integers(0, 2000))
def test_digits_are_found_where_the_text_has_words(number):
    text = f"😀 We saw {num2words(number)} birds."
    assert locate(f"{number} birds", text) == (9, len(text) - 1)


@given(st.text(), st.text())
def test_any_span_lies_in_the_text(claim, text):
    start, end = locate(claim, text) or (0, 0)
    assert 0 <= start <= end <= len(text)
