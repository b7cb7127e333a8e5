"""What the tests of the page share. They drive the Chromium that is on PATH."""

import shutil

from playwright.sync_api import expect

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
PATIENCE = 120_000  # ms: models may be built on first use
QUOTES = "#results > :not(.meanwhile) a.quote"  # those that stay once the answer has come
PHONE = {"width": 360, "height": 640}

expect.set_options(timeout=PATIENCE)


def choose(page, files):
    """Hands the page some files: names, which may have folders, and their texts or bytes."""
    encoded = {name: own.encode() if isinstance(own, str) else own for name, own in files.items()}
    page.set_input_files("#files", [{"name": n, "mimeType": "text/plain", "buffer": b} for n, b in encoded.items()])


def upload(page, name, content):
    choose(page, {name: content})
    expect(page.locator("#shelf")).to_contain_text(name)


def ask(page, question):
    page.get_by_label("Question", exact=True).fill(question)
    page.keyboard.press("Enter")
