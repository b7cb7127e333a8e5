"""What a terminal shows while a question is being answered. It is gone when the answer comes."""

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
def evidence_shown() -> Iterator[Callable[[Sequence[Hit]], None]]:
    live = Live(console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False)

    def show(hits: Sequence[Hit]) -> None:
        text = Text("Found so far:\n", "dim")
        for hit in hits[:SHOWN]:
            marked = [hit.text[mark.start - hit.start : mark.end - hit.start] for mark in hit.highlights]
            words = inert(" ".join(" ".join(marked).split()))
            text.append(f"{short(hit.doc)}: ", "cyan").append(f"{words[:LONGEST]}\n")
        live.start()
        live.update(text, refresh=True)  # a progress bar may take its last line, which is empty

    try:
        yield show
    finally:
        live.stop()
