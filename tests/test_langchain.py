import asyncio

import pytest
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_tests import integration_tests, unit_tests

from situate import Library
from situate.langchain import SituateEmbeddings, SituateRetriever

pytestmark = pytest.mark.anyio

TEXTS = {
    "bees": "Bees cluster to keep warm in winter.",
    "ferry": "The ferry leaves from Oban at noon.",
    "bread": "Rye bread needs a sour starter.",
    "tides": "Spring tides follow the full moon.",
}


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("shelf") / "index.sqlite")
    for name, text in TEXTS.items():
        library.add(name, text, {"topic": name, "score": "the user's own"})
    return library


class TestRetriever(integration_tests.RetrieversIntegrationTests):
    retriever_constructor = SituateRetriever
    retriever_query_example = "When does the boat go?"

    @pytest.fixture(autouse=True)
    def _shelf(self, shelf):
        self.shelf = shelf

    @property
    def retriever_constructor_params(self):
        return {"library": self.shelf, "fast": True}


class TestEmbeddingsUnit(unit_tests.EmbeddingsUnitTests):
    embeddings_class = SituateEmbeddings


class TestEmbeddings(integration_tests.EmbeddingsIntegrationTests):
    embeddings_class = SituateEmbeddings


def test_a_document_is_a_hit_with_the_users_metadata(shelf):
    (hit,) = shelf.search("When does the boat go?", 1, fast=True)
    (found,) = SituateRetriever(library=shelf, k=1, fast=True).invoke("When does the boat go?")
    assert found.page_content == hit.text == TEXTS["ferry"]
    assert [found.metadata[name] for name in ("source", "topic", "end", "score")] == [
        "ferry",
        "ferry",
        hit.end,
        hit.score,
    ]


def test_an_option_may_be_given_for_one_call(shelf):
    retriever = SituateRetriever(library=shelf, fast=True)
    found = asyncio.run(retriever.ainvoke("When does the boat go?", where={"topic": "bees"}))
    assert [document.page_content for document in found] == [TEXTS["bees"]]
    with pytest.raises(TypeError, match="no option 'filter'"):
        retriever.invoke("When does the boat go?", filter={"topic": "bees"})


def test_the_embeddings_serve_a_vector_store():
    store = InMemoryVectorStore.from_texts(list(TEXTS.values()), SituateEmbeddings())
    assert store.similarity_search("When does the boat go?", 1)[0].page_content == TEXTS["ferry"]
