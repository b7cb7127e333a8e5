"""Format 1 kept only the text of a check, and read it whenever it was shown. Read each once, and note what differs."""

import json
import re
import sqlite3
from decimal import Decimal

from situate.review import values
from situate.review.columns import Column
from situate.review.records import Value, name_for
from situate.review.understanding import MisfitError, understand
from situate.text import quantities
from situate.text.language import UNKNOWN

_NUMBER = re.compile(
    r"(?P<minus>[-–−])?(?P<currency>(?:US)?[$€£¥₹]|[A-Z]{3})? ?(?P<digits>[-–−]?[\d.,]*\d)"
    r"(?P<scale> ?(?:dozen|hundred|thousand|million|billion|trillion)\b)?"
    r"(?: ?(?:[%$€£]|[^\W\d]++\.?)){0,2}"
)


def read_old_checks(db: sqlite3.Connection) -> None:
    query = """SELECT checks.id, time, answer, hits, col, text, columns.type, choices, json_extract(about, '$.language')
        FROM checks JOIN rows ON rows.id = row JOIN columns ON columns.id = col"""
    for id, time, answer, hits, name, question, type, choices, language in db.execute(query).fetchall():
        column, value, earlier = Column(name, question, type, tuple(json.loads(choices))), None, None
        if answer is not None:
            fits = True
            try:
                value = understand(answer, column, language, " ".join(hit["text"] for hit in json.loads(hits)))
            except MisfitError as error:
                fits = False
                type = type if error.readings else "text"  # it is then flagged as a check of another type is
            earlier = _earlier(answer.strip(), column, language, value) if value or not fits else None
        db.execute(
            "UPDATE checks SET value = ?, type = ?, earlier = ?, uid = ? WHERE id = ?",
            [value and json.dumps(value), type, earlier, name_for(id, time, name, answer), id],
        )


def note_old_lines(db: sqlite3.Connection) -> None:
    """Format 1 did not keep the lines of --check. Note each `Verdict.line` that may have made one of its checks."""
    query = "SELECT row, doc, col, answer, quote FROM checks JOIN rows ON rows.id = row ORDER BY checks.id"
    for row, doc, column, answer, quote in db.execute(query).fetchall():
        names = [doc, *(doc[slash.end() :] for slash in re.finditer(r"[/\\]", doc))]
        readings = [None, answer] if re.fullmatch(r"[-\d.]+", answer or "") else [None]  # a JSON number means itself
        lines = [(name_for(name, column, answer, quote, means), row) for name in names for means in readings]
        db.executemany("REPLACE INTO applied VALUES (?, ?)", lines)


def drop_misread_numbers(db: sqlite3.Connection) -> None:
    """A proposed number that its passage does not hold, as numbers are read now, is filled again."""
    query = """SELECT row, col, answer, json_extract(about, '$.language') FROM answers JOIN rows ON rows.id = row
        WHERE json_extract(answer, '$.value.number') IS NOT NULL AND json_extract(answer, '$.kind') != 'computed'"""
    for row, column, stored, language in db.execute(query).fetchall():
        value, hits = (answer := json.loads(stored))["value"], answer["hits"]
        held = {(found.value, bool(found.unit)) for hit in hits for found in quantities.find(hit["text"], language)}
        if (Decimal(value["number"]), "unit" in value) not in held:
            for table in ("cells", "answers"):
                db.execute(f"DELETE FROM {table} WHERE row = ? AND col = ?", [row, column])


def _earlier(text: str, column: Column, language: str, value: Value | None) -> str | None:
    """How format 1's release read it, if not as `value`."""
    if column.type == "date" and language == UNKNOWN and not value and re.fullmatch(r"[\d/-]+", text):
        return next((date.text for date in values.dates(text, language, day_first=True)), None)
    if column.type != "number":
        return None
    if text.startswith("(") and value:
        return "text"
    comma = language == "es" or bool(quantities.decimal_comma("", language))
    parts = _NUMBER.fullmatch(text)
    read = parts and quantities.parse(parts["digits"] + (parts["scale"] or "") * (not comma), "en", comma)
    if not parts or not read:
        return None
    number = -read.value if parts["minus"] else read.value
    same = value and Decimal(value["number"]) == number and not (parts["minus"] and parts["currency"])
    return None if same else f"{number:f}"
