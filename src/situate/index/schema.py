"""The index's format. Migrations are numbered by their place in the list, and are only ever appended."""

import sqlite3

APPLICATION_ID = 0x53495455  # "SITU"

MIGRATIONS = [
    """
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;  -- values are JSON
    CREATE TABLE roots (
        path TEXT PRIMARY KEY,
        exclude TEXT NOT NULL,  -- JSON: globs
        identity TEXT NOT NULL  -- device and inode, which tell an emptied folder from a bare mount point
    ) WITHOUT ROWID;
    CREATE TABLE files (
        path TEXT PRIMARY KEY,
        stamp TEXT NOT NULL,        -- size and times when it was read; only the size while it is read in part
        parser TEXT NOT NULL,       -- its parser's version; empty if it is to be read again
        documents INTEGER NOT NULL,
        skipped TEXT,               -- JSON: the reasons for what was left out
        fault TEXT,                 -- if nothing could be read: "unreadable", or "stopped" at a limit
        limits TEXT,                -- those in force at the fault
        checksum BLOB               -- of its suffix and bytes, if all its documents are stored
    ) WITHOUT ROWID;
    CREATE INDEX files_by_checksum ON files (checksum);
    CREATE TABLE documents (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        doc TEXT NOT NULL,
        path TEXT NOT NULL,    -- empty for a text added from memory
        type TEXT NOT NULL,
        title TEXT NOT NULL,
        about TEXT NOT NULL,   -- JSON: authors, year, doi, gaps, metadata
        language TEXT NOT NULL,
        characters INTEGER NOT NULL,
        passages INTEGER NOT NULL,
        digest BLOB NOT NULL,  -- of title and text: equal in copies
        layout TEXT NOT NULL,  -- what cut its passages and windows
        embedded TEXT NOT NULL,  -- the encoder for which every passage has a vector, or empty
        UNIQUE (path, doc)
    );
    CREATE INDEX documents_by_digest ON documents (digest);
    CREATE INDEX documents_by_layout ON documents (layout, path);
    CREATE INDEX documents_by_encoder ON documents (embedded, path) WHERE passages > 0;
    CREATE TABLE texts (
        document INTEGER PRIMARY KEY,
        structure TEXT NOT NULL,  -- JSON: pages and sections
        terms TEXT NOT NULL,      -- JSON: the terms under which it has postings
        text TEXT NOT NULL
    );
    CREATE TABLE passages (
        document INTEGER NOT NULL,
        number INTEGER NOT NULL,
        key BLOB NOT NULL,  -- the hash of its window
        terms INTEGER NOT NULL,
        is_reference INTEGER NOT NULL,
        start INTEGER NOT NULL,
        line INTEGER NOT NULL,
        page INTEGER,
        section TEXT,
        header TEXT,
        text TEXT NOT NULL,
        PRIMARY KEY (document, number)
    );
    CREATE INDEX passages_by_key ON passages (key);
    CREATE TABLE postings (
        term TEXT NOT NULL,
        document INTEGER NOT NULL,
        counts BLOB NOT NULL,  -- pairs of little-endian uint32: a passage's number, and the term's count in it
        PRIMARY KEY (term, document)
    ) WITHOUT ROWID;
    CREATE TABLE vectors (
        key BLOB NOT NULL,
        encoder TEXT NOT NULL,
        spare_since INTEGER,   -- when a file that used it vanished; 0 if it is to go at once, unless it is in use
        vector BLOB NOT NULL,  -- little-endian float16
        PRIMARY KEY (key, encoder)
    );
    CREATE INDEX spare_vectors ON vectors (spare_since) WHERE spare_since IS NOT NULL;
    CREATE TABLE document_vectors (
        digest BLOB NOT NULL,
        encoder TEXT NOT NULL,
        vectors BLOB NOT NULL,  -- little-endian float16, a row for each long section
        PRIMARY KEY (digest, encoder)
    );
    CREATE TABLE bookmarks (
        path TEXT NOT NULL,
        doc TEXT NOT NULL,
        digest BLOB NOT NULL,  -- of the text that it was last in: it follows that text to another name
        place TEXT NOT NULL,
        PRIMARY KEY (path, doc)
    );
    CREATE INDEX bookmarks_by_digest ON bookmarks (digest)
    """,
    """
    ALTER TABLE roots ADD COLUMN images INTEGER NOT NULL DEFAULT 0;
    UPDATE roots SET images = json_extract(exclude, '$.images'), exclude = json_extract(exclude, '$.globs')
        WHERE json_type(exclude) = 'object';
    -- JSON: hashes of the words around the place that was set, which find it again in a changed text
    ALTER TABLE bookmarks ADD COLUMN trail TEXT;
    UPDATE bookmarks SET trail = (SELECT json_remove(value, '$[0]', '$[0]') FROM settings
        WHERE name = 'trail ' || hex(digest) AND json_extract(value, '$[2]') = place);
    DELETE FROM settings WHERE name GLOB 'trail *'
    """,
]
VERSION = len(MIGRATIONS)
SMALL = ("settings", "roots", "bookmarks")  # the only tables that a migration after the first may change


def migrate(db: sqlite3.Connection) -> None:
    """Bring an empty or older index to VERSION, in one transaction."""
    done = db.execute("PRAGMA user_version").fetchone()[0]
    steps = ";".join(MIGRATIONS[done:])
    db.executescript(
        f"BEGIN IMMEDIATE; {steps}; PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION}; COMMIT"
    )


def pretend(db: sqlite3.Connection, version: int) -> None:
    """Show an older index at VERSION to this connection alone, so that a reader writes nothing."""
    shadow(db)
    for statement in ";\n".join(MIGRATIONS[version:]).split(";\n"):
        db.execute(statement)


def shadow(db: sqlite3.Connection) -> None:
    """Put copies of the small tables in their place, which this connection may change even in a read-only file."""
    for table in SMALL:
        db.execute(f"CREATE TEMP TABLE IF NOT EXISTS {table} AS SELECT * FROM main.{table}")
