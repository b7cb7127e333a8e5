"""Who answers a question: a ledger, a table, the user's language model, or our reader."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from situate import programs, tables
from situate.answer import reading, selection
from situate.answer.asking import Asking
from situate.answer.llm import LanguageModel
from situate.errors import SituateError
from situate.models import roles
from situate.records import Answer, Document, Entry
from situate.search import places
from situate.search.ranking import Candidate, Ranking, both_english
from situate.text.passages import in_context

if TYPE_CHECKING:
    from situate.ledger import Ledgers

TABLE_DOCUMENTS = 3  # the best documents, whose tables are tried


class Answerer:
    def __init__(self, reranker: str | None, reader: str | None, device: str, llm: tuple[str, str] | None) -> None:
        self._reranker, self._reader, self._device = reranker, reader, device
        self._llm = LanguageModel(*llm) if llm else None

    def from_ledgers(
        self, question: str, entries: Sequence[Entry], mixed: bool, asking: Asking
    ) -> tuple[Answer | None, bool]:
        """A figure or its refusal, if one is asked for; and whether the question is about the ledgers at all."""
        ledgers, today = self._ledgers, asking.today or date.today()
        files = [Path(entry.doc) for entry in entries]
        if asking.program:
            queried = any(isinstance(leaf, programs.Query) for leaf in programs.leaves(programs.parse(asking.program)))
            return ledgers.run(asking.program, files, today) if queried else None, queried
        if mixed and not ledgers.fits(question, files, today):
            return None, False
        answer = None if asking.choices else ledgers.ask(question, files, today)
        if answer and answer.status != "answered" and self._llm:
            outline = f"Today is {today}.\n{ledgers.vocabulary(files)}"
            written = self._written(question, programs.LEDGER_GRAMMAR, outline, lambda p: ledgers.run(p, files, today))
            answer = written or answer
        return answer, True

    def from_text(self, ranking: Ranking, entries: Sequence[Entry], asking: Asking) -> Answer:
        reranker = roles.reranker(self._reranker, self._device)
        ranked = ranking.candidates(max(asking.passages, asking.k, 10), reranker)
        # A cited work's title is no finding of the document that cites it.
        candidates = [candidate for candidate in ranked if not candidate.passage.references]
        if not candidates:
            hits = tuple(map(ranking.hit, ranked[: asking.k]))
            return _with_gaps(
                Answer("not_found", hits=hits, reason="there is no text in scope to answer from"), entries
            )
        if computed := self._from_tables(ranking, candidates, asking):
            return computed
        candidates = selection.with_second_hop(ranking, candidates, reranker)
        if not asking.choices:  # a verdict is in the passage that states it
            candidates = selection.with_neighbours(ranking, candidates)
        return _with_gaps(self._read(ranking, candidates[: asking.passages], asking), entries)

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

    def _from_tables(self, ranking: Ranking, candidates: list[Candidate], asking: Asking) -> Answer | None:
        question, shelf = ranking.question, ranking.shelf
        sheet = shelf.place(candidates[0].row)[0].entry.type in ("csv", "xlsx")
        if not asking.program and (asking.choices or not (sheet or tables.wants_arithmetic(question))):
            return None
        documents: list[tuple[str, Document]] = []
        for owner in list(dict.fromkeys(shelf.owners[candidate.row] for candidate in candidates))[:TABLE_DOCUMENTS]:
            stored = shelf.documents[owner]
            document = replace(ranking.index.document(stored.id), title=stored.entry.title)
            documents.append(
                (stored.entry.doc, places.cut(document, shelf.limits.get(stored.digest, len(document.text))))
            )
        if asking.program:
            return tables.run(asking.program, documents)
        answer = tables.ask(question, documents)
        if self._llm and (not answer or answer.status != "answered") and (outline := tables.outline(documents[0][1])):
            return (
                self._written(question, programs.CELL_GRAMMAR, outline, lambda p: tables.run(p, documents[:1]))
                or answer
            )
        return answer

    def _written(self, question: str, grammar: str, outline: str, run: Callable[[str], Answer]) -> Answer | None:
        """The result of a program that the user's model writes. One that reads no figure from the source is dropped."""
        program = self._llm.program(question, grammar, outline) if self._llm else None
        try:
            answer = run(program) if program and any(programs.leaves(programs.parse(program))) else None
        except SituateError:
            return None
        if not answer or answer.status != "answered":
            return None
        return replace(answer, warnings=(*answer.warnings, "your language model wrote this program: check it"))

    @cached_property
    def _ledgers(self) -> "Ledgers":
        from situate.ledger import Ledgers

        def embed(texts: Sequence[str]) -> np.ndarray:
            return roles.encoder(adapter="none").plain(texts)

        return Ledgers(embed)


def settle(figure: Answer | None, text: Answer) -> Answer:
    """One answer, from a ledger's and the other documents'. A refused total is never replaced by the reader's guess."""
    if not figure or figure.status != "answered" or text.status != "answered":
        return figure or text
    source = (figure.details or {}).get("source", "the ledger")
    reason = f"both {source} and {text.hits[0].doc} answer this: name the one that you mean as a path"
    return Answer("unclear", "computed", hits=(*figure.hits[:1], *text.hits[:1]), reason=reason)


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
