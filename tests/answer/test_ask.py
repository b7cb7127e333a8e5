"""Answers by the real reader, through the facade and the command line."""

from pathlib import Path

import numpy as np
import pytest
from reportlab.pdfgen.canvas import Canvas

from situate import Library, SituateError
from situate.answer import decision
from situate.models.reader import Decoded, Reader

TRIAL = Path(__file__).parents[2] / "examples" / "knee-trial.md"
CHOICES = ["significantly increased", "significantly decreased", "no significant difference"]


def test_the_answer_comes_first_then_its_quote_with_file_and_page(situate, tmp_path):
    file = tmp_path / "report.pdf"
    canvas = Canvas(str(file))
    for line in ("The survey began in a cold spring.", "The tallest oak measured 41 metres.", "Funding ends soon."):
        canvas.drawString(72, 500, line)
        canvas.showPage()
    canvas.save()
    result = situate("ask", "How tall was the tallest oak?", file)
    answer, *rest = result.out.splitlines()
    assert result.code == 0 and "41 metres" in answer
    assert "report.pdf, page 2" in "".join(rest) and "Funding" not in result.out


@pytest.mark.parametrize("passages", [1, 10])
def test_only_what_was_used_is_cited(situate, passages):
    answer = situate("ask", "How many people were screened?", TRIAL, "--passages", passages, "--json").json
    assert (answer["status"], answer["kind"]) == ("answered", "text") and "412" in answer["answer"]
    assert ["412 people screened" in hit["text"] for hit in answer["hits"]] == [True]


def test_no_number_is_borrowed_from_the_trial_beside(situate, tmp_path):
    other = tmp_path / "other.md"
    other.write_text("In this trial of heart failure, mortality at one year was 14%.")
    first, second = situate("ask", "What was the mortality at one year?", TRIAL, other, "--each", "--json").lines
    by_doc = {line["doc"]: line for line in (first, second)}
    assert "14" in by_doc[str(other)]["answer"]
    declined = by_doc[str(TRIAL)]
    assert (
        declined["answer"] is None and declined["reason"] and {hit["doc"] for hit in declined["hits"]} == {str(TRIAL)}
    )


def test_the_threshold_moves(library):
    question = "What was the mortality at one year?"
    assert library.ask(question, paths=TRIAL, threshold=0).status == "answered"
    assert library.ask("How many people were randomised?", threshold=1).status == "unclear"
    with pytest.raises(SituateError, match="from 0 to 1"):
        library.ask(question, threshold=2)


def test_not_found_is_kept_apart_from_unreadable(situate, tmp_path):
    broken = tmp_path / "broken.pdf"
    broken.write_bytes(b"%PDF-1.4 and no more")
    result = situate("ask", "How do black holes evaporate?", TRIAL, broken, "--json")
    assert result.code == 1 and result.json["status"] == "unreadable" and "broken.pdf" in result.json["reason"]


def test_an_unreadable_file_in_a_folder_is_only_a_warning(situate, tmp_path):
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    (tmp_path / "note.txt").write_text("The ferry leaves at dawn.")
    answer = situate("ask", "How do black holes evaporate?", tmp_path, "--json").json
    assert answer["status"] == "not_found" and "broken.pdf" in answer["warnings"][0]
    rows = situate("ask", "How do black holes evaporate?", tmp_path, "--each", "--json").lines
    assert {Path(row["doc"]).name: row["status"] for row in rows} == {
        "broken.pdf": "unreadable",
        "note.txt": "not_found",
    }


def test_the_readers_doubt_never_denies_the_evidence(library, monkeypatch):
    library.add("note", "The infection rate was 12% in the second year.")
    read = Reader.read
    monkeypatch.setattr(Reader, "read", lambda *given: [own._replace(logit=-3.0) for own in read(*given)])
    assert library.ask("What was the infection rate?", threshold=1).status == "unclear"


def test_a_cited_papers_title_is_not_this_papers_result(library, tmp_path):
    file = tmp_path / "paper.md"
    file.write_text(
        "# Sleep and mood\n\nWe studied sleep.\n\n## References\n\n1. Aspirin cuts stroke risk by 23%. 2019."
    )
    assert library.ask("By how much does aspirin cut stroke risk?", paths=file).answer is None


def test_copies_of_a_sentence_are_no_rivals(library):
    for year in range(2020, 2025):
        library.add(f"rules {year}", f"These are the rules of {year}. Bank statements must be kept for seven years.")
    assert "seven years" in library.ask("How long must bank statements be kept?").answer


def test_rival_values_are_both_quoted(library):
    library.add("abstract", "A total of 60 patients were enrolled in the trial.")
    library.add("results", "The trial enrolled fifty-six patients in all.")
    answer = library.ask("How many patients were enrolled in the trial?")
    assert answer.status == "unclear" and {hit.doc for hit in answer.hits} == {"abstract", "results"}


def test_a_figure_that_no_passage_holds_gives_way_to_the_sentence(library, monkeypatch):
    library.add("note", "The infection rate was 12% in the second year.")
    monkeypatch.setattr(Reader, "generate", lambda *_: Decoded("21%", np.zeros(2), np.ones(1)))
    answer = library.ask("What was the infection rate?")
    assert (answer.kind, answer.answer) == ("quote", "The infection rate was 12% in the second year.")


