import os
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from situate.cli import choosing, conversation, model_options, questions, terminal
from situate.cli.outputs import Output, add_overwrite
from situate.exchange import spreadsheet
from situate.exchange.question_sets import Question
from situate.library import Library
from situate.records import Answer


def arguments(parser: ArgumentParser) -> None:
    parser.epilog = "With no QUESTION, in a terminal, it starts a conversation."
    questions.arguments(parser)
    parser.add_argument("-k", type=int, metavar="N", help="citations, at most")
    parser.add_argument(
        "--choice", action="append", default=[], metavar="TEXT", help="repeated: the answer is one of these, or none"
    )
    parser.add_argument("--passages", type=int, metavar="N", help="how many to read at most, up to 100")
    parser.add_argument("--threshold", type=float, metavar="P", help="decline below this confidence, from 0 to 1")
    parser.add_argument(
        "--today", type=date.fromisoformat, metavar="YYYY-MM-DD", help='the day that "last month" counts from'
    )
    model_options.for_answering(parser)
    parser.add_argument("--program", metavar="TEXT", help="run this program, as a computed answer gives it")
    parser.add_argument(
        "--assume",
        action="append",
        default=[],
        metavar="OPTION",
        help="settle what a table does not show, as in day-first; it is remembered",
    )
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="write a table, as .csv or .xlsx; a run that was stopped resumes"
    )
    add_overwrite(parser)


def run(args: Namespace) -> int:
    if args.program and not args.queries and (not args.words or os.path.exists(args.words[0])):  # noqa: PTH110
        args.words.insert(0, "program")  # it needs no question, so the first word is a path
    library = Library(args.index, **model_options.chosen(args))
    if conversation.is_wanted(args):
        return _converse(args, library)
    statuses = _tabulate(args, library) if args.out else _ask_all(args, library)
    return 0 if "answered" in statuses or args.queries else 1


def _ask_all(args: Namespace, library: Library) -> Counter[str]:
    statuses, alone = Counter[str](), not (args.json or args.queries or args.each)
    for question, scope, label in questions.jobs(args, library):
        ask = partial(_answer, library, question.text, scope | _options(args, question), alone)
        answer = choosing.settled(ask(), ask) if alone and choosing.is_watched() else ask()
        statuses[answer.status] += 1
        _print(args, question.text, label, answer)
    return statuses


def _tabulate(args: Namespace, library: Library) -> Counter[str]:
    format = spreadsheet.format_of(args.out)
    output = Output(args.out, library.file, [args.queries], args.overwrite)
    table = library.table(unfinished := output.file.with_name(f".{output.file.name}.review"))
    for question, scope, label in questions.jobs(args, library):
        if label.get("doc") != str(output.file):  # an earlier table, in the folder that is asked
            _print(args, question.text, label, table.ask(question.text, **scope | _options(args, question)))
    output.write(
        library.sheet(sorted(table.cells, key=lambda cell: cell[0] or "") if args.each else table.cells, format)
    )
    unfinished.unlink(missing_ok=True)
    statuses = Counter[str](answer.status for _, _, answer in table.cells)
    counts = "".join(f", {count:,} {status}" for status, count in statuses.most_common())
    terminal.note(f"wrote {args.out}{counts}" + f" ({table.resumed:,} from an earlier run)" * bool(table.resumed))
    return statuses


def _converse(args: Namespace, library: Library) -> int:
    questions.check_not_empty(library, args.words)
    scope = {"paths": args.words, "where": args.where, "until": args.until, "wait": args.wait}

    def answer(text: str, history: list[str]) -> None:
        ask = partial(_answer, library, text, scope | _options(args, Question("", text, history=tuple(history))), True)
        _print(args, text, {}, choosing.settled(ask(), ask))

    return conversation.hold(answer)


def _options(args: Namespace, question: Question) -> dict[str, Any]:
    return {name: getattr(args, name) for name in ("k", "passages", "threshold", "program")} | {
        "choices": question.choices or args.choice,
        "today": question.today or args.today,
        "assume": question.fields.get("assume") or args.assume,
        "history": question.history,
    }


def _answer(library: Library, question: str, options: dict[str, Any], watched: bool, **chosen: Any) -> Answer:
    if not (watched and sys.stderr.isatty()):
        return library.ask(question, each=False, **options | chosen)
    from situate.cli.meanwhile import evidence_shown

    with evidence_shown() as show:
        return library.ask(question, each=False, on_evidence=show, **options | chosen)


def _print(args: Namespace, question: str, label: dict[str, str], answer: Answer) -> None:
    if args.json:
        return terminal.emit(label | answer.to_dict())
    from situate.cli import display

    name = " ".join([display.short(label.get("doc", "")), question * bool(args.queries)]).strip()
    if args.out:
        print(terminal.inert(" ".join(f"{name or question}: {answer.answer or answer.status}".split())))
        return
    if label:
        print(terminal.inert(name))
    display.print_answer(question, answer, which_reader=bool(args.llm or model_options.remembered()))
