"""Text as comparable words, and the tables of phrases that give them a sense."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files

from situate.text.dates.spans import MONTHS
from situate.text.dates.written import month_names
from situate.text.terms import folded, terms

_MARKS = str.maketrans("’−–", "'--")
_WORD = re.compile(
    r"\b[qht][1-4]\b|\d+(?:st|nd|rd|th)\b|(?:(?<!\S)-)?\d+(?:[-.,/:]\d+)*|[^\W\d_]+|[<>]=?|[$€£¥₹%&+,/=#-]"
)
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=\w)'s\b", ""),
        (r"\b(?:fy? ?'?|fiscal )(\d\d)\b(?![-/])", r"fy 20\1"),
        (r"(?<!\d)'(\d\d)\b|(?<=q\d)'(\d\d)\b", r" 20\1\2"),
        (r"\b((?:19|20)\d\d) ?- ?(?=(?:19|20)\d\d\b)", r"\1 to "),
        (r"\b((?:19|20)\d\d)[,/](?=(?:19|20)\d\d\b)", r"\1 , "),
        (r"\b([1-4])q(?=\d|\b)", r"q\1 "),
        (r"(?<=\b[a-z])\.(?=[a-z]\b)|'", ""),
    )
]
_BRACES = re.compile(r"\{([^{}]*)\}")


def fold(text: str) -> str:
    """Without case and accents."""
    return text.lower() if text.isascii() else folded(text).translate(_MARKS)


def split(text: str) -> list[str]:
    text = fold(text)
    for pattern, replacement in _SPELLINGS if re.search(r"['.]|\d[-,/q ]|f", text) else ():
        text = pattern.sub(replacement, text)
    return _WORD.findall(text)


@lru_cache(1 << 16)
def singular(word: str) -> str:
    """Only number and umlauts: a real stemmer would make "training" of "trains" and "booking" of "books"."""
    if len(word) > 3:
        word = re.sub(r"(x|ch|sh|ss|i)e$", r"\1", re.sub(r"(?<!s)s$", "", word))
    return re.sub(r"(?<=[aou])e", "", re.sub(r"y$", "i", word))


@lru_cache(1 << 16)
def stem(word: str, language: str = "en") -> str:
    """Marked, so that it equals no word, and no stem of another language."""
    return f"≈{language} {next(iter(terms(word, language)), word)}"


def expand(pattern: str) -> Iterator[str]:
    """ "{pay|paid} {off|}" stands for four phrases."""
    if match := _BRACES.search(pattern):
        for option in match[1].split("|"):
            yield from expand(pattern[: match.start()] + option + pattern[match.end() :])
    else:
        yield " ".join(pattern.split())


def lines(name: str) -> Iterator[tuple[str, str]]:
    """A table's lines, as "label: rest". An indented line continues the one above."""
    text = files(__package__).joinpath(f"{name}.txt").read_text(encoding="utf-8")
    for line in re.sub(r"\n +", " ", text).splitlines():
        if line and not line.startswith("#"):
            label, _, rest = line.partition(":")
            yield label, rest


@cache
def members(label: str) -> tuple[str, ...]:
    """The words of a class in classes.txt."""
    return tuple(dict(lines("classes")).get(label, "").split())


class Phrases(dict[tuple[str, ...], tuple[str, ...]]):
    """Labels, by the words of a phrase."""

    longest = 1

    def add(self, words: Sequence[str], label: str) -> None:
        if label not in (labels := self.get(tuple(words), ())):
            self[tuple(words)] = (*labels, label)
        self.longest = max(self.longest, len(words))

    def find(self, words: Sequence[str]) -> Iterator[tuple[int, int, tuple[str, ...]]]:
        """From left to right, the longest phrase at each place, as its start, end and labels."""
        start = 0
        while start < len(words):
            ends = range(min(len(words), start + self.longest), start, -1)
            end = next((end for end in ends if tuple(words[start:end]) in self), None)
            if end:
                yield start, end, self[tuple(words[start:end])]
            start = end or start + 1


@cache
def table(name: str) -> Phrases:
    phrases = Phrases()
    for label, rest in lines(name):
        for pattern in filter(str.strip, rest.split(",")):
            for phrase in filter(None, expand(pattern)):
                phrases.add(phrase.split(), label)
    for word, month in month_names(name).items():
        phrases.add([word], MONTHS[month - 1])
    return phrases


class Meanings:
    """The names of things in several languages: what each is made of, and where an ambiguous name has which sense."""

    def __init__(self) -> None:
        self.phrases = Phrases()
        self.parts: dict[str, list[str]] = {}
        self.settings: dict[str, list[str]] = {}
        for meaning, rest in lines("meanings"):
            rest, _, settings = rest.partition("<")
            rest, _, parts = rest.partition(">")
            self.parts[meaning], self.settings[meaning] = _listed(parts), _listed(settings)
            for phrase in [meaning] * (meaning[0] != "_") + _listed(rest):
                words = [singular(word) for word in split(phrase)]
                self.phrases.add(words, meaning)
                self.phrases.add(["".join(words)], meaning)
        self.units = self.parts["_unit"]

    def find(self, words: Sequence[str]) -> Iterator[tuple[int, int, tuple[str, ...]]]:
        return self.phrases.find([singular(word) for word in words])

    def within(self, name: str) -> frozenset[str]:
        return frozenset(label for _, _, labels in self.find(self.parted(split(name))) for label in labels)

    def parted(self, words: Sequence[str]) -> list[str]:
        """With compounds of two known words taken apart: "Rechnungsdatum", "Kundennr"."""
        return [part for word in words for part in self._parts(word)]

    def _parts(self, word: str) -> tuple[str, ...]:
        for at in range(5, len(word) - 1) if len(word) > 7 and (singular(word),) not in self.phrases else ():
            head, tail = word[:at], word[at:]
            if (len(tail) > 3 or tail == "nr") and all((singular(own),) in self.phrases for own in (head, tail)):
                return head, tail
        return (word,)


meanings = cache(Meanings)


def _listed(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]
