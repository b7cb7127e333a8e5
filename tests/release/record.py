"""Record what a release stores. Each index here is from the commit in its name, and is never recorded again.

PYTHONPATH=RELEASE/src python tests/release/record.py NEW_FOLDER COMMIT
"""

import shutil
import sqlite3
import sys
from pathlib import Path

from situate import Library

HERE = Path(__file__).parent


def record(home, commit):
    shutil.copytree(HERE / "files", home / "files")
    (home / "files/away.txt").write_text("The boat left the quay at six. It sank off the point.")
    library = Library(home / "index.sqlite")
    library.index(home / "files", exclude=["drafts"], images=True)
    library.add(
        "memo", "The dose is 9 mg, and is given at night.", {"ward": 2, "tags": ["night", "é"], "title": "Dose"}
    )
    library.bookmark("story.html", f"char:{library.show('story.html').text.index('done it.') + 7}")
    library.bookmark("report.md", 'section:"Ferry line"')
    library.bookmark("away.txt", "char:29")
    (home / "files/away.txt").unlink()
    library.index()
    db = sqlite3.connect(library.file)
    pragmas = [f"PRAGMA {n} = {db.execute(f'PRAGMA {n}').fetchone()[0]};" for n in ("application_id", "user_version")]
    (HERE / f"index-{commit}.sql").write_text("\n".join([*pragmas, *db.iterdump(), ""]), "utf-8")


if __name__ == "__main__":
    record(Path(sys.argv[1]), sys.argv[2])
