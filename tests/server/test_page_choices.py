"""A choice about a file, in the page."""

from playwright.sync_api import expect
from server.browsing import ask, upload


def test_a_choice_is_made_with_a_button_kept_and_changed(page, url):
    page.goto(url)
    upload(page, "bank.csv", "Date,Payee,Amount\n03/04/2024,Elm,-10.00\n04/03/2024,Elm,-60.00\n09/03/2024,Ash,-80.00\n")
    ask(page, "how much did I spend in March 2024")
    expect(page.locator(".answer")).to_contain_text("whether 03/04/2024 has the day or the month first")
    page.get_by_role("button", name="the day comes first").click()
    expect(page.locator(".said")).to_have_text("140.00")
    page.reload()
    expect(page.locator(".answer")).to_contain_text("you chose, the day comes first")
    page.get_by_role("button", name="Change: the month comes first").click()
    expect(page.locator(".said")).to_have_text("10.00")
