"""How often the planner over tables is exact, wrong, or takes a question that asks for no arithmetic.

    python benchmarks/table_arithmetic.py FOLDER [--show wrong|declined|taken]

FOLDER has corpus.jsonl ({_id, text}) and queries.jsonl ({text, scope, kind, answers}). Each question is put to the one
document in its `scope`. Where `kind` is "arithmetic", the first answer is the expected number.
"""

import argparse
import json
import time
from collections import Counter
from decimal import Decimal
from pathlib import Path

from situate import tables
from situate.records import Answer, Document


def read(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def outcome(query: dict, answer: Answer | None) -> str:
    if query.get("kind") != "arithmetic":
        return "left" if answer is None else "taken" if answer.value else "blocked"
    if answer is None or not answer.value:
        return "declined"
    return "exact" if is_exact(Decimal(answer.value["number"]), query["answers"][0]) else "wrong"


def is_exact(number: Decimal, expected: str) -> bool:
    places = max(2, len(expected.partition(".")[2]))
    return abs(number - Decimal(expected)) * 10**places <= Decimal("0.5")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", nargs="+", default=[], choices=["wrong", "declined", "taken", "blocked"])
    args = parser.parse_args()
    documents = {row["_id"]: Document(row["text"]) for row in read(args.folder / "corpus.jsonl")}
    queries = read(args.folder / "queries.jsonl")
    counts: Counter[str] = Counter()
    started = time.process_time()
    for query in queries:
        question, doc = query["text"], query["scope"]
        answer = tables.ask(question, [(doc, documents[doc])]) if tables.wants_arithmetic(question) else None
        counts[result := outcome(query, answer)] += 1
        if result in args.show:
            got = answer and (answer.reason or (answer.details or {})["words"])
            print(f"{result} {doc} {question} => {got} != {query.get('derivation') or query.get('answers')}")
    for names in (("exact", "wrong", "declined"), ("taken", "blocked", "left")):
        total = sum(counts[name] for name in names)
        shares = ", ".join(f"{name} {100 * counts[name] / max(total, 1):.1f}% ({counts[name]})" for name in names)
        print(f"{total} {'arithmetic' if 'exact' in names else 'other'} questions: {shares}")
    print(f"{1000 * (time.process_time() - started) / len(queries):.1f} ms of CPU a question")


if __name__ == "__main__":
    main()
