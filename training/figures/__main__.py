"""Rebuild the weights of the ranker of programs, in a few minutes of one core.

DATA has `sheets/train`, with `queries.jsonl` and `files/`, and `reports/train`, with `queries.jsonl` and
`corpus.jsonl`. The other questions are generated. Each table is held out in turn, to fit the least chance of a figure.
"""

import argparse
import gc
from pathlib import Path

from training.figures.fitting import save, train
from training.figures.problems import report_problems, sheet_problems
from training.figures.questions import generated_problems

gc.disable()  # the problems are millions of small objects, and none is garbage
parser = argparse.ArgumentParser("python -m training.figures", description=__doc__)
parser.add_argument("data", type=Path, metavar="DATA")
data = parser.parse_args().data
sheets, reports = data / "sheets" / "train", data / "reports" / "train"
for folder in (sheets, reports):
    if not (folder / "queries.jsonl").is_file():
        parser.error(f"{folder} has no queries.jsonl: give the folder that holds sheets/ and reports/")
save(train([*sheet_problems(sheets), *report_problems(reports), *generated_problems()]))
