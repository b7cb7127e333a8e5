"""The stock pipeline that we are measured against: bm25s and sentence-transformers by reciprocal rank, then a
cross-encoder on 20, all in float32 torch. As a script, it is a whole search command: `stock.py FOLDER QUESTION`."""

import json
import sys
from collections import Counter
from functools import cached_property
from pathlib import Path

import bm25s
import numpy as np
import Stemmer
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer

ENCODER, RERANKER = "ibm-granite/granite-embedding-97m-multilingual-r2", "cross-encoder/ms-marco-MiniLM-L6-v2"


class Stock:
    def __init__(self):
        self.encoder = SentenceTransformer(ENCODER, device="cpu", model_kwargs={"dtype": torch.float32})
        self.stemmer = Stemmer.Stemmer("english")

    @cached_property
    def reranker(self):
        return CrossEncoder(RERANKER, device="cpu")

    def index(self, passages):
        self.passages, self.vectors = passages, self.encoder.encode(passages, normalize_embeddings=True)
        self.terms = bm25s.BM25()
        self.terms.index(self._tokens(passages), show_progress=False)

    def save(self, folder):
        self.terms.save(folder, show_progress=False)
        np.save(folder / "vectors.npy", self.vectors)
        (folder / "passages.json").write_text(json.dumps(self.passages))

    def load(self, folder):
        self.terms, self.vectors = bm25s.BM25.load(folder), np.load(folder / "vectors.npy")
        self.passages = json.loads((folder / "passages.json").read_text())
        return self

    def search(self, question, fast=False):
        """The numbers of the ten best passages."""
        fused = Counter()
        by_vector = self.vectors @ self.encoder.encode(question, normalize_embeddings=True)
        for scores in (self.terms.get_scores(self._tokens([question])[0] or [""]), by_vector):
            fused.update({int(row): 1 / (60 + rank) for rank, row in enumerate(np.argsort(-scores)[:100], 1)})
        rows = [row for row, _ in fused.most_common(20)]
        if not fast:
            rows = [
                rows[n] for n in np.argsort(-self.reranker.predict([(question, self.passages[row]) for row in rows]))
            ]
        return rows[:10]

    def _tokens(self, texts):
        return bm25s.tokenize(texts, stemmer=self.stemmer, return_ids=False, show_progress=False)


if __name__ == "__main__":
    stock = Stock().load(Path(sys.argv[1]))
    print(*(stock.passages[row] for row in stock.search(sys.argv[2], fast="--fast" in sys.argv)), sep="\n")
