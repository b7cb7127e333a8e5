"""Markup as a tree with no namespaces, and a walk over it that needs no recursion."""

import re
from collections.abc import Callable, Iterator
from html.entities import html5
from xml.etree.ElementTree import Element, TreeBuilder

from lxml import etree

from situate.errors import UnreadableError
from situate.limits import Limits

Visit = Iterator[Element]

_ENTITY = re.compile(rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|&([A-Za-z_][\w.:-]{0,40});", re.DOTALL)


def parse_xml(data: bytes, limits: Limits) -> Element:
    """Loads no DTD and expands no declared entity. Raises SyntaxError on malformed XML."""
    target = _Target(limits)
    parser = etree.XMLParser(target=target, resolve_entities=False, no_network=True, huge_tree=True)  # type: ignore[arg-type]
    etree.fromstring(_ENTITY.sub(_character, data.lstrip()), parser)
    return target.builder.close()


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


def check_depth(depth: int, limits: Limits) -> None:
    if depth > limits.depth:
        raise UnreadableError(limits.refusal("depth", "its markup is nested too deeply"))


def text_of(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def attribute(element: Element | None, path: str, name: str = "val") -> str:
    """An attribute of the first match of `path`, or the empty string."""
    found = None if element is None else element.find(path)
    return "" if found is None else found.get(name, "")


def integer(text: str | None, default: int) -> int:
    return int(text) if text and text.strip().isdecimal() and len(text) < 10 else default


def _character(entity: re.Match[bytes]) -> bytes:
    """Standard names such as &nbsp; live in the DTD that we do not load. Any other name stays as it is written."""
    if not entity[1]:
        return entity[0]
    characters = html5.get(entity[1].decode() + ";")
    return b"".join(b"&#%d;" % ord(character) for character in characters) if characters else b"&#38;" + entity[0][1:]


class _Target:
    def __init__(self, limits: Limits) -> None:
        self.builder = TreeBuilder()
        self.data = self.builder.data
        self._limits = limits
        self._depth = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        check_depth(self._depth, self._limits)
        # Office gives one element both `id` and `r:id`; XHTML has `type` and `epub:type`.
        names = {
            ("r:" if "/relationships}" in name else "epub:" * ("/ops}" in name)) + name.rpartition("}")[2]: value
            for name, value in attributes.items()
        }
        self.builder.start(tag.rpartition("}")[2], {name: value.replace("&#38;", "&") for name, value in names.items()})

    def end(self, tag: str) -> None:
        self._depth -= 1
        self.builder.end(tag.rpartition("}")[2])

    def close(self) -> None:
        """lxml calls this after an error too, when the tree is not whole."""
