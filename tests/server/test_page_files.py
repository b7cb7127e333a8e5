"""Files, ledgers and filters in the page."""

import threading
from itertools import accumulate

from playwright.sync_api import expect
from server import samples
from server.browsing import ask, choose, upload

from situate import Library

MAIN = 'include "2023/*.bean"\ninclude "2024/*.bean"\n2023-01-01 open Assets:Bank\n2023-01-01 open Expenses:Food\n'
FOOD = "How much did I spend on food in total?"


def quarter(year, amount):
    return f'; {year}\n\n{year}-02-01 * "Market"\n  Expenses:Food  {amount} EUR\n  Assets:Bank\n'


def test_a_ledger_keeps_its_folders_and_an_edited_file_replaces_the_old(page, url, library, tmp_path):
    files = {"main.beancount": MAIN, "2023/q1.bean": quarter(2023, "10.00"), "2024/q1.bean": quarter(2024, "32.00")}
    for name, text in files.items():
        (tmp_path / "books" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "books" / name).write_text(text)
    page.goto(url)
    page.set_input_files("#folder", tmp_path / "books")
    expect(page.locator("#shelf li")).to_contain_text(["includes 2 files"])
    expect(page.locator("#shelf li")).to_have_count(1)
    ask(page, FOOD)
    expect(page.locator(".said")).to_have_text("42.00 EUR")

    posting = page.get_by_role("link", name="2024-02-01", exact=True)
    old_link = posting.evaluate("link => link.href")
    posting.click()
    expect(page.locator("#reader mark")).to_have_text("  Expenses:Food  32.00 EUR")
    expect(page.locator("#reader-title")).to_have_text("books/2024/q1.bean")
    assert str(library.file.parent) not in page.content() and "uploads" not in page.url

    choose(page, {"q1.bean": f"; Mended\n{quarter(2024, '35.00')}"})
    page.get_by_label("books/2024/q1.bean").and_(page.get_by_role("radio")).check()
    page.get_by_role("button", name="Replace").click()
    expect(page.locator(".said")).to_have_text("45.00 EUR")
    page.goto(old_link)
    expect(page.locator("#reader .notice")).to_contain_text("has changed")
    assert not page.locator("#reader mark").count()

    choose(page, {f"books/{name}": text for name, text in files.items()})
    page.get_by_role("button", name="Keep both").click()
    page.locator(".answer").get_by_role("button", name="books/main.beancount", exact=True).click()
    expect(page.locator(".said")).to_have_text("45.00 EUR")

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Remove copy 2/books/main.beancount").click()
    expect(page.locator("#shelf li")).to_have_count(1)
    assert [path.name for path in library.file.with_name("index-uploads").iterdir()] == ["books"]


def test_a_renamed_file_of_a_ledger_never_counts_twice_and_cancel_adds_what_is_new(page, url, tmp_path):
    (books := tmp_path / "books").joinpath("2024").mkdir(parents=True)
    (books / "main.bean").write_text(MAIN)
    (books / "2024/q1.bean").write_text(quarter(2024, "32.00"))
    page.goto(url)
    page.set_input_files("#folder", books)
    expect(page.locator("#shelf li")).to_contain_text(["includes 1 file"])

    (books / "2024/q1.bean").rename(books / "2024/spring.bean").write_text(quarter(2024, "35.00"))
    (books / "hedge.txt").write_text("Hedges are cut in February.")
    page.set_input_files("#folder", books)
    expect(page.locator("#replaced")).to_contain_text("lacks: books/2024/q1.bean")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#shelf")).to_contain_text("hedge.txt")
    ask(page, FOOD)
    expect(page.locator(".said")).to_have_text("32.00 EUR")

    page.set_input_files("#folder", books)
    page.get_by_role("button", name="Replace").click()
    expect(page.locator(".said")).to_have_text("35.00 EUR")


def test_messages_name_no_folder_flag_or_command(page, url, library):
    told = {
        f"cannot create the index {library.file} (full): give --index another file": (
            "Cannot create the index index.sqlite (full)"
        ),
        "the file /home/me/2024/q1.bean is gone: `situate index` forgets it, or restore it": (
            "The file q1.bean is gone: restore it"
        ),
        "only English is weighed: read the quotes, or use --llm": "Only English is weighed: read the quotes",
        "choose 1/2, or and/or: Fuel; Food": "Choose 1/2, or and/or: Fuel; Food",
    }
    page.goto(url)
    expect(page.locator("#results .empty")).to_be_visible()
    tell = "async (messages) => messages.map((await import('/page/names.js')).told)"
    assert page.evaluate(tell, list(told)) == list(told.values())


