"""Places in a document, as a bookmark names them. A place is inclusive: it reaches to the end of what it names."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from situate.display.wording import PLACES
from situate.errors import SituateError
from situate.index.snapshot import Snapshot, Stored
from situate.records import Document
from situate.text.roman import ROMAN
from situate.warnings import warn

_FIGURE = re.compile(r"\d(?:[.,:/'’ \u00a0\u202f-]?\d)*(?: ?[^\W\d]{1,12}| ?%)?")  # with its scale or its unit
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_UNQUOTABLE = str.maketrans('"$`\\!', "'    ")  # a shell acts on these inside double quotes


class Division(NamedTuple):
    path: tuple[str, ...]  # the titles above it, and its own
    start: int
    end: int  # with its subsections


def headings(document: Document) -> list[Division]:
    found: list[Division] = []
    unclosed: list[int] = []
    for number, section in enumerate(document.sections):
        while unclosed and document.sections[unclosed[-1]].level >= section.level:
            closed = unclosed.pop()
            found[closed] = found[closed]._replace(end=section.start)
        above = found[unclosed[-1]].path if unclosed else ()
        found.append(Division((*above, section.title), section.start, len(document.text)))
        unclosed.append(number)
    return found


def offset(document: Document, place: str, read: int | None = None) -> int:
    """The first character past the place. An error names no heading past the offset `read`."""
    (form, name), length = _parts(place), len(document.text)
    if share := re.fullmatch(r"(\d{1,3}(?:[.,]\d+)?) ?%", form):
        if (percent := float(share[1].replace(",", "."))) > 100:
            raise SituateError(f"{place} is past the end: give 0% to 100%")
        return int(length * percent / 100)
    if form == "char" and re.fullmatch(r"\d{1,15}", name):
        if int(name) > length:
            raise SituateError(f"{place} is past the end: the text has {length} characters")
        return min(int(name) + 1, length)
    if form == "page" and re.fullmatch(r"\d{1,15}", name):
        if not document.pages:
            raise SituateError('this document has no pages: give a place such as section:"Chapter 9" or 40%')
        if not 1 <= int(name) <= len(document.pages):
            raise SituateError(f"there is no page {name}: give one from 1 to {len(document.pages)}")
        return document.pages[int(name) - 1].end
    if form == "section" and name.strip("\"' "):
        return _section(document, name, read).end
    raise SituateError(f"{place!r} is no place: give one such as {PLACES}")


def reading_limit(document: Document, bookmark: str | None, until: str | None = None) -> int:
    """The earlier of a saved bookmark and `until`. A bookmark whose place is lost hides everything."""
    limit = len(document.text)
    if bookmark:
        try:
            limit = offset(document, bookmark, read=0)
        except SituateError as error:
            limit = 0
            warn(f"{document.id} is left out, as its bookmark is lost ({error}): set it again")
    return _unbroken(document.text, min(limit, offset(document, until, limit)) if until else limit)


def _unbroken(text: str, limit: int) -> int:
    """A table's row or a number that the limit would cut in two is left unread: its start says another thing."""
    start = text.rfind("\n", 0, limit) + 1
    if text.startswith("|", start) and text[limit : limit + 1].strip("\r\n"):
        return start
    figures = _FIGURE.finditer(text, max(start, limit - 100), limit + 100)
    return next((figure.start() for figure in figures if figure.start() < limit < figure.end()), limit)


def is_next(place: str) -> bool:
    return place.strip().lower() == "next"


def following(document: Document, bookmark: str | None) -> str:
    """The end of the first chapter that has unread text; with no headings, of the first such page.

    A bookmark that names a section moves on by sections of that rank, with their subsections.
    """
    text, read = document.text, offset(document, bookmark, read=0) if bookmark else 0
    found = list(zip(headings(document), names(document), strict=True))
    form, name = _parts(bookmark or "")
    if form == "section":
        rank = len(_section(document, name, 0).path)
        found = [(heading, place) for heading, place in found if len(heading.path) <= rank]
    for (heading, place), end in zip(found, [*(later.start for later, _ in found[1:]), len(text)], strict=False):
        if (title_end := text.find("\n", heading.start, end)) >= 0 and text[max(read, title_end) : end].strip():
            return place if heading.end == end else f"char:{end - 1}"
    for page in document.pages:
        if text[max(read, page.start) : page.end].strip():
            return f"page:{page.page}"
    if text[read:].strip():
        raise SituateError("no chapter or page follows: give a place such as 40%")
    raise SituateError("the bookmark is at the end already: clear it, or leave it there")


