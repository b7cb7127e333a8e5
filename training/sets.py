"""Question sets as lists of records: the public ones, and the model-written ones in `written/`."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from random import Random
from typing import Any

from situate.answer.prompts import claimed

WRITTEN = Path(__file__).with_name("written")
KEPT_OUT = ("lease", "minutes")  # genres
FOREIGN_KEPT_OUT = 5  # and one in so many documents in other languages

Record = dict[str, Any]
Set = tuple[list[Record], list[Record]]  # documents and questions


def lines(file: Path) -> list[Record]:
    return [json.loads(line) for line in file.read_bytes().splitlines()]


def is_kept_out(question: Mapping[str, Any]) -> bool:
    """No model is trained on its document, so that the decision is fitted on a stranger's."""
    foreign = question.get("language", "en") != "en"
    drawn = foreign and zlib.crc32(question["scope"].encode()) % FOREIGN_KEPT_OUT == 0
    return drawn or question.get("genre") in KEPT_OUT


def public(folder: Path, rng: Random) -> Set:
    """Sums are left to programs."""
    asked = [
        own for own in lines(folder / "queries.jsonl") if not is_kept_out(own) and own.get("kind", "span") == "span"
    ]
    return lines(folder / "corpus.jsonl"), list(reworded(asked, rng))


def reworded(questions: list[Record], rng: Random) -> Iterator[Record]:
    """A set that asks a few items many times gets other words for each, so that their meaning is learnt.

    A yes or a no is asked both ways round. The `same` wordings mean what those of the set's own do that `like` counts
    off, in alphabetical order.
    """
    wordings, both_ways = (json.loads((WRITTEN / f"{name}.json").read_bytes()) for name in ("wordings", "both_ways"))
    texts = defaultdict(set)
    for question in questions:
        texts[question.get("item")].add(question["text"])
    for question in questions:
        item, answers = question.get("item"), question.get("answers", [])
        if ways := both_ways.get(item):
            way = rng.choice(["same", "opposite"])
            if (way == "same") != (sorted(texts[item]).index(question["text"]) in ways["like"]):
                answers = [{"yes": "no", "no": "yes"}[answer] for answer in answers]
            yield question | {"text": rng.choice(ways[way]), "answers": answers}
        else:
            yield (
                question | {"text": rng.choice([*sorted(texts[item]), *wordings[item]])}
                if item in wordings
                else question
            )


def written(file: Path, data: Path, kept_out: bool = False) -> Set:
    """A line is a `text`, or the `span` of a public `set`'s `doc`, with its `questions`.

    A question has a `text` or a `claim`. Where it is answered it has spans of `evidence`, and perhaps an `answer`: in
    words, or as a span.
    """
    records, corpus, questions = lines(file), [], []
    folders = {own["set"]: data / own["set"] / "train" for own in records if "set" in own}
    documents = {(name, own["_id"]): own for name, folder in folders.items() for own in lines(folder / "corpus.jsonl")}
    asked = (own for folder in folders.values() for own in lines(folder / "queries.jsonl"))
    strange = {own["scope"] for own in asked if is_kept_out(own)}
    for number, record in enumerate(own for own in records if (own.get("doc") in strange) == kept_out):
        source, doc = documents[record["set"], record["doc"]] if "set" in record else record, f"{file.stem}-{number}"
        text = source["text"][slice(*record.get("span", [None]))]
        corpus.append({"_id": doc, "title": source.get("title", ""), "text": text})
        questions += [_question(own, doc, text) for own in record["questions"]]
    return corpus, questions


def write(folder: Path, corpus: list[Record], questions: list[Record]) -> None:
    named = {own.get("scope") for own in questions} | {e["doc"] for own in questions for e in own.get("evidence", ())}
    files = {
        "corpus": [document for document in corpus if document["_id"] in named],
        "queries": [question | {"_id": str(number)} for number, question in enumerate(questions)],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, records in files.items():
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))


def _question(record: Record, doc: str, text: str) -> Record:
    question = record | {"scope": doc, "text": record.get("text") or claimed(record["claim"])}
    if "evidence" not in record:
        return question | {"expect": {"refuse": True}}
    answer = text[slice(*record["answer"])] if isinstance(record.get("answer"), list) else record.get("answer")
    evidence = [{"doc": doc, "start": start, "end": end} for start, end in record["evidence"]]
    return question | {"evidence": evidence, "answers": [answer] if answer else []}
