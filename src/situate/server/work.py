"""Slow work runs on a few threads, off the event loop, and tells how far it has come."""

import asyncio
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from anyio import CancelScope, CapacityLimiter, to_thread
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from situate import progress

T = TypeVar("T")

STOPPING = "the server is stopping: start it again; what was finished is kept"
ASKING_THREADS = 4  # each model call uses every core already: more threads would only take memory


@dataclass
class Task(progress.Task):
    """A step that is running. `docs` are the documents that are being added, if any."""

    docs: list[str]


class Work:
    """Questions and changes have their own threads, so that neither waits for the other."""

    def __init__(self) -> None:
        self._asking, self._changing = CapacityLimiter(ASKING_THREADS), CapacityLimiter(1)
        self._jobs: dict[threading.Event, tuple[list[str], list[progress.Task]]] = {}
        self.stopping = False

    async def ask(self, request: Request, job: Callable[[], T]) -> T:
        """If the client leaves, the job is not started, or ends at its next step."""
        gone = threading.Event()
        with CancelScope() as waiting:

            async def watch() -> None:
                while (await request.receive())["type"] != "http.disconnect":
                    pass
                gone.set()
                waiting.cancel()

            watcher = asyncio.create_task(watch())
            try:
                return await to_thread.run_sync(self._watched, job, [], gone, limiter=self._asking)
            finally:
                watcher.cancel()
        raise ClientDisconnect

    async def change(self, job: Callable[[], T], docs: list[str]) -> T:
        """It is finished even if the client leaves: whoever uploads a book may close the tab."""
        return await to_thread.run_sync(self._watched, job, docs, threading.Event(), limiter=self._changing)

    def tasks(self) -> list[Task]:
        return [Task(**vars(task), docs=docs) for docs, running in [*self._jobs.values()] for task in [*running]]

    def stop(self) -> None:
        """End each job at its next step. The index keeps what was committed."""
        self.stopping = True

    def _watched(self, job: Callable[[], T], docs: list[str], gone: threading.Event) -> T:
        self._check(gone)
        self._jobs[gone] = docs, (running := list[progress.Task]())
        try:
            with progress.watched(running, lambda _: self._check(gone)):
                return job()
        finally:
            del self._jobs[gone]

    def _check(self, gone: threading.Event) -> None:
        if gone.is_set():
            raise ClientDisconnect
        if self.stopping:
            raise HTTPException(503, STOPPING)
