"""Bookmarks and --where."""

import json
import re
import shutil

import pytest

from situate import SituateError
from situate.index import bookmarks
from situate.index.database import Store
from situate.records import Document, Gap, Page

STORY = (
    "# Chapter 1\n\nThe vicar was found dead.\n\n# Chapter 2\n\nThe guests wondered who the murderer was.\n\n"
    "They went to bed.\n\nIt rained.\n\n# Chapter 3\n\nThe murderer was Zebedee.\n"
)
NOVEL = "".join(
    f"# Volume {volume}\n\n## Chapter IX\n\nRain in {volume}.\n\n## Chapter X\n\nSun in {volume}.\n\n"
    for volume in ("I", "II", "III")
)


def seen(library, **scope):
    return json.dumps([hit.to_dict() for hit in library.search("who was the murderer", fast=True, **scope)])


@pytest.mark.parametrize("place", ['section:"Chapter 2"', "section:chapter two", "70%", f"char:{STORY.index('They')}"])
def test_nothing_past_the_place_is_shown_or_encoded(library, write, encoder, place):
    path = write("story.md", STORY)
    library.index(path)
    encoder.embedded.clear()
    found = seen(library, paths=path, until=place)
    assert "wondered" in found
    assert "Zebedee" not in found + library.show(str(path), until=place).text + "".join(encoder.embedded)
    assert "Zebedee" in seen(library)


def test_a_place_is_inclusive():
    document = Document("one two three", pages=(Page(1, 0, 3), Page(2, 4, 7), Page(3, 8, 13)), gaps=(Gap("scan", 3),))
    assert [bookmarks.offset(document, place) for place in ("page:2", "char:0", "100%", "0%")] == [7, 1, 13, 0]
    assert bookmarks.cut(document, 7) == Document("one two", pages=document.pages[:2])


def test_no_place_cuts_a_row_or_a_number_in_two():
    prose, row = "It cost 1,250.50 in all, of 3 million.", "| rope | 1250 |"
    document = Document(f"{prose}\n\n{row}\n")
    limits = {bookmarks.reading_limit(document, None, f"char:{at}") for at in range(len(document.text))}
    shown = {document.text[:limit].strip() for limit in limits}
    assert {text.partition("\n\n")[2] for text in shown} == {"", row}
    assert {number for text in shown for number in re.findall(r"\d[\d,.]*(?: m\w*)?", text)} == {
        *("1,250.50", "3 million", "1250")
    }


def test_next_moves_on_by_chapters_of_the_same_rank(library, situate, write):
    library.index(write("novel.md", NOVEL.replace("Rain in II.", "Rain in II.\n\n### Later\n\nHail.")))
    ends = []
    while (result := situate("bookmark", "novel.md", "next")).code == 0:
        ends.append(library.show("novel.md").text.strip().rpartition("\n")[2])
    assert ends == ["Rain in I.", "Sun in I.", "Hail.", "Sun in II.", "Rain in III.", "Sun in III."]
    assert "at the end already" in result.err


def test_a_bookmark_may_be_set_before_the_first_question(library, situate, write):
    assert situate("bookmark", write("story.md", STORY), "section:Chapter 2").code == 0
    assert library.show("story.md").text.strip().endswith("It rained.")


def test_next_finishes_a_chapter_that_is_begun_and_turns_a_page_where_there_is_none(library, write):
    library.index(write("story.md", STORY))
    library.bookmark("story.md", f"char:{STORY.index('They')}")
    assert library.bookmark("story.md", "next") == 'section:"Chapter 2"'
    document = Document("one  three", pages=(Page(1, 0, 3), Page(2, 4, 4), Page(3, 5, 10)))
    assert [bookmarks.following(document, place) for place in (None, "page:1")] == ["page:1", "page:3"]


@pytest.mark.parametrize("place", ["page:1", "section:Epilogue", "101%", "char:9999", "chapter 2", "section:"])
def test_an_unknown_place_is_an_error(situate, write, place):
    result = situate("search", "vicar", write("story.md", STORY), "--fast", "--until", place)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)


def test_a_chapter_in_three_volumes_is_an_error_that_lists_them(library, write):
    library.index(write("novel.md", NOVEL))
    with pytest.raises(SituateError, match=r"3 sections.*Volume I > .*Volume II > .*Volume III > "):
        library.bookmark("novel.md", 'section:"Chapter IX"')
    assert library.show("novel.md", until="section:Volume 2 > Chapter 9").text.strip().endswith("Rain in II.")


@pytest.mark.parametrize("place", ["section:Chapter 9", "section:Chapter"])
def test_an_error_names_no_heading_past_the_bookmark(library, situate, write, place):
    library.index(write("novel.md", NOVEL))
    library.bookmark("novel.md", "section:Volume 1 > Chapter 9")
    for command in (["search", "rain", "--fast", "--until"], ["show", "novel.md", "--until"], ["bookmark", "novel.md"]):
        result = situate(*command, place)
        assert result.code == 2 and "Volume I > Chapter IX" in result.err
        assert "Volume II" not in result.err and "Chapter X" not in result.err


