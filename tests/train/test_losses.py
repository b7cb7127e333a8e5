import random
import re

import numpy as np
import pytest
import torch

from situate.exchange.question_sets import Question, QuestionSet, Span
from situate.records import Document
from situate.train import losses, showing
from situate.train.lessons import lessons_of
from situate.train.options import Options
from situate.train.rewording import reworder

POSITIVE = torch.tensor([[True, False, False]])


def test_the_margin_loss_is_torchs_triplet_loss():
    torch.manual_seed(0)
    question, passages = torch.randn(1, 8), torch.randn(3, 8)
    cosines = torch.cosine_similarity(question, passages)[None]
    oracle = torch.nn.functional.triplet_margin_with_distance_loss(
        question.expand(2, 8), passages[:1].expand(2, 8), passages[1:], margin=0.9,
        distance_function=lambda a, b: 1 - torch.cosine_similarity(a, b),
    )  # fmt: skip
    assert float(losses.margin_loss(cosines, POSITIVE, ~POSITIVE, 0.9)) == pytest.approx(float(oracle)) != 0


def test_the_softmax_loss_is_cross_entropy():
    scores = torch.tensor([[1.0, 3.0, -2.0]])
    oracle = torch.nn.functional.cross_entropy(scores, torch.tensor([0]))
    assert float(losses.softmax_loss(scores, POSITIVE, ~POSITIVE)) == pytest.approx(float(oracle))


def test_alignment_is_zero_on_the_rationale_and_rises_as_mass_leaves_it():
    rationale, content = torch.tensor([[0, 1.0, 0.5, 0]]), torch.tensor([[0, 1.0, 1, 1]])
    on, off = torch.tensor([[0.7, 0.2, 0.1, 0]]), torch.tensor([[0.7, 0.1, 0.05, 0.15]])
    assert float(losses.alignment_loss(on, rationale, content)) == pytest.approx(0, abs=1e-6)
    assert float(losses.alignment_loss(off, rationale, content)) == pytest.approx(np.log(2))


def test_the_rationale_weighs_parts_of_speech_inside_the_span():
    text = "Later the pain fell by 12 ."
    offsets = np.array([(0, 5), (6, 9), (10, 14), (15, 19), (20, 22), (23, 25), (26, 27)])
    assert losses.rationale(text, offsets, [(6, 27)]) == pytest.approx([0, 0.2, 1, 1, 0.3, 0.7, 0])


def test_a_passage_of_a_lesson_answers_only_with_its_evidence_and_no_held_out_one_is_trained_on():
    texts = {str(d): " ".join(f"Patient {d}{n:02} slept in bed B{d}{n:02}." for n in range(60)) for d in range(3)}
    questions = []
    for doc, text in texts.items():
        for n in range(0, 60, 8):
            span = Span(doc, start := text.index(f"Patient {doc}{n:02}"), text.index(".", start) + 1)
            known = {"evidence": (span,), "relevant": {doc: 1}, "fields": {"answers": [f"B{doc}{n:02}"]}}
            questions.append(Question(f"{doc}{n}", f"Where did patient {doc}{n:02} sleep? {doc}{n:02}", **known))
    data = QuestionSet({doc: Document(text) for doc, text in texts.items()}, tuple(questions))
    training, held_out = lessons_of(data, Options())
    assert held_out and {own.source.doc for own in training}.isdisjoint(own.source.doc for own in held_out)

    cut, rng = 0, random.Random(0)
    for lesson in (showing.drawn(own, 2, rng) for own in training):
        first, *others = lesson.shown
        assert first.answers and others and all(own.answers == (lesson.answer in own.text) for own in lesson.shown)
        ((start, end),) = (span for span, held in first.marks.sentences.items() if held)
        assert lesson.answer in first.text[start + first.shift : end + first.shift]
        cut += any({*re.findall(r"B\d+", own.text)} & {*re.findall(r"B\d+", first.text)} for own in others)
    assert cut


def test_a_template_is_poured_into_other_frames():
    questions = [Question("", f"As to O{n}, how does it differ between D{n} and R{n}?") for n in range(30)]
    reword, rng = reworder(questions), random.Random(0)
    wordings = {reword(questions[0], rng) for _ in range(40)}
    assert len(wordings) > 6 and all("o0" in text.lower() and "d0" in text.lower() for text in wordings)
