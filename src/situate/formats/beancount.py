"""A ledger as text. Its lines are entries, never headings."""

from collections.abc import Callable
from pathlib import Path

from situate.formats.text import decode
from situate.limits import Limits
from situate.records import Document


def read(path: Path, limits: Limits, tick: Callable[[], None]) -> Document:
    return Document(decode(path.read_bytes()))
