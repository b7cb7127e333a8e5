"""From a Document to what is stored: passages, their terms, and the keys of their windows."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from situate.indexing.settings import Settings
from situate.models.encoder import Embedder
from situate.models.window import Window, windows
from situate.records import Document, Passage
from situate.store.writer import Analysed
from situate.text import passages as splitting
from situate.text.language import detect
from situate.text.terms import terms


@dataclass(frozen=True)
class Layout:
    """How documents are cut."""

    size: int
    reach: int
    strength: float

    @classmethod
    def of(cls, settings: Settings, encoder: Embedder) -> "Layout":
        return cls(settings.passage_size, encoder.reach, settings.passage_calibration.strength)

    def __str__(self) -> str:
        return f"{splitting.VERSION} {self.size} {self.reach} {self.strength:g}"

    def analyse(self, document: Document) -> Analysed:
        language = detect(document.text)
        passages = splitting.split(document, language, self.size)
        keys = [self._key(window) for window in self.windows(document.title, passages)]
        counts = [count_terms(document.title, passage, language) for passage in passages]
        return Analysed(document, language, str(self), passages, keys, counts)

    def windows(self, title: str, passages: Sequence[Passage]) -> list[Window]:
        contents = [splitting.content(passage) for passage in passages]
        return windows(contents, [splitting.heading(title, passage) for passage in passages], self.reach)

    def _key(self, window: Window) -> bytes:
        return hashlib.blake2b(json.dumps([float(self.strength), window]).encode(), digest_size=16).digest()


def count_terms(title: str, passage: Passage, language: str) -> Counter[str]:
    """A document's first passage is also found by its title."""
    lead = title if passage.start < 10 else ""
    return Counter(terms(f"{lead} {splitting.content(passage)}", language))
