import pytest
from playwright.sync_api import expect
from server.browsing import ask

from situate import Library


@pytest.fixture
def library(own_index, llm):
    return Library(llm=llm.url, llm_model="small")


def test_the_evidence_is_shown_while_the_model_writes_and_the_reader_can_be_switched(page, serving, library, llm):
    library.add("ferry", "The ferry sails from Oban.")
    llm.script = [lambda handler: llm.over.wait() and handler.stream("It sails from Oban [1].")]
    with serving() as url:
        page.goto(url)
        ask(page, "Where does the ferry sail from?")
        expect(page.locator("#results")).to_contain_text("while small writes")
        expect(page.locator("a.quote")).to_contain_text("The ferry sails from Oban.")
        llm.over.set()
        expect(page.locator(".answer")).to_contain_text("Read by small")
        expect(page.locator("#results")).not_to_contain_text("while small writes")
        page.get_by_label("Who answers").select_option("built-in")
        expect(page.locator(".answer")).to_contain_text("Read by the built-in reader")
        assert len(llm.requests) == 1
