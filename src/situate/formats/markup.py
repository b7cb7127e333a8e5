"""What HTML and JATS share: mixed text, raised and lowered text, tables and MathML."""

import re
from xml.etree.ElementTree import Element

from situate.formats.builder import lowered, raised
from situate.formats.flow import Cell, Flow
from situate.formats.tree import Visit, integer

_SPACE = re.compile(r"\s+")
_WRAPPED_CJK = re.compile(r"(?<=[\u3001-\u30ff\u4e00-\u9fff，！？：；])[ \t]*+\n\s*+(?=[\u3001-\u30ff\u4e00-\u9fff])")
_SCRIPTS = {"msup": [raised], "msub": [lowered], "msubsup": [lowered, raised]}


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
    elif element.tag in _SCRIPTS:
        yield from element[:1]
        for script, style in zip(element[1:], _SCRIPTS[element.tag], strict=False):
            with flow.styled(style):
                yield script
    elif element.tag == "mfrac":
        for index, part in enumerate(element):
            flow.add("/" if index else " " * flow.last().isdigit())
            with flow.styled(bracketed):
                yield part
    elif element.tag in ("msqrt", "mroot", "mtd", "munderover", "munder", "mover"):
        flow.add("√" * (element.tag in ("msqrt", "mroot")))
        for part in element:
            yield part
            flow.add(" ")
    elif element.tag in ("math", "mrow", "semantics", "mstyle") and not (element.text or "").strip():
        yield from (child for child in element if not child.tag.startswith("annotation"))
    else:
        yield from children(element, flow)


def bracketed(text: str, before: str) -> str:
    """A numerator or a denominator."""
    return text if re.fullmatch(r"[\w.]*", text) else f"({text})"


def table(element: Element, flow: Flow) -> Visit:
    """An HTML table, or a CALS one with its rows of entries."""
    groups = [inner for group in element for inner in (group if group.tag == "tgroup" else [group])]
    rows: list[list[Cell]] = []
    header_rows, labels = 0, False
    for group in sorted(groups, key=lambda group: {"thead": -1, "tfoot": 1}.get(group.tag, 0)):
        if group.tag not in ("thead", "tbody", "tfoot", "tr", "row"):
            yield group
            continue
        members = [group] if group.tag in ("tr", "row") else list(group)
        for index, row in enumerate(members):
            cells = []
            for cell in row:
                with flow.nested() as blocks:
                    yield cell
                down = integer(cell.get("rowspan"), 1 + integer(cell.get("morerows"), 0))
                down = down if row is group else min(down or len(members), len(members) - index)
                cells.append(Cell(blocks, _columns(cell, groups), down))
            tags = {cell.tag for cell, read in zip(row, cells, strict=True) if read.blocks}
            if header_rows == len(rows) and (group.tag == "thead" or tags == {"th"}):
                header_rows += 1
            labels = labels or (not rows and tags == {"th", "td"})
            rows.append(cells)
    flow.table(rows, header_rows or (0 if labels else None))


def _columns(cell: Element, specifications: list[Element]) -> int:
    if "namest" in cell.attrib:
        names = [column.get("colname") for column in specifications if column.tag == "colspec"]
        if cell.get("namest") in names and cell.get("nameend") in names:
            return names.index(cell.get("nameend")) - names.index(cell.get("namest")) + 1
    return integer(cell.get("colspan"), 1)


def _collapse(text: str | None) -> str:
    return _SPACE.sub(" ", _WRAPPED_CJK.sub("", text)) if text else ""
