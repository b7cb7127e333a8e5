"""Checks that real files yield the phrases that they should, on the right pages.

    python benchmarks/phrases.py FOLDER [--skip pdf]

FOLDER holds the files and `expected.jsonl`, with a line for each:
`{"file": NAME, "phrases": [{"text": ..., "page": N or null}], "refuse": REASON or null}`.
Case, spacing and punctuation are ignored. The exit status is 1 if anything is missed.
"""

import argparse
import json
import sys
import time
import unicodedata
from pathlib import Path
from typing import Any

from situate import formats
from situate.errors import UnreadableError
from situate.limits import Limits
from situate.records import Document


def fold(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def holds(document: Document, phrase: str, page: int | None) -> bool:
    """A phrase is on the page where it starts."""
    if page is None:
        return fold(phrase) in fold(document.text)
    return any(
        0 <= fold(document.text[found.start :]).find(fold(phrase)) < len(fold(document.text[found.start : found.end]))
        for found in document.pages
        if found.page == page
    )


def check(folder: Path, expected: dict[str, Any]) -> tuple[int, list[str]]:
    """How many phrases were found, and what went wrong."""
    try:
        documents = list(formats.read(folder / expected["file"], Limits.from_environment()))
    except UnreadableError as error:
        cause = (expected.get("refuse") or "").partition(":")[0]
        return 0, [] if cause and fold(cause) in fold(str(error)) else [f"refused: {error}"]
    missed = [
        f"missed on page {phrase.get('page') or 'any'}: {phrase['text']}"
        for phrase in expected["phrases"]
        if not any(holds(document, phrase["text"], phrase.get("page")) for document in documents)
    ]
    return len(expected["phrases"]) - len(missed), missed + ["read, but should be refused"] * bool(
        expected.get("refuse")
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--skip", action="append", default=[], metavar="KIND", help="a format to leave out")
    options = parser.parse_args()
    lines = (options.folder / "expected.jsonl").read_text(encoding="utf-8").split("\n")
    files = [json.loads(line) for line in lines if line.strip()]
    files = [expected for expected in files if formats.kind(Path(expected["file"])) not in options.skip]
    total = failures = 0
    for expected in files:
        start = time.process_time()
        found, faults = check(options.folder, expected)
        print(f"{expected['file']:40} {found}/{len(expected['phrases'])} {time.process_time() - start:6.2f} s of CPU")
        for fault in faults:
            print(f"    {fault}")
        total += found
        failures += bool(faults)
    phrases = sum(len(expected["phrases"]) for expected in files)
    print(f"{total} of {phrases} phrases; {len(files) - failures} of {len(files)} files as expected")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
