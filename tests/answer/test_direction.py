import pytest

from situate.answer.direction import direction, opposites

QUESTIONS = [
    "How did sleep differ between {} and {}?",
    "Compare {} with {} on sleep",
    "Was sleep any different with {} than with {}?",
]


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize(
    ("sentence", "sign"),
    [
        ("Sleep was longer with zinc than with placebo.", 1),
        ("Compared with zinc, placebo gave more sleep.", -1),
        ("Sleep was shorter in the control group.", 1),
        ("Zinc gave a greater reduction in sleep than placebo.", -1),
        ("Sleep fell less with zinc than with placebo.", 1),
        ("Zinc raised appetite, but it reduced sleep.", -1),
        ("Sleep was recorded in both groups.", 0),
    ],
)
def test_the_direction_flips_with_the_arms(question, sentence, sign):
    assert direction(question.format("zinc", "placebo"), sentence) == sign
    assert direction(question.format("placebo", "zinc"), sentence) == -sign


@pytest.mark.parametrize(
    ("outcome", "word", "sign"),
    [("Weight gain", "lower", -1), ("Lower back pain", "greater", 1), ("Fall risk", "higher", 1)],
)
def test_a_word_in_the_outcomes_name_is_no_direction(outcome, word, sign):
    question = f"How did {outcome.lower()} differ between zinc and placebo?"
    assert direction(question, f"{outcome} was {word} with zinc than with placebo.") == sign


def test_choices_are_opposites_in_any_words_and_any_order():
    assert opposites(["it went down", "no increase", "it went up"]) == ("it went up", "it went down")
    assert opposites(["yes", "no"]) is None and opposites(["more pain", "more sleep", "less"]) is None