def test_a_bookmark_that_became_ambiguous_names_no_heading(library, write, caplog):
    library.index(write("story.md", STORY))
    library.bookmark("story.md", "section:Chapter 2")
    write("story.md", STORY + "\n# Chapter 2: Zebedee hangs\n\nSo it ended.")
    assert seen(library) == "[]"
    assert "bookmark is lost" in caplog.text and "Zebedee" not in caplog.text


def test_every_place_in_the_contents_names_its_own_section(library, situate, write):
    library.index(write("novel.md", NOVEL + "# Notes\n\nA.\n\n# Notes\n\nB.\n\n# Notes on notes\n\nC.\n\n# ?\n\nD."))
    sections = situate("show", "novel.md", "--toc", "--json").json["sections"]
    assert len(sections) == 13
    assert [len(library.show("novel.md", until=s["place"]).text) for s in sections] == [s["end"] for s in sections]
    assert 'section:"Volume II > Chapter IX"' in situate("show", "novel.md", "--toc").out


def test_a_saved_bookmark_follows_its_text(library, situate, folder, write):
    library.index(write("story.md", STORY).parent)
    assert situate("bookmark", "story.md", "section:Chapter 2").code == 0
    (folder / "story.md").rename(folder / "renamed.md")
    assert "wondered" in seen(library) and "Zebedee" not in seen(library)
    write("renamed.md", "A preface.\n\n" + STORY)
    assert "Zebedee" not in seen(library, paths=folder)
    shutil.move(folder / "renamed.md", folder / ".away")
    library.index(folder)
    shutil.move(folder / ".away", folder / "back.md")
    shutil.copy(folder / "back.md", folder / "copy.md")
    library.index(folder)
    assert "Zebedee" not in seen(library, paths=folder / "copy.md") + situate("show", "back.md").out
    situate("bookmark", "back.md", "--clear")
    assert "Zebedee" in seen(library)
    assert library.status()["bookmarks"] == {}


def test_a_bookmark_whose_place_is_lost_hides_everything(library, write, caplog):
    library.index(write("story.md", STORY))
    library.bookmark("story.md", "section:Chapter 2")
    write("story.md", STORY.replace("Chapter 2", "Interlude"))
    assert seen(library) == "[]"
    assert "bookmark is lost" in caplog.text


@pytest.fixture
def papers(library, write):
    records = [
        {"_id": "a", "title": "Tides", "metadata": {"year": 2019, "authors": ["Ada Smith"], "arms": 2}},
        {"_id": "b", "title": "Rivers", "metadata": {"year": 2021, "authors": ["Émile Roux"], "arms": 10}},
    ]
    write("2023/papers.jsonl", "".join(json.dumps(record | {"text": "Water."}) + "\n" for record in records))
    library.index(write("notes.md", "Water is wet.").parent)


@pytest.mark.parametrize(
    ("conditions", "docs"),
    [
        (["year>=2020"], ["b"]),
        (["year<2020"], ["a"]),
        (["year!=2019"], ["b", "notes.md"]),
        (["author=SMITH"], ["a"]),
        (["author=emile"], ["b"]),
        (["title=tide", "year=2021"], []),
        (["type=md"], ["notes.md"]),
        (["type=.md"], ["notes.md"]),
        (["path=*/2023/*"], ["a", "b"]),
        (["arms>9"], ["b"]),
    ],
)
def test_where(papers, situate, conditions, docs):
    hits = situate("search", "water", "--fast", "--json", *(f"--where={text}" for text in conditions)).json["hits"]
    assert sorted(hit["doc"][-8:] for hit in hits) == docs


@pytest.mark.parametrize("condition", ["year>soon", "colour=red", "smith", "author="])
def test_a_bad_condition_is_an_error(papers, situate, condition):
    result = situate("search", "water", "--fast", "--where", condition)
    assert (result.code, result.err.count("\n")) == (2, 1)


def test_the_rows_of_many_documents_are_those_of_each(library, encoder):
    for name in "abc":
        library.add(name, " ".join(f"Sentence {name} {'long ' * number}." for number in range(40)))
    with Store(library.file).reading() as index:
        counts = {3: 2, 1: 99, 2: 0}
        (together,) = index.rows_of(counts, encoder.fingerprint)
        apart = [block for item in counts.items() for block in index.rows_of(dict([item]), encoder.fingerprint)]
        assert together.vectors.tolist() == [vector for block in apart for vector in block.vectors.tolist()]
        assert len(together.terms) == 2 + len(index.passages(1))
