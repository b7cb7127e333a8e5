"""Time a total over a generated ledger, beside beanquery. Times are CPU seconds.

python benchmarks/ledger_speed.py [--postings 100000]
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from statistics import median
from typing import TypeVar

import beanquery
from beancount import loader

from situate.ledger import Ledgers

T = TypeVar("T")

ACCOUNTS = ["Food:Groceries", "Food:Restaurants", "Travel:Flights", "Travel:Hotels", "Home:Rent", "Clothing", "Books"]
QUESTIONS = ["how much did I spend on travel in Q3 2022?", "total at Shop Bravo", "how much did I spend in total?"]
TODAY = date(2025, 1, 1)


def generate(postings: int) -> str:
    rng = random.Random(0)
    lines = [f"2020-01-01 open {name}" for name in ["Assets:Bank", *(f"Expenses:{name}" for name in ACCOUNTS)]]
    for number in range(postings // 2):
        day = date(2020, 1, 1) + timedelta(number * 1826 // (postings // 2))
        lines += [
            f'{day} * "Shop {rng.choice(["Alfa", "Bravo", "Charlie", "Delta"])}" "Receipt {number}"',
            f"  Expenses:{rng.choice(ACCOUNTS)}  {Decimal(rng.randrange(100, 20000)).scaleb(-2)} EUR",
            "  Assets:Bank",
        ]
    return "\n".join(lines) + "\n"


def timed(call: Callable[..., T], *arguments: object) -> tuple[float, T]:
    start = time.process_time()
    result = call(*arguments)
    return time.process_time() - start, result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postings", type=int, default=100_000)
    text = generate(parser.parse_args().postings)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "main.beancount")
        path.write_text(text, encoding="utf-8")
        ledgers = Ledgers()
        print(f"first total, as after an edit: {timed(ledgers.ask, QUESTIONS[0], [path], TODAY)[0]:.2f} s")
        seconds, (entries, errors, options) = timed(loader.load_string, text)
        print(f"Beancount's own loader: {seconds:.2f} s")
        connection = beanquery.connect("beancount:", entries=entries, errors=errors, options=options)
        for question in QUESTIONS:
            ours = [timed(ledgers.ask, question, [path], TODAY) for _ in range(3)]
            answer = ours[0][1]
            assert answer and answer.details and answer.value
            theirs = [timed(connection.execute, answer.details["bql"]) for _ in range(3)]
            [(inventory,)] = theirs[0][1].fetchall()
            assert inventory.get_currency_units("EUR").number == Decimal(answer.value["amounts"]["EUR"])
            a, b = (median(seconds for seconds, _ in runs) for runs in (ours, theirs))
            print(f"{question} ({answer.details['postings']:,} postings): {a:.3f} s, beanquery {b:.3f} s")


if __name__ == "__main__":
    main()
