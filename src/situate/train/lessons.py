"""What the reader is shown of a question: a passage with its evidence, if it has any, and the near misses."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from situate.answer import prompts
from situate.exchange.question_sets import Question, QuestionSet
from situate.models.reader import DECLINE, QUOTE
from situate.models.reranker import Judge
from situate.records import Passage
from situate.text.language import both_english
from situate.text.passages import in_context
from situate.train.examples import Example, Source, hold_out, sources
from situate.train.groups import Marks, marks_of, positive
from situate.train.options import Options
from situate.train.rewording import reworder

CHECKED = 4  # held-out questions of each set
WHOLE = 1000  # characters: a document so short, and with no spans, is one passage
ASKED, ALIKE = 3, 1  # passages that the reranker chooses from: by the question's terms, and by those of its evidence
CUT = 0.35  # the share of lessons that also show the passage without its evidence
TRIMMED = 0.3  # and of passages that lose other sentences, so that a gap in the text tells nothing
STRAY = 0.12  # the share of questions that are given a history on another subject
LONGEST_ANSWER = 12  # words
POLAR = (["yes"], ["no"])

Asked = list[tuple[Source, Example]]  # one question, in each document that it bears on


class Shown(NamedTuple):
    text: str
    answers: bool
    marks: Marks | None = None


class Lesson(NamedTuple):
    shown: list[Shown]
    answer: str | None  # what to write, where the set tells


class Course:
    """A set's questions. A lesson is made when it is due, so that training starts at once."""

    def __init__(self, data: QuestionSet, options: Options, reranker: Judge) -> None:
        spanned = any(question.evidence for question in data.questions)
        self._sources = sources(data, options.passage_size if spanned else WHOLE)
        self._reranker, self._reword, self._seed = reranker, reworder(data.questions), options.seed
        self._evidence: dict[str, list[str]] = defaultdict(list)  # of each question's text, in any document
        asked: dict[str, Asked] = defaultdict(list)
        for source in self._sources:
            for example in (*source.examples, *source.unanswered):
                if both_english(example.question.text, source.passages[0].text, source.language):
                    asked[example.question.id].append((source, example))
                    self._evidence[example.question.text] += [source.contents[n] for n in example.positives[:1]]
        answers = [question.fields.get("answers") for question in data.questions]
        self._has_short_answers = any(own and own not in POLAR for own in answers)
        held_out = {source.doc for source in hold_out(self._sources, options.seed)[1]}
        order = random.Random(options.seed).sample(list(asked.values()), len(asked))
        self.training = [own for own in order if own[0][0].doc not in held_out][: options.questions]
        self.held_out = [own for own in order if own[0][0].doc in held_out][:CHECKED]

    def lesson(self, asked: Asked) -> Lesson:
        source, example = asked[0]
        question = example.question
        rng = random.Random(f"{self._seed} {question.id} reader")
        others = [own.question.text for own in source.examples if not own.touched & example.touched]
        history = question.history or ([rng.choice(others)] if others and rng.random() < STRAY else [])
        tail = prompts.asked(self._reword(question, rng), history, question.choices)
        found = [(own, positive(own, case, rng), case) for own, case in asked if case.positives]
        shown = [_with_evidence(*own, tail, rng) for own in found]
        if len(found) == 1 and rng.random() < CUT and (cut := _without_evidence(*found[0], tail)):
            shown.append(cut)
        misses = self._near_misses(source, example, rng)[: 2 if not found or rng.random() < 0.15 else 1]
        shown += [Shown(_prompt(own, passage, tail).text, False) for own, passage in misses]
        return Lesson(shown, self._answer(question, [passage.text for _, passage, _ in found]) if found else None)

    def _near_misses(self, source: Source, example: Example, rng: random.Random) -> list[tuple[Source, Passage]]:
        """The hardest first. Terms stand in for vectors: a question's own, and those of the evidence that it finds."""
        question = example.question
        text = " ".join([*question.history[-1:], question.text])
        answers = [] if example.answers in POLAR else example.answers
        free = [
            n for n, own in enumerate(source.passages) if n not in example.touched and not _holds(own.text, answers)
        ]
        if not free:
            other = rng.choice(self._sources)
            unrelated = not question.relevant.get(other.doc) and other is not source and rng.random() < 0.2
            return [(other, rng.choice(other.passages))] * unrelated
        evidence = [source.contents[n] for n in example.positives] or self._evidence[question.text] or [text]
        chosen: list[int] = []
        for wanted, count in ((rng.choice(evidence), ALIKE + (not example.positives)), (text, ASKED)):
            order = np.argsort(-source.matches(wanted)[free], kind="stable")
            chosen += [free[at] for at in order if free[at] not in chosen][:count]
        passages = [source.passages[number] for number in chosen]
        if len(passages) > 1:
            judged = self._reranker.judge(text, [in_context(source.title, passage) for passage in passages])
            passages = [passages[at] for at in np.argsort([rng.gauss(-own.logit, 0.5) for own in judged])]
        return [(source, passage) for passage in passages]

    def _answer(self, question: Question, texts: Sequence[str]) -> str | None:
        """A yes, a no, a choice, or the first gold answer that is short and is quoted from the evidence."""
        answers = question.fields.get("answers") or []
        if question.choices or answers in POLAR:
            return question.fields["label"] if question.choices else answers[0]
        whole = 0.8 * sum(
            span.end - span.start for span in question.evidence
        )  # a copy of the evidence is no short form
        short = (answer.strip().rstrip(".") for answer in answers)
        short = (own for own in short if 0 < len(own.split()) <= LONGEST_ANSWER and len(own) < max(whole, 40))
        quoted = next((answer for answer in short if _holds(" ".join(texts), [answer])), None)
        if quoted and quoted.startswith(DECLINE[:2]):
            return None
        return quoted or (QUOTE if self._has_short_answers else None)


