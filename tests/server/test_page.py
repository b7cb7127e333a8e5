"""The page, in the Chromium that is on PATH."""

import csv

import pytest
from playwright.sync_api import expect
from server import samples
from server.browsing import PHONE, QUOTES, ask, upload

MARKUP = "<img src=x onerror=alert(1)>"
DRAGGED = """([name, text]) => {
    const dragged = new DataTransfer();
    dragged.items.add(new File([text], name));
    return dragged;
}"""


def test_upload_ask_click_bookmark_and_review(page, serving):
    with serving() as url:
        page.goto(url)
        expect(page.get_by_text("Start with something long")).to_be_visible()
        upload(page, "report.pdf", samples.report())
        ask(page, "What broke the fence?")
        expect(page.locator(".answer")).to_contain_text("boar")
        page.locator(QUOTES).first.click()
        expect(page.locator(".sheet[data-page='3'] mark").first).to_be_in_viewport()
        expect(page.locator("#reader-strip a.cited").first).to_be_visible()

        page.keyboard.press("b")
        page.get_by_label("Place").fill("page:9")
        page.keyboard.press("Enter")
        expect(page.locator("#bookmark-error")).to_contain_text("no page 9")
        page.get_by_label("Place").fill("page:1")
        page.keyboard.press("Enter")
        expect(page.locator("#reader")).to_contain_text("Your bookmark")
        expect(page.locator(".answer")).to_be_visible()
        assert "boar" not in page.content() and not page.locator(".sheet[data-page='2']").count()

        page.get_by_role("link", name="Review").click()
        page.get_by_label("Name", exact=True).fill("Oaks")
        page.get_by_label("Your own").fill("How many oak saplings were planted?")
        page.get_by_role("button", name="Create the review").click()
        page.get_by_role("gridcell", name="412").click()
        expect(page.locator("#cell-quote")).to_contain_text(samples.PLANTED)
        expect(page.locator(".sheet[data-page='1'] mark").first).to_be_in_viewport()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download CSV").click()
        with download.value.path().open(encoding="utf-8-sig", newline="") as file:
            (row,) = csv.DictReader(file)
        assert row["document"] == "report.pdf" and "412" in row["How many oak saplings were planted?"]


def test_on_a_phone_with_a_token_marks_follow_emoji_and_markup_stays_text(page, serving, library):
    text = samples.STORY.replace("Nobody", f"{MARKUP} Nobody")
    library.add(MARKUP, text)
    page.set_viewport_size(PHONE)
    with serving(token="secret") as url:
        page.goto(f"{url}/#q=What did the lamp burn?&mode=search")
        page.get_by_label("Token", exact=True).fill("secret")
        page.keyboard.press("Enter")
        quote = page.locator(QUOTES).first
        expect(quote.locator("b")).to_have_text(MARKUP)
        assert page.locator("main").evaluate("main => main.scrollWidth <= innerWidth")
        (hit,) = library.search("What did the lamp burn?", 1)
        evidence = [text[mark.start : mark.end] for mark in hit.highlights]
        assert "colza oil" in "".join(evidence)
        assert quote.locator("mark").all_text_contents() == evidence

        page.keyboard.press("j")
        expect(page.locator("#reader mark")).to_have_text(evidence)
        page.reload()  # the address alone brings the place back
        expect(page.locator("#reader mark")).to_have_text(evidence)
        expect(page.locator("#reader-body")).to_contain_text(MARKUP)
        assert not page.locator("img[src=x]").count()
        page.keyboard.press("Escape")
        expect(page.locator("#reader")).to_be_hidden()


def test_a_dropped_ledger_shows_its_program_postings_and_months(page, serving):
    text, cents = samples.ledger(3)
    with serving() as url:
        page.goto(url)
        expect(page.locator("#results .empty")).to_be_visible()
        page.dispatch_event("main", "drop", {"dataTransfer": page.evaluate_handle(DRAGGED, ["home.beancount", text])})
        expect(page.locator("#shelf")).to_contain_text("home.beancount")
        ask(page, "How much did I spend on groceries in 2024?")
        expect(page.locator(".said")).to_contain_text(f"{sum(cents) / 100:,.2f}")
        expect(page.get_by_label("Program")).not_to_be_empty()
        expect(page.locator(".postings td.amount")).to_have_text([f"{amount / 100:.2f} EUR" for amount in cents])
        heights = [bar.bounding_box()["height"] for bar in page.locator(".bars i").all()]
        assert [h / max(heights) for h in heights] == pytest.approx([c / max(cents) for c in cents], abs=0.02)
        page.get_by_label("Program").fill('total(accounts="Expenses:Groceries", start=2024-03-01)')
        page.get_by_role("button", name="Run").click()
        expect(page.locator(".said")).to_contain_text(f"{cents[2] / 100:.2f}")
        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_label("Remove home.beancount").click()
        expect(page.locator("#shelf li")).to_have_count(0)
    ask(page, "And in 2023?")
    expect(page.locator("#results [role=alert]")).to_contain_text("does not answer")


def test_the_likeliest_passages_are_shown_until_the_answer_comes(page, url, library):
    library.add("ferry", "The ferry sails from Oban.")
    held = []
    page.route("**/api/ask", lambda route: held.append(route))
    page.goto(f"{url}/#q=Where does the ferry sail from?")
    expect(page.locator(".meanwhile a.quote")).to_contain_text("The ferry sails from Oban.")
    held[0].continue_()
    expect(page.locator(".answer")).to_contain_text("Oban")
    expect(page.locator(".meanwhile")).to_have_count(0)
