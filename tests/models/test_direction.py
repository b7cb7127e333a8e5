import pytest

from situate.models.direction import directed

QUESTIONS = [
    "How did sleep differ between {} and {}?",
    "Compare {} with {} on sleep",
    "Was sleep any different with {} than with {}?",
]


def direction(question, sentence, choices=("higher", "lower", "no difference")):
    """With a reader that has no opinion."""
    chances = directed(question, dict(zip(choices, (0.25, 0.25, 0.5), strict=True)), {sentence: 1.0})
    assert sum(chances.values()) == pytest.approx(1)
    return (1, -1, 0)[choices.index(max(chances, key=chances.get))]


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
        ("Sleep did not differ between the groups (p = 0.4).", 0),
        ("Sleep was 7.9 hours with zinc and 6.1 with placebo (p = 0.01).", 1),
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


def test_choices_are_opposites_in_any_words():
    choices = ("it went up", "it went down", "no increase")
    assert direction("sleep: zinc vs placebo", "Sleep was shorter with zinc than with placebo.", choices) == -1


@pytest.mark.parametrize(("word", "arm"), [("more", "zinc"), ("less", "placebo")])
def test_the_choices_may_be_the_arms(word, arm):
    evidence = {"Sleep was longer with zinc than with placebo.": 1.0}
    assert directed(f"Which gave {word} sleep?", {"placebo": 0.5, "zinc": 0.5}, evidence)[arm] > 0.8


def test_other_choices_are_left_to_the_reader():
    chances = {"yes": 0.7, "no": 0.3}
    assert directed("Was sleep longer?", chances, {"Sleep was shorter with zinc.": 1.0}) == chances
