"""DrawingML, the shapes of all Office files: text, tables, charts and diagrams."""

import re
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element

from situate.formats.archive import Archive, Link
from situate.formats.builder import lowered, raised
from situate.formats.flow import Block, Cell, Flow
from situate.formats.tables import Table
from situate.formats.tree import integer, text_of

# The Symbol font is stored in the private use area. Its signs change what a figure means.
SYMBOLS = {
    0xF000 + code: character
    for code, character in [
        *((code, chr(code)) for code in range(0x20, 0x3F)),
        *enumerate("ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", 0x41),
        *enumerate("αβχδεφγηιϕκλμνοπθρστυϖωξψζ", 0x61),
        *enumerate("↔←↑→↓°±″≥×∝∂•÷≠≡≈…", 0xAB),
        *zip(b"\x2d\x7e\xa2\xa3\xa5\xd2\xd3\xd4\xd6\xd7", "−∼′≤∞®©™√⋅", strict=True),
    ]
}


def paragraphs(shape: Element) -> Iterator[str]:
    for paragraph in shape.iter("p"):
        flow = Flow()
        for shift, runs in groupby(paragraph, key=_shift):
            text = "".join("\n" if run.tag == "br" else "".join(t.text or "" for t in run.iter("t")) for run in runs)
            flow.add((raised if shift > 0 else lowered)(text, flow.last()) if shift else text)
        flow.end()
        yield from (text.translate(SYMBOLS) for text in flow.blocks if isinstance(text, str))


def table(element: Element) -> list[Block]:
    rows = [
        [
            Cell(list(paragraphs(cell)), integer(cell.get("gridSpan"), 1), integer(cell.get("rowSpan"), 1))
            for cell in row.iterfind("tc")
            if not {cell.get("hMerge"), cell.get("vMerge")} & {"1", "true"}
        ]
        for row in element.iterfind("tr")
    ]
    flow = Flow()
    flow.table(rows)
    return flow.blocks


def embedded(element: Element, archive: Archive, links: dict[str, Link]) -> list[Block]:
    """The chart or the SmartArt diagram that a `chart` or `relIds` element links to."""
    link = links.get(element.get("r:id") or element.get("r:dm", ""))
    if link is None:
        return []
    root = archive.xml(link.part)
    return [*paragraphs(root), *_series(root)]


def _series(chart: Element) -> list[Block]:
    """A chart's values, as a table with a column for each series."""
    names, rows = [""], dict[tuple[str, str], dict[int, str]]()
    for column, series in enumerate(chart.iter("ser"), 1):
        names.append(text_of(series.find("tx//v")))
        labels = _points(series, "cat") or _points(series, "xVal")
        for index, value in (_points(series, "val") or _points(series, "yVal")).items():
            rows.setdefault((index, labels.get(index, "")), {})[column] = value
    body = [[label, *(row.get(column, "") for column in range(1, len(names)))] for (_, label), row in rows.items()]
    return [Table([names, *body], 1)] if body else []


def _points(series: Element, axis: str) -> dict[str, str]:
    points: dict[str, str] = {}
    code = text_of(series.find(f"{axis}//formatCode"))
    for point in series.iterfind(f"{axis}//pt"):
        text = text_of(point)
        if code and re.fullmatch(r"-?\d+(\.\d+)?([eE][-+]?\d{1,2})?", text):
            from situate.formats.numbers import shown  # it loads openpyxl, which only charts need here

            text = shown(float(text), code)
        points[point.get("idx", "")] = f"{text} {points.get(point.get('idx', ''), '')}".strip()
    return points


def _shift(run: Element) -> int:
    baseline = next((style.get("baseline", "") for style in run.iterfind("rPr")), "")
    return 0 if not baseline.strip("0%") else -1 if baseline.startswith("-") else 1
