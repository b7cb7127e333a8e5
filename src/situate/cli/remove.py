from argparse import ArgumentParser, Namespace

from situate.cli import terminal
from situate.library import Library


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="files, folders or ids; the files themselves stay")


def run(args: Namespace) -> int:
    removed = Library(args.index).remove(args.paths)
    terminal.report(args.json, {"removed": removed}, f"{removed} removed")
    return 0
