"""Each form of question gets its form of answer, with a claim for every sentence or item."""

from pathlib import Path

import numpy as np
import pytest

from situate.models import roles
from situate.models.reader import Decoded, Reader
from situate.search.forms import form_of

GEAR = [
    f"a {colour} {thing} in good repair"
    for colour in ("dry", "spare", "light", "warm")
    for thing in ("tent", "rope", "stove", "jacket", "torch", "blanket")
]
GUIDE = f"""# Field station guide

## Arriving

The station lies four miles north of the harbour. Dogs are not allowed on the island. Children are welcome in summer.

## Equipment

Every visitor must bring the following:

{chr(10).join(f"- {item}" for item in GEAR)}

Anything else can be borrowed from the warden.

## Generator

To start the generator:

1. Open the fuel valve.
2. Pull the choke halfway out.
3. Turn the key until the engine catches.

## Beds

The bunkhouse costs 12 pounds a night and has no heating.

## Cottage

The cottage costs 55 pounds a night and has a wood stove.

## Paths

The cliff path is closed in May because puffins nest in burrows beneath it.
"""


@pytest.fixture
def guide(library):
    library.add("guide", GUIDE)
    return library


def supported(answer):
    """Whether each claim stands in the hits that it cites, and each hit supports a claim."""
    cited = {number for claim in answer.claims for number in claim.cites}
    held = all(claim.text in " ".join(answer.hits[n].text.split()) for claim in answer.claims for n in claim.cites)
    return held and cited == set(range(len(answer.hits)))


@pytest.mark.parametrize(
    ("question", "form"),
    [
        ("when does the last ferry go", "fact"),
        ("Wie hoch ist der Leuchtturm?", "fact"),
        ("¿se puede acampar en la playa?", "yesno"),
        ("why is the harbour shut", "explain"),
        ("what is the difference between the tent and the hut", "compare"),
        ("what do these reports say about erosion", "survey"),
        ("what is this leaflet about", "summary"),
    ],
)
def test_forms_are_told_apart(question, form):
    assert form_of(question, roles.encoder()) == form


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("can i bring my dog", "No. Dogs are not allowed on the island."),
        ("are children welcome in summer", "Yes. Children are welcome in summer."),
    ],
)
def test_a_yes_or_no_comes_with_its_deciding_sentence(guide, question, expected):
    answer = guide.ask(question)
    assert answer.answer == expected and supported(answer)


def test_a_fact_that_is_taken_for_a_yes_or_no_gets_neither(guide, monkeypatch):
    monkeypatch.setattr("situate.search.ranking.form_of", lambda *_: "yesno")
    answer = guide.ask("how much is a bed in the bunkhouse").answer
    assert "12 pounds" in answer and not answer.startswith(("Yes", "No"))


def test_a_list_is_whole_across_passages_and_says_what_does_not_fit(guide):
    answer = guide.ask("what things do visitors have to bring")
    assert [claim.text for claim in answer.claims if claim.text.startswith("- ")] == [f"- {item}" for item in GEAR]
    assert len(answer.answer) <= 600 and answer.answer.endswith(" more") and len(answer.hits) > 1 and supported(answer)
    assert len(guide.ask("what things do visitors have to bring", k=1).hits) == 1


def test_one_item_of_the_minutes_does_not_bring_all_the_others(library):
    others = "".join(f"- The warden checked that there is {thing}.\n" for thing in GEAR)
    library.add("minutes", f"Highlights include:\n\n{others}- Two talks on puffins were given at the county fair.")
    assert "Two talks on puffins" in library.ask("what did they present at the fair").answer


def test_a_list_is_not_cut_to_one_of_its_values(library):
    library.add("minutes", "# Minutes\n\nPresent:\n\n- The chair\n- The treasurer\n- The clerk\n- The warden\n")
    answer = library.ask("who showed up", threshold=0).answer
    assert all(name in answer for name in ("chair", "treasurer", "clerk", "warden"))


