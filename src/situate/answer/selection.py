"""The shortlist: which passages are worth reading."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from situate.answer.asking import Asking
from situate.models.reranker import Judge
from situate.search import scoring
from situate.search.ranking import SURE, Candidate, Ranking
from situate.search.shelf import name_of
from situate.text.terms import locate_terms, terms

READ = 8  # passages at most, unless the user says how many
FEWEST, PLAUSIBLE = 3, 3.5  # beyond so many, a passage is read only if its merit lies so near the best
SURVEYED, EACH = 20, 3  # documents, and passages of each, that are judged for a question on what they all say
DEEPER, CONTENT = 30, 0.0  # so many passages are reranked for a list, or if none of the first has this merit
NEIGHBOUR = -2.6  # log-odds of a passage that was not judged, against the one beside it
LONGEST_NAME = 8  # words
MOST_NAMED = 4  # documents that are searched again


def search(ranking: Ranking, reranker: Judge, asking: Asking) -> tuple[Ranking, list[Candidate]]:
    """The ranking of what is really asked, and its shortlist, best first."""
    if ranking.form == "survey" and len(ranking.shelf):
        ranking = _on_its_subject(ranking)
        if surveyed := _of_each_document(ranking, reranker):
            return ranking, surveyed[: asking.passages]
    found = _reranked(ranking, asking, reranker)
    if ranking.place:  # that it is the place is no sign that it answers
        placed = [own for own in found if own.row in ranking.place.rows]
        found = [replace(own, merit=own.merit - scoring.DECISIVE) for own in placed] or found
    # A cited work's title is no finding of the document that cites it.
    if not (found := [own for own in found if not own.passage.references]):
        return ranking, []
    found = _with_second_hop(ranking, found, reranker)
    plausible = [own for own in found[FEWEST:] if own.merit > found[0].merit - PLAUSIBLE]
    return ranking, [*found[:FEWEST], *plausible][: asking.passages or READ]


def named_documents(ranking: Ranking) -> set[int]:
    """The shelf's numbers of the files whose whole names, of two words or more, stand in the question."""
    named = set()
    for language, owners in ranking.shelf.names.items() if ranking.shelf.documents[1:] else ():
        asked = f" {' '.join(terms(ranking.question, language))} "
        for owner in {owner for term in asked.split() for owner in owners.get(term, ())}:
            name = terms(ranking.shelf.names_of(owner), language)
            named |= {owner} if name[1:] and f" {' '.join(name)} " in asked else set()
    return named


def beside(ranking: Ranking, own: Candidate, step: int) -> Candidate | None:
    """The next passage of the same document, or the one before."""
    shelf, row = ranking.shelf, own.row + step
    if not 0 <= row < len(shelf) or shelf.owners[row] != shelf.owners[own.row] or shelf.references[row]:
        return None
    return Candidate(row, shelf.passage(ranking.index, row), own.log_odds + NEIGHBOUR)


def _reranked(ranking: Ranking, asking: Asking, reranker: Judge) -> list[Candidate]:
    """A follow-up is sought alone, for a new subject, and with the question before it, for an "it"."""
    count = max(asking.passages or 0, asking.k or 0, SURE)
    if asking.history:
        joined = Ranking(ranking.index, ranking.shelf, f"{asking.history[-1]} {ranking.question}")
        ranking.history, ranking.first_stage = asking.history, np.maximum(ranking.first_stage, joined.first_stage)
    if asking.on_evidence:
        asking.on_evidence([ranking.hit(own) for own in ranking.candidates(FEWEST, None)])
    found = ranking.candidates(count, reranker)
    if found and (ranking.form == "list" or max(own.merit for own in found) < CONTENT):
        rest = set(scoring.best(ranking.first_stage, DEEPER)) - set(ranking.shortlist(count))
        found += ranking.judged(sorted(rest), reranker)
    return sorted(found, key=lambda own: -own.log_odds)[:count]


def _on_its_subject(ranking: Ranking) -> Ranking:
    """Without the opening words that are nowhere in scope: no passage says "what do these papers say about"."""
    question, weights = ranking.matches.question, ranking.matches.weights
    located = (own for language in ranking.shelf.language_set for own in locate_terms(question, language))
    first = min((start for term, start, _ in located if term in weights), default=0)
    narrowed = Ranking(ranking.index, ranking.shelf, question[first:])
    narrowed.form = ranking.form
    return narrowed


def _of_each_document(ranking: Ranking, reranker: Judge) -> list[Candidate]:
    """The best passage of each of the likeliest documents, if there are several."""
    shelf, scores = ranking.shelf, ranking.first_stage
    owners = ranking.best_documents(SURVEYED)
    if len(owners) < 2:
        return []
    spans = [shelf.starts[owner : owner + 2].tolist() for owner in owners]
    rows = [start + row for start, end in spans for row in scoring.best(scores[start:end], EACH)]
    best: dict[int, Candidate] = {}
    for candidate in ranking.judged([row for row in rows if not shelf.references[row]], reranker):
        best.setdefault(shelf.owners[candidate.row], candidate)
    return list(best.values())


def _with_second_hop(ranking: Ranking, candidates: list[Candidate], reranker: Judge) -> list[Candidate]:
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
