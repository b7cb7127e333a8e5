"""An index with an earlier shipped adapter's vectors answers at once, and is renewed piece by piece."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest

from situate import Library
from situate.index import embedding, settings
from situate.index.database import Store
from situate.search import shelf
from situate.text import passages

NOTE = "`situate index` renews them"


@pytest.fixture
def upgraded(library, encoder, folder, write, monkeypatch):
    """Twelve passages, embedded under one fingerprint; the encoder now has another, and slightly other vectors."""
    for name in "abc":
        write(f"{name}.txt", "\n\n".join(f"{name} {word} " * 40 for word in ("otter", "heron", "perch", "reeds")))
    library.index(folder)
    assert library.status()["passages"] == 12
    monkeypatch.setattr(settings, "SHIPPED", (encoder.fingerprint,))
    monkeypatch.setattr(embedding, "BATCH", 3)
    earlier = type(encoder)(encoder.fingerprint).question
    encoder.question = lambda text: earlier(text) * np.float32(0.9)
    encoder.fingerprint = "new"
    encoder.embedded.clear()
    return Library()


def encoders(library):
    with closing(sqlite3.connect(library.file)) as db:
        return dict(db.execute("SELECT encoder, count(*) FROM vectors GROUP BY encoder"))


@pytest.mark.parametrize("how", ["plain", "paths", "read-only", "cut again", "mapped"])
def test_it_is_searched_at_once_with_a_note(upgraded, situate, encoder, folder, monkeypatch, how):
    if how == "read-only":
        monkeypatch.setattr(Store, "writable", False)
    if how == "cut again":
        monkeypatch.setattr(passages, "VERSION", "newer")
    if how == "mapped":
        monkeypatch.setattr(shelf, "LARGE", 1)
    result = situate("search", "heron", *[folder] * (how != "plain"), "--fast", "--wait", "--json")
    assert "heron" in result.json["hits"][0]["text"]
    assert NOTE in result.out and "no vector" not in result.out
    assert encoder.embedded == [] and encoders(upgraded) == {"default": 12}
    assert (upgraded.status()["unembedded"], upgraded.status()["outdated"]) == (0, 12)
    assert NOTE in situate("status").out


def test_a_question_or_a_new_text_embeds_only_what_has_no_vector(upgraded, encoder, folder, write):
    write("d.txt", "Snow fell.")
    upgraded.search("snow", paths=folder, fast=True)
    upgraded.add("note", "Rain fell.")
    assert encoder.embedded == ["Snow fell.", "Rain fell."] and encoders(upgraded) == {"default": 12, "new": 2}


@pytest.mark.parametrize("large", [10**9, 1])
def test_renewing_survives_a_stop_and_ends_as_a_fresh_build(
    upgraded, situate, encoder, folder, contents, tmp_path, monkeypatch, large
):
    def stopped(windows, _, real=encoder.passages):
        if len(encoder.embedded) == 6:
            raise KeyboardInterrupt
        return real(windows)

    monkeypatch.setattr(shelf, "LARGE", large)
    with monkeypatch.context() as patched:
        patched.setattr(encoder, "passages", stopped)
        assert situate("index").code == 130
    assert encoders(upgraded) == {"default": 6, "new": 6}
    meanwhile = situate("search", "heron", folder, "--fast")
    assert "heron" in meanwhile.out and NOTE in meanwhile.out and "no vector" not in meanwhile.out

    assert situate("index").code == 0 and len(encoder.embedded) == 12
    situate("index", folder, "--index", tmp_path / "fresh")
    assert contents(upgraded.file) == contents(tmp_path / "fresh")
    renewed, fresh = (situate("search", "heron", "--fast", "--index", f) for f in (upgraded.file, tmp_path / "fresh"))
    assert renewed == fresh and NOTE not in renewed.out


@pytest.mark.parametrize("named", [{"adapter": "own.safetensors"}, {"adapter": "none"}, {"model": "other/model"}])
def test_what_the_user_names_is_never_mixed(upgraded, situate, named):
    with Store(upgraded.file).writing() as index:  # as a run that was killed before its first vector leaves it
        settings.Settings(**named).save(index)
    assert "12 passages have no vector" in situate("search", "heron", "--fast").out
    assert (upgraded.status()["unembedded"], upgraded.status()["outdated"]) == (12, 0)


def test_vectors_of_an_adapter_that_never_shipped_do_not_stand_in(upgraded, situate, monkeypatch):
    monkeypatch.setattr(settings, "SHIPPED", ("another",))
    assert "12 passages have no vector" in situate("search", "heron", "--fast").out
