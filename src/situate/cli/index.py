from argparse import ArgumentParser, Namespace

from situate.cli import terminal
from situate.library import Library
from situate.records import Changes


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="files and folders; with none, all that were indexed before"
    )
    parser.add_argument("--exclude", action="append", metavar="GLOB", help="leave out what matches; may be repeated")
    parser.add_argument("--model", metavar="NAME", help="another encoder, with the torch extra")
    parser.add_argument("--adapter", metavar="FILE", help="an adapter from `situate train`, or none, or default")
    parser.add_argument("--passage-size", type=int, metavar="CHARACTERS", help="the longest passage (500)")
    parser.add_argument(
        "--calibration", type=float, metavar="STRENGTH", help="for long passages and whole documents (0.5)"
    )
    parser.add_argument("--device", default="cpu", help="cuda embeds on a GPU, with the torch extra")


def run(args: Namespace) -> int:
    options = {name: getattr(args, name) for name in ("exclude", "model", "adapter", "passage_size", "calibration")}
    _report(Library(args.index, device=args.device).index(args.paths, **options), args.json)
    return 0


def _report(changes: Changes, as_json: bool) -> None:
    if as_json:
        terminal.emit(changes.to_dict())
        return
    for skip in changes.skipped:
        terminal.note(f"skipped {skip.doc}: {skip.reason}")
    print(f"{changes.added} added, {changes.updated} updated, {changes.removed} removed, {changes.unchanged} unchanged")
