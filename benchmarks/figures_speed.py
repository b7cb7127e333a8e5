"""Time the first question on a long sheet against a short one, and on a long ledger. Times are CPU seconds.

python benchmarks/figures_speed.py [--rows 100000]
"""

import argparse
import os
import random
import resource
import tempfile
from datetime import date, timedelta
from pathlib import Path

import openpyxl
from commands import situate

SHOPS = ["Alfa", "Bravo", "Charlie", "Delta"]
KINDS = ["Groceries", "Restaurants", "Flights", "Hotels", "Rent", "Clothing", "Books"]
QUESTIONS = {"answered": "total for hotels at Bravo in 2022", "declined": "total for llamas in 2022"}


def records(count):
    rng = random.Random(0)
    for number in range(count):
        day = date(2020, 1, 1) + timedelta(number * 1826 // count)
        yield [10_000 + number, day, rng.choice(SHOPS), rng.choice(KINDS), rng.randrange(100, 20000) / 100]


def write(path, count):
    rows = [["Receipt No", "Date", "Shop", "Category", "Amount"], *records(count)]
    if path.suffix == ".csv":
        path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    elif path.suffix == ".xlsx":
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        book.save(path)
    else:
        entries = (
            f'{day} * "{shop}" ""\n  Expenses:{kind} {n} EUR\n  Assets:Bank\n'
            for _, day, shop, kind, n in records(count // 2)
        )
        path.write_text('plugin "beancount.plugins.auto_accounts"\n' + "".join(entries))


def spent():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--formats", nargs="+", default=["csv", "xlsx", "bean"])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SITUATE_CACHE"] = folder
        for suffix in args.formats:
            for count in (100, args.rows):
                write(path := Path(folder, f"{count}.{suffix}"), count)
                for turn, (name, question) in zip(("first", "second"), QUESTIONS.items(), strict=True):
                    before = spent()
                    run = situate("ask", question, path, "--index", f"{path}.sqlite")
                    print(
                        f"{path.name}, {turn} question, {name}: {spent() - before:.1f} s, {run.gigabytes:.2f} GB",
                        flush=True,
                    )
