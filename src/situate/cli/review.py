from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from situate.cli import model_options, terminal
from situate.cli.outputs import Output, add_overwrite
from situate.exchange import spreadsheet
from situate.library import Library
from situate.review import (
    MARKS,
    Review,
    read_checks,
    read_columns,
    template,
    templates,
)

SHOWN = 5  # of the cells that are most in doubt


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the review, which is created or brought up to date")
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="files, folders, RIS or BibTeX: a row for each document"
    )
    parser.add_argument(
        "--queries", type=Path, metavar="FILE", help="columns: JSON Lines of {_id, text, type?, choices?}"
    )
    parser.add_argument("--template", metavar="NAME", help=f"columns: {', '.join(templates())}")
    parser.add_argument(
        "--check", type=Path, metavar="FILE", help="checks: JSON Lines of {doc, column, answer, quote?}"
    )
    parser.add_argument(
        "--restore", action="store_true", help="bring back rows, columns and checks that were taken out or changed"
    )
    parser.add_argument("--merge", type=Path, metavar="FILE", help="bring in the checks of a colleague's copy")
    parser.add_argument("--out", type=Path, metavar="FILE", help="write the table, as .csv or .xlsx")
    add_overwrite(parser)
    parser.add_argument("--semicolons", action="store_true", help="write CSV with semicolons and decimal commas")
    parser.add_argument("--redo", action="store_true", help="answer all unchecked cells anew, as with another model")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="read and fill on this Dask cluster")
    model_options.for_ranking(parser)
    model_options.for_answering(parser)


def run(args: Namespace) -> int:
    models = model_options.chosen(args)
    library = Library(args.index, **models)
    inputs = [file for file in (args.file, args.queries, args.check, args.merge) if file]
    asked = read_columns(args.queries) if args.queries else []
    shipped = template(args.template) if args.template else []
    verdicts = read_checks(args.check) if args.check else []
    format = spreadsheet.format_of(args.out) if args.out else ""
    output = Output(args.out, library.file, inputs, args.overwrite) if args.out else None

    review = library.review(args.file)
    review.apply_form(shipped, asked, args.restore)
    review.add(args.paths, without=[*inputs, *filter(None, [args.out])], scheduler=args.scheduler, restore=args.restore)
    review.check_all(verdicts, restore=args.restore)
    if args.merge:
        terminal.note(f"new checks from {args.merge}: {review.merge(args.merge):,}")
    filled = review.fill(redo=args.redo, scheduler=args.scheduler)
    for row in (row for row in review.rows() if row.missing):
        terminal.note(
            f"warning: {row.name} is gone, and its cells are kept: put it back, or give its new place as a PATH"
        )
    if output:
        output.write(review.export(format, semicolons=args.semicolons))
        terminal.note(f"wrote {args.out}")
    if args.json:
        for cell in review.cells():
            terminal.emit(cell.to_dict())
    else:
        _print(review, args.file, filled)
    return 0


def _print(review: Review, file: Path, filled: int) -> None:
    table = review.table()
    counts, names = table["counts"], {row["id"]: row["name"] for row in table["rows"]}
    statuses = Counter(cell.status.replace("_", " ") for cell in table["cells"] if not cell.checked)
    marks = [(mark, counts[mark]) for mark in MARKS if counts[mark]]
    said = "".join(f", {count:,} {name}" for name, count in [*statuses.most_common(), *marks])
    sides = {"row": len(names), "column": len(table["columns"])}
    size = " by ".join(f"{count:,} {side}{'s' * (count != 1)}" for side, count in sides.items())
    print(terminal.one_line(f"{file}: {size}{said}; {filled:,} filled now"))
    if not counts["cells"]:
        print("Add rows with PATHs, and columns with --queries FILE or --template NAME.")
    elif queue := review.queue()[:SHOWN]:
        print(terminal.one_line(f"Check these first, with `situate serve --review {file}`:"))
        for cell in queue:
            said = " ".join((cell.text or cell.status.replace("_", " ")).split())
            print(terminal.one_line(f"  {names[cell.row]}, {cell.column}: {said[:70]}{'…' * (len(said) > 70)}"))
