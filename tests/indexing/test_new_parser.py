"""A bookmark stays at its words when a new parser reads its file."""

import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from situate import Library, formats
from situate.errors import UnreadableError
from situate.index import parsers
from situate.records import Document, Page, Section

STRUCK = "These twelve words were struck out, and no reader ever saw them. " * 3
READ = "One\n\nThe vicar was found dead in the vestry. The guests wondered who had done it."
UNREAD = "\n\nTwo\n\nZebedee confessed at dawn, and was taken away in a cart."


@pytest.fixture
def parser(monkeypatch):
    """Installs a new version of the parser, which makes this document of any file, or refuses it."""
    versions = iter(range(100, 10_000))

    def install(document):
        def documents():
            if not document:
                raise UnreadableError("it is damaged")
            yield document

        version = str(next(versions))
        monkeypatch.setattr(formats, "version", lambda _: version)
        monkeypatch.setattr(parsers, "parse", lambda paths, *_: ((path, documents()) for path in paths))

    return install


def book(text, titles=("One", "Two")):
    return Document(text, sections=tuple(Section(title, text.index(title)) for title in titles))


@pytest.fixture
def marked(library, parser, folder, write):
    def mark(document, place):
        parser(document)
        library.index(write("book.txt", "bytes that never change").parent)
        library.bookmark("book.txt", place)

    return mark


@pytest.mark.parametrize("place", [f"char:{len(STRUCK + READ) - 1}", "82%", "section:One"])
def test_text_and_headings_that_go_bring_nothing_forward(library, folder, parser, marked, place, caplog):
    marked(book(STRUCK + READ + UNREAD), place)
    parser(book(READ + UNREAD, ["One"]))
    library.index(folder)
    assert library.show("book.txt").text == READ
    assert "read anew" in caplog.text


def test_text_that_is_new_takes_nothing_away(library, folder, parser, marked):
    marked(book(READ + UNREAD), f"char:{len(READ) - 1}")
    parser(book(STRUCK + READ + UNREAD))
    assert library.search("Zebedee", paths=folder, fast=True)[0].end <= len(STRUCK + READ)
    assert library.show("book.txt").text == STRUCK + READ


def test_a_place_that_means_the_same_keeps_its_name(library, folder, parser, marked, caplog):
    marked(book(STRUCK + READ + UNREAD), "section:One")
    parser(book(READ + UNREAD))
    library.index(folder)
    assert list(library.status()["bookmarks"].values()) == ["section:One"] and not caplog.text


def test_a_page_may_gain_text_but_not_that_of_a_later_page(library, folder, parser, marked):
    def paged(first, second):
        return Document(first + second, pages=(Page(1, 0, len(first)), Page(2, len(first), len(first + second))))

    marked(paged(READ, UNREAD), "page:1")
    parser(paged(READ + " A note in the margin.", UNREAD))
    library.index(folder)
    assert library.show("book.txt").text.endswith("margin.")
    parser(paged(READ + UNREAD, ""))
    library.index(folder)
    assert library.show("book.txt").text == READ


@pytest.mark.parametrize("meanwhile", ["renamed", "copied", "away", "refused"])
def test_it_holds_whatever_befalls_the_file(library, folder, parser, marked, meanwhile):
    marked(book(STRUCK + READ + UNREAD), f"char:{len(STRUCK + READ) - 1}")
    path = folder / "book.txt"
    if meanwhile in ("renamed", "copied"):
        path = Path({"renamed": shutil.move, "copied": shutil.copy}[meanwhile](path, folder / "other.txt"))
    elif meanwhile == "away":
        path.rename(folder / ".away")
        library.index(folder)
        (folder / ".away").rename(path)
    else:
        parser(None)
        library.index(folder)
    parser(book(READ + UNREAD))
    library.index(path if meanwhile == "copied" else folder)
    assert library.show(str(path)).text == READ


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_no_unread_sentence_is_shown_however_the_text_changes(tmp_path_factory, parser, data):
    def text(numbers):
        return "".join(f"Then guest{n} went in to room{n} and shut the door. " for n in numbers)

    old = range(12)
    new = data.draw(st.lists(st.integers(0, 15), min_size=1, unique=True))
    new = sorted(new) if data.draw(st.booleans()) else new
    read = data.draw(st.integers(1, 11))
    path = tmp_path_factory.mktemp("book") / "book.txt"
    path.write_text("bytes")
    library = Library(path.with_name("index"))
    parser(Document(text(old)))
    library.index(path)
    library.bookmark("book.txt", f"char:{len(text(old[:read])) - 1}")
    parser(Document(text(new)))
    library.index(path)
    shown = library.show("book.txt").text
    assert not any(f"guest{n} " in shown + " " for n in old[read:])
    assert new != sorted(new) or all(f"room{n} " in shown for n in new if n < read)
