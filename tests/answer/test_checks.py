import pytest
from hypothesis import given
from hypothesis import strategies as st
from num2words import num2words

from situate.answer.llm.checks import lacking
from situate.answer.llm.support import misplaced


@pytest.mark.parametrize(
    ("claim", "text", "missing"),
    [
        ("21%", "12% of 21 patients", ["21%"]),
        ("12%", "112% and 12.5% and 0.12%", ["12%"]),
        ("12%", "twelve per cent", []),
        ("12%", "from 12 to 15 %", []),
        ("12%", "Deaths, n (%): 30 (12)", []),
        ("6 of 50 (12%)", "6 of the 50 died", []),
        ("6 of 50 (21%)", "6 of the 50 died", ["21%"]),
        ("0.8", "a change of -0.8", ["0.8"]),
        ("-0.80", "a change of −0·8", []),
        ("1200", "1,200 coffees", []),
        ("1020 mg", "10–20 mg", ["1020 mg"]),
        ("sixty", "two hundred and sixty", ["sixty"]),
        ("1.2 billion", "1.2 million", ["1.2 billion"]),
        ("$1.2 million", "Sales ($, in millions): 1.2", []),
        ("2 million", "2 to 3 million", []),
        ("140 mmol/l", "140 mg/dl", ["140 mmol/l"]),
        ("140 mg/dL", "Glucose (mg/dl): 140", []),
        ("40 U/l", "40 mg/dl", ["40 U/l"]),
        ("1mA", "a supply of 1A", ["1mA"]),
        ("on the 3rd, at 5pm", "3 May, 5 pm", []),
        ("5 mg", "5 mg/kg", ["5 mg"]),
        ("5 mg per kg", "5 mg/kg", []),
        ("30 days", "thirty (30) calendar days", []),
        ("5 days", "5 business days", ["5 days"]),
        ("5 million", "5 people paid 2 million", ["5 million"]),
        ("€20 a month", "£20 a month", ["€20"]),
        ("£20/month", "£20 monthly", []),
        ("within the year", "within the month", ["year"]),
        ("One must ask.", "You must ask.", []),
        ("They went to London.", "They went to Londonderry.", ["London"]),
        ("Besides, it was in Malmo. Anything goes.", "She left it in Malmö", []),
        ("It is sold in the U.S.", "sold in the United States", []),
        ("It is sold in the United States", "sold in the U.S. alone", []),
        ('She said "it is too late".', "“It is,” she said, “late.”", ["it is too late"]),
        ('She said "it is … too late".', "It is, I fear, too\nlate", []),
    ],
)
def test_what_the_text_does_not_hold_is_listed(claim, text, missing):
    assert lacking(claim, text, text, "", "en") == missing


def test_a_unit_is_the_same_in_another_language():
    assert lacking(
        "It takes 3 weeks, or 1.5 days", "Es dauert drei Wochen oder 1,5 Monate", "", "How long is it?", "de"
    ) == ["1.5 days"]


def test_a_name_may_come_from_any_passage_and_a_figure_only_from_the_cited():
    assert lacking("It sails from Oban at 9", "It sails at noon.", "Oban is 9 miles off.", "", "en") == ["9"]


@pytest.mark.parametrize(
    ("claim", "missing"), [("It is 20 mg", ["20 mg"]), ("It is 10 mg, not 20 mg", []), ("At 70 kg it is 10 mg", [])]
)
def test_the_askers_figure_does_not_take_the_place_of_the_texts(claim, missing):
    assert lacking(claim, "The dose is 10 mg.", "", "I weigh 70 kg: is it 20 mg?", "en") == missing


@given(st.integers(2, 10**9) | st.integers(2, 2000))
def test_words_and_digits_support_each_other(number):
    text = f"We saw {num2words(number)} birds."
    assert lacking(f"{number:,} birds", text, text, "", "en") == []
    assert lacking(str(number + 1), text, text, "", "en") == [str(number + 1)]


@given(st.lists(st.sampled_from([*"1207.,-−%/$'\" \n", "one ", "a ", "hundred ", "mg", "é", "β", "中"])).map("".join))
def test_a_text_supports_itself(text):
    assert lacking(text, text, text, "", "en") == []


@pytest.mark.parametrize(
    "text",
    [
        "Deaths were 12% in the aspirin group and 20% in the placebo group.",
        "Deaths fell (aspirin, 12%; placebo, 20%).",
        "Outcome: Deaths; Aspirin: 12%; Placebo: 20%",
    ],
)
def test_a_figure_is_told_from_the_other_arms(text):
    assert misplaced("Deaths were 20% with placebo.", text, "en") == 0
    assert misplaced("Deaths were 12% with aspirin.", text, "en") == 0
    assert misplaced("Deaths were 12% with placebo.", text, "en") > 0
    assert misplaced("Deaths were 20% with aspirin and 12% with placebo.", text, "en") > 0
