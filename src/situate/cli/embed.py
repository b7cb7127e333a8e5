from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np

from situate.cli import terminal
from situate.cli.outputs import Output, add_overwrite
from situate.embeddings import Calibration, Embeddings
from situate.errors import SituateError
from situate.exchange.question_sets import json_object, text_of
from situate.library import Library
from situate.limits import Limits


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE.jsonl", help='one {"text": …} to a line')
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.npy", help="a float32 row for each line")
    add_overwrite(parser)
    parser.add_argument("--model", metavar="NAME", help="another encoder, with the torch extra")
    parser.add_argument("--query", action="store_true", help="the texts are questions, which are never calibrated")
    parser.add_argument(
        "--calibration",
        type=float,
        default=Calibration.strength,
        metavar="STRENGTH",
        help="how far to even out attention, 0 to 1 (%(default)s)",
    )
    parser.add_argument(
        "--basket",
        type=int,
        default=Calibration.basket,
        metavar="TOKENS",
        help="attention is evened out between runs of so many (%(default)s)",
    )
    parser.add_argument("--layers", type=int, metavar="N", help="calibrate the last N layers (half of them)")
    parser.add_argument("--device", default="cpu", help="cuda runs the models on a GPU, with the torch extra")


def run(args: Namespace) -> int:
    calibration, texts = Calibration(args.calibration, args.basket, args.layers), _texts(args.file)
    output = Output(args.out, Library(args.index).file, [args.file], args.overwrite)
    embeddings = Embeddings(args.model, calibration=calibration, device=args.device)
    vectors = embeddings.encode(texts, "query" if args.query else "document")
    with output.replacing() as draft, draft.open("wb") as out:  # given a name, numpy would add its own suffix
        np.save(out, vectors)
    rows, width = vectors.shape
    record = {"out": str(args.out), "vectors": rows, "dimensions": width}
    terminal.report(args.json, record, f"{args.out}: {rows:,} by {width}")
    return 0


def _texts(file: Path) -> list[str]:
    """Row n is line n, so no line may be left out, not even a blank one."""
    limits = Limits.from_environment()
    if (megabytes := file.stat().st_size / 2**20) > limits.file_mb:
        raise SituateError(limits.refusal("file_mb", f"{file} is {megabytes:,.0f} MB"))
    if not (content := text_of(file).rstrip()):
        raise SituateError(f'{file} is empty: write one {{"text": …}} to a line')
    texts = []
    for number, line in enumerate(content.split("\n"), 1):
        record = json_object(line, strict=False) or {}
        if not isinstance(record.get("text"), str):
            raise SituateError(f'{file}, line {number}: no "text" string in a JSON object: write {{"text": …}} there')
        texts.append(record["text"])
    return texts
