"""The sections of a plain text. With no markup, a heading is a line such as "CHAPTER IX" that stands alone."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from situate.formats.builder import is_references, one_line, with_references
from situate.records import Section

_COUNT = (
    r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y|ieth)|first|second|third|(?:four|fif|six|seven|eigh|nin|ten"
    r"|eleven|twelf|(?:thir|four|fif|six|seven|eigh|nine)teen)th|last|premi[eè]re?|primer[oa]|prim[oa])"
)
_NUMBER = rf"(?:\d{{1,4}}|(?-i:[IVXLC]{{1,9}}|[ivxlc]{{1,9}})|(?:the )?{_COUNT}(?:[- ]{_COUNT})?)\b"
_VOLUME = r"volume|vol\.|book|part|act|tome|livre|partie|acte|band|buch|teil|libro|livro|parte|tomo|том|книга|часть"
_CHAPTER = r"chapter|chap\.|canto|stave|letter|scene|scène|chapitre|kapitel|cap[ií]tulo|capitolo|hoofdstuk|глава"
_HAN_NUMBER = r"第 ?[\d〇零一二三四五六七八九十百千两]{1,8} ?"
_LABEL = re.compile(
    rf"(?P<volume>(?:{_VOLUME}) {_NUMBER}|{_HAN_NUMBER}[卷巻部篇])?[.,:]? ?"
    rf"(?P<chapter>(?:{_CHAPTER}) {_NUMBER}|{_HAN_NUMBER}[章回]|(?:appendix|annex) (?:[a-z]\b|{_NUMBER}))?",
    re.IGNORECASE,
)
_NAMED = re.compile(
    r"(?:\d{1,2}\.? )?(?:prologue|epilogue|preface|foreword|afterword|abstract|introduction|background|results"
    r"|(?:materials and )?methods|discussion|conclusions?|acknowledge?ments?|appendix|appendices|glossary"
    r"|supplementary (?:materials?|information))[.:]?",
    re.IGNORECASE,
)
_PAGE_NUMBER = re.compile(r"(?:\.\.|\. \. |  |\t) ?\d+$")
_HASHES = re.compile(r"(#{1,6}) (\w.*?)[ #]*")
_UNDERLINE = re.compile(r"={3,}|-{3,}|~{3,}")
_SHORT_LINE = re.compile(r"^[^\S\n]*+(\S[^\n]{0,119})$", re.MULTILINE)
_SENTENCE_ENDS = tuple(".!?…\"'”’)]*_。！？」』")


class PlainHeading(NamedTuple):
    title: str
    level: int
    label: str  # what a table of contents and the heading itself have in common: "chapter ix"


def plain_heading(line: str) -> PlainHeading | None:
    """The heading that a line is by its words alone. Volumes are level 1, and chapters level 2."""
    if len(line) > 120:
        return None
    title = one_line(line)
    if is_references(title) or _NAMED.fullmatch(title):
        return None if title[0].islower() else PlainHeading(title, 2, title.casefold().rstrip(".:"))
    found = _LABEL.match(title)
    if not found or not found.lastgroup or title[0].islower():
        return None
    rest = title[found.end(found.lastgroup) :]
    name = rest.lstrip(" .:—–-")
    sentence = name[:1].islower() or name.endswith((",", ";", "。")) or (rest and rest[0] not in " .:：—–-")
    if sentence or re.match(r"[.-]\d", rest) or (name and _PAGE_NUMBER.search(line.strip())):
        return None
    return PlainHeading(title, 2 if found["chapter"] else 1, title[: found.end(found.lastgroup)].casefold())


def listed(headings: Sequence[PlainHeading]) -> int:
    """How many of some headings with no text between them are a table of contents, which a real start may follow."""
    if max(Counter(heading.level for heading in headings).values(), default=0) < 3:
        return 0
    labels = [heading.label for heading in headings]
    count = len(headings)
    while labels[count - 1] in labels[: count - 1]:
        count -= 1
        if headings[count - 1].level >= headings[count].level:
            break
    return count


def plain_sections(text: str, tick: Callable[[], None] = lambda: None) -> tuple[Section, ...]:
    runs: list[list[tuple[int, PlainHeading]]] = []
    last_end = 0
    for start, end, heading in _candidates(text, tick):
        if not runs or text[last_end:start].strip():
            runs.append([])
        runs[-1].append((start, heading))
        last_end = end
    kept = [found for run in runs for found in run[listed([heading for _, heading in run]) :]]
    top = min((heading.level for _, heading in kept), default=1)
    return tuple(Section(title, start, level - top + 1, is_references(title)) for start, (title, level, _) in kept)


def sections_of(lines: Sequence[str], headings: Iterable[tuple[int, str, int]]) -> tuple[Section, ...]:
    """For a text that is kept as it is written. Each heading is its line's index, its title and its level."""
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    sections = (Section(one_line(title), starts[number], level) for number, title, level in headings)
    return tuple(with_references(section for section in sections if section.title))


def _candidates(text: str, tick: Callable[[], None]) -> Iterator[tuple[int, int, PlainHeading]]:
    last_end = -1
    for line in _SHORT_LINE.finditer(text):
        tick()
        start, end = line.span(1)
        title = one_line(line[1])
        above = text[max(0, line.start() - 200) : max(0, line.start() - 1)].rpartition("\n")[2].strip()
        below = text[end + 1 : end + 200].partition("\n")[0].strip()
        heading = None
        if not above and (not below or title.startswith("##")) and (marked := _HASHES.fullmatch(title)):
            heading = PlainHeading(marked[2], len(marked[1]), marked[2])
        elif _UNDERLINE.fullmatch(below) and abs(len(below) - len(title)) <= 3 and any(map(str.isalpha, title)):
            if not above or above == below:
                heading = PlainHeading(title, "=-~".index(below[0]) + 1, title)
        elif not above or above.endswith(_SENTENCE_ENDS) or last_end == line.start() - 1 or is_references(title):
            heading = None if below[:1].islower() else plain_heading(title)
        if heading:
            last_end = end
            yield start, end, heading
