import pytest

from situate.records import Document
from situate.text.passages import content, split
from situate.text.struck import blanked

RULES = """# Rowing club

The annual fee is ~~120 euros~~ 150 euros.

~~The boathouse closes at 23:00.~~ The boathouse closes at 21:30.

~~Juniors may row alone after dusk.~~
"""


def test_struck_text_is_in_no_answer(library, tmp_path):
    (path := tmp_path / "rules.md").write_text(RULES)
    for question, right, wrong in [
        ("What is the annual fee?", "150", "120"),
        ("When does the boathouse close?", "21:30", "23"),
    ]:
        answer = library.ask(question, paths=[path])
        assert right in answer.answer and wrong not in answer.answer
        assert all(hit.text == RULES[hit.start : hit.end] for hit in answer.hits)
    assert library.ask("Who may row alone after dusk?", paths=[path]).answer is None


def test_no_passage_starts_or_ends_in_struck_text():
    text = "Oars are new. ~~" + "Juniors may row alone. " * 60 + "Once.~~ Boats are <del>never</del> washed."
    assert [content(passage) for passage in split(Document(text), "en")] == ["Oars are new.", "Boats are washed."]


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("Tide: ☐ Ebb ☒ Flood ☐ Slack", "Tide: ☒ Flood"),
        ("Tide? Ebb ☐ Flood ☑ ", "Tide? Flood ☑"),
        ("| Tide | ☐ Ebb ☒ Flood |", "| Tide | ☒ Flood |"),
        *((line, line) for line in ["Tide: ☐ Ebb ☐ Flood", "I ☒ do ☐ do not agree", "A: ☒ x B: ☐ y", "☐ Oars"]),
    ],
)
def test_only_the_ticked_option_of_a_question_stands(line, read):
    assert (" ".join(blanked(line).split()), len(blanked(line))) == (read, len(line))
