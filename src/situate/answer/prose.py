"""An answer from running text: by the user's language model, or by our reader."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from situate.answer import reading, selection
from situate.answer.asking import Asking
from situate.answer.llm import LanguageModel
from situate.models import roles
from situate.records import Answer, Entry
from situate.search.ranking import Candidate, Ranking, both_english
from situate.text.passages import in_context
from situate.text.struck import standing


class Prose:
    def __init__(self, reranker: str | None, reader: str | None, device: str, llm: LanguageModel | None) -> None:
        self._reranker, self._reader, self._device, self._llm = reranker, reader, device, llm

    def answer(self, ranking: Ranking, entries: Sequence[Entry], asking: Asking) -> Answer:
        reranker = roles.reranker(self._reranker, self._device)
        ranked = ranking.candidates(max(asking.passages, asking.k, 10), reranker)
        # A cited work's title is no finding of the document that cites it.
        candidates = [candidate for candidate in ranked if not candidate.passage.references]
        if not candidates:
            hits = tuple(map(ranking.hit, ranked[: asking.k]))
            return _with_gaps(
                Answer("not_found", hits=hits, reason="there is no text in scope to answer from"), entries
            )
        candidates = selection.with_second_hop(ranking, candidates, reranker)
        if not asking.choices:  # a verdict is in the passage that states it
            candidates = selection.with_neighbours(ranking, candidates)
        return _with_gaps(_without_struck(self._read(ranking, candidates[: asking.passages], asking)), entries)

    def _read(self, ranking: Ranking, candidates: list[Candidate], asking: Asking) -> Answer:
        question, sources, english = ranking.question, [], []
        for candidate in candidates:
            stored, _ = ranking.shelf.place(candidate.row)
            text = in_context(stored.own_title, candidate.passage)
            sources.append(
                reading.Source(
                    ranking.hit(candidate), text, candidate.row, candidate.log_odds, ranking.matches.coverage
                )
            )
            if both_english(question, candidate.passage.text, stored.entry.language):
                english.append(sources[-1])
        if self._llm:
            return self._llm.answer(question, [source.hit for source in sources], asking.choices)
        if sources[:1] != english[:1]:
            return reading.quote(sources, asking)
        way = reading.choose if asking.choices else reading.read
        return way(roles.reader(self._reader, self._device), question, english, asking)


def _without_struck(answer: Answer) -> Answer:
    """A quote keeps what was struck out in it, and an answer does not."""
    claims = tuple(replace(claim, text=standing(claim.text)) for claim in answer.claims)
    return replace(answer, answer=answer.answer and standing(answer.answer), claims=claims)


def _with_gaps(answer: Answer, entries: Sequence[Entry]) -> Answer:
    """Where something in scope could not be read, "not found" would say too much."""
    gaps = [(e, gap) for e in entries for gap in e.gaps if not gap.partial and (e.type != "jsonl" or not e.characters)]
    if answer.status != "not_found" or not gaps:
        return answer
    named = "; ".join(
        f"{Path(entry.doc).name}{f', page {gap.page}' * bool(gap.page)}: {gap.reason}" for entry, gap in gaps[:5]
    )
    more = f"; and {len(gaps) - 5} more, which `situate status` lists" * (len(gaps) > 5)
    return replace(answer, status="unreadable", reason=f"nothing was found, but not all could be read ({named}{more})")
