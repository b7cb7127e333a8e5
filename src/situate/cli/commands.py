"""Find the command, run it, and put any error on one line."""

import argparse
import logging
import os
import sys
from importlib import import_module
from typing import NoReturn

from situate import progress
from situate.cli import terminal
from situate.errors import SituateError

# Each command's module has `arguments(parser)` and `run(args)`. Only the one that is called is imported.
COMMANDS = {
    "index": "add files and folders, or bring them up to date",
    "search": "find the passages that answer a question",
    "ask": "answer a question, with citations",
    "review": "fill a table of documents by questions, which learns from your checks",
    "show": "print a document's text as it is stored",
    "bookmark": "save how far you have read, so that nothing past it is shown",
    "status": "say what the index holds, and what could not be read",
    "remove": "forget files, folders or documents",
    "models": "list the models, or fetch them ahead of time",
    "serve": "serve a page for your browser, and the HTTP API",
    "mcp": "serve the library to an agent, over stdio",
    "embed": "write a vector for each line of a JSON Lines file",
    "eval": "measure settings on a question set (experimental)",
    "train": "train an adapter on your own questions (experimental)",
}


class ArgumentParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SituateError(f"{message}: see `{self.prog} --help`")


def run(argv: list[str]) -> int:
    log = logging.getLogger("situate")
    handler = terminal.Warnings()
    log.addHandler(handler)
    try:
        with progress.shown_by(terminal.progress_bar):
            return _run(argv)
    except SituateError as error:
        terminal.note(f"situate: {error}")
        return 2
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        terminal.note(f"situate: {error.filename or 'the system'}: {error.strerror or error}; mend that, and try again")
        return 2
    finally:
        log.removeHandler(handler)


def _run(argv: list[str]) -> int:
    at = next((at for at, word in enumerate(argv) if word in COMMANDS and argv[max(at - 1, 0)] != "--index"), None)
    if at is None or not (at == 0 or argv[0].startswith("-")):
        _overview().parse_args(argv or ["--help"])
        return 2
    name = argv.pop(at)
    command, parser = import_module(f"situate.cli.{name}"), parser_of(name)
    args = parser.parse_args(argv) if "--" in argv else parser.parse_intermixed_args(argv)
    if name == "mcp":  # its protocol has the real stdout
        return command.run(args)
    with terminal.results_only():
        return command.run(args)


def parser_of(name: str) -> ArgumentParser:
    summary = COMMANDS[name]
    parser = ArgumentParser(f"situate {name}", description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False)
    import_module(f"situate.cli.{name}").arguments(parser)
    parser.add_argument("--index", metavar="FILE", help="the index; else SITUATE_INDEX, else one in your data folder")
    parser.add_argument("--json", action="store_true", help="print JSON, one result to a line")
    return parser


def _overview() -> ArgumentParser:
    from importlib.metadata import version

    parser = ArgumentParser(prog="situate", description="Find the evidence for a question in long documents.")
    parser.add_argument("--version", action="version", version=f"situate {version('situate')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser
