"""Write the sets that the encoder and the reranker are trained on: `training_mix.py DATA OUT`.

DATA holds the public sets. Each folder of OUT has `queries.jsonl`, for the encoder, and `fewer.jsonl`, for the
reranker, to which a question costs far more. The documents and wordings in `written/` are model-written.
"""

import argparse
import json
import random
import re
from collections import defaultdict
from pathlib import Path

WRITTEN = Path(__file__).with_name("written")
# For each public set: how many of its documents are kept, and how many of their questions go to the reranker.
SHARES = {
    "checklist": (138, 1700),
    "advice-en": (309, 460),
    "advice-de": (308, 330),
    "explain": (597, 450),
    "stories": (60, 600),
    "trials": (170, 400),
    "nq": (400, 400),
    "reports": (40, 100),
    "yesno": (200, 200),
}
MARK = re.compile(r"\[(\d+(?:,\d+)*) ([^\]]*)\]")


def lines(file):
    return [json.loads(line) for line in file.read_text("utf-8").split("\n") if line]


def kinds():
    return sorted({file.stem.rpartition("-")[0] for file in WRITTEN.glob("*.txt")})


def written_set(kind):
    """A document starts with `=== language`. `[1,2 text]` is evidence for questions 1 and 2, and `{text}` an answer.

    A question is `??? number form | wording | wording`, with `-` for the number if the document does not answer it.
    """
    corpus, questions = [], []
    for file in sorted(WRITTEN.glob(f"{kind}-*.txt")):
        for number, block in enumerate(re.split(r"(?m)^=== \w+\n", file.read_text("utf-8"))[1:]):
            marked, *asked = re.split(r"(?m)^\?\?\? ", block)
            doc, text, evidence, answers = f"{file.stem}-{number}", "", defaultdict(list), defaultdict(list)
            parts = MARK.split(marked.strip())
            for before, owners, inside in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
                start, text = len(text + before), text + before + re.sub("[{}]", "", inside)
                for owner in owners.split(","):
                    evidence[owner].append({"doc": doc, "start": start, "end": len(text)})
                    answers[owner] += re.findall(r"{(.*?)}", inside)
            title = text.partition("\n")[0].lstrip("# ") if text.startswith("# ") else ""
            corpus.append({"_id": doc, "title": title, "text": text + parts[-1]})
            for at, line in enumerate(asked):
                head, first, *others = (part.strip() for part in line.split(" | "))
                owner, form = head.split()
                question = {"_id": f"{doc}-{at}", "text": first, "wordings": others, "scope": doc, "form": form}
                known = {"evidence": evidence[owner], "answers": answers[owner]}
                questions.append(question | ({"expect": {"refuse": True}} if owner == "-" else known))
    return corpus, questions


def public_set(folder, documents):
    corpus = lines(folder / "corpus.jsonl")
    corpus = random.Random(0).sample(corpus, len(corpus))[:documents]
    kept, wordings = {document["_id"] for document in corpus}, json.loads((WRITTEN / "wordings.json").read_bytes())
    questions = [q for q in lines(folder / "queries.jsonl") if (q.get("scope") or q["evidence"][0]["doc"]) in kept]
    whole = {
        document["_id"]: [{"doc": document["_id"], "start": 0, "end": len(document["text"])}] for document in corpus
    }
    questions = [q | {"evidence": whole[q["scope"]]} if q.get("answers") in (["yes"], ["no"]) else q for q in questions]
    return corpus, [q | {"wordings": wordings.get(q.get("item"), [])} for q in questions]


def write_set(folder, **files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, records in files.items():
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    print(f"{folder.name}:", ", ".join(f"{name} {len(records)}" for name, records in files.items()))


def write(folder, corpus, questions, few, seed):
    fewer = random.Random(seed).sample(questions, len(questions))[: round(few)]
    write_set(folder, corpus=corpus, queries=questions, fewer=fewer)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--without", nargs="*", default=[], metavar="ITEM", help="items of the form to leave out")
    parser.add_argument("--share", type=float, default=1, help="of the reranker's questions")
    parser.add_argument("--seed", type=int, default=0, help="that draws those")
    args = parser.parse_args()
    for name, (documents, few) in SHARES.items():
        corpus, questions = public_set(args.data / name / "train", documents)
        write(
            args.out / name,
            corpus,
            [q for q in questions if q.get("item") not in args.without],
            args.share * few,
            args.seed,
        )
    for kind in kinds():
        corpus, questions = written_set(kind)
        write(args.out / kind, corpus, questions, args.share * len(questions), args.seed)
