"""Find the names of a list in a question: the cells of a column, the columns of a table, the accounts of a ledger."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from situate.figures.language.wording import LANGUAGES, Term, Wording, bits, first, span, union
from situate.figures.language.words import fold, meanings, members, singular, split, stem, table

FEW = 2000  # names; of more, only those that share letters with the question are read
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])|_")
WAYS = {"≈": "stem", "~": "meaning"}


class Match(NamedTuple):
    name: str
    mask: int  # the question's words
    cover: float  # the share of the name's own words that they are
    way: str  # word, stem or meaning
    opens: bool  # they include its first word


@cache
def _minor() -> frozenset[str]:
    words = {own[0] for own, labels in table("cues").items() if len(own) == 1 and {"?grammar", "?and"} & set(labels)}
    return frozenset(words.difference(members("major")).union(members("minor")))


@lru_cache(1 << 14)
def words_of(name: str) -> tuple[list[str], int]:
    """A name's words, and which of them a question has to say. Asides, footnote marks and codes are not among them."""
    spaced = _HUMP.sub(" ", name[:300])
    words = meanings().parted(split(spaced))
    plain = set(meanings().parted(split(_ASIDE.sub(" ", spaced)))) if "(" in name or "[" in name else set(words)
    coded = {own for own in re.findall(r"(?<=[a-z]{3})\d\b|\b\d{4,}\b", fold(spaced)) if words[0] != own}
    core = union(1 << at for at, word in enumerate(words) if word in plain and word not in _minor() | coded)
    if coded and len("".join(words[at] for at in bits(core))) < 4:  # "INV-2041" is known by its number
        core = union(1 << at for at, word in enumerate(words) if word in coded)
    return words, core or span(0, len(words))


class Names:
    """`exact` leaves stems out, for a ledger, where "trading" must not find "Trader Joe's"."""

    def __init__(self, names: Sequence[str], exact: bool = False) -> None:
        self.names, self.exact = names, exact

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        words = set(re.findall(r"[^\W\d_]{3,}", fold(_HUMP.sub(" ", "\n".join(self.names)))))
        joined = map("".join, re.findall(r"\b([a-z]+)-([a-z]+)", fold("\n".join(self.names[:FEW]))))
        stems = [stem(word, own) for word in words for own in LANGUAGES] if len(words) < FEW and not self.exact else ()
        return frozenset([*map(singular, [*words, *joined]), *stems])

    def find(self, wording: Wording, terms: Sequence[Term]) -> Iterator[Match]:
        index = self._index if len(self.names) <= FEW else self._indexed(self._sharing(wording))
        found: dict[str, dict[int, tuple[int, str]]] = defaultdict(dict)
        for key, mask in sorted(terms, key=lambda term: term.key[0] in WAYS):
            for name, own in index.get(key, ()):
                known, way = found[name].get(mask, (0, WAYS.get(key[0], "word")))
                found[name][mask] = known | own, way
        for name, pairs in found.items():
            words, core = words_of(name)
            for masks in dict.fromkeys(_groupings(wording, pairs, words)):
                own = union(pairs[mask][0] for mask in masks)
                if own & core:
                    way = min((pairs[mask][1] for mask in masks), key=["word", "stem", "meaning"].index)
                    cover = (own & core).bit_count() / core.bit_count()
                    yield Match(name, union(masks), cover, way, bool(own & core & -core))

    @cached_property
    def _index(self) -> dict[str, list[tuple[str, int]]]:
        return self._indexed(self.names)

    @cached_property
    def _folded(self) -> list[str]:
        return list(map(fold, self.names))

    def _sharing(self, wording: Wording) -> list[str]:
        said = [word for place, word in enumerate(wording.words) if not wording.grammar >> place & 1]
        starts = "|".join(re.escape(word if word.isdigit() else word[: max(4, len(word) - 2)]) for word in said)
        search = re.compile(rf"(?<![a-z])(?:{starts or '$^'})").search
        return [name for name, text in zip(self.names, self._folded, strict=True) if search(text)]

    def _indexed(self, names: Sequence[str]) -> dict[str, list[tuple[str, int]]]:
        index, few = defaultdict(list), len(names) <= 300
        for name in names:
            words = words_of(name)[0]
            for at, word in enumerate(words):
                index[singular(word)].append((name, 1 << at))
                for language in LANGUAGES if few and not self.exact and word.isalpha() else ():
                    index[stem(word, language)].append((name, 1 << at))
                for start in range(4, len(word) - 7) if few else ():
                    index[f"≈-{singular(word[start:])}"].append((name, 1 << at))
                if few and at and word.isalpha():
                    start = at - 1 - (at > 1 and words[at - 1] == "-")
                    index[singular(words[start] + word)].append((name, span(start, at + 1)))
            for start, end, senses in meanings().find(words) if few else ():
                for sense in set(senses) - {"_person", "_yes", "_no", "_code"}:  # kinds of words, not equals
                    index[f"~{sense}"].append((name, span(start, end)))
        return index


def _groupings(wording: Wording, pairs: dict[int, tuple[int, str]], words: list[str]) -> Iterator[tuple[int, ...]]:
    """The matched words as a whole, cut where the name starts again, and cut where they do not adjoin."""
    masks = sorted(pairs, key=first)
    for strict in (False, True):
        group: list[int] = []
        for mask in masks:
            said = union(group)
            between = wording.words[said.bit_length() : first(mask)] if group else []
            again = not mask & said and not pairs[mask][0] & ~union(pairs[own][0] for own in group)
            if group and (again or (strict and not set(between) <= {*words, "of", "the", "-", "&"})):
                yield tuple(group)
                group = []
            group.append(mask)
        yield tuple(group)
    literal = tuple(mask for mask in masks if pairs[mask][1] != "meaning")  # "charge" must not take "fees" along
    yield tuple(mask for mask in masks if mask & ~wording.free) or literal
