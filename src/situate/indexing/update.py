"""Bring the stored text up to date with files."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from situate import formats
from situate.errors import UnreadableError
from situate.indexing.analysis import Layout
from situate.indexing.walk import is_under, stamp, walk
from situate.limits import Limits
from situate.progress import bar
from situate.records import Changes, Document, Gap, Skip
from situate.store.snapshot import FileState
from situate.store.writer import Writer


class Update:
    """One run of changes to an index."""

    def __init__(self, index: Writer, layout: Layout, limits: Limits) -> None:
        self._index, self._layout, self._limits = index, layout, limits
        self._counts: Counter[str] = Counter()
        self._replaced: list[bytes] = []
        self._vanished: list[bytes] = []

    def folders(self, roots: Sequence[str], exclude: Sequence[str]) -> Changes:
        index = self._index
        known = index.files()
        found = dict.fromkeys(path for root in roots for path in walk(root, exclude))
        for root in roots:
            index.put_root(root, exclude)
        for path in known:
            if path not in found and any(is_under(path, root) for root in roots):
                for stored in index.documents(path):
                    self._vanished += index.drop_document(stored.id)
                    self._counts["removed"] += bool(stored.entry.characters)
                index.drop_file(path)
        with bar("Reading", len(found)) as advance:
            for path in found:
                kind = formats.kind(Path(path)) or ""
                state = FileState(stamp(path) or "", formats.version(kind) if kind else "", None)
                if path in known and (known[path].stamp, known[path].parser) == (state.stamp, state.parser):
                    self._counts["unchanged"] += sum(bool(s.entry.characters) for s in index.documents(path))
                else:
                    self._read(path, kind, state)
                    index.commit()
                advance(1)
        self.finish()
        entries = [stored.entry for stored in index.documents() if stored.entry.path in found]
        skipped = tuple(Skip(entry.path or "", gap.reason) for entry in entries for gap in entry.gaps)
        return Changes(**self._counts, skipped=skipped)

    def replace(self, path: str, kind: str, documents: Iterable[Document], keep_others: bool = False) -> None:
        """Make these the documents of a file."""
        old = {stored.entry.doc: stored.id for stored in self._index.documents(path)}
        for document in documents:
            if id := old.pop(document.id or path, None):
                if self._index.document(id) == document:
                    self._counts["unchanged"] += 1
                    continue
                self._replaced += self._index.drop_document(id)
            self._index.put_document(path, kind, self._layout.analyse(document))
            self._counts["updated" if id else "added"] += bool(document.text)
        for id in () if keep_others else old.values():
            self._replaced += self._index.drop_document(id)
            self._counts["removed"] += 1

    def finish(self) -> None:
        """Cut again what older settings cut, and let go of the vectors that nothing uses."""
        for id, path, kind in self._index.laid_out_otherwise(str(self._layout)):
            document = self._index.document(id)
            self._replaced += self._index.drop_document(id)
            self._index.put_document(path, kind, self._layout.analyse(document))
        if self._replaced or self._vanished:
            self._index.release(self._vanished, keep_spare=True)
            self._index.release(self._replaced, keep_spare=False)
        self._index.commit()

    def _read(self, path: str, kind: str, state: FileState) -> None:
        try:
            documents = list(formats.read(Path(path), self._limits))
        except UnreadableError as error:
            documents, state = [Document("", gaps=(Gap(str(error)),))], FileState("", state.parser, str(error))
        self.replace(path, kind, documents)
        self._index.put_file(path, state)
