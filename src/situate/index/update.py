"""Bring the stored text up to date with files."""

import json
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import groupby
from pathlib import Path

from situate import formats, private
from situate.errors import UnreadableError
from situate.index import parsers, walk
from situate.index.analysis import Cutting
from situate.index.cluster import Cluster
from situate.index.head_start import HeadStart
from situate.index.snapshot import FileState, Within
from situate.index.survey import EMPTY, STOPPED, UNREADABLE, Survey, signature, skips
from situate.index.trails import Trails
from situate.index.writer import Writer
from situate.limits import Limits
from situate.models.runtime import cores
from situate.progress import Advance, bar
from situate.records import Changes, Document, Gap, Skip, storable

COMMIT_SECONDS = 1.0
PARSERS = 4  # at most: each may take its whole allowance of memory
BYTES_A_PARSER = 500_000  # less than this is read sooner than another parser starts


class Update:
    """One run of changes to an index. It commits only between documents."""

    def __init__(
        self,
        index: Writer,
        cutting: Cutting,
        limits: Limits,
        cluster: Cluster | None = None,
        head_start: HeadStart | None = None,
    ) -> None:
        self._index, self._cutting, self._limits, self._cluster = index, cutting, limits, cluster
        self._head_start = head_start
        self._trails = Trails(index)
        self._counts: Counter[str] = Counter()
        self._skipped: list[Skip] = []
        self._committed = time.monotonic()

    def files(self, survey: Survey) -> None:
        for path, root in survey.roots.items():
            if root:
                self._index.put_root(path, root)
            else:
                self._index.drop_root(path)
        self._counts["unchanged"] += survey.unchanged
        self._skipped += survey.skipped
        if survey.due:
            self._read(dict(survey.due))
        if any(walk.kind(path) == "beancount" for path in survey.gone):
            private.forget_ledgers()
        for path in survey.gone:  # last, so that a renamed file finds what was read under its old name
            self._drop(self._index.ids(path).values(), keep_spare=True)
            self._index.drop_file(path)
            self._commit_if_due()

    def text(self, document: Document) -> None:
        """Add or replace a text from memory."""
        self._counts[self._put("", "text", document, self._index.ids("", document.id))] += 1
        self._trails.follow("", None, document, is_new=False)

    def finish(self, within: Within) -> Changes:
        """Cut again what older settings cut, and let go of the vectors that nothing uses."""
        for id, path, kind in self._index.laid_out_otherwise(str(self._cutting), within):
            analysed = self._cutting.analyse(self._index.document(id))
            self._index.drop_document(id)
            self._index.put_document(path, kind, analysed)
            self._commit_if_due()
        self._trails.finish()
        if self._head_start:
            self._head_start.close()
            self._head_start.deliver(self._index)
        self._index.sweep()
        self._index.commit()
        counts = (self._counts[name] for name in ("added", "updated", "removed", "unchanged"))
        added, updated, removed, unchanged = counts
        return Changes(added, updated, removed, unchanged, tuple(sorted(self._skipped, key=lambda skip: skip.doc)))

    def _read(self, due: dict[str, FileState]) -> None:
        parse = self._cluster.parse if self._cluster else parsers.parse
        size = sum(state.size for state in due.values())
        width = min(cores(), PARSERS, 1 + size // BYTES_A_PARSER)

        def waiting() -> None:
            self._commit_if_due()
            advance(0)  # so that one long file has a bar too

        with (
            bar("Reading", len(due)) as advance,
            closing(parse(self._unknown(due, advance), self._limits, width, waiting)) as parsed,
        ):
            for path, documents in parsed:
                before = self._index.ids(path)
                try:
                    self._replace(path, due[path], documents)
                except UnreadableError as error:
                    fault = STOPPED if isinstance(error, parsers.StoppedError) else UNREADABLE
                    self._refuse(path, due[path]._replace(fault=fault), str(error), before)
                advance(1)

    def _unknown(self, due: dict[str, FileState], advance: Advance) -> Iterator[str]:
        """The files that need a parser. The rest are dealt with on the way: their bytes or their type say enough."""
        index = self._index
        for path, state in due.items():
            if not walk.kind(path):
                self._refuse(path, state._replace(fault=UNREADABLE), str(formats.refusal(Path(path))), index.ids(path))
                advance(1)
                continue
            walk.settle(state.stamp)
            checksum = walk.checksum(path, self._limits.file_mb * 2**20)
            due[path] = state = state._replace(checksum=checksum)
            old = index.file(path)
            if checksum and old and (old.checksum, old.parser) == (checksum, state.parser):
                self._counts["unchanged"] += old.documents
                self._record(path, old._replace(stamp=state.stamp))
            elif checksum and (twin := index.twin(checksum, state.parser)):
                self._replace(path, state, (index.document(id) for id, _ in index.ids(twin).values()))
            else:
                yield path
                continue
            advance(1)

    def _replace(self, path: str, state: FileState, documents: Iterable[Document]) -> None:
        """Make these the documents of a file."""
        old, kind = self._index.ids(path), walk.kind(path)
        counts: Counter[str] = Counter()
        gaps: list[Gap] = []
        real = 0
        for document in documents:
            if document.id and not counts:  # a corpus is committed in parts, and until the last it is not as read
                self._index.put_file(path, FileState(str(state.size), ""))
            counts[fate := self._put(path, kind, document, old)] += 1
            self._trails.follow(path, state.checksum, document, is_new=fate == "added")
            real += _is_real(document)
            gaps += document.gaps
            if document.id:
                self._commit_if_due()
        self._drop(old.values(), keep_spare=False)
        self._counts += counts
        reasons = _reasons(gaps) or ([] if real else [EMPTY])
        self._record(path, state._replace(documents=real, skipped=json.dumps(reasons) if reasons else None))

    def _refuse(self, path: str, state: FileState, reason: str, before: Mapping[str, tuple[int, bool]]) -> None:
        """A file that cannot be read keeps no text, only a stand-in with the reason."""
        reason, stored = storable(reason), self._index.ids(path)
        stand_in = Document("", gaps=(Gap(reason),))
        if list(stored) != [path] or self._index.document(stored[path][0]) != stand_in:
            for id, _ in stored.values():
                self._index.drop_document(id, keep_spare=True)
            self._index.put_document(path, walk.kind(path), self._cutting.analyse(stand_in))
        self._counts["removed"] += sum(real for _, real in before.values())
        self._record(path, state._replace(skipped=json.dumps([reason]), limits=signature(self._limits), checksum=None))

    def _put(self, path: str, kind: str, document: Document, old: dict[str, tuple[int, bool]]) -> str:
        """Takes the document's former self out of `old`, and returns the count that it belongs to."""
        id, was_real = old.pop(document.id or path, (0, False))
        if id and self._index.document(id) == document:
            return "unchanged" if was_real else ""
        analysed = self._cutting.analyse(document)
        if id:
            self._index.drop_document(id, keep_spare=not document.text)  # an editor empties a file, then fills it
        stored = self._index.put_document(path, kind, analysed)
        if self._head_start:
            self._head_start.add(stored, document.title, len(analysed.passages))
        if _is_real(document):
            return "updated" if was_real else "added"
        return "removed" if was_real else ""

    def _drop(self, documents: Iterable[tuple[int, bool]], keep_spare: bool) -> None:
        for id, real in documents:
            self._index.drop_document(id, keep_spare)
            self._counts["removed"] += real

    def _record(self, path: str, state: FileState) -> None:
        if walk.stamp(path) != state.stamp:  # it changed while it was read, so its text may not be that of these bytes
            state = state._replace(checksum=None)
        self._index.put_file(path, state)
        self._skipped += skips(path, state)
        self._commit_if_due()

    def _commit_if_due(self) -> None:
        if time.monotonic() - self._committed >= COMMIT_SECONDS:
            if self._head_start:
                self._head_start.commit(self._index)
            else:
                self._index.commit()
            self._committed = time.monotonic()


def _is_real(document: Document) -> bool:
    return bool(document.text or document.id)


def _reasons(gaps: Sequence[Gap]) -> list[str]:
    """Each reason once, with its pages."""
    pages: dict[str, list[int]] = {}
    for gap in gaps:
        pages.setdefault(gap.reason, []).extend([gap.page] if gap.page else [])
    return [f"{_listed(numbers)}: {reason}" if numbers else reason for reason, numbers in pages.items()]


def _listed(pages: Sequence[int]) -> str:
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0])]
    parts = (f"{run[0]} to {run[-1]}" if len(run) > 5 else ", ".join(map(str, run)) for run in runs)
    return f"page{'s' * (len(pages) > 1)} {', '.join(parts)}"
