"""A cell's evidence, and its place in the document."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import islice

from situate.records import Document, Highlight, Hit
from situate.text import terms
from situate.text.sentences import statements


def marked(hit: Hit) -> Hit:
    """The hit, from its first marked word to its last."""
    if not hit.highlights:
        return hit
    start, end = min(mark.start for mark in hit.highlights), max(mark.end for mark in hit.highlights)
    line = hit.line and hit.line + hit.text.count("\n", 0, start - hit.start)
    return replace(hit, start=start, end=end, text=hit.text[start - hit.start : end - hit.start], line=line)


def locate(document: Document, quote: str, near: int = 0) -> Hit | None:
    """The quote, nearest to an offset. As it is copied from a viewer, it may differ in all but its letters."""
    text = document.text
    spans = [(at, at + len(quote)) for at in _occurrences(quote, text)] or _loosely(quote, text)
    if not spans:
        return None
    start, end = min(spans, key=lambda span: abs(span[0] - near))
    page = next((page for page in document.pages if page.start <= start < page.end), None)
    section = next((section.title for section in reversed(document.sections) if section.start <= start), None)
    hit = Hit(
        document.id or "", document.title, start, end, text[start:end], section=section, metadata=document.metadata
    )
    hit = replace(hit, highlights=(Highlight(start, end, 1.0),))
    return replace(hit, page=page.page, page_label=page.label) if page else hit


def only_sentence(document: Document, has: Callable[[str], bool], language: str) -> tuple[Hit, ...]:
    """The sentence that has something, if there is just one: of several, the wrong one might be put in her mouth."""
    text = document.text
    found = list(islice((span for span in statements(text, language) if has(text[slice(*span)])), 2))
    hit = locate(document, text[slice(*found[0])], found[0][0]) if len(found) == 1 else None
    return (hit,) if hit else ()


def _loosely(quote: str, text: str) -> list[tuple[int, int]]:
    (wanted, _), (letters, places) = _letters(quote), _letters(text)
    return [(places[at], places[at + len(wanted) - 1] + 1) for at in _occurrences(wanted, letters)]


def _letters(text: str) -> tuple[str, list[int]]:
    """Letters and digits without case or accents, and the offset of each."""
    folded = {own: terms.letters(own) for own in set(text)}
    return "".join(map(folded.__getitem__, text)), [at for at, own in enumerate(text) for _ in folded[own]]


def _occurrences(part: str, text: str) -> list[int]:
    return [found.start() for found in re.finditer(f"(?={re.escape(part)})", text)] if part else []
