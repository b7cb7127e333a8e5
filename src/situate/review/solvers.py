"""Where cells are answered: on this machine's cores, or on a Dask cluster. Both run `solve`."""

import hashlib
import tempfile
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import version
from itertools import groupby
from pathlib import Path

from situate.answer.answering import Answerer
from situate.errors import SituateError
from situate.index.cluster import Cluster
from situate.index.database import Store
from situate.index.excerpt import excerpt
from situate.index.indexer import Indexer
from situate.limits import Limits
from situate.models import adapter
from situate.models.chosen import Models
from situate.models.runtime import in_parallel
from situate.review.filling import Job
from situate.review.solving import Solution, solve
from situate.review.sources import Sources
from situate.search.searcher import Searcher
from situate.search.shelves import Shelves

Outcome = Solution | SituateError


def here(sources: Sources, answerer: Answerer, jobs: Iterable[Job]) -> Iterator[tuple[Job, Outcome]]:
    """A cell to a core, so that none idles while another reads."""

    def embedded() -> Iterator[Job]:
        done: set[str] = set()
        for job in jobs:
            if job.row.path and job.row.path not in done:
                sources.indexer.embed([job.row.path])
                done.add(job.row.path)
            yield job

    return in_parallel(lambda job: (job, _outcome(answerer, job)), embedded())


def on_cluster(
    cluster: Cluster, models: Models, sources: Sources, answerer: Answerer, jobs: Iterable[Job]
) -> Iterator[tuple[Job, Outcome]]:
    """A task carries its document's part of the index, so it needs no shared disk, and can be run again elsewhere."""

    def task(group: list[Job]) -> tuple[object, ...] | None:
        try:
            stored = sources.stored(group[0].row)
        except SituateError:  # it is met again below, and named
            return None
        with sources.store.reading() as index:  # a ledger is read from its files, which only we have
            return None if stored.entry.type == "beancount" else (excerpt(index, stored.id), group, models, _release())

    groups = (list(group) for _, group in groupby(jobs, lambda job: job.row.id))
    for group, outcomes in cluster.map(_work, groups, task):
        yield from zip(group, outcomes, strict=True) if outcomes else here(sources, answerer, group)


def _work(index: bytes, jobs: list[Job], models: Models, release: list[str]) -> list[Outcome]:
    if release != _release():
        raise SituateError("a worker has another release of situate: give it this one")
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "index.sqlite")).write_bytes(index)
        store, shelves = Store(file), Shelves(file, models.device)
        searcher = Searcher(store, shelves, Indexer(store, Limits.from_environment(), shelves.encoder))
        answerer = Answerer(searcher, *models)
        return [_outcome(answerer, job) for job in jobs]


def _outcome(answerer: Answerer, job: Job) -> Outcome:
    try:
        return solve(answerer, job.row, job.column, job.examples)
    except SituateError as error:
        return error


@cache
def _release() -> list[str]:
    adapters = sorted(adapter.SHIPPED.glob("*.safetensors"))
    return [version("situate"), *(hashlib.sha256(file.read_bytes()).hexdigest() for file in adapters)]
