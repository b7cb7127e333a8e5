"""The engines that `speed.py` compares, each run in a process of its own: `engines.py ENGINE JOB FOLDER`.

FOLDER holds passages.json, a list of `[doc, start, end, text]`, and questions.json. A search gives `[doc, start, end]`.
Each engine imports its own libraries, so that its start-up and memory are its own.
"""

import json
import sys
import time
from collections import Counter
from functools import cached_property
from pathlib import Path

GRANITE, MINILM = "ibm-granite/granite-embedding-97m-multilingual-r2", "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"


class Situate:
    model = GRANITE

    def __init__(self, folder, passages):
        from situate import Library

        self.corpus, self.library = folder.parent / "corpus.jsonl", Library(folder / "index.sqlite")

    def warm_up(self, texts):
        from situate.models import roles, window

        list(roles.encoder(self.model, "default", "cpu").passages([window.alone(text) for text in texts]))

    def index(self, texts):
        """It reads, splits and stores the documents too."""
        self.library.index(self.corpus, model=self.model)

    def search(self, question, fast):
        return [(hit.doc, hit.start, hit.end) for hit in self.library.search(question, fast=fast)]


class SituateMiniLM(Situate):
    model = MINILM


class Peer:
    def __init__(self, folder, passages):
        self.folder, self.passages = folder, passages

    def search(self, question, fast):
        return [self.passages[row][:3] for row in self.rows(question, fast)]


class Stock(Peer):
    """bm25s and sentence-transformers by reciprocal rank, then a cross-encoder on 20, all in float32 torch."""

    @cached_property
    def encoder(self):
        from sentence_transformers import SentenceTransformer

        return SentenceTransformer(GRANITE, device="cpu", model_kwargs={"dtype": "float32"})

    @cached_property
    def reranker(self):
        from sentence_transformers import CrossEncoder

        return CrossEncoder(RERANKER, device="cpu")

    @cached_property
    def stored(self):
        import bm25s
        import numpy as np

        return bm25s.BM25.load(self.folder), np.load(self.folder / "vectors.npy")

    def warm_up(self, texts):
        self.encoder.encode(texts)

    def index(self, texts):
        import bm25s
        import numpy as np

        np.save(self.folder / "vectors.npy", self.encoder.encode(texts, normalize_embeddings=True))
        terms = bm25s.BM25()
        terms.index(self.tokens(texts), show_progress=False)
        terms.save(self.folder, show_progress=False)

    def rows(self, question, fast):
        (terms, vectors), fused = self.stored, Counter()
        by_vector = vectors @ self.encoder.encode(question, normalize_embeddings=True)
        for scores in (terms.get_scores(self.tokens([question])[0] or [""]), by_vector):
            fused.update({int(row): 1 / (60 + rank) for rank, row in enumerate((-scores).argsort()[:100], 1)})
        rows = [row for row, _ in fused.most_common(20)]
        if not fast:
            rows = [
                rows[n] for n in (-self.reranker.predict([(question, self.passages[r][3]) for r in rows])).argsort()
            ]
        return rows[:10]

    def tokens(self, texts):
        import bm25s
        import Stemmer

        return bm25s.tokenize(texts, stemmer=Stemmer.Stemmer("english"), return_ids=False, show_progress=False)


class Txtai(Peer):
    """Hybrid search, on txtai's default model."""

    @cached_property
    def embeddings(self):
        from txtai import Embeddings

        if (self.folder / "config.json").exists():
            return Embeddings().load(str(self.folder))
        return Embeddings(path=MINILM, hybrid=True)

    def warm_up(self, texts):
        self.embeddings.batchtransform(texts)

    def index(self, texts):
        self.embeddings.index(texts)
        self.embeddings.save(str(self.folder))

    def rows(self, question, fast):
        return [row for row, _ in self.embeddings.search(question, 10)]


class Fastembed(Peer):
    """Vectors alone, from the same MiniLM as an ONNX file."""

    @cached_property
    def model(self):
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType

        name = "Xenova/all-MiniLM-L6-v2"
        TextEmbedding.add_custom_model(name, PoolingType.MEAN, True, ModelSource(hf=name), 384, "onnx/model.onnx")
        return TextEmbedding(name)

    @cached_property
    def vectors(self):
        import numpy as np

        return np.load(self.folder / "vectors.npy")

    def warm_up(self, texts):
        list(self.model.embed(texts))

    def index(self, texts):
        import numpy as np

        np.save(self.folder / "vectors.npy", list(self.model.embed(texts)))

    def rows(self, question, fast):
        return (-self.vectors @ next(self.model.query_embed(question))).argsort()[:10].tolist()


ENGINES = {"situate": Situate, "stock": Stock, "situate-minilm": SituateMiniLM, "txtai": Txtai, "fastembed": Fastembed}


def timed(work, *arguments):
    started = time.perf_counter()
    return work(*arguments), time.perf_counter() - started


def main(name, job, work):
    """The jobs are `fetch`; `index`; `all` or `all-fast`, for every question; and `one` or `one-fast`."""
    passages, questions = (json.loads((work / f"{part}.json").read_text()) for part in ("passages", "questions"))
    (work / name).mkdir(exist_ok=True)
    engine = ENGINES[name](work / name, passages)
    if job in ("fetch", "index"):
        texts = [passage[3] for passage in passages]
        engine.warm_up(texts[:16])
        return timed(engine.index, texts)[1] if job == "index" else None
    return [timed(engine.search, text, job.endswith("fast")) for text in questions[: 1 if "one" in job else None]]


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:3], Path(sys.argv[3]))))
