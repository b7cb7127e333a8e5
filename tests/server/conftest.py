import os
import threading
from contextlib import contextmanager

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import sync_playwright
from server.browsing import CHROMIUM, PATIENCE

from situate.server import create_app, listening


@pytest.fixture(autouse=True)
def no_filling_outlives_its_test():
    """A stopped server finishes the cells that it has begun, which must not meet the next test's patches."""
    yield
    for thread in threading.enumerate():
        if thread.name == "filler":
            thread.join(60)
            assert not thread.is_alive()


@pytest.fixture
def client(library):
    with TestClient(create_app(library), base_url="http://localhost") as client:
        yield client


@pytest.fixture
def upload(client):
    """Sends one file, and gives the `doc` that it was saved as."""

    def send(name, content):
        response = client.post("/api/documents", files={"files": (name, content)})
        assert response.status_code == 200, response.text
        return response.json()["docs"][0]

    return send


@pytest.fixture
def serving(library):
    """Serves `library` on a real port of the loopback address, and gives its URL."""

    @contextmanager
    def serve(**options):
        with listening.listen("127.0.0.1", 0) as listener:
            server = listening.Server(create_app(library, **options))
            thread = threading.Thread(target=server.run, args=[[listener]])
            url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            thread.start()
            try:
                yield url
            finally:
                server.should_exit = True
                thread.join()

    return serve


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser):
    """Fails on any script error or breach of the content security policy, in any tab."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 720}, reduced_motion="reduce"), []
    context.set_default_timeout(PATIENCE)
    context.on("weberror", lambda fault: faults.append(fault.error))
    context.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    yield context.new_page()
    context.close()
    assert not faults


@pytest.fixture
def url(serving):
    with serving() as url:
        yield url
