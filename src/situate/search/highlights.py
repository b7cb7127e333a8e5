"""The sentences and phrases of a passage that matter."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from situate.models.reranker import Judgement
from situate.records import Highlight, Passage
from situate.search.scoring import probability
from situate.text.sentences import statements
from situate.text.terms import terms

KEEP = 0.6  # of the best sentence's chance
ECHO, SURE = 0.4, 0.7  # a phrase is marked alone if so much of the question stands around it, and it has this chance

Weights = Mapping[str, float]  # of the question's terms


class Sentence(NamedTuple):
    """Offsets are the document's."""

    start: int
    end: int
    text: str
    chance: float  # of being evidence, if its passage holds any


def by_reranker(passage: Passage, language: str, judgement: Judgement) -> list[Sentence]:
    lasts = judgement.offsets[:, 1]
    found = []
    for start, end, text in _statements(passage, language):
        own = judgement.evidence[(start < lasts) & (lasts <= end)]
        found.append(Sentence(start, end, text, probability(own.mean()) if len(own) else 0.0))
    return found


def by_terms(passage: Passage, language: str, weights: Weights) -> list[Sentence]:
    """The sentence with the most weight of the question's terms; with none of them, every sentence."""
    found = _statements(passage, language)
    shares = np.array([share_of(text, language, weights) for _, _, text in found])
    chances = (
        (np.arange(len(found)) == shares.argmax()) * shares / shares.sum() if shares.any() else shares + 1 / len(found)
    )
    return [Sentence(*statement, float(chance)) for statement, chance in zip(found, chances, strict=True)]


def chosen(sentences: Sequence[Sentence], keep: float = KEEP) -> list[Sentence]:
    best = max(sentence.chance for sentence in sentences)
    return [sentence for sentence in sentences if sentence.chance >= keep * best]


def phrase(sentence: Sentence, judgement: Judgement) -> Sentence | None:
    """The run of whole words in a sentence that is likeliest to be the answer itself."""
    own = (sentence.start < judgement.offsets[:, 1]) & (judgement.offsets[:, 1] <= sentence.end)
    own[:-1] &= np.diff(judgement.offsets[:, 0]) > 0  # a token that is only a space starts where the next one does
    if not len(judgement.phrase) or not (logits := judgement.phrase[own]).size or logits.max() <= 0:
        return None
    first, last = _best_run(logits)
    text, (start, end) = sentence.text, judgement.offsets[own][[first, last], [0, 1]] - sentence.start
    start = max(start, 0)
    while start and _joined(text[start - 1], text[start]):
        start -= 1
    while end < len(text) and _joined(text[end - 1], text[end]):
        end += 1
    chance = probability(logits[first : last + 1].mean())
    return Sentence(sentence.start + int(start), sentence.start + int(end), text[start:end], chance)


def narrowed(sentence: Sentence, judgement: Judgement, language: str, weights: Weights) -> Sentence:
    """A fact's phrase alone, if the rest of its sentence only repeats the question. Otherwise the rest is the proof."""
    found = phrase(sentence, judgement) if share_of(sentence.text, language, weights) >= ECHO else None
    return found._replace(chance=sentence.chance) if found and found.chance >= SURE else sentence


def marks(sentences: Sequence[Sentence]) -> tuple[Highlight, ...]:
    return tuple(Highlight(sentence.start, sentence.end, round(sentence.chance, 3)) for sentence in sentences)


def share_of(text: str, language: str, weights: Weights) -> float:
    """How much of the question's weight a text holds."""
    return sum(weights.get(term, 0) for term in set(terms(text, language))) / max(sum(weights.values()), 1e-9)


def _statements(passage: Passage, language: str) -> list[tuple[int, int, str]]:
    """A heading says nothing itself, and is left out unless it is all that there is."""
    spans = list(statements(passage.text, language)) or [(0, len(passage.text))]
    found = [(passage.start + start, passage.start + end, passage.text[start:end]) for start, end in spans]
    return [own for own in found if own[2].lstrip("# ") != passage.section and own[2].strip("|-: ")] or found


def _joined(left: str, right: str) -> bool:
    """Scripts that are written without spaces start at U+0E00."""
    return all(character.isalnum() and character < "\u0e00" for character in (left, right))


def _best_run(gains: np.ndarray) -> tuple[int, int]:
    """The first and last of the consecutive items with the highest sum."""
    sums = np.cumsum(gains)
    before = sums - gains
    last = int((sums - np.minimum.accumulate(before)).argmax())
    return int(before[: last + 1].argmin()), last
