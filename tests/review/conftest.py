import json

import pytest

from situate import Answer, Hit
from situate.review import solvers
from situate.review.solving import Solution

MILLS = {
    "ash": ("The wheel is turned by the river Ash.", "A legacy from the last miller paid for its repair."),
    "beck": ("The sails are turned by the west wind.", "A lottery grant paid for its repair."),
    "cole": ("The stones are turned by a steam engine.", "It is open on Sundays."),
}
POWER = {"_id": "power", "text": "Describe what turns the mill."}


@pytest.fixture
def mills(tmp_path):
    (folder := tmp_path.resolve() / "work" / "mills").mkdir(parents=True)
    for name, (power, money) in MILLS.items():
        (folder / f"{name}.md").write_text(f"# {name.title()} Mill\n\n## Power\n\n{power}\n\n## Today\n\n{money}\n")
    return folder


@pytest.fixture
def review(library, mills):
    """With three rows and a column, not yet filled."""
    review = library.review(mills.parent / "mills.review")
    review.add(mills)
    review.add_columns([POWER])
    return review


@pytest.fixture
def lines(tmp_path):
    def write(name, *records):
        (file := tmp_path / name).write_text("".join(f"{json.dumps(record)}\n" for record in records))
        return file

    return write


@pytest.fixture
def no_models(monkeypatch):
    """Each cell proposes the last line that may be read of its document."""

    def here(sources, _, jobs):
        for job in jobs:
            text = sources.document(job.row).text.rstrip()
            start = text.rfind("\n") + 1
            hit = Hit(job.row.doc, "", start, len(text), text[start:])
            yield job, Solution(Answer("answered", "quote", hit.text, (hit,)), 0.9 if "?" in hit.text else 0.1)

    monkeypatch.setattr(solvers, "here", here)