def _with_evidence(source: Source, passage: Passage, example: Example, tail: str, rng: random.Random) -> Shown:
    shift = _prompt(source, passage, tail).shift
    marks = marks_of(passage, example, source.language, shift) if example.question.evidence else None
    if marks and not any(held for _, held in marks.sentences):
        marks = None
    if marks and rng.random() < TRIMMED:
        dropped = [span for span, held in marks.sentences if not held and rng.random() < 0.5]
        marks = marks._replace(sentences=[own for own in marks.sentences if own[0] not in dropped])
        passage = _blanked(passage, dropped, shift)
    return Shown(_prompt(source, passage, tail).text, True, marks)


def _without_evidence(source: Source, passage: Passage, example: Example, tail: str) -> Shown | None:
    """The nearest miss of all, where the spans say what to cut and enough is left."""
    marks = marks_of(passage, example, source.language, 0) if example.question.evidence else None
    if not marks or any(a <= passage.start and passage.end <= b for a, b in example.spans):
        return None
    touched = [(a, b) for (a, b), _ in marks.sentences if any(a < end and start < b for start, end in marks.spans)]
    left = _blanked(passage, touched, 0)
    if len(left.text.split()) < 10 or (example.answers not in POLAR and _holds(left.text, example.answers)):
        return None
    return Shown(_prompt(source, left, tail).text, False)


def _blanked(passage: Passage, spans: Sequence[tuple[int, int]], shift: int) -> Passage:
    text, at = passage.text, passage.start + shift
    for start, end in spans:
        text = text[: start - at] + " " * (end - start) + text[end - at :]
    return replace(passage, text=text)


def _prompt(source: Source, passage: Passage, tail: str) -> prompts.Prompt:
    before = (own for own in reversed(source.passages) if own.start < passage.start)
    return prompts.prompt(source.title, passage, before, tail)


def _holds(text: str, answers: Sequence[str]) -> bool:
    plain = " ".join(text.split()).casefold()
    return any(" ".join(answer.split()).casefold() in plain for answer in answers)
