from argparse import ArgumentParser, Namespace

from situate.cli import terminal
from situate.display.wording import unread_in_words
from situate.library import Library
from situate.records import Unread


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--list", action="store_true", help="list the documents")


def run(args: Namespace) -> int:
    library = Library(args.index)
    if args.list:
        for entry in library.documents():
            if args.json:
                terminal.emit(entry.to_dict())
            else:
                print(*map(terminal.one_line, (entry.doc, entry.type, str(entry.year or ""), entry.title)), sep="\t")
        return 0
    status = library.status()
    waiting = f", {status['unembedded']:,} not embedded yet" if status["unembedded"] else ""
    if status["outdated"]:
        waiting += f", {status['outdated']:,} with an earlier release's vectors: `situate index` renews them"
    lines = [
        ("index", status["index"]),
        ("holds", f"{status['documents']:,} documents, {status['passages']:,} passages{waiting}"),
        ("encoder", "{model}, adapter {adapter}, passages of {passage_size}".format(**status["settings"])),
        *(("follows", root) for root in status["roots"]),
        *(("excludes", f"{root}: {', '.join(globs)}") for root, globs in status["excluded"].items()),
        *(("bookmark", f"{doc}: {place}") for doc, place in status["bookmarks"].items()),
        *(("skipped", _skip(**skip)) for skip in status["skipped"]),
        *(("not read", phrase) for phrase in unread_in_words([Unread(**kind) for kind in status["unread"]])),
    ]
    terminal.report(args.json, status, *(f"{name:<10}{value}" for name, value in lines))
    return 0


def _skip(doc: str, page: int | None, reason: str) -> str:
    return f"{doc}: page {page}: {reason}" if page else f"{doc}: {reason}"
