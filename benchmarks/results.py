"""Measure, and rewrite the tables of docs/results.md: `python -m benchmarks.results DATA INDEXES [SECTION...]`.

A section's table is the one under its comment, such as `<!-- ask -->`. Each is written as soon as it is measured.
"""

import argparse
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks import calibration, quality, replay, review

PAGE = Path(__file__).parents[1] / "docs" / "results.md"
SECTIONS = {
    "ask": quality.ask_table,
    "search": quality.search_table,
    "llm": replay.table,
    "reviews": review.table,
    "calibration": calibration.table,
}


def markdown(rows: Iterable[Sequence[str]]) -> str:
    header, *body = rows
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *body))


def rewritten(page: str, section: str, table: str) -> str:
    page, count = re.subn(rf"(<!-- {section} -->\n)(\|.*\n)*", lambda found: found[1] + table, page)
    if count != 1:
        raise SystemExit(f"{PAGE} needs one line `<!-- {section} -->`, to put the table under")
    return page


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder of the question sets")
    parser.add_argument("indexes", type=Path, help="a folder to keep them in")
    parser.add_argument("sections", nargs="*", default=SECTIONS, help=f"of {', '.join(SECTIONS)}; by default all")
    args = parser.parse_args()
    if unknown := set(args.sections) - set(SECTIONS):
        parser.error(f"no section is called {unknown.pop()}: choose from {', '.join(SECTIONS)}")
    for name in args.sections:
        print(table := markdown(SECTIONS[name](args.data, args.indexes)), flush=True)
        PAGE.write_text(rewritten(PAGE.read_text("utf-8"), name, table), "utf-8", newline="\n")
