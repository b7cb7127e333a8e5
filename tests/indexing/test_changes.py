"""A folder that keeps changing."""

import json
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from situate import Library, SituateError, formats
from situate.cli import index as index_command
from situate.models import roles


def counts(changes):
    return changes.added, changes.updated, changes.removed, changes.unchanged


def quotes(library, question, **scope):
    return [(Path(hit.doc).name, hit.text) for hit in library.search(question, fast=True, **scope)]


def corpus(**texts):
    return "".join(json.dumps({"_id": id, "text": text}) + "\n" for id, text in texts.items())


def test_only_new_work_is_done(library, folder, write, parsed, encoder):
    write("a.txt", "Apples."), write("b.txt", "Beans."), write("c.txt", "Corn.")
    assert counts(library.index(folder)) == (3, 0, 0, 0)
    parsed.clear(), encoder.embedded.clear()
    write("a.txt", "Apricots."), write("b.txt", "Beans."), write("d.txt", "Dates."), (folder / "c.txt").unlink()
    assert counts(library.index()) == (1, 1, 1, 1)
    assert (parsed, encoder.embedded) == (["a.txt", "d.txt"], ["Apricots.", "Dates."])


@pytest.mark.parametrize("others", [0, 210])
def test_a_stale_dose_is_never_quoted(library, folder, write, others):
    path = write("dose.txt", "The dose is 5 mg.")
    library.index([folder, write("more.jsonl", corpus(one="Rain.", **{f"d{n}": "Rain." for n in range(others)}))])
    before = path.stat()
    path.write_text("The dose is 9 mg.")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert quotes(library, "dose")[0] == ("dose.txt", "The dose is 9 mg.")


def test_renaming_copying_and_restoring_embed_nothing(library, folder, write, encoder, parsed):
    write("a.txt", "Otters hold hands."), write("other.txt", "Rain.")
    library.index(folder)
    (folder / "a.txt").rename(folder / "b.txt")
    assert quotes(library, "otters")[0][0] == "b.txt"
    shutil.copy(folder / "b.txt", folder / "c.txt")
    library.index(folder)
    (folder / "b.txt").unlink()
    library.index(folder)
    assert quotes(library, "otters")[0][0] == "c.txt"
    assert parsed == ["a.txt", "other.txt"]
    (folder / "c.txt").unlink()
    assert library.index(folder).removed == 1
    write("c.txt", "Otters hold hands.")
    assert quotes(library, "otters", paths=folder)[0][0] == "c.txt"
    assert encoder.embedded == ["Otters hold hands.", "Rain."]


@pytest.mark.parametrize("mount_point", [False, True])
def test_a_vanished_folder_wipes_nothing(library, situate, folder, write, names, parsed, mount_point):
    write("a.txt", "Otters."), write("sub/b.txt", "Rain.")
    library.index(folder / "sub"), library.index(folder)
    away = folder.rename(folder.with_name("away"))
    if mount_point:
        folder.mkdir()
    for paths in [folder / "sub"], [folder / "a.txt"], [folder], []:
        result = situate("index", *paths, "--json")
        assert (result.code, result.json["removed"]) == (0, 0)
        assert str(folder) in result.err and "is gone" in result.err
    assert quotes(library, "otters") == []
    assert names() == ["a.txt", "sub/b.txt"]
    away.replace(folder)
    assert counts(library.index()) == (0, 0, 0, 2)
    assert len(parsed) == 2


def test_deleting_the_last_file_is_no_vanishing(library, folder, write):
    path = write("a.txt", "Otters.")
    library.index(path), library.index(folder)
    path.unlink()
    assert library.index().removed == 1
    assert library.status()["roots"] == [str(folder)]


def test_a_hundred_edits_leave_the_rows_of_a_fresh_build(library, folder, write, contents, tmp_path):
    for number in range(100):
        write("a.txt", f"Draft number {number}.")
        library.index(folder)
    Library(tmp_path / "fresh").index(folder)
    assert contents(library.file, spares=True) == contents(tmp_path / "fresh", spares=True)


def test_an_annotated_pdf_is_not_embedded_again(library, folder, encoder, parsed):
    for annotated in False, True:
        canvas = Canvas(str(folder / "paper.pdf"), invariant=True)
        canvas.drawString(70, 600, "The otters were counted twice.")
        if annotated:
            canvas.highlightAnnotation("", (70, 595, 200, 612))
        canvas.save()
        changes = library.index(folder)
    assert (counts(changes), len(parsed), len(encoder.embedded)) == ((0, 0, 0, 1), 2, 1)


