"""Find a claim's words in a text, whatever their case, accents, spacing and punctuation.

T5 cannot write every character: it turns "10–20 µg" into "1020 g". Such a claim is still found, so that the answer can
be given as the text spells it.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from situate.text import quantities
from situate.text.quantities import Quantity
from situate.text.terms import letters

Piece = tuple[str, int, int]  # what is compared, and where it stands in the text

_UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff]")
_UNWRITABLE = re.compile(r"[^ -~]|[<~^{}\\`]")
_BOUND = re.compile(r"[<>≤≥≈~]=?\s?(?=[-−]?\.?\d)")
_folded = lru_cache(4096)(letters)


def locate(claim: str, text: str) -> tuple[int, int] | None:
    """The first span of the text that says what the claim says. It cuts no word or figure in two.

    The span takes in a sign, a bound or a letter that T5 would have dropped: "0.8" is found in "−0.8", as "−0.8".
    """
    claim, repaired = claim.strip(), None
    for way in ("letters", "values", "ascii"):
        for start, end in _matches(claim, text, way):
            touched = [own for own in _figures(text) if own.numeral[0] < end and start < own.numeral[1]]
            if touched:
                start, end = min(start, touched[0].numeral[0]), max(end, touched[-1].numeral[1])
            if _agree(claim, text[start:end], touched):
                return _with_marks(claim, text, start, end)
            if not repaired and _written(claim) == _written(text[start:end]):
                repaired = _with_marks(claim, text, start, end)
    return repaired


def _matches(claim: str, text: str, way: str) -> Iterator[tuple[int, int]]:
    places, at = _pieces(text, way), -1
    needle, haystack = ("".join(letter for letter, _, _ in own) for own in (_pieces(claim, way), places))
    while needle and (at := haystack.find(needle, at + 1)) >= 0:
        start, end = places[at][1], places[at + len(needle) - 1][2]
        if way == "ascii":
            start, end = _over_lost_letters(text, start, -1), _over_lost_letters(text, end, 1)
        while end < len(text) and unicodedata.category(text[end]).startswith("M"):
            end += 1
        cut = _cuts_word(text, start) or _cuts_word(text, end)
        if not cut and (way != "ascii" or _lost_little(claim, text[start:end])):
            yield start, end


def _pieces(text: str, way: str) -> list[Piece]:
    """Letters and digits. By "values", "260" meets "two hundred and sixty"."""
    pieces = [(_folded(own) * (way != "ascii" or own.isascii()), at, at + 1) for at, own in enumerate(text)]
    for figure in reversed(_figures(text)) if way == "values" else ():
        pieces[slice(*figure.numeral)] = [(f"<{float(figure.value)}>", *figure.numeral)]
    return [(letter, start, end) for letters, start, end in pieces for letter in letters]


def _with_marks(claim: str, text: str, start: int, end: int) -> tuple[int, int]:
    """Widen the span by the marks at the claim's ends, such as "$", "%" or a bracket, where the text has them."""
    head, tail = (re.split(r"\w", side, maxsplit=1)[0] for side in (claim, claim[::-1]))
    for mark in reversed(head.replace(" ", "")):
        start -= next((len(form) for form in (mark, f"{mark} ") if text.endswith(form, 0, start)), 0)
    for mark in reversed(tail.replace(" ", "").lstrip(".")):
        forms = (mark, f" {mark}", f"\xa0{mark}", f"\u202f{mark}")
        end += next((len(form) for form in forms if text.startswith(form, end)), 0)
    if head.endswith("-") and text.startswith("-", start):  # "-blocker" for "β-blocker"
        start = _over_lost_letters(text, start, -1)
    if tail.startswith("-"):
        end = _over_lost_letters(text, end, 1)
    return next((bound.start() for bound in _BOUND.finditer(text) if bound.end() == start), start), end


@lru_cache(64)
def _figures(text: str) -> list[Quantity]:
    return quantities.find(text, "en")


def _over_lost_letters(text: str, at: int, step: int) -> int:
    """At most two: more would make another word of it."""
    for _ in range(2):
        beside = text[at - (step < 0) : at + (step > 0)]
        at += step * (_in_word(beside) and not beside.isascii())
    return at


def _cuts_word(text: str, at: int) -> bool:
    before, after = text[at - 1 : at], text[at : at + 1]
    unit = after.isalpha() and any(own.numeral[1] == at for own in _figures(text))  # "100mg"
    return _in_word(before) and _in_word(after) and not unit


def _in_word(character: str) -> bool:
    return (character.isalpha() or character.isdecimal()) and not _UNSPACED.match(character)


def _lost_little(claim: str, span: str) -> bool:
    """Whether letters were only left out, never changed, and few of them: "β" is not "α"."""
    kept, whole = ("".join(map(_folded, text)) for text in (claim, span))
    rest = iter(whole)
    return len(whole) <= 2 * len(kept) + 1 and all(letter in rest for letter in kept)


def _agree(claim: str, span: str, found: Sequence[Quantity]) -> bool:
    """Whether the same letters and digits mean the same figures, as "1.2" and "12" do not."""
    claimed = _figures(claim)
    if not (claimed and found) and claim[0].isalpha():  # "IL-6" and "IL 6"
        return re.findall(r"\d+", claim) == re.findall(r"\d+", span)
    return len(claimed) == len(found) and all(
        one.value in (other.value, other.bare) and (other.percent or not one.percent)
        for one, other in zip(claimed, found, strict=True)
    )


def _written(text: str) -> str:
    """The text as T5 would write it, with a space only where it parts two figures."""
    text = _UNWRITABLE.sub("", re.sub(r"\s", " ", unicodedata.normalize("NFKC", text))).lower()
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(text.split())).rstrip(".")
