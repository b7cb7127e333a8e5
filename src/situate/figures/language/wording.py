"""A question as words with their senses. A set of its words is a bit mask."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import cache, cached_property, reduce
from operator import or_
from string import ascii_lowercase
from typing import NamedTuple

from situate.figures.language.numbers import read_figure
from situate.figures.language.words import fold, meanings, members, singular, split, stem, table
from situate.text.dates.periods import Period, find_periods
from situate.text.dates.sentence import TAKEN, Sentence
from situate.text.dates.spans import MONTHS
from situate.text.dates.times import Fiscal
from situate.text.dates.written import month_names
from situate.text.language import detect
from situate.text.quantities import has_decimal_comma
from situate.text.spelling import edits, is_word, slip

LANGUAGES = ("en", "de", "es")
ENDINGS = {"en": (), "de": ("n", "en", "e", "er", "es", "nen"), "es": ("es",)}  # of plurals and cases
LONGEST = 60  # words
_SCALES = {"k": 1000, "thousand": 1000, "m": 10**6, "million": 10**6, "billion": 10**9}
_UMLAUT = re.compile("[aou]e(?!s?$)")


class Cue(NamedTuple):
    name: str
    mask: int


class Term(NamedTuple):
    """What a name is looked up by: a word, its stem ("≈en hire") or a meaning ("~fuel")."""

    key: str
    mask: int


def bits(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


def first(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def span(start: int, end: int) -> int:
    return (1 << end) - (1 << start) if end > start else 0


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


@cache
def vocabulary(language: str) -> frozenset[str]:
    words = {word for phrase in table(language) for word in phrase}
    if language == "en":
        words |= {word for phrase in table("cues") for word in phrase} | set(members("calendar"))
    return frozenset(words)


class Wording:
    """`names` gives the words of the rows that are asked: they are never corrected, and others may be to them."""

    def __init__(self, question: str, names: Callable[[], frozenset[str]] = frozenset) -> None:
        typed = split(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", question) if ":" in question else question)
        ranges = month_names("en")  # "jan-mar"
        threes = zip(["", *typed], typed, [*typed[1:], ""], strict=False)
        typed = [word for a, word, b in threes if word != "-" or not (a.isalpha() and b.isalpha()) or a in ranges]
        self.too_long = len(typed) > LONGEST
        told = detect(" ".join(filter(str.isalpha, typed)), known={own: vocabulary(own) for own in LANGUAGES})
        self.language = told if told in LANGUAGES else "en"
        self._masks: dict[tuple[str, ...], int] = {}
        self.notes: list[str] = []
        self._spelt = {fold(word): word for word in re.findall(r"\w+", question)}
        self.words = [part for word in typed[:LONGEST] for part in self._mended(word, names)][:LONGEST]
        self.pivot = list(self._glossed())  # English words, each with the typed words that it stands for
        self.english = [""] * len(self.words)
        for word, mask in self.pivot:
            self.english[first(mask)] = f"{self.english[first(mask)]} {word}".strip()
        labelled = list(self._cues())
        self.cues = [Cue(label.lstrip("?"), mask) for label, mask in labelled]
        self.cued = union(cue.mask for cue in self.cues)
        self.grammar = self.mask("grammar", "and") | self.said(",")
        self.free = self.grammar | union(mask for label, mask in labelled if label[0] == "?")  # needs no explaining
        self.proper = self._proper(question)

    def _proper(self, question: str) -> int:
        """The names: words in capitals, those with one after a preposition, and "us" or "it" after "the"."""
        found = re.findall(r"\b[A-Z]{2,}\b|(?<=\b[Tt]he )(?:us|it)\b", question) * (not question.isupper())
        if self.language != "de" and not question.istitle():
            found += re.findall(r"\b(?:to|in|for|from|at|on|with) ([A-Z][a-z]+)\b(?! [a-z]+ [a-z])", question)
        names = set(split(" ".join(found))) - {*MONTHS, "fy", "ok"}
        return union(1 << at for at, word in enumerate(self.words) if word in names)

    def mask(self, *names: str) -> int:
        if names not in self._masks:
            self._masks[names] = union(cue.mask for cue in self.cues if cue.name in names)
        return self._masks[names]

    def said(self, *words: str) -> int:
        """The typed words that stand for any of these English ones."""
        return union(mask for word, mask in self.pivot if word in words)

    def among(self, label: str) -> int:
        return self.said(*members(label))

    def meant(self, sense: str) -> int:
        return union(mask for key, mask in self.terms if key == f"~{sense}")

    def text(self, mask: int) -> str:
        return " ".join(self.words[place] for place in bits(mask))

    def typed(self, mask: int) -> str:
        """With their capitals and accents."""
        return " ".join(self._spelt.get(word, word) for word in self.text(mask).split())

    def before(self, mask: int, skipped: Sequence[str] = ("the", "my", "our", "a", "all")) -> str:
        """The English word before these, articles aside."""
        earlier = [word for word, own in self.pivot if own < mask & -mask and word not in skipped]
        return earlier[-1] if earlier else ""

    def gap(self, mask: int) -> int:
        """The other words that stand among these, grammar aside."""
        return span(first(mask), mask.bit_length()) & ~mask & ~self.grammar

    def adjoin(self, left: int, right: int, skipped: int = 0) -> bool:
        """Whether `right` follows `left` with nothing but grammar and `skipped` between them."""
        return left < right & -right and not span(left.bit_length(), first(right)) & ~(self.grammar | skipped)

    @cached_property
    def verbs(self) -> int:
        """By their ending. Such a word seldom names a row."""
        return union(mask for word, mask in self.pivot if word.endswith(("ed", "ing")))

    @cached_property
    def objects(self) -> int:
        """The words that say what money went on, or where."""
        return union(mask for _, mask in self.pivot if self.before(mask) in ("on", "for", "at")) & ~self.grammar

    @cached_property
    def numbers(self) -> list[tuple[Decimal, int]]:
        found = []
        for (word, mask), (following, its) in zip(self.pivot, [*self.pivot[1:], ("", 0)], strict=True):
            comma = has_decimal_comma([word]) if word[-1].isdigit() else False
            if word[-1].isdigit() and (figure := read_figure(word, self.language != "en" if comma is None else comma)):
                found.append((figure.value * _SCALES.get(following, 1), mask | its * (following in _SCALES)))
        return found

    @cached_property
    def terms(self) -> list[Term]:
        found = []
        for place, word in enumerate(self.words):
            forms = [word, *(word.removesuffix(ending) for ending in ENDINGS[self.language] if len(word) > 4)]
            forms += [self.english[place]] * (self.english[place].isalnum() and not self.grammar >> place & 1)
            found += [Term(key, 1 << place) for form in forms for key in (singular(form), stem(form))]
            if self.language != "en":  # "gemäht" is of "mähen"
                bare = re.sub(r"^ge(.{3,})t$", r"\1", word)
                found += [Term(stem(own, self.language), 1 << place) for own in (word, bare)]
            found += [Term(f"~{name}", 1 << place) for form in forms[1:] for name in self._meant(form)]
            if self.language == "de" and len(word) > 7:  # the last part of a compound says what it is
                found += [Term(f"≈-{singular(form)}", 1 << place) for form in forms]
            if place and word.isalpha():  # "door dash"
                found.append(Term(singular(self.words[place - 1] + word), 3 << place - 1))
        for start, end, names in meanings().find(self.words):
            found += [Term(f"~{name}", span(start, end)) for name in names]
        return [term for term in dict.fromkeys(found) if term.mask & ~self.grammar or term.mask & self.proper]

    def periods(self, today: date, last: date, fiscal: Fiscal | None, day_first: bool) -> list[tuple[Period, int]]:
        """Each period with its words, which are those that are nearer to it than to any other."""
        sentence = Sentence(" ".join(word for word, _ in self.pivot))
        periods = find_periods(sentence, today, last, fiscal, day_first or self.language != "en")
        masks, at, owner = [0] * len(periods), 0, 0
        for word, mask in self.pivot if periods else ():
            if sentence.text[at] == TAKEN:
                ahead = re.compile(f"[{TAKEN} ]*").match(sentence.text, at)
                joined = owner + 1 < len(periods) and ahead and periods[owner + 1].place < ahead.end()
                if joined and (at >= periods[owner + 1].place or sentence.text[at - 2 : at - 1] != TAKEN):
                    owner += 1
                masks[owner] |= mask
            at += len(word) + 1
        return list(zip(periods, masks, strict=True))

    def _meant(self, word: str) -> tuple[str, ...]:
        return meanings().phrases.get((singular(word),), ())

    def _glossed(self) -> Iterator[tuple[str, int]]:
        own = {start: (end, labels[0]) for start, end, labels in table(self.language).find(self.words)}
        place = 0
        while place < len(self.words):
            word = self.words[place]
            others = () if word in vocabulary("en") or (len(word) < 5 and self.language == "en") else LANGUAGES
            gloss = next((table(name)[word,][0] for name in ("en", *others) if (word,) in table(name)), word)
            end, gloss = own.get(place, (place + 1, gloss))
            gloss = word if gloss in MONTHS and self._is_a_thing(place) else gloss
            yield from ((part, span(place, end)) for part in gloss.split())
            place = end

    def _is_a_thing(self, place: int) -> bool:
        """Whether a month's short name has its other meaning, as in "the APR on the card" and not "in Apr"."""
        before, word, after = ["", *self.words, ""][place : place + 3]
        marked = before in ("the", "my", "our") or self._spelt.get(word, "").isupper()
        return bool(self._meant(word)) and marked and not after[:1].isdigit()

    def _cues(self) -> Iterator[tuple[str, int]]:
        for start, end, labels in table("cues").find([word for word, _ in self.pivot]):
            yield from ((label, union(mask for _, mask in self.pivot[start:end])) for label in labels)

    def _mended(self, word: str, names: Callable[[], frozenset[str]]) -> list[str]:
        """A word that is known nowhere may be two that are, or one with a slip of the finger."""

        def known(part: str, language: str = self.language) -> bool:
            listed = part in vocabulary(self.language) or part in vocabulary(language)
            return listed or bool(self._meant(part)) or singular(part) in names()

        forms = [word, *(word.removesuffix(ending) for ending in ENDINGS[self.language])]
        if len(word) < 4 or not word.isalpha() or any(word in vocabulary(name) for name in LANGUAGES):
            return [word]
        if len(parts := meanings().parted([word])) > 1 and singular(word) not in names():
            return parts
        if any(map(known, forms)) or (stem(word, self.language) in names() and self._is_spelt(word)):
            return [word]
        for at in range(len(word) - 3, 3, -1):  # German joins its nouns, with an "s" or without
            if self.language == "de" or word[:at] in vocabulary("de"):
                heads = [own for own in (word[:at], word[:at].removesuffix("s")) if known(own, "de")]
                if heads and known(word[at:], "de"):
                    return [heads[0], word[at:]]
        edited = (own for own in edits(word, ascii_lowercase) if self.language == "de" or not _UMLAUT.search(own))
        alike = (own for own in names() if own[:2] == word[:2])
        meant = sorted({*filter(known, edited), *alike}, key=len, reverse=True)
        costs = {own: slip(word, own, wary=len(own) == len(word) and own not in vocabulary("en")) for own in meant}
        ranks = {own: (singular(own) not in names(), cost) for own, cost in costs.items() if cost is not None}
        near = {singular(own): own for own in ranks if ranks[own] == min(ranks.values())}
        if len(near) != 1 or (self._is_spelt(word) and min(ranks.values()) != (False, 0)):
            return [word]
        self.notes.append(f'"{word}" was read as "{min(near.values())}"')
        return [min(near.values())]

    def _is_spelt(self, word: str) -> bool:
        return is_word(self._spelt.get(word, word), [self.language])
