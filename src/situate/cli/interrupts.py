"""Ctrl-C ends a command with one line, wherever it strikes."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

STOPPED, STATUS = "situate: stopped; what was finished is kept", 130


@contextmanager
def handled() -> Iterator[None]:
    """For a whole process. The first Ctrl-C unwinds the work; any other leaves at once, which the index survives."""
    if (
        threading.current_thread() is not threading.main_thread()
        or signal.getsignal(signal.SIGINT) is not signal.default_int_handler
    ):
        yield
        return
    struck, report = threading.Event(), sys.unraisablehook

    def unwind(*_: object) -> None:
        signal.signal(signal.SIGINT, _leave)
        struck.set()
        raise KeyboardInterrupt

    def swallowed(fault: Any) -> None:  # by a finaliser, after which the work would go on
        (_leave if fault.exc_type is KeyboardInterrupt else report)(fault)

    signal.signal(signal.SIGINT, unwind)
    sys.unraisablehook = swallowed
    try:
        yield
    except BaseException:
        if struck.is_set():  # a library may turn it into an ImportError, or wrap it in a group
            raise KeyboardInterrupt from None
        raise
    finally:
        signal.signal(signal.SIGINT, _leave)


def _leave(*_: object) -> NoReturn:
    os.write(2, b"\x1b[?25h" * os.isatty(2) + f"{STOPPED}\n".encode())  # a progress bar hides the cursor
    os._exit(STATUS)
