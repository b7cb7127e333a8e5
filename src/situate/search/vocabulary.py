"""The terms that a shelf may have, by their letters. Only its postings say which it has, short of a bookmark."""

from bisect import bisect_left
from collections.abc import Collection

from situate.index.snapshot import Snapshot


class Vocabulary:
    """It is read into memory at first use. For a large shelf, with no `ids`, the index is asked each time."""

    def __init__(self, ids: list[int] | None) -> None:
        self._ids = ids
        self._read: tuple[list[str], str] | None = None

    @property
    def in_memory(self) -> bool:
        return self._ids is not None

    def among(self, index: Snapshot, terms: Collection[str]) -> list[str]:
        if not self.in_memory:
            return index.terms_among(list(terms))
        known, _ = self._terms(index)
        return [term for term in terms if known[(at := bisect_left(known, term)) : at + 1] == [term]]

    def starting(self, index: Snapshot, prefix: str) -> list[str]:
        if not self.in_memory:
            return index.terms_from(prefix)
        known, _ = self._terms(index)
        return known[bisect_left(known, prefix) : bisect_left(known, f"{prefix}\U0010ffff")]

    def containing(self, index: Snapshot, part: str) -> list[str]:
        """The index finds a part only at the start of a term."""
        if not self.in_memory:
            return index.terms_from(part)
        _, lines = self._terms(index)
        found, end = [], 0
        while 0 <= (at := lines.find(part, end)) < len(lines):
            end = lines.index("\n", at) + 1
            found.append(lines[lines.rfind("\n", 0, at) + 1 : end - 1])
        return found

    def _terms(self, index: Snapshot) -> tuple[list[str], str]:
        """In order, and as lines of text."""
        if self._read is None:
            known = sorted(index.vocabulary(self._ids or []))
            self._read = known, "".join(f"{term}\n" for term in known)
        return self._read
