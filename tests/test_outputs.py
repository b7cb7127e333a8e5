"""No command writes over a file of the user's."""

import json
import os
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from situate import Answer, Library
from situate.cli import train
from situate.embeddings import Embeddings
from situate.indexing import indexer

DATA = "item,cost\nrope,120\n"
RELEASED = "\ufefffile,title,year,question,answer,status,quote,page,reason\r\n/a.md,A,,Who?,,not_found,,,none\r\n"


@pytest.fixture(autouse=True)
def no_models(monkeypatch):
    monkeypatch.setattr(Library, "ask", lambda *_, **__: Answer("answered", answer="yes"))
    monkeypatch.setattr(Embeddings, "encode", lambda _, texts, __: np.ones((len(texts), 2)))
    monkeypatch.setattr(indexer, "embed_missing", lambda *_: None)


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


def test_a_file_in_the_index_is_kept_from_every_command(situate, library, folder):
    for name in ("1-fast.jsonl", "paper.pdf", "weights.safetensors"):
        (folder / name).write_text(DATA)
    library.index([folder, folder / "weights.safetensors"])
    (folder / "new.csv").write_text(DATA)
    for command in (
        ["ask", "Who?", "texts.jsonl", "--out", "dir/data.csv"],
        ["ask", "Who?", "--out", "dir/new.csv"],
        ["embed", "texts.jsonl", "--out", "dir/data.csv"],
        ["eval", ".", "--compare", "fast", "--out", "dir"],
        ["eval", ".", "--plot", "dir/paper.pdf"],
        ["train", "situated", "texts.jsonl", "--out", "dir/weights.safetensors"],
    ):
        assert refused(situate(*command)), command
    assert {path.read_text() for path in folder.iterdir()} == {DATA}


def test_the_index_and_the_questions_are_kept(situate, library, folder):
    assert refused(situate("ask", "Who?", "dir", "--index", "new.csv", "--out", "new.csv"))
    library.index(folder)
    for ending in ("", "-wal"):
        assert refused(situate("embed", "texts.jsonl", "--out", f"{library.file}{ending}"))
    Path("texts.jsonl").rename("questions.csv")
    assert refused(situate("ask", "--queries", "questions.csv", "--out", "questions.csv"))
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


def test_with_no_receipt_a_table_is_known_by_its_header(situate, folder):
    (folder / "old.csv").write_bytes(RELEASED.encode())
    situate("ask", "Who?", "dir", "--out", "moved.xlsx")
    book = openpyxl.load_workbook(Path("moved.xlsx").rename("dir/moved.xlsx"))
    book.properties.lastModifiedBy = "a reviewer"
    book.save("dir/saved.xlsx")
    codes = [
        situate("ask", "Who?", "dir", "--out", folder / name).code for name in ("old.csv", "moved.xlsx", "saved.xlsx")
    ]
    assert codes == [0, 0, 2]


def test_our_vectors_and_adapters_are_replaced_though_they_are_in_scope(situate, library, folder, monkeypatch):
    monkeypatch.setattr(train, "train", lambda _, __, out, *___: [out.write_text("weights")])
    for _ in range(2):
        assert situate("embed", "texts.jsonl", "--out", "dir/vectors.txt").code == 0
        assert situate("train", "situated", "dir", "--out", "dir/own.safetensors").code == 0
        library.index(folder)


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
    assert situate("embed", "texts.jsonl", "--out", "vectors.npy").code == 130
    assert Path("vectors.npy").read_text() == "old" and not list(Path().glob(".*"))


def test_any_other_file_is_replaced(situate, folder):
    Path("other.csv").write_text(DATA)
    assert situate("ask", "Who?", "dir", "--out", "other.csv").code == 0
    assert "yes" in Path("other.csv").read_text("utf-8")


@pytest.mark.skipif(os.name == "nt", reason="needs a named pipe")
def test_a_pipe_is_written_to_and_not_replaced(situate, folder):
    os.mkfifo("pipe.csv")
    with os.fdopen(os.open("pipe.csv", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert situate("ask", "Who?", "dir", "--out", "pipe.csv").code == 0
        assert b"yes" in pipe.read()