@pytest.mark.parametrize("name", ["a_b.md", "a-b.md", "a b.md", "100%.md", "2023", "2023-old"])
def test_only_the_one_named_is_touched(library, folder, write, names, name):
    files = ["a_b.md", "a-b.md", "a b.md", "100%.md", "1000.md", "2023/x.md", "2023-old/x.md"]
    for file in files:
        write(file, f"Note {file}")
    library.index(folder)
    own = name if name in files else f"{name}/x.md"
    assert library.show(str(folder / own)).text == f"Note {own}"
    assert [text for _, text in quotes(library, "note", paths=folder / name)] == [f"Note {own}"]
    assert library.remove(folder / name) == 1
    assert names() == sorted(set(files) - {own})


@pytest.mark.parametrize("carry", [shutil.copytree, shutil.move])
@pytest.mark.parametrize("place", ["index.sqlite", "docs/index.sqlite"])
def test_an_index_travels_with_its_folder(tmp_path, encoder, parsed, carry, place):
    (tmp_path / "old/docs").mkdir(parents=True)
    (tmp_path / "old/docs/a.txt").write_text("Otters hold hands. The end is secret.")
    first = Library(tmp_path / "old" / place)
    first.index(tmp_path / "old/docs")
    first.bookmark("a.txt", "100%")
    carry(tmp_path / "old", tmp_path / "new")
    second, doc = Library(tmp_path / "new" / place), str(tmp_path / "new/docs/a.txt")
    assert second.status()["bookmarks"] == {doc: "100%"}
    assert counts(second.index()) == (0, 0, 0, 1)
    assert (len(parsed), len(encoder.embedded)) == (1, 1)
    assert [(hit.doc, hit.copies) for hit in second.search("otters", fast=True)] == [(doc, ())]
    assert second.status()["roots"] == [str(tmp_path / "new/docs")]


def test_an_index_that_travels_alone_keeps_its_paths(tmp_path, folder, write):
    path = write("a.txt", "Otters.")
    Library(tmp_path / "index").index(folder)
    (tmp_path / "new/docs").mkdir(parents=True)
    moved = Library(shutil.move(tmp_path / "index", tmp_path / "new"))
    assert counts(moved.index()) == (0, 0, 0, 1)
    assert moved.search("otters", fast=True)[0].doc == str(path)


def test_removed_text_is_in_no_file(library, folder, write):
    write("keep.txt", "Rain."), write("secret.txt", "The password was quokkazebra.")
    library.index(folder)
    library.index(write("secret.txt", "The password is quokkazebra. " * 400))
    library.remove(folder / "secret.txt")
    assert not any(b"quokka" in file.read_bytes() for file in library.file.parent.iterdir())
    assert library.status()["documents"] == 1


def test_what_is_removed_stays_out_until_it_is_named(library, situate, folder, write, names):
    for name in "a[1].txt", "a1.txt", "old/b.txt", "sub/a[1].txt":
        write(name, f"Otters of {name}.")
    library.index(folder)
    assert situate("remove", folder / "a[1].txt", folder / "old") == (0, "2 removed\n", "")
    write("a[1].txt", "Otters, edited."), write("old/c.txt", "More otters.")
    library.index(), library.index(folder, exclude=["*.md"]), quotes(library, "otters", paths=folder)
    assert names() == ["a1.txt", "sub/a[1].txt"] and "/old" in situate("status").out
    library.index([folder / "a[1].txt", folder / "old"])
    assert counts(library.index()) == (0, 0, 0, 5)
    assert library.status()["excluded"] == {str(folder): ["*.md"]} and library.status()["roots"] == [str(folder)]


def test_a_document_of_a_corpus_is_removed_with_a_warning(library, situate, write):
    library.index(write("c.jsonl", corpus(one="Rain.", two="Snow.")))
    assert "will read" in situate("remove", "one").err
    assert quotes(library, "rain") == [("two", "Snow.")]
    assert counts(library.index()) == (1, 0, 0, 1)


def test_an_id_is_not_taken_for_a_folder_of_its_name(library, folder, write, names, monkeypatch):
    library.index(write("notes/a.txt", "Otters.")), library.add("notes", "Rain.")
    monkeypatch.chdir(folder)
    assert (library.remove("notes"), names()) == (1, ["notes/a.txt"])


def test_a_removed_root_is_not_followed(library, situate, folder, write, names):
    write("a.txt", "Otters.")
    library.index(folder)
    assert situate("remove", folder, "unknown").code == 2
    assert names() == ["a.txt"]
    assert situate("remove", folder).err == ""
    assert counts(library.index()) == (0, 0, 0, 0)


def test_a_corpus_changes_by_document(library, write, encoder):
    library.index(write("c.jsonl", corpus(one="Rain.", two="Snow.", three="Hail.")))
    write("c.jsonl", corpus(two="Snow.", one="Drizzle.", four="Fog.") + "oops\n")
    changes = library.index()
    assert counts(changes) == (1, 1, 1, 1)
    assert "line 4" in changes.skipped[0].reason
    assert encoder.embedded[3:] == ["Drizzle.", "Fog."]


