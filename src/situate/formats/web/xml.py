"""XML: a JATS article with its structure, a bank's statement as a table, and any other as plain blocks."""

from xml.etree.ElementTree import Element

from situate.formats.bank import camt
from situate.formats.builder import Builder
from situate.formats.equations import mathml
from situate.formats.flow import Flow, first_title
from situate.formats.source import SourceFile
from situate.formats.tree import Visit, parse_xml, text_of, walk
from situate.formats.web import markup
from situate.formats.web.html import html_blocks
from situate.formats.web.jats import is_jats, read_jats
from situate.records import Document

_PARAGRAPHS = ("p", "para", "title", "head")


def read(source: SourceFile) -> Document:
    root = parse_xml(source.path.read_bytes(), source)
    articles = root.findall("article") if root.tag == "pmc-articleset" else [root]
    if articles and all(map(is_jats, articles)):
        return read_jats(articles, source.tick)
    if statements := camt.statements(root):
        return camt.read_camt(statements, source.tick)
    flow = Flow()
    if root.tag == "html":
        flow.put(*html_blocks(root, source.tick))
    else:
        markup.strike(root, _is_struck)
        running: set[Element] = set()
        walk(root, lambda element: _visit(element, flow, running), source.tick)
    flow.end()
    return Builder(flow.blocks).document(title=text_of(root.find("title")) or first_title(flow.blocks))


def _is_struck(element: Element) -> bool:
    """As TEI and DocBook mark it. A bare <strike> is as likely to be an option's price."""
    return element.tag == "del" or element.get("role", element.get("rend")) == "strikethrough"


def _visit(element: Element, flow: Flow, running: set[Element]) -> Visit:
    """With no schema to go by, an element is inline where it stands in running text. Records keep their attributes."""
    mixed = any(text and text.strip() for text in [element.text, *(child.tail for child in element)])
    if element.tag == "math" and element.find("*") is not None:
        flow.equation(mathml(element))
        return
    if element.tag in ("table", "informaltable") and (element.findall(".//td") or element.findall(".//entry")):
        yield from markup.table(element, flow)
        return
    if mixed or element in running or element.tag in _PARAGRAPHS:
        running.update(child for child in element if child.tag not in _PARAGRAPHS)
    if element in running:
        flow.add(" " * (element.tag in ("br", "lb") or (flow.last().isdigit() and element.tag not in ("sup", "sub"))))
        yield from markup.inline(element, flow)
        return
    if not mixed:
        flow.put("; ".join(f"{name}: {value}" for name, value in element.items() if "chemaLocation" not in name))
    yield from markup.block(element, flow)
