"""Split a document into passages of whole sentences or table rows."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from situate.records import Document, Passage
from situate.text.sentences import ITEM, sentences
from situate.text.struck import blanked

VERSION = 3  # of splitting and of the term analyser: documents stored by an older one are redone
SIZE = 500  # characters, at most
LONGEST_LIST, LONGEST_LEAD = 6, 160  # passages that are searched for a list's lead-in, and its characters
_LEADS_IN = re.compile(rf":(?=[*_\s]*(?:$|{ITEM.pattern}))")
_LAST_SENTENCE = re.compile(r"(?:(?![.;?!]\s|\n\n).)*$", re.DOTALL)
_TABLE = re.compile(r"((?:^[ \t]*\|.*\n){1,4}?)[ \t]*\|[ :|]*-[-:| ]*\r?\n((?:[ \t]*\|.*\n?)*)", re.MULTILINE)


def split(document: Document, language: str, size: int = SIZE) -> list[Passage]:
    """Passages that cover the text and never overlap. None starts in one section or page and goes on with another."""
    text = document.text
    pages = [page for page in document.pages if page.end > page.start]
    page_starts, headings = [page.start for page in pages], [section.start for section in document.sections]
    tables = list(_TABLE.finditer(text))
    bodies = [table.start(2) for table in tables]
    labels = list(_labels(document))

    def passage(start: int, end: int) -> Passage:
        page, section = bisect_right(page_starts, start) - 1, bisect_right(headings, start) - 1
        table = bisect_right(bodies, start) - 1
        return Passage(
            start,
            end,
            text[start:end],
            page=pages[max(page, 0)].page if pages else None,
            section=labels[section][0] if section >= 0 else None,
            header=tables[table][1].strip()[:size] if table >= 0 and start < tables[table].end() else None,
            references=section >= 0 and labels[section][1],
        )

    spans: list[tuple[int, int]] = []
    borders, border = [*sorted(page_starts + headings), len(text)], 0  # where the last span's section or page ends
    for start, end in sentences(text, language, size):
        if start < border:
            first, last = spans[-1]
            if end - first <= size and not (last - first > size / 2 and text.count("\n", last, start) > 1):
                spans[-1] = first, end
                continue
        border = borders[bisect_right(borders, start)]
        spans.append((start, end))
    return [passage(*span) for span in spans]


def content(passage: Passage) -> str:
    """What models and terms read of a passage: its rows under their header, with white space evened."""
    return " ".join(blanked(f"{passage.header or ''} {passage.text}").split())


def heading(title: str, passage: Passage) -> str:
    """Whose passage it is, and where it stands."""
    parts = dict.fromkeys(part[:150] for part in (title, passage.section) if part)
    return " ".join(": ".join(parts).split())


def _labels(document: Document) -> Iterator[tuple[str, bool]]:
    """Each section's title, and whether it or a section above it is a reference list."""
    references_level = None
    for section in document.sections:
        if references_level is None or section.level <= references_level:
            references_level = section.level if section.references else None
        yield section.title, references_level is not None


def in_context(title: str, passage: Passage, before: Iterable[Passage] = ()) -> str:
    """The passage character for character, with spaces for what is struck, after all that it cannot be read without.

    `before` has the passages before it, nearest first.
    """
    lead = " ".join(filter(None, (heading(title, passage), _lead_in(passage, before), passage.header)))
    return (f"{blanked(lead).rstrip(':')}: " if lead else "") + blanked(passage.text)


def _lead_in(passage: Passage, before: Iterable[Passage]) -> str:
    """The question that a passage answers, or the opening of its list."""
    listed = bool(ITEM.match(passage.text)) or passage.text[:1].islower()
    near = islice(takewhile(lambda own: own.section == passage.section, before), LONGEST_LIST if listed else 1)
    for number, earlier in enumerate(near):
        text = earlier.text.rstrip("*_")
        ends = [found.end() for found in _LEADS_IN.finditer(text)] if listed else []
        ends += [len(text)] * (not number and text.endswith((":", "?")))
        if ends and (found := _LAST_SENTENCE.search(text[: ends[-1]][-LONGEST_LEAD:])):
            return " ".join(found[0].split())
    return ""
