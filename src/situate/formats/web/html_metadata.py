"""A page's title, authors, year and DOI: from citation tags, Dublin Core, or what it tells search engines."""

import json
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import Element

from situate.formats.builder import find_doi, find_year
from situate.formats.tree import text_of

_AUTHORS = ("citation_author", "citation_authors", "dc.creator", "dcterms.creator", "author", "article:author")
_DATES = ("citation_publication_date", "citation_date", "citation_year", "dc.date.issued", "dcterms.issued", "dc.date")
_PAGE_DATES = ("dcterms.date", "article:published_time", "datepublished", "date", "dcterms.created")


def describe(root: Element) -> dict[str, Any]:
    tags = [(_key(tag), tag.get("content", "")) for tag in root.iter("meta")]
    tags += [(_key(tag), tag.get("datetime", "")) for tag in root.iter("time")]
    for script in root.iter("script"):
        if script.get("type") == "application/ld+json":
            with suppress(ValueError, RecursionError):
                tags += _linked_data(json.loads(script.text or "", strict=False))

    def meta(*names: str) -> list[str]:
        given = ([value for tag, value in tags if tag == name and value and value[:4] != "http"] for name in names)
        return next(filter(None, given), [])

    identifiers = ("citation_doi", "prism.doi", "dc.identifier")
    return {
        "title": [*meta("citation_title", "dc.title", "dcterms.title"), text_of(root.find("head/title"))][0],
        "authors": [name for names in meta(*_AUTHORS, "ld:author") for name in names.split(";")],
        "year": find_year(" ".join(meta(*_DATES, *_PAGE_DATES))),
        "doi": find_doi(" ".join(value for name in identifiers for tag, value in tags if tag == name)),
    }


def _key(tag: Element) -> str:
    return (tag.get("name") or tag.get("property") or tag.get("itemprop", "")).lower()


def _linked_data(data: Any) -> list[tuple[str, str]]:
    """The date and the authors of the first thing that was published. An author may be given by reference."""
    things = [
        thing for thing in _each(data.get("@graph", data) if isinstance(data, dict) else data) if type(thing) is dict
    ]
    names = {str(thing["@id"]): thing.get("name") for thing in things if "@id" in thing}
    tags = []
    for work in sorted((thing for thing in things if "datePublished" in thing), key=lambda t: "author" not in t)[:1]:
        tags.append(("datepublished", str(work["datePublished"])))
        for author in _each(work.get("author")):
            name = author.get("name") or names.get(str(author.get("@id"))) if isinstance(author, dict) else author
            tags += [("ld:author", name)] if isinstance(name, str) else []
    return tags


def _each(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
