"""JATS, the XML of journal articles, as PubMed Central and publishers give it."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

from situate.formats.builder import Builder, Code, Heading, find_doi, find_year
from situate.formats.flow import Flow, flatten
from situate.formats.numerals import numeral
from situate.formats.tree import Visit, text_of, walk
from situate.formats.web import markup
from situate.records import Document

# What each kind of section is called when it has no title. With no name either, it stays in the section above.
_SECTIONS = {
    "abstract": "Abstract",
    "trans-abstract": "Abstract",
    "ack": "Acknowledgments",
    "app": "Appendix",
    "fn-group": "Notes",
    "glossary": "Glossary",
    "ref-list": "References",
    "floats-group": "Figures and tables",
    "floats-wrap": "Figures and tables",
    "sub-article": "Related article",
    "response": "Response",
    "notes": "Notes",
    "bio": "Biography",
    "sec": "",
}
_FLOATS = ("fig", "table-wrap", "boxed-text", "supplementary-material", "fn")
_BLOCKS = re.compile(
    "p|title|caption|ref|list-item|def-item|disp-quote|disp-formula|verse-line|speech|aff|corresp|attrib"
    "|funding-statement|statement|body|back|table-wrap-foot|chem-struct-wrap|def-head|term-head|hr"
)
_FIELDS = re.compile("element-citation|nlm-citation|citation|person-group|name|kwd-group|def-item|institution-wrap")
_UNREAD = re.compile("object-id|institution-id|journal-meta|processing-meta|permissions|index-term")
_NOTES = ("bibr", "fn", "table-fn", "aff", "author-notes", "corresp")
_NUMERALS = {"order": "1", "alpha-lower": "a", "alpha-upper": "A", "roman-lower": "i", "roman-upper": "I"}
_NOT_OF_A_NAME = ("contrib-group", "xref", "fn", "aff", "address", "email", "author-comment", "bio", "role", "strike")
_NOT_PUBLICATION = re.compile("received|accepted|rev-|corrected|retracted|update|release")
_FRONT = ("aff", "author-notes", "abstract", "trans-abstract", "kwd-group")


def is_jats(root: Element) -> bool:
    return root.tag == "article" and any(root.find(part) is not None for part in ("front", "body/sec", "body/p"))


def read_jats(articles: list[Element], tick: Callable[[], None]) -> Document:
    """The first article gives the title, authors, year and DOI."""
    reader = _Reader()
    for article in articles:
        markup.strike(article, lambda element: element.tag == "strike")
        walk(article, reader.visit, tick)
    reader.flow.end()
    meta = next(articles[0].iterfind("front/article-meta"), Element("article-meta"))
    return Builder(reader.flow.blocks).document(
        title=reader.title,
        authors=_authors(meta),
        year=_year(meta),
        doi=find_doi(text_of(meta.find("article-id[@pub-id-type='doi']"))),
    )


def _year(meta: Element) -> int | None:
    """Of the first publication, on paper or online."""
    dates = [date for date in meta.iterfind("pub-date") if not _NOT_PUBLICATION.search(" ".join(date.attrib.values()))]
    texts = (
        text_of(date.find("year")) or date.get("iso-8601-date") or " ".join(date.itertext())
        for date in dates or meta.findall("pub-date") or meta.findall("pub-history/event/pub-date")
    )
    return min(filter(None, map(find_year, texts)), default=None)


def _authors(meta: Element) -> list[str]:
    names = []
    for group in meta.iterfind("contrib-group"):
        for author in group.iterfind("contrib"):
            editing = "editor" in f"{group.get('content-type')} {text_of(author.find('role'))[:20]}".lower()
            if author.get("contrib-type", "editor" if editing else "author").lower() in ("author", "authors", "aut"):
                names.append(_name(author))
    return list(filter(None, names))


def _name(author: Element) -> str:
    """A group's name is read without its members."""
    for path in ("collab", "collab-name", "collab-alternatives/collab", "collab-wrap/collab-name"):
        if (group := author.find(path)) is not None:
            parts = ("".join(p.itertext()) * (p.tag not in _NOT_OF_A_NAME) + (p.tail or "") for p in group)
            return " ".join(((group.text or "") + "".join(parts)).split())
    written = next((name for name in author.iter() if name.tag in ("name", "string-name")), author)
    if (written.text or "").strip():
        return text_of(written)
    order = ("surname", "given-names") if written.get("name-style") == "eastern" else ("given-names", "surname")
    return " ".join(filter(None, (text_of(written.find(part)) for part in (*order, "suffix"))))


def _is_citation(element: Element) -> bool:
    if element.tag == "sup" and len(element) and not (element.text or "").strip():
        element = element[0]
    return element.tag == "xref" and element.get("ref-type", "bibr") in _NOTES


