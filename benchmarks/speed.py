"""Speed and memory beside the stock pipeline, in one run and on the same passages: `speed.py BEIR_FOLDER`."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import torch
import transformers
from stock import Stock
from transformers.modeling_outputs import BaseModelOutput

from situate import Library
from situate.answer import prompts
from situate.answer.asking import Asking
from situate.models import catalog, roles
from situate.questions import read_set
from situate.text.passages import content, split


def timed(work, *arguments, **options):
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def command(*words):
    """A whole command's seconds, and its peak memory in GB. It runs under a small parent: a child inherits its peak."""
    probe = (
        "import resource, subprocess, sys, time; started = time.perf_counter();"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL);"
        "print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20)"
    )
    words = [sys.executable, "-c", probe, sys.executable, *map(str, words)]
    return tuple(map(float, subprocess.check_output(words, env=os.environ | {"HF_HUB_OFFLINE": "1"}).split()))


def report(name, ours, stock):
    print(f"{name:<28}{ours:>9.3f} s{stock:>9.3f} s{stock / ours:>7.1f}x", flush=True)


@torch.no_grad()
def stock_answer(model, tokenizer, question, texts):
    """Fusion-in-Decoder through transformers, on the inputs that our reader gets."""
    batch = tokenizer(
        [item.text for item in prompts.inputs(question, texts, [0] * len(texts))], padding=True, return_tensors="pt"
    )
    states = BaseModelOutput(model.encoder(**batch).last_hidden_state.flatten(0, 1)[None])
    return model.generate(encoder_outputs=states, attention_mask=batch.attention_mask.reshape(1, -1), max_new_tokens=50)


def main(folder, questions, work):
    data = read_set(folder)
    asked = [question.text for question in data.questions[:: len(data.questions) // questions]][:questions]
    passages = [content(passage) for document in data.documents.values() for passage in split(document, "en")]
    corpus, index = folder / "corpus.jsonl", work / "index.sqlite"
    print(f"{len(passages)} passages, {sum(map(len, passages)):,} characters\n{'':<28}{'ours':>11}{'stock':>11}")

    roles.prepare_defaults()
    stock, library = Stock(), Library(index)
    stock.index(passages[:32])
    Library(work / "warm.sqlite").add("warm", " ".join(passages[:32]))
    report("indexing", timed(library.index, corpus), timed(stock.index, passages))
    stock.save(work)

    script = Path(__file__).with_name("stock.py")
    for flag in ([], ["--fast"]):
        ours = min(command("-m", "situate", "search", asked[0], "--index", index, *flag)[0] for _ in range(2))
        report(
            " ".join(["a whole search", *flag]), ours, min(command(script, work, asked[0], *flag)[0] for _ in range(2))
        )
    for fast in (False, True):
        times = [(timed(library.search, q, fast=fast), timed(stock.search, q, fast)) for q in asked]
        report("a warm search" + " --fast" * fast, *map(median, zip(*times, strict=True)))

    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(catalog.READER.name, dtype=torch.float32)
    tokenizer = transformers.AutoTokenizer.from_pretrained(catalog.READER.name)
    times = []
    for question in asked:
        texts = [hit.text for hit in library.search(question, Asking.passages)]
        theirs = timed(stock.search, question) + timed(stock_answer, model, tokenizer, question, texts)
        times.append((timed(library.ask, question), theirs))
    report("a warm ask", *map(median, zip(*times, strict=True)))

    sample = work / "sample.jsonl"
    sample.write_text("\n".join(json.dumps({"_id": n, "text": text}) for n, text in enumerate(passages[:300])))
    print(
        f"peak memory of index: {command('-m', 'situate', 'index', sample, '--index', work / 'sample.sqlite')[1]:.2f} GB"
    )
    seconds, memory = command("-m", "situate", "ask", asked[0], "--index", index)
    print(f"a whole ask: {seconds:.1f} s, {memory:.2f} GB; the index: {index.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--questions", type=int, default=15)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        main(args.folder, args.questions, Path(work))
