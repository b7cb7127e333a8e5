"""Word's styles. A run is hidden, struck, raised or set in a font by itself, by its style or by its paragraph's."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from situate.formats.tree import attribute, integer, is_on

_SWITCHES = ("vanish", "strike", "dstrike")


class Look(NamedTuple):
    hidden: bool = False
    struck: bool = False
    alignment: str = ""
    font: str = ""


class Styles:
    def __init__(self, styles: Element) -> None:
        self._styles = {style.get("styleId", ""): style for style in styles.iterfind("style")}
        self._inherited = cache(self._inherit)

    def lineage(self, name: str) -> Iterator[Element]:
        """A style, and those that it is based on."""
        for _ in range(20):  # styles can be based on each other in a circle
            if name not in self._styles:
                break
            yield self._styles[name]
            name = attribute(self._styles[name], "basedOn")

    def name(self, paragraph: Element) -> str:
        """The name of a built-in style is English in every language, unlike its id."""
        style = attribute(paragraph, "pPr/pStyle")
        return (attribute(self._styles.get(style), "name") or style).lower()

    def value(self, paragraph: Element, path: str) -> str:
        """A property of a paragraph, set directly or by its styles."""
        owners = [paragraph, *self.lineage(attribute(paragraph, "pPr/pStyle"))]
        return next(filter(None, (attribute(owner, path) for owner in owners)), "")

    def level(self, paragraph: Element) -> int | None:
        """The level of a heading, or None for other text."""
        if found := re.fullmatch(r"heading ?([1-9])|title", self.name(paragraph)):
            return int(found[1] or 1)
        outline = integer(self.value(paragraph, "pPr/outlineLvl"), 9)
        return outline + 1 if outline < 9 else None

    def look(self, run: Element, paragraph_style: str) -> Look:
        own = _settings(run)
        settings = self._inherited(paragraph_style, str(own.get("rStyle", ""))) | own
        hidden, struck = bool(settings.get("vanish")), bool(settings.get("strike") or settings.get("dstrike"))
        return Look(hidden, struck, str(settings.get("vertAlign", "")), str(settings.get("rFonts", "")))

    def _inherit(self, *names: str) -> dict[str, str | bool]:
        """A switch that both the paragraph's style and the run's style turn on is off."""
        paragraph, character = (
            {name: value for style in [*self.lineage(name)][::-1] for name, value in _settings(style).items()}
            for name in names
        )
        toggled = {name: paragraph.get(name, False) != character.get(name, False) for name in ("vanish", "strike")}
        return paragraph | character | toggled


def _settings(owner: Element) -> dict[str, str | bool]:
    settings: dict[str, str | bool] = {}
    for properties in owner.findall("rPr"):
        for setting in properties:
            if setting.tag in _SWITCHES:
                settings[setting.tag] = is_on(properties, setting.tag)
            elif setting.tag in ("rStyle", "vertAlign"):
                settings[setting.tag] = setting.get("val", "")
            elif setting.tag == "rFonts" and (font := setting.get("asciiTheme") or setting.get("ascii")):
                settings[setting.tag] = font
    return settings
