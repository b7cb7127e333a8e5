"""Word's styles and automatic numbers. "Chapter 9" and "Clause 4.2" are often not in a document's text at all."""

import re
from xml.etree.ElementTree import Element

from situate.formats.tree import attribute, integer

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


class Styles:
    def __init__(self, styles: Element, numbering: Element) -> None:
        self._styles = {style.get("styleId", ""): style for style in styles.iterfind("style")}
        self._lists = {entry.get("numId", ""): entry for entry in numbering.iterfind("num")}
        self._schemes = {entry.get("abstractNumId", ""): entry for entry in numbering.iterfind("abstractNum")}
        self._counts: dict[str, dict[int, int]] = {}  # by scheme, then level
        self._started: set[tuple[str, int]] = set()

    def name(self, paragraph: Element) -> str:
        """The name of a built-in style is English in every language, unlike its id."""
        style = attribute(paragraph, "pPr/pStyle")
        return (attribute(self._styles.get(style), "name") or style).lower()

    def value(self, element: Element, path: str) -> str:
        """A property of a paragraph or a run, set directly or by the styles that it is based on."""
        found = attribute(element, path)
        style = attribute(element, "pPr/pStyle" if element.tag == "p" else "rPr/rStyle")
        for _ in range(20):  # styles can be based on each other in a circle
            if found or style not in self._styles:
                break
            found, style = attribute(self._styles[style], path), attribute(self._styles[style], "basedOn")
        return found

    def level(self, paragraph: Element) -> int | None:
        """The level of a heading, or None for other text."""
        name = self.name(paragraph)
        if found := re.fullmatch(r"heading ?([1-9])|title", name):
            return int(found[1] or 1)
        outline = integer(self.value(paragraph, "pPr/outlineLvl"), 9)
        return outline + 1 if outline < 9 else None

    def label(self, paragraph: Element) -> str:
        """Counts a paragraph, and returns its number or bullet with a space after it."""
        name = self.value(paragraph, "pPr/numPr/numId")
        if name not in self._lists:
            return ""
        level = integer(self.value(paragraph, "pPr/numPr/ilvl"), 0)
        counts = self._counts.setdefault(attribute(self._lists[name], "abstractNumId"), {})
        restart = attribute(self._lists[name], f"lvlOverride[@ilvl='{level}']/startOverride")
        if restart and (name, level) not in self._started:
            self._started.add((name, level))
            counts[level] = integer(restart, 1)
        else:
            counts[level] = counts[level] + 1 if level in counts else self._start(name, level)
        for deeper in range(level + 1, 9):
            counts.pop(deeper, None)

        def number(field: re.Match[str]) -> str:
            shown = int(field[1]) - 1
            count = counts.setdefault(shown, self._start(name, shown))
            legal = definition is not None and definition.find("isLgl") is not None
            return _numeral(count, "decimal" if legal else attribute(self._definition(name, shown), "numFmt"))

        definition = self._definition(name, level)
        if attribute(definition, "numFmt") == "bullet":
            return "- "
        return re.sub("%([1-9])", number, attribute(definition, "lvlText")[:100]) + " "

    def _start(self, name: str, level: int) -> int:
        return integer(attribute(self._definition(name, level), "start"), 1)

    def _definition(self, name: str, level: int) -> Element | None:
        entry = self._lists[name]
        scheme = self._schemes.get(attribute(entry, "abstractNumId"), entry)
        found = entry.findall(f"lvlOverride/lvl[@ilvl='{level}']") or scheme.findall(f"lvl[@ilvl='{level}']")
        return found[0] if found else None


def _numeral(number: int, form: str) -> str:
    text = str(number)
    if form == "none":
        return ""
    if form.endswith("Letter") and 0 < number < 800:
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif form.endswith("Roman") and 0 < number < 4000:
        text = ""
        for letters, value in _ROMAN.items():
            count, number = divmod(number, value)
            text += letters * count
    return text.upper() if form.startswith("upper") else text.zfill(2 if form == "decimalZero" else 0)
