from argparse import ArgumentParser, Namespace
from datetime import date

from situate.answer.answering import Asking
from situate.cli import questions, terminal
from situate.library import Library


def arguments(parser: ArgumentParser) -> None:
    questions.arguments(parser)
    parser.add_argument("-k", type=int, default=Asking.k, metavar="N", help="citations, at most (%(default)s)")
    parser.add_argument(
        "--choice", action="append", default=[], metavar="TEXT", help="repeated: the answer is one of these, or none"
    )
    parser.add_argument(
        "--passages", type=int, default=Asking.passages, metavar="N", help="how many to read, up to 100 (%(default)s)"
    )
    parser.add_argument("--threshold", type=float, metavar="P", help="decline below this confidence, from 0 to 1")
    parser.add_argument(
        "--today", type=date.fromisoformat, metavar="YYYY-MM-DD", help='the day that "last month" counts from'
    )
    parser.add_argument("--reader", metavar="MODEL", help="another T5 model, or an adapter file")


def run(args: Namespace) -> int:
    library = Library(args.index, reranker=args.reranker, reader=args.reader, device=args.device)
    answered = False
    for question, scope, label in questions.jobs(args, library):
        options = {"choices": question.choices or args.choice, "today": question.today or args.today}
        answer = library.ask(
            question.text, args.k, passages=args.passages, threshold=args.threshold, **options, **scope
        )
        answered |= answer.status == "answered"
        if args.json:
            terminal.emit(label | answer.to_dict())
            continue
        from situate.cli import display

        if label:
            print(
                terminal.inert(
                    " ".join([display.short(label.get("doc", "")), question.text * bool(args.queries)]).strip()
                )
            )
        display.print_answer(question.text, answer)
    return 0 if answered or args.queries else 1
