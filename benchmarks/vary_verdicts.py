"""Write a file of verdict questions again, with the arms swapped and, if asked, the choices in other words.

vary_verdicts.py IN.jsonl OUT.jsonl [--share 0.5] [--reword]
A question compares two arms, "between A and B". Its first two choices are each other's opposites, and its third says
that there is no difference. One whose arms cannot be told apart is left as it is.
"""

import argparse
import json
import random
import re
from pathlib import Path

WORDINGS = [
    ("higher", "lower", "about the same"),
    ("more", "less", "no difference"),
    ("it went up", "it went down", "no change"),
]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("source", type=Path)
parser.add_argument("out", type=Path)
parser.add_argument("--share", type=float, default=1.0, help="of the questions whose arms are swapped")
parser.add_argument("--reword", action="store_true", help="give a third of the questions other choices")
args, rng = parser.parse_args(), random.Random(0)

questions = [json.loads(line) for line in args.source.read_text(encoding="utf-8").splitlines()]
for question in questions:
    up, down, _ = choices = question["choices"]
    arms = re.fullmatch(r"(.* between )(.*) and (.*)\?", question["text"], re.DOTALL)
    if arms and " and " not in arms[2] and rng.random() < args.share:
        question["text"] = f"{arms[1]}{arms[3]} and {arms[2]}?"
        question["label"] = {up: down, down: up}.get(question.get("label"), question.get("label"))
    if args.reword and rng.random() < 1 / 3:
        question["choices"] = rng.choice(WORDINGS)
        question["label"] = dict(zip(choices, question["choices"], strict=True)).get(question.get("label"))
args.out.write_text("".join(json.dumps(question) + "\n" for question in questions), encoding="utf-8")
