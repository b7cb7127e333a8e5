"""Where a word is on a shelf: as its own term, or inside longer ones."""

from collections.abc import Collection, Iterable
from functools import reduce

import numpy as np

from situate.index.snapshot import Snapshot
from situate.search.shelf import COMMON, Holding, Shelf
from situate.text.language import UNKNOWN
from situate.text.terms import folded, stem, term_of, unaccented

COMPOUNDING = frozenset(("de", "nl", "sv", "da", "fi", UNKNOWN))  # any two nouns may be written as one word
COMPOUNDS = 32  # of one word, at most: the shortest
BESIDE, INSTEAD = 0.5, 0.9  # what a compound counts for, if the word also stands alone in scope, and if it never does
_HEAD = "batabat"  # a stemmer takes more off a compound than off its last part alone
_NOWHERE = Holding(np.zeros(0, np.int32), np.zeros(0, np.float32), np.zeros(0, np.int32))


class Lookup:
    """In the documents of one language, for one question."""

    def __init__(self, index: Snapshot, shelf: Shelf, language: str) -> None:
        self.index, self.shelf, self.language = index, shelf, language
        self._names = shelf.names.get(language, {})
        self._held: dict[str, Holding] = {}

    def term(self, term: str) -> Holding:
        if term not in self._held:
            self._held[term] = self.shelf.holding(self.index, term, self.language)
        return self._held[term]

    def rule_out(self, terms: Collection[str]) -> None:
        """Learn in one query which of these no document has: a long question has thousands."""
        unknown = {term for term in terms if term not in self._held and term not in self._names}
        self._held |= dict.fromkeys(unknown.difference(self.index.terms_among(list(unknown))), _NOWHERE)

    def has(self, term: str) -> bool:
        return len(self.term(term).rows) > 0

    def word(self, word: str) -> Holding:
        own = self.term(term := term_of(word, self.language))
        if len(own.rows) > COMMON:
            return own
        share = BESIDE if len(own.rows) else INSTEAD
        found = [(1.0, own), *((share, self.term(compound)) for compound in self.compounds(word))]
        if unaccented(word) != folded(word):  # an index that has not been brought up to date keeps strokes
            found.append((1.0, self.term(stem(unaccented(word), self.language))))
        if not len(own.rows) and self.language in COMPOUNDING:
            found += [(BESIDE, self.together(halves)) for halves in self.halves(folded(word), 4) if term]
        return _strongest(found) if found[1:] else own

    def compounds(self, word: str) -> list[str]:
        """The terms in scope that have this word as a part."""
        word, free = folded(word), self.language in COMPOUNDING
        if not word.isalpha() or len(word) < (4 if free else 5):
            return []
        term, rest = stem(word, self.language), 3 if free else 4
        inner, last = term if len(term) > 5 else word, stem(_HEAD + word, self.language)[len(_HEAD) :]
        found = {
            compound
            for compound in self._containing(inner)
            for before, _, after in [compound.partition(inner)]
            if (not before or (len(before) >= rest and len(inner) > 5)) and len(after) >= rest + len(word) - len(inner)
        }
        if len(last) >= (4 if free else 5):
            found |= {other for other in self._containing(last) if other[rest:].endswith(last)}
        return [compound for compound in sorted(found - {term}, key=_shortest)[:COMPOUNDS] if self.has(compound)]

    def halves(self, word: str, least: int) -> list[tuple[str, str]]:
        """The ways to read a folded word as two terms in scope."""
        ways = [(word[:at], word[at:]) for at in range(least, len(word) - least + 1)]
        pairs = [(stem(head, self.language), stem(tail, self.language)) for head, tail in ways]
        known = self.among({term for pair in pairs for term in pair})
        return [pair for pair in pairs if known.issuperset(pair)]

    def together(self, terms: Iterable[str]) -> Holding:
        """The rows that hold all of these."""
        first, *others = map(self.term, terms)
        kept = np.isin(first.rows, reduce(np.intersect1d, [other.rows for other in others]))
        return Holding(first.rows[kept], first.credits[kept], first.under[:0])

    def among(self, terms: Collection[str]) -> set[str]:
        maybe = {*self.shelf.vocabulary.among(self.index, terms), *(term for term in terms if term in self._names)}
        return set(filter(self.has, maybe))

    def starting(self, prefix: str) -> list[str]:
        """Some may be out of scope."""
        return self.shelf.vocabulary.starting(self.index, prefix) + [t for t in self._names if t.startswith(prefix)]

    def _containing(self, part: str) -> list[str]:
        return self.shelf.vocabulary.containing(self.index, part) + [term for term in self._names if part in term]


def _strongest(found: list[tuple[float, Holding]]) -> Holding:
    """Each row's best credit, of several holdings that each count for a share."""
    rows, places = np.unique(np.concatenate([held.rows for _, held in found]), return_inverse=True)
    credits = np.zeros(len(rows), np.float32)
    np.maximum.at(credits, places, np.concatenate([share * held.credits for share, held in found]))
    under = np.concatenate([held.under for share, held in found if share > BESIDE])
    return Holding(rows, credits, np.setdiff1d(under, rows))


def _shortest(term: str) -> tuple[int, str]:
    return len(term), term
