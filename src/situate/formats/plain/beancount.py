"""A ledger as text. Its lines are entries, never headings."""

import re

from situate.formats.source import SourceFile
from situate.formats.text import decode
from situate.records import Document


def read(source: SourceFile) -> Document:
    return Document(text_of(source.path.read_bytes()))


def text_of(content: bytes) -> str:
    """Beancount ends no line at a lone carriage return."""
    return decode(re.sub(rb"\r(?![\n\0])", b" ", content))
