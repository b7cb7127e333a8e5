"""The term analyser. Stored terms depend on it: a change needs a new `passages.VERSION`."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import Stemmer

from situate.text.language import COMMON, UNKNOWN

_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"  # Thai, kana, Han, Hangul
_MARKS = r"\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u00ad"  # accents, vowel points and the soft hyphen
_INDIC = r"\u0900-\u0963\u0970-\u0dff"  # vowel signs are part of a word, though not of \w
_WORD = re.compile(
    rf"(?P<unspaced>[{_UNSPACED}]+)|\d+(?:[.,]\d+)*|(?:[^\W\d_{_UNSPACED}]|[{_MARKS}{_INDIC}])+(?:\+\+|#)?"
)
_STEMMED = frozenset("en de es fr it pt nl sv da fi tr id ru ar el hi".split())  # noqa: SIM905
_AMERICAN = [  # for British spellings, which the stemmer keeps apart
    (re.compile(r"(?<=\w{3})(?<![aeoupvw])(?<![^i]c)([iy])s(?=e[drs]?$|ing$|ation)"), r"\1z"),  # randomised
    (re.compile(r"(?<=\w{3})our(?=s?$|al|ed|ing|abl|ite)"), "or"),  # tumour
    (re.compile(r"(?<=\w)ae(?=\w{3})|^oe(?=[ds])|(?<=rrh)oe"), "e"),  # anaemia, oedema
]
_stemming = threading.Lock()  # a Stemmer is not thread-safe


def locate_terms(text: str, language: str) -> Iterator[tuple[str, int, int]]:
    """Each term with its offsets. Scripts without spaces give every character and every pair."""
    for match in _WORD.finditer(text):
        if match.lastgroup == "unspaced":
            for at in range(*match.span()):
                yield text[at], at, at + 1
                if at + 1 < match.end():
                    yield text[at : at + 2], at, at + 2
        elif term := _term(match[0][:64], "en" if language == UNKNOWN else language):
            yield term, *match.span()


def terms(text: str, language: str) -> list[str]:
    return [term for term, _, _ in locate_terms(text, language)]


@lru_cache(1 << 16)
def _term(word: str, language: str) -> str:
    word = unicodedata.normalize("NFKC", word.replace("\u00ad", "")).lower()
    if word in COMMON.get(language, ()) or word == "s":
        return ""
    word = unicodedata.normalize("NFC", re.sub(f"[{_MARKS}]", "", unicodedata.normalize("NFD", word.casefold())))
    for british, american in _AMERICAN if language == "en" else ():
        word = british.sub(american, word)
    with _stemming:
        return _stemmer(language if language in _STEMMED else "en").stemWord(word)


@lru_cache
def _stemmer(language: str) -> Stemmer.Stemmer:
    return Stemmer.Stemmer(language)
