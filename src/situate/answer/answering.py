"""The way of a question: to figures that are computed, or to the text."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path

from situate.answer.asking import Asking
from situate.answer.llm.programs import computed, is_wanted
from situate.answer.prose import Prose
from situate.answer.tabular import TableQuestion
from situate.errors import SituateError
from situate.figures import program as programs
from situate.figures.engine import Figures
from situate.figures.refusal import Refusal
from situate.figures.sources.documents import is_sheet
from situate.models.chat import Chat
from situate.records import Answer, Entry
from situate.search.omissions import Unreadable
from situate.search.ranking import Ranking
from situate.search.scope import Scope
from situate.search.searcher import Searcher
from situate.warnings import gathered, warn


class Answerer:
    def __init__(
        self, searcher: Searcher, reranker: str | None, reader: str | None, device: str, llm: tuple[str, str] | None
    ) -> None:
        self._searcher, self._figures = searcher, Figures()
        self._llm = Chat(*llm) if llm else None
        self._prose = Prose(reranker, reader, device, self._llm)

    def answer(self, question: str, scope: Scope, asking: Asking, wait: bool) -> Answer:
        entries = self._searcher.entries(scope)
        with gathered() as said:
            found = _with_gaps(self._found(question, scope, entries, asking, wait), entries, asking.named)
            if found.status != "answered" or found.value:  # these speak of all that is in scope
                self._searcher.warn_of_kept_out(scope)
        hits = found.hits[: asking.k] if found.value else found.hits
        return replace(found, hits=hits, warnings=(*found.warnings, *said), reader=found.reader or "built-in")

    def _found(self, question: str, scope: Scope, entries: Sequence[Entry], asking: Asking, wait: bool) -> Answer:
        """Ledgers come first, then tables, since neither waits for vectors or a model. The text has the rest."""
        ledgers, figure = [entry for entry in entries if entry.type == "beancount"], None
        if ledgers:
            mixed = len(ledgers) < len(entries)
            figure = self._from_ledgers(question, ledgers, mixed, asking)
            if figure and (scope.until or any(entry.bookmark for entry in ledgers)):
                raise SituateError("a total runs over a whole ledger: drop the bookmark, and name a period instead")
            sheets = any(map(is_sheet, entries))
            if figure and (asking.program or not mixed or (figure.status != "answered" and not sheets)):
                return figure
            if figure:
                scope = replace(scope, where=(*scope.where, ("type", "!=", "beancount")))
        tables = self._searcher.by_terms(question, scope, partial(self._from_tables, asking=asking), lambda t: t.hits)
        if tables.answer:
            return _settle(figure, tables.answer)
        if figure and figure.status != "answered":
            return figure

        def read(ranking: Ranking, _: Sequence[Entry]) -> Answer:
            return self._prose.answer(ranking, asking)

        text = self._searcher.run(question, scope, read, lambda a: a.hits, None if wait else lambda a: bool(a.answer))
        return _settle(figure, tables.unless_guessed(text, entries))

    def _from_ledgers(self, question: str, entries: Sequence[Entry], mixed: bool, asking: Asking) -> Answer | None:
        """A figure or its refusal, if one is asked of the ledgers."""
        figures, today, files = self._figures, asking.today or date.today(), [Path(entry.doc) for entry in entries]
        if asking.program:
            leaves = programs.leaves(programs.parse(asking.program))
            queried = any(isinstance(leaf, programs.Query) and not leaf.table for leaf in leaves)
            return figures.run_ledger(asking.program, files, today) if queried else None
        try:
            question = figures.spelt_out(question, asking.history, files, today)
        except Refusal as refusal:
            return None if mixed else refusal.answer()
        answer = None if asking.choices else figures.ask_ledger(question, files, today, mixed, asking.threshold)
        if answer and self._llm and is_wanted(answer, asking):
            outline = f"Today is {today}.\n{figures.vocabulary(files)}"
            run = partial(figures.run_ledger, files=files, today=today)
            return computed(self._llm, question, programs.LEDGER_GRAMMAR, outline, run) or answer
        return answer

    def _from_tables(self, ranking: Ranking, _: Sequence[Entry], asking: Asking) -> TableQuestion:
        tables = TableQuestion(self._figures, ranking, asking)
        if self._llm and tables.computes and is_wanted(tables.answer, asking) and (outline := tables.outline()):
            written = computed(self._llm, tables.question, programs.CELL_GRAMMAR, outline, tables.run)
            tables.answer = written or tables.answer
        return tables


def _with_gaps(answer: Answer, entries: Sequence[Entry], named: Sequence[str]) -> Answer:
    """Where the very file that was asked could not be read, "not found" would say too much. Any other is a warning."""
    unreadable = Unreadable.among(entries, named)
    if answer.status == "not_found" and any(len(entries) == 1 or entry.path in named for entry in unreadable.holed):
        reason = f"nothing was found, but not all could be read ({unreadable.in_words})"
        return replace(answer, status="unreadable", reason=reason)
    warn(*unreadable.warnings)
    return answer


def _settle(figure: Answer | None, other: Answer) -> Answer:
    """One answer, from a ledger's and the other documents'."""
    if not figure or (figure.status != "answered" and other.status == "answered"):
        return other
    if figure.status != "answered" or other.status != "answered":
        return figure
    source = (figure.details or {}).get("source", "the ledger")
    doc = other.hits[0].doc if other.hits else "another document"
    reason = f"both {source} and {doc} answer this: name the one that you mean as a path"
    return Answer("unclear", "computed", hits=(*figure.hits[:1], *other.hits[:1]), reason=reason)
