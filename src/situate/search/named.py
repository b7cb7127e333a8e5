"""The page, chapter or clause that a question names as the place to look."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from situate.index.bookmarks import cut, headings, plain_words
from situate.index.snapshot import Snapshot
from situate.records import Document
from situate.search.shelf import Shelf
from situate.text.terms import term_of
from situate.warnings import warn

_PAGE = r"pages?|pp?\.|slides?|seiten?|folien?|p[aá]ginas?|diapositiv[ae]s?"
_DIVISION = (
    r"§|clause|section|article|art\.|chapter|paragraph|klausel|ziffer|abschnitt|artikel|kapitel|paragraf"
    r"|cl[aá]usula|secci[oó]n|art[ií]culo|cap[ií]tulo|apartado|chapitre|paragraphe"
)
_ANNEX = r"appendix|annexe?|schedule|exhibit|anhang|anlage|anexo"  # these are counted apart from the text's divisions
_NAME = re.compile(
    rf"(?<![\w.])(?:(?:{_PAGE}) ?(?P<first>\d{{1,5}})(?: ?(?:[-–]|to|bis|a|à) ?(?P<last>\d{{1,5}}))?"
    rf"|(?P<word>{_DIVISION}|(?P<annex>{_ANNEX}))(?: |(?=\d))(?P<number>\d{{1,4}}(?:\.\d{{1,3}})*[a-z]?|\w+))(?!\w)",
    re.IGNORECASE,
)
_NUMBERED_LINE = re.compile(
    rf"^[ \t>#*_]*(?:(?P<word>{_DIVISION}) ?)?(?P<number>\d{{1,3}}(?:\.\d{{1,3}})*[a-z]?)"
    r"(?(word)\b|(?:[.)]|(?<=\.\d)|(?<=\.\d\d))[*_]*[ \t]+(?-i:(?![a-z])))",
    re.IGNORECASE | re.MULTILINE,
)

Span = tuple[int, int]


class Place(NamedTuple):
    name: str  # as the question has it: "clause 4.2"
    rows: dict[int, Span]  # the shelf's rows there, in order, each with the offsets at which the place starts and ends


def names_a_place(question: str) -> bool:
    return any(_names(question))


def place_named(question: str, index: Snapshot, shelf: Shelf, owners: Sequence[int]) -> Place | None:
    """What these documents have of the places named, short of any bookmark."""
    names, rows, lacking = dict[str, bool](), dict[int, Span](), dict[str, int]()
    for owner in owners:
        stored, first_row = shelf.documents[owner], int(shelf.starts[owner])
        document = index.document(stored.id)
        document = cut(document, shelf.limits.get(stored.digest, len(document.text)))
        for name in _names(question):
            if _is_cited(name, document, stored.entry.language):
                continue
            if name["first"] and document.pages:
                lacking[name[0]] = max(lacking.get(name[0], 0), len(document.pages))
            for start, end in _pages(name, document) if name["first"] else _divisions(name, document):
                first, last = (index.passages_before(stored.id, at) for at in (start + 1, end))
                for number, passage in enumerate(index.passages(stored.id, first - 1, last - 1), max(first - 1, 0)):
                    if passage.end > start:
                        before = rows.get(first_row + number, (start, end))
                        rows[first_row + number] = min(before[0], start), max(before[1], end)
                        names[name[0]] = True
    for place in sorted(lacking.keys() - names):
        warn(f"no text was found on {place}, so other pages are given (there are {lacking[place]:,} to read)")
    return Place(", ".join(names), dict(sorted(rows.items()))) if rows else None


def _names(question: str) -> Iterator[re.Match[str]]:
    for name in _NAME.finditer(question):
        number = name["first"] or plain_words(name["number"]).strip()
        if (number[:1].isdigit() and name["number"] != "i") or (
            name["annex"] and re.fullmatch("[A-Z]", name["number"])
        ):
            yield name


def _is_cited(name: re.Match[str], document: Document, language: str) -> bool:
    """Whether the text words it as the question does: a "section 21 notice" is no place in a lease."""
    own, sides = re.findall(r"[\w§]+", name[0]), (name.string[: name.start()], name.string[name.end() :])
    before, after = (re.findall(r"\w+", side) for side in sides)
    wordings = [own + words for words in _up_to_a_term(after, language)]
    if name["word"] and "." not in name["number"]:  # "converted to chapter 7", but not "set out in clause 4.2"
        wordings += [words[::-1] + own for words in _up_to_a_term(before[::-1], language)]
    cited = "|".join(r"\W+".join(words) for words in wordings)
    return bool(cited and re.search(rf"[\w,] (?:{cited})\b", document.text, re.IGNORECASE))


def _up_to_a_term(words: list[str], language: str) -> list[list[str]]:
    return [words[:count] for count, word in enumerate(words[:6], 1) if term_of(word, language)][:1]


def _pages(name: re.Match[str], document: Document) -> list[Span]:
    """By the numbers that they bear, or else by their order in the file."""
    numbers = range(int(name["first"]), int(name["last"] or name["first"]) + 1)
    printed = [page for page in document.pages if (page.label or "").isdecimal() and int(page.label or 0) in numbers]
    pages = printed or [page for page in document.pages if page.page in numbers]
    return [(page.start, page.end) for page in pages if page.end > page.start]


def _divisions(name: re.Match[str], document: Document) -> list[Span]:
    """The headings with this word and number. If none has the word: the highest with the number, or such a line."""
    number, word = plain_words(name["number"]), name["word"].strip("§.").lower()
    titles = [(plain_words(heading.path[-1]), heading) for heading in headings(document)]
    worded = bool(name["annex"]) or any(re.match(rf" {word} \d", title) for title, _ in titles)
    label = re.compile(rf" ?{word if worded else f'(?:{_DIVISION})?'}{number}(?!\d{{1,2}} )")
    found = [heading for title, heading in titles if label.match(title)]
    top = min((len(heading.path) for heading in found), default=0)
    if found or name["annex"] or (worded and "." not in name["number"]):
        return [(heading.start, heading.end) for heading in found if worded or len(heading.path) == top]
    return _clauses(number.split(), document)


def _clauses(number: list[str], document: Document) -> list[Span]:
    """From the line that starts with the number to the next heading, or the next number that is not under it.

    A bare number that starts several lines belongs to lists.
    """
    lines = [(line, line["number"].lower().split(".")) for line in _NUMBERED_LINE.finditer(document.text)]
    starts = [line.start() for line, own in lines if own == number and line["word"]]
    starts = starts or [line.start() for line, own in lines if own == number]
    starts = starts or [line.start() for line, own in lines if own == [*number, "1"]]
    if len(starts) > 1 and len(number) == 1:
        return []
    ends = [line.start() for line, own in lines if own[: len(number)] != number]
    ends += [section.start for section in document.sections]
    return [(start, min((end for end in ends if end > start), default=len(document.text))) for start in starts]
