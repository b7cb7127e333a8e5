"""Files of questions: those given to `--queries`, BEIR folders, and a reader's notes."""

import csv
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from situate import formats
from situate.errors import SituateError, UnreadableError
from situate.limits import Limits
from situate.records import Document


class Span(NamedTuple):
    doc: str
    start: int
    end: int


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    scope: str | None = None  # the one document to look in
    today: date | None = None
    choices: tuple[str, ...] = ()
    evidence: tuple[Span, ...] = ()
    relevant: Mapping[str, int] = field(default_factory=dict)  # the grade of each judged document
    fields: Mapping[str, Any] = field(default_factory=dict)  # the whole line, with any gold `answers` or `label`
    line: int = 0
    history: tuple[str, ...] = ()  # the earlier questions of its conversation, oldest first


@dataclass(frozen=True)
class QuestionSet:
    documents: Mapping[str, Document]
    questions: tuple[Question, ...]


def read_questions(file: Path) -> list[Question]:
    """JSON Lines of `{_id, text, scope?, today?, choices?, assume?, history?}`. `_id` defaults to the line's number."""
    questions = []
    for line, record in json_lines(file):
        try:
            questions.append(_question(record, line))
        except ValueError as error:
            raise SituateError(f"{file}, line {line}: {error}") from None
    return questions


def read_set(path: Path) -> QuestionSet:
    """A BEIR folder, or a file of questions inside one, or a file of notes."""
    folder, file = (path, path / "queries.jsonl") if path.is_dir() else (path.parent, path)
    if "note" in next(json_lines(file), (0, {}))[1]:
        return _read_notes(file)
    documents = {document.id or "": document for document in _documents(folder / "corpus.jsonl")}
    judged = _judgements(folder / "qrels")
    questions = []
    for question in read_questions(file):
        for span in question.evidence:
            if span.doc not in documents or not 0 <= span.start < span.end <= len(documents[span.doc].text):
                raise SituateError(
                    f"{file}, line {question.line}: no {tuple(span)} in the corpus: correct its evidence"
                )
        if question.scope and question.scope not in documents:
            raise SituateError(f"{file}, line {question.line}: no {question.scope!r} in the corpus: correct its scope")
        relevant = judged.get(question.id) or {span.doc: 1 for span in question.evidence}
        if not relevant and question.scope and question.fields.get("answers"):  # it is somewhere in that document
            relevant = {question.scope: 1}
        questions.append(replace(question, relevant=relevant))
    return QuestionSet(documents, tuple(questions))


def _read_notes(file: Path) -> QuestionSet:
    """JSON Lines of `{note, quote, doc}`: what a reader wrote, the words that it marks, and the file they stand in."""
    documents: dict[str, Document] = {}
    questions = []
    for line, record in json_lines(file):
        note, quote, doc = (record.get(name) for name in ("note", "quote", "doc"))
        if not all(isinstance(value, str) and value.strip() for value in (note, quote, doc)):
            raise SituateError(f'{file}, line {line}: give each note a "note", a "quote" and a "doc"')
        doc = str((file.parent / str(doc)).resolve())
        if doc not in documents:
            documents[doc] = _documents(Path(doc), f"{file}, line {line}: ")[0]
        found = re.search(r"\s+".join(map(re.escape, str(quote).split())), documents[doc].text)
        if not found:
            raise SituateError(f"{file}, line {line}: its quote is not in {doc}: copy it from `situate show`")
        questions.append(
            Question(str(line), str(note), evidence=(Span(doc, *found.span()),), relevant={doc: 1}, line=line)
        )
    return QuestionSet(documents, tuple(questions))


def _documents(file: Path, place: str = "") -> list[Document]:
    try:
        documents = list(formats.read(file, Limits.from_environment()))
    except UnreadableError as error:
        raise SituateError(f"{place}{file}: {error}") from None
    if documents[-1].id and documents[-1].gaps:
        raise SituateError(f"{file}: {documents[-1].gaps[0].reason}")
    return documents


def _judgements(folder: Path) -> dict[str, dict[str, int]]:
    """The first of the usual splits that is there."""
    judged: dict[str, dict[str, int]] = {}
    if file := next((f for split in ("test", "dev", "train") if (f := folder / f"{split}.tsv").is_file()), None):
        lines = file.read_text("utf-8-sig", "replace").splitlines()
        for line, row in enumerate(csv.reader(lines, delimiter="\t"), 1):
            if len(row) == 3 and re.fullmatch(r"-?\d+", row[2].strip()):
                judged.setdefault(row[0], {})[row[1]] = int(row[2])
            elif line > 1 and "".join(row).strip():
                raise SituateError(
                    f"{file}, line {line}: give a question's id, a document's id and a grade, parted by tabs"
                )
    return judged


def text_of(file: Path) -> str:
    from situate.formats.text import decode

    try:
        return decode(file.read_bytes())
    except OSError as error:
        raise SituateError(f"cannot read {file} ({error.strerror}): check the path") from None
    except UnreadableError as error:
        raise SituateError(f"{file}: {error}") from None


def json_lines(
    file: Path, form: str = 'write one {"_id": …, "text": …} to a line'
) -> Iterator[tuple[int, dict[str, Any]]]:
    for line, text in enumerate(text_of(file).split("\n"), 1):
        if text.strip():
            if (record := json_object(text)) is None:
                raise SituateError(f"{file}, line {line}: not a JSON object: {form}")
            yield line, record


def json_object(text: str, strict: bool = True) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError):
        return record if isinstance(record := json.loads(text, strict=strict), dict) else None
    return None


def _question(record: dict[str, Any], line: int) -> Question:
    text, scope, choices = record.get("text"), record.get("scope"), record.get("choices") or []
    if not isinstance(text, str) or not text.strip():
        raise ValueError('the question is empty: give it a "text"')
    if not isinstance(choices, list) or not all(isinstance(choice, str) for choice in choices):
        raise ValueError('"choices" is no list of texts: write it as ["yes", "no"]')
    if not isinstance(assume := record.get("assume") or [], list) or not all(isinstance(own, str) for own in assume):
        raise ValueError('"assume" is no list of options: write it as ["day-first"]')
    if not isinstance(history := record.get("history") or [], list) or not all(isinstance(q, str) for q in history):
        raise ValueError('"history" is no list of texts: give the earlier questions, oldest first')
    try:
        today = date.fromisoformat(record["today"]) if record.get("today") else None
    except (TypeError, ValueError):
        raise ValueError(f'"today" is {record["today"]!r}: write it as YYYY-MM-DD') from None
    try:
        evidence = tuple(Span(str(e["doc"]), int(e["start"]), int(e["end"])) for e in record.get("evidence") or ())
    except (TypeError, KeyError, ValueError):
        raise ValueError('"evidence" is malformed: write it as a list of {"doc", "start", "end"}') from None
    scope = None if scope in (None, "") else str(scope)
    name = str(record.get("_id", line))
    return Question(name, text, scope, today, tuple(choices), evidence, {}, record, line, tuple(history))
