"""What ODT and ODS share: the package, its styles, and text with its lists, notes and tables."""

import re
from collections.abc import Callable
from itertools import islice
from typing import Any
from xml.etree.ElementTree import Element

from situate.errors import UnreadableError
from situate.formats.archive import DamagedPart, open_archive, resolve
from situate.formats.builder import Block, Heading, find_doi, find_year, lowered, raised, year_written
from situate.formats.equations import mathml
from situate.formats.flow import Flow, TableCell, flatten
from situate.formats.numerals import numeral
from situate.formats.source import LOCKED, SourceFile
from situate.formats.symbols import box, drawn
from situate.formats.tree import Visit, integer, parse_xml, text_of, walk
from situate.text.struck import struck

_UNREAD = re.compile(
    "tracked-changes|forms|.*-decls|.*-source|binary-data|number|note-citation|ruby-text|script|creator.*|desc|title"
)
_ROW_GROUPS = ("table-header-rows", "table-rows", "table-row-group")
_LEVELS = 10


def load(source: SourceFile) -> Element:
    """The whole document as one tree, as a flat `.fodt` or `.fods` file has it."""
    if source.path.suffix.lower().startswith(".f"):
        return parse_xml(source.path.read_bytes(), source)
    root = Element("document")
    with open_archive(source) as archive:
        if b"encrypt" in (archive.read("META-INF/manifest.xml") if "META-INF/manifest.xml" in archive else b""):
            raise UnreadableError(LOCKED)
        for part in ("meta.xml", "styles.xml"):
            root.extend(archive.xml(part) if part in archive else ())
        root.extend(archive.xml("content.xml"))
        for embedded in list(root.iter("object")):
            try:
                inner = archive.xml(resolve("", embedded.get("href", "") + "/content.xml"))
            except DamagedPart:  # a link to another file, which is not followed
                continue
            embedded.extend([inner] if inner.tag == "math" else inner.findall("body/chart/chart/table"))
    return root


def properties(root: Element) -> dict[str, Any]:
    return {
        "title": text_of(root.find("meta/title")),
        "authors": (text_of(root.find("meta/initial-creator")) or text_of(root.find("meta/creator"))).split(";"),
        "year": year_written(*(find_year(text_of(root.find(f"meta/{name}"))) for name in ("creation-date", "date"))),
        "doi": find_doi(text_of(root.find("meta/identifier"))),
    }


def is_struck(look: dict[str, str]) -> bool:
    return look.get("text-line-through-style", "none") != "none"


def rows_in(table: Element) -> list[tuple[Element, bool]]:
    """Each row, and whether it is marked as a header."""
    rows, pending = [], [(child, False) for child in reversed(table)]
    while pending:
        element, header = pending.pop()
        if element.tag == "table-row":
            rows.append((element, header))
        elif element.tag in _ROW_GROUPS:
            pending += ((child, element.tag == _ROW_GROUPS[0]) for child in reversed(element))
    return rows


def spans_of(cell: Element) -> tuple[int, int]:
    return integer(cell.get("number-columns-spanned"), 1), integer(cell.get("number-rows-spanned"), 1)


