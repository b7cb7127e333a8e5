"""Right-to-left scripts: from the order in which a line is seen to the order in which it is read."""

import re
import unicodedata

import numpy as np

from situate.formats.pdf.glyphs import Array

_LETTERS = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")
_ISLAND = re.compile(rf"[^\W{_LETTERS}](?:[^{_LETTERS}]*[^\W{_LETTERS}])?%?")
_NUMBER = re.compile(r"\d+(?:[.,:/٫٬-]\d+)*%?")
_PHRASE = re.compile(rf"[{_LETTERS}](?:[^A-Za-z]*[{_LETTERS}])?")
_GLUED = re.compile(f"(?<=[A-Za-z])(?=[{_LETTERS}])")
_BRACKET = re.compile(r"(?<!\S)[)\]](?=\w)|(?<=\S)[(\[](?![\w(\[])")
_ALEFS = set(map(ord, "اأإآ"))
_LAM = ord("ل")


def count(text: str) -> int:
    return 0 if text.isascii() else len(_RIGHT_TO_LEFT.findall(text))


def seen_order(codes: Array, left: Array, right: Array, top: Array, bottom: Array) -> Array:
    """Indexes that put each line's glyphs from left to right, whatever order the file and pdfium gave them."""
    middle, height = (top + bottom) / 2, bottom - top
    lines = np.cumsum(np.r_[0, np.abs(np.diff(middle)) > 0.6 * np.maximum(height[1:], height[:-1])])
    x = (left + right) / 2
    for at in np.flatnonzero((left[1:] == left[:-1]) & (right[1:] == right[:-1])).tolist():
        # The letters of a ligature share one box. Lam and alef come in either order, and are always read lam first.
        if codes[at] == _LAM and codes[at + 1] in _ALEFS:
            x[at] += 1e-3
    for at in [at for at, code in enumerate(codes.tolist()) if code > 0x590 and unicodedata.combining(chr(code))]:
        near = [i for i in range(max(at - 3, 0), min(at + 4, len(codes))) if chr(codes[i]).isalpha()]
        if near:
            base = min(near, key=lambda i: abs(x[i] - x[at]) + abs(middle[i] - middle[at]))
            x[at], lines[at] = x[base] - 1e-4, lines[base]
    return np.lexsort((x, lines))


def logical(seen: str, mostly: bool) -> str:
    """Latin words and numbers keep their direction. `mostly` says that the page runs right to left."""
    if not count(seen):
        return seen
    if not mostly and count(seen) < sum(map(str.isalpha, seen)) / 2:
        return _PHRASE.sub(lambda phrase: _reversed(phrase[0]), seen)
    return _reversed(seen)


def _reversed(seen: str) -> str:
    text = _GLUED.sub(" ", _ISLAND.sub(_island, seen)[::-1])
    # Some producers store a bracket's shape and some its meaning, so its neighbours decide.
    return _BRACKET.sub(lambda bracket: bracket[0].translate(str.maketrans("()[]", ")(][")), text)


def _island(found: re.Match[str]) -> str:
    if any(map(str.isalpha, found[0])):
        return found[0][::-1]
    return _NUMBER.sub(lambda number: number[0][::-1], found[0])
