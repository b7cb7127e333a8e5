"""How often `search` and `ask` are right, with their defaults."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from benchmarks.samples import DEV, POLAR, drawn, is_right, is_shown, is_sound, percent, polarity, whole
from situate import Answer
from situate.evaluate.answers import golds, unanswerable
from situate.evaluate.highlights import plausibility
from situate.evaluate.retrieval import found
from situate.exchange.question_sets import Question

QUESTIONS, SEARCHED = 300, ("checklist", "advice-en", "advice-de", "stories", "trials", "hops")
SEARCH_COLUMNS = {"found": "found", "top1": "first hit", "marked": "marked"}
ASK_COLUMNS = {
    "precise": "right answers",
    "bare": "right values",
    "polar": "right yes or no",
    "right": "answered",
    "shown": "shown",
    "denied": 'false "not found"',
    "absent": 'true "not found"',
}
ABOUT = {
    "lay": "handbooks, terms, laws, books",
    "privacy": "privacy policies",
    "clauses": "long contracts",
    "ndas": "yes or no, on contracts",
    "checklist": "a checklist, on trial papers",
    "yesno": "yes or no, on Wikipedia",
    "absent": "Wikipedia, with gaps",
    "stories": "fairy tales",
    "outcomes": "figures in trial papers",
    "hops": "facts from two articles",
    "verdicts": "trial results, with `--choice`",
    "advice-en": "advice, in English",
    "advice-de": "advice, in German",
    "trials": "trial results",
}

Marks = Mapping[str, float]  # of one question; a measure that does not apply to it is left out


def search_table(data: Path, indexes: Path) -> Iterator[list[str]]:
    rows = defaultdict[str, list[Marks]](list)
    for name in SEARCHED:
        library, questions = whole(data / name / "dev", indexes, QUESTIONS)
        for question in (own for own in questions if own.evidence):
            hits = library.search(question.text, doc=question.scope)
            marks = {"found": found(question.evidence, hits, 2000), "top1": found(question.evidence, hits[:1], 500)}
            rows[f"`{name}`: {ABOUT[name]}"].append(marks | plausibility(question.evidence, hits))
    return _table(rows, SEARCH_COLUMNS)


def ask_table(data: Path, indexes: Path) -> Iterator[list[str]]:
    """On the questions that the decision was not fitted on. Follow-ups and languages get rows of their own too."""
    rows = defaultdict[str, list[Marks]](list)
    for name in (name for name, sample in DEV.items() if sample.scored):
        library, _, questions = drawn(DEV[name], data, indexes / name)
        polar = any(golds(question) in POLAR for question in questions)
        for question in questions:
            answer = library.ask(question.text, doc=question.scope, history=question.history, choices=question.choices)
            rows[f"`{name}`: {ABOUT[name]}"].append(marks := marked(question, answer, polar))
            if language := question.fields.get("language"):
                rows[f"`{name}`, {'in English' if language == 'en' else 'in other languages'}"].append(marks)
            if question.history:
                rows[f"`{name}`, follow-ups"].append(marks)
    return _table(rows, ASK_COLUMNS)


def marked(question: Question, answer: Answer, polar: bool) -> Marks:
    sound, denied = is_sound(question, answer), answer.status == "not_found"
    told = question.evidence or unanswerable(question) or polarity(answer)  # else nothing says which sentence is right
    marks = {"precise": sound} if answer.answer and told else {}
    if answer.answer and answer.kind == "text":
        marks["bare"] = sound
    if polar and polarity(answer) and (unanswerable(question) or golds(question) in POLAR):
        marks["polar"] = sound
    if unanswerable(question):
        return marks | {"absent": denied}
    marks |= {"right": is_right(question, answer), "denied": denied}
    return marks | ({"shown": is_shown(question, answer)} if question.evidence else {})


def _table(rows: Mapping[str, list[Marks]], columns: Mapping[str, str]) -> Iterator[list[str]]:
    yield ["set", "questions", *columns.values()]
    for name, marks in rows.items():
        yield [name, str(len(marks)), *(percent(own[key] for own in marks if key in own) for key in columns)]
