"""Time large inputs: `python -m benchmarks.large_inputs pdfs FOLDER | book BEIR_FOLDER | folder`."""

import argparse
import json
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from unittest import mock

import pypdfium2 as pdfium

from benchmarks.commands import situate
from situate import Library, formats
from situate.errors import UnreadableError
from situate.exchange.question_sets import read_set
from situate.limits import Limits

FILES = 10_000


def seconds(work: Callable[[], object], runs: int) -> float:
    """The least CPU time of some runs."""

    def once() -> float:
        started = time.process_time()
        work()
        return time.process_time() - started

    return min(once() for _ in range(runs))


def pdfs(given: Path, _scratch: Path) -> None:
    """Reading them without OCR, beside pdfium's bare text."""

    def read(file: Path) -> object:
        return list(formats.read(file, Limits()))

    def bare(file: Path) -> object:
        return [page.get_textpage().get_text_range() for page in pdfium.PdfDocument(file)]

    pages, ours, theirs = 0, 0.0, 0.0
    with mock.patch("situate.formats.pdf.entry.has_ocr", return_value=False):
        for file in sorted(given.glob("*.pdf")):
            try:
                ours += seconds(partial(read, file), 2)
            except UnreadableError:
                continue
            pages, theirs = pages + len(pdfium.PdfDocument(file)), theirs + seconds(partial(bare, file), 2)
    if not pages:
        raise SystemExit(f"no PDF in {given} can be read: name a folder of them")
    print(f"{pages} pages: {pages / ours:.0f} a second; pdfium's bare text, {pages / theirs:.0f}")


def book(given: Path, scratch: Path) -> None:
    """Indexing a set's first document, and the first answers from it when it is not indexed yet."""
    data, file, index = read_set(given), scratch / "book.txt", scratch / "whole.sqlite"
    file.write_text(text := next(iter(data.documents.values())).text, encoding="utf-8")
    run = situate("index", file, "--index", index)
    print(f"{len(text.split()):,} words: indexed in {run.seconds:.1f} s and {run.gigabytes:.2f} GB")
    for number, question in enumerate(data.questions[:: len(data.questions) // 3][:3]):
        first, later = (
            situate("ask", question.text, file, "--json", "--index", own)
            for own in (scratch / f"{number}.sqlite", index)
        )
        same = json.loads(first.out)["answer"] == json.loads(later.out)["answer"]
        print(f"first answer: {first.seconds:.1f} s; the same as from the whole index: {same}", flush=True)


def folder(_given: Path, scratch: Path) -> None:
    """Checking many files of which none has changed. They share one text, so one vector is made."""
    for number in range(FILES):
        path = scratch / "docs" / str(number // 100) / f"note {number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("The tide rises twice a day.")
    index = partial(Library(scratch / "index.sqlite").index, scratch / "docs")
    index()
    print(f"{index().unchanged:,} unchanged files: checked in {1000 * seconds(index, 5):.0f} ms")


if __name__ == "__main__":
    inputs = {"pdfs": pdfs, "book": book, "folder": folder}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", choices=inputs)
    parser.add_argument("given", type=Path, nargs="?", default=Path(), metavar="FOLDER")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        inputs[args.input](args.given, Path(scratch))
