import json

import numpy as np
import pytest

from situate import SituateError
from situate.embeddings import Calibration, Embeddings

TEXTS = ["The ferry leaves the harbour at nine.", "Knead the dough, and let it rise overnight."]
LONG = " ".join(f"Crate {number} holds lemons." for number in range(25))


@pytest.fixture(scope="module")
def model():
    return Embeddings()


def write(path, *lines):
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path


def test_a_list_gives_a_matrix_and_a_string_a_vector(model):
    matrix = model.encode(TEXTS, batch_size=1, normalize_embeddings=True, show_progress_bar=True)
    assert matrix.shape == (2, model.get_sentence_embedding_dimension()) and matrix.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(matrix, axis=1), 1, atol=1e-5)
    np.testing.assert_array_equal(model.encode(TEXTS[1]), matrix[1])
    np.testing.assert_array_equal(model.encode(iter(TEXTS), convert_to_numpy=False), list(matrix))
    assert model.encode([]).shape == (0, matrix.shape[1])


def test_a_question_is_nearest_to_its_answer(model):
    cosines = model.similarity(model.encode_query("When does the boat depart?"), model.encode_document(TEXTS))
    assert cosines.shape == (1, 2) and cosines.argmax() == 0


def test_documents_are_calibrated_and_queries_never(model):
    stock = Embeddings(calibration=0).encode(LONG)
    np.testing.assert_array_equal(model.encode(LONG, prompt_name="query"), stock)
    assert model.encode(LONG) @ stock < 0.999


def test_odd_texts_have_vectors(model):
    assert np.isfinite(model.encode(["", " ", "\ud800 \0"])).all()


@pytest.mark.parametrize(
    "given", [{"sentences": None}, {"sentences": ["a", 3]}, {"prompt_name": "poem"}, {"batch_size": 0}]
)
def test_bad_arguments_are_refused(model, given):
    with pytest.raises(SituateError):
        model.encode(**{"sentences": "a"} | given)


def test_embed_writes_a_row_for_each_line(situate, tmp_path):
    file = write(tmp_path / "in.jsonl", *(json.dumps({"text": text}) for text in TEXTS))
    result = situate("embed", file, "--out", tmp_path / "out", "--calibration", 1, "--basket", 4, "--layers", 2)
    assert result.code == 0
    np.testing.assert_array_equal(np.load(tmp_path / "out"), Embeddings(calibration=Calibration(1, 4, 2)).encode(TEXTS))
    assert situate("embed", file, "--out", tmp_path / "out", "--basket", 4, "--query", "--json").json["vectors"] == 2
    np.testing.assert_array_equal(np.load(tmp_path / "out"), Embeddings(calibration=0).encode(TEXTS))


@pytest.mark.parametrize("bad", ["", "{", "[1]", '{"text": 3}', '{"title": "a"}'])
def test_embed_names_a_bad_line_and_writes_nothing(situate, tmp_path, bad):
    file = write(tmp_path / "in.jsonl", '{"text": "a"}', bad, '{"text": "b"}')
    result = situate("embed", file, "--out", tmp_path / "out.npy")
    assert result.code == 2 and "line 2" in result.err and not (tmp_path / "out.npy").exists()


def test_embed_never_overwrites_its_input(situate, tmp_path):
    file = write(tmp_path / "in.jsonl", '{"text": "a"}')
    assert situate("embed", file, "--out", file).code == 2
    assert json.loads(file.read_text()) == {"text": "a"}
