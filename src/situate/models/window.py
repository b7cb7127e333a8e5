"""A passage's window: its own text, its heading and the passages around it, each in a numbered slot."""

from collections.abc import Sequence

REACH = 4  # the most neighbours on each side that an adapter can have
OWN, HEADING, PADDING = 0, 1, 2
SLOTS = 3 + 2 * REACH

Window = tuple[tuple[int, str], ...]  # slots and their texts, OWN first


def alone(text: str) -> Window:
    return ((OWN, text),)


def windows(texts: Sequence[str], headings: Sequence[str], reach: int) -> list[Window]:
    """The window of each of one document's passages. With no reach there is no context, not even the heading."""
    found = []
    for at, (text, heading) in enumerate(zip(texts, headings, strict=True)):
        parts = [(OWN, text), (HEADING, heading)] if heading and reach else [(OWN, text)]
        for distance in range(1, reach + 1):
            if at - distance >= 0:
                parts.append((1 + 2 * distance, texts[at - distance]))
            if at + distance < len(texts):
                parts.append((2 + 2 * distance, texts[at + distance]))
        found.append(tuple(parts))
    return found
