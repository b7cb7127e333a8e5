"""The last resort for a word: the account whose name the encoder puts clearly nearest to it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from situate.ledger.planner.lexicon import lexicon
from situate.ledger.planner.names import PART, Names, Sense, split
from situate.ledger.planner.sentence import key

Embed = Callable[[Sequence[str]], Any]  # texts to an array of unit vectors

# Single words lie close together: "parrot" and "pets" have 0.90, "photos" and "photography" 0.95.
MIN_COSINE = 0.92
MIN_MARGIN = 0.05


class Meanings:
    def __init__(self, names: Names, embed: Embed) -> None:
        self.names, self.embed = names, embed

    @cached_property
    def _labels(self) -> dict[str, set[str]]:
        """Names of accounts, and as decoys every everyday meaning that the ledger has no account for."""
        book = self.names.book
        labels: dict[str, set[str]] = {
            meaning: set() for meaning in lexicon().parts if not self.names.meant.get(meaning)
        }
        for node in book.nodes:
            if ":" in node and book.kind(node) in ("expenses", "income"):
                labels.setdefault(" ".join(split(node.rpartition(":")[2])), set()).add(node)
        return labels

    @cached_property
    def _vectors(self) -> Any:
        return self.embed(list(self._labels))

    def senses(self, phrase: str) -> list[Sense]:
        own = lexicon().of(key(phrase.split()))
        cosines = dict(zip(self._labels, self._vectors @ self.embed([phrase])[0], strict=True))
        best, second = sorted((label for label in cosines if label not in own), key=cosines.__getitem__)[:-3:-1]
        if not self._labels[best] or cosines[best] < MIN_COSINE or cosines[best] - cosines[second] < MIN_MARGIN:
            return []
        if own and lexicon().of(key(best.split())):
            return []  # the lexicon knows both, and holds them apart
        accounts = frozenset(self.names.book.under(self._labels[best]))
        note = f'"{phrase}" was read as {", ".join(sorted(self._labels[best]))}'
        return [Sense("accounts", accounts, PART, accounts, note)]
