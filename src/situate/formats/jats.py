"""JATS, the XML of journal articles, as PubMed Central and publishers give it."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

from situate.formats import markup
from situate.formats.builder import Builder, find_doi, find_year
from situate.formats.flow import Code, Flow, Heading, flatten, write
from situate.formats.tree import Visit, text_of, walk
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
    "p|title|caption|ref|list|list-item|def-item|disp-quote|disp-formula|verse-line|speech|aff|corresp|attrib"
    "|funding-statement|statement|body|back|table-wrap-foot"
)
_FIELDS = re.compile("element-citation|nlm-citation|citation|person-group|name|kwd-group|def-item|institution-wrap")
_UNREAD = re.compile("object-id|institution-id|journal-meta|processing-meta|permissions")
_FRONT = ("aff", "author-notes", "abstract", "trans-abstract", "kwd-group")


def is_jats(root: Element) -> bool:
    return root.tag == "article" and any(root.find(part) is not None for part in ("front", "body/sec"))


def read_jats(articles: list[Element], tick: Callable[[], None]) -> Document:
    """The first article gives the title, authors, year and DOI."""
    reader = _Reader()
    for article in articles:
        walk(article, reader.visit, tick)
    reader.flow.end()
    builder = Builder()
    write(reader.flow.blocks, builder)
    meta = next(articles[0].iterfind("front/article-meta"), Element("article-meta"))
    years = [find_year(text_of(date.find("year"))) for date in meta.iterfind("pub-date")]
    return builder.document(
        title=text_of(meta.find("title-group/article-title")),
        authors=_authors(meta),
        year=min(filter(None, years), default=None),
        doi=find_doi(text_of(meta.find("article-id[@pub-id-type='doi']"))),
    )


def _authors(meta: Element) -> list[str]:
    names = []
    for author in meta.iterfind("contrib-group/contrib"):
        if author.get("contrib-type", "author") == "author":
            person = " ".join(text_of(author.find(f".//{part}")) for part in ("given-names", "surname")).strip()
            names.append(author.findtext("collab", "").strip() or person or text_of(author.find("string-name")))
    return list(filter(None, names))


class _Reader:
    def __init__(self) -> None:
        self.flow = Flow()
        self._level = 0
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
        elif tag in ("graphic", "media", "table") and flow.marker:
            flow.put(flow.marker)
            flow.marker = ""
            yield element
        elif tag == "table":
            yield from markup.table(element, flow)
        elif tag in ("alternatives", "citation-alternatives", "name-alternatives"):
            yield from sorted(element, key=lambda form: (not text_of(form), form.tag == "tex-math"))[:1]
        elif tag == "tex-math":
            flow.add(text_of(element).rpartition(r"\begin{document}")[2].removesuffix(r"\end{document}"))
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