def test_the_opened_address_unlocks_every_tab(page, serving, library):
    library.add("lamp", samples.LAMP)
    with serving(token="secret", ticket="once") as url:
        page.goto(url)
        expect(page.locator("#unlock")).to_be_visible()
        page.goto(f"{url}/#token=once")
        expect(page.locator("#shelf li")).to_have_count(1)
        assert "once" not in page.url
        other = page.context.new_page()
        other.goto(f"{url}/#doc=lamp")
        expect(other.locator("#reader")).to_contain_text("colza")


def test_an_unreadable_file_is_not_counted_as_ready(page, url):
    page.goto(url)
    choose(page, {"hedge.txt": "Hedges are cut in February.", "cut.pdf": "%PDF-1.4 cut short"})
    expect(page.locator("#shelf li")).to_have_count(2)
    expect(page.locator("#results h2")).to_have_text("1 document, ready for questions")


def test_a_typo_keeps_the_editor_and_charts_show_balances_and_groups(page, url, library, tmp_path):
    text, cents = samples.ledger(3)
    (tmp_path / "home.bean").write_text(text.replace("2024-03-05", "2024-04-05"))
    library.index(tmp_path / "home.bean")

    def run(program):
        page.get_by_label("Program").fill(program)
        page.get_by_role("button", name="Run").click()

    page.goto(f"{url}/#q=How much did I spend on groceries in 2024?")
    run('balanse(accounts="Assets:Bank")')
    expect(page.locator("#results [role=alert]")).to_be_visible()
    expect(page.get_by_label("Program")).to_have_value('balanse(accounts="Assets:Bank")')
    run('balance(accounts="Assets:Bank")')
    expect(page.locator(".chart")).to_contain_text("Balance in EUR")
    balances = accumulate([cents[0], cents[1], 0, cents[2]])
    bars = [bar.get_attribute("title") for bar in page.locator(".bars div").all()]
    months = ["Jan", "Feb", "Mar", "Apr"]
    assert bars == [f"{month} 2024: {-own / 100:.2f} EUR" for month, own in zip(months, balances, strict=True)]

    run('breakdown(accounts="Expenses:Groceries", by="month")')
    expect(page.locator(".groups td:first-child")).to_have_text(["2024-01", "2024-02", "2024-04"])
    expect(page.locator(".groups .amount")).to_have_text([f"{own / 100:.2f} EUR" for own in cents])

    run('rows(accounts="Expenses:Groceries")')
    expect(page.locator(".groups th").first).to_have_text("Date")
    expect(page.locator(".groups td.amount")).to_have_text([f"{own / 100:.2f}" for own in cents])


def test_a_filter_that_nothing_passes_says_so(page, url, library):
    library.add("lamp", samples.LAMP, {"ward": 2, "by": "Rock, Gannet"})
    page.goto(url)
    for typed in ("type=pfd", "ward=2, type=pdf", "wrad=2"):
        page.locator("#where").fill(typed)
        ask(page, "What did the lamp burn?")
        expect(page.locator("#results")).to_contain_text(f"No document matches the filter “{typed}”")
        assert "Not found" not in page.locator("#results").inner_text()
    page.locator("#where").fill("ward=2, by=Rock, Gannet")
    ask(page, "What did the lamp burn?")
    expect(page.locator(".answer")).to_contain_text("colza oil")


def test_what_is_typed_while_the_page_loads_stays(page, url, library):
    library.add("lamp", samples.LAMP)
    held = []
    page.route("**/api/shelf*", lambda route: held.append(route), times=1)
    page.goto(url)
    while not held:
        page.wait_for_timeout(10)
    page.locator("#where").fill("type=pfd")
    held[0].continue_()
    expect(page.locator("#results")).not_to_contain_text("Opening the library")
    expect(page.locator("#where")).to_have_value("type=pfd")


def test_uploads_outlast_a_reload_and_an_old_not_found_gives_way(page, url, monkeypatch):
    page.goto(url)
    upload(page, "hedge.txt", "Hedges are cut in February.")
    ask(page, "What did the lamp burn?")
    expect(page.locator(".answer")).to_contain_text("Not found")

    go, index = threading.Event(), Library.index
    monkeypatch.setattr(Library, "index", lambda *given: go.wait() and index(*given))
    try:
        choose(page, {"a.txt": "Boats come on Fridays.", "lamp.txt": samples.LAMP, "old.doc": "x"})
        expect(page.locator("#uploads .error")).to_contain_text("old.doc")
        expect(page.locator("#uploads li:not(.error) small")).to_have_text(["Waiting"] * 2)
        page.reload()
        expect(page.locator("#uploads b")).to_have_text(["a.txt", "lamp.txt"])
        expect(page.locator(".answer")).to_contain_text("Not found")
        expect(page.get_by_text("still being read")).to_be_visible()
    finally:
        go.set()
    expect(page.locator(".answer")).to_contain_text("colza oil")
    expect(page.locator("#shelf li")).to_have_count(3)
