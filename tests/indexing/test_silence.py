"""Bad input gets the right result, or a quick error with its cause."""

import os
from pathlib import Path

import pytest

from situate import Library, SituateError
from situate.index.database import Store


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_log_is_read_without_its_colour_codes(library, write, encoding):
    log = "\x1b[1;32mINFO\x1b[0m the café is open\n\x1b[2K\x1b[38;5;196mERROR\x1b(B\x1b[m the crème is off\n"
    library.index(write("log.txt", log.encode(encoding)))
    assert library.show("log.txt").text == "INFO the café is open\nERROR the crème is off\n"


@pytest.mark.skipif(os.name == "nt", reason="it refuses such a name")
def test_a_line_break_in_a_name_breaks_no_line(situate, folder, write):
    path = write("two\nlines.txt", "Otters hold hands.")
    write("a\tb\n.pdf", "broken")
    assert situate("index", folder).err.count("\n") == 1
    rows = [line.split("\t") for line in situate("status", "--list").out.splitlines()]
    assert [row[3] for row in rows] == [r"a\tb\n.pdf", r"two\nlines.txt"]
    assert r"two\nlines.txt" in situate("search", "otters", path, "--fast").out.splitlines()[0]
    assert situate("show", path, "--json").json["doc"] == str(path)


def test_show_gives_a_file_as_it_is_now(library, situate, folder, write, monkeypatch):
    library.index(write("dose.txt", "The dose is 5 mg.").parent)
    write("dose.txt", "The dose is 9 mg.")
    assert situate("show", "dose.txt").out == "The dose is 9 mg.\n"
    write("dose.txt", "The dose is 7 mg.")
    with monkeypatch.context() as patched:
        patched.setattr(Store, "writable", False)
        with pytest.raises(SituateError, match="has changed"):
            library.show("dose.txt")
    (folder / "dose.txt").unlink()
    result = situate("show", "dose.txt")
    assert (result.code, result.out) == (2, "") and "is gone" in result.err


@pytest.mark.parametrize(
    ("condition", "code"),
    [("type=pfd", 2), ("TYPE!=pfd", 2), ("type=pdf", 1), ("type=.TXT", 0), ("type=memo", 0)],
)
def test_a_type_that_is_no_format_is_an_error(library, situate, write, condition, code):
    library.index(write("a.txt", "Otters hold hands."))
    library.add("note", "Otters hold hands!", {"type": "Memo"})
    result = situate("search", "Otters hold hands.", "--fast", "--where", condition)
    assert result.code == code and ("pfd" in result.err) == (code == 2)


@pytest.mark.parametrize("command", ["search", "ask"])
@pytest.mark.parametrize("content", ["", "\n \n", "\ufeff"])
def test_a_file_with_no_question_is_an_error(situate, write, command, content):
    result = situate(command, "--queries", write("none.jsonl", content), write("a.txt", "Otters."))
    assert result.code == 2 and "holds no question" in result.err


def test_a_question_whose_scope_is_no_document_is_named(situate, write):
    questions = write("q.jsonl", '{"text": "Who?", "scope": "lost"}')
    assert "lost" in situate("search", "--queries", questions, write("a.txt", "Otters."), "--each", "--fast").err


def test_a_huge_table_is_refused_by_its_size(library, write):
    with write("huge.csv", "item,cost\n").open("r+b") as file:
        file.truncate(65 * 2**20)
    (skip,) = library.index(file.name).skipped
    assert "65.0 MB of text" in skip.reason and "SITUATE_MAX_TEXT_MB" in skip.reason


def test_text_past_the_limit_is_refused_in_any_format(write, monkeypatch):
    monkeypatch.setenv("SITUATE_MAX_TEXT_MB", "1")
    (skip,) = Library().index(write("long.html", f"<p>{'word ' * 220_000}")).skipped
    assert "SITUATE_MAX_TEXT_MB" in skip.reason


def test_files_of_a_kind_that_is_not_read_are_counted_and_named(situate, folder, write):
    for name in ["a.txt", "sub/plan.DWG", "Makefile", ".hidden.dwg", "old/b.dwg", *(f"{n}.mp3" for n in range(300))]:
        write(name, "Otters.")
    own = "--index", folder / "index.sqlite"
    told = [situate("index", folder, "--exclude", "old", *own).err, situate("status", *own).out]
    told += [situate("search", "otters", folder, "--fast", *own).out, situate("index", *own).err]
    for text in told:
        assert "300 .mp3 files (0.mp3, " in text and "1 .dwg file (plan.DWG)" in text and "Makefile" in text
        assert len(text) < 700 and ".lock" not in text
    kinds = situate("status", "--json", *own).json["unread"]
    assert kinds == situate("index", "--json", *own).json["unread"]
    assert [(kind["suffix"], kind["count"], Path(kind["files"][0]).name) for kind in kinds] == [
        (".mp3", 300, "0.mp3"),
        ("", 1, "Makefile"),
        (".dwg", 1, "plan.DWG"),
    ]


def test_many_kinds_do_not_flood_the_terminal(situate, folder, write):
    for number in range(200):
        write(f"part.{number:03}", "x")
    lines = situate("index", folder).err.splitlines()
    assert len(lines) == 10 and "192 more" in lines[-2] and max(map(len, lines)) < 120
