"""A BEIR corpus: one `{_id, title?, text, metadata?}` to a line."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from situate.errors import UnreadableError
from situate.formats.builder import find_doi, find_year, one_line
from situate.formats.headings import plain_sections
from situate.formats.source import SourceFile
from situate.records import Document, Gap, storable

_NAMED_LINES = 20


def read(source: SourceFile) -> Iterator[Document]:
    """Streams the documents. Lines that are left out become gaps of the last one, each named by its number."""
    lines: dict[str | None, int] = {}
    faults: list[str] = []
    left_out = 0
    last = None
    with source.path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
        for number, line in enumerate(file, 1):
            source.tick()
            if not line.strip():
                continue
            try:
                document = _document(line, source.tick)
                if (first := lines.setdefault(document.id, number)) != number:
                    raise ValueError(f"repeats the _id {document.id!r:.80} of line {first}: give each its own")
            except ValueError as error:
                left_out += 1
                if left_out <= _NAMED_LINES:
                    faults.append(f"line {number} {error}")
                continue
            if last:
                yield last
            last = document
    if last is None:
        cause = faults[0] if faults else "it is empty"
        raise UnreadableError(f'it is not a corpus of {{"_id": ..., "text": ...}} lines; {cause}')
    if left_out > len(faults):
        faults.append(f"{left_out - len(faults):,} more lines are left out for faults like these")
    yield replace(last, gaps=tuple(map(Gap, faults)))


def _document(line: str, tick: Callable[[], None]) -> Document:
    if storable(line) != line:
        raise ValueError("is not UTF-8 text: save the file as UTF-8")
    if line.lstrip().startswith("["):
        raise ValueError("starts a JSON array: write one object to a line, with no brackets around them")
    try:
        record = json.loads(line, strict=False, parse_constant=lambda _: None)
        metadata = record.get("metadata") if isinstance(record, dict) else None
        metadata = json.loads(storable(json.dumps(metadata, ensure_ascii=False))) if isinstance(metadata, dict) else {}
    except json.JSONDecodeError as error:
        raise ValueError(f"is not JSON ({error.msg}, column {error.colno}): write one object to a line") from None
    except RecursionError:
        raise ValueError("is nested too deeply: flatten it") from None
    if not isinstance(record, dict):
        raise ValueError("is not an object: write one object to a line")
    id, title, text = record.get("_id"), record.get("title"), record.get("text")
    if not isinstance(text, str):
        raise ValueError('has no "text" string: add one')
    if isinstance(id, float) and id.is_integer():
        id = int(id)
    if isinstance(id, bool) or not isinstance(id, str | int | float) or id == "":
        raise ValueError('has no "_id": give it a string or a number')
    text = storable(text)
    return Document(
        text,
        title=storable(str(title)) if isinstance(title, str | int | float) else "",
        authors=_names(metadata.get("authors") or metadata.get("author")),
        year=find_year(str(metadata.get("year") or "")),
        doi=find_doi(str(metadata.get("doi") or "")),
        sections=plain_sections(text, tick),
        metadata=metadata,
        id=storable(str(id)),
    )


def _names(value: Any) -> tuple[str, ...]:
    return tuple(one_line(name) for name in (value if isinstance(value, list) else [value]) if isinstance(name, str))
