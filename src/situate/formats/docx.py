"""Word documents, with tracked changes accepted. A note or a text box follows the paragraph that it belongs to."""

from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import Element

from situate.formats import drawing
from situate.formats.archive import Archive, DamagedPart, linked, open_archive
from situate.formats.builder import Builder, lowered, raised
from situate.formats.flow import Cell, Flow, Heading, flatten, with_plain_headings, write
from situate.formats.markup import bracketed
from situate.formats.numbering import Styles
from situate.formats.tree import Visit, attribute, integer, walk
from situate.limits import Limits
from situate.records import Document

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNREAD = ("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt")
_STYLES = {"superscript": raised, "sup": raised, "subscript": lowered, "sub": lowered}
_NOTES = {"footnoteReference": "footnotes", "endnoteReference": "endnotes", "commentReference": "comments"}


def read(path: Path, limits: Limits, tick: Callable[[], None]) -> Document:
    builder = Builder()
    with open_archive(path, limits) as archive:
        part, root = archive.main_part("document")
        reader = _Reader(archive, part, builder)
        walk(root, reader.visit, tick)
        reader.flow.end()
        write(with_plain_headings(reader.flow.blocks), builder)
        title = reader.title
        with reader.flow.nested() as margins:
            for margin in reader.parts("header", "footer"):
                walk(margin, reader.visit, tick)
        lines = [line for line in dict.fromkeys(flatten([block]) for block in margins) if any(map(str.isalpha, line))]
        write([Heading("Headers and footers", 1, written=False), *lines], builder)
        return builder.document(**archive.properties(title))


class _Reader:
    def __init__(self, archive: Archive, part: str, builder: Builder) -> None:
        self.flow = Flow()
        self.title = ""
        self._archive = archive
        self._links = archive.links(part)
        self._builder = builder
        self._styles = Styles(*(next(self.parts(name), Element(name)) for name in ("styles", "numbering")))
        self._notes = {
            (reference, note.get("id")): note
            for reference, name in _NOTES.items()
            for notes in self.parts(name)
            for note in notes
        }
        self._cited = 0

    def parts(self, *types: str) -> Iterator[Element]:
        for part in linked(self._links, *types):
            try:
                yield self._archive.xml(part)
            except DamagedPart as error:
                self._builder.gap(f"a part is left out ({error}): save the document again")

    def visit(self, element: Element) -> Visit:
        tag, flow = element.tag, self.flow
        if tag in _UNREAD or (tag == "r" and _is_on(element, "rPr/vanish")):
            return
        if tag == "t":
            flow.add((element.text or "").replace("\n", " ").translate(drawing.SYMBOLS))
        elif tag in _CHARACTERS:
            flow.add(_CHARACTERS[tag])
        elif tag == "sym":
            symbol = element.get("font") == "Symbol"
            flow.add(drawing.SYMBOLS.get(int(element.get("char", "0"), 16) | 0xF000, " ") if symbol else " ")
        elif tag == "p":
            yield from self._paragraph(element)
        elif tag == "tbl":
            yield from self._table(element)
        elif tag in _NOTES:
            yield from self._note(element)
        elif tag == "txbxContent":
            with flow.nested() as blocks:
                yield from element
            flow.after(blocks)
        elif tag in ("chart", "relIds"):
            try:
                flow.after(drawing.embedded(element, self._archive, self._links))
            except DamagedPart as error:
                self._builder.gap(f"a figure is left out ({error}): save the document again")
        elif tag == "altChunk":
            self._builder.gap("a file that is embedded in it is left out: open the document in Word and save it")
        elif tag == "AlternateContent":  # the same content, for new programs and for old ones
            yield from element[:1]
        elif tag in ("sup", "sub", "num", "den", "d", "rad"):
            yield from self._formula(element)
        else:
            yield from self._runs(element)

    def _runs(self, element: Element) -> Visit:
        """Word splits text at will, so a raised "-12" may come as several runs."""
        children = (child for child in element if child.tag not in ("proofErr", "bookmarkStart", "bookmarkEnd"))
        for style, runs in groupby(children, key=self._alignment):
            if style:
                with self.flow.styled(style):
                    yield from runs
            else:
                yield from runs

    def _alignment(self, run: Element) -> Callable[[str, str], str] | None:
        styled = run.tag == "r" and run.find("rPr") is not None
        return _STYLES.get(self._styles.value(run, "rPr/vertAlign")) if styled else None

    def _formula(self, element: Element) -> Visit:
        brackets = (attribute(element, "dPr/begChr") or "(", attribute(element, "dPr/endChr") or ")")
        self.flow.add({"den": "/", "rad": "√", "d": brackets[0]}.get(element.tag, ""))
        with self.flow.styled(_STYLES.get(element.tag, bracketed) if element.tag != "d" else lambda text, _: text):
            yield from element
        self.flow.add(brackets[1] * (element.tag == "d"))

    def _paragraph(self, element: Element) -> Visit:
        label = "" if element.find("pPr/rPr/del") is not None else self._styles.label(element).lstrip()
        level = self._styles.level(element)
        with self.flow.nested() as blocks:
            if level:
                self.flow.add(label)  # a heading may be nothing but its number
            else:
                self.flow.marker = label
            yield from self._runs(element)
        if level and blocks and isinstance(blocks[0], str) and len(blocks[0]) <= 500:
            if not self.title and self._styles.name(element) == "title":
                self.title = blocks[0]
            blocks[0] = Heading(blocks[0], level)
        self.flow.put(*blocks)

    def _note(self, reference: Element) -> Visit:
        note = self._notes.pop((reference.tag, reference.get("id")), None)
        if note is None:
            return
        mark = "Comment:"
        if reference.tag != "commentReference":
            self._cited += 1
            mark = f"[{self._cited}]"
            self.flow.add(mark)
        with self.flow.nested() as blocks:
            yield from note
        self.flow.after([f"{mark} {flatten(blocks[:1])}", *blocks[1:]])

    def _table(self, element: Element) -> Visit:
        rows: list[list[Cell]] = []
        merging: dict[int, Cell] = {}  # by column, the cell that may reach further down
        header_rows = 0
        for row in _members(element, "tr"):
            if row.find("trPr/del") is not None:
                continue
            header_rows += header_rows == len(rows) and _is_on(row, "trPr/tblHeader")
            column = integer(attribute(row, "trPr/gridBefore"), 0)
            rows.append([Cell([], column)] if column else [])
            reached, merging = merging, {}
            for cell in _members(row, "tc"):
                with self.flow.nested() as blocks:
                    yield cell
                span = integer(attribute(cell, "tcPr/gridSpan"), 1)
                continues = cell.find("tcPr/vMerge") is not None and attribute(cell, "tcPr/vMerge") != "restart"
                if continues and column in reached:
                    merging[column] = reached[column]
                    merging[column].rows += 1
                    merging[column].blocks += blocks
                else:
                    merging[column] = Cell(blocks, span)
                    rows[-1].append(merging[column])
                column += span
        self.flow.table(rows, header_rows or None)


def _members(element: Element, tag: str) -> Iterator[Element]:
    """Rows or cells, which content controls may wrap."""
    stack = list(reversed(element))
    while stack:
        if (child := stack.pop()).tag == tag:
            yield child
        elif child.tag in ("sdt", "sdtContent", "customXml", "ins"):
            stack += reversed(child)


def _is_on(element: Element, path: str) -> bool:
    return element.find(path) is not None and attribute(element, path) not in ("0", "false", "off")
