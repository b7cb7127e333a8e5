"""HTML, as a reader sees it. Only scripts, menus, controls and hidden elements are left out."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder

from selectolax.lexbor import LexborHTMLParser, LexborNode

from situate.formats import markup
from situate.formats.builder import Builder, find_doi, find_year, raised
from situate.formats.flow import Block, Code, Flow, Heading, first_title, flatten, with_plain_headings, write
from situate.formats.text import decode
from situate.formats.tree import Visit, check_depth, integer, text_of, walk
from situate.limits import Limits
from situate.records import Document

_BLOCKS = re.compile(
    "address|article|aside|blockquote|body|caption|center|dd|details|dialog|div|dl|dt|fieldset|figcaption|figure"
    "|footer|form|header|hgroup|hr|legend|li|main|menu|p|section|summary|table|tbody|td|text|textarea|th|tr"
)
_UNREAD = re.compile("head|title|script|style|template|nav|select|datalist|iframe|noframes|rt|rp|desc|metadata")
_REFERENCE_CLASSES = {"references", "reflist", "ref-list", "refbegin", "bibliography", "csl-bib-body"}
_HIDING = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_CONTAINER = re.compile(r"<(/?)(?:div|section|article|blockquote|ul|ol|dl|center)[\s>]", re.IGNORECASE)
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea|iframe|a)(\s[^<>]*)?/>", re.IGNORECASE)


def read(path: Path, limits: Limits, tick: Callable[[], None]) -> Document:
    root = parse_html(decode(path.read_bytes()), limits)
    blocks = html_blocks(root, tick)
    builder = Builder()
    write(with_plain_headings(blocks), builder)
    tags = [((tag.get("name") or tag.get("property", "")).lower(), tag.get("content", "")) for tag in root.iter("meta")]

    def meta(*names: str) -> list[str]:
        return next(filter(None, ([value for tag, value in tags if tag == name and value] for name in names)), [])

    dates = meta("citation_publication_date", "citation_date", "dc.date", "article:published_time", "date")
    titles = [*meta("citation_title", "dc.title"), text_of(root.find("head/title")) or first_title(blocks)]
    return builder.document(
        title=titles[0],
        authors=meta("citation_author", "dc.creator", "author"),
        year=find_year(" ".join(dates)),
        doi=find_doi(" ".join(meta("citation_doi", "prism.doi", "dc.identifier"))),
    )


def parse_html(text: str, limits: Limits) -> Element:
    # The parser's time grows with the square of the depth, so what is far too deep is refused before it starts.
    depth = 0
    for tag in _CONTAINER.finditer(text):
        depth = max(0, depth + (-1 if tag[1] else 1))
        check_depth(depth // 10, limits)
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
            check_depth(len(parents), limits)
            node = node.first_child
            continue
        elif node.is_text_node:
            builder.data(node.text_content or "")
        node = node.next if parents else None
    return builder.close()


def html_blocks(root: Element, tick: Callable[[], None], anchors: Mapping[str, Heading] | None = None) -> list[Block]:
    """`anchors` are headings from a table of contents, by the id of the element that they name."""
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
        roles = f"{element.get('role', '')} {element.get('epub:type', '')}".replace("doc-", "").split()
        if anchor := self._anchors.get(element.get("id") or element.get("name", "")):
            flow.put(anchor)
        if _UNREAD.fullmatch(tag) or "navigation" in roles or _is_hidden(element, roles):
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
        elif tag in ("button", "label", "del", "s", "strike"):
            struck = "~~" * (tag not in ("button", "label"))  # a withdrawn figure must not run into the new one
            with flow.styled(lambda text, _: f"{struck}{text}{struck}" if struck else f" {text} "):
                yield from markup.children(element, flow)
        elif "noteref" in roles or re.search(r"vertical-align\s*:\s*super", element.get("style", "")):
            with flow.styled(raised):
                yield from markup.children(element, flow)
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
        number = integer(element.get("start"), 1)
        flow.end()
        for child in markup.children(element, flow):
            if child.tag == "li":
                flow.end()
                number = integer(child.get("value"), number)
                flow.marker = f"{number}. " if element.tag == "ol" else "- "
                number += 1
            yield child
            flow.marker = ""
        flow.end()

    def _image(self, element: Element) -> None:
        description = element.get("alt", "").strip()
        if len(description) == 1:  # a drop capital or a symbol
            self.flow.add(description)
        elif description and element.get("aria-hidden") != "true" and not re.search(r"\.\w{3,4}$", description):
            self.flow.after([description])


def _is_hidden(element: Element, roles: list[str]) -> bool:
    """A tab that is closed is still text, and a formula is often hidden behind a picture of itself."""
    if "pagebreak" in roles:
        return len(text_of(element)) < 12
    hidden = element.get("hidden", "until-found") != "until-found" or _HIDING.search(element.get("style", ""))
    return (
        bool(hidden) and element.tag not in ("html", "body") and "tabpanel" not in roles and not element.findall("math")
    )
