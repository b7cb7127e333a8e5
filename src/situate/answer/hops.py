"""A second hop: when the best passage names what another document is about, search that document too."""

import re
from collections.abc import Iterator

from situate.models.reranker import Judge
from situate.search.ranking import Candidate, Ranking
from situate.search.shelf import name_of

LONGEST_NAME = 8  # words
MOST_NAMED = 4  # documents that are searched again


def follow(ranking: Ranking, candidates: list[Candidate], reranker: Judge) -> list[Candidate]:
    """The candidates, with the best passage of the named documents in second place."""
    shelf = ranking.shelf
    owners = [int(shelf.owners[candidate.row]) for candidate in candidates]
    named = [owner for name in _names(candidates[0].passage.text) for owner in shelf.named.get(name, ())[:2]]
    named = [owner for owner in dict.fromkeys(named) if owner != owners[0]]
    if not named or set(named) & set(owners[1:2]):
        return candidates
    starts = [(shelf.starts[owner], shelf.starts[owner + 1]) for owner in named]
    rows = [int(start + ranking.first_stage[start:end].argmax()) for start, end in starts if end > start]
    rows = sorted(rows, key=lambda row: -ranking.first_stage[row])[:MOST_NAMED]
    second = ranking.judged(rows, reranker)[:1]
    return [candidates[0], *second, *(c for c in candidates[1:] if c.row not in [s.row for s in second])]


def _names(text: str) -> Iterator[str]:
    """Every run of words that starts with a capital."""
    words = re.findall(r"\w+", text)
    for at, word in enumerate(words):
        if word[0].isupper():
            yield from (name_of(" ".join(words[at : at + n])) for n in range(1, LONGEST_NAME + 1))
