"""Markdown, kept as it is written."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from markdown_it import MarkdownIt

from situate.formats.builder import find_doi, find_year
from situate.formats.headings import sections_of
from situate.formats.plain.front_matter import Fields, front_matter
from situate.formats.source import SourceFile
from situate.records import Document

_OWN = ("title", "author", "authors", "year", "doi")
_DATES = ("year", "date", "published", "pubdate", "publishdate", "date_published", "created")


def read(source: SourceFile) -> Document:
    text = source.text()
    fields, body = front_matter(text)
    sections = sections_of(text.split("\n"), _headings(text, body, source.tick))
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


def _headings(text: str, body: int, tick: Callable[[], None]) -> Iterator[tuple[int, str, int]]:
    def progress(*_: object) -> bool:
        tick()
        return False  # a rule that matches nothing

    above = text.count("\n", 0, body)
    blocks, inline = MarkdownIt().enable("table").disable("inline"), MarkdownIt()
    blocks.block.ruler.before("table", "tick", progress)
    for opening, content in pairwise(blocks.parse(text[body:])):
        if opening.type != "heading_open" or opening.level or not opening.map:
            continue
        words = inline.parseInline(re.sub(r"\{[#.][^{}]*\}$", "", content.content[:500]))[0].children or []
        title = "".join(word.content or " " * (word.tag == "br") for word in words if "html" not in word.type)
        yield above + opening.map[0], title, int(opening.tag[1])


def _values(fields: Fields, *names: str) -> list[str]:
    """Of the first of the fields that is given."""
    value = next((fields[name] for name in names if name in fields), [])
    return value if isinstance(value, list) else [value]
