import os
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from situate.cli import terminal
from situate.library import Library
from situate.library.reading import places
from situate.records import Document


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("doc", metavar="DOC", help="a file, which is indexed if need be, or a document's id")
    parser.add_argument("--toc", action="store_true", help="list the places that a bookmark can name")
    parser.add_argument("--until", metavar="PLACE", help="stop at this place")


def run(args: Namespace) -> int:
    library = Library(args.index)
    if os.path.isfile(args.doc):  # noqa: PTH113  (an id may be no valid path)
        library.documents(paths=args.doc)  # which reads it, as `search` would
    document = library.show(args.doc, until=args.until, whole=args.toc)
    for gap in document.gaps:
        terminal.note(f"warning: page {gap.page}: {gap.reason}" if gap.page else f"warning: {gap.reason}")
    if args.toc:
        _contents(document, args.json)
    elif args.json:
        terminal.emit({"doc": document.id, "text": document.text, "pages": [asdict(page) for page in document.pages]})
    else:
        print(terminal.inert(document.text) if sys.stdout.isatty() else document.text)
    return 0


def _contents(document: Document, as_json: bool) -> None:
    found = places(document, document)
    if as_json:
        sections = [heading._asdict() | {"place": place} for heading, place in found]
        terminal.emit({"doc": document.id, "sections": sections, "pages": [asdict(page) for page in document.pages]})
        return
    for heading, place in found:
        indent = "  " * (len(heading.path) - 1)
        title = f"  ({heading.path[-1]})" if place.startswith("char:") else ""
        print(terminal.inert(f"{heading.start / max(len(document.text), 1):4.0%}  {indent}{place}{title}"))
    print(f"page:1 to page:{len(document.pages)}; " * bool(document.pages) + f"char:0 to char:{len(document.text)}")
