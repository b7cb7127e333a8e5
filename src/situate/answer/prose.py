"""An answer from running text. Is it there? Which sentences say it? Can it be said shorter?"""

from dataclasses import replace

from situate.answer import decisions, evidence, quoting, reading, selection, summary
from situate.answer.asking import Asking
from situate.answer.llm import LanguageModel
from situate.answer.quoting import Quote
from situate.answer.reading import Fusion
from situate.models import roles
from situate.models.reranker import Judge
from situate.records import Answer
from situate.search.highlights import share_of
from situate.search.ranking import Candidate, Ranking
from situate.text.language import both_english

CLOSEST = 3  # passages that are shown with a miss, unless the user says how many
BRIEF = ("fact", "yesno")  # the forms that the reader writes for


class Prose:
    def __init__(self, reranker: str | None, reader: str | None, device: str, llm: LanguageModel | None) -> None:
        self._reranker, self._reader, self._device, self._llm = reranker, reader, device, llm

    def answer(self, ranking: Ranking, asking: Asking) -> Answer:
        ranking = asking.ranked(ranking)
        if len(ranking.shelf) and ranking.form == "summary" and not asking.choices:
            answer = quoting.compose(ranking, summary.quotes(ranking), asking.k)
            return self._llm.answer(ranking.question, answer.hits, ()) if self._llm else answer
        reranker, question = roles.reranker(self._reranker, self._device), ranking.question
        if ranking.form == "survey":
            ranking = selection.on_its_subject(ranking)
        ranked = ranking.candidates(max(asking.passages or 0, asking.k or 0, 10), reranker)
        # A cited work's title is no finding of the document that cites it.
        candidates = [candidate for candidate in ranked if not candidate.passage.references]
        if not candidates:
            hits = tuple(map(ranking.hit, ranked[: asking.k or CLOSEST]))
            return Answer("not_found", hits=hits, reason="there is no text in scope to answer from")
        surveyed = selection.of_each_document(ranking, reranker) if ranking.form == "survey" else []
        if self._llm:
            sent = (surveyed[: asking.passages] or selection.to_read(ranking, candidates, reranker, asking))[: asking.k]
            return self._llm.answer(question, [ranking.hit(candidate) for candidate in sent], asking.choices)

        signs = _signs(ranking, candidates[0])
        there, fusion = decisions.chance("there", signs), None
        speaking = [c for c in surveyed if decisions.chance("there", _signs(ranking, c)) >= decisions.ABSENT]
        deniable = there < decisions.EVIDENT and not _has_every_word(ranking, candidates[0])
        hopeless = there < decisions.HOPELESS and deniable and asking.threshold is None
        wanted = there < decisions.EVIDENT or ranking.form in BRIEF or asking.choices
        read = wanted and not hopeless and not speaking[1:]
        if read and (fusion := self._fusion(ranking, candidates, reranker, asking)):
            signs["margin"] = fusion.margin
            there = decisions.chance("there_when_read", signs)
        absent = deniable and there < decisions.ABSENT
        if absent and asking.threshold is None:
            answer = Answer("unclear", confidence=min(there, decisions.chance("right", signs)))
        elif asking.choices:
            answer = _chosen(fusion, signs, asking)
        elif speaking[1:]:
            quotes = [evidence.best_of(ranking, candidate)[0] for candidate in speaking[: asking.passages]]
            answer = replace(quoting.compose(ranking, quotes, asking.k), confidence=decisions.chance("right", signs))
        else:
            answer = _stated(ranking, evidence.sentences(ranking, candidates[: asking.passages]), fusion, signs, asking)
        if answer.hits and (answer.reason or (answer.confidence or 0) >= asking.least):
            return answer
        closest = tuple(map(ranking.hit, candidates[: asking.k or CLOSEST]))
        miss = Answer("not_found", answer.kind, hits=closest, confidence=answer.confidence)
        if absent:
            return replace(miss, reason="no passage in scope answers the question")
        reason = answer.reason or "no passage clearly answers it, but one of these may"
        return replace(miss, status="unclear", reason=reason)

    def _fusion(self, ranking: Ranking, candidates: list[Candidate], reranker: Judge, asking: Asking) -> Fusion | None:
        """The reader knows only English."""
        if not both_english(ranking.question, candidates[0].passage.text, ranking.language(candidates[0].row)):
            return None
        passages = reading.offered(ranking, selection.to_read(ranking, candidates, reranker, asking))
        return Fusion(roles.reader(self._reader, self._device), ranking.matches.question, passages, asking.choices)


def _stated(
    ranking: Ranking, quotes: list[Quote], fusion: Fusion | None, signs: decisions.Signs, asking: Asking
) -> Answer:
    """The reader has the last word on whether a fact or a yes was asked for."""
    quoted = quoting.compose(ranking, quotes, asking.k)
    if not fusion:
        return replace(quoted, confidence=decisions.chance("right", signs))
    polar = ranking.form == "yesno" and fusion.may_be_polar
    written = fusion.written.text.lower() if ranking.form in BRIEF and not polar else None
    if written and written not in ("yes", "no"):
        return fusion.shortened(quoted, signs, asking.k)
    if polar or written:
        lead, chance = fusion.polarity()
        quoted = quoting.compose(ranking, quotes, asking.k, lead * (chance >= decisions.POLARITY))
    return replace(quoted, confidence=decisions.chance("right_when_read", signs))


def _chosen(fusion: Fusion | None, signs: decisions.Signs, asking: Asking) -> Answer:
    if not fusion:
        reason = "choices are weighed only where question and passage are English: read the quotes, or use --llm"
        return Answer("unclear", "quote", reason=reason)
    answer, share = fusion.chosen(asking.k)
    return replace(answer, confidence=decisions.chance("choice", {**signs, "share": share}))


def _signs(ranking: Ranking, best: Candidate) -> dict[str, float]:
    return {
        "merit": best.merit,
        "score": best.log_odds,
        "sentence": max(sentence.chance for sentence in ranking.sentences(best)),
        "coverage": ranking.matches.coverage,
    }


def _has_every_word(ranking: Ranking, best: Candidate) -> bool:
    """Such a passage is never denied: the reranker underrates what is not prose, such as a form or a ledger."""
    held = share_of(best.passage.text, ranking.language(best.row), ranking.matches.weights)
    return held * ranking.matches.coverage > 0.99
