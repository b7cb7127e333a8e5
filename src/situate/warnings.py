"""What the asker should know of a result. Any stage may `warn`, and whoever makes the result gathers the warnings."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

log = logging.getLogger("situate")

_gathering: ContextVar[list[str] | None] = ContextVar("gathering", default=None)


def warn(*messages: str) -> None:
    """Where no result is being made, they go to the log."""
    said = _gathering.get()
    for message in messages:
        if said is None:
            log.warning("%s", message)
        elif message not in said:
            said.append(message)


@contextmanager
def gathered() -> Iterator[list[str]]:
    """The warnings of this thread, each once. If the work fails there is no result to hold them, and they pass on."""
    said: list[str] = []
    token, failed = _gathering.set(said), True
    try:
        yield said
        failed = False
    finally:
        _gathering.reset(token)
        if failed:
            warn(*said)


def log_too(message: str) -> None:
    """For a program that watches the log. The mark lets one that shows the result leave this out."""
    log.warning("%s", message, extra={"on_result": True})
