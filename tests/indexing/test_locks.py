"""Locks, kills, full disks, and files that are not a usable index."""

import json
import multiprocessing
import os
import random
import shutil
import signal
import sqlite3
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from situate import Library, SituateError
from situate.index import update
from situate.index.database import Store

forks = pytest.mark.skipif(sys.platform != "linux", reason="forks, to spare each process its start-up")


def forked(work, *arguments):
    process = multiprocessing.get_context("fork").Process(target=work, args=arguments)
    process.start()
    return process


def text(number, version):
    return f"Record {number} is in its {version} state. " * 30


def dump(file):
    with closing(sqlite3.connect(file)) as db:
        return list(db.iterdump())


@forks
def test_eight_processes_open_a_new_index_at_once(library):
    gate = multiprocessing.get_context("fork").Barrier(8)

    def work(number):
        gate.wait()
        Library().documents()
        Library().add(f"d{number}", f"Record {number}.")
        assert f"d{number}" in [hit.doc for hit in Library().search("record", fast=True)]

    processes = [forked(work, number) for number in range(8)]
    assert [process.join() or process.exitcode for process in processes] == [0] * 8
    assert (library.status()["documents"], library.status()["unembedded"]) == (8, 0)


@forks
def test_a_reader_beside_two_writers_sees_whole_documents(library):
    def work(version):
        for _ in range(10):
            Library().add("a", text(0, version)), Library().add("a", text(0, "old"))

    library.add("a", text(0, "old"))
    writers = [forked(work, version) for version in ("red", "blue")]
    while any(writer.is_alive() for writer in writers):
        hits = library.search("record", fast=True)
        whole = text(0, hits[0].text.split()[5])
        assert sum(len(hit.text) + 1 for hit in hits) == len(whole)
        assert all(whole[hit.start : hit.end] == hit.text for hit in hits)
    assert [writer.exitcode for writer in writers] == [0, 0]


def test_32_searches_during_an_update(library, folder, write):
    write("a.txt", "The dose is 5 mg.")
    library.index(folder)

    def request(number):
        if number == 8:
            write(".draft", "The dose is 9 mg.").replace(folder / "a.txt")
            library.index(folder)
        return [hit.text for hit in library.search("dose", paths=folder if number % 2 else (), fast=True)]

    with ThreadPoolExecutor(32) as pool:
        results = list(pool.map(request, range(32)))
    assert all(result in (["The dose is 5 mg."], ["The dose is 9 mg."]) for result in results)
    assert results[8] == ["The dose is 9 mg."]


@forks
def test_twenty_kills_lose_nothing(library, folder, write, contents, tmp_path, monkeypatch):
    """Each run dies at a random SQL statement among those that change the index."""

    def fill(version):
        for number in range(6):
            write(f"{number}.txt", text(number, version))
        write("c.jsonl", "".join(json.dumps({"_id": n, "text": text(n, version)}) + "\n" for n in range(6, 12)))

    def doomed(statements):
        connect, left = Store._connect, iter(range(statements))

        def count(statement):
            if (
                not statement.startswith(("SELECT", "PRAGMA", "--", "INSERT INTO postings"))
                and next(left, None) is None
            ):
                os.kill(os.getpid(), signal.SIGKILL)

        def traced(store):
            db = connect(store)
            db.set_trace_callback(count)
            return db

        Store._connect = traced
        Library().index(folder)

    fill("old"), library.index(folder), fill("new")
    Library(tmp_path / "clean").index(folder)
    monkeypatch.setattr(update, "COMMIT_SECONDS", 0)
    monkeypatch.setattr("situate.index.embedding.BATCH", 2)
    chance, kills = random.Random(0), 0
    while kills < 20:
        process = forked(doomed, chance.randrange(4, 40))
        process.join()
        assert process.exitcode in (0, -signal.SIGKILL)
        kills += bool(process.exitcode)
        entries = library.documents()
        assert len(entries) == 12
        for entry in entries:
            number = Path(entry.doc).stem
            assert library.show(entry.doc).text in (text(number, "old"), text(number, "new"))
        if not process.exitcode:
            assert contents(library.file, spares=True) == contents(tmp_path / "clean", spares=True)
            fill("old"), library.index(folder), fill("new")
    library.index(folder)
    assert contents(library.file, spares=True) == contents(tmp_path / "clean", spares=True)


