"""A LangChain retriever over a library, and LangChain embeddings from the encoder."""

from typing import Any

from situate.embeddings import Embeddings
from situate.library import Library
from situate.records import Hit

try:
    from langchain_core import embeddings
    from langchain_core.callbacks import AsyncCallbackManagerForRetrieverRun, CallbackManagerForRetrieverRun
    from langchain_core.documents import Document
    from langchain_core.retrievers import BaseRetriever
    from langchain_core.runnables import run_in_executor
except ModuleNotFoundError as error:
    raise ImportError("situate.langchain needs LangChain: install situate with its `langchain` extra") from error

__all__ = ["SituateEmbeddings", "SituateRetriever"]

_OPTIONS = ("k", "paths", "doc", "where", "until", "each", "fast", "documents")


class SituateRetriever(BaseRetriever):
    """`Library.search` as a retriever. Its options are given here, or to `invoke` for one call."""

    library: Library
    k: int = 4
    paths: Any = ()
    doc: str | None = None
    where: Any = ()
    until: str | None = None
    each: bool = False
    fast: bool = False
    documents: bool = False

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun, **given: Any
    ) -> list[Document]:
        options = {name: given.get(name, getattr(self, name)) for name in _OPTIONS}
        if unknown := given.keys() - {*_OPTIONS, "verbose"}:  # LangChain passes its own `verbose` on
            raise TypeError(f"there is no option {min(unknown)!r}: give any of {', '.join(_OPTIONS)}")
        hits = self.library.search(query, **options)
        return [_document(hit, hits.warnings) for hit in hits]

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun, **given: Any
    ) -> list[Document]:
        return await run_in_executor(
            None, self._get_relevant_documents, query, run_manager=run_manager.get_sync(), **given
        )


class SituateEmbeddings(embeddings.Embeddings):
    """`situate.embeddings.Embeddings`, with the same arguments, for LangChain's vector stores."""

    def __init__(self, model: str | None = None, **options: Any) -> None:
        self._embeddings = Embeddings(model, **options)

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return self._embeddings.encode_document(texts).tolist()

    def embed_query(self, text: str) -> list[float]:
        return self._embeddings.encode_query(text).tolist()


def _document(hit: Hit, warnings: tuple[str, ...]) -> Document:
    """The user's metadata lies beside the hit's fields, as LangChain expects, and whole under "metadata"."""
    fields: dict[str, Any] = hit.to_dict() | ({"warnings": list(warnings)} if warnings else {})
    text = fields.pop("text")
    return Document(text, id=f"{hit.doc}#{hit.start}-{hit.end}", metadata={"source": hit.doc, **hit.metadata, **fields})
