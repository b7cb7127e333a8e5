import pytest

from situate import Answer, Hit, Library
from situate.answer.answering import Answerer
from situate.records import Claim

TEXT = (
    r"We stay in [[Places/Harbour|the cabin]] at [[Oban]], see ![[Map]] and [[Ferry\|boats]]. Run [[ -f x ]] on x[[a]]."
)


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        (TEXT, "We stay in the cabin at Oban, see Map and boats. Run [[ -f x ]] on x[[a]]."),
        ("Places/Harbour|the cabin", "the cabin"),
        ("the cabin]] at [[Oban", "the cabin at Oban"),
    ],
)
def test_an_answer_gives_a_links_words_and_its_quote_stays_exact(monkeypatch, said, shown):
    hits = (Hit("trip", "trip", 0, len(TEXT), TEXT),)
    given = Answer("answered", answer=said, hits=hits, claims=(Claim(said, (0,)),))
    monkeypatch.setattr(Answerer, "answer", lambda *_: given)
    answer = Library().ask("Where do we stay?")
    assert (answer.answer, answer.claims[0].text, answer.hits) == (shown, shown, hits)
