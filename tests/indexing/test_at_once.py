"""A question about a long new text is tried before all of it is embedded."""

import json

import pytest

from situate.search import scoring, searcher

FACT = "The harbour crane was built of teak."


@pytest.fixture
def book(write):
    lines = [f"On day {n} the wind rose and fell, and " + "the tide came in and went out, " * 9 for n in range(400)]
    return write("book.txt", "\n\n".join([*lines[:390], f"{FACT} {lines[390]}", *lines[391:]]))


@pytest.fixture(autouse=True)
def by_terms(monkeypatch):
    """The stand-in's cosines say nothing of whether a hit is good."""
    for name, weight in {"TERMS": 20, "VECTOR": 0, "BIAS": -4}.items():
        monkeypatch.setattr(scoring, name, weight)


def test_the_promising_passages_are_embedded_first_and_it_says_so(situate, book, library, encoder):
    result = situate("search", "harbour crane teak", book, "--fast", "--json")
    assert FACT in result.json["hits"][0]["text"] and "have no vector yet" in result.json["warnings"][0]
    assert [FACT in text for text in encoder.embedded] == [True] and library.status()["unembedded"] == 399
    situate("index")
    assert len(encoder.embedded) == 400 and library.status()["unembedded"] == 0


@pytest.mark.parametrize("question", ["black holes", "wind black holes quasars"])
def test_nothing_is_called_absent_before_all_is_embedded(situate, book, library, question):
    result = situate("search", question, book, "--fast")
    assert result.code == 1 and "no vector" not in result.out
    assert library.status()["unembedded"] == 0


@pytest.mark.parametrize("way", ["flag", "queries", "python", "short"])
def test_who_waits_for_every_vector(situate, book, library, write, way, monkeypatch):
    if way == "flag":
        situate("search", "harbour crane", book, "--fast", "--wait")
    elif way == "queries":
        situate("search", "--queries", write("q.jsonl", json.dumps({"text": "harbour crane"})), book, "--fast")
    elif way == "python":
        library.search("harbour crane", paths=book, fast=True)
    else:
        monkeypatch.setattr(searcher, "SHORT_WAIT", 400)
        situate("search", "harbour crane", book, "--fast")
    assert (library.status()["passages"], library.status()["unembedded"]) == (400, 0)
