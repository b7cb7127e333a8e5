"""Markdown, kept as it is written."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path

from markdown_it import MarkdownIt

from situate.formats.builder import find_doi, find_year, is_references, one_line
from situate.formats.plain.front_matter import Fields, front_matter
from situate.formats.text import decode
from situate.limits import Limits
from situate.records import Document, Section

_OWN = ("title", "author", "authors", "year", "doi")
_DATES = ("year", "date", "published", "pubdate", "publishdate", "date_published", "created")


def read(path: Path, limits: Limits, tick: Callable[[], None]) -> Document:
    text = decode(path.read_bytes())
    fields, body = front_matter(text)
    sections = tuple(_sections(text, body, tick))
    heading = sections[0].title if sections and sections[0].level == 1 else ""
    return Document(
        text,
        title=" ".join(_values(fields, "title")) or heading,
        authors=tuple(_values(fields, "authors", "author")),
        year=find_year(" ".join(_values(fields, *_DATES))),
        doi=find_doi(" ".join(_values(fields, "doi"))),
        sections=sections,
        metadata={name: value for name, value in fields.items() if name not in _OWN},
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


def _values(fields: Fields, *names: str) -> list[str]:
    """Of the first of the fields that is given."""
    value = next((fields[name] for name in names if name in fields), [])
    return value if isinstance(value, list) else [value]
