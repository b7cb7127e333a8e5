"""How quick the page is on a review of 500 rows by 30 columns. Needs Playwright, and Chromium on PATH.

    python benchmarks/page_speed.py

The cells are made up, so that no model has to fill them first. Each check sets the real models to redo its column.
"""

import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from situate import Answer, Hit, Library
from situate.review import filling
from situate.review.cells import Grid
from situate.review.file import ReviewFile
from situate.review.records import Proposal

ROWS, COLUMNS, REPEATS = 500, 30, 10
FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def write_review(folder: Path) -> Path:
    texts = {f"plot {n}": f"In plot {n} we planted {n + 20} oak saplings in the autumn." for n in range(ROWS)}
    (folder / "plots.jsonl").write_text("".join(f"{json.dumps({'_id': id, 'text': t})}\n" for id, t in texts.items()))
    review = Library(folder / "index.sqlite").review(folder / "plots.review")
    review.add(folder / "plots.jsonl")
    review.add_columns(f"How many saplings grew in year {n}?" for n in range(COLUMNS))
    doubts = random.Random(0)
    file = ReviewFile(review.file)
    jobs = filling.due(Grid(file, review._sources))
    with file.writing() as change:
        for job in jobs:
            doc, text = job.row.doc, texts[job.row.doc]
            answer = Answer("answered", "quote", text, (Hit(doc, doc, 0, len(text), text),))
            proposal = Proposal(0, job.basis, "answered", text, doubts.random())
            change.put_answer((job.row.id, job.column.id), job.row.digest, answer, proposal, "this benchmark")
    return review.file


def measure(page: Page, url: str) -> None:
    meter = page.context.new_cdp_session(page)
    meter.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy() -> float:
        return next(m["value"] for m in meter.send("Performance.getMetrics")["metrics"] if m["name"] == "TaskDuration")

    def timed(name: str, act: Callable[[], object], repeats: int = REPEATS) -> None:
        walls, works = [], []
        for _ in range(repeats):
            work, wall = busy(), time.perf_counter()
            act()
            page.evaluate(FRAME)
            walls.append(time.perf_counter() - wall)
            works.append(busy() - work)
        wall, work = (1000 * statistics.median(times) for times in (walls, works))
        print(f"{name:36}{work:6.0f} ms of the page's CPU{wall:8.0f} ms in all")

    def opened() -> None:
        page.evaluate("location.hash = 'view=review&review=plots&order=doubt'")
        page.wait_for_selector("td[data-column]", state="attached")

    def pressed(key: str) -> None:
        page.keyboard.press(key)
        page.wait_for_selector("#reader mark", state="attached")

    page.goto(url)
    page.wait_for_selector("#results .empty")
    timed("open the review", opened, 1)
    timed("scroll by a screen", lambda: page.evaluate("document.getElementById('grid').scrollBy(0, 600)"))
    timed("next cell, with its quote", lambda: pressed("j"))
    timed("accept, and next cell with its quote", lambda: pressed("a"))
    page.get_by_text(f"{REPEATS} of {ROWS * COLUMNS:,} checked").wait_for()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        options = ["--index", f"{folder}/index.sqlite", "--review", str(write_review(Path(folder)))]
        command = [sys.executable, "-m", "situate", "serve", "--port", "0", "--json", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
            try:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1400, "height": 840})
                page.set_default_timeout(120_000)
                measure(page, json.loads(server.stdout.readline())["page"])
                browser.close()
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
