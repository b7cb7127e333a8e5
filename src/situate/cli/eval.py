from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from situate.cli import terminal
from situate.cli.outputs import Output, add_overwrite
from situate.evaluate import files, jury, plot
from situate.evaluate.experiment import Experiment
from situate.evaluate.retrieval import BUDGET
from situate.evaluate.settings import MODES, Setting
from situate.evaluate.summary import BY_POSITION, MEASURES, Summary
from situate.library import Library

SIGNIFICANT = 0.05


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a BEIR folder, or a file of questions in one")
    parser.add_argument(
        "--compare",
        nargs="+",
        action="extend",
        metavar="SETTING",
        help=f"{', '.join(MODES)}; each may go on as in fast,adapter=none,passage_size=300",
    )
    parser.add_argument("--sample", type=int, metavar="N", help="only N questions, the same ones every time")
    parser.add_argument(
        "--budget", type=int, default=BUDGET, metavar="CHARACTERS", help="the returned text that counts (%(default)s)"
    )
    parser.add_argument("--faithfulness", action="store_true", help="test whether the score rests on the highlights")
    parser.add_argument(
        "--jury", action="append", default=[], metavar="JUROR", help=f"repeated: {jury.FORM}; results are sent there"
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="write TREC runs, and each question's result")
    parser.add_argument("--plot", type=Path, metavar="FILE.png", help="draw quality by position, with the eval extra")
    add_overwrite(parser)
    parser.add_argument("--device", default="cpu", help="cuda runs the models on a GPU, with the torch extra")


def run(args: Namespace) -> int:
    settings = [Setting.parse(text) for text in args.compare or ["default"]]
    jurors, index = [jury.Juror(text) for text in args.jury], Path(args.index) if args.index else None
    if args.out:
        args.out.mkdir(parents=True, exist_ok=True)
    if args.plot:
        plot.check(args.plot)
    names = [files.name(number, setting.name) for number, setting in enumerate(settings, 1)]
    results = [args.out / f"{name}{suffix}" for name in names for suffix in files.SUFFIXES] if args.out else []
    own_index, written = Library(args.index).file, filter(None, [*results, args.plot])
    outputs = {file: Output(file, own_index, [args.folder], args.overwrite) for file in written}
    experiment = Experiment(args.folder, args.sample, args.budget, args.faithfulness, jurors, index, args.device)
    summaries = []
    for name, (summary, outcomes) in zip(names, experiment.compare(settings), strict=True):
        summaries.append(summary)
        for suffix, content in files.contents(name, outcomes).items() if args.out else ():
            outputs[args.out / f"{name}{suffix}"].write(content)
        if args.json:
            terminal.emit(asdict(summary))
    if not args.json:
        _print(summaries)
    if args.plot:
        with outputs[args.plot].replacing() as draft:
            plot.draw(draft, summaries)
    return 0


def _print(summaries: Sequence[Summary]) -> None:
    """A column for each setting. One with a long name is headed by its number, and named below."""
    heads = [s.setting if len(s.setting) <= 12 else f"({number})" for number, s in enumerate(summaries, 1)]
    rows = [["", *(f"{head} " for head in heads)], *_rows(summaries)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for label, *cells in rows:
        line = label.ljust(widths[0]) + "".join(c.rjust(w + 2) for c, w in zip(cells, widths[1:], strict=True))
        print(terminal.inert(line.rstrip()))
    notes = [f"{head} {s.setting}" for head, s in zip(heads, summaries, strict=True) if head != s.setting]
    if len(summaries) > 1:
        notes.append(f"* differs from the first in its row (paired randomisation test, p < {SIGNIFICANT})")
    if notes:
        print("", *map(terminal.inert, notes), sep="\n")


def _rows(summaries: Sequence[Summary]) -> Iterator[list[str]]:
    yield ["questions", *(f"{summary.questions} " for summary in summaries)]
    for measure in MEASURES:
        if any(measure in summary.measures for summary in summaries):
            cells = (_cell(measure, s.measures.get(measure), s.p.get(measure, 1)) for s in summaries)
            yield [measure, *cells]
    for measure in BY_POSITION:
        figures = [summary.by_position.get(measure, {}) for summary in summaries]
        for name in max(figures, key=len):
            yield [f"{measure}: {name.replace('_', ' ')}", *(_cell(name, own.get(name)) for own in figures)]


def _cell(name: str, value: float | None, p: float = 1) -> str:
    if value is None:
        return "- "
    return f"{value:.{2 if name in ('jury', 'psi') else 1}f}{'*' if p < SIGNIFICANT else ' '}"
