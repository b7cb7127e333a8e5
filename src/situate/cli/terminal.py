"""The two streams: results go to stdout; progress, warnings and errors to stderr."""

import io
import json
import logging
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from situate.progress import Advance

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_BREAKS = str.maketrans({"\n": r"\n", "\r": r"\r", "\t": r"\t", "\u2028": r"\u2028", "\u2029": r"\u2029"})


def inert(text: str) -> str:
    """Text with nothing in it that a terminal would obey."""
    return _CONTROLS.sub(" ", text)


def one_line(text: str) -> str:
    """A name or a message on one line, and in one field: its line breaks and tabs are spelt out."""
    return inert(text.translate(_BREAKS))


def note(message: str) -> None:
    print(one_line(message), file=sys.stderr)


def emit(record: Any) -> None:
    print(json.dumps(record), flush=True)


def report(as_json: bool, record: Any, *lines: str) -> None:
    print(json.dumps(record) if as_json else "\n".join(map(one_line, lines)), flush=True)


class Warnings(logging.Handler):
    """Prints each warning once, unless a result shows it."""

    def __init__(self) -> None:
        super().__init__()
        self._seen: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._seen and not hasattr(record, "on_result"):
            self._seen.add(message)
            note(f"warning: {message}")


@contextmanager
def results_only() -> Iterator[None]:
    """While this lasts, what native libraries and child processes print goes to stderr, and `print` to stdout."""
    if sys.stdout is not sys.__stdout__ or not isinstance(sys.stdout, io.TextIOWrapper):
        yield
        return
    sys.stdout.flush()
    with os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace", buffering=1) as results:
        os.dup2(2, 1)
        try:
            with redirect_stdout(results):
                yield
        finally:
            os.dup2(results.fileno(), 1)


@contextmanager
def progress_bar(task: str, total: float | None) -> Iterator[Advance]:
    """A bar with the time left, once a task has taken half a second. In a log, a line every half minute."""
    started = noted = time.monotonic()
    done, shown = 0.0, None

    def advance(amount: float) -> None:
        nonlocal done, noted, shown
        done, now = done + amount, time.monotonic()
        if sys.stderr.isatty() and now - started > 0.5:
            shown = shown or _start_bar(task, total, done)
            shown.update(shown.task_ids[0], completed=done)
        elif now - noted > 30 and total and done:
            noted = now
            note(f"{task}: {done / total:.0%}, {(now - started) * (total - done) / done:.0f} s left")

    try:
        yield advance
    finally:
        if shown:
            shown.stop()


def _start_bar(task: str, total: float | None, done: float) -> Any:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    shown = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    shown.add_task(escape(task), total=total, completed=int(done))
    shown.start()
    return shown
