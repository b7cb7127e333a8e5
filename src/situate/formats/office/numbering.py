"""Word's automatic numbers. "Chapter 9" and "Clause 4.2" are often not in a document's text at all."""

import re
from functools import cache
from xml.etree.ElementTree import Element

from situate.formats.numerals import numeral
from situate.formats.office.styles import Styles
from situate.formats.symbols import drawn
from situate.formats.tree import attribute, integer, is_on

_LEVELS = range(9)


class Numbering:
    def __init__(self, numbering: Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = {entry.get("numId", ""): entry for entry in numbering.iterfind("num")}
        self._schemes = {entry.get("abstractNumId", ""): entry for entry in numbering.iterfind("abstractNum")}
        self._defining = {attribute(scheme, "styleLink"): scheme for scheme in self._schemes.values()}
        self._counts: dict[Element, dict[int, int]] = {}  # by scheme, then level
        self._started: set[tuple[str, int]] = set()
        self._definition = cache(self._define)

    def label(self, paragraph: Element) -> str:
        """Counts a paragraph, and returns its number or bullet with a space after it."""
        name = self._styles.value(paragraph, "pPr/numPr/numId")
        if name not in self._lists:
            return ""
        level = self._level(paragraph, name)
        counts = self._counts.setdefault(self._scheme(name), {})
        if self._override(name, level) and (name, level) not in self._started:
            self._started.add((name, level))
            counts.pop(level, None)
        counts[level] = counts[level] + 1 if level in counts else self._start(name, level)
        for deeper in [deeper for deeper in counts if deeper > level]:
            if level < integer(attribute(self._definition(name, deeper), "lvlRestart"), deeper):
                del counts[deeper]

        def number(field: re.Match[str]) -> str:
            shown = int(field[1]) - 1
            count = counts.setdefault(shown, self._start(name, shown))
            form = attribute(self._definition(name, shown), ".//numFmt")
            return numeral(count, "decimal" if is_on(definition, "isLgl") and form != "decimalZero" else form)

        definition = self._definition(name, level)
        text = attribute(definition, "lvlText")[:100]
        if attribute(definition, "numFmt") == "bullet":
            mark = drawn(text, attribute(definition, "rPr/rFonts", "ascii"))
            return f"{mark} " if mark in ("☑", "☒", "✗") else "- "
        return re.sub("%([1-9])", number, text) + " "

    def _level(self, paragraph: Element, name: str) -> int:
        """A level may name the style that it numbers, in place of the style naming its level."""
        if not attribute(paragraph, "pPr/numPr/ilvl"):
            named = {attribute(self._definition(name, level), "pStyle"): level for level in _LEVELS}
            for style in self._styles.lineage(attribute(paragraph, "pPr/pStyle")):
                if style.get("styleId") in named:
                    return named[style.attrib["styleId"]]
        return min(integer(self._styles.value(paragraph, "pPr/numPr/ilvl"), 0), _LEVELS[-1])

    def _scheme(self, name: str) -> Element:
        """A list style keeps its levels in one scheme, to which the others only point."""
        scheme = self._schemes.get(attribute(self._lists[name], "abstractNumId"), self._lists[name])
        if link := attribute(scheme, "numStyleLink"):
            entry = self._lists.get(attribute(next(self._styles.lineage(link), None), "pPr/numPr/numId"))
            return self._defining.get(link, self._schemes.get(attribute(entry, "abstractNumId"), scheme))
        return scheme

    def _override(self, name: str, level: int) -> str:
        return attribute(self._lists[name], f"lvlOverride[@ilvl='{level}']/startOverride")

    def _start(self, name: str, level: int) -> int:
        return integer(self._override(name, level) or attribute(self._definition(name, level), "start"), 1)

    def _define(self, name: str, level: int) -> Element:
        path = f"lvl[@ilvl='{level}']"
        return [*self._lists[name].findall(f"lvlOverride/{path}"), *self._scheme(name).findall(path), Element("lvl")][0]