def names(document: Document) -> list[str]:
    """For each of the `headings`, the shortest place that names no other."""
    found = headings(document)
    titles = [(plain_words(" ".join(heading.path)), plain_words(heading.path[-1])) for heading in found]
    having: dict[str, list[int]] = {}
    for number, (_, own) in enumerate(titles):
        for word in set(own.split()):
            having.setdefault(word, []).append(number)
    repeats = Counter(whole for whole, _ in titles)

    def name(number: int, heading: Division) -> str:
        for text in (heading.path[-1], " > ".join(heading.path)) if repeats[titles[number][0]] == 1 else ():
            asked = plain_words(text)
            rivals = having.get(asked.split()[-1], []) if asked.strip() else []
            if _matches(asked, {rival: titles[rival] for rival in rivals}) == [number]:
                return f'section:"{text.translate(_UNQUOTABLE)}"'
        return f"char:{max(heading.end - 1, 0)}"

    return [name(number, heading) for number, heading in enumerate(found)]


def _parts(place: str) -> tuple[str, str]:
    form, _, name = place.partition(":")
    return form.strip().lower(), name.strip()


def _section(document: Document, name: str, read: int | None) -> Division:
    found, name = headings(document), name.strip("\"'")
    titles = {number: (plain_words(" ".join(one.path)), plain_words(one.path[-1])) for number, one in enumerate(found)}
    matches = [found[number] for number in _matches(plain_words(name), titles)]
    if len(matches) == 1:
        return matches[0]
    if not matches:
        raise SituateError(f"no section is called {name!r}: `situate show --toc` lists the places")
    seen = [heading for heading in matches if read is None or heading.start < read]
    listed = "; ".join(f'"{" > ".join(heading.path)}" (char:{heading.end - 1})' for heading in seen[:10])
    if len(seen) < len(matches):
        cure = f"name one that is before your bookmark: {listed}; or see" if seen else "see"
        raise SituateError(f"several sections are called {name!r}: {cure} `situate show --toc`, which lists them all")
    raise SituateError(f"{len(matches)} sections are called {name!r}; name one of them: {listed}")


def _matches(asked: str, titles: Mapping[int, tuple[str, str]]) -> list[int]:
    """Each title is given as its words with and without the titles above it.

    A whole path wins. So does an exact title, but not a numbered one: "Chapter 1" may well mean "Volume 2. Chapter 1".
    """
    matches = [number for number, title in titles.items() if _names(asked, *title)]
    if len(whole := [number for number in matches if titles[number][0] == asked != titles[number][1]]) == 1:
        return whole
    exact = [number for number in matches if titles[number][1] == asked]
    return exact if len(exact) == 1 and not any(word.isdecimal() for word in asked.split()) else matches


def _names(asked: str, whole: str, own: str) -> bool:
    """Whether the words stand in a heading's title, perhaps after the titles above it."""
    return bool(asked.strip()) and asked in whole and whole.rindex(asked) + len(asked) > len(whole) - len(own) + 1


def plain_words(title: str) -> str:
    """A title's words between spaces, with 9, IX and nine all alike."""
    return " ".join(["", *_numerals(re.findall(r"[^\W_]+", title.casefold())), ""])


def _numerals(words: list[str]) -> Iterator[str]:
    for word in words:
        if word in _NUMBERS:
            yield str(_NUMBERS.index(word) + 1)
        elif word in ROMAN:
            yield str(ROMAN[word])
        else:
            yield word.lstrip("0") or "0"


def cut(document: Document, limit: int) -> Document:
    """The document as if it ended at an offset."""
    pages = tuple(replace(page, end=min(page.end, limit)) for page in document.pages if page.start < limit)
    sections = tuple(section for section in document.sections if section.start < limit)
    gaps = tuple(gap for gap in document.gaps if (gap.page or 0) <= len(pages))
    return replace(document, text=document.text[:limit], pages=pages, sections=sections, gaps=gaps)


def readable(index: Snapshot, stored: Stored, until: str | None = None, whole: bool = False) -> Document:
    """With its `doc` as `id`. It ends at its bookmark or `until`, unless it is to be `whole`."""
    document = replace(index.document(stored.id), id=stored.entry.doc, title=stored.entry.title)
    if whole or not (stored.entry.bookmark or until):
        return document
    return cut(document, reading_limit(document, stored.entry.bookmark, until))
