"""The memory of a large review: `python -m benchmarks.review_memory SET INDEXES`.

The set's documents are repeated to make ROWS rows, and the filling is stopped after CELLS cells.
"""

import argparse
import json
import resource
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count, cycle, islice
from pathlib import Path

from benchmarks.samples import whole
from situate import Library, progress

ROWS, COLUMNS, CELLS = 2000, 20, 100


def memory(library: Library, corpus: Path, questions: list[str], folder: Path) -> None:
    """The copies share the vectors that the index has."""
    shutil.copy(library.file, folder / "index.sqlite")
    documents = enumerate(islice(cycle(map(json.loads, corpus.read_text("utf-8").splitlines())), ROWS))
    with (folder / "corpus.jsonl").open("w") as copies:
        copies.writelines(json.dumps(own | {"_id": str(number)}) + "\n" for number, own in documents)
    review, filled = Library(folder / "index.sqlite").review(folder / "many.review"), count(1)
    review.add(folder / "corpus.jsonl")
    review.add_columns(questions)

    @contextmanager
    def stopping(task: str, _: object) -> Iterator[Callable[[object], None]]:
        def advance(_: object) -> None:
            if task == "Filling" and next(filled) == CELLS:
                raise KeyboardInterrupt

        yield advance

    with suppress(KeyboardInterrupt), progress.shown_by(stopping):
        review.fill()
    review.export("xlsx")
    print(f"{review.table()['counts']}: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("indexes", type=Path, help="a folder to keep them in")
    args = parser.parse_args()
    library, asked = whole(args.set, args.indexes, None)
    questions = list(dict.fromkeys(question.text for question in asked))[:COLUMNS]
    with tempfile.TemporaryDirectory() as scratch:
        memory(library, args.set / "corpus.jsonl", questions, Path(scratch))
