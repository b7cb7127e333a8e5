"""Checking a review in the page. What each cell proposes is given, so no model answers."""

import csv
import shutil

import pytest
from playwright.sync_api import expect
from server import samples
from server.browsing import PHONE, upload

from situate import Answer, Hit
from situate.review import solvers
from situate.review.solving import Solution

TEXTS = {
    "ash": "🌊 We planted 40 trees. Of these, 31 lived. A trust paid for them.",
    "elm": "We bought 90 trees. We planted 75 of them. Nobody watered them.",
    "yew": "We planted 12 trees. The parish may have helped.",
}
COLUMNS = [{"_id": "trees", "text": "How many were planted?", "type": "number"}, {"_id": "paid", "text": "Who paid?"}]
PROPOSED = {  # status, answer, quote, doubt
    ("ash", "trees"): ("answered", "40", "We planted 40 trees.", 0.1),
    ("ash", "paid"): ("answered", "A trust", "A trust paid for them.", 0.2),
    ("elm", "trees"): ("answered", "90", "We bought 90 trees.", 0.8),
    ("elm", "paid"): ("not_found", None, "Nobody watered them.", 0.6),
    ("yew", "trees"): ("answered", "12", "We planted 12 trees.", 0.3),
    ("yew", "paid"): ("unclear", None, "The parish may have helped.", 0.9),
}
SELECT = """(pane, words) => {
    const walker = document.createTreeWalker(pane, NodeFilter.SHOW_TEXT);
    while (!walker.nextNode().data.includes(words));
    const at = walker.currentNode.data.indexOf(words);
    getSelection().setBaseAndExtent(walker.currentNode, at, walker.currentNode, at + words.length);
}"""


@pytest.fixture
def proposed(monkeypatch):
    given = dict(PROPOSED)

    def solve(_, row, column, __):
        status, answer, quote, doubt = given.get((row.doc, column.id), ("not_found", None, None, 0.0))
        spans = [(TEXTS[row.doc].index(own), own) for own in quote.split("|")] if quote else []
        hits = tuple(Hit(row.doc, row.doc, start, start + len(own), own) for start, own in spans)
        return Solution(Answer(status, answer=answer, hits=hits), doubt)

    monkeypatch.setattr(solvers, "solve", solve)
    return given


@pytest.fixture
def review(library, proposed):
    for doc, text in TEXTS.items():
        library.add(doc, text)
    library.file.with_name("index-reviews").mkdir()
    review = library.review(library.file.with_name("index-reviews") / "Trees.review")
    review.add_documents(library.documents())
    review.add_columns(COLUMNS)
    review.fill()
    return review


def opened(page, url):
    page.goto(f"{url}/#view=review&review=Trees")
    return page.locator("#grid td[data-column]")


def saved(page, count):
    expect(page.locator("#checked")).to_have_text(f"{count} of 6 checked")
    expect(page.locator("#filling")).not_to_contain_text("Saving")


def test_one_key_each_checks_the_least_sure_first_and_the_download_equals_the_screen(page, url, review):
    cells = opened(page, url)
    expect(cells).to_have_text(["40", "A trust", "90", "not found", "12", "possibly here"])
    page.get_by_role("button", name="Check the least sure").click()
    expect(page.locator("#cell-quote")).to_contain_text("Possibly here")
    expect(page.locator("#reader mark")).to_have_text("The parish may have helped.")
    page.keyboard.press("n")

    expect(page.locator("#reader mark")).to_have_text("We bought 90 trees.")
    page.locator("#reader-body").evaluate(SELECT, "We planted 75 of them.")
    expect(page.locator("#cell-quote q")).to_have_text("We planted 75 of them.")
    page.keyboard.press("e")
    page.keyboard.type("75\n")

    expect(page.locator("#reader mark")).to_have_text("Nobody watered them.")  # it has no answer: the closest passage
    page.keyboard.type("jaa")  # sooner than the server can answer
    saved(page, 4)
    page.keyboard.press("u")
    saved(page, 3)
    expect(page.get_by_label("Answer", exact=True)).to_have_value("A trust")
    checks = {(c.doc, c.column): (c.text, c.quote and c.quote.text) for c in review.cells() if c.checked}
    assert checks == {
        ("yew", "paid"): ("", None),
        ("elm", "trees"): ("75", "We planted 75 of them."),
        ("yew", "trees"): ("12", "We planted 12 trees."),
    }

    page.reload()
    expect(page.locator("#reader mark")).to_have_text("A trust paid for them.")
    expect(cells).to_have_text(["40", "A trust", "75", "not found", "12", "not reported"])
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["document"] for row in rows] == page.locator("#grid tbody th b").all_inner_texts()
    assert [row[column["text"]] for row in rows for column in COLUMNS] == cells.all_inner_texts()


