"""What a document or a section is about: sentences from all over it, nearest to its calibrated vector."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from situate.answer.quoting import LONGEST, Quote
from situate.models.calibration import Calibration
from situate.search import scoring
from situate.search.documents import SECTION, section_vectors
from situate.search.ranking import Candidate, Ranking
from situate.text.terms import terms

PARTS = 4  # sentences for one document
MOST_DOCUMENTS = 8
SAMPLED = 2 * SECTION // 400  # passages, spread evenly, that stand for a longer text
SHORTEST = 50  # characters of a sentence, where there is a choice


def is_asked(ranking: Ranking) -> bool:
    """A question that names a place, and nothing else, asks what it says."""
    if not len(ranking.shelf) or not ranking.place:
        return bool(len(ranking.shelf)) and ranking.form == "summary"
    language = ranking.language(min(ranking.place.rows))
    return ranking.form == "summary" or {*terms(ranking.question, language)} <= {*terms(ranking.place.name, language)}


def quotes(ranking: Ranking) -> list[Quote]:
    subjects = _subjects(ranking)
    parts = max(1, PARTS // len(subjects))
    room = LONGEST // min(parts * len(subjects), PARTS)
    return [quote for rows in subjects for quote in _central(ranking, rows, parts, room)]


def _subjects(ranking: Ranking) -> list[Sequence[int]]:
    """The rows of the place, the section or the document that the question names, or else of each document."""
    if ranking.place:
        return [list(rows) for _, rows in groupby(ranking.place.rows, ranking.shelf.owners.__getitem__)]
    shelf, index, owners = ranking.shelf, ranking.index, ranking.best_documents(MOST_DOCUMENTS)
    start, end = shelf.starts[owners[0] : owners[0] + 2].tolist()
    stored, language = shelf.documents[owners[0]], ranking.language(start)
    asked, sections = set(terms(ranking.matches.question, language)), index.document(stored.id).sections
    named = [s for s in sections if (own := set(terms(s.title, language))) and own <= asked]
    if section := max(named, key=lambda section: len(section.title), default=None):
        after = (s.start for s in sections if s.start > section.start and s.level <= section.level)
        first, last = (index.passages_before(stored.id, at) for at in (section.start, next(after, 1 << 62)))
        if rows := range(start + first, min(start + last, end)):
            return [rows]
    if asked.intersection(terms(shelf.title(start), language)):
        owners = owners[:1]
    return [range(*shelf.starts[owner : owner + 2]) for owner in owners]


def _central(ranking: Ranking, rows: Sequence[int], parts: int, room: int) -> Iterator[Quote]:
    """A sentence from each of so many equal parts. Those that fit the room are preferred."""
    shelf = ranking.shelf
    own = np.array([row for row in rows if not shelf.references[row]] or rows)
    sample = [shelf.passage(ranking.index, row) for row in own[:: -(-len(own) // SAMPLED)]]
    whole = section_vectors(shelf.encoder, shelf.title(rows[0]), sample, Calibration(shelf.settings.calibration)).mean(
        0
    )
    cosines, said = shelf.vectors.estimate(whole), set()
    for part in np.array_split(own, parts) if len(own) >= parts else [own] * parts:
        candidates = [
            Candidate(int(row), shelf.passage(ranking.index, row), 0) for row in part[scoring.best(cosines[part], 2)]
        ]
        found = [Quote(c, s._replace(chance=1.0)) for c in candidates for s in ranking.sentences(c)]
        found = [quote for quote in found if quote.text not in said]
        found = [q for q in found if len(q.text) >= SHORTEST and not q.is_row] or found
        if found := [quote for quote in found if len(quote.text) <= 1.4 * room] or found:
            best = found[int((shelf.encoder.plain([quote.text for quote in found]) @ whole).argmax())]
            said.add(best.text)
            yield best
