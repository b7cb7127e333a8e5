"""The review file's format. Migrations are numbered by their place in the list, and are only ever appended.

Nothing that a person gave is deleted: a row or a column is only marked as removed, and a check as undone.
"""

import sqlite3
from collections.abc import Callable

from situate.review.upgrade import drop_misread_numbers, note_old_lines, read_old_checks

APPLICATION_ID = 0x53495452  # "SITR"

MIGRATIONS: list[list[str | Callable[[sqlite3.Connection], None]]] = [
    [
        """CREATE TABLE review (
            version INTEGER NOT NULL,  -- counts all changes
            edited INTEGER NOT NULL,   -- the version of the last change other than a filled cell
            laid_out INTEGER NOT NULL  -- the version of the last change to the rows or the columns
        )""",
        "INSERT INTO review VALUES (0, 0, 0)",
        """CREATE TABLE columns (
            id TEXT NOT NULL UNIQUE,
            place INTEGER PRIMARY KEY,
            text TEXT NOT NULL,
            type TEXT NOT NULL,
            choices TEXT NOT NULL,  -- JSON
            removed INTEGER NOT NULL DEFAULT 0
        )""",
        """CREATE TABLE rows (
            id INTEGER PRIMARY KEY,
            doc TEXT NOT NULL,
            path TEXT,       -- null for a text added from memory
            relative TEXT,   -- the path from the review's folder, which holds when both are moved
            stamp TEXT,      -- the file's size and times when its checksum was taken
            checksum TEXT,   -- SHA-256 of its bytes, by which it is found under another name
            digest TEXT NOT NULL,  -- of its title and text; empty if it has no text
            bookmark TEXT,
            about TEXT NOT NULL,   -- JSON: title, authors, year, doi, language and characters, as the index has them
            cited TEXT NOT NULL,   -- JSON: those of them that a bibliography gave
            missing INTEGER NOT NULL DEFAULT 0,
            removed INTEGER NOT NULL DEFAULT 0
        )""",
        """CREATE TABLE cells (  -- what the program proposes, short of its quotes, so that all can be read at once
            row INTEGER NOT NULL,
            col TEXT NOT NULL,
            version INTEGER NOT NULL,  -- of its last change, or its checks'
            basis TEXT,                -- names the text, the question and the examples that it came from
            status TEXT,
            text TEXT,
            doubt REAL,
            previous TEXT,             -- what it showed before it was redone, if that differs
            PRIMARY KEY (row, col)
        ) WITHOUT ROWID""",
        """CREATE TABLE answers (
            row INTEGER NOT NULL,
            col TEXT NOT NULL,
            digest TEXT NOT NULL,  -- of the text that its offsets count in
            answer TEXT NOT NULL,  -- JSON
            PRIMARY KEY (row, col)
        )""",
        """CREATE TABLE checks (  -- a cell's latest that is not undone stands
            id INTEGER PRIMARY KEY,
            row INTEGER NOT NULL,
            col TEXT NOT NULL,
            answer TEXT,             -- as given; null says "not reported"
            quote TEXT,              -- as given
            digest TEXT NOT NULL,    -- of the text that was checked
            question TEXT NOT NULL,  -- as the column then had it
            time TEXT NOT NULL,      -- ISO 8601, in UTC
            undone TEXT,             -- the time of that
            hits TEXT NOT NULL       -- JSON: the evidence, with its place
        )""",
        "CREATE INDEX checks_by_cell ON checks (row, col)",
    ],
    [  # records.py says what the new fields of a row and of a check mean
        "ALTER TABLE rows ADD COLUMN edition TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE rows ADD COLUMN sketch TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE rows ADD COLUMN readable INTEGER NOT NULL DEFAULT 0",
        "UPDATE rows SET edition = digest",
        "ALTER TABLE columns ADD COLUMN given TEXT",  # names the column as a command last gave it
        "ALTER TABLE answers ADD COLUMN maker TEXT NOT NULL DEFAULT 'situate 0.1.0'",  # the release and the models
        "UPDATE cells SET previous = NULL WHERE row IN (SELECT id FROM rows WHERE bookmark IS NOT NULL)",
        *(
            f"ALTER TABLE checks ADD COLUMN {name} TEXT"
            for name in ("value", "type", "edition", "author", "uid", "colleague", "earlier")
        ),
        "ALTER TABLE checks ADD COLUMN accepted INTEGER",
        """UPDATE checks SET edition = digest, accepted =
            (SELECT text = coalesce(checks.answer, '') FROM cells WHERE row = checks.row AND col = checks.col)""",
        read_old_checks,
        drop_misread_numbers,
        """CREATE TABLE applied (  -- the lines of --check, which a repeated command passes over
            line TEXT PRIMARY KEY,
            row INTEGER NOT NULL
        ) WITHOUT ROWID""",
        note_old_lines,
    ],
    ["ALTER TABLE checks ADD COLUMN readable INTEGER"],
]
VERSION = len(MIGRATIONS)


def migrate(db: sqlite3.Connection) -> None:
    """Bring an empty or older review to VERSION, within the caller's transaction."""
    done = db.execute("PRAGMA user_version").fetchone()[0]
    for migration in MIGRATIONS[done:]:
        for step in migration:
            db.execute(step) if isinstance(step, str) else step(db)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {VERSION}")
