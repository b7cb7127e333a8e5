"""What HTML and JATS share: mixed text, raised and lowered text, marks of notes, and tables."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

from situate.formats.builder import lowered, raised
from situate.formats.equations import mathml
from situate.formats.flow import Flow, TableCell
from situate.formats.tree import Visit, integer
from situate.text.struck import struck

_SPACE = re.compile(r"\s+")
_WRAPPED_CJK = re.compile(r"(?<=[\u3001-\u30ff\u4e00-\u9fff，！？：；])[ \t]*+\n\s*+(?=[\u3001-\u30ff\u4e00-\u9fff])")
_MARKS = re.compile(
    r"(?:\d{1,3}[a-z]?|[a-z]|[ivx]{1,5}|[*†‡§¶#]{1,3})(?: ?[-–,;] ?(?:\d{1,3}[a-z]?|[a-z]|[*†‡§¶#]{1,3}))*"
)
_IN_BRACKETS = re.compile(r"[\[(](?:[\d ]*[-–,;])* ?\Z")
_ROWS = ("tr", "row")
_GROUPS = {"thead": -1, "tbody": 0, "tfoot": 1}


def children(element: Element, flow: Flow) -> Visit:
    flow.add(_collapse(element.text))
    for child in element:
        yield child
        flow.add(_collapse(child.tail))


def block(element: Element, flow: Flow) -> Visit:
    flow.end()
    yield from children(element, flow)
    flow.end()


def inline(element: Element, flow: Flow) -> Visit:
    if element.tag in ("sup", "sub"):
        with flow.styled(raised if element.tag == "sup" else lowered):
            yield from children(element, flow)
    elif element.tag == "math":
        flow.equation(mathml(element))
    else:
        yield from children(element, flow)


def strike(root: Element, is_struck: Callable[[Element], bool]) -> None:
    """Marks all the text inside the struck elements. What cannot be marked there is dropped."""
    stack = [root]
    while stack:
        if not is_struck(element := stack.pop()):
            stack += element
            continue
        for inner in element.iter():
            if inner.tag in ("math", "img", "input", "select"):
                inner.tag, inner.text, inner[:] = "span", None, []
            inner.text = struck(inner.text or "")
            for child in inner:
                child.tail = struck(child.tail or "")


def citation(element: Element, flow: Flow) -> Visit:
    """The mark of a note or a cited work goes in brackets: 12[3] is neither 123 nor 12^3."""
    enclosed = _IN_BRACKETS.search(flow.recent())

    def bracketed(text: str, _: str) -> str:
        marks = re.sub(r"[][^]", "", text.replace("][", ",")).strip()
        if not _MARKS.fullmatch(marks) or not marks.strip("*†‡§¶#") or (enclosed and text.strip()[0] != "["):
            return text
        return text.replace(text.strip(), f"[{marks}]")

    with flow.styled(bracketed):
        yield from inline(element, flow)


def table(element: Element, flow: Flow) -> Visit:
    """An HTML table, or a CALS one, in which each group of rows has its own columns."""
    if element.find("tgroup") is not None:
        for part in element:
            yield from table(part, flow) if part.tag == "tgroup" and part.find("tgroup") is None else [part]
        return
    places = _places(element)
    rows: list[list[TableCell]] = []
    header_rows, labels = 0, False
    for group in sorted(element, key=lambda group: _GROUPS.get(group.tag, 0)):
        if group.tag not in (*_GROUPS, *_ROWS):
            yield group
            continue
        members = [group] if group.tag in _ROWS else [row for row in group if len(row) or row.tag in _ROWS]
        for index, row in enumerate(members):
            cells, tags = [], set()
            for cell in (cell for cell in row if cell.tag not in ("template", "script")):
                with flow.nested() as blocks:
                    yield cell
                down = integer(cell.get("rowspan"), 1 + integer(cell.get("morerows"), 0))
                down = down if row is group else min(down or len(members), len(members) - index)
                first, last = _reach(cell, places)
                across = integer(cell.get("colspan"), 1) if first is None or last is None else last - first + 1
                cells.append(TableCell(blocks, across, down, first))
                tags |= {cell.tag} if blocks else set()
            if header_rows == len(rows) and (group.tag == "thead" or tags == {"th"}):
                header_rows += 1
            labels = labels or (not rows and tags == {"th", "td"})
            rows.append(cells)
    flow.table(rows, header_rows or (0 if labels else None))


def _places(group: Element) -> dict[str, tuple[int | None, int | None]]:
    """The first and last column of each name that a CALS table declares."""
    places: dict[str, tuple[int | None, int | None]] = {}
    column = -1
    for specification in group.findall("colspec"):
        column = integer(specification.get("colnum"), column + 2) - 1
        places[specification.get("colname", "")] = column, column
    for span in group.findall("spanspec"):
        places["span " + span.get("spanname", "")] = _reach(span, places)
    places.pop("", None)
    return places


def _reach(cell: Element, places: dict[str, tuple[int | None, int | None]]) -> tuple[int | None, int | None]:
    first, last = places.get(cell.get("namest") or cell.get("colname") or f"span {cell.get('spanname')}", (None, None))
    return first, places.get(cell.get("nameend", ""), (None, last))[1]


def _collapse(text: str | None) -> str:
    return _SPACE.sub(" ", _WRAPPED_CJK.sub("", text)) if text else ""
