"""A question as words that are crossed out as they are understood."""

import re
from functools import cache

TAKEN = "·"


@cache
def whole(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")


class Sentence:
    """Crossing out keeps the length, so a place means the same in `text` and in `original`."""

    def __init__(self, text: str) -> None:
        self.original = self.text = text

    def take(self, pattern: str) -> list[re.Match[str]]:
        matches = list(whole(pattern).finditer(self.text))
        for match in matches:
            self.cross(*match.span())
        return matches

    def cross(self, start: int, end: int) -> None:
        self.text = self.text[:start] + TAKEN * (end - start) + self.text[end:]

    def take_before(self, place: int, pattern: str) -> re.Match[str] | None:
        if match := whole(f"(?:{pattern})(?= $)").search(self.text, max(place - 60, 0), place):
            self.cross(*match.span())
        return match

    def says(self, pattern: str) -> bool:
        return bool(whole(pattern).search(self.original))

    def before(self, place: int) -> str:
        return self.original[max(place - 60, 0) : place]
