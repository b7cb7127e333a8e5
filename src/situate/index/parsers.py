"""Run parsers in processes of their own, so that one that crashes, hangs or eats memory costs only its file."""

import atexit
import json
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from situate.errors import SituateError, UnreadableError
from situate.index import worker
from situate.limits import Limits
from situate.paths import native
from situate.records import Document

POLL = 0.05  # seconds between looks at a parser's time and memory
AHEAD = 256  # documents that a parser may be ahead of the writer
REST = 10.0  # seconds for which an idle parser waits for more work
_ENDED = -1


class StoppedError(UnreadableError):
    """A parser passed its limit of time or memory, and would do so again."""


class Parser:
    """One process, which reads one file at a time."""

    def __init__(self) -> None:
        self.surroundings = _surroundings()
        self.busy = False
        self._replies: queue.Queue[tuple[int, Any]] = queue.Queue(AHEAD)
        self._closed = threading.Event()
        self._limits = Limits()
        self._pid: int | None = None  # on Windows, not that of the launcher that we start
        self._working = False
        self._quiet = 0.0  # counted in polls, so that a laptop's sleep is no hang
        self._verdict: SituateError | None = None
        command = [sys.executable, "-P", worker.__file__, json.dumps([os.fspath(path) for path in sys.path])]
        try:
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT)
        except OSError as error:
            raise _cannot_start(error.strerror or str(error)) from error
        for watch in (self._listen, self._guard):
            threading.Thread(target=watch, daemon=True).start()

    @property
    def is_sound(self) -> bool:
        return not (self.busy or self._verdict or self._closed.is_set()) and self._process.poll() is None

    def start(self, path: str, limits: Limits) -> None:
        self._limits, self._quiet = limits, 0.0
        self.busy = self._working = True
        assert self._process.stdin
        with suppress(OSError):  # it has died, as `documents` will say
            pickle.dump((Path(native(path)), limits), self._process.stdin)
            self._process.stdin.flush()

    def documents(self, waiting: Callable[[], None]) -> Iterator[Document]:
        """Those of the file that was started. `waiting` is called now and then while none comes."""
        while True:
            try:
                kind, value = self._replies.get(timeout=0.25)
            except queue.Empty:
                waiting()
                continue
            if kind == worker.DOCUMENT:
                yield value
            elif kind == worker.MEMORY:
                raise self._out_of_memory()
            elif kind == _ENDED:
                raise self._verdict or UnreadableError("its parser crashed: save or fetch it again, or convert it")
            else:
                self.busy = False
                if kind == worker.UNREADABLE:
                    raise UnreadableError(value)
                return

    def close(self) -> None:
        self._closed.set()
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as replies:
            said = b"it ended at once"
            for line in replies:
                if line.startswith(worker.READY):
                    self._quiet, self._pid = 0.0, int(line.removeprefix(worker.READY))
                    break
                said = line.strip() or said
            else:
                self._verdict = self._verdict or _cannot_start(said.decode(errors="replace"))
            with suppress(Exception):  # a pickle that is cut short raises every kind
                while True:
                    kind, value = pickle.load(replies)
                    self._quiet = 0.0
                    self._working = kind in (worker.TICK, worker.DOCUMENT)
                    if kind != worker.TICK:
                        self._pass_on(kind, value)
        self._pass_on(_ENDED, None)

    def _pass_on(self, kind: int, value: Any) -> None:
        while not self._closed.is_set():
            with suppress(queue.Full):
                return self._replies.put((kind, value), timeout=POLL)
            self._quiet = 0.0  # it is the writer that is slow

    def _guard(self) -> None:
        while not self._closed.wait(POLL) and not self._verdict:
            if not self._working:
                continue
            self._quiet += POLL
            if not self._pid:
                self._verdict = _cannot_start("it does not answer") if self._quiet > 120 else self._verdict
            elif self._quiet > self._limits.parse_seconds:
                what = f"its parser made no progress for over {self._limits.parse_seconds} seconds"
                self._verdict = StoppedError(self._limits.refusal("parse_seconds", what))
            elif self._megabytes() > self._limits.parse_memory_mb:
                self._verdict = self._out_of_memory()
            if self._verdict:
                self._process.kill()

    def _megabytes(self) -> float:
        import psutil

        with suppress(psutil.Error):
            return psutil.Process(self._pid).memory_info().rss / 2**20
        return 0

    def _out_of_memory(self) -> StoppedError:
        what = f"its parser needs over {self._limits.parse_memory_mb:,} MB of memory"
        return StoppedError(self._limits.refusal("parse_memory_mb", what))


class _Rest:
    """Keeps one idle parser for a while, since starting one costs more than reading most files."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: tuple[Parser, threading.Timer] | None = None

    def take(self) -> Parser:
        parser = self._swap(None)
        if parser and parser.surroundings == _surroundings() and parser.is_sound:
            return parser
        if parser:
            parser.close()
        return Parser()

    def keep(self, parser: Parser | None = None) -> None:
        """Ends the one that was kept before."""
        if former := self._swap(parser):
            former.close()

    def _swap(self, parser: Parser | None) -> Parser | None:
        with self._lock:
            former, self._idle = self._idle, None
            if parser:
                timer = threading.Timer(REST, self.keep)
                timer.daemon = True
                timer.start()
                self._idle = parser, timer
        if former:
            former[1].cancel()
        return former[0] if former else None


_rest = _Rest()
atexit.register(_rest.keep)
if hasattr(os, "register_at_fork"):  # the parent's parser is not the child's to use
    os.register_at_fork(after_in_child=_rest.__init__)  # type: ignore[misc]


def parse(
    paths: Iterable[str], limits: Limits, width: int, waiting: Callable[[], None]
) -> Generator[tuple[str, Iterator[Document]], None, None]:
    """Each file in order, with its documents as they come. Up to `width` files are read at once."""
    started: deque[tuple[str, Parser]] = deque()
    free: list[Parser] = []
    remaining = iter(paths)
    try:
        while True:
            while len(started) < width and (path := next(remaining, None)):
                started.append((path, free.pop() if free else _rest.take()))
                started[-1][1].start(path, limits)
            if not started:
                return
            path, parser = started[0]
            yield path, parser.documents(waiting)
            started.popleft()
            if parser.is_sound:
                free.append(parser)
            else:
                parser.close()
    finally:
        for _, parser in started:
            parser.close()
        for parser in free:
            _rest.keep(parser)


def parse_one(path: str, limits: Limits) -> tuple[list[Document], UnreadableError | None]:
    """A file's documents, and the fault that ended them, if any."""
    documents: list[Document] = []
    with closing(parse([path], limits, 1, lambda: None)) as parsed:
        try:
            for _, found in parsed:
                documents += found
        except UnreadableError as error:
            return documents, error
    return documents, None


def _surroundings() -> tuple[Any, ...]:
    """What decides which code a parser runs."""
    return sys.executable, list(sys.path), {name: text for name, text in os.environ.items() if "PYTHON" in name}


def _cannot_start(cause: str) -> SituateError:
    return SituateError(
        f"cannot start a parser with {sys.executable} ({cause}): check the installation and free memory"
    )
