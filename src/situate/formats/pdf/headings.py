"""Finds headings: those that the file's outline names, and those that their type or wording sets apart."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from situate.formats.builder import is_references
from situate.formats.pdf.file import string_of
from situate.formats.pdf.parts import Block, Paragraph
from situate.formats.pdf.wording import BULLET, CAPTION
from situate.text.terms import letters

_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,4})\.?\s+(?=[^\W\d])")
_CITATION = re.compile(r"(?s)\[?(\d{1,2})[.\]]?\s(?=.{0,30}\b[A-Z]{1,3}[.,]).{10,400}?\b(?:19|20)\d\d\b")
_USUAL = re.compile(
    r"(?i)(?:[\divx]+\.? )?(?:abstract|summary|introduction|background|(?:(?:materials?|patients|subjects) and )?"
    r"methods?|results|discussion|conclusions?|acknowledge?ments?|funding|appendi(?:x|ces)(?: \w{1,3})?"
    r"|supplementary (?:materials?|information|data)|(?:chapter|part|volume|book) (?:\d+|[ivxlc]+)\.?)"
)


@dataclass(frozen=True)
class OutlineEntry:
    """A line of the outline."""

    title: str
    level: int
    page: int


def read_outline(pdf: pdfium.PdfDocument) -> Iterator[OutlineEntry]:
    for bookmark in pdf.get_toc():
        place = bookmark.get_dest()
        index = place.get_index() if place else None
        title = string_of(raw.FPDFBookmark_GetTitle, bookmark)
        if index is not None and index < len(pdf) and title:
            yield OutlineEntry(title, bookmark.level + 1, index + 1)


def body_size(pages: list[list[Block]]) -> float:
    sizes: Counter[float] = Counter()
    for paragraph in _paragraphs(pages):
        sizes[paragraph.size] += len(paragraph.text)
    return max(sizes, key=sizes.__getitem__, default=10.0)


def mark_headings(pages: list[list[Block]], outline: list[OutlineEntry], size: float) -> list[OutlineEntry]:
    """Sets the level of each heading, and returns the outline's entries that are not printed on their page."""
    unprinted = _mark_outline(pages, outline)
    marked = [paragraph for paragraph in _paragraphs(pages) if paragraph.level]
    levels = {_style(paragraph): paragraph.level for paragraph in reversed(marked)}
    found = [paragraph for paragraph in _paragraphs(pages) if not paragraph.level and _is_heading(paragraph, size)]
    if len(marked) >= 3:  # what an outline leaves out is mostly a bold label
        found = [p for p in found if _style(p) in levels or _is_named(p.text) or _NUMBER.match(p.text)]
    uses = Counter(map(_style, found))
    ranked = sorted((style for style in uses if uses[style] > 1), reverse=True)[:5]
    for paragraph in found:
        style = _style(paragraph)
        number = _NUMBER.match(paragraph.text)
        depth = number[1].count(".") + 1 if number else 1
        paragraph.level = levels.get(style) or max(depth, 1 + sum(other > style for other in ranked))
    return unprinted


def mark_bare_references(pages: list[list[Block]]) -> None:
    """Some journals print the list with no heading: numbered from 1, with a year and initials in its first entries."""
    paragraphs = list(_paragraphs(pages))
    if any(paragraph.level and is_references(paragraph.text) for paragraph in paragraphs):
        return
    for at, paragraph in enumerate(paragraphs):
        if paragraph.text.startswith(("1.", "1 ", "[1]")):
            entries = (_CITATION.match(each.text) for each in paragraphs[at : at + 8])
            numbers = [int(entry[1]) for entry in entries if entry]
            if len(numbers) >= 5 and numbers == sorted(set(numbers)) and numbers[0] == 1:
                paragraph.first_reference = True


def _mark_outline(pages: list[list[Block]], outline: list[OutlineEntry]) -> list[OutlineEntry]:
    unprinted = []
    printed: dict[int, dict[str, list[Paragraph]]] = {}
    for entry in outline:
        if entry.page not in printed:
            printed[entry.page] = {}
            for paragraph in _paragraphs(pages[entry.page - 1 : entry.page]):
                if len(paragraph.text) < 300:
                    printed[entry.page].setdefault(_unnumbered(paragraph.text), []).append(paragraph)
        if twins := [twin for twin in printed[entry.page].get(_unnumbered(entry.title), []) if not twin.level]:
            max(twins, key=lambda twin: twin.size).level = entry.level
        else:
            unprinted.append(entry)
    return unprinted


def _unnumbered(title: str) -> str:
    return letters(re.sub(r"^(?:[A-Z]|[\dIVX]+)(?:\.\d+)*\.?\s", "", title))


def _is_heading(paragraph: Paragraph, size: float) -> bool:
    text = paragraph.text
    if len(text) > 200 or text.count("\n") > 2 or paragraph.aside:
        return False
    if _is_named(text) and not text[0].islower():
        return True
    count = sum(map(str.isalpha, text))
    if count < max(2, 0.5 * len(text)) or text[0].islower() or CAPTION.match(text) or BULLET.match(text):
        return False
    if (
        text[-1] in ",;"
        or ("^" in text and text.count(",") > 2)
        or text.count(",") > 4
        or (text[-1] in ".。" and len(text) > 40)
    ):
        return False
    capitals = text.isupper() and count > 0.8 * len(text) > 6 and "\n" not in text
    return paragraph.size > 1.12 * size or (
        (paragraph.bold or capitals) and paragraph.size > 0.88 * size and len(text) < 120
    )


def _is_named(text: str) -> bool:
    return is_references(text) or bool(_USUAL.fullmatch(text))


def _style(paragraph: Paragraph) -> tuple[int, bool, bool]:
    return round(paragraph.size), paragraph.bold, paragraph.text.isupper()


def _paragraphs(pages: list[list[Block]]) -> Iterator[Paragraph]:
    return (block for page in pages for block in page if isinstance(block, Paragraph))
