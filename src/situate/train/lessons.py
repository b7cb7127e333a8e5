"""Each question, with the passages that hold its evidence and those that might be taken for them."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from situate.exchange.question_sets import Question, QuestionSet
from situate.models.reader import QUOTE
from situate.records import Passage
from situate.text.language import READ, languages_of
from situate.text.terms import terms
from situate.train.examples import Example, Source, hold_out, sources
from situate.train.marks import is_inside
from situate.train.options import Options
from situate.train.rewording import reworder

CHECKED = 12  # held-out questions of each set
WHOLE = 1000  # characters: a document so short, and with no spans, is one passage
ASKED, ALIKE = 40, 6  # near misses that are found by the question's terms, and by those of its evidence
ELSEWHERE = 3  # and those from other documents
STRANGER = 0.3  # the share of lessons with no near miss that get a passage on another subject
POSITIVES = 3  # of one document, at most
LONGEST_ANSWER = 12  # words
POLAR = (["yes"], ["no"])

Asked = list[tuple[Source, Example]]  # one question, in each document that it bears on


class Place(NamedTuple):
    source: Source
    number: int

    @property
    def passage(self) -> Passage:
        return self.source.passages[self.number]


@dataclass
class Lesson:
    question: Question
    reword: Callable[[Question, random.Random], str]
    source: Source
    found: list[tuple[Example, list[Place]]]  # in each document that the answer needs; any one of its places will do
    misses: list[Place]  # the hardest first
    answer: str | None  # what to write, where the set tells
    readable: bool  # it is in the reader's languages


def lessons_of(data: QuestionSet, options: Options) -> tuple[list[Lesson], list[Lesson]]:
    """Those to train on, for at most `options.questions`, and those to check on."""
    course = _Course(data, options)
    held_out = hold_out(course.sources, options.seed)[1]
    order = random.Random(options.seed).sample(list(course.asked.values()), len(course.asked))
    training = [own for own in order if own[0][0] not in held_out][: options.questions]
    checked = [own for own in order if own[0][0] in held_out][:CHECKED]
    return course.lessons(training), course.lessons(checked)


def holds(text: str, answers: Sequence[str]) -> bool:
    """Whether it has the very words of an answer."""
    plain = " ".join(text.split()).casefold()
    return answers not in POLAR and any(" ".join(answer.split()).casefold() in plain for answer in answers)


class _Course:
    def __init__(self, data: QuestionSet, options: Options) -> None:
        spanned = any(question.evidence for question in data.questions)
        self.sources = sources(data, options.passage_size if spanned else WHOLE)
        self.asked: dict[str, Asked] = defaultdict(list)
        self._evidence: dict[str, list[str]] = defaultdict(list)  # of each question's text, in any document
        for source in self.sources:
            for example in (*source.examples, *source.unanswered):
                self.asked[example.question.id].append((source, example))
                self._evidence[example.question.text] += [source.contents[n] for n in example.positives[:1]]
        self._places = [Place(source, n) for source in self.sources for n in range(len(source.passages))]
        self._all = Source("", "", self.sources[0].language, [place.passage for place in self._places], ())
        self._options, self._reword = options, reworder(data.questions)
        kinds = {own in POLAR for question in data.questions if (own := question.fields.get("answers"))}
        self._answers_all = len(kinds) == 2  # in such a set, a question with no answer given takes a whole sentence

    def lessons(self, asked: Iterable[Asked]) -> list[Lesson]:
        return [own for own in map(self._lesson, asked) if own.found or own.misses]

    def _lesson(self, asked: Asked) -> Lesson:
        source, example = asked[0]
        question = example.question
        rng = random.Random(f"{self._options.seed} {question.id}")
        found = [(case, _positives(own, case, rng)) for own, case in asked if case.positives]
        misses = [place for place in self._near(source, example, rng) if not holds(place.passage.text, example.answers)]
        if not misses and rng.random() < STRANGER:
            misses = _of_other_documents([rng.choice(self._places)], source, question)
        texts = [place.passage.text for _, places in found for place in places]
        readable = {*languages_of(question.text, source.passages[0].text, source.language)} <= READ.keys()
        return Lesson(question, self._reword, source, found, misses, self._answer(question, texts), readable)

    def _near(self, source: Source, example: Example, rng: random.Random) -> list[Place]:
        """Terms stand in for vectors. A question that has no `scope` is asked of the other documents too."""
        question = example.question
        text = " ".join([*question.history[-1:], question.text])
        evidence = [source.contents[n] for n in example.positives] or self._evidence[question.text] or [text]
        if self._options.negatives == "subjective":
            from situate.train.losses import subjectivity

            numbers = _best(np.array(list(map(subjectivity, source.contents))), ASKED)
        else:
            asked, alike = _best(source.matches(text), ASKED), _best(source.matches(rng.choice(evidence)), ALIKE)
            numbers = [*asked[:2], *alike[:2], *asked[2:ALIKE], *alike[2:], *asked[ALIKE:]]
        near = [Place(source, number) for number in dict.fromkeys(numbers) if number not in example.touched]
        if not question.scope:
            best = (self._places[number] for number in _best(self._all.matches(text), ASKED))
            near[2:2] = _of_other_documents(best, source, question)[:ELSEWHERE]
        return near

    def _answer(self, question: Question, texts: Sequence[str]) -> str | None:
        """A yes, a no, a choice, or the first gold answer that is short and is quoted from the evidence."""
        answers = question.fields.get("answers") or []
        if not texts:
            return None
        if question.choices or answers in POLAR:
            return question.fields.get("label") if question.choices else answers[0]
        longest = max(0.8 * sum(span.end - span.start for span in question.evidence), 40)  # a copy is no short form
        short = (answer.strip().rstrip(".") for answer in answers)
        short = (own for own in short if 0 < len(own.split()) <= LONGEST_ANSWER and len(own) < longest)
        quoted = next((own for own in short if any(holds(text, [own]) for text in texts)), None)
        return quoted or (QUOTE if self._answers_all else None)


def _positives(source: Source, example: Example, rng: random.Random) -> list[Place]:
    """Those with the answer's words. Of a whole section, the one with most of the answer's and the question's terms."""
    places = [Place(source, number) for number in example.positives]
    places = [place for place in places if holds(place.passage.text, example.answers)] or places
    if not example.answers or not any(is_inside(place.passage, example.spans) for place in places):
        return rng.sample(places, min(len(places), POSITIVES))
    asked, answering = (set(terms(own, source.language)) for own in (example.question.text, " ".join(example.answers)))

    def merit(place: Place) -> int:
        held = set(terms(place.passage.text, source.language))
        return 2 * len(answering & held) + len(asked & held)

    return [max(places, key=merit)]


def _of_other_documents(places: Iterable[Place], source: Source, question: Question) -> list[Place]:
    return [own for own in places if own.source is not source and not question.relevant.get(own.source.doc)]


def _best(scores: np.ndarray, count: int) -> list[int]:
    return np.argsort(-scores, kind="stable")[:count].tolist()
