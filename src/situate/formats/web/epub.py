"""EPUB 2 and 3, in the order of the spine."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from situate.errors import UnreadableError
from situate.formats.archive import Archive, DamagedPart, open_archive, resolve
from situate.formats.builder import Block, Builder, Heading, find_doi, find_year
from situate.formats.flow import with_plain_headings
from situate.formats.source import SourceFile
from situate.formats.text import decode
from situate.formats.tree import Visit, attribute, parse_xml, text_of, walk
from situate.formats.web.css import StyleSheet
from situate.formats.web.html import html_blocks, parse_html
from situate.records import Document

_ENCRYPTION = "META-INF/encryption.xml"
_AUTHOR = {"aut", "author", "cre"}  # of MARC's roles; translators, editors and illustrators have others
_OF_THE_FILE = re.compile("modif|conver|ops-", re.IGNORECASE)  # events that date the file, not the work


def read(source: SourceFile) -> Document:
    builder = Builder()
    blocks: list[Block] = []
    with open_archive(source) as archive:
        base = attribute(archive.xml("META-INF/container.xml"), ".//rootfile", "full-path")
        package = archive.xml(base)
        items = {item.get("id"): item for item in package.iterfind("manifest/item")}
        contents = _contents(archive, base, list(items.values()), source.tick)
        locked = _locked_parts(archive)
        sheet = cache(lambda part: _style_sheet(archive, part))
        for name in dict.fromkeys(entry.get("idref") for entry in package.iterfind("spine/itemref")):
            try:
                item = _readable(name, items)
                part = resolve(base, item.get("href", ""))
                if part in locked:
                    raise UnreadableError("it is locked by DRM: use a copy without it")
                root = _chapter(archive.read(part), part, source, builder)
            except DamagedPart as error:
                builder.gap(f"a chapter is left out ({error}): fetch the book again")
                continue
            anchors = contents[resolve(base, items[name].get("href", ""))] | contents[part]
            blocks += [anchors.pop("")] if "" in anchors else []
            links = (link for link in root.iter("link") if link.get("rel", "").lower() == "stylesheet")
            sheets = [sheet(resolve(part, link.get("href", ""))) for link in islice(links, 20)]
            blocks += html_blocks(root, source.tick, anchors, sheets)
    builder.add(with_plain_headings(blocks))
    return builder.document(**_describe(package))


def _describe(package: Element) -> dict[str, Any]:
    """EPUB 2 qualifies an entry by an attribute, and EPUB 3 by a `meta` that refines it."""
    entries: dict[str, list[Element]] = defaultdict(list)
    refinements: dict[tuple[str, str], list[str]] = defaultdict(list)
    for entry in package.iterfind("metadata//*"):
        if "refines" in entry.attrib:
            refinements[entry.attrib["refines"].removeprefix("#"), entry.get("property", "")].append(text_of(entry))
        else:
            entries[entry.get("property", entry.tag).lower()].append(entry)

    def qualities(entry: Element, name: str) -> set[str]:
        given = refinements.get((entry.get("id", ""), name), []) + entry.get(name, "").split()
        return {quality.lower() for quality in given}

    titles = sorted(entries["title"], key=lambda title: "main" not in qualities(title, "title-type"))
    authors = [name for name in entries["creator"] if _AUTHOR & (qualities(name, "role") or _AUTHOR)]
    authors += [name for name in entries["contributor"] if _AUTHOR & qualities(name, "role")]
    dates = [
        date for date in entries["date"] + entries["dcterms:issued"] if not _OF_THE_FILE.search(date.get("event", ""))
    ]
    dates.sort(key=lambda date: ("original" not in date.get("event", ""), "publi" not in date.get("event", "")))
    return {
        "title": text_of(next(iter(titles), None)),
        "authors": map(text_of, authors),
        "year": find_year(" ".join(map(text_of, dates))),
        "doi": find_doi(" ".join(map(text_of, entries["identifier"]))),
    }


def _readable(name: str | None, items: dict[str | None, Element]) -> Element:
    """A page that is a picture, or of a foreign type, may name another to stand in for it, and that one a third."""
    if name not in items:
        raise DamagedPart(f"{name} is not in the manifest")
    chain = [items[name]]
    while len(chain) < 20 and chain[-1].get("fallback", "") in items:
        chain.append(items[chain[-1].get("fallback", "")])
    for wanted in ("html", "xml|text|^$"):
        for item in chain:
            if re.search(wanted, item.get("media-type", "").lower()):
                return item
    raise DamagedPart(f"{chain[0].get('href')} is a picture, or of another type that holds no text")


def _style_sheet(archive: Archive, part: str) -> StyleSheet:
    try:
        return StyleSheet(archive.read(part).decode("utf-8-sig", "replace"))
    except DamagedPart:
        return StyleSheet("")


def _chapter(data: bytes, part: str, source: SourceFile, builder: Builder) -> Element:
    """XML comes first, since an HTML parser takes `<div/>` for an element that is still open."""
    try:
        return parse_xml(data, source)
    except SyntaxError:
        try:
            text = decode(data)
        except UnreadableError:
            text = ""
    if "<" not in text:
        raise DamagedPart(f"{part} is not XHTML")
    builder.gap(f"the chapter {part} is malformed, so some of its text may be missing: fetch the book again")
    return parse_html(text, source)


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
