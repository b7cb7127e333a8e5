import time
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from contextlib import suppress
from dataclasses import replace

from situate.cli import terminal
from situate.display.wording import IF_UNREAD, unread_in_words
from situate.errors import SituateError
from situate.library import Library
from situate.records import Changes

PAUSE = 1.0  # seconds between looks, at least


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="files and folders; with none, all that were indexed before"
    )
    parser.add_argument("--watch", action="store_true", help="go on, and keep the index current until Ctrl-C")
    parser.add_argument(
        "--exclude", action="append", metavar="GLOB", help="leave out what matches, from now on; may be repeated"
    )
    parser.add_argument(
        "--images", action=BooleanOptionalAction, help="read the pictures in these folders by OCR, from now on"
    )
    parser.add_argument("--model", metavar="NAME", help="another encoder, with the torch extra")
    parser.add_argument("--adapter", metavar="FILE", help="an adapter from `situate train`, or none, or default")
    parser.add_argument("--passage-size", type=int, metavar="CHARACTERS", help="the longest passage (500)")
    parser.add_argument(
        "--calibration", type=float, metavar="STRENGTH", help="for long passages and whole documents (0.5)"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="parse and embed on this Dask cluster")
    parser.add_argument("--device", default="cpu", help="cuda runs the models on a GPU, with the torch extra")


def run(args: Namespace) -> int:
    options = {name: getattr(args, name) for name in ("exclude", "model", "adapter", "passage_size", "calibration")}
    library = Library(args.index, device=args.device)
    if not args.paths and not library.file.exists():
        raise SituateError(f"there is no index at {library.file} yet: name the files or folders to index")
    changes = library.index(args.paths, scheduler=args.scheduler, images=args.images, **options)
    _report(changes, args.json)
    if args.watch:
        terminal.note("watching for changes; Ctrl-C stops")
        with suppress(KeyboardInterrupt):
            _watch(library, args, changes)
    return 0


def _watch(library: Library, args: Namespace, last: Changes) -> None:
    """Polls, since file events are lost on network drives. A large folder is looked at less often."""
    pause, fault = PAUSE, None
    while True:
        time.sleep(pause)
        started = time.monotonic()
        try:
            changes = library.index(args.paths, retry=False, scheduler=args.scheduler)
        except SituateError as error:
            if str(error) != fault:
                terminal.note(f"warning: {error}")
            pause, fault = 5 * PAUSE, str(error)
            continue
        told = set(last.skipped)
        news = replace(changes, skipped=tuple(skip for skip in changes.skipped if skip not in told))
        news = replace(news, unread=tuple(kind for kind in changes.unread if kind not in last.unread))
        if news.added or news.updated or news.removed or news.skipped or news.unread:
            _report(news, args.json)
        else:
            pause = min(max(PAUSE, 20 * (time.monotonic() - started)), 30 * PAUSE)
        last, fault = changes, None


def _report(changes: Changes, as_json: bool) -> None:
    if as_json:
        terminal.emit(changes.to_dict())
        return
    for skip in changes.skipped:
        terminal.note(f"skipped {skip.doc}: {skip.reason}")
    for phrase in unread_in_words(changes.unread):
        terminal.note(f"not read: {phrase}")
    if changes.unread:
        terminal.note(IF_UNREAD)
    counts = (f"{getattr(changes, name)} {name}" for name in ("added", "updated", "removed", "unchanged"))
    print(", ".join(counts), flush=True)
