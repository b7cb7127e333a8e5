import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from unittest.mock import AsyncMock, Mock

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from situate import Library, progress
from situate.mcp.server import _tool

STORY = "The keeper of the lighthouse was Ines Varga. 😀\n\n" + "Fog lay on the bay all week. " * 20 + "It lifted."
SPOILER = "\n\nIn the end the smuggler was unmasked: it was the baker."
LEDGER = """\
2024-01-01 open Assets:Cash
2024-01-01 open Expenses:Coffee
2024-01-05 * "Kiosk"
  Expenses:Coffee  3.10 USD
  Assets:Cash
2024-02-05 * "Kiosk"
  Expenses:Coffee  4.00 USD
  Assets:Cash
"""
# The real command, with a search that writes to stdout as native code does, and that can be made to hang.
NOISY = """
import os, sys, time
from situate import Library, progress
from situate.cli.main import main
from situate.display.notebook import Hits

def search(self, question, *args, real=Library.search, **options):
    os.write(1, b"native noise\\n")
    print("buffered noise")
    with progress.bar("Waiting", 2) as advance:
        advance(1)
        while question.startswith("wait for ") and not os.path.exists(question[9:]):
            time.sleep(0.05)
    return Hits() if question.startswith("wait for ") else real(self, question, *args, **options)

Library.search = search
sys.exit(main(["mcp", "--index", sys.argv[1]]))
"""


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shelf").resolve()
    (folder / "books").mkdir()
    (folder / "books/story.txt").write_text(STORY + SPOILER, "utf-8")
    (folder / "books/ferry.txt").write_text("The ferry leaves from Oban at noon.")
    (folder / "main.bean").write_text(LEDGER)
    library = Library(folder / "index.sqlite")
    library.index([folder / "books", folder / "main.bean"])
    library.add("note", "Bees sleep in winter.", {"topic": "bees", "blob": "x" * 50_000})
    library.bookmark("story.txt", f"char:{len(STORY)}")
    (folder / "books/private.txt").write_text("The safe's code is 4417.")
    return library


@contextmanager
def connected(*arguments):
    server = StdioServerParameters(command=sys.executable, args=list(arguments), env=dict(os.environ))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield portal, client


@pytest.fixture(scope="module")
def session(shelf):
    with connected("-c", NOISY, str(shelf.file)) as session:
        yield session


@pytest.fixture
def call(session):
    """A tool's structured result, which the client has checked against its schema; or the text of its error."""
    portal, client = session

    def call(tool, **arguments):
        result = portal.call(client.call_tool, tool, arguments)
        if result.is_error:
            return result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        assert len(result.content[0].text) < 25_000
        return result.structured_content

    return call


def plain(record):
    return json.loads(json.dumps(record.to_dict()))


def test_every_tool_and_argument_is_described(session):
    portal, client = session
    tools = portal.call(client.list_tools).tools
    assert [tool.name for tool in tools] == ["search", "ask", "read", "list_documents", "read_review", "review"]
    for tool in tools:
        assert tool.description and tool.output_schema["properties"]
        assert all(argument["description"] for argument in tool.input_schema["properties"].values())


def test_search_gives_the_librarys_hits_and_read_the_text_around_one(call, shelf):
    hits = call("search", question="Who kept the lighthouse?", k=2, doc="story.txt")["hits"]
    assert hits == [plain(hit) for hit in shelf.search("Who kept the lighthouse?", 2, doc="story.txt")]
    around = call("read", doc=hits[0]["doc"], start=hits[0]["start"], end=hits[0]["end"], context=9)
    assert around["text"] == STORY[max(hits[0]["start"] - 9, 0) : hits[0]["end"] + 9]
    rest = call("read", doc="story.txt", start=around["next_start"])
    assert ((around["text"] + rest["text"]).rstrip(), rest["next_start"]) == (STORY, None)


def test_ask_answers_and_computes(call):
    answer = call("ask", question="Where does the ferry leave from?", doc="ferry.txt")
    assert "Oban" in answer["answer"] and "Oban" in answer["hits"][0]["text"]
    total = call(
        "ask", question="How much did I spend on coffee last month?", where=["type=beancount"], today="2024-03-02"
    )
    assert total["value"] == {"amounts": {"USD": "4.00"}}


def test_each_gives_a_result_for_every_document(call, shelf):
    asked = call(
        "ask", question="Where does the ferry leave from?", each=True, paths=[str(shelf.file.parent / "books")]
    )
    statuses = {os.path.basename(result["doc"]): result["status"] for result in asked["results"]}  # noqa: PTH119
    assert (statuses, asked["next_offset"]) == ({"ferry.txt": "answered", "story.txt": "not_found"}, None)
    found = call("search", question="ferry", each=True, k=1, fast=True)
    assert [hit["doc"] for hit in found["hits"]] == [entry.doc for entry in shelf.documents()]


