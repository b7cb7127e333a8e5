"""A warm `search --fast` on a million passages, beside a float32 numpy scan.

    python -m benchmarks.million BEIR_FOLDER INDEX BIG_INDEX

The passages are GENERATED, 100 to a document. Words are drawn by their frequency in the folder's corpus. Vectors are
drawn from a Gaussian with the mean and covariance of its real ones, and a document's share a third of their variance.
The questions are the folder's, through the real encoder. BIG_INDEX is built if it is not there, and takes 2 GB.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from statistics import fmean, median

import numpy as np

from benchmarks import commands
from benchmarks.engines import timed
from situate import Library
from situate.exchange.question_sets import read_set
from situate.index.analysis import Cutting
from situate.index.database import Store
from situate.index.settings import Settings
from situate.index.writer import Analysed
from situate.models import roles
from situate.records import Document, Passage
from situate.search import shelf
from situate.text.terms import terms

DOCUMENTS, PASSAGES, WORDS = 10_000, 100, 20


def real_vectors(file):
    with Store(file).reading() as index:
        blocks = index.rows_of({s.id: s.entry.passages for s in index.documents()}, roles.encoder().fingerprint)
        return np.concatenate([block.vectors for block in blocks], dtype=np.float32)


def generate(file, words, real):
    rng, encoder = np.random.default_rng(0), roles.encoder()
    _, sizes, axes = np.linalg.svd(real - real.mean(0), full_matrices=False)
    shape, centre = sizes[:, None] * axes / len(real) ** 0.5, real.mean(0)
    with Store(file).writing() as index:
        for number in range(DOCUMENTS):
            drawn = words[rng.integers(len(words), size=(PASSAGES, WORDS))].tolist()
            texts = [" ".join(own) for own in drawn]
            starts = np.cumsum([0, *(len(text) + 1 for text in texts)]).tolist()
            passages = [Passage(start, start + len(text), text) for start, text in zip(starts, texts, strict=False)]
            keys = [(number * PASSAGES + n).to_bytes(16) for n in range(PASSAGES)]
            document, layout = Document("\n".join(texts), id=str(number)), str(Cutting.of(Settings(), encoder))
            index.put_document("", "text", Analysed(document, "en", layout, passages, keys, list(map(Counter, drawn))))
            noise = rng.standard_normal((PASSAGES + 1, len(shape)), np.float32)
            vectors = centre + ((noise[1:] * 2**0.5 + noise[0]) / np.float32(3**0.5)) @ shape
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
            index.put_vectors(dict(zip(keys, vectors, strict=True)), encoder.fingerprint)
            index.mark_embedded([number + 1], encoder.fingerprint)


def search_all(file, questions):
    library = Library(file)
    return [timed(lambda q: [(h.doc, h.start) for h in library.search(q, fast=True)], q) for q in questions]


if __name__ == "__main__":
    folder, small, big = (Path(name).resolve() for name in sys.argv[1:4])
    data = read_set(folder)
    questions = [question.text for question in data.questions[:: len(data.questions) // 100]][:100]
    if sys.argv[4:]:
        sys.exit(print(json.dumps(search_all(big, questions))))
    if not big.exists():
        Library(small).index(folder / "corpus.jsonl")
        words = np.array([term for document in data.documents.values() for term in terms(document.text, "en")], object)
        generate(big, words, real_vectors(small))
    mapping, cold = (commands.situate("search", questions[0], "--fast", "--index", big) for _ in range(2))
    print(f"a whole command: {mapping.seconds:.1f} s the first time, then {cold.seconds:.1f} s")
    run = commands.python("-m", "benchmarks.million", folder, small, big, "search")
    ours, times = zip(*json.loads(run.out)[1:], strict=True)
    print(f"situate: median {1000 * median(times):.0f} ms, slowest {1000 * max(times):.0f} ms, {run.gigabytes:.2f} GB")
    matrix = real_vectors(big)
    scans = [timed(lambda q: np.argpartition(matrix @ q, -10)[-10:], question)[1] for question in matrix[:20]]
    print(f"a float32 scan of {len(matrix):,} vectors, and nothing else: {1000 * median(scans):.0f} ms")
    del matrix
    shelf.LARGE = 10**9
    exact = [hits for hits, _ in search_all(big, questions)[1:]]
    recall = fmean(len(set(map(tuple, a)) & set(b)) / 10 for a, b in zip(ours, exact, strict=True))
    print(f"recall@10 against an exact search: {recall:.3f}")
