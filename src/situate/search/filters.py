"""`--where`: conditions on what is known of a document."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePath
from typing import Any

from situate import formats
from situate.errors import SituateError
from situate.index.snapshot import Stored
from situate.records import Entry
from situate.text.terms import folded

Where = str | Iterable[str] | Mapping[str, Any]
Condition = tuple[str, str, str]  # field, operator, value

_OWN: dict[str, Callable[[Entry], list[Any]]] = {
    "title": lambda entry: [entry.title],
    "author": lambda entry: [*entry.authors],
    "year": lambda entry: [entry.year],
    "doi": lambda entry: [entry.doi],
    "type": lambda entry: [entry.type, PurePath(entry.path or "").suffix[1:] or None],
    "path": lambda entry: [entry.path],
}
FIELDS = tuple(_OWN)
_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def parse(where: Where) -> tuple[Condition, ...]:
    """Texts such as "year>=2020", or a mapping of fields to the values that they must have."""
    if isinstance(where, Mapping):
        return tuple((str(name), "=", str(value)) for name, value in where.items())
    conditions = []
    for text in [where] if isinstance(where, str) else where:
        found = re.fullmatch(r"\s*([\w.-]+)\s*(!=|<=|>=|==|[=<>:~])\s*(\S.*?)\s*", text, re.DOTALL)
        if not found or (found[1].lower() == "year" and not found[3].isdecimal()):
            raise SituateError(f"{text!r} is no condition: write one such as year>=2020, author=smith or type=pdf")
        conditions.append((found[1], "=" if found[2] in ("==", ":", "~") else found[2], found[3].strip("\"'")))
    return tuple(conditions)


def check(conditions: Sequence[Condition], documents: Sequence[Stored]) -> None:
    """A mistyped field or type would pass as "nothing found"."""
    for name, relation, value in conditions:
        if name.lower() == "type" and relation not in _ORDERS:
            _check_type(name, value, documents)
    if unknown := {name for name, _, _ in conditions if name.lower() not in FIELDS}:
        known = {name for stored in documents for name in stored.entry.metadata}
        if unknown := {name for name in unknown - known if name.lower() not in known}:
            fields = ", ".join([*FIELDS, *sorted(known)[:20]])
            raise SituateError(f"no document has a field {min(unknown)!r}: filter on one of {fields}")


def _check_type(name: str, value: str, documents: Sequence[Stored]) -> None:
    named = value.lower().removeprefix(".")
    if named in formats.kinds() or formats.kind(Path(f"name.{named}")):
        return
    if not any(holds((name, "=", value), stored.entry) for stored in documents):
        raise SituateError(f"no document has the type {value!r}: give a suffix, or one of {', '.join(formats.kinds())}")


def holds(condition: Condition, entry: Entry) -> bool:
    name, relation, wanted = condition
    wanted = folded(wanted.removeprefix(".") if name.lower() == "type" else wanted)
    values = [folded(str(value)) for value in _values(name, entry) if value is not None]
    if relation in _ORDERS:
        return any(_ORDERS[relation](*_comparable(value, wanted)) for value in values)
    return any(_equal(name.lower(), value, wanted) for value in values) == (relation == "=")


def _values(name: str, entry: Entry) -> list[Any]:
    given = entry.metadata.get(name, entry.metadata.get(name.lower()))
    own = _OWN[name.lower()](entry) if name.lower() in _OWN else []
    return own + (given if isinstance(given, list) else [given])


def _equal(name: str, value: str, wanted: str) -> bool:
    """A title, an author and a path match in part; a path may be a glob."""
    if name == "path" and re.search(r"[*?]", wanted):
        return fnmatchcase(value, wanted) or PurePath(value).match(wanted)
    return wanted in value if name in ("title", "author", "path") else operator.eq(*_comparable(value, wanted))


def _comparable(*texts: str) -> list[Any]:
    return (
        [float(text) for text in texts] if all(re.fullmatch(r"-?\d{1,15}(\.\d+)?", t) for t in texts) else list(texts)
    )
