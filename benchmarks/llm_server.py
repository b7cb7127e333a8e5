"""Put English questions to a real language model: `python -m benchmarks.llm_server QUERIES INDEX URL MODEL`.

INDEX holds the set's corpus. The answers are those of `ask --json`, for scoring; their counts go to standard error.
"""

import argparse
import json
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.commands import situate


def outcome(answer: dict[str, Any]) -> str:
    if "cannot be used" in (answer.get("reason") or ""):
        return "cannot be used"
    return answer["kind"] if answer["status"] == "answered" else answer["status"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("queries", "index", "url", "model"):
        parser.add_argument(name)
    parser.add_argument("--count", type=int, default=50)
    args = parser.parse_args()
    english = [line for line in Path(args.queries).read_bytes().splitlines() if json.loads(line)["language"] == "en"]
    english = random.Random(0).sample(english, len(english))[: args.count]
    with tempfile.TemporaryDirectory() as folder:
        (drawn := Path(folder, "queries.jsonl")).write_bytes(b"\n".join(english))
        model = "--llm", args.url, "--llm-model", args.model
        print(out := situate("ask", "--queries", drawn, "--index", args.index, "--json", *model).out)
    for name, count in Counter(outcome(json.loads(line)) for line in out.splitlines()).most_common():
        print(f"{count:>3} of {len(english)}  {name}", file=sys.stderr)
