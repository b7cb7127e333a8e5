"""Replay a language model's replies through the checks of `ask`.

`python -m benchmarks.replay DATA INDEXES` names the questions behind each count.

written/replies.jsonl is model-written. A line has a question of a `dev` split, the offsets of the sentences
that were shown, with what search made of them, the reply to that prompt, and copies of it with a planted error.
training/fit_claims.py fits on all but the last batch, which is for scoring.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

from situate import Answer, Library
from situate.answer import decision
from situate.answer.asking import Asking
from situate.answer.llm import prompting, reading, replies
from situate.answer.llm.weighing import Part, Weighing
from situate.evaluate.answers import golds, unanswerable, words
from situate.exchange.question_sets import Question, read_questions
from situate.models import roles
from situate.models.reader import Reader
from situate.search.highlights import Sentence
from situate.search.ranking import Candidate, Ranking
from situate.search.scope import Scope

REPLIES = Path(__file__).with_name("written") / "replies.jsonl"
ROWS = {
    "right replies that are withheld": ["right, withheld"],
    "planted errors that are given": ["planted, given"],
    "of those, a figure or unit that the cited sentences lack": ["planted, given: number", "planted, given: unit"],
    "of those, another row's figure": ["planted, given: row"],
}

Record = dict[str, Any]
T = TypeVar("T")


class Replayed:
    """One question, with the passages of each round."""

    def __init__(self, line: Record, question: Question, text: str, ranking: Ranking, reader: Reader) -> None:
        self.line, self.question, self.ranking, self.reader = line, question, ranking, reader
        self.rounds = [[self._candidate(text, *own) for own in one["passages"]] for one in line["rounds"]]
        self.asking, self.reply = Asking(history=question.history), line["rounds"][-1]["reply"]
        self.shown = prompting.sources(ranking, self.rounds[-1])

    def answer(self, last: Record) -> Answer:
        script = iter([*(own["reply"] for own in self.line["rounds"][:-1]), last])
        chat: Any = SimpleNamespace(reply=lambda *_: json.dumps(next(script)))
        read = reading.read(chat, self.reader, self.ranking, self.rounds[0], self.asking, lambda _: self.rounds[-1])
        return decision.decide(*read, None)

    def weighing(self, reply: Record) -> Weighing:
        parsed = replies.parse(json.dumps(reply), [own.quote.text for own in self.shown], ())
        return Weighing(self.reader, self.ranking, self.shown, parsed, self.asking)

    def parts(self, reply: Record) -> list[Part]:
        weighing = self.weighing(reply)
        return [own for own in [*weighing.parts(), weighing.short()] if own and (own.signs or own.fault)]

    def errors(self, reply: Record) -> list[Part]:
        """The parts in which it differs from the true reply."""
        true = {own.statement.text for own in self.parts(self.reply)}
        return [own for own in self.parts(reply) if own.statement.text not in true]

    @property
    def is_right(self) -> bool:
        """It has the gold yes or no, or the gold figure; else it points at the evidence."""
        question, reply = self.question, self.reply
        if unanswerable(question) or not reply["says"]:
            return False
        if reply["short"] in replies.POLAR and set(golds(question)) & set(replies.POLAR):
            return reply["short"] in golds(question)
        pointed = [self.shown[number - 1].quote.sentence for number in reply["sentences"]]
        holds = any(set(words(gold)) <= set(words(reply["words"])) for gold in golds(question))
        return holds or any(s.start < e.end and e.start < s.end for s in pointed for e in question.evidence)

    def _candidate(self, text: str, start: int, end: int, merit: float, sentences: list[Any]) -> Candidate:
        index, shelf = self.ranking.index, self.ranking.shelf
        row = min(index.passages_before(shelf.documents[0].id, start), len(shelf) - 1)
        passage = replace(shelf.passage(index, row), start=start, end=end, text=text[start:end])
        shown = [Sentence(a, b, text[a:b], chance) for a, b, chance in sentences]
        return Candidate(row, passage, merit, merit=merit, sentences=shown)


def batches() -> dict[int, list[Record]]:
    lines = [json.loads(line) for line in REPLIES.read_bytes().splitlines()]
    return {batch: [own for own in lines if own["batch"] == batch] for batch in sorted({own["batch"] for own in lines})}


def replayed(
    work: Callable[[Replayed], Iterable[T]], batch: int, data: Path, indexes: Path, reader: Reader
) -> Iterator[T]:
    lines = batches()[batch]
    for name in dict.fromkeys(line["set"] for line in lines):
        questions = {own.id: own for own in read_questions(data / name / "dev/queries.jsonl")}
        corpus = map(json.loads, (data / name / "dev/corpus.jsonl").read_bytes().splitlines())
        documents, library = {own["_id"]: own for own in corpus}, Library(indexes / f"replay-{name}.sqlite")
        for line in (line for line in lines if line["set"] == name):
            question = questions[line["id"]]
            document = documents[question.scope]
            library.add(document["_id"], text := document["text"], {"title": document.get("title", "")})

            def run(ranking: Ranking, _: object, own: tuple[Record, Question, str] = (line, question, text)) -> list[T]:
                return list(work(Replayed(*own, ranking, reader)))

            yield from library._searcher.by_terms(question.text, Scope(doc=question.scope), run, lambda _: ())


def outcomes(own: Replayed) -> Iterator[tuple[str, bool, str]]:
    """A right reply is withheld if none of its words are given. An error is given if any of them are."""
    if own.is_right:
        answer = own.answer(own.reply)
        stated = answer.answer is not None and (answer.kind == "text" or answer.answer.startswith(("Yes.", "No.")))
        yield "right, withheld", not stated, own.question.id
        yield "right, withheld or cut short", not stated or bool(answer.warnings), own.question.id
    elif unanswerable(own.question) and not own.reply["says"]:
        yield "right denial, not given", own.answer(own.reply).status != "not_found", own.question.id
    elif own.reply["says"]:
        yield "not the gold answer, given", own.answer(own.reply).kind == "text", own.question.id
    for planted in own.line["planted"]:
        answer, errors = own.answer(planted["reply"]), [part.statement.text for part in own.errors(planted["reply"])]
        lead, claims = (answer.answer or "").partition(".")[0].lower(), [claim.text for claim in answer.claims]
        given = any(text == lead or (answer.kind == "text" and text in claims) for text in errors)
        yield from ((name, given, own.question.id) for name in ("planted, given", f"planted, given: {planted['kind']}"))


def table(data: Path, indexes: Path) -> Iterator[list[str]]:
    cells = defaultdict(list)
    for batch in batches():
        found = list(replayed(outcomes, batch, data, indexes, roles.reader()))
        for row, names in ROWS.items():
            marks = [so for name, so, _ in found if name in names]
            cells[row].append(f"{sum(marks)} of {len(marks)}")
    yield ["", *(f"batch {batch}" for batch in batches())]
    yield from ([row, *own] for row, own in cells.items())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("indexes", type=Path, help="a folder to keep them in")
    parser.add_argument("--batch", type=int, action="append", help="score only this one")
    parser.add_argument("--reader")
    args = parser.parse_args()
    given = args.data, args.indexes, roles.reader(args.reader)
    for batch in args.batch or batches():
        found = list(replayed(outcomes, batch, *given))
        for name in sorted({name for name, *_ in found}):
            ids, count = [id for own, so, id in found if own == name and so], sum(own == name for own, *_ in found)
            print(f"batch {batch}  {name:<32}{len(ids):>3} of {count:<4}{' '.join(ids[:6])}")
