"""Have the reader's model ask about sentences drawn at random.

Run `python -m training.write_questions BEIR_FOLDER OUT_FOLDER`.

Where all of a set's evidence is of one kind, such as a trial's results, training on it alone teaches a model to
return that kind whatever is asked. These questions are model-written, and their evidence lies everywhere.
"""

import argparse
import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

import torch

from situate.exchange.question_sets import read_set
from situate.models import catalog
from situate.models.networks.pretrained import load_default
from situate.models.tokenizer import load_tokenizer
from situate.records import Document
from situate.text.sentences import sentences
from situate.text.terms import terms

PROMPT, BATCH = "Generate a question about the following text: {}", 48
EXAM = re.compile(
    r"following|main idea|most likely|\b(text|passage|article|sentence|title|not)\b"
)  # as in a test paper


def drawn(document: Document, count: int, rng: random.Random) -> list[tuple[int, int]]:
    """Sentences of prose."""
    spans = [(start, end) for start, end in sentences(document.text, "en", 500) if 50 < end - start < 260]
    prose = [(start, end) for start, end in spans if re.fullmatch(r"(.*:\n)?.*\.", document.text[start:end])]
    return rng.sample(prose, min(count, len(prose)))


def questions(texts: list[str]) -> Iterator[str]:
    model, tokenizer = load_default(catalog.READER).bfloat16(), load_tokenizer(catalog.READER)
    for at in range(0, len(texts), BATCH):
        rows = [torch.tensor(tokenizer.encode(PROMPT.format(text)).ids) for text in texts[at : at + BATCH]]
        ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
        yield from tokenizer.decode_batch(model.generate(ids, attention_mask=ids > 0, max_new_tokens=20).tolist())


def is_usable(question: str, text: str) -> bool:
    own = set(terms(question, "en"))
    return question.endswith("?") and not EXAM.search(question) and 2 * len(own & set(terms(text, "en"))) >= len(own)


def main(args: argparse.Namespace) -> None:
    rng, documents = random.Random(0), read_set(args.folder).documents
    chosen = rng.sample(sorted(documents), min(args.documents, len(documents)))
    spans = [(doc, *span) for doc in chosen for span in drawn(documents[doc], args.sentences, rng)]
    spans.sort(key=lambda span: span[2] - span[1])  # so that a batch has little padding
    texts = [" ".join(documents[doc].text[start:end].split()) for doc, start, end in spans]
    rows = [
        {"_id": str(number), "text": question, "scope": doc, "evidence": [{"doc": doc, "start": start, "end": end}]}
        for number, (question, text, (doc, start, end)) in enumerate(zip(questions(texts), texts, spans, strict=True))
        if is_usable(question, text)
    ]
    corpus = [{"_id": doc, "title": documents[doc].title, "text": documents[doc].text} for doc in chosen]
    args.out.mkdir(parents=True, exist_ok=True)
    for name, lines in ("corpus", corpus), ("queries", rows):
        (args.out / f"{name}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    print(f"{len(rows):,} questions kept, of {len(spans):,}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--documents", type=int, default=220)
    parser.add_argument("--sentences", type=int, default=20, help="of each document")
    main(parser.parse_args())
