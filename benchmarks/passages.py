"""Plot the reader's F1 against the number of passages that it fuses.

Run `python -m benchmarks.passages DATA INDEXES OUT.png`.

The reader always answers, in its own words. With the reranker it is given what `ask --passages N` gives it: those
of the first N that are plausible. Without, it is given the first stage's first N.
"""

import argparse
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from matplotlib.figure import Figure

from benchmarks.samples import whole
from situate.answer import judging, selection
from situate.answer.asking import Asking
from situate.evaluate.answers import of_answer
from situate.models import roles
from situate.search.scope import Scope

SETS, COUNTS = ("hops", "nq"), (1, 3, 10, 30, 100)
spent = Counter()  # CPU seconds


def fused(library, question, count, reranker):
    def work(ranking, _):
        asking = Asking(passages=count)
        found = selection.search(ranking, reranker, asking)[1] if reranker else ranking.candidates(count, None)
        found, start = [own if reranker else replace(own, merit=own.log_odds) for own in found], time.process_time()
        if not (read := [own for own in judging.judge(reader, ranking, found, asking) if own.read]):
            return 0.0
        encoded = time.process_time()
        text = reader.generate(judging.fused(reader, read)).text
        spent["encoder", count, bool(reranker)] += encoded - start
        spent["decoder", count, bool(reranker)] += time.process_time() - encoded
        return 100 * of_answer(question, text)["f1"]

    return library._searcher.run(question.text, Scope(), work, lambda _: ())


parser = argparse.ArgumentParser(description=__doc__)
for name in ("data", "indexes", "out"):
    parser.add_argument(name, type=Path)
parser.add_argument("--questions", type=int, default=100, help="of each set")
args, reader = parser.parse_args(), roles.reader()
figure = Figure(figsize=(7, 2.7), layout="constrained")
for axes, name in zip(figure.subplots(1, 2, sharey=True), SETS, strict=True):
    library, questions = whole(args.data / name / "dev", args.indexes, args.questions)
    for label, reranker, colour in (("with the reranker", roles.reranker(), "#1f5c4a"), ("without", None, "#b5651d")):
        points = [fmean(fused(library, q, count, reranker) for q in questions) for count in COUNTS]
        print(name, label, " ".join(f"{count}: {f1:.1f}" for count, f1 in zip(COUNTS, points, strict=True)), flush=True)
        axes.semilogx(COUNTS, points, "o-", color=colour, label=label)
    axes.set(xlabel="passages", ylabel="F1", title=f"{name}, {len(questions)} questions")
    axes.set_xticks(COUNTS, map(str, COUNTS))
axes.legend()
figure.savefig(args.out, dpi=110)
for reranked in (True, False):
    encoder, decoder = (spent[part, COUNTS[-1], reranked] for part in ("encoder", "decoder"))
    print(f"reranked: {reranked}; the decoder's share of the reader's time at 100: {decoder / (encoder + decoder):.2f}")
