import os
from argparse import ArgumentParser, Namespace

from situate.cli import terminal
from situate.display.wording import PLACES
from situate.errors import SituateError
from situate.library import Library


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("doc", metavar="DOC", help="a file's path, or a document's id")
    parser.add_argument(
        "place", nargs="?", metavar="PLACE", help=f"{PLACES}; or next, for one chapter on".replace("%", "%%")
    )
    parser.add_argument("--clear", action="store_true", help="remove the bookmark")


def run(args: Namespace) -> int:
    if bool(args.place) == args.clear:
        raise SituateError(f"give either --clear or a place: {PLACES}")
    library = Library(args.index)
    if args.place and os.path.isfile(args.doc):  # noqa: PTH113  (an id may be no valid path)
        library.documents(paths=args.doc)  # so that it can be set before the first question
    place = library.bookmark(args.doc, args.place)
    said = f"Nothing past {place} will be shown or read." if place else "The bookmark is cleared."
    terminal.report(args.json, {"doc": args.doc, "place": place}, said)
    return 0
