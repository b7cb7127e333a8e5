"""Vectors are begun while later files are still being read."""

import threading

import pytest

from situate import Library, SituateError
from situate.index import indexer, parsers, update


@pytest.fixture(autouse=True)
def notes(write, monkeypatch):
    monkeypatch.setattr(update, "COMMIT_SECONDS", 0)
    monkeypatch.setattr(indexer, "WORTH", 0)
    for number in range(6):
        write(f"{number}.txt", f"Ferry {number} leaves at dawn.")


@pytest.fixture
def last_file_waits(encoder, monkeypatch):
    """The last file is not read before a passage has been embedded. Set its `then` to what follows the wait."""
    begun, passages, start = threading.Event(), encoder.passages, parsers.Parser.start

    def embed(*given):
        yield from passages(*given)
        begun.set()

    def read(self, path, limits):
        if path.endswith("5.txt"):
            assert begun.wait(60)
            read.then()
        start(self, path, limits)

    read.then = lambda: None
    monkeypatch.setattr(encoder, "passages", embed)
    monkeypatch.setattr(parsers.Parser, "start", read)
    return read


def test_the_index_is_the_same_and_nothing_is_embedded_twice(
    library, folder, encoder, last_file_waits, contents, monkeypatch, tmp_path
):
    library.index(folder)
    assert sorted(encoder.embedded) == [f"Ferry {number} leaves at dawn." for number in range(6)]
    monkeypatch.setattr(indexer, "WORTH", 10**9)
    Library(tmp_path / "in turn").index(folder)
    assert contents(library.file) == contents(tmp_path / "in turn")


def test_a_run_that_is_stopped_leaves_no_thread_and_goes_on_later(library, folder, last_file_waits):
    def stop():
        raise KeyboardInterrupt

    last_file_waits.then = stop
    with pytest.raises(KeyboardInterrupt):
        library.index(folder)
    assert [thread for thread in threading.enumerate() if not thread.daemon] == [threading.main_thread()]
    last_file_waits.then = lambda: None
    library.index(folder)
    assert (library.status()["documents"], library.status()["unembedded"]) == (6, 0)


def test_without_a_model_the_text_is_still_stored(library, folder, encoder, monkeypatch):
    def fail(*_):
        raise SituateError("could not download the model")

    monkeypatch.setattr(encoder, "question", fail)
    with pytest.raises(SituateError, match="could not download"):
        library.index(folder)
    assert (library.status()["documents"], library.status()["unembedded"]) == (6, 6)
