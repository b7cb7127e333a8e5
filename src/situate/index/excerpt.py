"""One document as an index of its own, for a machine that has neither the index nor the file."""

import sqlite3
from contextlib import closing

from situate.index import schema
from situate.index.snapshot import Snapshot

# With no roots, files or home, no file is looked for.
_ROWS = {
    "settings": "name != 'home' AND :id",
    "documents": "id = :id",
    "texts": "document = :id",
    "passages": "document = :id",
    "postings": """document = :id
        AND term IN (SELECT value FROM json_each((SELECT terms FROM texts WHERE document = :id)))""",
    "vectors": "key IN (SELECT key FROM passages WHERE document = :id)",
    "bookmarks": "(path, doc) IN (SELECT path, doc FROM documents WHERE id = :id)",
}


def excerpt(index: Snapshot, id: int) -> bytes:
    """The bytes of that index's file."""
    with closing(sqlite3.connect(":memory:")) as db:
        schema.migrate(db)
        for table, condition in _ROWS.items():
            if rows := index._db.execute(f"SELECT * FROM {table} WHERE {condition}", {"id": id}).fetchall():
                db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
        db.commit()
        return db.serialize()
