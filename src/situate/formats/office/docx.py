"""Word documents, with tracked changes accepted. A note or a text box follows the paragraph that it belongs to."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from xml.etree.ElementTree import Element

from situate.formats.archive import Archive, DamagedPart, linked, open_archive
from situate.formats.builder import Builder, Heading, lowered, raised
from situate.formats.equations import office_math
from situate.formats.flow import Flow, TableCell, flatten, margin_lines, with_plain_headings
from situate.formats.office import drawing
from situate.formats.office.numbering import Numbering
from situate.formats.office.styles import Look, Styles
from situate.formats.source import SourceFile
from situate.formats.symbols import box, drawn, is_symbolic
from situate.formats.tree import Visit, attribute, integer, is_on, walk
from situate.records import Document
from situate.text.struck import struck

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNREAD = ("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt")
_STYLES = {"superscript": raised, "subscript": lowered}
_NOTES = {"footnoteReference": "footnotes", "endnoteReference": "endnotes", "commentReference": "comments"}
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL (\d{1,3}) +\\f +"([^"]+)"', re.IGNORECASE)
_FRACTION_FIELD = re.compile(r"\s*EQ +(\d*) *\\f *\(([\w.]+)[,;]([\w.]+)\)\s*", re.IGNORECASE)
_OLD_EQUATIONS = "its equations from Equation Editor 3 or MathType are not read: convert them to Office Math in Word"


def read(source: SourceFile) -> Document:
    builder = Builder()
    with open_archive(source) as archive:
        part, root = archive.main_part("document")
        reader = _Reader(archive, part, builder)
        walk(root, reader.visit, source.tick)
        reader.flow.end()
        builder.add(with_plain_headings(reader.flow.blocks))
        title = reader.title
        with reader.flow.nested() as margins:
            for margin in reader.parts("header", "footer"):
                walk(margin, reader.visit, source.tick)
        builder.add([Heading("Headers and footers", 1, written=False), *margin_lines(margins)])
        if reader.old_equations:
            builder.gap(_OLD_EQUATIONS, partial=True)
        return builder.document(**archive.properties(title))


class _Reader:
    def __init__(self, archive: Archive, part: str, builder: Builder) -> None:
        self.flow = Flow()
        self.title = ""
        self.old_equations = False
        self._archive = archive
        self._links = archive.links(part)
        self._builder = builder
        self._styles = Styles(next(self.parts("styles"), Element("styles")))
        self._numbering = Numbering(next(self.parts("numbering"), Element("numbering")), self._styles)
        self._paragraph_style = ""
        self._look = Look()  # of the run that is being read
        self._instruction: list[str] = []  # of the field that is open, until its result starts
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
        if tag in _UNREAD:
            return
        if tag == "t":
            self._add(drawn((element.text or "").replace("\n", " "), self._look.font))
        elif tag == "r":
            look = self._styles.look(element, self._paragraph_style)
            for child in () if look.hidden else element:
                self._look = look
                yield child
        elif tag in _CHARACTERS:
            self._add(_CHARACTERS[tag])
        elif tag == "sym":
            self._add(_symbol(element.get("char", ""), element.get("font", "")))
        elif tag == "instrText":
            self._instruction.append(element.text or "")
        elif tag == "fldChar":
            self._field(element)
        elif tag == "sdt":
            yield from self._control(element)
        elif tag in ("oMath", "oMathPara"):
            flow.equation(office_math(element))
        elif tag == "OLEObject" and element.get("ProgID", "").startswith("Equation"):
            self.old_equations = True
            flow.add("[equation]")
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
        else:
            yield from self._runs(element)

    def _add(self, text: str) -> None:
        self.flow.add(struck(text) if self._look.struck else text)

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
        return _STYLES.get(self._styles.look(run, "").alignment) if styled else None

    def _field(self, mark: Element) -> None:
        """Most fields store their result as text. Those that Word draws afresh each time do not."""
        instruction, self._instruction = "".join(self._instruction), []
        if (data := mark.find("ffData")) is not None:
            self.flow.add(_filled(data))
        elif mark.get("fldCharType") == "end":
            if symbol := _SYMBOL_FIELD.match(instruction):
                self.flow.add(_symbol(f"{int(symbol[1]):x}", symbol[2]))
            elif fraction := _FRACTION_FIELD.fullmatch(instruction):
                self.flow.equation(fraction.expand(r"\1 \2/\3").strip())
            elif instruction.lstrip().upper().startswith("EQ "):
                self.flow.add(f"[{instruction.strip()}]")

    def _control(self, element: Element) -> Visit:
        """The prompt in an empty control, such as "Choose an item", is not what anyone filled in."""
        if element.find("sdtPr/checkbox") is not None and element.find("sdtContent/r") is not None:
            self.flow.add(box(is_on(element, "sdtPr/checkbox/checked")))
        elif not is_on(element, "sdtPr/showingPlcHdr"):
            yield from element

    def _paragraph(self, element: Element) -> Visit:
        outer, self._paragraph_style = self._paragraph_style, attribute(element, "pPr/pStyle")
        gone = any(is_on(element, f"pPr/rPr/{name}") for name in ("del", "moveFrom", "vanish"))
        gone = gone and not is_on(element, "pPr/rPr/specVanish")  # which only joins a heading to its text
        label = "" if gone else self._numbering.label(element).lstrip()
        level = self._styles.level(element)
        with self.flow.nested() as blocks:
            if level:
                self.flow.add(label)  # a heading may be nothing but its number
            else:
                self.flow.marker = label
            yield from self._runs(element)
        self._paragraph_style = outer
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
        rows: list[list[TableCell]] = []
        header_rows = 0
        for row in _members(element, "tr"):
            if is_on(row, "trPr/del") or is_on(row, "trPr/hidden"):
                continue
            header_rows += header_rows == len(rows) and is_on(row, "trPr/tblHeader")
            column = integer(attribute(row, "trPr/gridBefore"), 0)
            rows.append([TableCell([], column)] if column else [])
            controls = (control for control in row.iterfind("sdt") if is_on(control, "sdtPr/showingPlcHdr"))
            prompts = {cell for control in controls for cell in _members(control, "tc")}
            for cell in _members(row, "tc"):
                with self.flow.nested() as blocks:
                    if cell not in prompts:
                        yield cell
                span = integer(attribute(cell, "tcPr/gridSpan"), 1)
                continues = cell.find("tcPr/vMerge") is not None and attribute(cell, "tcPr/vMerge") != "restart"
                rows[-1].append(TableCell(blocks, span, continues=continues))
        self.flow.table(rows, header_rows or None)


def _members(element: Element, tag: str) -> Iterator[Element]:
    """Rows or cells, which content controls may wrap."""
    stack = list(reversed(element))
    while stack:
        if (child := stack.pop()).tag == tag:
            yield child
        elif child.tag in ("sdt", "sdtContent", "customXml", "ins"):
            stack += reversed(child)


def _filled(data: Element) -> str:
    """A legacy tick box or drop-down list keeps its value in `ffData`, and none in the text."""
    if (tick := data.find("checkBox")) is not None:
        return box(is_on(tick, "default" if tick.find("checked") is None else "checked"))
    entries = [entry.get("val", "") for entry in data.iterfind("ddList/listEntry")]
    chosen = integer(attribute(data, "ddList/result") or attribute(data, "ddList/default"), 0)
    return entries[chosen] if chosen < len(entries) else ""


def _symbol(code: str, font: str) -> str:
    """`code` is hexadecimal. In a font that is not known, a private character shows nothing that can be told."""
    if not re.fullmatch("[0-9A-Fa-f]{1,4}", code):
        return " "
    character = chr(int(code, 16))
    return drawn(character, font) if is_symbolic(font) else character if "\xff" < character < "\ud800" else " "
