"""Markdown, kept as it is written."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path

from markdown_it import MarkdownIt

from situate.formats.builder import find_doi, find_year, is_references, one_line
from situate.formats.text import decode
from situate.limits import Limits
from situate.records import Document, Section

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?=[\w\"#])(.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_FIELD = re.compile(r"^(\w+)[ \t]*[:=](.*(?:\n[ \t-].*)*)", re.MULTILINE)


def read(path: Path, limits: Limits, tick: Callable[[], None]) -> Document:
    text = decode(path.read_bytes())
    front = _FRONT_MATTER.match(text)
    fields = {name.lower(): value.strip() for name, value in _FIELD.findall(front[2])} if front else {}
    sections = tuple(_sections(text, front.end() if front and fields else 0, tick))
    heading = sections[0].title if sections and sections[0].level == 1 else ""
    return Document(
        text,
        title=_scalar(fields.get("title", "")) or heading,
        authors=_names(fields.get("authors") or fields.get("author", "")),
        year=find_year(fields.get("year") or fields.get("date", "")),
        doi=find_doi(fields.get("doi", "")),
        sections=sections,
    )


def _sections(text: str, body: int, tick: Callable[[], None]) -> Iterator[Section]:
    def progress(*_: object) -> bool:
        tick()
        return False  # a rule that matches nothing

    starts = list(accumulate((len(line) + 1 for line in text[body:].split("\n")), initial=body))
    blocks, inline = MarkdownIt().enable("table").disable("inline"), MarkdownIt()
    blocks.block.ruler.before("table", "tick", progress)
    references_level = None
    for opening, content in pairwise(blocks.parse(text[body:])):
        if opening.type != "heading_open" or opening.level or not opening.map:
            continue
        words = inline.parseInline(re.sub(r"\{[#.][^{}]*\}$", "", content.content[:500]))[0].children or []
        title = one_line("".join(word.content or " " * (word.tag == "br") for word in words if "html" not in word.type))
        level = int(opening.tag[1])
        if references_level is None or level <= references_level:
            references_level = level if is_references(title) else None
        if title:
            yield Section(title, starts[opening.map[0]], level, references_level is not None)


def _scalar(value: str) -> str:
    value = one_line(value.lstrip(">|-"))
    return value[1:-1] if value[:1] in "\"'" and value[:1] == value[-1:] else value


def _names(value: str) -> tuple[str, ...]:
    """One name, a [list] of names, or an indented list of names or of records with a `name`."""
    if value.startswith("["):
        names = re.findall(r"\"[^\"]*\"|'[^']*'|[^,\s][^,]*", value.strip("[]"))
    else:
        names = re.findall(r"\bname:(.*)", value) or value.split("\n")
    return tuple(filter(None, (_scalar(name.strip()) for name in names)))
