"""Question sets as passages, with the ones that hold each question's evidence."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from situate.exchange.question_sets import Question, QuestionSet
from situate.records import Passage
from situate.search import bm25
from situate.text import passages as splitting
from situate.text.language import detect
from situate.text.terms import terms


@dataclass(frozen=True)
class Example:
    question: Question
    spans: tuple[tuple[int, int], ...]  # the evidence in this document
    positives: tuple[int, ...]  # passages that hold enough of a span
    touched: frozenset[int]  # passages that hold any of one: never negatives

    @property
    def answers(self) -> list[str]:
        return self.question.fields.get("answers") or []


@dataclass(frozen=True, eq=False)
class Source:
    """One document, the questions whose evidence it holds, and those that it is known not to answer."""

    doc: str
    title: str
    language: str
    passages: Sequence[Passage]
    examples: Sequence[Example]
    unanswered: Sequence[Example] = ()

    @cached_property
    def contents(self) -> list[str]:
        return [splitting.content(passage) for passage in self.passages]

    @cached_property
    def headings(self) -> list[str]:
        return [splitting.heading(self.title, passage) for passage in self.passages]

    def matches(self, question: str) -> np.ndarray:
        """Each passage's BM25 score within the document."""
        postings, lengths = self._index
        held = sorted(postings.keys() & terms(question, self.language))
        return bm25.scores((tuple(np.array(postings[term]).T) for term in held), lengths)

    @cached_property
    def _index(self) -> tuple[dict[str, list[tuple[int, int]]], np.ndarray]:
        postings, counts = defaultdict(list), [Counter(terms(text, self.language)) for text in self.contents]
        for number, own in enumerate(counts):
            for term, count in own.items():
                postings[term].append((number, count))
        return postings, np.array([own.total() for own in counts])


def sources(data: QuestionSet, size: int = splitting.SIZE) -> list[Source]:
    """A question with judgements and no spans has the whole of each relevant document as its evidence."""
    asked: dict[str, list[Question]] = defaultdict(list)
    for question in data.questions:
        if question.scope and question.fields.get("expect") == {"refuse": True}:
            asked[question.scope].append(question)
        for doc, grade in question.relevant.items():
            if grade > 0 and doc in data.documents:
                asked[doc].append(question)
    found = []
    for doc, questions in asked.items():
        document = data.documents[doc]
        language = detect(document.text)
        passages = splitting.split(document, language, size)
        examples = [_example(q, doc, passages, len(document.text)) for q in questions if q.relevant.get(doc)]
        examples = [example for example in examples if example.positives]
        unanswered = [Example(q, (), (), frozenset()) for q in questions if not q.relevant.get(doc)]
        if passages and (examples or unanswered):
            found.append(Source(doc, document.title, language, passages, examples, unanswered))
    return found


def hold_out(found: Sequence[Source], seed: int) -> tuple[list[Source], list[Source]]:
    """Documents to train on, and a twentieth of them to check on."""
    shuffled = random.Random(seed).sample(found, len(found))
    cut = max(1, len(found) // 20) if len(found) > 1 else 0
    return shuffled[cut:], shuffled[:cut]


def _example(question: Question, doc: str, passages: Sequence[Passage], length: int) -> Example:
    spans = tuple((span.start, span.end) for span in question.evidence if span.doc == doc) or ((0, length),)
    positives, touched = set(), set()
    for start, end in spans:
        for number, passage in enumerate(passages):
            if (shared := min(end, passage.end) - max(start, passage.start)) > 0:
                touched.add(number)
                if shared >= min(end - start, len(passage.text), 400) / 2:
                    positives.add(number)
    return Example(question, spans, tuple(sorted(positives)), frozenset(touched))
