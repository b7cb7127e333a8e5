"""Give a vector to every passage that lacks one. The model runs outside the writer's lock."""

import time
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import tee

import numpy as np

from situate.index.analysis import Cutting
from situate.index.cluster import Cluster
from situate.index.database import Store
from situate.index.settings import Settings
from situate.index.snapshot import Within
from situate.models.encoder import Embedder
from situate.models.window import Window
from situate.progress import Advance, bar

BATCH = 128  # passages between commits: a few seconds' work
SECONDS = 1.0  # of looking for them, at most, before what was found is committed

Chosen = Mapping[int, set[int]]  # the numbers of some passages, by their document's id


def embed_missing(
    store: Store,
    encoder: Embedder,
    settings: Settings,
    within: Within,
    chosen: Chosen | None = None,
    cluster: Cluster | None = None,
    renew: bool = False,
) -> None:
    """A run that is stopped goes on from its last commit. With `renew`, a stand-in's vectors are replaced too."""
    name = encoder.fingerprint
    stand_ins = settings.stand_ins(name)
    enough = (name,) if renew else (name, *stand_ins)
    with store.reading() as index:
        documents = index.unembedded(within, *enough)
    if chosen:
        documents = [(id, title, len(chosen[id])) for id, title, _ in documents if id in chosen]
    if not documents:
        return
    with bar("Embedding", sum(count for _, _, count in documents)) as advance:
        due, ahead = tee(batches(store, deque(documents), enough, Cutting.of(settings, encoder), chosen, advance))
        windows = (list(batch.values()) for batch, _ in ahead)
        results: Iterable[Iterable[np.ndarray]]
        if cluster:
            results = cluster.embed(windows, settings, name)
        else:
            results = (encoder.passages(some, settings.passage_calibration) if some else () for some in windows)
        for (batch, finished), made in zip(due, results, strict=True):
            vectors = {}
            for key, vector in zip(batch, made, strict=True):
                vectors[key] = vector
                advance(1)
            with store.writing() as index:
                if Settings.of(index) != settings:  # whoever changed them embeds everything
                    return
                index.put_vectors(vectors, name, *stand_ins)
                index.mark_embedded(whole := {id for id in finished if not index.missing_vectors(id, name)}, name)
                for id in set(finished) - whole if stand_ins else ():
                    if not index.missing_vectors(id, name, *stand_ins):
                        index.mark_embedded([id], stand_ins[0])


def batches(
    store: Store,
    documents: deque[tuple[int, str, int]],
    encoders: tuple[str, ...],
    cutting: Cutting,
    chosen: Chosen | None = None,
    advance: Advance = lambda amount: None,
) -> Iterator[tuple[dict[bytes, Window], list[int]]]:
    """Windows by their keys, and the documents that they complete."""
    waiting: deque[tuple[bytes, Window]] = deque()
    done: set[bytes] = set()  # of the document that is under way
    id = 0
    while documents or waiting:
        batch: dict[bytes, Window] = {}
        finished: list[int] = []
        deadline = time.monotonic() + SECONDS
        with store.reading() as index:
            while (documents or waiting) and len(batch) < BATCH and (not finished or time.monotonic() < deadline):
                if waiting:
                    key, window = waiting.popleft()
                    if key in batch or key in done:
                        advance(1)
                    else:
                        batch[key] = window
                    done.add(key)
                else:
                    id, title, count = documents.popleft()
                    missing, done = index.missing_vectors(id, *encoders), set()
                    keys = {number: missing[number] for number in chosen[id] & missing.keys()} if chosen else missing
                    windows = cutting.windows(title, index.passages(id)) if keys else []
                    waiting += ((key, windows[number]) for number, key in sorted(keys.items()))
                    advance(count - len(keys))
                if not waiting:
                    finished.append(id)
        yield batch, finished
