"""The facade: every interface calls this and nothing below it."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from datetime import date
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from situate import formats, private
from situate.answer.asking import Asking
from situate.answer.links import unlinked
from situate.display.notebook import Hits
from situate.errors import SituateError
from situate.formats.builder import storable
from situate.formats.headings import plain_sections
from situate.index import bookmarks
from situate.index.cluster import joined
from situate.index.database import Store, own_files
from situate.index.indexer import Indexer
from situate.index.paths import real_path
from situate.index.schema import VERSION
from situate.index.settings import Settings
from situate.limits import Limits
from situate.models import roles
from situate.models.chat import Chat
from situate.records import Answer, Changes, Document, Entry, Hit
from situate.search import filters
from situate.search.documents import Made, rank_documents
from situate.search.filters import Where
from situate.search.omissions import Unreadable
from situate.search.ranking import Ranking
from situate.search.scope import Scope, find
from situate.search.scoring import GOOD, WEAK
from situate.search.searcher import Searcher
from situate.search.shelf import reading_limits
from situate.search.shelves import Shelves
from situate.warnings import gathered, log_too, warn

if TYPE_CHECKING:
    from situate.answer.answering import Answerer
    from situate.review import Review

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class Library:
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
        self._llm = (llm, llm_model) if llm and llm_model else None
        default = os.environ.get("SITUATE_INDEX") or private.default_index()
        self.file = Path(real_path(str(Path(file or default).expanduser())))
        self._reranker, self._reader, self._device = reranker, reader, device
        self._limits = Limits.from_environment()
        self._store = Store(self.file)
        self._shelves = Shelves(self.file, device)
        self._indexer = Indexer(self._store, self._limits, self._shelves.encoder)
        self._searcher = Searcher(self._store, self._shelves, self._indexer)
        self._log_once = lru_cache(1024)(log_too)
        roles.check_device(device)

    def index(
        self,
        paths: Paths = (),
        *,
        exclude: Sequence[str] | None = None,
        model: str | None = None,
        adapter: str | Path | None = None,
        passage_size: int | None = None,
        calibration: float | None = None,
        retry: bool = True,
        scheduler: str | None = None,
        images: bool | None = None,
    ) -> Changes:
        """Add files and folders, or bring them up to date; with none, all that were indexed before.

        The options are recorded in the index, and hold until they are given again; `exclude` adds to its globs.
        Without `retry`, a file that could not be read is left alone until it changes.
        With `scheduler`, a Dask cluster parses and embeds. With `images`, OCR reads the pictures in these folders.
        """
        located = self._indexer.locate(_listed(paths))
        with joined(scheduler, self._device) as cluster:
            return self._indexer.index(
                located,
                exclude,
                lambda old: old.changed(model, adapter, passage_size, calibration),
                retry,
                cluster,
                images,
            )

    def add(self, id: str, text: str, metadata: Mapping[str, Any] | None = None) -> Changes:
        """Add a text from memory, or replace the one with this id. Its metadata filters, and is on its hits."""
        if not isinstance(id, str) or not id or not isinstance(text, str):
            raise SituateError("a document needs an id and a text: give both as strings")
        try:
            kept = json.loads(storable(json.dumps(dict(metadata or {}), ensure_ascii=False, allow_nan=False)))
        except (TypeError, ValueError) as error:
            raise SituateError(f"the metadata of {id} is not JSON ({error}): use strings, numbers and lists") from None
        if len(text) > self._limits.file_mb * 2**20:
            raise SituateError(self._limits.refusal("file_mb", f"{id} is {len(text) / 2**20:,.0f} MB"))
        text, title = storable(text), str(kept.get("title") or "")
        return self._indexer.add(Document(text, title, sections=plain_sections(text), metadata=kept, id=storable(id)))

    def remove(self, paths: Paths) -> int:
        """Forget files, folders, or documents by their ids. Returns how many documents went. No file is touched."""
        return self._indexer.remove(_listed(paths))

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
        reranker = None if fast else roles.reranker(self._reranker, self._device)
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
        answers, though the library has a language model. `on_evidence` is given the passages before that one writes.
        """
        if isinstance(history, str):
            raise SituateError("the history is one text: give a list of the earlier questions, oldest first")
        question, earlier = self._question(question, k), tuple(self._question(own, None) for own in history if own)
        with gathered() as said:
            scope = self._scope(paths, doc, where, until)
        assumed = tuple(_listed(assume))
        asking = Asking(k, passages, tuple(choices), threshold, today, program, scope.paths, assumed, earlier)
        asking = replace(asking, llm=llm, on_evidence=on_evidence)

        def answer(own: Scope) -> Answer:
            found = unlinked(self._answerer.answer(question, own, asking, wait))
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

    def sheet(self, answers: Iterable[tuple[str | None, str, Answer]], format: str) -> bytes:
        """A "csv" or "xlsx" file, with a row for each answer. Each comes after its `doc`, if any, and its question."""
        from situate.exchange import answer_sheet

        asked = list(answers)
        return answer_sheet.encode(answer_sheet.rows(asked, self.documents()), format, [own for _, _, own in asked])

    def documents(self, *, paths: Paths = (), where: Where = ()) -> list[Entry]:
        """The documents in scope, unreadable files too. `paths` are indexed if need be."""
        return self._searcher.entries(self._scope(paths, None, where, None))

    def show(self, doc: str, *, until: str | None = None, whole: bool = False) -> Document:
        """A document as it is stored, with its `doc` as `id`. It ends at `until` or its bookmark, unless `whole`.

        A file that has changed is read again first.
        """
        self._bring_up_to_date(doc)
        with self._store.reading() as index:
            stored = find(self._shelves.documents(index), doc)
            document = replace(index.document(stored.id), id=stored.entry.doc, title=stored.entry.title)
            limit = None if whole else reading_limits(index, [stored], until).get(stored.digest)
        return document if limit is None else bookmarks.cut(document, limit)

    def bookmark(self, doc: str, place: str | None) -> str | None:
        """Save how far a document has been read, or clear that with None. Nothing past it is then shown or read.

        "next" moves on by a chapter. Returns the place that was saved.
        """
        if place:
            self._bring_up_to_date(doc)
        with self._store.writing() as index:
            stored = find(index.documents(), doc)
            if place and bookmarks.is_next(place):
                place = bookmarks.following(index.document(stored.id), stored.entry.bookmark)
            elif place:
                bookmarks.offset(index.document(stored.id), place, reading_limits(index, [stored]).get(stored.digest))
            index.put_bookmark(stored.entry.path or "", stored.entry.doc, place)
        return place

    def review(self, file: str | os.PathLike[str]) -> "Review":
        """Open a review, or create it: a table of documents by questions, which is kept in `file`."""
        from situate.review.review import Review
        from situate.review.solvers import Models
        from situate.review.sources import Sources

        path = Path(real_path(str(Path(file).expanduser())))
        if str(path) in own_files(self.file):
            raise SituateError(f"{file} is the index, or a part of it: give the review a file of its own")
        models = Models(self._reranker, self._reader, self._device, self._llm)
        return Review(path, Sources(self._store, self._shelves, self._indexer), self._answerer, models)

    def status(self) -> dict[str, Any]:
        """What the index holds, what it was built with, and what could not be read."""
        with self._store.reading() as index:
            entries, settings = [stored.entry for stored in self._shelves.documents(index)], Settings.of(index)
            encoder = self._shelves.encoder(settings).fingerprint
            unembedded = index.count_unembedded(encoder, *settings.stand_ins(encoder))
            return {
                "index": str(self.file),
                "format": VERSION,
                "documents": sum(bool(entry.characters) or entry.doc != entry.path for entry in entries),
                "passages": sum(entry.passages for entry in entries),
                "unembedded": unembedded,
                "outdated": index.count_unembedded(encoder) - unembedded,
                "settings": vars(settings).copy(),
                "roots": list(roots := index.roots()),
                "excluded": {path: list(root.exclude) for path, root in roots.items() if root.exclude},
                "bookmarks": {entry.doc: entry.bookmark for entry in entries if entry.bookmark},
                "skipped": [{"doc": e.doc, "page": gap.page, "reason": gap.reason} for e in entries for gap in e.gaps],
                "unread": [asdict(kind) for kind in self._indexer.unread(index)],
            }

    def _bring_up_to_date(self, doc: str) -> None:
        with self._store.reading() as index:
            path = find(self._shelves.documents(index), doc).entry.path
            stale = self._indexer.stale(index, [path] if path else [])
        if stale and self._indexer.refresh(stale, spent=set()):
            raise SituateError(f"{path} is gone or has changed, and cannot be read again: restore it, or index it anew")

    @cached_property
    def _answerer(self) -> "Answerer":
        from situate.answer.answering import Answerer  # `search` starts faster without it

        return Answerer(self._searcher, self._reranker, self._reader, self._device, self._llm)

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

    def _scope(self, paths: Paths, doc: str | None, where: Where, until: str | None) -> Scope:
        scope = Scope(_with_includes(self._indexer.locate(_listed(paths))), doc, filters.parse(where), until)
        self._indexer.ensure(scope.paths)
        return scope

    def _each(self, scope: Scope) -> list[tuple[Entry, Scope]]:
        entries = self._searcher.entries(scope)
        return [(entry, Scope((entry.path,) if entry.path else (), entry.doc, until=scope.until)) for entry in entries]


def _listed(paths: Paths) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]


def _with_includes(paths: Sequence[str]) -> tuple[str, ...]:
    """Naming a ledger names the files that it includes."""
    ledgers = [Path(path) for path in paths if formats.kind(Path(path)) == "beancount" and Path(path).is_file()]
    if not ledgers:
        return tuple(paths)
    from situate.figures.sources.includes import included_files

    included = [str(file) for ledger in ledgers for file in included_files(ledger) if formats.kind(file)]
    return tuple(dict.fromkeys([*paths, *included]))
