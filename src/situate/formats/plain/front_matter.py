"""The YAML or TOML fields above a Markdown text."""

import re
import tomllib
from collections.abc import Iterator

import yaml

from situate.formats.builder import one_line

Fields = dict[str, str | list[str]]

_BLOCK = re.compile(r"\s*+(---|\+\+\+)[ \t]*\n\s*+(?=[\w\"'#\[])(.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_ENTRY = re.compile(r"^(\w[\w -]{0,80}+)[:=](.*(?:\n[ \t-].*)*)", re.MULTILINE)
_LONGEST = 20_000  # characters: more is a text between two rules, and would be copied onto every hit
_MOST_FIELDS = 200
_LISTS = ("tags", "tag", "keywords", "categories")


def front_matter(text: str) -> tuple[Fields, int]:
    """The fields, named in lower case and as `book.isbn` where they nest, and the offset at which the text goes on."""
    block = _BLOCK.match(text[:_LONGEST])
    if not block:
        return {}, 0
    source, fields, room = block[2], Fields(), _LONGEST
    loaded = _load(source, toml=block[1] == "+++")
    if loaded is None:  # one faulty line, such as "title: Tides: a guide", loses no other
        loaded = {}
        for entry in _ENTRY.finditer(source):
            loaded |= _load(entry[0], toml=block[1] == "+++") or {entry[1]: entry[2].strip().strip("\"'")}
    for name, value in _flattened(loaded):
        given = value if isinstance(value, list) else [value]
        values = list(filter(None, map(_scalar, given)))
        if name in _LISTS:
            values = [tag for text in values for part in re.split("[,#]", text) if (tag := part.strip())]
        room -= 1 + len(given) + sum(map(len, values))  # a YAML alias repeats its value at no cost
        if room < 0 or len(fields) == _MOST_FIELDS:
            break
        if values:
            fields[name] = values if isinstance(value, list) or name in _LISTS else values[0]
    return fields, block.end() if loaded else 0


def _load(source: str, toml: bool) -> dict[str, object] | None:
    """YAML's values stay as they were typed: `no` is not false, and 1.10 is not 1.1."""
    try:
        loaded = tomllib.loads(source) if toml else yaml.load(source, yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
        return None
    return loaded if isinstance(loaded, dict) else None


def _flattened(fields: dict[str, object], above: str = "") -> Iterator[tuple[str, object]]:
    for key, value in fields.items():
        name = above + one_line(key).lower().replace(" ", "_")
        if isinstance(value, dict) and not above and name not in ("author", "authors"):
            yield from _flattened(value, name + ".")
        else:
            yield name, value


def _scalar(value: object) -> str:
    """A record, such as an author's, gives its name. YAML takes the link [[Nile]] for a list in a list."""
    if isinstance(value, dict):
        value = value.get("name", value)
    if isinstance(value, dict):
        parts = (value.get(part) for part in ("literal", "given", "family"))
        value = " ".join(part for part in parts if isinstance(part, str))
    for _ in range(2):
        if isinstance(value, list) and value:
            value = value[0]
    if isinstance(value, list | dict):
        return ""
    text = str(value).lower() if isinstance(value, bool) else one_line(str(value))
    return re.sub(r"^\[\[([^\[\]|]+)(?:\|[^\[\]]*)?\]\]$", r"\1", text)
