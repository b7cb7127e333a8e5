"""Keep a bookmark at the same words when its text is edited, or read by another parser. In doubt it goes back."""

import hashlib
import json
import re
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from situate.errors import SituateError
from situate.index import walk
from situate.index.bookmarks import offset
from situate.index.snapshot import Bookmark
from situate.index.writer import Writer
from situate.records import Document
from situate.warnings import warn

PHRASE = 4  # words
NEAR = 300  # phrases on each side of a bookmark, all of which are noted
STRIDE = 16  # of those farther off, one in so many is
ALIKE = 0.5  # a new file with this share of the phrases of one that has gone is taken for it
_WORD = re.compile(r"[^\W_]+")


class Trail(NamedTuple):
    """What had been read when a bookmark was set, in hashes, so that it can outlast the text. It never changes."""

    place: str
    limit: int
    pages: int
    finished: bool
    prefix: str  # of all that was read
    read: list[str]  # phrases that occur once
    unread: list[str]


class Followed(NamedTuple):
    mark: Bookmark
    trail: Trail
    checksum: bytes | None  # of its file, before this update


class Trails:
    """Follows the bookmarks of an index through one update."""

    def __init__(self, index: Writer) -> None:
        self._index = index
        self._by_name: dict[tuple[str, str], Followed] = {}
        for mark in map(self._with_trail, index.bookmarks()):
            if mark.trail:
                checksum = state.checksum if (state := index.file(mark.path)) else None
                self._by_name[mark.path, mark.doc] = Followed(mark, Trail(*json.loads(mark.trail)), checksum)
        self._gone = [own for own in self._by_name.values() if own.mark.path and not walk.stamp(own.mark.path)]
        self._renamed: list[Bookmark] = []

    def follow(self, path: str, checksum: bytes | None, document: Document, is_new: bool) -> None:
        """Called when a document has been stored."""
        doc = document.id or path
        own = self._by_name.get((path, doc)) or (self._former(checksum, document) if is_new else None)
        if not own or not document.text:
            return
        place = _place(own, document, edited=not checksum or checksum != own.checksum)
        self._index.move_bookmark(Bookmark(path, doc, place, own.mark.trail))
        if place != own.mark.place:
            warn(f"{doc} was read anew: its bookmark {own.mark.place} is now {place}, to keep to what you have read")

    def finish(self) -> None:
        """A renamed file's bookmark is now under its new name."""
        for mark in self._renamed:
            if not self._index.ids(mark.path, mark.doc):
                self._index.drop_bookmark(mark.path, mark.doc)

    def _with_trail(self, mark: Bookmark) -> Bookmark:
        """A new bookmark gets its trail before any text is replaced."""
        for id, _ in () if mark.trail else self._index.ids(mark.path, mark.doc).values():
            with suppress(SituateError):  # its place is lost already
                if (document := self._index.document(id)).text:
                    mark = mark._replace(trail=json.dumps(_trail(document, mark.place)))
                    self._index.move_bookmark(mark)
        return mark

    def _former(self, checksum: bytes | None, document: Document) -> Followed | None:
        """The bookmark of a file with the same bytes, or else of the most similar one that has gone."""
        twins = (own for own in self._by_name.values() if checksum and own.checksum == checksum)
        own = next((own for own in twins if _id(own.mark) == document.id), None)
        own = own or _most_alike([own for own in self._gone if _id(own.mark) == document.id], document.text)
        if own and own in self._gone:
            self._gone.remove(own)
            self._renamed.append(own.mark)
        return own


def _most_alike(gone: list[Followed], text: str) -> Followed | None:
    phrases = _phrases(text) if gone else {}

    def likeness(own: Followed) -> float:
        noted = own.trail.read + own.trail.unread
        return sum(key in phrases for key in noted) / max(len(noted), 1)

    return max((own for own in gone if likeness(own) >= ALIKE), key=likeness, default=None)


def _id(mark: Bookmark) -> str | None:
    return None if mark.doc == mark.path else mark.doc


def _place(own: Followed, document: Document, edited: bool) -> str:
    """A place keeps its name where that shows no word that is known to be unread."""
    trail, text = own.trail, document.text
    form = trail.place.partition(":")[0].strip().lower()
    limit, unread = _found(trail, text)
    try:
        named = offset(document, trail.place)
    except SituateError:
        if edited and form == "section" and own.mark.place == trail.place:
            return trail.place  # which is lost, until the heading is back or the reader sets it again
    else:
        same_part = form == "section" or (form == "page" and len(document.pages) == trail.pages)
        same_words = not _WORD.search(text, *sorted((named, limit)))
        if (same_part and named <= unread) or same_words or (trail.finished and named == len(text)):
            return trail.place
    return f"char:{limit - 1}" if limit else "0%"


def _trail(document: Document, place: str) -> Trail:
    text, limit = document.text, offset(document, place)
    phrases = _phrases(text)
    read = [key for key, (_, end) in reversed(phrases.items()) if end <= limit]
    unread = [key for key, (_, end) in phrases.items() if end > limit]
    sampled = [keys[:NEAR] + keys[NEAR::STRIDE] for keys in (read, unread)]
    return Trail(place, limit, len(document.pages), not _WORD.search(text, limit), _hash(text[:limit]), *sampled)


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
