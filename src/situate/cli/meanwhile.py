"""What a terminal shows while the user's language model writes. It is gone when the answer comes."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.live import Live
from rich.text import Text

from situate.cli.display import short
from situate.cli.terminal import inert
from situate.records import Hit

SHOWN, LONGEST = 3, 300  # passages, and characters of each


@contextmanager
def evidence_shown(model: str) -> Iterator[Callable[[Sequence[Hit]], None]]:
    live = Live(console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False)

    def show(hits: Sequence[Hit]) -> None:
        text = Text(inert(f"{model} is reading:"), "dim")
        for hit in hits[:SHOWN]:
            marked = [hit.text[mark.start - hit.start : mark.end - hit.start] for mark in hit.highlights]
            text.append(f"\n{short(hit.doc)}: ", "cyan").append(inert(" ".join(" ".join(marked).split())[:LONGEST]))
        if sys.stderr.isatty():
            live.start()
            live.update(text, refresh=True)

    try:
        yield show
    finally:
        live.stop()
