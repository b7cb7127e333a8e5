"""What a question did not get to see, in words: what could not be read, and what a filter or a bookmark kept out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from situate.index.snapshot import Snapshot, Stored
from situate.index.survey import EMPTY
from situate.records import Entry, Gap
from situate.search.scope import Scope
from situate.search.shelf import reading_limits

LISTED = 3  # in one warning
_EMPTY = (Gap(EMPTY, partial=True),)


class Unreadable(NamedTuple):
    """The parts of the documents in scope that could not be read, the gravest first."""

    gaps: list[tuple[Entry, Gap]]

    @classmethod
    def among(cls, entries: Sequence[Entry], named: Sequence[str]) -> "Unreadable":
        """Slight losses count only where the asker `named` files or folders."""
        gaps = [
            (entry, gap)
            for entry in entries
            if entry.gaps or not entry.characters
            for gap in entry.gaps or _EMPTY * (entry.doc == entry.path)
            if named or not gap.partial
        ]
        return cls(sorted(gaps, key=lambda pair: (pair[1].partial, pair[0].path not in named)))

    @property
    def holed(self) -> list[Entry]:
        """The documents that lack enough to hide an answer. A corpus's bad lines are no part of any of its texts."""
        return [e for e, gap in self.gaps if not gap.partial and (e.type != "jsonl" or not e.characters)]

    @property
    def in_words(self) -> str:
        pages: dict[tuple[str, str], list[int]] = {}
        for entry, gap in self.gaps:
            pages.setdefault((entry.path or entry.doc, gap.reason), []).extend([gap.page] if gap.page else [])
        parts = [f"{Path(file).name}{_on(own)}: {reason}" for (file, reason), own in pages.items()]
        return _listed(parts, "; ") + ", which `situate status` lists" * (len(parts) > LISTED)

    @property
    def warnings(self) -> list[str]:
        return [f"not all in scope could be read ({self.in_words})"] if self.gaps else []


def kept_out(index: Snapshot, documents: Sequence[Stored], scope: Scope) -> Iterator[str]:
    """A bookmark is told of in the same words whatever lies past it."""
    chosen = scope.select(documents)
    if scope.where:
        passed, offered = {stored.id for stored in chosen}, replace(scope, where=(), until=None).select(documents)
        if names := [_name(stored) for stored in offered if stored.id not in passed]:
            conditions = " and ".join("".join(condition) for condition in scope.where)
            yield f"the filter {conditions} left out {len(names):,} of {len(offered):,} documents ({_listed(names)})"
    limits = reading_limits(index, chosen, scope.until)
    if cut := [stored for stored in chosen if limits.get(stored.digest, 1e99) < stored.entry.characters]:
        shares = [f"{_name(own)} after {100 * limits[own.digest] // own.entry.characters}%" for own in cut]
        yield f"what lies past a bookmark was not read ({_listed(shares)})"


def _name(stored: Stored) -> str:
    return Path(stored.entry.doc).name if stored.entry.doc == stored.entry.path else stored.entry.doc


def _on(pages: Sequence[int]) -> str:
    return f", page{'s' * (len(pages) > 1)} {_listed([str(page) for page in pages])}" if pages else ""


def _listed(parts: Sequence[str], separator: str = ", ") -> str:
    return separator.join([*parts[:LISTED], *[f"and {len(parts) - LISTED:,} more"] * (len(parts) > LISTED)])
