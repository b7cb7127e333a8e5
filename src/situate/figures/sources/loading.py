"""Book a ledger in a process of its own, and keep the rows of one that is slow to book."""

import hashlib
import json
import os
import pickle
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from situate import private
from situate.errors import SituateError
from situate.figures.refusal import Refusal
from situate.figures.sources import booking
from situate.figures.sources.includes import INCLUDE, LedgerFiles
from situate.limits import Limits

LARGE = 2**20  # bytes, which take about a second to book
KEPT = 8  # ledgers on disk


def load(sources: LedgerFiles) -> dict[str, Any]:
    if sources.missing:
        raise Refusal("unreadable", f"no total can be trusted: {sources.missing[0]}")
    files = {str(path): content for path, content in sources.files.items()}
    rows = json.loads(_cached(files) if sum(map(len, files.values())) > LARGE else _booked(files))
    if "fault" in rows:
        raise Refusal("unreadable", rows["fault"])
    if rows["includes"] != sum(len(INCLUDE.findall(b"\n" + content)) for content in files.values()):
        raise Refusal("unreadable", f"{sources.root} has an include that is not on a plain line of its own: mend it")
    return rows


def _version() -> str:
    try:
        return metadata.version("beancount")
    except metadata.PackageNotFoundError:
        raise SituateError("ledgers need Beancount: install situate with its `ledger` extra") from None


def _booked(files: dict[str, bytes]) -> bytes:
    limits, root, _ = Limits.from_environment(), next(iter(files)), _version()
    request = pickle.dumps((list(map(os.fspath, sys.path)), files))
    try:
        command = [sys.executable, "-P", booking.__file__]
        done = subprocess.run(command, input=request, capture_output=True, timeout=limits.parse_seconds, check=False)
    except subprocess.TimeoutExpired:
        raise Refusal("unreadable", limits.refusal("parse_seconds", f"Beancount is still busy with {root}")) from None
    if not done.returncode:
        return done.stdout
    for file, content in files.items():
        if zero := re.search(rb'(?m)^[^;"\n]*[\d)] */[ (]*0*\.?0+(?![\d./])', content):
            line = content.count(b"\n", 0, zero.start()) + 1
            raise Refusal(
                "unreadable", f"{file}:{line}: an amount divides by zero, which Beancount cannot read: mend it"
            )
    cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:200] or "it crashed"
    raise Refusal("unreadable", f"Beancount cannot read {root} ({cause}): check it with bean-check")


def _cached(files: dict[str, bytes]) -> bytes:
    """One file for each ledger, readable by its owner alone. It opens with the digest of all that made it."""
    folder = private.ledger_cache()
    file = folder / hashlib.sha256(os.fsencode(next(iter(files)))).hexdigest()[:32]
    digest = hashlib.sha256(pickle.dumps((_version(), Path(booking.__file__).read_bytes(), files), 5)).digest()
    with suppress(OSError):
        if (kept := file.read_bytes()).startswith(digest) and kept.endswith(b"}"):
            return kept[len(digest) :]
    rows = _booked(files)
    with suppress(OSError):
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as new:
            new.write(digest + rows)
        Path(new.name).replace(file)
        for old in sorted(folder.iterdir(), key=lambda own: own.stat().st_mtime)[:-KEPT]:
            old.unlink()
    return rows
