"""Give a vector to every passage that lacks one."""

from collections.abc import Callable, Iterator
from itertools import islice

from situate.indexing.analysis import Layout
from situate.indexing.settings import Settings
from situate.models.encoder import Embedder
from situate.models.window import Window
from situate.progress import bar
from situate.store.writer import Writer

BATCH = 256  # passages between commits: a few seconds' work


def embed_missing(index: Writer, encoder: Embedder, settings: Settings, wanted: Callable[[str], bool]) -> None:
    """Embed the documents whose path is `wanted`. A run that is stopped goes on from its last commit."""
    name, layout = encoder.fingerprint, Layout.of(settings, encoder)
    documents = [(id, title, count) for id, path, title, count in index.unembedded(name) if wanted(path)]
    if not documents:
        return

    def missing() -> Iterator[tuple[bytes, Window]]:
        for id, title, count in documents:
            keys = index.missing_vectors(id, name)
            advance(count - len(keys))
            if keys:
                windows = layout.windows(title, index.passages(id))
                yield from ((key, windows[number]) for number, key in sorted(keys.items()))

    with bar("Embedding", sum(count for _, _, count in documents)) as advance:
        queue = missing()
        while taken := list(islice(queue, BATCH)):
            batch = dict(taken)
            vectors = []
            for vector in encoder.passages(list(batch.values()), settings.passage_calibration):
                vectors.append(vector)
                advance(len(taken) / len(batch))
            for key, vector in zip(batch, vectors, strict=True):
                index.put_vector(key, name, vector)
            index.commit()
    for id, _, _ in documents:
        index.mark_embedded(id, name)
    index.commit()
