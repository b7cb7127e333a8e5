import pytest
from playwright.sync_api import expect
from server.browsing import QUOTES


@pytest.mark.parametrize("mode", ["", "&mode=search"])
def test_a_result_shows_its_warnings_once(page, url, library, mode):
    library.add("log", "The lighthouse was painted in spring.")
    page.goto(f"{url}/#q=When was the lighthuose painted?{mode}")
    expect(page.locator(QUOTES)).to_have_count(1)
    expect(page.locator("#results .notice")).to_contain_text(['is read as "lighthouse"'])
    expect(page.locator("#results .notice")).to_have_count(1)
