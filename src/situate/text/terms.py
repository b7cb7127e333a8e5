"""The term analyser. Stored terms depend on it: a change needs a new `passages.VERSION`."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, pairwise

import Stemmer

from situate.text.language import COMMON, UNKNOWN

_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"  # Thai, kana, Han, Hangul
_MARKS = r"\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u00ad"  # accents, vowel points and the soft hyphen
_INDIC = r"\u0900-\u0963\u0970-\u0dff"  # vowel signs are part of a word, though not of \w
_WORD = re.compile(
    rf"(?P<unspaced>[{_UNSPACED}]+)|\d+(?:[.,]\d+)*|(?:[^\W\d_{_UNSPACED}]|[{_MARKS}{_INDIC}])+(?:\+\+|#)?"
)
_DATE = re.compile(r"\d(?<!\d\d)\d{3}-[01]\d-[0-3]\d(?!\d)")  # a search is quicker that starts with a digit
_STEMMED = frozenset("en de es fr it pt nl sv da fi tr id ru ar el hi".split())  # noqa: SIM905
_AMERICAN = [  # for British spellings, which the stemmer keeps apart
    (re.compile(r"(?<=\w{3})(?<![aeoupvw])(?<![^i]c)([iy])s(?=e[drs]?$|ing$|ation)"), r"\1z"),  # randomised
    (re.compile(r"(?<=\w{3})our(?=s?$|al|ed|ing|abl|ite)"), "or"),  # tumour
    (re.compile(r"(?<=\w)ae(?=\w{3})|^oe(?=[ds])|(?<=rrh)oe"), "e"),  # anaemia, oedema
]
_MAY_BE_BRITISH = re.compile("[iy]s|our|[ao]e")
_STROKES = str.maketrans(  # letters that Unicode does not take apart, as they are typed without their key
    dict(zip("łøđðħŧıŋ", "loddhtin", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"}
)
_stemming = threading.Lock()  # a Stemmer is not thread-safe

Located = tuple[str, int, int]  # a word or a term, with its offsets


def locate_words(text: str) -> Iterator[Located]:
    """Scripts without spaces give every character and every pair."""
    for match in _WORD.finditer(text):
        if match.lastgroup == "unspaced":
            for at in range(*match.span()):
                yield text[at], at, at + 1
                if at + 1 < match.end():
                    yield text[at : at + 2], at, at + 2
        else:
            yield match[0][:64], *match.span()


def locate_terms(text: str, language: str) -> Iterator[Located]:
    """The term of each word, and of each part of an identifier. An ISO date is also a term as a whole."""
    return chain(_locate_undated(text, language), locate_dates(text))


def _locate_undated(text: str, language: str) -> Iterator[Located]:
    for word, start, end in locate_words(text):
        if term := term_of(word, language):
            yield term, start, end
        for part, first, last in parts(word):
            if term := term_of(part, language):
                yield term, start + first, start + last


def locate_dates(text: str) -> Iterator[Located]:
    return ((match[0], *match.span()) for match in _DATE.finditer(text))


def terms(text: str, language: str) -> list[str]:
    """Those of `locate_terms`, in its order. No word spans a space, so each stretch between two is analysed once."""
    found: list[str] = []
    for stretch in text.replace("|", " ").split():  # half of a table's stretches would be bars
        if stretch.isdigit() and stretch.isascii():  # a sheet's ids would crowd all else out of the cache
            found.append(stretch[:64])
        else:
            found += (_remembered if len(stretch) < 32 else _terms_in)(stretch, language)
    return found + _DATE.findall(text)


def _terms_in(stretch: str, language: str) -> tuple[str, ...]:
    return tuple(term for term, _, _ in _locate_undated(stretch, language))


_remembered = lru_cache(1 << 16)(_terms_in)


def parts(word: str) -> list[Located]:
    """Those of three letters or more, where a change of case parts a word: `parseHTTPHeader`."""
    if len(word) < 4 or word[1:].islower() or word.isupper() or word[0].isdigit():
        return []
    cuts = [
        at
        for at in range(1, len(word))
        if word[at].isupper() and (word[at - 1].islower() or (at + 2 < len(word) and word[at + 1].islower()))
    ]
    return [(word[a:b], a, b) for a, b in pairwise([0, *cuts, len(word)]) if 3 <= b - a < len(word)]


@lru_cache(1 << 16)
def term_of(word: str, language: str) -> str:
    """Empty for a word too common to search by."""
    if (word.isascii() and word.replace(".", "").isdigit()) or is_unspaced(word):
        return word
    word, language = lowered(word), "en" if language == UNKNOWN else language
    return "" if word in COMMON.get(language, ()) or word == "s" else stem(folded(word), language)


def is_unspaced(word: str) -> bool:
    return not word.isascii() and bool(re.match(f"[{_UNSPACED}]", word))


def lowered(word: str) -> str:
    return unicodedata.normalize("NFKC", word.replace("\u00ad", "")).lower()


def unaccented(word: str) -> str:
    marked = unicodedata.normalize("NFD", lowered(word).casefold())
    return unicodedata.normalize("NFC", re.sub(f"[{_MARKS}]", "", marked))


def folded(word: str) -> str:
    """In lower case, without accents or strokes."""
    return word.lower() if word.isascii() else unaccented(word).translate(_STROKES)


def letters(text: str) -> str:
    """Folded, and without spacing or punctuation, to compare two printings. Each character gives its own."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", folded(text))))


def american(word: str) -> str:
    for british, spelling in _AMERICAN if _MAY_BE_BRITISH.search(word) else ():
        word = british.sub(spelling, word)
    return word


def stem(word: str, language: str) -> str:
    """Of a folded word."""
    with _stemming:
        stemmer = _stemmer(language if language in _STEMMED else "en")
        return stemmer.stemWord(american(word) if language in ("en", UNKNOWN) else word)


@lru_cache
def _stemmer(language: str) -> Stemmer.Stemmer:
    return Stemmer.Stemmer(language, 0)  # `term_of` has the cache
