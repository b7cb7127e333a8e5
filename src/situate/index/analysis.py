"""From a Document to what is stored: passages, their terms, and the keys of their windows."""

import hashlib
import json
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from situate.index.settings import Settings
from situate.index.writer import Analysed
from situate.models.encoder import Embedder
from situate.models.window import Window, windows
from situate.records import Document, Passage
from situate.text import passages as splitting
from situate.text.language import detect
from situate.text.terms import terms

HEADING = 200  # characters of a title or a heading that are stored with each passage under it


@dataclass(frozen=True)
class Cutting:
    """How documents are cut."""

    size: int
    reach: int
    strength: float

    @classmethod
    def of(cls, settings: Settings, encoder: Embedder) -> "Cutting":
        return cls(settings.passage_size, encoder.reach, settings.passage_calibration.strength)

    def __str__(self) -> str:
        return f"{splitting.VERSION} {self.size} {self.reach} {self.strength:g}"

    def analyse(self, document: Document) -> Analysed:
        language = detect(document.text)
        passages = splitting.split(document, language, self.size)
        keys = [self._key(window) for window in self.windows(document.title, passages)]
        counts = list(count_terms(document, passages, language))
        return Analysed(document, language, str(self), passages, keys, counts)

    def windows(self, title: str, passages: Sequence[Passage]) -> list[Window]:
        contents = [splitting.content(passage) for passage in passages]
        return windows(contents, [splitting.heading(title, passage) for passage in passages], self.reach)

    def _key(self, window: Window) -> bytes:
        return hashlib.blake2b(json.dumps([float(self.strength), window]).encode(), digest_size=16).digest()


def count_terms(document: Document, passages: Sequence[Passage], language: str) -> Iterator[Counter[str]]:
    """Each passage's terms. Those that stand only above it, in the title or a heading, have a count of 0.

    The title is also counted as text of the document's first passage.
    """
    above = [(float("-inf"), terms(document.title[:HEADING], language))]  # from the top down, each with its level
    waiting = deque(document.sections)
    for passage in passages:
        while waiting and waiting[0].start < passage.start:
            section = waiting.popleft()
            above = [heading for heading in above if heading[0] < section.level]
            above.append((section.level, terms(section.title[:HEADING], language)))
        level = waiting[0].level if waiting and waiting[0].start == passage.start else float("inf")
        counts = Counter({term: 0 for higher, heading in above if higher < level for term in heading})
        counts.update(terms(f"{document.title * (passage.start < 10)} {splitting.content(passage)}", language))
        yield counts