def test_an_item_keeps_what_leads_into_its_list(library):
    library.add("terms", "The rent covers water.\n\nThese are not included:\n\n- Parking\n- Cleaning\n- Broadband")
    assert "These are not included:\n- " in library.ask("is cleaning part of the rent").answer


def test_steps_come_in_order(guide):
    steps = "1. Open the fuel valve.\n2. Pull the choke halfway out.\n3. Turn the key until the engine catches."
    assert steps in guide.ask("how do i get the generator going").answer


def test_a_reason_is_a_sentence(guide):
    assert guide.ask("why is the cliff path closed").answer == GUIDE.splitlines()[-1]


def test_each_side_of_a_comparison_has_its_claim(guide):
    answer = guide.ask("what is the difference between the bunkhouse and the cottage", threshold=0.3)
    assert "12 pounds" in answer.answer and "55 pounds" in answer.answer and supported(answer)


def test_each_document_that_speaks_of_it_is_cited_and_disagreements_stay(library):
    library.add("a", "We followed 300 nurses. Coffee shortened their sleep by forty minutes.")
    library.add("b", "We followed 90 students. Coffee did not shorten their sleep.")
    library.add("c", "We counted the herons on the estuary for ten years.")
    answer = library.ask("what do these papers say about coffee and sleep")
    assert {hit.doc for hit in answer.hits} == {"a", "b"} and "did not" in answer.answer and supported(answer)


def test_a_summary_spans_the_text_and_stops_at_a_bookmark(guide):
    answer = guide.ask("what is this document about")
    assert len({hit.section for hit in answer.hits}) >= 3 and supported(answer)
    assert all(hit.end <= GUIDE.index("## Beds") for hit in guide.ask("summarise this", until="section:Generator").hits)
    assert {hit.section for hit in guide.ask("summary of the Arriving section").hits} == {"Arriving"}


@pytest.mark.parametrize("question", ["summarise chapter 2", "summary of chapter two please"])
def test_a_chapter_is_named_by_its_number(library, question):
    hits = library.ask(question, paths=Path(__file__).parents[2] / "examples" / "lighthouse.md").hits
    assert {hit.section for hit in hits} == {"Chapter 2: The logbook"}


def test_a_question_that_only_names_a_place_gets_what_stands_there(library):
    answer = library.ask("what is in chapter 2?", paths=Path(__file__).parents[2] / "examples" / "lighthouse.md")
    assert answer.status == "answered" and {hit.section for hit in answer.hits} == {"Chapter 2: The logbook"}


def test_a_faqs_answer_is_the_text_after_its_question(library):
    asked = "| 2. | Can the generator run in the rain? |\n| --- | --- |\n| | Only under its canvas. |"
    library.add("faq", f"| 1. | Where is the fuel kept? |\n| --- | --- |\n| | In the shed. |\n\n{asked}")
    assert "under its canvas" in library.ask("can the generator run in the rain").answer


def test_a_faqs_contents_are_no_answer(library):
    library.add("faq", "1. Where is the fuel kept?\n\n2. Can the generator run in the rain?\n\n3. Who has the key?")
    assert library.ask("can the generator run in the rain").status == "unclear"


def test_the_end_of_a_series_is_no_value(library, monkeypatch):
    library.add("puffins", "Puffins eat sand eels, herring, sprats, and small squid.")
    monkeypatch.setattr(Reader, "generate", lambda *_: Decoded("sprats, and small squid", np.zeros(2), np.ones(1)))
    assert "sand eels" in library.ask("What is the diet of a puffin?").answer


def test_decisions_are_gathered_from_the_whole_document(library):
    decided = ["to replace the jetty lights", "to raise the bunkhouse fee", "to close the cliff path in May"]
    talk = " ".join(f"The warden showed {thing}." for thing in GEAR[:8])
    items = (f"## Item {n}\n\n{talk}\n\nThe committee decided {own}.\n\n" for n, own in enumerate(decided, 1))
    library.add("minutes", "".join(items))
    answer = library.ask("what was decided").answer
    assert all(own in answer for own in decided)
