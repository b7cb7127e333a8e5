"""Print a table of docs/results.md.

Run `python -m benchmarks.quality search|ask DATA INDEXES`. Both run with their defaults.
"""

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks.samples import POLAR, SAMPLES, is_right, is_shown, is_sound, opened, polarity, whole
from situate.evaluate.answers import golds, unanswerable
from situate.evaluate.highlights import plausibility
from situate.evaluate.retrieval import found

QUESTIONS, SEARCHED = 300, ("checklist", "advice-en", "advice-de", "stories", "trials", "hops")


def searched(data, indexes, models):
    for name in SEARCHED:
        library, questions = whole(data / name / "dev", indexes, QUESTIONS, **models)
        for question in (own for own in questions if own.evidence):
            hits = library.search(question.text, doc=question.scope)
            marks = {"found": found(question.evidence, hits, 2000), "top1": found(question.evidence, hits[:1], 500)}
            yield name, marks | plausibility(question.evidence, hits)


def asked(data, indexes, models):
    """On the questions that the decision was not fitted on. Follow-ups and languages get rows of their own too."""
    for name in (name for name, sample in SAMPLES.items() if sample.scored):
        library, _, questions = opened(name, data, indexes, **models)
        polar = any(golds(question) in POLAR for question in questions)
        for question in questions:
            answer = library.ask(question.text, doc=question.scope, history=question.history, choices=question.choices)
            marks = marked(question, answer, polar)
            yield name, marks
            if language := question.fields.get("language"):
                yield f"{name}, {'in English' if language == 'en' else 'in other languages'}", marks
            if question.history:
                yield f"{name}, follow-ups", marks


def marked(question, answer, polar):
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


TABLES = {
    "search": (searched, ("found", "top1", "marked")),
    "ask": (asked, ("precise", "bare", "polar", "right", "shown", "denied", "absent")),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("data", type=Path)
    parser.add_argument("indexes", type=Path, help="a folder to keep them in")
    parser.add_argument("--reranker")
    parser.add_argument("--reader")
    args = parser.parse_args()
    (scored, measures), rows = TABLES[args.table], defaultdict(list)
    for name, marks in scored(args.data, args.indexes, {"reranker": args.reranker, "reader": args.reader}):
        rows[name].append(marks)
    print("| set | questions |", " | ".join(f"`{name}`" for name in measures), "|\n|" + " --- |" * (len(measures) + 2))
    for name, marks in rows.items():
        columns = ([own[measure] for own in marks if measure in own] for measure in measures)
        print(
            f"| {name} | {len(marks)} |", " | ".join(f"{100 * fmean(own):.0f}" if own else "" for own in columns), "|"
        )
