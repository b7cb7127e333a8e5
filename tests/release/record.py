"""Record what a release promises. The files beside this one come from commit 94ff9fe, and are never recorded again.

PYTHONPATH=RELEASE/src python tests/release/record.py NEW_FOLDER
"""

import json
import shutil
import sqlite3
import sys
from datetime import date
from pathlib import Path

from surface import PARTS

from situate import Library

HERE = Path(__file__).parent
FOOD, SPAN = 'accounts="Expenses:Food"', "start=2024-01-01, end=2024-03-31"
CELLS = "cell(1, 2, 3), cell(1, 2, 2)"
PROGRAMS = {
    "report.md": [
        "cell(1, 3, 3)",
        "abs(cell(1, 3, 3))",
        "multiply(cell(1, 2, 2), -0.5)",
        *(f"{name}({CELLS})" for name in ("add", "subtract", "ratio", "share", "percent_change", "sum", "mean")),
    ],
    "main.bean": [
        *(f"{name}({FOOD})" for name in ("total", "count", "largest", "smallest", "first", "latest")),
        *(f"largest({FOOD}, show={shown})" for shown in ("amount", "date", "payee")),
        *(f"average({FOOD}, {SPAN}, per={per})" for per in ("transaction", "day", "week", "month", "quarter", "year")),
        *(f'top(currency="USD", n=1, by={by})' for by in ("payee", "category", "account", "tag", "transaction")),
        *(f'top(currency="USD", n=1, by={by})' for by in ("day", "month", "quarter", "year")),
        'bottom(currency="USD", n=2, by=payee, show=amount)',
        f'top(accounts=["Expenses:Car", "Expenses:Food:Coffee"], {SPAN}, n=1, by=payee, rank=count)',
        f"breakdown({FOOD}, by=month)",
        'balance(accounts="Assets", end=2024-01-31)',
        'balance(accounts="Liabilities")',
        'total(accounts="Income")',
        "total()",
        'total(convert="USD")',
        'total(currency="EUR")',
        'total(not_accounts=["Expenses:Car", "Expenses:Travel"])',
        *(f"total({name})" for name in ("payees='Kiosk'", 'tags="trip"', 'links="week-one"', 'narration="cheese"')),
        *(f"total({FOOD}, {name})" for name in ('not_payees="Kiosk"', 'not_tags="work"', 'via="Assets:Cash"')),
        *(f"total({FOOD}, only=increases, {bound}=4)" for bound in ("above", "below", "at_least", "at_most")),
        f"total({FOOD}, only=decreases)",
        f'share(total({FOOD}), total(currency="USD"))',
        f"subtract(total({FOOD}, end=2024-01-31), total({FOOD}, start=2024-02-01))",
    ],
}


def record(home):
    shutil.copytree(HERE / "files", home / "files")
    library = Library(home / "index.sqlite")
    library.index(home / "files", exclude=["drafts"])
    library.add(
        "memo", "The dose is 9 mg, and is given at night.", {"ward": 2, "tags": ["night", "é"], "title": "Dose"}
    )
    library.bookmark("story.html", f"char:{library.show('story.html').text.index('done it.') + 7}")
    library.bookmark("report.md", 'section:"Ferry line"')
    db = sqlite3.connect(library.file)
    pragmas = [f"PRAGMA {n} = {db.execute(f'PRAGMA {n}').fetchone()[0]};" for n in ("application_id", "user_version")]
    (HERE / "index.sql").write_text("\n".join([*pragmas, *db.iterdump(), ""]), "utf-8")

    surface = {name: sorted(set(part(library.file))) for name, part in PARTS.items()}
    (HERE / "surface.json").write_text(json.dumps(surface, indent=0) + "\n")

    library = Library(home / "other.sqlite")
    with (HERE / "programs.jsonl").open("w") as lines:
        for file, programs in PROGRAMS.items():
            for program in programs:
                answer = library.ask("?", paths=home / "files" / file, program=program, today=date(2025, 1, 1))
                assert answer.status == "answered", (program, answer)
                print(json.dumps({"file": file, "program": program, "value": answer.value}), file=lines)


if __name__ == "__main__":
    record(Path(sys.argv[1]))