def test_a_full_disk_loses_nothing(library, situate, folder, write, contents, tmp_path, monkeypatch):
    library.index(write("0.txt", text(0, "old")))
    for number in range(12):
        write(f"{number}.txt", text(number, "new") * 4)
    connect, room = Store._connect, library.file.stat().st_size // 4096 + 12

    def cramped(store):
        db = connect(store)
        db.execute(f"PRAGMA max_page_count = {room}")
        return db

    with monkeypatch.context() as patch:
        patch.setattr(Store, "_connect", cramped)
        patch.setattr(update, "COMMIT_SECONDS", 0)
        result = situate("index", folder)
    assert (result.code, "free space" in result.err) == (2, True)
    assert 1 < len(library.documents()) < 12
    library.index(folder), Library(tmp_path / "clean").index(folder)
    assert contents(library.file, spares=True) == contents(tmp_path / "clean", spares=True)


def test_a_search_of_unchanged_paths_writes_nothing_and_waits_for_nobody(library, folder, write, monkeypatch):
    write("a.txt", "Otters."), write("sub/b.txt", "Rain."), write("broken.pdf", "%PDF"), write("old.doc", "x")
    library.index(folder)
    before = dump(library.file)
    with Store(library.file).writing() as other:
        other.set("unfinished", True)
        monkeypatch.setattr(Store, "writing", lambda store: pytest.fail("it took the lock"))
        for path in folder, folder / "sub", folder / "a.txt":
            assert library.search("otters", paths=path, fast=True)
        assert dump(library.file) == before


def test_a_writer_is_not_held_up_by_another_that_embeds(library, write, encoder, monkeypatch):
    started, finished, passages = threading.Event(), threading.Event(), encoder.passages

    def slow(windows, calibration):
        if windows[0][0][1] == "Otters.":
            started.set()
            assert finished.wait(60)
        return passages(windows)

    monkeypatch.setattr(encoder, "passages", slow)
    path = write("a.txt", "Otters.")
    with ThreadPoolExecutor() as pool:
        indexing = pool.submit(library.index, path)
        assert started.wait(60)
        assert library.search("otters", paths=path, fast=True)[0].text == "Otters."
        library.add("note", "Rain."), library.remove(path)
        finished.set()
        indexing.result()
    assert sum(line.startswith('INSERT INTO "vectors"') for line in dump(library.file)) == 1


def test_a_read_only_copy_is_searched_where_it_lies(folder, write, tmp_path, tmp_path_factory, monkeypatch, caplog):
    write("a.txt", "The dose is 5 mg."), write("b.txt", "The dose is 6 mg.")
    Library(tmp_path / "index").index(folder)
    copy = shutil.copytree(tmp_path, tmp_path_factory.mktemp("copy") / "all")
    (copy / "docs/b.txt").write_text("The dose is 9 mg.")
    (copy / "docs/new.txt").write_text("The dose is 1 mg.")
    before = {file: file.read_bytes() for file in copy.glob("index*")}
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)  # permissions do not bind root
    library = Library(copy / "index")
    assert [hit.doc for hit in library.search("dose", paths=copy / "docs", fast=True)] == [str(copy / "docs/a.txt")]
    assert "b.txt is left out" in caplog.text and "new.txt: it is not in the index" in caplog.text
    with pytest.raises(SituateError, match="read-only"):
        library.index(copy / "docs")
    assert {file: file.read_bytes() for file in copy.glob("index*")} == before


@pytest.mark.parametrize("command", [["status"], ["index", "."], ["search", "otters", "."], ["remove", "a"]])
@pytest.mark.parametrize("cause", ["not an index", "another program", "newer situate"])
def test_a_file_that_is_no_usable_index_is_left_alone(situate, library, folder, monkeypatch, command, cause):
    monkeypatch.chdir(folder)
    if cause == "not an index":
        library.file.write_text("My thesis. " * 100)
    else:
        if cause == "newer situate":
            library.add("a", "Otters.")
        with closing(sqlite3.connect(library.file)) as db:
            db.executescript("CREATE TABLE more (a); PRAGMA user_version = 99")
    before = {file: file.read_bytes() for file in library.file.parent.iterdir()}
    result = situate(*command)
    assert (result.code, result.err.count("\n"), cause in result.err) == (2, 1, True)
    assert {file: file.read_bytes() for file in library.file.parent.iterdir()} == before