def test_results_are_paged_and_capped(call, shelf):
    first = call("list_documents", limit=3)
    rest = call("list_documents", offset=first["next_offset"])
    assert [entry["doc"] for entry in first["documents"] + rest["documents"]] == [e.doc for e in shelf.documents()]
    assert (rest["total"], rest["next_offset"]) == (4, None)
    assert call("list_documents", where=["topic=bees"])["documents"][0]["metadata"] == {"topic": "bees"}

    first = call("search", question="fog", k=2, fast=True)
    rest = call("search", question="fog", k=50, fast=True, offset=first["next_offset"])
    whole = shelf.search("fog", 50, fast=True)
    assert [hit["text"] for hit in first["hits"] + rest["hits"]] == [hit.text for hit in whole]
    assert rest["next_offset"] is None


def test_a_saved_bookmark_binds(call):
    results = [
        call("search", question="Who was the smuggler?", doc="story.txt", until="100%", fast=True),
        call("read", doc="story.txt", start=0, end=9999, until="100%"),
        call("read", doc="story.txt", start=len(STORY) + 5),
    ]
    assert results[0]["hits"] and results[1]["text"].rstrip() == STORY
    assert "baker" not in str(results)


def test_paths_only_narrow(call, shelf):
    books = shelf.file.parent / "books"
    found = call("search", question="What is the safe's code?", paths=[str(books)], fast=True)
    assert {hit["doc"] for hit in found["hits"]} == {str(books / "ferry.txt"), str(books / "story.txt")}
    assert "not in the library" in call("ask", question="What is the code?", paths=[str(books / "private.txt")])
    assert "no document" in call("read", doc=str(books / "private.txt"))
    assert len(shelf.documents()) == 4


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("search", {"question": " "}, "question is empty"),
        ("search", {"question": "fog", "k": 5000}, "50"),
        ("search", {"question": "fog", "where": ["nonsense"]}, "no condition"),
        ("ask", {"question": "fog", "each": True, "until": "10%"}, "one document"),
        ("search", {"question": "fog", "path": "books"}, "no argument 'path': give any of question, k, paths"),
        ("list_documents", {"ctx": 1}, "no argument 'ctx'"),
        ("read", {"doc": "ferry.txt", "page": 2}, "0 pages"),
    ],
)
def test_bad_input_is_told_to_the_agent(call, tool, arguments, message):
    assert message in call(tool, **arguments)


def test_a_slow_call_reports_progress(session, tmp_path):
    portal, client = session
    reports = []

    async def note(progress, total, message):
        reports.append(message)
        if message == "Waiting: 50%":
            (tmp_path / "go").touch()

    portal.call(partial(client.call_tool, "search", {"question": f"wait for {tmp_path / 'go'}"}, 60, note))
    assert "Waiting: 50%" in reports


@pytest.mark.parametrize("dies", [False, True])
def test_the_server_ends_with_its_client_even_in_the_middle_of_a_call(shelf, tmp_path, dies):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    hang = {
        "name": "search",
        "arguments": {"question": f"wait for {tmp_path / 'never'}"},
        "_meta": {"progressToken": 1},
    }
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": hang},
    ]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", NOISY, shelf.file], text=True, **pipes) as server:
        try:
            server.stdin.writelines(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
            server.stdin.flush()
            while "Waiting" not in str(json.loads(server.stdout.readline())):
                pass
            if dies:
                server.stdout.close()
            server.stdin.close()
            assert server.wait(60) == 0
        finally:
            server.kill()
        assert dies or all(json.loads(line)["jsonrpc"] for line in server.stdout)
        assert server.stderr.read().splitlines()[-2:] == ["native noise", "buffered noise"]


def test_a_cancelled_call_ends_at_its_next_step():
    started, cancelled, ended, steps = threading.Event(), threading.Event(), threading.Event(), []

    def work():
        try:
            with progress.bar("Asking", 3) as advance:
                for step in range(3):
                    steps.append(step)
                    started.set()
                    cancelled.wait(60)
                    advance(1)
        finally:
            ended.set()

    with start_blocking_portal() as portal:
        running = portal.start_task_soon(_tool(work, dict), Mock(report_progress=AsyncMock()))
        assert started.wait(60)
        running.cancel()
    cancelled.set()
    assert ended.wait(60) and steps == [0]


def test_an_agent_makes_a_review_and_passes_on_a_check(call, shelf):
    column = {"_id": "port", "text": "Where does the ferry leave from?"}
    (cell,) = call("review", name="boats", docs=["ferry.txt"], columns=[column])["cells"]
    assert (cell["quote"]["text"], cell["checked"]) == ("The ferry leaves from Oban at noon.", False)
    call("review", name="boats", checks=[{"doc": cell["doc"], "column": "port", "answer": "Oban"}])
    assert call("read_review")["reviews"] == ["boats"]
    assert [(own["text"], own["checked"]) for own in call("read_review", name="boats")["cells"]] == [("Oban", True)]
    assert call("read_review", name="boats", queue=True)["cells"] == []
    assert "not in the library" in call("review", name="boats", paths=[str(shelf.file.parent / "books/private.txt")])
