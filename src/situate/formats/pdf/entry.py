"""The way in. The indexer asks for the version on every run, so the reader is imported only for a file to read."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from situate.limits import Limits
from situate.records import Document


def has_ocr() -> bool:
    return find_spec("rapidocr") is not None


def version() -> str:
    """Changes when OCR is installed, so that the next run of `index` reads the scans."""
    return "5+ocr" if has_ocr() else "5"


def read(path: Path, limits: Limits, tick: Callable[[], None] = lambda: None) -> Document:
    """Reads a PDF, and calls `tick` after each page."""
    from situate.formats.pdf.reader import read_pdf

    return read_pdf(path, limits, tick, has_ocr())
