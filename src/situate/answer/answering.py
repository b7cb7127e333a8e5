"""The way of a question: to figures that are computed, or to the text."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from situate import programs, tables
from situate.answer.asking import Asking
from situate.answer.llm import LanguageModel
from situate.answer.prose import Prose
from situate.errors import SituateError
from situate.models import roles
from situate.records import Answer, Document, Entry
from situate.search import places
from situate.search.ranking import Ranking
from situate.search.scope import Scope
from situate.search.scoring import best
from situate.search.searcher import Searcher

if TYPE_CHECKING:
    from situate.ledger import Ledgers

TABLE_DOCUMENTS = 3  # the best documents, whose tables are tried
SHEETS = ("csv", "xlsx", "ods")


class Answerer:
    def __init__(
        self, searcher: Searcher, reranker: str | None, reader: str | None, device: str, llm: tuple[str, str] | None
    ) -> None:
        self._searcher = searcher
        self._llm = LanguageModel(*llm) if llm else None
        self._prose = Prose(reranker, reader, device, self._llm)

    def answer(self, question: str, scope: Scope, asking: Asking, wait: bool) -> Answer:
        """Figures come first, since they wait for no vectors and no model."""
        entries = self._searcher.entries(scope)
        ledgers, figure = [entry for entry in entries if entry.type == "beancount"], None
        if ledgers:
            mixed = len(ledgers) < len(entries)
            figure, about_them = self._from_ledgers(question, ledgers, mixed, asking)
            if figure and (scope.until or any(entry.bookmark for entry in ledgers)):
                raise SituateError("a total runs over a whole ledger: drop the bookmark, and name a period instead")
            if figure and (asking.program or not mixed or figure.status != "answered"):
                return figure
            if mixed and (figure or not about_them):
                scope = replace(scope, where=(*scope.where, ("type", "!=", "beancount")))
        from_tables = partial(self._from_tables, asking=asking)
        if computed := self._searcher.by_terms(question, scope, from_tables, lambda a: a.hits if a else ()):
            return _settle(figure, computed)
        read = partial(self._prose.answer, asking=asking)
        text = self._searcher.run(question, scope, read, lambda a: a.hits, None if wait else lambda a: bool(a.answer))
        return _settle(figure, _unless_guessed(question, text, entries))

    def _from_ledgers(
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

    def _from_tables(self, ranking: Ranking, _: Sequence[Entry], asking: Asking) -> Answer | None:
        question, shelf = ranking.question, ranking.shelf
        owners = list(dict.fromkeys(shelf.owners[row] for row in best(ranking.matches.scores, 10)))[:TABLE_DOCUMENTS]
        sheet = bool(owners) and shelf.documents[owners[0]].entry.type in SHEETS
        if not asking.program and (asking.choices or not (sheet or tables.wants_arithmetic(question))):
            return None
        documents: list[tuple[str, Document]] = []
        for stored in (shelf.documents[owner] for owner in owners):
            document = replace(ranking.index.document(stored.id), title=stored.entry.title)
            documents.append(
                (stored.entry.doc, places.cut(document, shelf.limits.get(stored.digest, len(document.text))))
            )
        if asking.program:
            return tables.run(asking.program, documents)
        answer = tables.ask(question, documents)
        unanswered = documents and (not answer or answer.status != "answered")
        if self._llm and unanswered and (outline := tables.outline(documents[0][1])):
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


def _unless_guessed(question: str, text: Answer, entries: Sequence[Entry]) -> Answer:
    """A figure that is to come from a table's rows or a ledger's entries is a program's to give, or nobody's."""
    if text.kind != "text" or not text.hits or not re.search(r"\d", text.answer or ""):
        return text
    hit = text.hits[0]
    records = any(entry.doc == hit.doc and entry.type in (*SHEETS, "beancount") for entry in entries)
    if records or (hit.text.lstrip().startswith("|") and tables.wants_arithmetic(question)):
        reason = "no program over these rows fits the question: name the rows and the column in their own words"
        return Answer("unclear", "computed", hits=text.hits, reason=reason)
    return text


def _settle(figure: Answer | None, text: Answer) -> Answer:
    """One answer, from a ledger's and the other documents'. A refused total is never replaced by the reader's guess."""
    if not figure or figure.status != "answered" or text.status != "answered":
        return figure or text
    source = (figure.details or {}).get("source", "the ledger")
    reason = f"both {source} and {text.hits[0].doc} answer this: name the one that you mean as a path"
    return Answer("unclear", "computed", hits=(*figure.hits[:1], *text.hits[:1]), reason=reason)
