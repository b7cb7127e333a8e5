"""No command writes over a file of the user's."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from situate import Answer, Library
from situate.cli import train
from situate.embeddings import Embeddings
from situate.index import indexer

DATA = "item,cost\nrope,120\n"


@pytest.fixture(autouse=True)
def no_models(monkeypatch):
    monkeypatch.setattr(Library, "ask", lambda *_, **__: Answer("answered", answer="yes"))
    monkeypatch.setattr(Embeddings, "encode", lambda _, texts, __: np.ones((len(texts), 2)))
    monkeypatch.setattr(indexer, "embed_missing", lambda *_, **__: None)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dir").mkdir()
    (tmp_path / "dir/data.csv").write_text(DATA)
    Path("texts.jsonl").write_text('{"text": "Who?"}')
    return tmp_path / "dir"


def refused(result):
    return (result.code, result.out, result.err.count("\n")) == (2, "", 1) and "name another file" in result.err


@pytest.mark.parametrize("way", ["name", "dots", "link", "hard link", "linked folder", "linked from the folder"])
def test_a_source_in_the_folder_is_kept(situate, folder, way):
    out = {"name": "dir/data.csv", "dots": "dir/../dir/./data.csv"}.get(way, "other.csv")
    if way == "link":
        Path(out).symlink_to(folder / "data.csv")
    elif way == "hard link":  # one file under two names, as where letter case does not count
        Path(out).hardlink_to(folder / "data.csv")
    elif way == "linked folder":
        Path("link").symlink_to(folder)
        out = "link/data.csv"
    elif way == "linked from the folder":
        (folder / "data.csv").symlink_to((folder / "data.csv").rename(out).resolve())
    assert refused(situate("ask", "Who?", "dir", "--each", "--out", out))
    assert (folder / "data.csv").read_text() == DATA


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("table.csv", ["ask", "Who?", "dir", "--out", "table.csv"]),
        ("table.xlsx", ["review", "own.review", "--out", "table.xlsx"]),
        ("vectors.npy", ["embed", "texts.jsonl", "--out", "vectors.npy"]),
        ("own.safetensors", ["train", "situated", "dir", "--out", "own.safetensors"]),
    ],
)
def test_only_an_empty_file_or_our_own_is_replaced_unasked(situate, folder, monkeypatch, name, command):
    monkeypatch.setattr(train, "train", lambda _, __, out, *___: [out.write_text("weights")])
    (out := Path(name)).write_text(DATA)
    assert refused(situate(*command)) and out.read_text() == DATA
    out.write_text("")
    assert [situate(*command).code for _ in range(2)] == [0, 0]

    out.write_bytes(edited := out.read_bytes() + b"mine")
    result = situate(*command)
    assert refused(result) and "edited" in result.err and "--overwrite" in result.err and out.read_bytes() == edited
    assert situate(*command, "--overwrite").code == 0 and out.read_bytes() != edited


@pytest.mark.parametrize(("name", "option"), [("1-fast.jsonl", ["--out", "."]), ("a.pdf", ["--plot", "a.pdf"])])
def test_an_experiment_keeps_a_file_in_its_way(situate, folder, name, option):
    Path(name).write_text(DATA)
    assert refused(situate("eval", "dir", "--compare", "fast", *option)) and Path(name).read_text() == DATA


def test_the_index_and_the_questions_are_kept(situate, library, folder):
    assert refused(situate("ask", "Who?", "dir", "--index", "new.csv", "--out", "new.csv"))
    library.index(folder)
    for ending in ("", "-wal"):
        assert refused(situate("embed", "texts.jsonl", "--out", f"{library.file}{ending}", "--overwrite"))
    Path("texts.jsonl").rename("questions.csv")
    assert refused(situate("ask", "--queries", "questions.csv", "--out", "questions.csv", "--overwrite"))
    assert len(library.documents()) == 1 and json.loads(Path("questions.csv").read_text())


@pytest.mark.parametrize("name", ["table.csv", "table.xlsx"])
def test_our_table_is_replaced_until_it_is_edited(situate, folder, name):
    command, out = ["ask", "Who?", "dir", "--each", "--out", folder / name], folder / name
    assert situate(*command).code == 0
    out.chmod(0o600)
    mode = out.stat().st_mode
    assert situate(*command).code == 0 and out.stat().st_mode == mode
    if name == "table.csv":
        out.write_bytes(out.read_bytes().replace(b"yes", b"no"))
    else:
        book = openpyxl.load_workbook(out)
        book.active["E2"] = "no"
        book.save(out)
    edited = out.read_bytes()
    assert "edited" in situate(*command).err and refused(situate(*command, "--index", "another"))
    assert out.read_bytes() == edited


def test_a_file_that_appears_during_the_run_is_kept(situate, folder, monkeypatch):
    def ask(*_, **__):
        (folder / "table.csv").write_text(DATA)
        return Answer("answered", answer="yes")

    monkeypatch.setattr(Library, "ask", ask)
    assert situate("ask", "Who?", "dir", "--each", "--out", "dir/table.csv").code == 2
    assert (folder / "table.csv").read_text() == DATA


def test_a_stop_while_writing_leaves_the_old_file(situate, folder, monkeypatch):
    def stopped(out, _):
        out.write(b"half")
        raise KeyboardInterrupt

    Path("vectors.npy").write_text("old")
    monkeypatch.setattr(np, "save", stopped)
    assert situate("embed", "texts.jsonl", "--out", "vectors.npy", "--overwrite").code == 130
    assert Path("vectors.npy").read_text() == "old" and not list(Path().glob(".*"))


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on the size of files")
def test_a_full_disk_is_named_and_leaves_the_old_export(situate, folder):
    command = ["review", "own.review", "--template", "trial", "--out", "table.xlsx"]
    assert situate(*command).code == 0
    before = Path("table.xlsx").read_bytes()
    program = """
import resource, sys
from situate.cli.main import main
from situate.exchange import spreadsheet

def on_a_full_disk(*given, encode=spreadsheet.encode):
    resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))
    return encode(*given)

spreadsheet.encode = on_a_full_disk
sys.exit(main(sys.argv[1:]))
"""
    done = subprocess.run([sys.executable, "-Bc", program, *command], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "cannot write table.xlsx" in done.stderr
    assert Path("table.xlsx").read_bytes() == before and not list(Path().glob(".*"))


@pytest.mark.skipif(os.name == "nt", reason="needs a named pipe")
def test_a_pipe_is_written_to_and_not_replaced(situate, folder):
    os.mkfifo("pipe.csv")
    with os.fdopen(os.open("pipe.csv", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert situate("ask", "Who?", "dir", "--out", "pipe.csv").code == 0
        assert b"yes" in pipe.read()
