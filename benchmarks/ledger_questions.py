"""Answer a folder's questions from the ledger in it, as JSON Lines that a scorer can read.

python benchmarks/ledger_questions.py FOLDER [--encoder] > answers.jsonl

FOLDER holds Beancount files and questions.jsonl, with lines of {_id, text, today}.
"""

import argparse
import json
from datetime import date
from pathlib import Path

from situate.ledger import Ledgers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--encoder", action="store_true", help="match unknown words by meaning too")
    arguments = parser.parse_args()
    embed = None
    if arguments.encoder:
        from situate.models.encoder import Encoder

        embed = Encoder.load().plain
    ledgers = Ledgers(embed)
    files = [path for path in arguments.folder.rglob("*") if path.suffix in (".beancount", ".bean")]
    for line in (arguments.folder / "questions.jsonl").read_text(encoding="utf-8").splitlines():
        question = json.loads(line)
        answer = ledgers.ask(question["text"], files, date.fromisoformat(question["today"]))
        print(json.dumps({"_id": question["_id"]} | (answer.to_dict() if answer else {"answer": None})))


if __name__ == "__main__":
    main()
