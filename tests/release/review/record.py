"""How commit aa43fb8 wrote review.sql. It is never recorded again.

PYTHONPATH=RELEASE/src python tests/release/review/record.py NEW_FOLDER
"""

import shutil
import sqlite3
import sys
from pathlib import Path

from situate import Library

HERE = Path(__file__).parent
COLUMNS = [
    {"_id": "size", "text": "How many were randomised?", "type": "number"},
    {"_id": "cost", "text": "What was the cost?", "type": "number"},
    {"_id": "start", "text": "When did the trial begin?", "type": "date"},
    {"_id": "payer", "text": "Who paid?"},
]
CHECKS = [
    ("knee.md", "size", "412", "Of 412 people who were screened"),
    ("knee.md", "size", "248", "248 were randomised"),
    ("knee.md", "cost", "EUR 3 million", "The trial cost EUR 3 million"),
    ("knee.md", "start", "3 March 2021", None),
    ("knee.md", "payer", "a charity", None),
    ("studie.md", "size", "1.200", None),
    ("studie.md", "cost", 1.125, None),
    ("studie.md", "start", "banana", None),
    ("hip.md", "size", "96", "96 patients were randomised"),
    ("pilot.md", "size", "18", None),
]


def record(home):
    shutil.copytree(HERE / "papers", home / "papers")
    (hip := home / "papers" / "hip.md").write_text((final := hip.read_text()).replace("In all,", "So far,"))
    review = Library(home / "index.sqlite").review(home / "trials.review")
    review.add(home / "papers")
    review.add_columns(COLUMNS)
    review.fill()
    for check in CHECKS:
        review.check(*check)
    review.check("knee.md", "size", "284")
    review.undo()
    hip.write_text(final)
    review.fill()
    review.check("hip.md", "cost", "-$5")
    review.check("hip.md", "start", None)
    review.remove("pilot.md")
    review.remove_column("payer")
    review.fill()
    db = sqlite3.connect(review.file)
    pragmas = [f"PRAGMA {n} = {db.execute(f'PRAGMA {n}').fetchone()[0]};" for n in ("application_id", "user_version")]
    (HERE / "review.sql").write_text("\n".join([*pragmas, *db.iterdump(), ""]), "utf-8")
    print(review.export("csv").decode())


if __name__ == "__main__":
    record(Path(sys.argv[1]))
