"""Where in a passage its evidence stands, as far as a question set tells."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from situate.records import Passage
from situate.text.sentences import statements
from situate.train.examples import Example

Span = tuple[int, int]


class Marks(NamedTuple):
    """Offsets are the document's."""

    sentences: dict[Span, bool]  # whether each is evidence
    spans: list[Span]
    phrases: list[Span]  # the answer itself


def marks_of(passage: Passage, example: Example, language: str) -> Marks | None:
    """Evidence that runs over the whole passage says nothing of where to look, unless the answer is quoted from it."""
    spans = [(max(a, passage.start), min(b, passage.end)) for a, b in example.spans]
    spans = [(start, end) for start, end in spans if start < end]
    own = [(passage.start + a, passage.start + b) for a, b in statements(passage.text, language)]
    phrases = [phrase for phrase in _quoted(passage, example.answers) if shared(phrase, spans)]
    if is_inside(passage, example.spans) and example.answers and len(own) > 1:
        spans = phrases
    held = {s: any(2 * shared(span, [s]) >= min(s[1] - s[0], span[1] - span[0]) for span in spans) for s in own}
    phrases = [phrase for phrase in phrases if not any(shared(s, [phrase]) > 0.8 * (s[1] - s[0]) for s in own)]
    return Marks(held, spans, phrases) if any(held.values()) else None


def is_inside(passage: Passage, spans: Sequence[Span]) -> bool:
    return any(start <= passage.start and passage.end <= end for start, end in spans)


def shared(span: Span, others: Sequence[Span]) -> int:
    return sum(max(min(span[1], end) - max(span[0], start), 0) for start, end in others)


def _quoted(passage: Passage, answers: Sequence[str]) -> Iterator[Span]:
    for words in (answer.strip(" .").lower().split() for answer in answers):
        pattern = r"(?i)(?<![a-z0-9])" + r"\s+".join(map(re.escape, words))
        if words not in ([], ["yes"], ["no"]):
            for found in re.finditer(pattern, passage.text):
                yield passage.start + found.start(), passage.start + found.end()
