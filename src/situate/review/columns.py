"""A review's questions, and the templates that ship with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from situate.answer.asking import Asking
from situate.errors import SituateError
from situate.exchange.question_sets import json_lines
from situate.limits import Limits
from situate.records import storable

TYPES = ("text", "number", "date", "yesno", "choice", "list")
TEMPLATES = Path(__file__).with_name("templates")


@dataclass(frozen=True)
class Column:
    id: str
    text: str
    type: str = "text"
    choices: tuple[str, ...] = ()

    @classmethod
    def of(cls, given: "Column | Mapping[str, Any] | str") -> "Column":
        """From `{_id, text, type?, choices?}`, or a question alone. With no `_id`, it is known by its text."""
        record = given.to_dict() if isinstance(given, Column) else {"text": given} if isinstance(given, str) else given
        text, choices = record.get("text"), record.get("choices") or []
        if not isinstance(text, str) or not text.strip():
            raise SituateError('the question is empty: give it a "text"')
        if len(text) > (limits := Limits.from_environment()).question_chars:
            raise SituateError(limits.refusal("question_chars", f"the question has {len(text):,} characters"))
        if not isinstance(choices, list | tuple) or not all(isinstance(choice, str) for choice in choices):
            raise SituateError('"choices" is no list of texts: write it as ["low", "high"]')
        type = str(record.get("type") or ("choice" if choices else "text")).strip().lower()
        if type not in TYPES:
            raise SituateError(f"a column has no type {record['type']!r}: choose from {', '.join(TYPES)}")
        if (type == "choice") != bool(choices):
            raise SituateError('"choices" go with the type "choice": give both, or neither')
        Asking(choices=tuple(choices))  # which checks them
        id = text if record.get("_id") in (None, "") else str(record["_id"])
        return cls(storable(id).strip(), storable(text).strip(), type, tuple(map(storable, choices)))

    def to_dict(self) -> dict[str, Any]:
        return {"_id": self.id, "text": self.text, "type": self.type, "choices": list(self.choices)}


def read_columns(file: Path) -> list[Column]:
    """JSON Lines, a column to a line."""
    columns: dict[str, Column] = {}
    for line, record in json_lines(file):
        try:
            column = Column.of(record)
        except SituateError as error:
            raise SituateError(f"{file}, line {line}: {error}") from None
        if columns.setdefault(column.id, column) != column:
            raise SituateError(f'{file}, line {line}: another column is {column.id!r} too: give each its own "_id"')
    if not columns:
        raise SituateError(f'{file} holds no question: write one {{"_id": …, "text": …}} to a line')
    return list(columns.values())


def templates() -> list[str]:
    return sorted(file.stem for file in TEMPLATES.glob("*.jsonl"))


def template(name: str) -> list[Column]:
    if name not in templates():
        cure = f"choose from {', '.join(templates())}, or give a file of your own as --queries"
        raise SituateError(f"there is no template {name!r}: {cure}")
    return read_columns(TEMPLATES / f"{name}.jsonl")


def find(known: Sequence[Column], name: str) -> Column:
    found = [column for column in known if column.id == name] or [column for column in known if column.text == name]
    if not found:
        ids = ", ".join(column.id for column in known[:30]) or "it has none"
        raise SituateError(f"{name} is no column of the review: add it first, or give one's `_id` ({ids})")
    return found[0]