def test_it_outlasts_a_typo_a_bookmark_a_removal_and_a_lost_connection(page, url, library, review, proposed):
    cells = opened(page, url)
    for typed, rows in (("trust", 1), ("title=elm", 1), ("type=pfd", 3)):
        page.get_by_placeholder("Filter rows").fill(typed)
        expect(cells).to_have_count(2 * rows)
    expect(page.locator("#review-notices")).to_contain_text("No document matches the filter “type=pfd”")

    proposed["elm", "trees"] = "answered", "75", "We planted 75 of them.", 0.1  # as the column learns from a check
    cells.first.click()
    page.route("**/checks", lambda route: route.abort(), times=1)
    page.keyboard.press("a")
    expect(page.locator("#unsaved")).to_contain_text("The check “40” is not saved")
    saved(page, 0)
    page.locator("#unsaved").get_by_role("button", name="Try again").click()
    expect(page.locator("#grid td.changed")).to_have_text("75")

    expect(page.locator("#cell-quote")).to_contain_text("A trust paid")
    page.keyboard.press("b")
    page.get_by_label("Or another place").fill("40%")
    page.keyboard.press("Enter")
    expect(page.locator("#reader .stop")).to_be_visible()
    expect(page.locator("#reader")).not_to_contain_text("paid for them")

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Library").click()
    page.get_by_label("Remove ash").click()
    expect(page.locator("#grid tbody th").first).to_contain_text("File is gone")
    expect(page.locator("#grid td.checked")).to_have_text("40")
    expect(cells).to_have_count(6)


def test_rows_and_columns_are_added_and_a_drag_on_a_pdf_makes_the_quote(page, url, library, review):
    cells = opened(page, url)
    expect(cells).to_have_count(6)
    upload(page, "oaks.pdf", samples.report())
    page.get_by_label("Add documents", exact=True).click()
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_role("button", name="Add a question").click()
    page.get_by_label("Ask of every document").fill("Which soil?")
    page.get_by_label("The answer is").select_option("choice")
    page.get_by_label("Choices, one").fill("clay\npasture")
    page.get_by_role("button", name="Save").click()
    expect(cells.last).to_have_text("not found")
    expect(cells).to_have_count(12)

    cells.last.click()
    doc = review.rows()[-1].doc
    start = library.show(doc).text.index("former pasture")
    (line,) = page.request.get(f"{url}/api/marks", params={"doc": doc, "start": start, "end": start + 14}).json()[
        "marks"
    ]
    page.get_by_alt_text("Page 1").wait_for()
    sheet = page.get_by_alt_text("Page 1").bounding_box()
    left, y = (
        sheet["x"] + line["left"] * sheet["width"],
        sheet["y"] + (line["top"] + line["height"] / 2) * sheet["height"],
    )
    page.mouse.move(left + 3, y)
    page.mouse.down()
    page.mouse.move(left + line["width"] * sheet["width"] - 3, y)
    page.mouse.up()
    expect(page.locator("#cell-quote q")).to_have_text("former pasture")
    with page.expect_response("**/checks"):
        page.keyboard.type("2a")
    cell = review.cell(doc, "Which soil?")
    assert (cell.text, cell.quote.text, cell.quote.page) == ("pasture", "former pasture", 1)
    assert str(library.file.parent) not in page.content()


def test_on_a_phone_a_large_table_holds_only_the_cells_in_view(page, url, library, review, tmp_path):
    (tmp_path / "plots.jsonl").write_text("".join(f'{{"_id": "plot {n:02}", "text": "Bare."}}\n' for n in range(30)))
    review.add(tmp_path / "plots.jsonl")
    review.add_columns(f"Who came in year {n}?" for n in range(6))
    page.set_viewport_size(PHONE)
    cells = opened(page, url)
    expect(cells.first).to_have_text("40")
    page.locator("#grid").evaluate("grid => grid.scrollTo(grid.scrollWidth, grid.scrollHeight)")
    expect(page.get_by_role("rowheader", name="plot 29")).to_be_in_viewport()
    expect(cells.last).to_have_attribute("data-column", "Who came in year 5?")
    assert cells.last.bounding_box()["x"] == page.locator("#grid thead th").last.bounding_box()["x"]
    assert cells.count() < 60  # of 264
    before = cells.last.bounding_box()["y"]
    cells.last.click()
    expect(page.get_by_role("button", name="Not reported")).to_be_in_viewport(ratio=1)
    page.get_by_label("Close the document").click()
    expect(page.locator("#reader")).to_be_hidden()
    assert cells.last.bounding_box()["y"] == pytest.approx(before, abs=2)


