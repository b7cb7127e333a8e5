"""What is asked of a library: searches, answers, tables and reviews."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from situate import private
from situate.answer.asking import Asking
from situate.display.notebook import Hits
from situate.errors import SituateError
from situate.library.collection import Collection
from situate.models import roles
from situate.models.chat import Chat
from situate.models.chosen import Models
from situate.paths import Paths, listed, real_path
from situate.records import Answer, Entry, Hit, storable
from situate.search.documents import Made, rank_documents
from situate.search.filters import Where
from situate.search.omissions import Unreadable
from situate.search.ranking import Ranking
from situate.search.scope import Scope
from situate.search.scoring import GOOD, WEAK
from situate.warnings import gathered, log_too, warn

if TYPE_CHECKING:
    from situate.answer.answering import Answerer
    from situate.review import Review
    from situate.review.table import Table


class Library(Collection):
    """An index of documents, in one file. It may be shared by threads, and loads its models on first use.

    `file` defaults to `SITUATE_INDEX`, else to the user's data folder. `reranker` and `reader` each name another
    model or an adapter file. With `llm`, an OpenAI-compatible server's address, `llm_model` there writes the answers.
    """

    def __init__(
        self,
        file: str | os.PathLike[str] | None = None,
        *,
        reranker: str | None = None,
        reader: str | None = None,
        device: str = "cpu",
        llm: str | None = None,
        llm_model: str | None = None,
    ) -> None:
        self.llm_model = Chat(llm or "", llm_model or "").model if llm or llm_model else None
        self._models = Models(reranker, reader, device, (llm, llm_model) if llm and llm_model else None)
        self._log_once = lru_cache(1024)(log_too)
        super().__init__(file, device)

    def search(
        self,
        question: str,
        k: int = 10,
        *,
        paths: Paths = (),
        doc: str | None = None,
        where: Where = (),
        until: str | None = None,
        each: bool = False,
        fast: bool = False,
        documents: bool = False,
        explain: bool = False,
        wait: bool = True,
    ) -> Hits:
        """The k best quotes, best first, in a list that has `warnings`; with `each`, of every document in turn.

        `paths` are indexed if need be, and limit the search, as do `doc`, `where` and the bookmark `until`.
        `fast` skips the reranker. `documents` ranks whole documents, and gives the best quote of each.
        Without `wait`, a long new text is tried when only its most promising passages have their vectors.
        """
        question = self._question(question, k)
        reranker = None if fast else roles.reranker(self._models.reranker, self._device)
        made: Made = {}

        def hits(ranking: Ranking, entries: Sequence[Entry]) -> list[Hit]:
            warn(*Unreadable.among(entries, scope.paths).warnings)
            if documents:
                return rank_documents(ranking, k, made, explain)
            return [ranking.hit(candidate, explain) for candidate in ranking.candidates(k, reranker)]

        def enough(found: list[Hit]) -> bool:
            return bool(found) and found[0].score >= GOOD

        found = Hits()
        with gathered() as said:
            scope = self._scope(paths, doc, where, until)
            for one in [alone for _, alone in self._each(scope)] if each else [scope]:
                found += (own := self._searcher.run(question, one, hits, list, None if wait or documents else enough))
                if not own or own[0].score < WEAK:
                    self._searcher.warn_of_kept_out(one)
        found.warnings = self._logged(said)
        if made and self._store.writable and not self._store.is_busy():
            with self._store.writing() as index:
                for key, vectors in made.items():
                    index.put_document_vectors(*key, vectors)
        return found

    @overload
    def ask(self, question: str, k: int | None = ..., *, each: Literal[True], **options: Any) -> list[Answer]: ...

    @overload
    def ask(self, question: str, k: int | None = ..., *, each: Literal[False] = ..., **options: Any) -> Answer: ...

    def ask(  # type: ignore[misc]
        self,
        question: str,
        k: int | None = None,
        *,
        paths: Paths = (),
        doc: str | None = None,
        where: Where = (),
        until: str | None = None,
        each: bool = False,
        choices: Sequence[str] = (),
        today: date | None = None,
        passages: int | None = None,
        threshold: float | None = None,
        program: str | None = None,
        assume: str | Sequence[str] = (),
        history: Sequence[str] = (),
        llm: bool = True,
        on_evidence: Callable[[Sequence[Hit]], None] | None = None,
        wait: bool = True,
    ) -> Answer | list[Answer]:
        """An answer with at most k citations, or the reason why there is none; with `each`, one for every document.

        `assume` answers a choice about a table, with an option from `details["assume"]`. It is remembered.
        `history` has the earlier questions of the conversation, oldest first. Without `llm` the built-in reader
        answers, though the library has a language model. `on_evidence` is given the likeliest passages as they turn up.
        """
        if isinstance(history, str):
            raise SituateError("the history is one text: give a list of the earlier questions, oldest first")
        question, earlier = self._question(question, k), tuple(self._question(own, None) for own in history if own)
        with gathered() as said:
            scope = self._scope(paths, doc, where, until)
        assumed = tuple(listed(assume))
        asking = Asking(k, passages, tuple(choices), threshold, today, program, scope.paths, assumed, earlier)
        asking = replace(asking, llm=llm, on_evidence=on_evidence)

        def answer(own: Scope) -> Answer:
            found = self._answerer.answer(question, own, asking, wait)
            return replace(found, warnings=self._logged([*found.warnings, *said]))

        return [replace(answer(own), doc=own.doc) for _, own in self._each(scope)] if each else answer(scope)

    def each(
        self, *, paths: Paths = (), doc: str | None = None, where: Where = (), until: str | None = None
    ) -> list[tuple[Entry, dict[str, Any]]]:
        """Every document in scope, with the options that put a question to it alone: `each`, one step at a time."""
        scope = self._scope(paths, doc, where, until)
        ids = Counter(entry.doc for entry in self.documents())
        # A path is indexed again when it is asked, so it is only given if it was, or if the id alone is not enough.
        return [
            (entry, {"paths": own.paths if scope.paths or ids[entry.doc] > 1 else (), "doc": own.doc, "until": until})
            for entry, own in self._each(scope)
        ]

    def table(self, file: Path | None = None) -> "Table":
        """Gathers answers for a `sheet`. With `file`, they are kept there, so that a run which is stopped resumes."""
        from situate.review.sources import Sources
        from situate.review.table import Table

        def state(paths: Paths = (), doc: str | None = None, where: Where = (), **_: Any) -> object:
            with gathered():  # `ask` warns again
                scope = self._scope(paths, doc, where, None)
            return self._models, Sources(self._store, self._shelves, self._indexer).state(scope)

        return Table(self.ask, state, file)

    def sheet(self, answers: Iterable[tuple[str | None, str, Answer]], format: str) -> bytes:
        """A "csv" or "xlsx" file, with a row for each answer. Each comes after its `doc`, if any, and its question."""
        from situate.exchange import answer_sheet

        asked = list(answers)
        return answer_sheet.encode(answer_sheet.rows(asked, self.documents()), format, [own for _, _, own in asked])

    def review(self, file: str | os.PathLike[str]) -> "Review":
        """Open a review, or create it: a table of documents by questions, which is kept in `file`."""
        from situate.review.review import Review
        from situate.review.sources import Sources

        path = Path(real_path(str(Path(file).expanduser())))
        if str(path) in private.index_files(self.file):
            raise SituateError(f"{file} is the index, or a part of it: give the review a file of its own")
        return Review(path, Sources(self._store, self._shelves, self._indexer), self._answerer, self._models)

    @cached_property
    def _answerer(self) -> "Answerer":
        from situate.answer.answering import Answerer  # `search` starts faster without it

        return Answerer(self._searcher, *self._models)

    def _logged(self, warnings: Sequence[str]) -> tuple[str, ...]:
        for warning in warnings:
            self._log_once(warning)
        return tuple(dict.fromkeys(warnings))

    def _question(self, question: str, k: int | None) -> str:
        if not isinstance(question, str) or not question.strip():
            raise SituateError("the question is empty: type what you want to know")
        if len(question) > self._limits.question_chars:
            raise SituateError(self._limits.refusal("question_chars", f"the question has {len(question):,} characters"))
        if k is not None and k < 1:
            raise SituateError(f"k is {k}: ask for at least 1 result")
        return storable(question).strip()

    def _each(self, scope: Scope) -> list[tuple[Entry, Scope]]:
        entries = self._searcher.entries(scope)
        return [(entry, Scope((entry.path,) if entry.path else (), entry.doc, until=scope.until)) for entry in entries]
