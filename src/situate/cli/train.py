from argparse import ArgumentParser, Namespace
from pathlib import Path

from situate.cli import terminal
from situate.cli.outputs import Output, add_overwrite
from situate.errors import SituateError
from situate.library import Library
from situate.train.recipes import DEFAULTS, train

USE = {"situated": "index --adapter", "evidence": "search --reranker", "reader": "ask --reader"}


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "These options are experimental. A run that is stopped resumes when the same command is given again."
    )
    parser.add_argument("recipe", choices=DEFAULTS, help="for the encoder, the reranker or the reader")
    parser.add_argument(
        "data", nargs="+", type=Path, metavar="DATA", help="BEIR folders, or files of questions or notes"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.safetensors", help="the adapter to write")
    add_overwrite(parser)
    parser.add_argument("--encoder", action="store_true", help="evidence: train the encoder, not the reranker")
    parser.add_argument("--loss", choices=["softmax", "margin"], help="the papers use the margin (softmax)")
    parser.add_argument("--negatives", choices=["ranked", "subjective"], help="the passages to train against (ranked)")
    parser.add_argument(
        "--alignment", type=float, metavar="WEIGHT", help="of the loss that draws attention to evidence"
    )
    parser.add_argument("--reach", type=int, metavar="N", help="situated: passages of context on each side")
    parser.add_argument("--against", type=int, metavar="N", help="evidence, reader: near misses for each question")
    parser.add_argument("--device", help="evidence, reader: cuda trains on a GPU")
    parser.add_argument("--questions", type=int, metavar="N", help="evidence, reader: from each set, at most")
    parser.add_argument("--start", type=Path, metavar="FILE.safetensors", help="go on from this adapter")
    parser.add_argument("--epochs", type=int, metavar="N", help="passes over the data")
    parser.add_argument("--seed", type=int, metavar="N", help="of the order and the first weights")


def run(args: Namespace) -> int:
    if args.encoder and args.recipe != "evidence":
        raise SituateError("--encoder belongs to `train evidence`: leave it out")
    names = ("loss", "negatives", "alignment", "reach", "against", "questions", "epochs", "seed", "device")
    given = {name: getattr(args, name) for name in names if getattr(args, name) is not None}
    output = Output(args.out, Library(args.index).file, args.data, args.overwrite)
    checks = train(args.recipe, args.data, args.out.expanduser(), args.encoder, args.start, **given)  # writes by rename
    output.sign()
    if args.json:
        terminal.emit({"adapter": str(args.out), "held_out": checks})
        return 0
    print(f"On held-out documents: {checks[0]:.3f} before, {checks[-1]:.3f} after.")
    print(f"Use it with `situate {USE['situated' if args.encoder else args.recipe]} {args.out}`.")
    return 0
