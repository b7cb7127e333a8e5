"""Fill a review in the background, and tell how far that has come."""

import threading
import time
from typing import Any

from situate import progress
from situate.errors import SituateError
from situate.review import Review
from situate.server.work import STOPPING, Work

MEMORY = 0.95  # of the pace, from one cell to the next


class _Stopped(Exception):
    pass


class Filler:
    def __init__(self, review: Review, work: Work) -> None:
        self.review, self._work = review, work
        self._lock = threading.Lock()
        self._wanted = self._running = False
        self._tasks: list[progress.Task] = []
        self._error: str | None = None
        self._seconds = self._cells = 0.0  # each a fading sum
        self._last = 0.0  # when the last cell was done

    def wake(self) -> None:
        """Returns at once. A thread runs for as long as anything is due."""
        with self._lock:
            self._wanted, self._error = True, None
            if not self._running:
                self._running = True
                threading.Thread(target=self._run, name="filler").start()

    def state(self, due: int) -> dict[str, Any]:
        left = round(due * self._seconds / self._cells) if self._running and self._cells else None
        task = next((own.task for own in self._tasks[-1:]), None)
        return {"filling": self._running, "task": task, "seconds_left": left, "error": self._error}

    def _run(self) -> None:
        while True:
            with self._lock:
                self._running, self._wanted = self._wanted, False
                if not self._running:
                    return
            try:
                self._last = time.monotonic()
                with progress.watched(self._tasks, self._step):
                    self.review.fill()
            except (_Stopped, SituateError, OSError) as error:
                self._error = str(error)
            except Exception:
                self._running, self._error = False, "filling failed: the server's log has the cause"
                if threading.main_thread().is_alive():  # else Python is ending, and refuses new threads
                    raise
                return

    def _step(self, cells: float) -> None:
        if self._work.stopping or not threading.main_thread().is_alive():
            raise _Stopped(STOPPING)
        if self._tasks[-1].task == "Filling":
            self._seconds = MEMORY * self._seconds + (now := time.monotonic()) - self._last
            self._cells, self._last = MEMORY * self._cells + cells, now
