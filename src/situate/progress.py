"""Progress bars on stderr. They are off unless an interface turns them on, so a library call prints nothing."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Advance = Callable[[float], None]
Display = Callable[[str, float | None], AbstractContextManager[Advance]]

_display: ContextVar[Display | None] = ContextVar("display", default=None)


@contextmanager
def shown_by(display: Display) -> Iterator[None]:
    """Report the progress of all work in this thread to `display`, which is given each task's name and size."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)


@contextmanager
def bar(task: str, total: float | None = None) -> Iterator[Advance]:
    """Gives a function to call with each amount of work done. It may be called from any thread."""
    if display := _display.get():
        with display(task, total) as advance:
            yield advance
    else:
        yield lambda amount: None
