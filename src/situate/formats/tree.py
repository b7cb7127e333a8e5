"""Markup as a tree with no namespaces, and a walk over it that needs no recursion."""

import io
import re
from collections.abc import Callable, Iterator
from html.entities import html5
from xml.etree.ElementTree import Element, SubElement, TreeBuilder, XMLParser

from lxml import etree

from situate.formats.source import SourceFile

Visit = Iterator[Element]

_CHUNK = 2**13
_DEEPEST = 2048  # where libxml2 itself stops
_ENTITY = re.compile(rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|&([A-Za-z_][\w.:-]{0,40});", re.DOTALL)


def parse_xml(data: bytes, source: SourceFile) -> Element:
    """Loads no DTD and expands no declared entity. Raises SyntaxError on malformed XML."""
    try:
        return _parse(io.BytesIO(_ENTITY.sub(_character, data.lstrip())), source)
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in str(error):
            source.check_depth(_DEEPEST + 1)
        raise


def _parse(data: io.BytesIO, source: SourceFile) -> Element:
    options = {"resolve_entities": False, "no_network": True, "remove_comments": True, "remove_pis": True}
    stack = [Element("")]
    # A parser target would save this copy, but lxml expands entities for one whatever it is told.
    for event, node in etree.iterparse(data, ("start", "end"), huge_tree=True, **options):
        if event == "start":
            source.check_depth(len(stack))
            attributes = {_attribute_name(name): value for name, value in node.items()}
            stack.append(SubElement(stack[-1], _local(node.tag), attributes))
            continue
        element = stack.pop()
        element.text = node.text
        for index, child in enumerate(node):
            if not isinstance(child.tag, str):  # an entity
                element.insert(index, Element("span"))
                element[index].text = html5.get(child.name + ";", child.text)
            element[index].tail = child.tail
        node.clear(keep_tail=True)
    return stack[0][0]


def stream(data: bytes, depth: int) -> Iterator[Element]:
    """The root's children (`depth` 1) or theirs (2), with their namespaces, for a part too large to hold as a tree.

    Unlike `parse_xml`, it runs no Python for each element. It raises SyntaxError as that does.
    """
    if any("<!ENTITY".encode(encoding) in data for encoding in ("ascii", "utf-16-le")):
        raise SyntaxError("it declares entities")
    builder = TreeBuilder()
    holder = builder.start("", {})  # through which the tree is seen while it grows
    parser = XMLParser(target=builder)
    for start in range(0, len(data) + _CHUNK, _CHUNK):
        unfinished = start < len(data)
        try:
            parser.feed(data[start : start + _CHUNK]) if unfinished else parser.close()
        except (LookupError, ValueError) as error:
            raise SyntaxError("its encoding is not known") from error
        for root in holder:
            parents = [root] if depth == 1 else root[:]
            for parent in parents:
                done = slice(-1 if unfinished and parent is parents[-1] else None)
                yield from parent[done]
                del parent[done]
            del root[: -1 if depth > 1 else 0]


def without_namespaces(element: Element) -> Element:
    for inner in element.iter():
        inner.tag = _local(inner.tag)
    return element


def walk(root: Element, visit: Callable[[Element], Visit], tick: Callable[[], None]) -> None:
    """`visit` is written as if it were recursive: it yields each child that it wants visited, and then resumes."""
    stack = [visit(root)]
    while stack:
        child = next(stack[-1], None)
        if child is None:
            stack.pop()
        else:
            tick()
            stack.append(visit(child))


def text_of(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def attribute(element: Element | None, path: str, name: str = "val") -> str:
    """An attribute of the first match of `path`, or the empty string."""
    found = None if element is None else element.find(path)
    return "" if found is None else found.get(name, "")


def is_on(element: Element, path: str) -> bool:
    """An Office switch, which is on unless it says otherwise."""
    found = element.find(path)
    return found is not None and found.get("val") not in ("0", "false", "off")


def integer(text: str | None, default: int) -> int:
    return int(text) if text and text.strip().isdecimal() and len(text) < 10 else default


def _character(entity: re.Match[bytes]) -> bytes:
    """Standard names such as &nbsp; live in the DTD that we do not load. Any other name stays as it is written."""
    if not entity[1]:
        return entity[0]
    characters = html5.get(entity[1].decode() + ";")
    return b"".join(b"&#%d;" % ord(character) for character in characters) if characters else b"&#38;" + entity[0][1:]


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _attribute_name(name: str) -> str:
    """Office gives one element both `id` and `r:id`, and XHTML has both `type` and `epub:type`."""
    return ("r:" if "/relationships}" in name else "epub:" if "/ops}" in name else "") + _local(name)