class _Reader:
    def __init__(self) -> None:
        self.flow = Flow()
        self.title = ""
        self._level = 0
        self._counts: dict[str | None, int] = {}  # the last number of each list, by its id
        self._floating = 0

    def visit(self, element: Element) -> Visit:
        tag, flow = element.tag, self.flow
        if _UNREAD.fullmatch(tag):
            return
        if tag == "body" and not self._level:  # its first paragraphs often have no title, and are not the abstract
            flow.put(Heading("Main text", 1, written=False))
        if tag in ("article-meta", "front-stub"):
            yield from self._front(element)
        elif tag in _SECTIONS and not self._floating:
            yield from self._section(element)
        elif tag in _FLOATS:
            self._floating += 1
            with flow.nested() as blocks:
                yield from markup.children(element, flow)
            self._floating -= 1
            flow.after(blocks)
        elif tag == "label":
            with flow.nested() as blocks:
                yield from markup.children(element, flow)
            if flow.last().strip():
                flow.add(f" {flatten(blocks)} ")
            else:
                flow.end()
                flow.marker = flatten(blocks) + " "
        elif tag in ("graphic", "media", "table", "array") and flow.marker:
            flow.put(flow.marker)
            flow.marker = ""
            yield element
        elif tag in ("table", "array"):
            yield from markup.table(element, flow)
        elif tag == "list":
            yield from self._list(element)
        elif _is_citation(element) and ("ref-type" in element.attrib or tag == "sup" or flow.last().isdigit()):
            yield from markup.citation(element, flow)
        elif tag == "xref":
            flow.add(" " * (flow.last().isdigit() and (element.text or "")[:1].isdigit()))
            yield from markup.children(element, flow)
        elif tag in ("alternatives", "citation-alternatives", "name-alternatives"):
            yield from sorted(element, key=lambda form: (not text_of(form), form.tag == "tex-math"))[:1]
        elif tag == "tex-math":
            flow.equation(text_of(element).rpartition(r"\begin{document}")[2].removesuffix(r"\end{document}"))
        elif tag in ("preformat", "code"):
            flow.put(Code("".join(element.itertext())))
        elif tag == "break":
            flow.add("\n")
        elif _FIELDS.fullmatch(tag):
            yield from self._fields(element)
        elif _BLOCKS.fullmatch(tag):
            yield from markup.block(element, flow)
            if tag in ("ref", "disp-formula") and flow.marker:
                flow.put(flow.marker)
                flow.marker = ""
        else:
            yield from markup.inline(element, flow)

    def _front(self, meta: Element) -> Visit:
        for title in meta.findall("title-group/article-title") + meta.findall("title-group/subtitle"):
            with self.flow.nested() as blocks:
                yield title
            self.title = self.title or re.sub(r"(?:\[\w{1,2}\]|[*†‡])$", "", flatten(blocks[:1]))
            self.flow.put(Heading(flatten(blocks), self._level + 1) if title.tag != "subtitle" else flatten(blocks))
        self.flow.put(", ".join(_authors(meta)))
        yield from meta.iterfind("contrib-group//aff")
        yield from meta.iterfind("funding-group/funding-statement")
        yield from (part for part in meta if part.tag in _FRONT)

    def _section(self, element: Element) -> Visit:
        heading = [child for child in element if child.tag in ("label", "title")]
        with self.flow.nested() as blocks:
            for part in heading:
                yield from markup.block(part, self.flow)
        title = flatten(blocks) or _SECTIONS[element.tag]
        if title:
            self.flow.put(Heading(title, self._level + 1, element.tag == "ref-list", written=bool(blocks)))
        self._level += bool(title)
        yield from (child for child in element if child not in heading)
        self._level -= bool(title)
        self.flow.end()

    def _list(self, element: Element) -> Visit:
        form = _NUMERALS.get(element.get("list-type", ""))
        number = self._counts.get(element.get("continued-from", ""), 0)
        for child in element:
            self.flow.end()
            number += child.tag == "list-item"
            if form and child.tag == "list-item" and child.find("label") is None:
                self.flow.marker = f"{element.get('prefix-word', '')} {numeral(number, form)}. ".lstrip()
            yield from markup.block(child, self.flow) if child.tag != "label" else [child]
            self.flow.marker *= child.tag == "label"
        self._counts[element.get("id")] = number

    def _fields(self, element: Element) -> Visit:
        """Fields come with no punctuation between them, and a volume must not run into its pages."""
        separator = " " if element.tag == "name" else ", "
        self.flow.add((element.text or "").lstrip())
        for index, child in enumerate(element, 1):
            yield child
            tail = " ".join((child.tail or "").split("\n"))
            self.flow.add(tail if tail.strip() else separator * (index < len(element) and self.flow.last() != ""))
        if element.tag == "kwd-group":
            self.flow.end()