def test_a_typed_answer_outlasts_a_click_elsewhere_and_is_shown_as_it_is_read(page, url, review):
    cells, answer, reading = opened(page, url), page.get_by_label("Answer", exact=True), page.locator("#cell-reading")
    cells.first.click()
    expect(page.locator("#cell-quote q")).to_have_text("We planted 40 trees.")
    answer.fill("EUR 3 million")
    expect(reading).to_have_text("Read as 3000000 EUR")
    cells.nth(1).click()
    expect(answer).to_have_value("A trust")
    cells.first.click()
    expect(answer).to_have_value("EUR 3 million")
    answer.fill("40 or 31")
    expect(reading).to_contain_text("kept as text")
    for typed, said in ("banana", "is no number"), ("1.2m", "two ways"):
        answer.fill(typed)
        answer.press("Enter")
        expect(reading).to_contain_text(said)
    saved(page, 0)
    reading.get_by_role("button", name="1200000").click()
    saved(page, 1)
    cell = review.cell("ash", "trees")
    assert (cell.text, cell.answer.value, cell.quote) == ("1.2m", {"number": "1200000"}, None)


def test_a_value_is_picked_from_any_of_the_passages_where_it_possibly_is(page, url, review, proposed):
    proposed["ash", "trees"] = "unclear", None, "We planted 40 trees. Of these, 31 lived.", 0.7
    proposed["ash", "paid"] = "unclear", None, "Of these, 31 lived.|A trust paid for them.", 0.7
    proposed["elm", "trees"] = "unclear", None, "Nobody watered them.|We planted 75 of them.", 0.7
    review.fill(redo=True)
    opened(page, url).first.click()
    expect(page.locator("#cell-choices button")).to_have_text(["401", "312"])  # each with its key
    page.keyboard.type("2a")
    for first in "Of these, 31 lived.", "Nobody watered them.":
        expect(page.locator("#reader mark")).to_have_text(first)
        page.get_by_role("button", name="Passage 2").click()
        page.keyboard.press("a")
    saved(page, 3)
    assert [(cell.text, cell.quote.text) for cell in review.cells() if cell.checked] == [
        ("31", "We planted 40 trees. Of these, 31 lived."),
        ("A trust paid for them.", "A trust paid for them."),
        ("75", "We planted 75 of them."),
    ]


def test_a_difference_is_settled_between_both_quotes(page, url, library, review, tmp_path):
    theirs = library.review(shutil.copy(review.file, tmp_path / "theirs.review"))
    review.check("elm", "trees", "90", author="first")
    theirs.check("elm", "trees", "75", "We planted 75 of them.", author="second")
    opened(page, url)
    for file, said in (__file__, "is not a review"), (theirs.file, "1 check came from theirs.review, with 1 diff"):
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Merge").click()
        chooser.value.set_files(file)
        expect(page.locator("#toast")).to_contain_text(said)
    page.get_by_role("button", name="Settle 1 difference").click()
    expect(page.locator(".sides q")).to_have_text(["We bought 90 trees.", "We planted 75 of them."])
    page.locator(".sides q").last.click()
    expect(page.locator("#reader mark")).to_have_text("We planted 75 of them.")
    page.get_by_role("button", name="Take this").last.click()
    expect(page.get_by_role("button", name="Check the least sure")).to_be_visible()
    saved(page, 1)
    cell = review.cell("elm", "trees")
    assert (cell.text, cell.quote.text, cell.disputed, len(cell.checks)) == ("75", "We planted 75 of them.", False, 3)


def test_a_cell_comes_alive_with_the_server_and_its_quote_is_whole_and_found_again(page, url, library, review):
    quote = "In the second winter, which was the coldest that anyone in the parish could remember, "
    quote += "we planted 7 more elms by the brook."
    library.add("long", "Nothing happened that year.\n\n" * 200 + quote)
    review.add_documents(library.documents())
    review.check("long", "trees", "seven", quote)
    page.set_viewport_size({"width": 1280, "height": 800})
    cells = opened(page, url)
    page.route("**/cell?*", lambda route: route.abort(), times=1)
    cells.nth(6).click()
    expect(page.locator("#cell-quote q")).to_be_in_viewport(ratio=1)
    expect(page.locator("#reader mark")).to_be_in_viewport()
    page.locator("#reader-body").evaluate("pane => pane.scrollTo(0, 0)")
    page.locator("#cell-quote q").click()
    expect(page.locator("#reader mark")).to_be_in_viewport()

    page.get_by_role("button", name="Add a question").click()
    with page.expect_response("**/columns"):
        page.get_by_role("button", name="Paper", exact=True).click()
    assert len(review.columns()) == 12
