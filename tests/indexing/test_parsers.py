"""Parsers that fail, through the real indexer."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from situate import Library

# Every new Python process imports this, so the parsers' processes get a Markdown reader that does as its file says.
TRAPS = """
import os, sys, time, types

def read(source):
    from situate.records import Document

    order = source.path.read_text()
    if order == "crash":
        os._exit(139)
    if order == "hang":
        time.sleep(600)
    if order == "eat":
        held = b"x" * (300 << 20)
        time.sleep(600)
    if order == "slow":
        for _ in range(8):
            time.sleep(0.2)
            source.tick()
    os.write(1, b"noise from a native library")
    print("noise")
    return Document(order)

print("noise at start", end="", flush=True)
sys.modules["situate.formats.plain.markdown"] = types.SimpleNamespace(read=read, __spec__=None)
"""


@pytest.fixture
def traps(tmp_path, monkeypatch):
    (tmp_path / "traps").mkdir()
    (tmp_path / "traps/sitecustomize.py").write_text(TRAPS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "traps"), prepend=os.pathsep)
    monkeypatch.setenv("SITUATE_MAX_PARSE_SECONDS", "1")
    monkeypatch.setenv("SITUATE_MAX_PARSE_MEMORY_MB", "100")


def reasons(changes):
    return {Path(skip.doc).name: skip.reason for skip in changes.skipped}


def test_a_parser_that_crashes_hangs_or_eats_memory_costs_one_file(traps, folder, write, parsed, monkeypatch):
    for order in "crash", "eat", "fine", "hang", "slow":
        write(f"{order}.md", order)
    changes = Library().index(folder)
    why = reasons(changes)
    assert (changes.added, sorted(why)) == (2, ["crash.md", "eat.md", "hang.md"])
    assert "crashed" in why["crash.md"]
    assert "SITUATE_MAX_PARSE_MEMORY_MB" in why["eat.md"] and "SITUATE_MAX_PARSE_SECONDS" in why["hang.md"]

    parsed.clear()
    assert (reasons(Library().index(folder)), parsed) == (why, ["crash.md"])
    write("hang.md", "mended"), write("crash.md", "mended too")
    assert Library().index(folder).added == 2


def test_what_a_parser_prints_reaches_no_stream(traps, folder, write, capfd):
    assert Library().index(write("a.md", "Otters.")).added == 1
    assert capfd.readouterr() == ("", "")


def test_a_parser_that_cannot_start_blames_no_file(situate, library, write, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
    result = situate("index", write("a.md", "Otters."))
    assert (result.code, library.documents()) == (2, [])
    assert "cannot start a parser" in result.err


def test_a_half_written_file_is_tried_again_but_not_at_every_search(library, folder, write, parsed):
    line = json.dumps({"_id": "a", "text": "Otters hold hands."})
    write("c.jsonl", line[:20])
    assert list(reasons(library.index(folder))) == ["c.jsonl"]
    for _ in range(2):
        assert library.search("otters", paths=folder, fast=True) == []
    assert len(parsed) == 1
    library.index(folder)
    assert len(parsed) == 2
    write("c.jsonl", line)
    assert [hit.doc for hit in library.search("otters", fast=True)] == ["a"]
    assert library.status()["skipped"] == []


def test_a_file_that_breaks_loses_its_old_text(library, folder, write):
    library.index(write("a.txt", "Otters hold hands."))
    write("a.txt", random.Random(0).randbytes(2000))
    assert library.search("otters", fast=True) == []


def test_a_raised_limit_reads_the_file(folder, write, monkeypatch):
    write("a.html", "<div>" * 30 + "Otters.")
    monkeypatch.setenv("SITUATE_MAX_DEPTH", "10")
    assert Library().search("otters", paths=folder, fast=True) == []
    monkeypatch.delenv("SITUATE_MAX_DEPTH")
    assert len(Library().search("otters", paths=folder, fast=True)) == 1


def test_several_parsers_stream_corpora_longer_than_their_queues(library, folder, write, monkeypatch):
    monkeypatch.setattr("situate.index.update.BYTES_A_PARSER", 1)
    monkeypatch.setattr("situate.index.update.cores", lambda: 2)
    monkeypatch.setattr("situate.index.parsers.AHEAD", 4)
    for name in "ab":
        write(f"{name}.jsonl", "".join(json.dumps({"_id": f"{name}{n}", "text": "Rain."}) + "\n" for n in range(300)))
    library.index(folder)
    assert [entry.doc for entry in library.documents()] == [f"{name}{n}" for name in "ab" for n in range(300)]


def test_four_encodings_in_a_script_with_no_main_guard_under_the_c_locale(folder, write, tmp_path):
    """With the real encoder, and from a thread."""
    for encoding in "utf-8", "utf-8-sig", "utf-16", "cp1252":
        write(f"{encoding}.txt", f"The café served crème brûlée, in {encoding}.".encode(encoding))
    write("junk.txt", random.Random(0).randbytes(4000))
    script = tmp_path / "script.py"
    script.write_text(
        "import json, sys, situate\n"
        "from concurrent.futures import ThreadPoolExecutor\n"
        "library = situate.Library()\n"
        "changes = ThreadPoolExecutor().submit(library.index, sys.argv[1]).result()\n"
        "hits = library.search('caf\\xe9', fast=True)\n"
        "print(json.dumps([[skip.doc for skip in changes.skipped], [hit.text for hit in hits]]))\n"
    )
    run = subprocess.run([sys.executable, script, folder], env=os.environ | {"LC_ALL": "C"}, capture_output=True)
    (warning,) = run.stderr.splitlines()
    assert run.returncode == 0 and warning.startswith(b"not all in scope could be read (junk.txt: ")
    skipped, texts = json.loads(run.stdout)
    assert skipped == [str(folder / "junk.txt")]
    assert ["café" in text for text in texts] == [True] * 4
