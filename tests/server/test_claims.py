"""An answer's claims reach the terminal, HTTP, MCP and the page. The answers are given, so no model runs."""

import csv

import pytest
from playwright.sync_api import expect
from server.browsing import QUOTES, ask

from situate import Answer, Hit, Library
from situate.display.notebook import Hits
from situate.mcp import results
from situate.records import Claim

HITS = tuple(Hit("list", "list", 0, len(text), text) for text in ("Take <rope>.", "Take a lamp and oil."))
CLAIMS = Claim("<rope>", (0,)), Claim("a lamp", (1,)), Claim("oil", (0, 1))
ANSWERS = {
    "whole": Answer("answered", answer="Take:\n1. <rope>\n2. a lamp\n3. oil", hits=HITS, claims=CLAIMS),
    "cut": Answer("answered", answer="Yes. <rope>, and 2 more", hits=HITS, claims=CLAIMS),
    "fact": Answer("answered", answer="rope", hits=HITS[:1], claims=(Claim("Take <rope>.", (0,)),)),
    "doubt": Answer("unclear", hits=HITS, reason="it may not say"),
    "quoted": Answer("answered", "quote", "Take <rope>.", HITS[:1], claims=(Claim("Take <rope>.", (0,)),)),
    "polar": Answer("answered", "quote", "Yes. Take <rope>.", HITS[:1], claims=(Claim("Take <rope>.", (0,)),)),
    "possibly": Answer("unclear", "quote", None, HITS, "it may not say", claims=CLAIMS[:2]),
}


@pytest.fixture(autouse=True)
def given(monkeypatch):
    monkeypatch.setattr(Library, "ask", lambda _, question, *__, **___: ANSWERS[question])
    monkeypatch.setattr(Library, "search", lambda *_, **__: Hits())


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("whole", "Take:\n1. <rope> [1]\n2. a lamp [2]\n3. oil [1][2]\n\n[1] list"),
        ("cut", "Yes.\n- <rope> [1]\n- a lamp [2]\n- oil [1][2]\n\n[1] list"),
        ("fact", "rope\n\n[1] list"),
        ("doubt", "Unclear: it may not say\n\nPossibly here:\n\n[1] list"),
        ("quoted", "The text says: Take <rope>.\n\n[1] list"),
        ("polar", "Yes. Take <rope>.\n\n[1] list"),
        ("possibly", "Possibly here: <rope>\n\nIt may not say:\n\n[1] list"),
    ],
)
def test_the_terminal_marks_each_claim(situate, monkeypatch, question, opening):
    monkeypatch.setattr(Library, "documents", lambda *_, **__: ["list"])
    assert situate("ask", question).out.startswith(opening)


def test_json_and_http_give_the_same_claims(situate, client, monkeypatch):
    monkeypatch.setattr(Library, "documents", lambda *_, **__: ["list"])
    answer = client.post("/api/ask", json={"question": "whole"}).json()
    assert answer == situate("ask", "whole", "--json").json
    assert answer["claims"][2] == {"text": "oil", "cites": [0, 1]}
    assert client.get("/openapi.json").json()["components"]["schemas"]["Answer-Output"]["properties"]["claims"]


def test_mcp_cites_no_hit_that_was_cut_to_fit():
    long = Hit("list", "list", 0, results.BUDGET, "x" * results.BUDGET)
    asked = results.Asked(**results.brief_answer(Answer("answered", answer="all", hits=(HITS[0], long), claims=CLAIMS)))
    assert asked.claims == [Claim("<rope>", (0,)), Claim("oil", (0,))]
    assert asked.warnings == ["cut short to fit: hits, claims"]


def test_the_page_links_each_claim_to_its_quotes(page, url):
    page.goto(url)
    for question, words in (
        ("whole", "Take: 1. <rope>1 2. a lamp2 3. oil12"),
        ("cut", "Yes. • <rope>1 • a lamp2 • oil12"),
    ):
        ask(page, question)
        expect(page.locator(".said")).to_have_text(words)
        expect(page.locator(".said").get_by_label("Open quote 2")).to_have_count(2)
    ask(page, "doubt")
    expect(page.get_by_role("heading", name="Possibly here")).to_be_visible()
    expect(page.locator(f"{QUOTES} .prose")).to_have_text([hit.text for hit in HITS])


def test_the_page_and_an_export_say_how_much_an_answer_claims(page, url, library):
    page.goto(url)
    for question, label in (("polar", "Answer"), ("quoted", "The text says"), ("possibly", "Possibly here")):
        ask(page, question)
        expect(page.locator(".answer > .label")).to_have_text(label)
    expect(page.locator(".said")).to_contain_text("<rope>")
    sheet = library.sheet([(None, name, ANSWERS[name]) for name in ("polar", "quoted", "possibly")], "csv")
    rows = list(csv.DictReader(sheet.decode("utf-8-sig").splitlines(True)))
    assert [row["kind"] for row in rows] == ["stated", "quoted", "possibly here"]
    assert not rows[2]["answer"] and rows[2]["reason"].startswith("Possibly here: <rope>")


def test_the_page_keeps_a_conversation_until_a_new_one_is_started(page, url, monkeypatch):
    heard = []
    monkeypatch.setattr(Library, "ask", lambda _, question, **how: heard.append(how["history"]) or ANSWERS[question])
    page.goto(url)
    for question, words in (("fact", "rope"), ("polar", "Yes."), ("whole", "a lamp")):
        ask(page, question)
        expect(page.locator(".said")).to_contain_text(words)
    expect(page.locator("#earlier li")).to_have_text(["factrope", "polarYes. Take <rope>."])
    page.go_back()
    expect(page.locator("#earlier li")).to_have_count(1)
    expect(page.locator(".said")).to_contain_text("Yes.")
    page.get_by_role("link", name="New conversation").click()
    expect(page.locator("#earlier")).to_be_hidden()
    ask(page, "whole")
    expect(page.locator(".said")).to_contain_text("a lamp")
    assert heard == [[], ["fact"], ["fact", "polar"], ["fact"], []]
