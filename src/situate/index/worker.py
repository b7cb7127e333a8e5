"""The program of a parser's process: paths come in on stdin, and documents go out on a private copy of stdout.

It is run as a file, not by `multiprocessing`, which would run the caller's script again.
"""

import importlib
import json
import os
import pickle
import queue
import signal
import sys
import threading
import time
from typing import Any, BinaryIO

READY = b"situate parser "
TICK, DOCUMENT, DONE, UNREADABLE, MEMORY = range(5)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends this process
    sys.path[:] = json.loads(sys.argv[1])
    importlib.import_module("situate.formats")

    sys.stdout.flush()
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    replies.write(b"\n%s%d\n" % (READY, os.getpid()))
    replies.flush()

    jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    while True:
        path, limits = jobs.get()
        _parse(path, limits, replies)


def _listen(requests: BinaryIO, jobs: "queue.SimpleQueue[Any]") -> None:
    """The pipe closes when the parent dies, and then even a parser that hangs must go."""
    try:
        while True:
            jobs.put(pickle.load(requests))
    finally:
        os._exit(0)


def _parse(path: Any, limits: Any, replies: BinaryIO) -> None:
    from situate import formats
    from situate.errors import SituateError

    ticked = time.monotonic()

    def send(kind: int, value: Any = None) -> None:
        pickle.dump((kind, value), replies)
        replies.flush()

    def tick() -> None:
        nonlocal ticked
        if (now := time.monotonic()) - ticked > 0.1:
            ticked = now
            send(TICK)

    try:
        for document in formats.read(path, limits, tick):
            send(DOCUMENT, document)
        send(DONE)
    except SituateError as error:
        send(UNREADABLE, str(error))
    except MemoryError:
        send(MEMORY)


if __name__ == "__main__":
    main()
