"""A ledger as text. Its lines are entries, never headings."""

import re
from collections.abc import Callable
from pathlib import Path

from situate.formats.text import decode
from situate.limits import Limits
from situate.records import Document


def read(path: Path, limits: Limits, tick: Callable[[], None]) -> Document:
    return Document(text_of(path.read_bytes()))


def text_of(content: bytes) -> str:
    """Beancount ends no line at a lone carriage return."""
    return decode(re.sub(rb"\r(?![\n\0])", b" ", content))
