"""Pages a second of the PDF reader, in CPU time, and the cost of ten times the pages.

    python benchmarks/pdf_speed.py [PDF or folder ...]

It always times a generated two-column paper. OCR is left out, so a scanned page counts as an empty one.
"""

import argparse
import random
import tempfile
import time
from pathlib import Path
from unittest import mock

from reportlab.pdfgen.canvas import Canvas

from situate.errors import UnreadableError
from situate.formats import pdf
from situate.limits import Limits

SENTENCE = "the patients in each group were given a daily dose for twelve weeks and then followed up at home"


def write_paper(path: Path, pages: int) -> Path:
    """About 4,700 characters a page."""
    chance, words = random.Random(0), SENTENCE.split()
    canvas = Canvas(str(path))
    for page in range(pages):
        canvas.setFont("Times-Roman", 10)
        canvas.drawString(50, 810, "A running header")
        canvas.drawString(290, 30, str(page + 1))
        for x in (50, 310):
            for line in range(56):
                canvas.drawString(x, 760 - 12 * line, " ".join(chance.choices(words, k=8)) + "." * (line % 7 == 6))
        canvas.showPage()
    canvas.save()
    return path


def measure(path: Path, runs: int) -> tuple[int, float]:
    """The number of pages, and the seconds of the fastest run."""
    seconds = []
    for _ in range(runs):
        start = time.process_time()
        pages = len(pdf.read(path, Limits()).pages)
        seconds.append(time.process_time() - start)
    print(f"{path.name:40} {pages:6} pages {pages / min(seconds):6.0f} a second")
    return pages, min(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        short, long = (measure(write_paper(Path(folder, "generated.pdf"), n), options.runs)[1] for n in (40, 400))
    print(f"Ten times the pages take {long / short:.1f} times the time")
    results = []
    files = [file for given in options.paths for file in (sorted(given.glob("*.pdf")) if given.is_dir() else [given])]
    for path in files:
        try:
            results.append(measure(path, options.runs))
        except UnreadableError as error:
            print(f"{path.name:40} {error}")
    if results:
        pages, seconds = map(sum, zip(*results, strict=True))
        print(f"All given files: {pages} pages, {pages / seconds:.0f} a second")


if __name__ == "__main__":
    with mock.patch("situate.formats.pdf.entry.has_ocr", return_value=False):
        main()
