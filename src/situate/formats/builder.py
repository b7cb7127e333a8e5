"""Assembles a Document from blocks. Offsets are carried as the text grows, never searched for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from situate.formats.tables import TextTable
from situate.records import Document, Gap, Page, Section, storable

_REFERENCES = re.compile(
    r"(?:(?:\d+|[ivx]+)[.)]?\s+|\d+\.)?"
    r"(?:(?:selected? |cited )?(?:references|bibliography)(?: cited| and notes)?|reference list|list of references"
    r"|notes and references|(?:works|literature|sources) cited|literatur(?:verzeichnis)?|quellenverzeichnis"
    r"|références(?: bibliographiques)?|bibliograph?ie|bibliograf[ií]a|refer[eê]ncias(?: bibliográficas)?"
    r"|riferimenti bibliografici|referenties|список литературы|литература"
    r"|参\s*考\s*文\s*献|參考文獻|引用文献|참고\s*문헌|المراجع)"
    r"\s*[:.：]?",
    re.IGNORECASE,
)
_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}/[^\s\"|]{1,200}")
_YEAR = re.compile(r"(?<!\d)(?:1[4-9]|20)\d\d")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x01-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff]")
_ORDINAL = re.compile(r"st|nd|rd|th|e|er|re|ère|ème|nde")


@dataclass(frozen=True)
class Heading:
    text: str
    level: int
    references: bool = False
    written: bool = True  # False for a name that the text itself does not show


@dataclass(frozen=True)
class Code:
    text: str


Block = str | Heading | Code | TextTable


def is_references(heading: str) -> bool:
    """Whether a heading, numbered or not, opens a list of cited works."""
    return bool(_REFERENCES.fullmatch(heading.strip()))


def with_references(sections: Iterable[Section]) -> Iterator[Section]:
    """A reference list is known by its title, unless it is marked already, and includes the sections below it."""
    level = None
    for section in sections:
        if level is None or section.level <= level:
            level = section.level if section.references or is_references(section.title) else None
        yield replace(section, references=level is not None)


def find_doi(text: str) -> str | None:
    """The first DOI in a text, without the punctuation of the sentence around it."""
    if not (found := _DOI.search(text)):
        return None
    doi = found[0].rstrip(".,;:'’”")
    for opening, closing in ("[]", "<>", "()"):
        while doi.endswith(closing) and doi.count(closing) > doi.count(opening):
            doi = doi[:-1].rstrip(".,;:")
    return doi


def find_year(date: str) -> int | None:
    return int(found[0]) if (found := _YEAR.search(date)) else None


def year_written(created: int | None, saved: int | None) -> int | None:
    """A file that was saved years after it was made may come from an old template or form: its year is not known."""
    return None if created and saved and saved - created > 1 else created


def raised(text: str, before: str = "") -> str:
    """A superscript that follows `before`: 10^6, but 4th and [12].

    A caret, unlike ⁶, survives the Unicode folding that would make 106 of it.
    """
    mark = text.strip()
    if not before[-1:].strip() or text[:1].isspace() or not any(map(str.isalnum, mark)) or mark[0] in "[(^":
        return text
    return text if _ORDINAL.fullmatch(mark) else "^" + text


def lowered(text: str, before: str = "") -> str:
    """A subscript that follows `before`: CO2 as people type it, but 101_2."""
    return "_" + text if before[-1:].isdigit() and text[:1].isdigit() else text


def one_line(text: str) -> str:
    return " ".join((text if text.isprintable() else _INVISIBLE.sub("", storable(text))).split())


def one_line_each(cells: Sequence[str]) -> Sequence[str]:
    """Most rows need no change, and one look at the whole row shows it."""
    row = " ".join(filter(None, cells))
    return cells if one_line(row) == row else list(map(one_line, cells))


class Builder:
    """Takes blocks in reading order. Empty ones are ignored, and white space inside a line is collapsed."""

    def __init__(self, blocks: Iterable[Block] = ()) -> None:
        self._parts: list[str] = []
        self._length = 0
        self._pages: list[Page] = []
        self._sections: list[Section] = []
        self._gaps: list[Gap] = []
        self.add(blocks)

    def __len__(self) -> int:
        return self._length

    def add(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            if isinstance(block, str):
                self.paragraph(block)
            elif isinstance(block, TextTable):
                self.table(block.rows, block.header_rows)
            elif isinstance(block, Code):
                self.code(block.text)
            else:
                (self.heading if block.written else self.section)(block.text, block.level, block.references)

    def page(self) -> int:
        """Starts the next page, and returns its number. Call it for blank pages too."""
        self._pages.append(Page(len(self._pages) + 1, self._length, self._length))
        return len(self._pages)

    def paragraph(self, text: str, joiner: str = "\n\n") -> None:
        """Keeps line breaks. A `joiner` of " " or "" continues the last paragraph, as across a page break."""
        self._write("\n".join(filter(None, map(one_line, text.split("\n")))), joiner)

    def code(self, text: str) -> None:
        """A block whose spacing matters."""
        self._write(storable(text).lstrip("\n").rstrip(), "\n\n")

    def heading(self, text: str, level: int = 1, references: bool = False) -> None:
        if title := one_line(text):
            self.section(title, level, references)
            self._write(title, "\n\n")

    def section(self, title: str, level: int = 1, references: bool = False) -> None:
        """Opens a section at the next block, without writing its title."""
        self._sections.append(Section(one_line(title), self._length + 2 if self._length else 0, level, references))

    def table(self, rows: Iterable[Sequence[str]], header_rows: int = 1) -> None:
        """Stacked header rows become one, column by column: give a merged header once, in its first column.

        With no header rows the header is left blank, so that no row of data is taken for one.
        """
        cells = list(map(one_line_each, rows))
        header = [row for row in cells[:header_rows] if any(row)]
        body = [row for row in cells[header_rows:] if any(row)]
        if not header and not body:
            return
        names = [
            " / ".join(dict.fromkeys(row[column] for row in header if column < len(row) and row[column]))
            for column in range(max(map(len, header + body)))
        ]
        self._write("\n".join(map(_pipe_row, [names, ["---"] * len(names), *body])), "\n\n")

    def rows(self, rows: Iterable[Sequence[str]]) -> None:
        """Continues the last table, as across a page break."""
        self._write("\n".join(map(_pipe_row, filter(any, map(one_line_each, rows)))), "\n")

    def gap(self, reason: str, page: int | None = None, partial: bool = False) -> None:
        self._gaps.append(Gap(one_line(reason), page, partial))

    def document(
        self, title: str = "", authors: Iterable[str] = (), year: int | None = None, doi: str | None = None
    ) -> Document:
        last_at = {section.start: section for section in with_references(self._sections)}
        return Document(
            text="".join(self._parts),
            title=one_line(title),
            authors=tuple(dict.fromkeys(filter(None, map(one_line, authors)))),
            year=year,
            doi=doi,
            pages=tuple(self._pages),
            sections=tuple(section for section in last_at.values() if section.start < self._length),
            gaps=tuple(self._gaps),
        )

    def _write(self, text: str, joiner: str) -> None:
        if not text:
            return
        if not self._length:
            joiner = ""
        elif self._sections and self._sections[-1].start > self._length:
            joiner = "\n\n"
        start = self._length + len(joiner)
        self._parts += (joiner, text)
        self._length = start + len(text)
        if self._pages:
            page = self._pages[-1]
            self._pages[-1] = Page(page.page, start if page.start == page.end else page.start, self._length)


def _pipe_row(cells: Sequence[str]) -> str:
    escaped = [cell.replace("|", "\\|") for cell in cells] if "|" in "".join(cells) else cells
    return "| " + " | ".join(escaped) + " |"
