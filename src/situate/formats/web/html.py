"""HTML, as a reader sees it. Only scripts, menus, controls and hidden elements are left out."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from xml.etree.ElementTree import Element, TreeBuilder

from selectolax.lexbor import LexborHTMLParser, LexborNode

from situate.formats.builder import Block, Builder, Code, Heading
from situate.formats.flow import Flow, first_title, flatten, with_plain_headings
from situate.formats.numerals import numeral
from situate.formats.source import SourceFile
from situate.formats.symbols import box
from situate.formats.tree import Visit, integer, text_of, walk
from situate.formats.web import markup
from situate.formats.web.css import StyleSheet, apply_styles, roles_of
from situate.formats.web.html_metadata import describe
from situate.records import Document

_BLOCKS = re.compile(
    "address|article|aside|blockquote|body|caption|center|dd|details|dialog|div|dl|dt|fieldset|figcaption|figure"
    "|footer|form|header|hgroup|hr|legend|li|main|menu|p|section|summary|table|tbody|td|text|textarea|th|tr"
)
_UNREAD = re.compile("head|title|script|style|template|nav|datalist|iframe|noframes|rt|rp|desc|metadata")
_REFERENCE_CLASSES = {"references", "reflist", "ref-list", "refbegin", "bibliography", "csl-bib-body"}
_NOT_FILLED = ("hidden", "password", "submit", "reset", "button", "image", "file", "search")
_CONTAINER = re.compile(r"<(/?)(?:div|section|article|blockquote|ul|ol|dl|center)[\s>]", re.IGNORECASE)
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea|iframe|a)(\s[^<>]*)?/>", re.IGNORECASE)


def read(source: SourceFile) -> Document:
    root = parse_html(source.text(), source)
    about = describe(root)  # before the hidden parts of the page, which may hold it, are dropped
    blocks = html_blocks(root, source.tick)
    about["title"] = about["title"] or first_title(blocks)
    return Builder(with_plain_headings(blocks)).document(**about)


def parse_html(text: str, source: SourceFile) -> Element:
    # The parser's time grows with the square of the depth, so what is far too deep is refused before it starts.
    depth = 0
    for tag in _CONTAINER.finditer(text):
        depth = max(0, depth + (-1 if tag[1] else 1))
        source.check_depth(depth // 10)
    builder = TreeBuilder()
    node = LexborHTMLParser(_SELF_CLOSED.sub(r"<\1\2></\1>", text)).root
    parents: list[LexborNode] = []
    while node is not None or parents:
        if node is None:
            node = parents.pop()
            builder.end(node.tag or "")
        elif node.is_element_node:
            builder.start(node.tag or "", {name: value or "" for name, value in node.attributes.items()})
            parents.append(node)
            source.check_depth(len(parents))
            node = node.first_child
            continue
        elif node.is_text_node:
            builder.data(node.text_content or "")
        node = node.next if parents else None
    return builder.close()


def page_blocks(text: str, source: SourceFile) -> list[Block]:
    return html_blocks(parse_html(text, source), source.tick)


def html_blocks(
    root: Element,
    tick: Callable[[], None],
    anchors: Mapping[str, Heading] | None = None,
    sheets: Iterable[StyleSheet] = (),
) -> list[Block]:
    """`anchors` are headings from a table of contents, by the id of the element that they name."""
    apply_styles(root, sheets, tick)
    reader = _Reader(anchors or {})
    walk(root, reader.visit, tick)
    reader.flow.end()
    return reader.flow.blocks


class _Reader:
    def __init__(self, anchors: Mapping[str, Heading]) -> None:
        self.flow = Flow()
        self._anchors = anchors
        self._bibliography = False  # until its heading is met

    def visit(self, element: Element) -> Visit:
        tag, flow = element.tag, self.flow
        roles = roles_of(element)
        if anchor := self._anchors.get(element.get("id") or element.get("name", "")):
            flow.put(anchor)
        if tag == "script" and element.get("type", "").startswith("math/tex"):
            flow.equation(text_of(element))
        if _UNREAD.fullmatch(tag) or "navigation" in roles:
            return
        self._bibliography |= "bibliography" in roles
        if flow.blocks and isinstance(flow.blocks[-1], Heading) and tag in ("ol", "ul", "div"):
            cited = not _REFERENCE_CLASSES.isdisjoint([*element.get("class", "").split(), *roles])
            if cited and not flow.last().strip() and element.find("h2") is None and element.find("h3") is None:
                flow.blocks[-1] = replace(flow.blocks[-1], references=True)
        if re.fullmatch("h[1-6]", tag) or "heading" in roles:
            yield from self._heading(element)
        elif tag == "br":
            flow.add("\n")
        elif tag == "img":
            self._image(element)
        elif tag == "pre":
            for line_break in element.iter("br"):
                line_break.text = "\n"
            flow.put(Code("".join(element.itertext())))
        elif tag in ("ul", "ol"):
            yield from self._list(element)
        elif tag == "table" and "presentation" not in roles:
            yield from markup.table(element, flow)
        elif _BLOCKS.fullmatch(tag):
            yield from markup.block(element, flow)
        elif tag in ("button", "label"):
            with flow.styled(lambda text, _: f" {text} "):
                yield from markup.children(element, flow)
        elif tag in ("input", "select"):
            flow.add("" if "button" in roles else _filled(element))
        elif tag == "switch":  # the same content, for programs that know its markup and for the others
            yield from (element.findall("case[math]") or element.findall("default") or element)[:1]
        elif "noteref" in roles or _is_note_mark(element, flow.last()):
            yield from markup.citation(element, flow)
        else:
            yield from markup.inline(element, flow)
        self._bibliography &= "bibliography" not in roles

    def _heading(self, element: Element) -> Visit:
        with self.flow.nested() as blocks:
            yield from markup.children(element, self.flow)
        level = integer(element.get("aria-level") or element.tag[1:], 2)
        title = flatten(blocks).removesuffix("[edit]").rstrip("¶ ")
        if len(title) > 500:  # the heading's end tag is missing
            self.flow.put(*blocks)
        elif title:
            self.flow.put(Heading(title, level, self._bibliography))
            self.flow.marker, self._bibliography = "", False

    def _list(self, element: Element) -> Visit:
        flow = self.flow
        step = -1 if "reversed" in element.attrib else 1
        number = integer(element.get("start"), 1 if step > 0 else len(element.findall("li")))
        flow.end()
        for child in markup.children(element, flow):
            if child.tag == "li":
                flow.end()
                number = integer(child.get("value"), number)
                form = child.get("type") or element.get("type", "")
                numbered = element.tag == "ol" and form != "none"
                flow.marker = f"{numeral(number, form)}. " if numbered else "- "
                number += step
            yield child
            flow.marker = ""
        flow.end()

    def _image(self, element: Element) -> None:
        description = element.get("alt", "").strip()
        if len(description) == 1:  # a drop capital or a symbol
            self.flow.add(description)
        elif description and element.get("aria-hidden") != "true" and not re.search(r"\.\w{3,4}$", description):
            self.flow.after([description])


def _filled(field: Element) -> str:
    kind = field.get("type", "").lower()
    if kind in ("checkbox", "radio"):
        return box("checked" in field.attrib)
    chosen = (option for option in field.iter("option") if "selected" in option.attrib and option.get("value") != "")
    value = field.get("value", "") if field.tag == "input" else ", ".join(map(text_of, chosen))
    return f" {value} " if value and kind not in _NOT_FILLED else ""


def _is_note_mark(element: Element, before: str) -> bool:
    """A link to a place in a text that is raised, or that would join a number."""
    inner = element[0] if len(element) and not (element.text or "").strip() else None
    if element.tag == "sup":
        return inner is not None and inner.tag == "a" and "#" in inner.get("href", "")
    raised = inner is not None and inner.tag == "sup"
    return element.tag == "a" and "#" in element.get("href", "") and (raised or before.isdigit())
