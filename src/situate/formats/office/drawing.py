"""DrawingML, the shapes of all Office files: text, tables, charts and diagrams."""

import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import groupby
from xml.etree.ElementTree import Element

from situate.formats.archive import Archive, Link
from situate.formats.builder import Block, lowered, raised
from situate.formats.equations import office_math
from situate.formats.flow import Flow, TableCell
from situate.formats.numerals import numeral
from situate.formats.office.numbers import shown
from situate.formats.symbols import drawn
from situate.formats.tables import TextTable
from situate.formats.tree import attribute, integer, text_of
from situate.text.struck import struck

_FORMS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_FORMS |= {"circleNum": "decimalEnclosedCircle", "ea1": "chineseCounting"}
_PUNCTUATION = {"ParenBoth": "({}) ", "ParenR": "{}) ", "Plain": "{} "}
_BULLETS = ("buAutoNum", "buNone", "buChar", "buBlip")


def paragraphs(shape: Element, inherited: Sequence[Element] = ()) -> Iterator[str]:
    """`inherited` are the list styles of the layout and the master, which hold where the shape's own is silent."""
    list_styles = [*shape.iterfind("txBody/lstStyle"), *inherited]
    counts: dict[int, tuple[dict[str, str], int]] = {}  # by level: how it is numbered, and its last number
    for paragraph in shape.iter("p"):
        level = integer(attribute(paragraph, "pPr", "lvl"), 0)
        settings = [*paragraph.iterfind("pPr"), *(s for own in list_styles for s in own.iterfind(f"lvl{level + 1}pPr"))]
        flow = Flow()
        for shift, runs in groupby(paragraph, key=_shift):
            with flow.styled(raised if shift > 0 else lowered) if shift else nullcontext():
                for run in runs:
                    _add(run, flow)
        if any((text.text or "").strip() for text in paragraph.iter("t")):  # an empty line takes no number
            flow.marker = _number(settings, level, counts)
        flow.end()
        yield from (text for text in flow.blocks if isinstance(text, str))


def _add(run: Element, flow: Flow) -> None:
    if run.tag == "br":
        flow.add("\n")
    elif run.tag != "r" and next(run.iter("oMath"), None) is not None:
        flow.equation("; ".join(map(office_math, run.iter("oMath"))))
    else:
        text = "".join(text.text or "" for text in run.iter("t"))
        private = attribute(run, "rPr/sym", "typeface")
        if private:  # this font draws the private characters alone
            text = re.sub("[\uf020-\uf0ff]+", lambda found: drawn(found[0], private), text)
        text = drawn(text, attribute(run, "rPr/latin", "typeface"))
        flow.add(text if attribute(run, "rPr", "strike") in ("", "noStrike") else struck(text))


def _number(settings: list[Element], level: int, counts: dict[int, tuple[dict[str, str], int]]) -> str:
    """A count goes on over deeper paragraphs, and ends at any other that is numbered in another way or not at all."""
    bullet = next((child for setting in settings for child in setting if child.tag in _BULLETS), Element("buNone"))
    way, last = counts.get(level, ({}, 0))
    for ended in [other for other in counts if other >= level]:
        del counts[ended]
    if bullet.tag != "buAutoNum":
        return ""
    number = last + 1 if way == bullet.attrib and last else integer(bullet.get("startAt"), 1)
    counts[level] = bullet.attrib, number
    scheme = bullet.get("type", "")
    form = next((form for name, form in _FORMS.items() if scheme.startswith(name)), "decimal")
    pattern = next((pattern for name, pattern in _PUNCTUATION.items() if scheme.endswith(name)), "{}. ")
    return pattern.format(numeral(number, form))


def table(element: Element) -> list[Block]:
    rows = [
        [
            TableCell(list(paragraphs(cell)), integer(cell.get("gridSpan"), 1), integer(cell.get("rowSpan"), 1))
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
    return [TextTable([names, *body], 1)] if body else []


def _points(series: Element, axis: str) -> dict[str, str]:
    points: dict[str, str] = {}
    code = text_of(series.find(f"{axis}//formatCode"))
    for point in series.iterfind(f"{axis}//pt"):
        text = text_of(point)
        if code and re.fullmatch(r"-?\d+(\.\d+)?([eE][-+]?\d{1,2})?", text):
            text = shown(float(text), code)
        points[point.get("idx", "")] = f"{text} {points.get(point.get('idx', ''), '')}".strip()
    return points


def _shift(run: Element) -> int:
    baseline = next((style.get("baseline", "") for style in run.iterfind("rPr")), "")
    return 0 if not baseline.strip("0%") else -1 if baseline.startswith("-") else 1
