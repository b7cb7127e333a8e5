"""Title, authors, year and DOI. A file's own fields are often a program's defaults, so each is checked."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from situate.formats.builder import find_doi, find_year, is_references
from situate.formats.pdf.hyphens import Joiner
from situate.formats.pdf.parts import Block, Paragraph
from situate.formats.pdf.wording import COMMENT, is_unspaced
from situate.text.terms import letters

_DEFAULT_TITLE = re.compile(
    r"(?i)^(?:microsoft \w+ - |untitled|\(?(?:unspecified|anonymous)|no job name|doi:|pii:|powerpoint"
    r"|(?:document|slide|layout) ?\d*$)|\.(?:docx?|pdf|dvi|tex|indd|qx[dp]|rtf|xlsx?|pptx?|fm|e?ps|txt)$|\d\.\.\d|[\\_]"
)
_DEFAULT_AUTHOR = re.compile(r"(?i)\b(?:anonymous|unknown|admin\w*|user|owner|author|unspecified|python|microsoft)\b")
_YEAR = r"((?:19|20)\d\d)(?!\d)"
_DATED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b{_YEAR}\s?[;,]\s?\d+\s?(?:\([\w ]+\))?\s?:\s?e?\d",  # Lancet 2019; 394: 12
        rf"\b(?:citation|cite this \w+|to cite)\b[^\n]{{0,400}}?\({_YEAR}\)",
        rf"\b(?:published|publication date)(?: online)?(?: on)?:? [\w ,.]{{0,16}}?{_YEAR}",
        rf"(?:©|\(c\)|copyright)[^\d\n]{{0,30}}{_YEAR}",
        rf"arXiv:\S+ \[\S+\] \d+ \w+ {_YEAR}",
        rf"\b\d+ \({_YEAR}\) \d+[-–]\d|\({_YEAR}\) \d+:\s?\d",
    )
]
_AFFILIATION_MARK = re.compile(r"\^[\w,*∗†‡§¶]*|[\d*∗†‡§¶$#]+|\b(?:M\.?D|Ph\.?D|M\.?Sc|MPH|MBBS|RN)\b\.?")
_PARTICLES = {"van", "von", "de", "der", "den", "del", "da", "di", "la", "le", "bin", "al"}
_INSTITUTION = re.compile(r"(?i)univers|institut|department|hospital|school|college|cent(?:er|re)|group|report|\binc\b")
_COVER = re.compile(  # what a repository or a publisher's site prints on a sheet of its own
    r"(?i)repository|downloaded (?:from|on|by|date)|accepted (?:manuscript|version)|author.s (?:final )?version"
    r"|terms (?:and|&) conditions|terms of (?:use|the)|general rights|researchgate|jstor|to cite this|to link to this"
    r"|take.?down|open access archive|research online|eprints|citation for published|publisher.s version"
)
_LONGEST_COVER = 3000  # characters
_DOI_START = re.compile(r"(?<![\d.])10\.\d{4,9}/")
_CITE_AS = re.compile(r"(?i)\bcit(?:e|ation)\b|this article")
_OF_ANOTHER = re.compile(  # what stands before the DOI of something else
    r"(?i)\b(?:data(?:sets?)? (?:availab|access|are |is |set|can |from)|deposited|code (?:is|availab)"
    r"|see also|(?:related|linked) (?:article|paper)|(?:correction|erratum|comment(?:ary)?) (?:to|on)|preprint at)"
)
# Zenodo, Dryad, figshare, OSF, Dataverse, Mendeley Data and the register of funders; a paper's figure or supplement.
_PART = re.compile(r"^10\.(?:5281|5061|6084|17605|7910|17632|13039)/|\.[gst]\d{3}$")


class Front(NamedTuple):
    title: str
    authors: list[str]
    year: int | None
    doi: str | None


def read_front(fields: Mapping[str, str], pages: Sequence[list[Block]], margins: Sequence[str], size: float) -> Front:
    """`margins` is the text at the top and foot of the first two pages, where journals print their citation."""
    if _COVER.search(fields.get("Title", "")):
        fields = {**fields, "Title": ""}
    first = _front(fields, pages[0], margins[0], size)
    if not pages[1:] or not _is_cover(pages[0]):
        return first
    second = _front(fields, pages[1], margins[1], size)
    if len(second.title.split()) < 3:  # a heading; many a cover gives the work's details
        return first._replace(title="", year=second.year) if _COVER.search(first.title) else first
    covered = first.authors if letters(first.title) == letters(second.title) else []
    return Front(second.title, second.authors or covered, second.year, second.doi or first.doi)


def _is_cover(page: list[Block]) -> bool:
    text = " ".join(" ".join(block.text for block in page if isinstance(block, Paragraph)).lower().split())
    return len(text) < _LONGEST_COVER and len(set(_COVER.findall(text))) > 1 and not re.search(r"\babstract\b", text)


def _front(fields: Mapping[str, str], first_page: list[Block], margins: str, size: float) -> Front:
    paragraphs = []
    for block in first_page:
        if isinstance(block, Paragraph):
            if is_references(block.text):
                break
            if not block.text.startswith(COMMENT):
                paragraphs.append(block)
    joiner = Joiner(paragraph.text for paragraph in paragraphs)
    texts = [joiner.unwrap(paragraph.text) for paragraph in paragraphs]
    printed = "\n".join([margins, *texts])
    largest = _largest(paragraphs, size, margins)
    title = fields.get("Title", "").strip()
    if _DEFAULT_TITLE.search(title) or not (" " in title or letters(title) in letters(printed)):
        title = ""
    if not title and largest is not None:
        title = texts[largest]
    authors = _listed_authors(fields.get("Author", ""), printed)
    if largest is not None and len(by_line := _by_line(paragraphs[largest + 1 : largest + 4])) > max(len(authors), 1):
        authors = by_line
    stated = "\n".join(fields.get(name, "") for name in ("Subject", "Keywords", "Title"))
    return Front(
        title,
        authors,
        _year(fields, f"{stated}\n{printed}"),
        find_doi(stated) or _own_doi(joiner.unwrap(margins), texts),
    )


def _own_doi(margins: str, texts: list[str]) -> str | None:
    """The one to cite, or else the margin's, or else the first; never one that is given as another work's."""
    found: list[tuple[bool, bool, int, str]] = []
    for place, text in enumerate([margins, *texts]):
        done = 0
        for start in _DOI_START.finditer(text):
            before, done = text[max(done, start.start() - 300) : start.start()], start.end()
            doi, cited = find_doi(text[start.start() : done + 200]), _CITE_AS.search(before)
            if doi and not _OF_ANOTHER.search(before[-150:] if not cited else before[cited.end() :][-60:]):
                found.append((bool(_PART.search(doi)), place > 0 and not cited, len(found), doi))
    return min(found)[-1] if found else None


def _largest(paragraphs: list[Paragraph], size: float, margins: str) -> int | None:
    """The index of the paragraph whose type marks it as the title."""
    fit = [
        at
        for at, paragraph in enumerate(paragraphs[:25])
        if not paragraph.aside and paragraph.size > 1.15 * size and 4 <= len(letters(paragraph.text)) < 300
    ]
    # A journal's name is often larger than the title, and shorter.
    long = [at for at in fit if paragraphs[at].text.count(" ") >= 4 and paragraphs[at].size > 1.4 * size]
    long = [at for at in long if not re.search(rf"(?m)^{re.escape(paragraphs[at].text)},? \d", margins)]
    return max(long or fit, key=lambda at: paragraphs[at].size, default=None)


def _listed_authors(field: str, printed: str) -> list[str]:
    if _DEFAULT_AUTHOR.search(field):
        return []
    names = [name.strip() for name in re.split(r";| and | & ", field)]
    if ";" not in field and all(" " in part.strip() for name in names for part in name.split(",") if part.strip()):
        names = [part.strip() for name in names for part in name.split(",")]
    return [
        name for name in names if name and (" " in name or (name.istitle() and name in printed) or is_unspaced(name[0]))
    ]


def _by_line(paragraphs: list[Paragraph]) -> list[str]:
    """The names under the title, if a paragraph there holds nothing else."""
    names: list[str] = []
    for paragraph in paragraphs:
        parts = re.split(r"[,;·•&]|\band\b", _AFFILIATION_MARK.sub(",", paragraph.text.replace("\n", " ")))
        parts = [" ".join(part.split()) for part in parts if len(part.strip()) > 2]
        found = list(filter(_is_name, parts))
        if len(found) >= max(2, 0.7 * len(parts)):
            names += found
        elif names:
            break
    return names


def _is_name(text: str) -> bool:
    words = [word for word in text.split() if word not in _PARTICLES]
    return 2 <= len(words) <= 4 and all(word[0].isupper() for word in words) and not _INSTITUTION.search(text)


def _year(fields: Mapping[str, str], printed: str) -> int | None:
    for pattern in _DATED:
        if found := pattern.search(printed):
            return int(found[found.lastindex or 1])
    made = find_year(fields.get("CreationDate", ""))  # often the day of a scan or a download
    return made if made and str(made) in printed else None
