"""An answer from running text: search, read, decide."""

from dataclasses import replace

from situate.answer import decision, judging, quoting, readings, selection, stating, summary
from situate.answer.asking import Asking
from situate.answer.decision import Reading
from situate.answer.llm import reading
from situate.models import roles
from situate.models.chat import Chat
from situate.records import Answer
from situate.search.ranking import Candidate, Ranking


class Prose:
    def __init__(self, reranker: str | None, reader: str | None, device: str, llm: Chat | None) -> None:
        self._reranker, self._reader, self._device, self._llm = reranker, reader, device, llm

    def answer(self, ranking: Ranking, asking: Asking) -> Answer:
        ranking, llm = asking.ranked(ranking), self._llm if asking.llm else None
        if not asking.choices and summary.is_asked(ranking):
            quotes = summary.quotes(ranking)
            if llm and quotes:
                return self._by_llm(llm, ranking, list({q.candidate.row: q.candidate for q in quotes}.values()), asking)
            return quoting.compose(ranking, quotes, asking.k)
        ranking, shortlist = self.search(ranking, asking)
        if not shortlist:
            return Answer("not_found", reason="there is no text in scope to answer from")
        if llm:
            return self._by_llm(llm, ranking, shortlist, asking)
        return _decided(*self.read(ranking, shortlist, asking), asking)

    def search(self, ranking: Ranking, asking: Asking) -> tuple[Ranking, list[Candidate]]:
        return selection.search(ranking, roles.reranker(self._reranker, self._device), asking)

    def read(self, ranking: Ranking, shortlist: list[Candidate], asking: Asking) -> tuple[list[Reading], Answer]:
        """The readings, boldest first, and what to show if none is sure."""
        reader = roles.reader(self._reader, self._device)
        judged = judging.judge(reader, ranking, shortlist, asking)
        quoted, possibly = readings.quoted(ranking, judged, asking), readings.possibly(ranking, judged, asking.k)
        if asking.choices:
            bold = [stating.chosen(reader, ranking, judged, quoted, asking)]
        else:
            bold = [*stating.short_forms(reader, ranking, judged, quoted, asking), quoted]
        return [*bold, *readings.absent(ranking, judged, possibly.hits)], possibly

    def _by_llm(self, llm: Chat, ranking: Ranking, shortlist: list[Candidate], asking: Asking) -> Answer:
        def search(words: str) -> list[Candidate]:
            return self.search(Ranking(ranking.index, ranking.shelf, words), replace(asking, history=()))[1]

        read = reading.read(llm, roles.reader(self._reader, self._device), ranking, shortlist, asking, search)
        return replace(_decided(*read, asking), reader=llm.model)


def _decided(found: list[Reading], otherwise: Answer, asking: Asking) -> Answer:
    asking.on_readings(found)
    return decision.decide(found, otherwise, asking.threshold)
