"""Vary how a question is put, so that a model learns no template."""

import random
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from situate.exchange.question_sets import Question

_SLOTS = {
    2: ["{0} {1}", "What about {0} with {1}?", "{1}: {0}"],
    3: [
        "{0}: {1} vs {2}",
        "How did {1} compare with {2} on {0}?",
        "Did {1} change {0}, compared to {2}?",
        "effect of {1} on {0}",
        "Was {0} different with {1} than with {2}?",
        "What happened to {0} with {1}?",
        "Is {1} better than {2} for {0}?",
        "{1} versus {2}, {0} results",
    ],
}


def reworder(questions: Sequence[Question]) -> Callable[[Question, random.Random], str]:
    """A function that puts a question of this set in other words: one of its own `wordings`, if it has any.

    Word pairs that most of the set's questions share are a template. The parts between them are poured into another
    frame. Now and then a question loses its capitals and question mark, or gains a slip, as when it is typed.
    """
    texts = [_words(question.text) for question in questions]
    pairs = Counter(pair for text in texts for pair in set(pairwise(text)))
    words = Counter(word for text in texts for word in set(text))
    most = max(0.9 * len(questions), 20)
    fixed = {pair for pair, n in pairs.most_common(40) if n > most}
    return partial(_reworded, fixed, {word for word, count in words.items() if count > most})


def _reworded(fixed: set[tuple[str, str]], common: set[str], question: Question, rng: random.Random) -> str:
    text = rng.choice([question.text, *(question.fields.get("wordings") or ())])
    parts = _parts(text, fixed, common.intersection(_words(text)))
    if len(parts) in _SLOTS and rng.random() < 0.6 and not question.choices:
        text = rng.choice(_SLOTS[len(parts)]).format(*parts)
    text = text.lower().strip("¿? ") if rng.random() < 0.25 else text
    return _slipped(text, rng) if rng.random() < 0.08 else text


def _slipped(text: str, rng: random.Random) -> str:
    """With a letter of one long word dropped, or swapped with the next."""
    if not (places := [found.start() for found in re.finditer(r"(?<=[a-z]{2})[a-z](?=[a-z]{2})", text)]):
        return text
    at = rng.choice(places)
    return text[:at] + text[at + 1] + rng.choice(["", text[at]]) + text[at + 2 :]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s?]+", text)


def _parts(text: str, pairs: set[tuple[str, str]], common: set[str]) -> list[str]:
    """The stretches between a template's words. A common word in no common pair parts only the last stretch, once."""
    words = _words(text)
    fixed = {i + j for i, pair in enumerate(pairwise(words)) if pair in pairs for j in (0, 1)}
    if not fixed:
        return []
    lone = common - {word for pair in pairs for word in pair}
    fixed |= set([i for i in range(max(fixed) + 2, len(words)) if words[i] in lone][:1])
    marked = " ".join("\0" if i in fixed else word for i, word in enumerate(words))
    return [part for stretch in marked.split("\0") if (part := stretch.strip(" ,"))]