def test_the_answer_keeps_signs_that_the_reader_cannot_write(library):
    library.add("log", "The lowest temperature in January was −8.4 °C.")
    assert library.ask("What was the lowest temperature in January?").answer == "−8.4 °C"


def test_a_language_that_the_reader_lacks_gets_its_best_sentence(library):
    library.add("it", "Piove spesso. Il ponte è stato aperto nel 1931. Il mercato della città è piccolo.")
    answer = library.ask("Quando è stato aperto il ponte?")
    assert (answer.kind, answer.answer) == ("quote", "Il ponte è stato aperto nel 1931.")
    assert library.ask("Come evaporano i buchi neri?").status == "not_found"


@pytest.mark.parametrize(
    ("text", "question", "wanted"),
    [
        ("Es regnet oft. Die Brücke wurde 1931 eröffnet.", "Wann wurde die Brücke eröffnet?", "1931"),
        ("Hunde sind im Park nicht erlaubt.", "Sind Hunde im Park erlaubt?", "Nein. Hunde sind im Park nicht erlaubt."),
        (
            "Le parc est grand. Les chiens sont admis.",
            "Est-ce que les chiens sont admis ?",
            "Oui. Les chiens sont admis.",
        ),
        ("El parque es grande. El curso dura 30 días.", "¿Cuánto dura el curso?", "30 días"),
    ],
)
def test_a_short_form_is_in_the_askers_language(library, monkeypatch, text, question, wanted):
    monkeypatch.setattr(decision, "line_for", lambda *_: 0)
    library.add("note", text)
    assert library.ask(question).answer == wanted


def test_a_verdict_flips_with_the_arms(library):
    library.add("trial", "Withdrawals were significantly higher with placebo than with zinc (31% v 12%, p=0.002).")
    verdicts = [
        library.ask(f"With respect to withdrawals, what is the difference between {a} and {b}?", choices=CHOICES).answer
        for a, b in (("placebo", "zinc"), ("zinc", "placebo"))
    ]
    assert verdicts == CHOICES[:2]


def test_choices_may_be_in_any_words(situate):
    choices = ["--choice", "the pool group", "--choice", "the walkers"]
    answer = situate("ask", "Which group had less pain?", TRIAL, *choices, "--threshold", 0.7, "--json")
    assert answer.json["answer"] == "the pool group" and answer.json["hits"]


def test_a_second_hop_finds_what_the_first_passage_names(library):
    library.add("novel", "Salt and Ember is a novel that is set on Korvane Island.", {"title": "Salt and Ember"})
    library.add("island", "Korvane Island has a population of 4,310.", {"title": "Korvane Island"})
    for number in range(4):
        library.add(f"other {number}", f"Salt novel number {number} is set where the population is small.")
    answer = library.ask("What is the population of the place where the novel Salt and Ember is set?", threshold=0.6)
    assert "4,310" in answer.answer and answer.hits[0].doc == "island"


def test_the_reader_chooses_among_passages_that_differ_in_one_name(library):
    for number, boat in enumerate(["Heron", "Petrel", "Curlew", "Tern", "Skua", "Fulmar", "Gannet", "Puffin"]):
        library.add(boat, f"The ferry {boat} carries {110 + 10 * number} passengers.")
    answer = library.ask("How many passengers does the ferry Gannet carry?")
    assert "170" in answer.answer and [hit.doc for hit in answer.hits] == ["Gannet"]


def test_a_question_that_names_a_file_is_answered_from_it_or_not_at_all(library, tmp_path):
    (report := tmp_path / "harbour-survey.md").write_text("The survey ran for a year. It was funded by the port board.")
    assert "port board" in library.ask("who funded the harbour survey", paths=[TRIAL, report]).answer
    assert library.ask("who funded the knee trial", paths=[TRIAL, report]).answer is None


def test_what_is_possibly_here_comes_as_sentences_in_their_passages(library):
    answer = library.ask("How many people were randomised?", paths=TRIAL, threshold=1)
    assert (answer.status, answer.answer, len(answer.hits)) == ("unclear", None, 3)
    assert "248 were randomised" in answer.claims[0].text
    assert [(claim.cites, len(hit.highlights)) for claim, hit in zip(answer.claims, answer.hits, strict=True)] == [
        ((number,), 1) for number in range(3)
    ]


def test_a_reader_with_no_trained_head_still_answers(library):
    assert "248" in Library(library.file, reader="stock").ask("How many people were randomised?", paths=TRIAL).answer


def test_a_figure_from_a_table_is_computed_and_its_program_runs_again(library):
    library.add(
        "report", "| | 2023 | 2022 |\n| --- | --- | --- |\n| Revenue | 1,250 | 1,000 |\n| Costs | (300) | (200) |"
    )
    answer = library.ask("What was the percentage change in revenue from 2022 to 2023?")
    assert answer.kind == "computed" and float(answer.value["number"]) == 25
    assert library.ask("revenue", program=answer.program).value == answer.value
