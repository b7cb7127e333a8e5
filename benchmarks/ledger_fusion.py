"""The plain way, beside the planner: the reader fuses the 100 best passages of a ledger, and writes the figure itself.

ledger_fusion.py FOLDER... Each holds main.beancount and questions.jsonl, with lines of {text, today, expect}.
The reader is never made to decline, and an answer is right if it holds each expected figure, name or date anywhere.
"""

import json
import math
import sys
import tempfile
from datetime import date
from decimal import Decimal
from pathlib import Path
from statistics import fmean, median

from engines import timed

from situate import Library
from situate.answer import numerals, prompts
from situate.models import roles


def fused(library, question):
    hits, reader = library.search(question["text"], 100), roles.reader()
    odds = [math.log(hit.score) - math.log1p(1e-9 - hit.score) for hit in hits]
    memory = reader.encode(prompts.inputs(question["text"], [hit.text for hit in hits], odds))
    return reader.generate(memory, prompts.DECLINE)[0].text


def planned(library, question):
    return library.ask(question["text"], today=date.fromisoformat(question["today"])).answer or ""


def is_right(text, expect):
    given = {abs(value) for value, _, _ in numerals.numbers(text)}
    figures = [*expect.get("amounts", {}).values(), *filter(None, [expect.get("number")])]
    words = [*expect.get("names", ()), *filter(None, [expect.get("date")])]
    rounded = [abs(Decimal(figure)) for figure in figures]
    close = all(any(abs(value - figure) <= Decimal("0.005") for value in given) for figure in rounded)
    return close and all(word in text for word in words)


for folder in map(Path, sys.argv[1:]):
    lines = map(json.loads, (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines())
    questions = [q for q in lines if q["expect"].keys() & {"amounts", "number", "names", "date"}]
    with tempfile.TemporaryDirectory() as work:
        library = Library(Path(work, "index.sqlite"))
        library.index(list(folder.rglob("*.beancount")))
        for way in planned, fused:
            texts, times = zip(*(timed(way, library, question) for question in questions), strict=True)
            right = fmean(is_right(text, question["expect"]) for text, question in zip(texts, questions, strict=True))
            print(
                f"{folder.name}, {way.__name__}: {right:.1%} of {len(texts)} right, {median(times):.2f} s", flush=True
            )
