from argparse import ArgumentParser, Namespace

from situate.cli import questions, terminal
from situate.library import WEAK, Library


def arguments(parser: ArgumentParser) -> None:
    questions.arguments(parser)
    parser.add_argument("-k", type=int, metavar="N", help="how many hits (10; with --each and no --json, 1)")
    parser.add_argument("--fast", action="store_true", help="skip the reranker")
    parser.add_argument("--documents", action="store_true", help="rank whole documents, each with its best passage")
    parser.add_argument(
        "--explain", action="store_true", help="show what terms, vector, context and reranker each gave"
    )


def run(args: Namespace) -> int:
    library = Library(args.index, reranker=args.reranker, device=args.device)
    k = args.k if args.k is not None else 1 if args.each and not args.json else 10
    found = False
    for question, scope, label in questions.jobs(args, library):
        hits = library.search(question.text, k, fast=args.fast, documents=args.documents, explain=args.explain, **scope)
        good = bool(hits) and hits[0].score >= WEAK
        found |= good
        if args.json:
            terminal.emit(label | hits.to_dict())
            continue
        from situate.cli import display

        if args.queries:
            print(terminal.inert(f"{question.id}: {question.text}\n"))
        if hits.warnings:
            display.print_warnings(hits.warnings)
            print()
        if not good:
            where = f" in {display.short(label['doc'])}" if args.each else ""
            print(f"Nothing{where} matches well. The closest passages:\n" if hits else f"Nothing{where} to search.\n")
        display.print_hits(question.text, hits if good or args.k else hits[:3])
    if args.json and not (found or args.queries):
        terminal.note("nothing matches well")
    return 0 if found or args.queries else 1
