"""`situate ask` with no question, in a terminal: each question may follow from those before it."""

import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from situate.cli import terminal
from situate.errors import SituateError


def is_wanted(args: Namespace) -> bool:
    """Where every word names a file or a folder, none is a question."""
    alone = not (args.queries or args.json or args.out or args.each or args.program)
    with suppress(OSError):  # a question may be too long for a file's name
        return alone and sys.stdin.isatty() and all(word and Path(word).expanduser().exists() for word in args.words)
    return False


def hold(answer: Callable[[str, list[str]], None]) -> int:
    """`answer` takes a question and those before it."""
    with suppress(ImportError):  # Windows edits lines without it
        import readline  # noqa: F401
    terminal.note("Ask away. An empty line starts a new subject, and Ctrl-D ends.")
    history: list[str] = []
    while True:
        try:
            question = input("? ").strip()
        except EOFError:
            print()
            return 0
        if not question:
            history.clear()
            continue
        try:
            answer(question, history)
        except SituateError as error:
            terminal.note(f"error: {error}")
        else:
            history.append(question)
