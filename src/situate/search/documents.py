"""Rank whole documents: by their best passage, and by calibrated vectors of their long sections."""

from collections.abc import Sequence

import numpy as np

from situate.models.calibration import Calibration
from situate.models.encoder import Embedder, gist
from situate.progress import bar
from situate.records import Hit, Passage
from situate.search.ranking import Candidate, Ranking
from situate.text.passages import content

SECTION = 4000  # characters, about a thousand tokens
SHORTLIST = 20  # documents whose sections are encoded, at least
WHOLE = 20.0  # log-odds for each unit of a section's cosine
TYPICAL = 0.87  # the cosine at which a section neither helps nor harms

Made = dict[tuple[bytes, str], np.ndarray]  # new section vectors, by the text's digest and the encoder


def rank_documents(ranking: Ranking, k: int, made: Made, explain: bool = False) -> list[Hit]:
    """Each of the k best documents' best passage, with the document's score. New vectors are put in `made`."""
    shelf, scores = ranking.shelf, ranking.first_stage
    if not len(shelf):
        return []
    shortlist = ranking.best_documents(max(k, SHORTLIST))
    asked = shelf.encoder.plain([gist(ranking.question)], query=True)[0]
    found = []
    with bar("Reading whole documents", len(shortlist)) as advance:
        for owner in shortlist:
            start, end = shelf.starts[owner : owner + 2]
            row = int(start + scores[start:end].argmax())
            whole = float((_vectors(ranking, owner, made).reshape(-1, len(asked)) @ asked).max())
            found.append(
                Candidate(row, shelf.passage(ranking.index, row), float(scores[row]) + WHOLE * (whole - TYPICAL))
            )
            advance(1)
    return [ranking.hit(candidate, explain) for candidate in sorted(found, key=lambda c: -c.log_odds)[:k]]


def _vectors(ranking: Ranking, owner: int, made: Made) -> np.ndarray:
    """A bookmarked document is encoded up to its bookmark, and that is not kept."""
    shelf, index = ranking.shelf, ranking.index
    stored, calibration = shelf.documents[owner], Calibration(shelf.settings.calibration)
    key, whole = (
        (stored.digest, f"{shelf.encoder.fingerprint} {calibration.strength:g}"),
        stored.digest not in shelf.limits,
    )
    if whole and (kept := made.get(key, index.document_vectors(*key))) is not None:
        return kept
    passages = [shelf.passage(index, row) for row in range(*shelf.starts[owner : owner + 2])]
    vectors = section_vectors(shelf.encoder, stored.own_title, passages, calibration).astype(np.float16)
    if whole:
        made[key] = vectors
    return vectors


def section_vectors(encoder: Embedder, title: str, passages: Sequence[Passage], calibration: Calibration) -> np.ndarray:
    """A vector for each of the equal stretches that a document is cut into."""
    ends = np.cumsum([len(passage.text) for passage in passages])
    count = max(1, round(int(ends[-1]) / SECTION))
    sections: list[list[str]] = [[title] for _ in range(count)]
    for passage, end in zip(passages, ends, strict=True):
        sections[(end - 1) * count // ends[-1]].append(content(passage))
    return encoder.plain([" ".join(parts).strip() for parts in sections if parts[1:]], calibration)
