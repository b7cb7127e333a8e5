"""A review's time, beside the same cells as warm `ask` calls, or its memory.

Run `python -m benchmarks.review_speed SET INDEXES`.

With `--memory N`, the set's documents are repeated to make N rows, and the filling is stopped after CELLS cells.
"""

import argparse
import json
import resource
import shutil
import tempfile
import time
from contextlib import contextmanager, suppress
from itertools import count, cycle, islice
from pathlib import Path

from benchmarks.samples import whole
from situate import Library, progress

CELLS = 100


def timed(work):
    """By the clock, and of the processor."""
    started = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - started[0], time.process_time() - started[1]


def speed(library, entries, questions, file):
    review = library.review(file)
    review.add_documents(entries)
    review.add_columns(questions)
    for entry in library.documents()[-3:] * 4:  # loads every model, and the whole tokenizers
        library.ask("How many people took part?", doc=entry.doc)
    ours = timed(review.fill)
    asks = timed(lambda: [library.ask(question, doc=entry.doc) for entry in entries for question in questions])
    review.check(entries[0].doc, questions[0], "checked", library.show(entries[0].doc).text[1000:1200])
    redone = timed(review.fill)
    for at, name in enumerate(("by the clock", "of the processor")):
        print(f"{name}: {ours[at]:.1f} s, against {asks[at]:.1f} s for `ask`: {asks[at] / ours[at]:.1f}x;", end=" ")
        print(f"a column is redone in {redone[at]:.2f} s")


def memory(library, corpus, rows, questions, folder):
    """The copies share the vectors that the index has."""
    shutil.copy(library.file, folder / "index.sqlite")
    documents = enumerate(islice(cycle(map(json.loads, corpus.read_text("utf-8").splitlines())), rows))
    with (folder / "corpus.jsonl").open("w") as copies:
        copies.writelines(json.dumps(own | {"_id": str(number)}) + "\n" for number, own in documents)
    review, filled = Library(folder / "index.sqlite").review(folder / "many.review"), count(1)
    review.add(folder / "corpus.jsonl")
    review.add_columns(questions)

    @contextmanager
    def stopping(task, _):
        def advance(_):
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
    parser.add_argument("--papers", type=int, default=20)
    parser.add_argument("--columns", type=int, default=20)
    parser.add_argument("--memory", type=int, metavar="N")
    args = parser.parse_args()
    library, asked = whole(args.set, args.indexes, None)
    questions = list(dict.fromkeys(question.text for question in asked))[: args.columns]
    with tempfile.TemporaryDirectory() as scratch:
        if args.memory:
            memory(library, args.set / "corpus.jsonl", args.memory, questions, Path(scratch))
        else:
            speed(library, library.documents()[: args.papers], questions, Path(scratch, "speed.review"))
