"""Keep a bookmark at the same words when another parser reads its file. In doubt it goes back, never on."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from situate.errors import SituateError
from situate.indexing.survey import Survey
from situate.records import Document
from situate.store.snapshot import Bookmark, FileState
from situate.store.writer import Writer
from situate.warnings import warn

Offset = Callable[[Document, str], int]  # the first character past a place

PHRASE = 4  # words
NEAR = 300  # phrases on each side of a bookmark, all of which are noted
STRIDE = 16  # of those farther off, one in so many is
_WORD = re.compile(r"[^\W_]+")


class Trail(NamedTuple):
    """What had been read of a text, in hashes, so that it can outlast the text."""

    parser: str
    checksum: str
    place: str
    limit: int
    pages: int
    finished: bool
    prefix: str  # of all that was read
    read: list[str]  # phrases that occur once
    unread: list[str]


class Bookmarks:
    """The bookmarks of an index, through one update."""

    def __init__(self, index: Writer, offset: Offset) -> None:
        self._index, self._offset = index, offset
        self._by_name: dict[tuple[str, str], Trail] = {}
        self._by_bytes: dict[tuple[str, str | None], tuple[Bookmark, Trail]] = {}  # by checksum and id
        self._followed: list[Bookmark] = []

    def leave_trails(self, survey: Survey) -> None:
        """For each bookmarked text that is about to go, or of which a copy may be about to come."""
        sizes, gone = {state.size for state in survey.due.values()}, set(survey.gone)
        for mark in self._index.bookmarks() if sizes or gone else ():
            state = self._index.file(mark.path)
            if state and (mark.path in survey.due or mark.path in gone or state.size in sizes):
                self._leave_trail(mark, state)
            if (kept := self._index.trail(mark.digest)) and (trail := Trail(*kept)).place == mark.place:
                self._by_name[mark.path, mark.doc] = trail
                self._by_bytes[trail.checksum, None if mark.doc == mark.path else mark.doc] = mark, trail

    def follow(self, path: str, state: FileState, document: Document) -> None:
        """Called when a document has been stored. With the same parser, a place keeps its name, as after an edit."""
        doc = document.id or path
        trail = self._by_name.get((path, doc))
        source = None
        if not trail and state.checksum:
            source, trail = self._by_bytes.get((state.checksum.hex(), document.id), (None, None))
        if not trail or trail.parser == state.parser or not document.text:
            return
        self._index.move_bookmark(path, doc, place := self._place(trail, document))
        self._followed += [source] if source else []
        if place != trail.place:
            warn(f"{doc} was read anew: its bookmark {trail.place} is now {place}, so as to show no more")

    def finish(self) -> None:
        """A renamed file's bookmark is now under its new name."""
        for mark in self._followed:
            if not self._index.ids(mark.path, mark.doc):
                self._index.drop_bookmark(mark.path, mark.doc)

    def _leave_trail(self, mark: Bookmark, state: FileState) -> None:
        for id, real in self._index.ids(mark.path, mark.doc).values():
            with suppress(SituateError):  # its place is lost already
                if real:
                    document = self._index.document(id)
                    self._index.put_trail(mark.digest, _trail(document, state, mark.place, self._offset))

    def _place(self, trail: Trail, document: Document) -> str:
        text = document.text
        limit, unread = _found(trail, text)
        with suppress(SituateError):
            named = self._offset(document, trail.place)
            # A page shows what it showed, and a parser can only find more on it.
            same_page = trail.place.lstrip().lower().startswith("page") and len(document.pages) == trail.pages
            if (same_page and named <= unread) or not _WORD.search(text, *sorted((named, limit))):
                return trail.place
            if trail.finished and named == len(text):
                return trail.place
        return f"char:{limit - 1}" if limit else "0%"


def _trail(document: Document, state: FileState, place: str, offset: Offset) -> Trail:
    text, limit = document.text, offset(document, place)
    phrases = _phrases(text)
    read = [key for key, (_, end) in reversed(phrases.items()) if end <= limit]
    unread = [key for key, (_, end) in phrases.items() if end > limit]
    sampled = [keys[:NEAR] + keys[NEAR::STRIDE] for keys in (read, unread)]
    facts = state.parser, (state.checksum or b"").hex(), place, limit, len(document.pages)
    return Trail(*facts, not _WORD.search(text, limit), _hash(text[:limit]), *sampled)


def _found(trail: Trail, text: str) -> tuple[int, int]:
    """Where what was read ends in a new text, and where the first word that is known to be unread starts."""
    phrases = _phrases(text)
    unread = min((phrases[key][0] for key in trail.unread if key in phrases), default=len(text))
    if _hash(text[: trail.limit]) == trail.prefix:
        return trail.limit, unread
    ends = (phrases[key][1] for key in trail.read if key in phrases)
    end = max((end for end in ends if end <= unread), default=0)
    signs = re.match(r"[^\w\s]*", text[end : end + 10])  # the sentence's full stop
    return end + (signs.end() if signs and end else 0), unread


def _phrases(text: str) -> dict[str, tuple[int, int]]:
    """The hash of each phrase that occurs once, in order, with the span of its last word."""
    words = list(_WORD.finditer(text))
    spelt = [word[0] for word in words]
    keys = [_hash(" ".join(spelt[max(last + 1 - PHRASE, 0) : last + 1])) for last in range(len(words))]
    counts = Counter(keys)
    return {key: word.span() for key, word in zip(keys, words, strict=True) if counts[key] == 1}


def _hash(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=6).hexdigest()
