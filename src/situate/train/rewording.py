"""Vary how a question is put, so that a model learns no template."""

import random
import re
from collections import Counter
from collections.abc import Callable, Sequence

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


def reworder(questions: Sequence[str]) -> Callable[[str, random.Random], str]:
    """A function that puts a question of this set in other words.

    Word pairs that most of the set's questions share are a template. The parts between them are poured into another
    frame. Any other question only loses its capitals and question mark now and then, as when it is typed.
    """
    pairs = Counter(pair for text in questions for pair in set(zip(_words(text), _words(text)[1:], strict=False)))
    words = Counter(word for text in questions for word in set(_words(text)))
    most = max(0.9 * len(questions), 20)

    def reword(text: str, rng: random.Random) -> str:
        parts = _parts(
            text, {pair for pair, n in pairs.most_common(40) if n > most}, {w for w in _words(text) if words[w] > most}
        )
        if len(parts) in _SLOTS and rng.random() < 0.6:
            text = rng.choice(_SLOTS[len(parts)]).format(*parts)
        return text.lower().rstrip("? ") if rng.random() < 0.2 else text

    return reword


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s?]+", text)


def _parts(text: str, pairs: set[tuple[str, str]], common: set[str]) -> list[str]:
    """The stretches between a template's words. A common word in no common pair parts only the last stretch, once."""
    words = _words(text)
    fixed = {i + j for i, pair in enumerate(zip(words, words[1:], strict=False)) if pair in pairs for j in (0, 1)}  # noqa: RUF007
    if not fixed:
        return []
    lone = common - {word for pair in pairs for word in pair}
    fixed |= set([i for i in range(max(fixed) + 2, len(words)) if words[i] in lone][:1])
    marked = " ".join("\0" if i in fixed else word for i, word in enumerate(words))
    return [part for stretch in marked.split("\0") if (part := stretch.strip(" ,"))]
