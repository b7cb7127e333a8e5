"""PowerPoint: a page for each slide, with its title first, its shapes as they are read, and its notes last."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from xml.etree.ElementTree import Element

from situate.formats.archive import Archive, DamagedPart, linked, open_archive
from situate.formats.builder import Block, Builder, Heading
from situate.formats.flow import first_title, flatten
from situate.formats.office import drawing
from situate.formats.office.reading_order import Box, reading_order
from situate.formats.source import SourceFile
from situate.formats.tree import Visit, attribute, text_of, walk
from situate.records import Document

_RUNNING = ("sldNum", "dt", "ftr", "hdr", "sldImg")
_TITLES = ("title", "ctrTitle")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff]")


def read(source: SourceFile) -> Document:
    builder = Builder()
    title = ""
    with open_archive(source) as archive:
        part, root = archive.main_part("presentation")
        links = archive.links(part)
        slides = [links.get(slide.get("r:id", "")) for slide in root.iterfind("sldIdLst/sldId")]
        source.check_pages(len(slides), "slides")
        reader = _Reader(archive, source.tick)
        for slide in slides:
            page = builder.page()
            try:
                if slide is None:
                    raise DamagedPart("its link is missing")
                blocks = reader.blocks(slide.part)
                title = first_title(blocks) if page == 1 else title
                if not blocks and linked(archive.links(slide.part), "image"):
                    builder.gap(f"slide {page} holds only pictures: save the file as PDF to have them read", page)
                if blocks and not isinstance(blocks[0], Heading):
                    builder.section(f"Slide {page}")
                builder.add(blocks)
                for notes in linked(archive.links(slide.part), "notesSlide"):
                    builder.add(reader.blocks(notes))
                for comments in linked(archive.links(slide.part), "comments"):
                    builder.add(_comments(archive.xml(comments)))
            except DamagedPart as error:
                builder.gap(f"slide {page} is damaged ({error}): save the file again", page)
        return builder.document(**archive.properties(title))


class _Reader:
    def __init__(self, archive: Archive, tick: Callable[[], None]) -> None:
        self._archive, self._tick = archive, tick
        self._template = cache(self._read_template)

    def blocks(self, part: str) -> list[Block]:
        links = self._archive.links(part)
        layout = next(iter(linked(links, "slideLayout")), "")
        titles: list[Block] = []
        groups: list[list[tuple[Element | None, list[Block]]]] = [
            []
        ]  # for each open group, its shapes' frames and text

        def visit(element: Element) -> Visit:
            if attribute(element, "*/cNvPr", "hidden") in ("1", "true"):
                return
            role = attribute(element, "*/nvPr/ph", "type")
            models = self._models(element, layout)
            blocks: list[Block] = []
            if element.tag == "sp":
                styles = [style for model in models for style in model.iterfind("txBody/lstStyle")]
                if role not in _RUNNING:
                    (titles if role in _TITLES else blocks).extend(drawing.paragraphs(element, styles))
            elif element.tag == "tbl":
                blocks = drawing.table(element)
            elif element.tag in ("chart", "relIds"):
                blocks = drawing.embedded(element, self._archive, links)
            elif element.tag in ("grpSp", "graphicFrame"):
                groups.append([])
                yield from element
                blocks = _in_order(groups.pop())
            else:
                yield from element[:1] if element.tag == "AlternateContent" else element
            if blocks:
                frames = (frame for owner in (element, *models) for frame in _frames(owner))
                groups[-1].append((next(frames, None), blocks))

        walk(self._archive.xml(part), visit, self._tick)
        blocks = _in_order(groups[0])
        return [Heading(flatten(titles), 1), *blocks] if titles else blocks

    def _models(self, shape: Element, layout: str) -> list[Element]:
        """A placeholder takes its place and numbering from the layout's of its index, or the master's of its type."""
        placeholder = shape.find("*/nvPr/ph")
        if placeholder is None or not layout:
            return []
        by_index, by_type = self._template(layout)
        found = by_index.get(placeholder.get("idx", "0")), by_type.get(placeholder.get("type", "body"))
        return [model for model in found if model is not None]

    def _read_template(self, layout: str) -> tuple[dict[str, Element], dict[str, Element]]:
        def placeholders(part: str, key: str) -> dict[str, Element]:
            shapes = self._archive.xml(part).iter("sp")
            return {mark.get(key, "0"): shape for shape in shapes for mark in shape.iterfind("*/nvPr/ph")}

        with suppress(DamagedPart):  # it holds none of the slide's text
            masters = linked(self._archive.links(layout), "slideMaster")
            return placeholders(layout, "idx"), placeholders(masters[0], "type") if masters else {}
        return {}, {}


def _frames(shape: Element) -> list[Element]:
    return [frame for path in ("xfrm", "spPr/xfrm", "grpSpPr/xfrm") for frame in shape.iterfind(path)]


def _in_order(shapes: list[tuple[Element | None, list[Block]]]) -> list[Block]:
    """A shape that has no place comes after those that have one."""
    if len(shapes) == 1:
        return shapes[0][1]
    letters = "".join(filter(str.isalpha, "".join(flatten(blocks[:1])[:100] for _, blocks in shapes)))
    mirrored = len(_RIGHT_TO_LEFT.findall(letters)) > len(letters) / 2
    boxes = {number: box for number, (frame, _) in enumerate(shapes) if (box := _box(number, frame, mirrored))}
    order = [box.number for box in reading_order([*boxes.values()])]
    order += [number for number in range(len(shapes)) if number not in boxes]
    return [block for number in order for block in shapes[number][1]]


def _box(number: int, frame: Element | None, mirrored: bool) -> Box | None:
    try:
        left, top = (int(attribute(frame, "off", name)[:18]) for name in ("x", "y"))
        width, height = (abs(int(attribute(frame, "ext", name)[:18])) for name in ("cx", "cy"))
    except ValueError:
        return None
    return Box(number, (-left - width if mirrored else left, top), (width, height))


def _comments(listing: Element) -> Iterator[str]:
    for body in listing.iter():
        if body.tag in ("text", "txBody") and (text := " ".join(drawing.paragraphs(body)) or text_of(body)):
            yield f"Comment: {text}"
