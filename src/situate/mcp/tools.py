"""The tools that read. Their docstrings and the descriptions of their arguments are what an agent reads."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from datetime import date
from typing import Annotated, Any

from pydantic import Field

from situate import progress
from situate.display.wording import PLACES
from situate.errors import SituateError
from situate.library import WEAK, Library, access
from situate.mcp.results import Record, brief, brief_answer, brief_warnings, fitting
from situate.warnings import gathered

EACH = 10  # documents on one page of `each`
EXCERPT = 12_000  # characters
DEEPEST = 200  # hits that paging reaches

Question = Annotated[str, Field(description="One question in plain words. No operators: every character is text.")]
Paths = Annotated[Sequence[str], Field(description="Look only in these files or folders, already in the library.")]
Doc = Annotated[str | None, Field(description="Look only in this document: the `doc` of a hit or of the list.")]
Where = Annotated[
    Sequence[str],
    Field(description='Conditions on title, author, year, doi, type, path or metadata: ["year>=2020", "type=pdf"].'),
]
Until = Annotated[str | None, Field(description=f"Read no further than this place in one document: {PLACES}.")]
Each = Annotated[bool, Field(description=f"Give a result for every document in scope, up to {EACH} on a page.")]
Offset = Annotated[int, Field(ge=0, description="The `next_offset` of the page before.")]


class Tools:
    def __init__(self, library: Library) -> None:
        self._library = library

    def search(
        self,
        question: Question,
        k: Annotated[int, Field(ge=1, le=50, description="Hits on a page; with `each`, for a document.")] = 10,
        paths: Paths = (),
        doc: Doc = None,
        where: Where = (),
        until: Until = None,
        each: Each = False,
        fast: Annotated[bool, Field(description="Skip the reranker: quicker, and less exact.")] = False,
        documents: Annotated[bool, Field(description="Rank whole documents, with the best quote of each.")] = False,
        offset: Offset = 0,
    ) -> Record:
        """Find the passages in the user's documents that bear on a question, best first.

        Use it to gather evidence that you will read yourself. Each hit is an exact quote with its `doc`, `page` and
        character offsets; `highlights` mark the words that answer. `score` runs from 0 to 1, and `note` says when
        nothing matches well. Give a hit's `doc`, `start` and `end` to `read` for the text around it.
        """
        how: dict[str, Any] = {"fast": fast, "documents": documents}
        within = self._scope(paths, where, doc, until)

        def found(one: Record) -> Record:
            hits = self._library.search(question, k, **how, **one)
            return {"hits": fitting(map(brief, hits)), "warnings": hits.warnings}

        if each:
            groups, rest = self._each(found, within, offset)
            warnings = brief_warnings(warning for group in groups for warning in group["warnings"])
            return {"hits": [hit for group in groups for hit in group["hits"]]} | warnings | rest
        if offset >= DEEPEST:
            raise SituateError(f"paging ends at {DEEPEST} hits: ask more exactly, or narrow the scope")
        ranked = self._library.search(question, offset + k, **how, **within)
        hits = fitting(map(brief, ranked[offset:]))
        result = {"hits": hits} | next_page(offset + len(hits), min(len(ranked) + (len(ranked) == offset + k), DEEPEST))
        result |= brief_warnings(ranked.warnings)
        if not ranked:
            return result | {"note": "there is no text in scope: see `list_documents`"}
        return (
            result | {"note": "nothing matches well: these are only the closest"} if ranked[0].score < WEAK else result
        )

    def ask(
        self,
        question: Question,
        k: Annotated[int | None, Field(ge=1, le=50, description="Citations, at most.")] = None,
        paths: Paths = (),
        doc: Doc = None,
        where: Where = (),
        until: Until = None,
        each: Each = False,
        choices: Annotated[Sequence[str], Field(description="The answer is one of these texts, or none.")] = (),
        today: Annotated[date | None, Field(description='The day that "last month" counts from.')] = None,
        passages: Annotated[int | None, Field(ge=1, le=100, description="How many passages to read.")] = None,
        threshold: Annotated[float | None, Field(ge=0, le=1, description="Decline below this confidence.")] = None,
        program: Annotated[str | None, Field(description="Run this: a computed answer's `program`, edited.")] = None,
        assume: Annotated[Sequence[str], Field(description="The user's pick from `details.assume`. It is kept.")] = (),
        history: Annotated[Sequence[str], Field(description="For a follow-up: the questions before, in order.")] = (),
        offset: Offset = 0,
    ) -> Record:
        """Answer a short factual question from the user's documents, with citations, or decline.

        Use it for a fact, for one of several `choices`, and for any figure from a ledger or a table: those are computed
        exactly, so never add up search hits yourself. For a summary or an explanation, use `search`.
        `status` is answered; not_found (no answer was found); unclear (the answer is possibly in the `hits`, the
        evidence conflicts, or the question is ambiguous); or unreadable (pages that might hold the answer could not be
        read). Unless it is answered, pass on the `reason`, and do not present the `hits` as an answer. `claims` has
        every sentence or item of an answer, each with the `hits` that support it; if unclear, the likeliest sentences.
        If `details.assume` lists options, put `details.choices` to the user, and never pick one yourself.
        """
        how: dict[str, Any] = {"choices": choices, "today": today, "program": program, "history": history}
        how |= {"k": k, "passages": passages, "threshold": threshold, "assume": assume}
        within = self._scope(paths, where, doc, until)
        if not each:
            return brief_answer(self._library.ask(question, **how, **within))
        results, rest = self._each(
            lambda one: brief_answer(replace(self._library.ask(question, **how, **one), doc=one["doc"])), within, offset
        )
        return {"results": results} | rest

    def read(
        self,
        doc: Annotated[str, Field(description="The `doc` of a hit or of the list.")],
        start: Annotated[int, Field(ge=0, description="A hit's `start`, or the `next_start` of the last read.")] = 0,
        end: Annotated[int | None, Field(ge=0, description="A hit's `end`. Leave it out to read on.")] = None,
        context: Annotated[int, Field(ge=0, le=5000, description="With `end`: characters on each side.")] = 1000,
        page: Annotated[int | None, Field(ge=1, description="Read this page, in place of `start` and `end`.")] = None,
        until: Until = None,
    ) -> Record:
        """Read a document's text as it was indexed: around a hit, on a page, or onward from an offset.

        It gives at most 12,000 characters a call, and nothing past the user's bookmark.
        """
        with gathered() as said:
            document = self._library.show(doc, until=until)
        size = len(document.text)
        if page is not None:
            if not (found := next((one for one in document.pages if one.page == page), None)):
                raise SituateError(f"{doc} has {len(document.pages)} pages that may be read: give one, or use `start`")
            start, end = found.start, found.end
        elif start > size or (end is not None and end < start):
            raise SituateError(f"{doc} has {size} characters that may be read: give a `start` and `end` within them")
        elif end is not None:
            start, end = max(start - context, 0), end + context
        end = min(size if end is None else end, size, start + EXCERPT)
        return {
            "doc": document.id,
            "title": document.title[:500],
            "start": start,
            "end": end,
            "text": document.text[start:end],
            "pages": [asdict(one) for one in document.pages if one.start < end and start < one.end][:200],
            "characters": size,
            "next_start": end if end < size else None,
        } | brief_warnings(said)

    def list_documents(
        self,
        paths: Paths = (),
        where: Where = (),
        limit: Annotated[int, Field(ge=1, le=200, description="Documents on a page.")] = 50,
        offset: Offset = 0,
    ) -> Record:
        """List the documents in the user's library, with title, authors, year and any bookmark.

        Use it to learn what can be searched, and the `doc` that narrows the other tools. `gaps` names what could not
        be read. Only the user can add documents, with `situate index PATH`.
        """
        entries = access.in_scope(self._library, paths, where, follow_links=True)
        listed = fitting(map(brief, entries[offset : offset + limit]))
        return {"documents": listed, "total": len(entries)} | next_page(offset + len(listed), len(entries))

    def _scope(self, paths: Sequence[str], where: Sequence[str], doc: str | None, until: str | None) -> Record:
        named = access.under(self._library.documents(), paths, follow_links=True) if paths else []
        return {"paths": access.files_of(named), "where": where, "doc": doc, "until": until}

    def _each(self, result: Callable[[Record], Record], within: Record, offset: int) -> tuple[list[Record], Record]:
        """The results that fit on a page, made one at a time, and where the next page starts."""
        documents = self._library.each(**within)
        with closing(progress.stepwise("Asking", documents[offset : offset + EACH])) as page:
            results = fitting(result(one) for _, one in page)
        return results, next_page(offset + len(results), len(documents))


def next_page(offset: int, total: int) -> Record:
    return {"next_offset": offset if offset < total else None}
