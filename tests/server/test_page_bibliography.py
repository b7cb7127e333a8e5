"""A bibliography that is added in the page."""

from playwright.sync_api import expect
from server.browsing import choose

from situate import Answer
from situate.review import solvers
from situate.review.solving import Solution


def test_it_starts_a_review_whose_filter_knows_its_years(page, url, library, monkeypatch):
    monkeypatch.setattr(solvers, "solve", lambda *_: Solution(Answer("not_found"), 0.0))
    years = {"ash": 2012, "elm": 2021, "yew": 2022}
    records = "".join(
        f"TY  - JOUR\nTI  - On {name}\nPY  - {year}\nL1  - {name}.md\nER  - \n" for name, year in years.items()
    )
    page.goto(url)
    choose(page, {"Trees.txt": records, "ash.md": "Ash burns.", "elm.md": "Elm bends.", "oak.md": "Oak lasts."})
    page.get_by_role("button", name="Review what it cites").click()
    page.locator("#own-questions").fill("What does it do?")
    page.get_by_role("button", name="Create the review").click()
    expect(page.locator("#review-name")).to_have_text("Trees")
    expect(page.locator("#grid td[data-column]")).to_have_count(2)
    expect(page.locator("#review-notices")).to_contain_text("On yew (2022): its file yew.md was not found")
    page.locator("#only").fill("year>=2020")
    expect(page.locator("#grid td[data-column]")).to_have_count(1)
    expect(page.locator("#grid")).to_contain_text("On elm")
    assert len(library.documents()) == 3
