"""A file's name, as words for a model to read."""

import re

from situate.text.language import UNKNOWN
from situate.text.terms import folded, is_unspaced, locate_dates, locate_words, terms

# What programs, scanners and cameras call a file that nobody has named.
_UNNAMED = """untitled unnamed new copy final draft document doc file text page paper index main readme output download
    export attachment scan scanned image img photo screenshot book sheet presentation fulltext pdf unbenannt neu neues
    kopie dokument datei mappe sin titulo nuevo copia documento archivo libro sans titre nouveau copie fichier"""
_CODE = re.compile(
    r"""(?<![^\W_])(?:
        (?=[a-f-]*\d)[\da-f]{8}(?:-?[\da-f]{4})*[\da-f]*  # a hash, a UUID
        | [^\W\d_]+(?!(?:1[5-9]|20)\d\d(?!\d))\d{4,}  # a serial number, but not an author and a year
        | (?=[^\W_]{12})(?:[^\W\d_]*\d+(?=[^\W\d_])){3}[^\W_]+  # letters and digits at random
    )(?![^\W_])""",
    re.IGNORECASE | re.VERBOSE,
)
_JOINT = re.compile(r"_|%20|(?<!\d)[-.]|[-.](?!\d)|(?<=[a-z]{3})(?=[A-Z][a-z]|\d{4})")


def titled(name: str, title: str) -> str:
    """The name comes first, since a long title is cut short."""
    words = " ".join(_JOINT.sub(" ", _CODE.sub(" ", name)).split())
    if not _says_something(words) or set(terms(words, UNKNOWN)) <= set(terms(title, UNKNOWN)):
        return title
    return f"{words}: {title}" if title else words


def _says_something(name: str) -> bool:
    words = {folded(word) for word, _, _ in locate_words(name) if word.isalpha()} - set(_UNNAMED.split())
    return any(len(word) > 2 or is_unspaced(word) for word in words) or any(locate_dates(name))
