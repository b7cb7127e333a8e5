"""What `search` and `ask` share: their options, and the questions and scopes that those stand for."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from situate.cli import model_options, terminal
from situate.errors import SituateError
from situate.exchange.question_sets import Question, read_questions
from situate.library import Library
from situate.progress import bar


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "words", nargs="*", metavar="QUESTION [PATH...]", help="PATHs are indexed if need be, and limit the search"
    )
    parser.add_argument(
        "--queries", type=Path, metavar="FILE", help="JSON Lines of {_id, text, scope?}, in place of QUESTION"
    )
    parser.add_argument("--each", action="store_true", help="give a result for every document in scope")
    parser.add_argument(
        "--where",
        action="append",
        default=[],
        metavar="CONDITION",
        help="year>=2020, author=smith, title=…, type=pdf, path=…",
    )
    parser.add_argument(
        "--until", metavar="PLACE", help='read no further than page:120, section:"Chapter 9", 40%% or char:52000'
    )
    parser.add_argument("--wait", action="store_true", help="embed all of a new file first, as --queries and --each do")
    model_options.for_ranking(parser)


def asked(args: Namespace) -> tuple[list[Question], list[str]]:
    """The questions, and the paths."""
    if not args.queries:
        if not args.words or not args.words[0].strip():
            raise SituateError("the question is empty: type it in quotes, or give --queries FILE")
        return [Question("", args.words[0])], args.words[1:]
    if not (questions := read_questions(args.queries)):
        raise SituateError(f'{args.queries} holds no question: write one {{"_id": …, "text": …}} to a line')
    return questions, args.words


def check_not_empty(library: Library, paths: list[str]) -> None:
    if not paths and not library.documents():
        raise SituateError(
            f"the index {library.file} is empty: name files after the question, or run `situate index PATH`"
        )


def jobs(args: Namespace, library: Library) -> Iterator[tuple[Question, dict[str, Any], dict[str, str]]]:
    """Each question with the scope to put it in, and the fields that name its result."""
    questions, paths = asked(args)
    check_not_empty(library, paths)
    scope = {"paths": paths, "where": args.where, "until": args.until}
    entries = library.each(**scope) if args.each else []
    if args.each and not entries:
        terminal.note("warning: no document is in scope: check the paths and --where")
    docs = {entry.doc for entry, _ in entries}
    for name in sorted({question.scope for question in questions if question.scope} - docs) if entries else ():
        terminal.note(f"warning: the questions with the scope {name} are not asked: give a `doc` that is in scope")
    total = len(questions) * (len(entries) if args.each else 1)
    with nullcontext(lambda _: None) if total == 1 or sys.stdout.isatty() else bar("Asking", total) as advance:
        for question in questions:
            label = {"_id": question.id} if args.queries else {}
            if not args.each:
                yield question, scope | {"doc": question.scope, "wait": args.wait or bool(args.queries)}, label
                advance(1)
            for entry, within in entries:
                if question.scope in (None, entry.doc):
                    yield question, within | {"paths": entry.path or ()}, label | {"doc": entry.doc}
                advance(1)
