"""PowerPoint: a page for each slide, with its title first and its notes last."""

from collections.abc import Callable
from pathlib import Path
from xml.etree.ElementTree import Element

from situate.errors import UnreadableError
from situate.formats import drawing
from situate.formats.archive import Archive, DamagedPart, linked, open_archive
from situate.formats.builder import Builder
from situate.formats.flow import Block, Heading, first_title, flatten, write
from situate.formats.tree import Visit, attribute, walk
from situate.limits import Limits
from situate.records import Document

_RUNNING = ("sldNum", "dt", "ftr", "hdr", "sldImg")


def read(path: Path, limits: Limits, tick: Callable[[], None]) -> Document:
    builder = Builder()
    title = ""
    with open_archive(path, limits) as archive:
        part, root = archive.main_part("presentation")
        links = archive.links(part)
        slides = [links.get(slide.get("r:id", "")) for slide in root.iterfind("sldIdLst/sldId")]
        if len(slides) > limits.pages:
            raise UnreadableError(limits.refusal("pages", f"it has {len(slides):,} slides"))
        for slide in slides:
            page = builder.page()
            try:
                if slide is None:
                    raise DamagedPart("its link is missing")
                blocks = _blocks(archive, slide.part, tick)
                title = first_title(blocks) if page == 1 else title
                if not blocks and linked(archive.links(slide.part), "image"):
                    builder.gap(f"slide {page} holds only pictures: save the file as PDF to have them read", page)
                if blocks and not isinstance(blocks[0], Heading):
                    builder.section(f"Slide {page}")
                write(blocks, builder)
                for notes in linked(archive.links(slide.part), "notesSlide"):
                    write(_blocks(archive, notes, tick), builder)
            except DamagedPart as error:
                builder.gap(f"slide {page} is damaged ({error}): save the file again", page)
        return builder.document(**archive.properties(title))


def _blocks(archive: Archive, part: str, tick: Callable[[], None]) -> list[Block]:
    titles: list[Block] = []
    blocks: list[Block] = []
    links = archive.links(part)

    def visit(element: Element) -> Visit:
        if element.tag == "sp":
            role = attribute(element, "nvSpPr/nvPr/ph", "type")
            if role not in _RUNNING:
                (titles if role in ("title", "ctrTitle") else blocks).extend(drawing.paragraphs(element))
        elif element.tag == "tbl":
            blocks.extend(drawing.table(element))
        elif element.tag in ("chart", "relIds"):
            blocks.extend(drawing.embedded(element, archive, links))
        else:
            yield from element[:1] if element.tag == "AlternateContent" else element

    walk(archive.xml(part), visit, tick)
    return [Heading(flatten(titles), 1), *blocks] if titles else blocks
