"""Joins printed lines. A hyphen at a line's end is real or not, as the document spells the word elsewhere."""

import re
from collections.abc import Iterable

from situate.formats.pdf.wording import is_unspaced

_BROKEN = re.compile(r"-\n\S+")
_LAST_WORD = re.compile(r"(-?)([^\W\d_]*)-$")
_FIRST_WORD = re.compile(r"([^\W\d_]+)(-?)")
_OPEN_DOI = re.compile(r"(?:(?i:doi)\S{0,5} ?10\.\d*|\b10\.\d{4,9}/\S*)$")
_REST_OF_DOI = re.compile(r"[./(]?(?=[a-z\d]|[A-Z]+\d)(?=\S*\d)(?!\d{1,3}[.)]?(?!\S)|(?:19|20)\d\d[.,;]?(?!\S))")
_PUNCTUATION = ".,;:!?()[]\"'“”‘’"
_PREFIXES = {"self", "well", "double", "single", "half", "placebo", "open", "non", "high", "low", "dose"}
_SUFFIXES = {"based", "related", "blind", "controlled", "up", "term", "free", "specific", "dependent", "induced"}
_CONJUNCTIONS = {"and", "or", "und", "oder", "bzw"}


class Joiner:
    def __init__(self, texts: Iterable[str]) -> None:
        tokens: set[str] = set()
        for text in texts:
            tokens.update(_BROKEN.sub("-", text).lower().split())
        self._words = {token.strip(_PUNCTUATION) for token in tokens}

    def unwrap(self, text: str) -> str:
        if "\n" not in text:
            return text
        lines = text.split("\n")
        for at in range(len(lines) - 1):
            lines[at] = "".join(self.join(lines[at], lines[at + 1]))
        return "".join(lines)

    def join(self, above: str, below: str) -> tuple[str, str]:
        """The upper line, less any hyphen of the typesetter's, and what stands between it and the lower one."""
        last, first = above[-1:], below[:1]
        if "10." in above and _OPEN_DOI.search(above[-200:]) and _goes_on(last, below):
            return above, ""
        attached = bool(above[-2:-1].strip())
        if last == "-" and attached:
            before, after = _LAST_WORD.search(above[-40:]), _FIRST_WORD.match(below)
            if not (before and before[2] and after):
                return above, ""
            if after[0] in _CONJUNCTIONS and (before[2] + after[1]).lower() not in self._words:
                return above, " "  # "short- and long-term"
            return above if self._is_real(before[2], after[1], bool(before[1] or after[2])) else above[:-1], ""
        if (last in "-−" and first.isdigit()) or (last in "–—/" and attached):
            return above, ""
        if last > "\u2000" or first > "\u2000":
            return above, "" if is_unspaced(last) or is_unspaced(first) else " "
        return above, " "

    def _is_real(self, before: str, after: str, in_compound: bool) -> bool:
        start, end = before.lower(), after.lower()
        if start + end in self._words:
            return False
        if f"{start}-{end}" in self._words or len(before) == 1 or before[-1].isupper() != after[0].isupper():
            return True
        if (start in _PREFIXES and len(end) > 3) or end in _SUFFIXES:
            return True
        if in_compound:
            return start in self._words and end in self._words
        return len(start) > 3 and len(end) > 4 and start in self._words and end in self._words


def _goes_on(last: str, below: str) -> bool:
    """Whether a line holds the rest of the DOI that the line above breaks off at this character."""
    return last in "-_(" or ((last == "." or below[:1] in "./") and bool(_REST_OF_DOI.match(below)))
