"""Progress bars on stderr. They are off unless an interface turns them on, so a library call prints nothing."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")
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


@dataclass(eq=False)
class Task:
    task: str
    done: float
    total: float | None


def watched(running: list[Task], step: Advance) -> AbstractContextManager[None]:
    """Keep this thread's tasks in `running`, the innermost last. `step` hears of each advance, and may raise."""

    @contextmanager
    def display(name: str, total: float | None) -> Iterator[Advance]:
        def advance(amount: float) -> None:
            step(amount)
            task.done += amount

        running.append(task := Task(name, 0, total))
        try:
            yield advance
        finally:
            running.remove(task)

    return shown_by(display)


@contextmanager
def bar(task: str, total: float | None = None) -> Iterator[Advance]:
    """Gives a function to call with each amount of work done. It may be called from any thread."""
    if display := _display.get():
        with display(task, total) as advance:
            yield advance
    else:
        yield lambda amount: None


def stepwise(task: str, items: Sequence[T]) -> Generator[T, None, None]:
    """Each item is a step, after which an interface may end the work."""
    with bar(task, len(items)) as advance:
        for item in items:
            yield item
            advance(1)
