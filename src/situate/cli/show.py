import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from situate.cli import terminal
from situate.library import Library
from situate.records import Document
from situate.search.places import headings


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("doc", metavar="DOC", help="a file's path, or a document's id")
    parser.add_argument("--toc", action="store_true", help="list the places that a bookmark can name")
    parser.add_argument("--until", metavar="PLACE", help="stop at this place")


def run(args: Namespace) -> int:
    document = Library(args.index).show(args.doc, until=args.until, whole=args.toc)
    for gap in document.gaps:
        terminal.note(f"warning: {gap.reason}")
    if args.toc:
        _contents(document, args.json)
    elif args.json:
        terminal.emit({"doc": document.id, "text": document.text, "pages": [asdict(page) for page in document.pages]})
    else:
        print(terminal.inert(document.text) if sys.stdout.isatty() else document.text)
    return 0


def _contents(document: Document, as_json: bool) -> None:
    found = headings(document)
    if as_json:
        sections = [{"path": heading.path, "start": heading.start, "end": heading.end} for heading in found]
        terminal.emit({"doc": document.id, "sections": sections, "pages": [asdict(page) for page in document.pages]})
        return
    for heading in found:
        indent = "  " * (len(heading.path) - 1)
        print(terminal.inert(f'{heading.start / len(document.text):4.0%}  {indent}section:"{heading.path[-1]}"'))
    print(f"page:1 to page:{len(document.pages)}; " * bool(document.pages) + f"char:0 to char:{len(document.text)}")
