"""What the reranker is shown of a question: a passage with its evidence, if it has any, and the near misses."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from situate.exchange.question_sets import QuestionSet
from situate.models import window
from situate.models.encoder import Encoder
from situate.records import Passage
from situate.search import scoring
from situate.text.passages import in_context
from situate.text.sentences import statements
from situate.text.terms import terms
from situate.train import losses
from situate.train.examples import Example, Source, hold_out, sources
from situate.train.options import Options
from situate.train.rewording import reworder
from situate.train.runs import runs, windows_of

BANDS = ((0, 2), (2, 6), (6, 20))  # a negative is drawn from each of these stretches of the first stage's ranks
CHECKED = 12  # held-out questions of each set
TITLED = 0.25  # the share of untitled documents whose first line stands in as a title: users' files often have one

Span = tuple[int, int]


class Marks(NamedTuple):
    """What is known of the evidence within a positive, in the offsets of the text that the reranker reads."""

    sentences: list[tuple[Span, bool]]
    spans: list[Span]
    phrases: list[Span]


@dataclass(frozen=True)
class Group:
    question: str
    texts: list[str]
    answered: bool  # by the first text, and no other
    marks: Marks | None = None


def groups(data: QuestionSet, options: Options, encoder: Encoder) -> tuple[list[Group], list[Group]]:
    """Groups to train on, for at most `options.questions`, and to check on."""
    found, reword = sources(data, options.passage_size), reworder(data.questions)

    def draw(part: Sequence[Source], count: int, subjective: bool) -> Iterator[Group]:
        asked = [(n, example) for n, source in enumerate(part) for example in (*source.examples, *source.unanswered)]
        chosen = sorted(random.Random(options.seed).sample(asked, min(count, len(asked))), key=lambda item: item[0])
        stage = None
        for number, example in chosen:
            source, rng = part[number], random.Random(f"{options.seed} {example.question.id}")
            stage = stage if stage and stage.source is source else _FirstStage(source, encoder, options.seed)
            question = reword(example.question, rng)
            ranked = stage.most_subjective() if subjective else stage.ranked(question)
            free = [n for n in ranked if n not in example.touched]
            yield _group(source, example, question, free, rng.choice(found), options.against, rng)

    training, held_out = hold_out(found, options.seed)
    subjective = options.negatives == "subjective"
    return list(draw(training, options.questions, subjective)), list(draw(held_out, CHECKED, False))


class _FirstStage:
    """Search's first stage, on the stretches of a document that the encoder trains on."""

    def __init__(self, source: Source, encoder: Encoder, seed: int) -> None:
        self.source, self._encoder, self._stretches = source, encoder, runs(source, seed)
        self._numbers = np.array([number for stretch in self._stretches for number in stretch])
        self._vectors: np.ndarray | None = None

    def ranked(self, question: str) -> list[int]:
        if self._vectors is None:
            windows = windows_of(self.source, self._stretches, self._encoder.reach)
            self._vectors = np.array(list(self._encoder.passages(windows)))
        cosines = self._vectors @ next(self._encoder.passages([window.alone(question)]))
        matches = self.source.matches(question)[self._numbers]
        scores = scoring.VECTOR * cosines + 0.3 * scoring.TERMS * matches / max(matches.max(), 1e-9)
        return self._numbers[np.argsort(-scores, kind="stable")].tolist()

    def most_subjective(self) -> list[int]:
        contents = self.source.contents
        return sorted(range(len(contents)), key=lambda number: -losses.subjectivity(contents[number]))


def _group(
    source: Source, example: Example, question: str, free: list[int], other: Source, against: int, rng: random.Random
) -> Group:
    title = source.title or (source.passages[0].text.partition("\n")[0] if rng.random() < TITLED else "")
    bands = BANDS if against > 1 else ((0, losses.HARD),)
    drawn = [rng.choice(free[first:last]) for first, last in bands if free[first:last]][:against]
    texts = [in_context(title, source.passages[number]) for number in drawn]
    if not texts and other is not source:
        texts = [in_context(other.title, rng.choice(other.passages))]
    if not example.positives:
        return Group(question, texts, False)
    passage = positive(source, example, rng)
    text = in_context(title, passage)
    return Group(question, [text, *texts], True, marks_of(passage, example, source.language, len(text) - passage.end))


def positive(source: Source, example: Example, rng: random.Random) -> Passage:
    """Where the evidence is a whole section, the passage in it with most of the answer's and the question's words."""
    passages = [source.passages[number] for number in example.positives]
    answers = " ".join(example.answers)
    if not answers or not any(_is_inside(passage, example.spans) for passage in passages):
        return rng.choice(passages)
    asked, answering = (set(terms(text, source.language)) for text in (example.question.text, answers))

    def merit(number: int) -> int:
        return 2 * len(answering & source.counts[number].keys()) + len(asked & source.counts[number].keys())

    return source.passages[max(example.positives, key=merit)]


def marks_of(passage: Passage, example: Example, language: str, shift: int) -> Marks | None:
    """Evidence that runs over the whole passage says nothing of where to look, unless the answer is quoted from it."""
    spans = [(max(a, passage.start), min(b, passage.end)) for a, b in example.spans]
    spans = [(start, end) for start, end in spans if start < end]
    own = [(passage.start + a, passage.start + b) for a, b in statements(passage.text, language)]
    phrases = [phrase for phrase in _quoted(passage, example.answers) if _shared(phrase, spans)]
    if _is_inside(passage, example.spans) and example.answers and len(own) > 1:
        spans = phrases
    if not spans:
        return None

    def moved(found: Sequence[Span]) -> list[Span]:
        return [(start + shift, end + shift) for start, end in found]

    held = [any(2 * _shared(span, [s]) >= min(s[1] - s[0], span[1] - span[0]) for span in spans) for s in own]
    phrases = [phrase for phrase in phrases if not any(2 * _shared(s, [phrase]) > 1.6 * (s[1] - s[0]) for s in own)]
    return Marks(list(zip(moved(own), held, strict=True)), moved(spans), moved(phrases))


def _quoted(passage: Passage, answers: Sequence[str]) -> Iterator[Span]:
    for answer in filter(None, (answer.strip(" .").lower() for answer in answers)):
        if answer not in ("yes", "no") and (found := re.search(rf"(?i)(?<!\w){re.escape(answer)}", passage.text)):
            yield passage.start + found.start(), passage.start + found.end()


def _is_inside(passage: Passage, spans: Sequence[Span]) -> bool:
    return any(start <= passage.start and passage.end <= end for start, end in spans)


def _shared(span: Span, others: Sequence[Span]) -> int:
    return sum(max(min(span[1], end) - max(span[0], start), 0) for start, end in others)
