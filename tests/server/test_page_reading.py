"""The open document in the page: bookmarks, old links, zoom and phones."""

import pytest
from playwright.sync_api import expect
from server import samples
from server.browsing import PHONE, QUOTES

from situate import Hit, Library
from situate.display.notebook import Hits

LAMP = "#q=What did the lamp burn?&mode=search"


def chapter(volume, number):
    days = "\n\n".join(f"Day {day} of {volume}.{number} was calm." for day in range(25))
    return f"## Chapter {number}\n\n{days}\n\n"


def test_a_bookmark_is_set_in_words_keeps_the_place_and_binds_other_tabs(page, url, library):
    library.add("log", f"{chapter(1, 1)}{chapter(1, 2)}{chapter(2, 1)}{chapter(2, 2)}The jackdaw had the key.")
    other = page.context.new_page()
    other.goto(f"{url}/#doc=log")
    expect(other.locator("#reader")).to_contain_text("jackdaw")
    page.goto(f"{url}/#doc=log")
    page.get_by_label("Question", exact=True).fill("Who had")
    line = page.get_by_text("Day 12 of 1.2")
    line.evaluate("line => line.scrollIntoView({block: 'center'})")
    height = line.bounding_box()["y"]

    page.get_by_label("Bookmark", exact=True).click()
    page.get_by_label("To the end of").select_option(label="Chapter 1 (2 of 2)")
    assert "char:" not in page.locator("#bookmark").inner_text() + page.locator("#place").input_value()
    page.get_by_role("button", name="Set bookmark").click()
    for tab in (page, other):
        expect(tab.locator("#reader .stop")).to_be_attached()
        expect(tab.locator("#reader .prose p").last).to_have_text("Day 24 of 2.1 was calm.")
    expect(page.locator(".ribbon")).to_have_text("Chapter 1, 74%")
    expect(page.get_by_label("Question", exact=True)).to_have_value("Who had")
    assert line.bounding_box()["y"] == pytest.approx(height, abs=2)

    library.bookmark("log", "10%")  # as the command line would
    expect(page.locator("#reader")).not_to_contain_text("Chapter 2")

    page.get_by_label("Bookmark", exact=True).click()
    page.keyboard.press("Enter")
    expect(page.locator("#bookmark")).to_be_hidden()
    assert library.status()["bookmarks"] == {"log": "10%"}
    for last in "1.1", "1.2":
        page.get_by_label("Bookmark", exact=True).click()
        page.get_by_label("To the end of").select_option(label="the next chapter")
        page.get_by_role("button", name="Set bookmark").click()
        expect(page.locator("#reader .prose p").last).to_have_text(f"Day 24 of {last} was calm.")


def test_an_old_link_follows_its_words_or_says_that_they_are_gone(page, url, library, tmp_path):
    story = tmp_path / "story.md"
    story.write_text(samples.STORY, "utf-8")
    library.index(story)
    page.goto(f"{url}/{LAMP}")
    page.locator(QUOTES).first.click()
    expect(page.locator("#reader mark").first).to_be_visible()
    marked, link = page.locator("#reader mark").all_text_contents(), page.url.replace("q=", "was=")

    def revisit(text):
        page.goto("about:blank")
        story.write_text(text, "utf-8")
        page.goto(link)
        expect(page.locator("#reader .paper")).to_contain_text("A new opening")

    moved = f"🌊 A new opening, which moves all that follows.\n\n{samples.STORY}"
    revisit(moved)
    expect(page.locator("#reader mark")).to_have_text(marked)
    revisit(moved.replace("colza", "whale"))
    expect(page.locator("#reader .notice")).to_contain_text("has changed")
    assert "whale" not in "".join(page.locator("#reader mark").all_text_contents())


def test_twins_are_told_apart_lines_are_kept_and_a_pdf_zooms(page, url, library, tmp_path):
    for folder in ("draft", "final"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "oaks.pdf").write_bytes(samples.report())
    (tmp_path / "verse.txt").write_text("The boat came in\nand the tide went out\n")
    library.index(tmp_path)
    page.goto(url)
    twins = [f"{folder}/oaks.pdf: {samples.PAGES[0][0]}" for folder in ("draft", "final")]
    expect(page.locator("#scope option")).to_have_text(["All documents", "verse.txt", *twins])
    page.locator("#shelf a", has_text="verse.txt").click()
    assert page.locator("#reader .prose p").inner_text() == "The boat came in\nand the tide went out"

    page.locator("#shelf a", has_text="final/oaks.pdf").click()
    expect(page.locator("#reader-title")).to_have_text(twins[1])
    picture = page.get_by_alt_text("Page 1")
    width = picture.bounding_box()["width"]
    for _ in range(3):
        page.get_by_label("Zoom in").click()
    expect(picture).not_to_have_attribute("data-width", "1000")  # it is drawn again, finer
    zoomed = page.evaluate("document.querySelector('[alt=\"Page 1\"]').width")  # in one step: it may be replaced
    assert zoomed == pytest.approx(2 * width, abs=2)


def test_a_phone_keeps_its_place_in_the_quotes_and_j_stops_at_the_last(page, url, library, monkeypatch):
    texts = [f"Night {night}. {samples.LAMP * 4}" for night in range(8)]
    text = "\n\n".join(texts)
    library.add("log", text)
    hits = [Hit("log", "log", text.index(own), text.index(own) + len(own), own) for own in texts]
    monkeypatch.setattr(Library, "search", lambda *_, **__: Hits(hits))
    page.set_viewport_size(PHONE)
    page.goto(f"{url}/{LAMP}")
    quote = page.locator(QUOTES).nth(6)
    quote.scroll_into_view_if_needed()
    before = quote.bounding_box()
    quote.click()
    page.get_by_label("Close the document").click()
    expect(page.locator("#reader")).to_be_hidden()
    assert quote.bounding_box() == before

    page.keyboard.press("j")
    expect(page.locator("#reader mark")).to_have_text(texts[7])
    page.keyboard.press("j")
    expect(page.locator("#toast")).to_have_text("That was the last quote.")
    expect(page.locator("#reader mark")).to_have_text(texts[7])


def test_a_click_on_the_open_quote_scrolls_back_to_it(page, url, library):
    library.add("log", f"{chapter(1, 1)}{chapter(1, 2)}The lamp burned whale oil.")
    page.goto(f"{url}/{LAMP}")
    quote, mark = page.locator(QUOTES).first, page.locator("#reader mark").last
    quote.click()
    expect(mark).to_be_in_viewport()
    page.locator("#reader-body").evaluate("pane => pane.scrollTo(0, 0)")
    expect(mark).not_to_be_in_viewport()
    quote.click()
    expect(mark).to_be_in_viewport()
