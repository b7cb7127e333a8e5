"""Plain text, kept as it is written."""

from situate.formats.headings import plain_sections
from situate.formats.source import SourceFile
from situate.records import Document


def read(source: SourceFile) -> Document:
    text = source.text()
    return Document(text, sections=plain_sections(text, source.tick))