class TextReader:
    def __init__(self, root: Element, tick: Callable[[], None]) -> None:
        self.title = ""  # of the first paragraph in the Title style
        self._tick, self._flow = tick, Flow()
        self._styles = {style.get("name", ""): style for style in root.iterfind("*/style")}
        self._lists = {style.get("name", ""): style for style in root.iterfind("*/list-style")}
        self._lists["outline"] = next(root.iter("outline-style"), Element("outline-style"))
        self._controls = {field.get("id"): field for form in root.iter("form") for field in form}
        self._looks: dict[str, dict[str, str]] = {}
        self._counts: dict[str, list[int]] = {}  # by the style of a list: the last number at each level
        self._list, self._level = "", 0
        self._look: dict[str, str] = {}  # of the text that is being read

    def blocks(self, element: Element) -> list[Block]:
        with self._flow.nested() as blocks:
            walk(element, self._visit, self._tick)
        return blocks

    def look(self, name: str) -> dict[str, str]:
        """A style's properties, with those that it inherits."""
        if name not in self._looks:
            found: dict[str, str] = {}
            style = self._styles.get(name)
            for _ in range(20):
                if style is None:
                    break
                own = style.find("text-properties")
                found = {style.get("name", ""): "", **style.attrib, **({} if own is None else own.attrib), **found}
                style = self._styles.get(style.get("parent-style-name", ""))
            self._looks[name] = found
        return self._looks[name]

    def _visit(self, element: Element) -> Visit:
        tag, flow = element.tag, self._flow
        if _UNREAD.fullmatch(tag) or element.get("display") == "none" or element.get("is-hidden") == "true":
            return
        if tag in ("p", "h"):
            yield from self._paragraph(element)
        elif tag in ("s", "tab", "line-break"):
            flow.add("\n" if tag == "line-break" else " ")
        elif tag == "list":
            yield from self._items(element)
        elif tag == "table":
            yield from self._table(element)
        elif tag in ("note", "annotation", "text-box", "custom-shape", "rect", "ellipse", "object"):
            yield from self._aside(element)
        elif tag == "control" and (field := self._controls.get(element.get("control"))) is not None:
            flow.add(_filled(field))
        elif tag == "fieldmark":
            flow.add(_word_field(element))
        else:
            yield from self._text(element)

    def _text(self, element: Element) -> Visit:
        look, outer = self.look(element.get("style-name", "")), self._look
        self._look = outer | look if look else outer
        shift = look.get("text-position", "0").partition(" ")[0].rstrip("%")
        style = lowered if shift.startswith(("sub", "-")) else raised if shift.strip("0.") else lambda text, _: text
        with self._flow.styled(style):
            self._flow.add(self._shown(element.text))
            for child in element:
                yield child
                self._flow.add(self._shown(child.tail))
        self._look = outer

    def _shown(self, text: str | None) -> str:
        if not text or self._look.get("display") == "none":
            return ""
        text = drawn(re.sub(r"[ \t\r\n]+", " ", text), self._look.get("font-name", "").rstrip("0123456789"))
        return struck(text) if is_struck(self._look) else text

    def _paragraph(self, element: Element) -> Visit:
        flow, look = self._flow, self.look(element.get("style-name", ""))
        if element.find("hidden-paragraph[@is-hidden='true']") is not None:
            return
        marker, flow.marker = flow.marker, ""
        level = integer(element.get("outline-level"), 1) if element.tag == "h" else 0
        if level and not marker and not self._level and element.get("is-list-header") != "true":
            marker = self._marker("outline", level, element) if look.get("list-style-name") != "" else ""
        flow.end()
        with flow.nested() as blocks:
            flow.marker = marker
            yield from self._text(element)
        if blocks and isinstance(blocks[0], str):
            self.title = self.title or (flatten(blocks[:1]) if "Title" in look else "")
            blocks[0] = Heading(blocks[0], level) if level else blocks[0]
        flow.put(*blocks)

    def _aside(self, element: Element) -> Visit:
        """What follows the paragraph that it is anchored in. Only a formula stays in its place."""
        if (formula := element.find("math")) is not None:
            self._flow.equation(self._shown(mathml(formula)))
            return
        if element.tag == "note" and (is_struck(self._look) or self._look.get("display") == "none"):
            return
        outer, self._list, self._level, self._look = (self._list, self._level, self._look), "", 0, {}
        with self._flow.nested() as blocks:
            if mark := text_of(element.find("note-citation")):
                self._flow.marker = f"[{mark}] "
            elif element.tag == "annotation":
                self._flow.marker = "Comment: "
            yield from (child for child in element if child.tag not in ("date", "date-string", "document"))
        self._list, self._level, self._look = outer
        self._flow.add(f"[{mark}]" if mark else "")
        self._flow.after(blocks)

    def _items(self, element: Element) -> Visit:
        outer = self._list, self._level
        self._list, self._level = element.get("style-name") or self._list, self._level + 1
        if self._level == 1 and element.get("continue-numbering") != "true" and "continue-list" not in element.attrib:
            self._counts.pop(self._list, None)
        for item in element:
            self._flow.end()
            numbered = item.tag == "list-item" and len(item) and item[0].tag != "list"
            self._flow.marker = self._marker(self._list, self._level, item) if numbered else ""
            yield item
        self._flow.marker = ""
        self._list, self._level = outer

    def _marker(self, name: str, level: int, item: Element) -> str:
        levels = {integer(each.get("level"), 0): each for each in islice(self._lists.get(name, ()), _LEVELS)}
        if (own := levels.get(level)) is None or "num-format" not in own.attrib or not 0 < level <= _LEVELS:
            return "" if name == "outline" else "- "
        counts = self._counts.setdefault(name, [])
        following = counts[level - 1] + 1 if len(counts) >= level else integer(own.get("start-value"), 1)
        counts[:] = [*(counts + [1] * level)[: level - 1], integer(item.get("start-value"), following)]
        shown = range(max(level - integer(own.get("display-levels"), 1), 0), level)
        forms = (levels.get(at + 1, own).get("num-format", "1") or "none" for at in shown)
        number = ".".join(filter(None, map(numeral, counts[shown.start :], forms)))
        return f"{own.get('num-prefix', '')[:40]}{number}{own.get('num-suffix', '')[:40]} ".lstrip()

    def _table(self, element: Element) -> Visit:
        rows, marked = [], rows_in(element)
        for row, _ in marked:
            cells = []
            for cell in row.iterfind("table-cell"):
                with self._flow.nested() as blocks:
                    yield cell
                cells += [TableCell(blocks, *spans_of(cell))] * min(integer(cell.get("number-columns-repeated"), 1), 64)
            rows.append(cells)
        self._flow.table(rows, sum(header for _, header in marked) or None)


def _word_field(mark: Element) -> str:
    """A tick box or a drop-down list that came from Word."""
    settings = [(setting.get("name", ""), setting.get("value", "")) for setting in mark]
    if mark.get("type", "").endswith("FORMCHECKBOX"):
        return box(("Checkbox_Checked", "true") in settings)
    chosen = integer(dict(settings).get("Dropdown_Selected"), 0)
    return "".join([value for name, value in settings if name == "Dropdown_ListEntry"][chosen : chosen + 1])


def _filled(field: Element) -> str:
    if field.tag in ("checkbox", "radio"):
        ticked = field.get("current-state") == "checked" or field.get("current-selected") == "true"
        return box(ticked) + field.get("label", "") + " "
    chosen = ", ".join(option.get("label", "") for option in field.iterfind("option[@current-selected='true']"))
    return "" if field.tag in ("password", "hidden") else f" {chosen or field.get('current-value', '')} "
