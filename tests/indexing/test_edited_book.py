"""A bookmark stays at its words when the book is edited."""

import pytest

PREFACE = "This edition opens with a long preface, which thanks the printer, the binder and the bookseller.\n\n"
READ = "# One\n\nThe vicar was found dead in the vestry.\n\nThe guests wondered who had done it."
UNREAD = "\n\nZebedee confessed at dawn, and was taken away in a cart.\n\n# Two\n\nThe village slept again.\n"
PARAGRAPH = f"char:{len(PREFACE + READ) - 1}"


@pytest.fixture
def book(library, write):
    library.index((path := write("book.md", PREFACE + READ + UNREAD)).parent)
    return path


@pytest.mark.parametrize("place", [PARAGRAPH, "68%"])
@pytest.mark.parametrize("before", ["", 3 * PREFACE])
def test_it_slides_neither_on_nor_back(library, book, place, before):
    library.bookmark("book.md", place)
    book.write_text(before + READ + UNREAD)
    assert library.show("book.md").text.strip() == before + READ


def test_it_holds_in_a_text_from_memory(library):
    library.add("book", PREFACE + READ + UNREAD)
    library.bookmark("book", PARAGRAPH)
    library.add("book", READ + UNREAD)
    assert library.show("book").text == READ


@pytest.mark.parametrize("at_once", [True, False])
def test_it_follows_a_book_that_is_both_renamed_and_edited(library, book, write, folder, at_once):
    library.bookmark("book.md", PARAGRAPH)
    book.unlink()
    if not at_once:
        library.index(folder)
    write("another.md", other := "# One\n\nA treatise on the keeping of bees, with notes on their winter feeding.")
    write("second edition.md", READ + UNREAD)
    library.index(folder)
    assert (library.show("second edition.md").text, library.show("another.md").text) == (READ, other)


def test_a_similar_file_beside_the_book_is_not_hidden(library, book, write, folder):
    library.bookmark("book.md", PARAGRAPH)
    write("lease.md", READ + UNREAD)
    library.index(folder)
    assert library.show("lease.md").text == READ + UNREAD


def test_a_wrong_save_that_is_undone_costs_nothing(library, book):
    library.bookmark("book.md", PARAGRAPH)
    book.write_text(UNREAD * 3)
    assert library.show("book.md").text == ""
    book.write_text(PREFACE + READ + UNREAD)
    assert library.show("book.md").text == PREFACE + READ


def test_a_section_keeps_its_name_unless_it_swallows_the_next(library, book):
    library.bookmark("book.md", "section:One")
    book.write_text(text := READ + UNREAD.replace("# Two", "It rained.\n\n# Two"))
    assert library.show("book.md").text.strip().endswith("It rained.")
    assert library.status()["bookmarks"] == {str(book): "section:One"}
    book.write_text(text.replace("# Two", ""))
    assert library.show("book.md").text.endswith("in a cart.")
