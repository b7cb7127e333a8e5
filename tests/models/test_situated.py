"""A passage's vector reads its window, on the fast runtime and in torch alike."""

import numpy as np
import pytest

from situate import SituateError
from situate.models import adapter, catalog, roles, window
from situate.models.encoder import ADAPTER

CHUNK = "She hid it under the third stair, and told nobody."
MILL = ["The miller's daughter had stolen a golden key.", CHUNK, "That night the mill burned down."]
SHIP = ["The captain's wife kept a chart of the reef.", CHUNK, "At dawn the ship left harbour."]


@pytest.fixture(params=["onnx", "torch"], scope="module")
def encoder(request):
    if request.param == "onnx":
        return roles.encoder()
    from situate.models.networks import named

    return named.encoder(catalog.ENCODER.name, ADAPTER, "cpu")


def vectors(encoder, texts, reach=None):
    windows = window.windows(texts, [""] * len(texts), encoder.reach if reach is None else reach)
    return np.array(list(encoder.passages(windows)))


def test_one_chunk_in_two_contexts_gets_two_vectors_that_know_their_context(encoder):
    in_mill, in_ship = vectors(encoder, MILL)[1], vectors(encoder, SHIP)[1]
    key, chart = (
        encoder.question(f"Where did {who} hide the {what}?")
        for who, what in [("the miller's daughter", "key"), ("the captain's wife", "chart")]
    )
    assert in_mill @ key > in_ship @ key and in_ship @ chart > in_mill @ chart


def test_chunks_of_one_window_stay_distinct(encoder):
    assert (vectors(encoder, MILL) @ np.array([encoder.question(text) for text in MILL]).T).argmax(0).tolist() == [
        0,
        1,
        2,
    ]


def test_no_context_gives_the_plain_vectors(encoder):
    assert np.allclose(vectors(encoder, MILL, reach=0), [encoder.question(text) for text in MILL], atol=1e-5)


def test_the_runtimes_agree(encoder):
    assert ((vectors(encoder, MILL) * vectors(roles.encoder(), MILL)).sum(1) > 0.98).all()


def test_context_never_crosses_documents(library):
    library.add("chunk", CHUNK)
    alone = library.search("golden key", doc="chunk", fast=True, explain=True)[0]
    library.add("mill", MILL[0])
    assert library.search("golden key", doc="chunk", fast=True, explain=True)[0] == alone
    assert alone.explanation["context"] == pytest.approx(0, abs=1e-3)


def test_an_adapter_for_another_model_is_refused_by_name(library, tmp_path):
    file = tmp_path / "other.safetensors"
    adapter.write(file, adapter.Adapter({"w": np.ones(1)}, {"model": "some/other-model"}))
    with pytest.raises(SituateError, match=f"trained on some/other-model, not on {catalog.ENCODER.name}"):
        library.index(tmp_path, adapter=file)