def test_texts_from_memory_are_replaced_by_id(library, folder):
    assert [counts(library.add("a", text)) for text in ("Rain.", "Rain.", "Snow.")] == [
        (1, 0, 0, 0),
        (0, 0, 0, 1),
        (0, 1, 0, 0),
    ]
    library.index(folder), library.index()
    assert quotes(library, "snow") == [("a", "Snow.")]


def test_the_same_paper_twice_is_one_hit(library, folder, write):
    first, second = write("a.txt", "Otters hold hands."), write("b.txt", "Otters hold hands.")
    (hit,) = library.search("otters", paths=folder, fast=True)
    assert (hit.doc, hit.copies) == (str(first), (str(second),))


def test_the_recorded_model_is_used_until_another_is_named(library, situate, folder, write, tmp_path, encoder):
    write("a.txt", "Otters."), library.add("note", "Rain.")
    situate("index", folder, "--model", "other/one")
    write("b.txt", "Snow.")
    library.search("snow", paths=folder, fast=True)
    assert sorted(roles.encoder("other/one").embedded) == ["Otters.", "Rain.", "Snow."]
    result = situate("index", folder / "a.txt", "--model", "other/two")
    assert "other/one" in result.err and "other/two" in result.err
    assert len(roles.encoder("other/two").embedded) == 3
    assert library.status()["unembedded"] == 0


def test_a_model_that_cannot_be_loaded_is_not_recorded(library, folder, write, monkeypatch):
    def refuse(text):
        raise SituateError("no such model")

    library.index(write("a.txt", "Otters."))
    before = library.status()
    monkeypatch.setattr(roles.encoder("other/missing"), "question", refuse)
    with pytest.raises(SituateError, match="no such model"):
        library.index(folder, model="other/missing")
    assert library.status() == before


def test_only_what_is_named_is_embedded(library, folder, write, encoder):
    write("x/a.txt", "Otters."), write("y/b.txt", "Rain."), write("z/c.txt", "Snow.")
    library.index(folder)
    encoder.fingerprint, encoder.embedded = "upgraded", []
    library.index(folder / "x")
    library.search("rain", paths=folder / "y", fast=True)
    assert (encoder.embedded, library.status()["unembedded"]) == (["Otters.", "Rain."], 1)
    library.index()
    assert library.status()["unembedded"] == 0


def test_a_new_parser_reads_its_files_again(library, folder, write, parsed, encoder, monkeypatch):
    write("a.txt", "Otters."), write("b.md", "Rain.")
    library.index(folder)
    version = formats.version
    monkeypatch.setattr(formats, "version", lambda kind: "next" if kind == "text" else version(kind))
    library.index(folder)
    assert (parsed[2:], len(encoder.embedded)) == (["a.txt"], 2)


def test_watching_reports_each_change_once(situate, folder, write, monkeypatch):
    def stop():
        raise KeyboardInterrupt

    write("a.txt", "Otters."), write("old.doc", "")
    steps = iter([lambda: write("b.txt", "Rain."), lambda: None, (folder / "a.txt").unlink, stop])
    clock = type("Clock", (), {"sleep": lambda _: next(steps)(), "monotonic": lambda: 0.0})
    monkeypatch.setattr(index_command, "time", clock)
    result = situate("index", folder, "--watch", "--json")
    told = [(line["added"], line["removed"], len(line["skipped"])) for line in result.lines]
    assert (result.code, told) == (0, [(1, 0, 1), (1, 0, 0), (0, 1, 0)])


NAMES = st.sampled_from(["a.txt", "b.txt", "a.md", "sub/a.txt", "sub/c.jsonl", "c.jsonl"])
TEXTS = st.sampled_from(
    [
        "",
        "Otters.",
        "Rain.",
        "# Tides\n\n" + "The sea rises. " * 50,
        "\0\1\2\3" * 9,
        corpus(x="Rain.", y="Fog."),
        corpus(y="Rain."),
    ]
)
STEPS = st.tuples(st.sampled_from(["write", "write", "rename", "delete"]), NAMES, NAMES, TEXTS, st.integers(0, 3))


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(steps=st.lists(STEPS, min_size=4, max_size=14))
def test_any_run_of_changes_equals_a_fresh_build(contents, steps):
    with tempfile.TemporaryDirectory() as home:
        folder, library = Path(home, "docs"), Library(Path(home, "index"))
        (folder / "sub").mkdir(parents=True)
        library.index(folder)
        for verb, name, other, text, then in steps:
            if verb == "write":
                (folder / name).write_text(text)
            elif (folder / name).exists():
                (folder / name).replace(folder / other) if verb == "rename" else (folder / name).unlink()
            if then == 1:
                library.index(folder)
            elif then:
                library.search("rain", paths=folder / "sub" if then == 2 else (), fast=True)
        library.index(folder)
        Library(Path(home, "fresh")).index(folder)
        assert contents(library.file) == contents(Path(home, "fresh"))
