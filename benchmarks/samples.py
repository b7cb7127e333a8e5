"""The questions that the decision of `ask` is fitted on, those that it is scored on, and how an answer is marked."""

import json
import random
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from situate import Answer, Library
from situate.evaluate.answers import golds, unanswerable, words
from situate.evaluate.retrieval import found
from situate.exchange.question_sets import Question, read_questions, read_set
from situate.text.language import said_yes

POLAR = (["yes"], ["no"])
SCREEN = 1500  # characters of quotes that an asker reads


class Sample(NamedTuple):
    file: str
    fitted: int
    scored: int  # the next ones
    takes: Callable[[Mapping[str, Any]], bool] = lambda fields: True


class Drawn(NamedTuple):
    library: Library  # of the documents that are asked
    fitted: list[Question]
    scored: list[Question]


DEV = {
    "lay": Sample("lay/dev/queries.jsonl", 0, 300),
    "privacy": Sample("privacy/dev/queries.jsonl", 0, 99),
    "clauses": Sample("clauses/dev/queries.jsonl", 100, 100),
    "ndas": Sample("ndas/dev/queries.jsonl", 100, 100),
    "checklist": Sample("checklist/dev/queries.jsonl", 100, 100),
    "yesno": Sample("yesno/dev/queries.jsonl", 60, 80),
    "absent": Sample("absent/dev/queries.jsonl", 60, 60),
    "stories": Sample("stories/dev/queries.jsonl", 40, 40),
    "outcomes": Sample("outcomes/dev/queries.jsonl", 0, 50, lambda fields: fields["scope"][-1] in "0123"),
    "hops": Sample("hops/dev/queries.jsonl", 40, 40),
    "advice-de": Sample("advice-de/dev/queries.jsonl", 40, 0),
    "verdicts": Sample("trials/dev/verdicts.jsonl", 100, 80),
}


def drawn(sample: Sample, data: Path, folder: Path) -> Drawn:
    """The sample's documents and their index are kept in `folder`."""
    questions = read_questions(file := data / sample.file)
    questions = [own for own in random.Random(0).sample(questions, len(questions)) if sample.takes(own.fields)]
    questions = questions[: sample.fitted + sample.scored]
    if not (corpus := folder / "corpus.jsonl").exists():
        docs = {own.scope for own in questions} | {span.doc for own in questions for span in own.evidence}
        lines = file.with_name(corpus.name).read_bytes().splitlines(True)
        folder.mkdir(parents=True, exist_ok=True)
        corpus.write_bytes(b"".join(line for line in lines if json.loads(line)["_id"] in docs))
    library = Library(folder / "index.sqlite")
    library.index(corpus)
    return Drawn(library, questions[: sample.fitted], questions[sample.fitted :])


def whole(folder: Path, indexes: Path, count: int | None) -> tuple[Library, list[Question]]:
    """A library of a set's corpus, and a sample of its questions. A smaller sample is part of a larger one."""
    questions = read_set(folder).questions
    library = Library(indexes / f"{folder.parent.name}-{folder.name}.sqlite")
    library.index(folder / "corpus.jsonl")
    return library, random.Random(0).sample(questions, len(questions))[:count]


def percent(marks: Iterable[float]) -> str:
    return f"{100 * fmean(own):.0f}" if (own := list(marks)) else ""


def polarity(answer: Answer) -> str | None:
    return {True: "yes", False: "no", None: None}[said_yes(answer.answer or "")]


def is_right(question: Question, answer: Answer) -> bool:
    """It is the gold yes, no or choice, or has 70% of a gold answer's words. With no gold, it rests on the evidence."""
    if unanswerable(question) or not answer.answer:
        return False
    if golds(question) in POLAR or question.choices:
        return [answer.answer if question.choices else polarity(answer)] == golds(question)
    if golds(question):
        return any(_holds(answer.answer, gold) for gold in golds(question))
    return _rests_on_evidence(question, answer)


def is_sound(question: Question, answer: Answer) -> bool:
    """It is right, or gives the evidence and states nothing false."""
    if is_right(question, answer) or unanswerable(question) or question.choices or not answer.answer:
        return is_right(question, answer)
    if golds(question) in POLAR and polarity(answer):
        return False
    part = answer.kind != "text" or not golds(question) or any(_holds(g, answer.answer) for g in golds(question))
    return part and _rests_on_evidence(question, answer)


def is_shown(question: Question, answer: Answer) -> bool:
    seen = is_right(question, answer) or found(question.evidence, answer.hits, SCREEN)
    return seen and answer.status != "not_found"


def _holds(text: str, gold: str) -> bool:
    wanted = Counter(words(gold))
    return (Counter(words(text)) & wanted).total() >= 0.7 * max(wanted.total(), 1)


def _rests_on_evidence(question: Question, answer: Answer) -> bool:
    """Its first quote holds the evidence, and a third of its words are the evidence's."""
    spans = ((hit, span) for hit in answer.hits for span in question.evidence if span.doc == hit.doc)
    gold = {w for hit, e in spans for w in words(hit.text[max(e.start - hit.start, 0) : max(e.end - hit.start, 0)])}
    said = words(answer.answer or "")
    return found(question.evidence, answer.hits[:1], 500) and 3 * sum(w in gold for w in said) >= max(len(said), 1)
