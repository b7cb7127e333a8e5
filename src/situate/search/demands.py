"""What a question demands to the letter, and the models would let pass: a quoted phrase, a number, a word's absence."""

import re
from typing import NamedTuple

import numpy as np

from situate.index.snapshot import Snapshot
from situate.search.lookup import Lookup
from situate.search.shelf import Shelf
from situate.search.spacing import long_numbers
from situate.text.language import UNKNOWN
from situate.text.passages import in_context
from situate.text.terms import folded, locate_words, term_of, terms

_QUOTED = re.compile(r'(?<![a-zA-Z\d])["“„«]([^"“”„«»]{2,500})["“”»]')
_WITHOUT = re.compile(r"\b(?:without|with no|excluding|ohne|sin|sans|senza|sem|zonder) ([^.;:?!]+)", re.IGNORECASE)
_DENIED = r"\b(?:without|excluding|no|non|not|ohne|kein\w*|sin|sans|pas|senza|sem|zonder|geen)\W+(?:\w+\W+){0,2}?"
_ACTING = re.compile(  # "Can I fly without a passport?" is about passports
    r"\b(?:i|we|you|s?he|they|can|may|must|do|does|did|if|how|why|when|ich|wir|man|kann|darf|wenn|wie|warum"
    r"|je|nous|peut|si|comment|pourquoi|puedo|puede|cómo|posso|può|pode|ik|kan|mag)\b",
    re.IGNORECASE,
)
_JOINT = re.compile(r",| (?:and|n?or|und|oder|y|o|ni|et|ou) ")
SHORT = 6  # terms of a question, beside its numbers
SAMPLE = 50  # passages that are read, to see how the text speaks of a word


class Lack(NamedTuple):
    rest: str  # the question short of what is to be absent, since the models are drawn to any word that they read
    rows: np.ndarray  # those that have it


def phrases(question: str) -> list[str]:
    """Those of several words in double quotes. Of several sentences, which passages may part, the longest stands in."""
    longest = (max(re.split(r"(?<=\w{3}[.!?])\s", quoted), key=len) for quoted in _QUOTED.findall(question))
    return [re.escape(words) for words in map(_words, longest) if words.split()[1:]]


def numbers(question: str) -> list[str]:
    """Its long numbers, however they are spaced. In a long question they are a detail, or two that stand together."""
    found = long_numbers(question) if len(terms(re.sub(r"\d", "", question), UNKNOWN)) <= SHORT else {}
    return [f" {'[ .,]?'.join(digits)} " for digits in found.values()]


def is_keywords(question: str) -> bool:
    """Whether it is its quotes and little else. A whole question may quote what its answer words otherwise."""
    return bool(phrases(question)) and len(re.findall(r"\w+", _QUOTED.sub("", question))) <= 2


def meeting(wanted: list[str], index: Snapshot, shelf: Shelf, rows: np.ndarray) -> np.ndarray:
    """Those of the rows that have the most of these `phrases` and `numbers`, in their text or in a title above it."""
    texts = [_words(in_context(shelf.title(row), shelf.passage(index, row))) for row in rows.tolist()]
    counts = np.array([sum(bool(re.search(pattern, text)) for pattern in wanted) for text in texts])
    return rows[counts >= max(counts.max(initial=0), 1)]


def lack(question: str, index: Snapshot, shelf: Shelf) -> Lack | None:
    """What has the celery of a "soup without celery": whole documents, if another has a soup, or else passages.

    None unless some passage has the rest of the question without it. None, too, if the text itself speaks of the lack,
    as of "dismissal without cause".
    """
    if not (found := _WITHOUT.search(question)) or _ACTING.search(rest := question[: found.start()]):
        return None
    having, rivals = np.zeros(len(shelf), bool), np.zeros(len(shelf), bool)
    for language in shelf.language_set:
        lookup = Lookup(index, shelf, language)
        for item in _JOINT.split(found[1]):
            rows = _with_all(item, lookup)
            if _is_denied(item, lookup, rows):
                return None
            having[rows] = True
        rivals[_with_all(rest, lookup)] = True
    for excluded in np.isin(shelf.owners, shelf.owners[having]), having:
        if excluded.any() and (rivals & ~excluded).any():
            return Lack(rest.rstrip() + question[found.end() :], np.flatnonzero(excluded))
    return None


def _with_all(text: str, lookup: Lookup) -> np.ndarray:
    """The rows that have each of its words, or stand under it."""
    held = [lookup.word(word) for word, _, _ in locate_words(text) if term_of(word, lookup.language)]
    counts = np.bincount(np.concatenate([np.zeros(0, int), *(part for h in held for part in (h.rows, h.under))]))
    return np.flatnonzero(counts == len(held))


def _is_denied(item: str, lookup: Lookup, rows: np.ndarray) -> bool:
    denied = re.compile(_DENIED + re.escape("".join(terms(item, lookup.language)[:1]).removesuffix("i")))
    return any(denied.search(folded(lookup.shelf.passage(lookup.index, row).text)) for row in rows[:SAMPLE].tolist())


def _words(text: str) -> str:
    return " ".join(["", *(folded(word) for word, _, _ in locate_words(text)), ""])
