"""Which passages are read: the best, what lies around them, and a second hop."""

import re
from collections.abc import Iterator

from situate.models.reranker import Judge
from situate.search import scoring
from situate.search.ranking import Candidate, Ranking
from situate.search.shelf import name_of

LONGEST_NAME = 8  # words
MOST_NAMED = 4  # documents that are searched again


def with_neighbours(ranking: Ranking, candidates: list[Candidate]) -> list[Candidate]:
    """An answer often stands just after the passage that matches the question, or just before it."""
    shelf, known = ranking.shelf, {candidate.row: candidate for candidate in candidates}

    def beside(rank: int, step: int) -> Iterator[Candidate]:
        for own in candidates[rank : rank + 1]:
            if 0 <= (row := own.row + step) < len(shelf) and shelf.owners[row] == shelf.owners[own.row]:
                passage = shelf.passage(ranking.index, row)
                if not passage.references:
                    yield known.get(row) or Candidate(row, passage, own.log_odds + scoring.NEIGHBOUR)

    order = [*candidates[:2], *beside(0, 1), *candidates[2:3], *beside(0, -1), *beside(1, 1), *candidates[3:]]
    return list({candidate.row: candidate for candidate in order}.values())


def with_second_hop(ranking: Ranking, candidates: list[Candidate], reranker: Judge) -> list[Candidate]:
    """Where the best passage names what other documents are about, their best passage comes second."""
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
