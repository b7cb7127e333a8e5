"""Parse and embed on a Dask cluster. Its workers run the code that a local run does, and only we write the index."""

import logging
import tempfile
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from situate import formats
from situate.errors import SituateError, UnreadableError
from situate.index import parsers
from situate.index.settings import Settings
from situate.limits import Limits
from situate.models import roles
from situate.models.window import Window
from situate.paths import native
from situate.records import Document

log = logging.getLogger("situate")

AHEAD = 2  # tasks for each of the cluster's threads
CONNECTING = 5  # seconds
PATIENCE = 60  # seconds for which the cluster may have no worker


def joined(address: str | None, device: str) -> AbstractContextManager["Cluster | None"]:
    return nullcontext() if address is None else closing(Cluster(address, device))


class Cluster:
    """Workers need no shared disk: a task carries its bytes, and so can be run again when its worker dies."""

    def __init__(self, address: str, device: str) -> None:
        try:
            from distributed import Client
        except ModuleNotFoundError:
            raise SituateError("--scheduler needs Dask: install situate with its `cluster` extra") from None
        self._address, self._device = address, device
        try:
            self._client = Client(address, timeout=CONNECTING, set_as_default=False)
        except (OSError, ValueError) as error:
            raise SituateError(
                f"no Dask scheduler answers at {address}: start one with `dask scheduler`, and give its address"
            ) from error

    def close(self) -> None:
        self._client.close()

    def parse(
        self, paths: Iterable[str], limits: Limits, width: int, waiting: Callable[[], None]
    ) -> Generator[tuple[str, Iterator[Document]], None, None]:
        """As `parsers.parse`. A file that cannot be sent is left to a local parser, which gives the reason."""

        def task(path: str) -> tuple[Any, ...] | None:
            file = Path(native(path))
            with suppress(OSError):
                if file.is_file() and file.stat().st_size <= limits.file_mb * 2**20:
                    return formats.suffix(file), file.read_bytes(), formats.version(formats.kind(file) or ""), limits
            return None

        for path, parsed in self.map(_parse, paths, task, waiting):
            if parsed is None:
                yield from parsers.parse([path], limits, 1, waiting)
            else:
                yield path, _replayed(*parsed)

    def embed(self, batches: Iterable[list[Window]], settings: Settings, encoder: str) -> Iterator[list[np.ndarray]]:
        made = self.map(_embed, batches, lambda windows: (windows, settings, self._device, encoder))
        return (vectors for _, vectors in made)

    def map(
        self,
        work: Callable[..., Any],
        items: Iterable[Any],
        arguments: Callable[[Any], tuple[Any, ...] | None],
        waiting: Callable[[], None] = lambda: None,
    ) -> Iterator[tuple[Any, Any]]:
        """Each item in order, with its result; None for one with no arguments."""
        pending: deque[tuple[Any, Any]] = deque()
        ahead = AHEAD * max(self._threads(), 1)
        for item in items:
            given = arguments(item)  # bound here, or Dask would take any text in them for the name of another task
            pending.append((item, given and self._client.submit(partial(work, *given), pure=False)))
            if len(pending) > ahead:
                yield self._result(*pending.popleft(), waiting)
        while pending:
            yield self._result(*pending.popleft(), waiting)

    def _result(self, item: Any, future: Any, waiting: Callable[[], None]) -> tuple[Any, Any]:
        idle = 0
        while future:
            try:
                return item, future.result(timeout=1)
            except TimeoutError:
                waiting()
                idle = 0 if self._threads() else idle + 1
            except SituateError:
                raise
            except Exception as error:  # a worker's own errors come back as they were raised
                raise self._failure(f"a task failed with {type(error).__name__}: {str(error)[:200]}") from error
            if idle == 3:
                log.warning("waiting for a worker to join %s", self._address)
            if idle > PATIENCE:
                raise self._failure("it has no worker")
        return item, None

    def _threads(self) -> int:
        try:
            return sum(self._client.nthreads().values())
        except Exception as error:  # a closed client raises nothing narrower
            raise self._failure("its scheduler is gone") from error

    def _failure(self, cause: str) -> SituateError:
        return SituateError(
            f"the cluster at {self._address} stopped ({cause}): start workers that have this release of situate, and "
            "run the command again; what was finished is kept"
        )


def _parse(suffix: str, data: bytes, version: str, limits: Limits) -> tuple[list[Document], UnreadableError | None]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, f"document{suffix}")
        if formats.version(formats.kind(file) or "") != version:
            raise SituateError(f"a worker reads {suffix} files otherwise: give it this release, with the same extras")
        file.write_bytes(data)
        return parsers.parse_one(str(file), limits)


def _replayed(documents: list[Document], error: UnreadableError | None) -> Iterator[Document]:
    yield from documents
    if error:
        raise error


def _embed(windows: list[Window], settings: Settings, device: str, fingerprint: str) -> list[np.ndarray]:
    encoder = roles.encoder(settings.model, settings.adapter, device)
    if encoder.fingerprint != fingerprint:
        raise SituateError("a worker has another encoder: give it this release of situate, and the same adapter file")
    return list(encoder.passages(windows, settings.passage_calibration)) if windows else []
