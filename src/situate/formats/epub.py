"""EPUB 2 and 3, in the order of the spine."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from situate.errors import UnreadableError
from situate.formats.archive import Archive, DamagedPart, open_archive, resolve
from situate.formats.builder import Builder, find_doi, find_year
from situate.formats.flow import Block, Heading, with_plain_headings, write
from situate.formats.html import html_blocks, parse_html
from situate.formats.text import decode
from situate.formats.tree import Visit, attribute, parse_xml, text_of, walk
from situate.limits import Limits
from situate.records import Document

_ENCRYPTION = "META-INF/encryption.xml"


def read(path: Path, limits: Limits, tick: Callable[[], None]) -> Document:
    builder = Builder()
    blocks: list[Block] = []
    with open_archive(path, limits) as archive:
        base = attribute(archive.xml("META-INF/container.xml"), ".//rootfile", "full-path")
        package = archive.xml(base)
        items = {item.get("id"): item for item in package.iterfind("manifest/item")}
        contents = _contents(archive, base, list(items.values()), tick)
        locked = _locked_parts(archive)
        for name in dict.fromkeys(entry.get("idref") for entry in package.iterfind("spine/itemref")):
            try:
                if name not in items:
                    raise DamagedPart(f"{name} is not in the manifest")
                part = resolve(base, items[name].get("href", ""))
                if part in locked:
                    raise UnreadableError("it is locked by DRM: use a copy without it")
                if items[name].get("media-type", "").endswith(("jpeg", "png", "gif")):
                    raise DamagedPart(f"{part} is a picture")
                root = _chapter(archive.read(part), part, limits, builder)
            except DamagedPart as error:
                builder.gap(f"a chapter is left out ({error}): fetch the book again")
                continue
            anchors = contents[part]
            blocks += [anchors.pop("")] if "" in anchors else []
            blocks += html_blocks(root, tick, anchors)
    write(with_plain_headings(blocks), builder)
    return builder.document(
        title=text_of(package.find("metadata//title")),
        authors=[text_of(name) for name in package.iterfind("metadata//creator") if name.get("role", "aut") == "aut"],
        year=find_year(text_of(package.find("metadata//date"))),
        doi=find_doi(" ".join(map(text_of, package.iterfind("metadata//identifier")))),
    )


def _chapter(data: bytes, part: str, limits: Limits, builder: Builder) -> Element:
    """XML comes first, since an HTML parser takes `<div/>` for an element that is still open."""
    try:
        return parse_xml(data, limits)
    except SyntaxError:
        try:
            text = decode(data)
        except UnreadableError:
            text = ""
    if "<" not in text:
        raise DamagedPart(f"{part} is not XHTML")
    builder.gap(f"the chapter {part} is malformed, so some of its text may be missing: fetch the book again")
    return parse_html(text, limits)


def _locked_parts(archive: Archive) -> set[str]:
    """Fonts are listed here in books with no DRM too, so only a locked chapter counts."""
    references = archive.xml(_ENCRYPTION).iter("CipherReference") if _ENCRYPTION in archive else ()
    return {resolve("", reference.get("URI", "")) for reference in references}


def _contents(
    archive: Archive, base: str, items: list[Element], tick: Callable[[], None]
) -> dict[str, dict[str, Heading]]:
    """The table of contents by file and anchor. It names the chapters whose titles are pictures or styled text."""
    places: dict[str, dict[str, Heading]] = defaultdict(dict)
    level = 0

    def visit(element: Element) -> Visit:
        nonlocal level
        entry = element.tag in ("navPoint", "li")
        if entry:
            title = text_of(element.find("navLabel")) or text_of(element.find("a"))
            target = attribute(element, "content", "src") or attribute(element, "a", "href")
            file, _, anchor = target.partition("#")
            if title:
                places[resolve(part, file)].setdefault(unquote(anchor), Heading(title, level + 1, written=False))
        level += entry
        yield from (child for child in element if child.tag != "nav" or "toc" in child.get("epub:type", "toc"))
        level -= entry

    navigation = [item for item in items if "nav" in item.get("properties", "").split()]
    for item in navigation + [item for item in items if "dtbncx" in item.get("media-type", "")]:
        part = resolve(base, item.get("href", ""))
        if not places:
            with suppress(DamagedPart):
                walk(archive.xml(part), visit, tick)
    return places
