"""Run settings over a question set, and score every result."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from situate.errors import SituateError
from situate.evaluate import answers, highlights, jury, retrieval
from situate.evaluate.settings import Setting
from situate.evaluate.summary import Scores, Summary, summarise
from situate.evaluate.system import Response, System
from situate.exchange.question_sets import Question, QuestionSet, read_set
from situate.index.settings import Settings
from situate.models import roles
from situate.progress import bar


class Trial(NamedTuple):
    question: Question
    result: Response
    scores: dict[str, float]


@dataclass(frozen=True)
class Experiment:
    path: Path  # a BEIR folder, or a file of questions in one
    sample: int | None = None
    budget: int = retrieval.BUDGET
    faithfulness: bool = False
    jurors: Sequence[jury.Juror] = ()
    index: Path | None = None
    device: str = "cpu"

    def compare(self, settings: Sequence[Setting]) -> Iterator[tuple[Summary, list[Trial]]]:
        """Each setting in turn. What can be refused is refused before the first one runs."""
        data = read_set(self.path)
        questions = self._sampled([q for q in data.questions if q.relevant or _has_answer(q)])
        self._check(settings, questions)
        thirds = {question.line: _third(question, data) for question in questions if question.evidence}
        earlier: list[Scores] = []
        for setting in settings:
            outcomes = self._run(setting, data, _fit_for(setting, questions))
            scores: dict[str, dict[int, float]] = defaultdict(dict)
            for question, _, own in outcomes:
                for measure, value in own.items():
                    scores[measure][question.line] = value
            yield summarise(setting.name, scores, earlier, thirds), outcomes
            earlier.append(scores)

    def _sampled(self, questions: list[Question]) -> list[Question]:
        if self.sample is None or self.sample >= len(questions):
            return questions
        if self.sample < 1:
            raise SituateError(f"the sample is {self.sample}: ask for at least 1 question")
        return [questions[number] for number in sorted(random.Random(0).sample(range(len(questions)), self.sample))]

    def _check(self, settings: Sequence[Setting], questions: list[Question]) -> None:
        if self.budget < 1:
            raise SituateError(f"the budget is {self.budget}: give at least 1 character")
        if self.index and any(setting.index != settings[0].index for setting in settings):
            raise SituateError("these settings need different indexes: leave out --index, and each gets its own")
        for setting in settings:
            if not _fit_for(setting, questions):
                cure = '"answers"' if setting.mode == "ask" else '"evidence", or judgements in qrels/test.tsv'
                raise SituateError(f"no question in {self.path} can score {setting.name}: give them {cure}")
            options = Settings().changed(setting.index)
            if setting.index:
                roles.encoder(options.model, options.adapter, self.device)
            roles.reranker(setting.models.get("reranker"), self.device)
            roles.reader(setting.models.get("reader"), self.device)

    def _run(self, setting: Setting, data: QuestionSet, questions: list[Question]) -> list[Trial]:
        corpus = (self.path if self.path.is_dir() else self.path.parent) / "corpus.jsonl"
        files = sorted({str(corpus.resolve()) if document.id else doc for doc, document in data.documents.items()})
        system, outcomes = System(setting, files, self.index, self.device), []
        with bar(f"Measuring {setting.name}", len(questions)) as advance:
            for question in questions:
                try:
                    result = system.run(question, self.budget)
                except SituateError as error:
                    raise SituateError(f"the question on line {question.line}: {error}") from error
                scores = self._score(setting, data, question, result)
                outcomes.append(Trial(question, result, {name: float(value) for name, value in scores.items()}))
                advance(1)
        return outcomes

    def _score(self, setting: Setting, data: QuestionSet, question: Question, result: Response) -> dict[str, float]:
        hits, evidence, scores = result.hits, question.evidence, dict[str, float]()
        if result.answer:
            returned = result.answer.answer
            scores |= answers.of_answer(question, returned)
            if evidence and returned:
                scores["cited"] = retrieval.found(evidence, hits, self.budget)
        else:
            returned = hits[0].text if hits else None
            if result.documents is not None:
                scores |= retrieval.of_documents(result.documents, question.relevant)
            if evidence:
                scores["found"] = retrieval.found(evidence, hits, self.budget)
                scores["top1"] = retrieval.found(evidence, hits[:1], retrieval.TOP_BUDGET)
                scores |= highlights.plausibility(evidence, hits)
            if self.faithfulness and returned:
                reranker = roles.reranker(setting.models.get("reranker"), self.device)
                scores |= highlights.faithfulness(question, hits[0], data.documents[hits[0].doc].title, reranker)
        reference = [*answers.golds(question), *(data.documents[doc].text[start:end] for doc, start, end in evidence)]
        return scores | jury.verdict(self.jurors, question.text, reference, returned)


def _has_answer(question: Question) -> bool:
    return bool(answers.golds(question)) or answers.unanswerable(question)


def _fit_for(setting: Setting, questions: list[Question]) -> list[Question]:
    """The questions on which a setting can be scored. Inside one document, only evidence can score a search."""
    if setting.mode == "ask":
        return [q for q in questions if _has_answer(q) or q.evidence]
    return [q for q in questions if q.evidence or (q.relevant and not q.scope and not answers.unanswerable(q))]


def _third(question: Question, data: QuestionSet) -> int:
    """Of its document, in which the middle of the first span of evidence lies."""
    doc, start, end = question.evidence[0]
    return 3 * (start + end) // (2 * len(data.documents[doc].text))
