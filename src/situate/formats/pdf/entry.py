"""What the indexer asks on every run, and so must learn without loading the reader."""

from importlib.util import find_spec


def has_ocr() -> bool:
    return find_spec("rapidocr") is not None


def version() -> str:
    """Changes when OCR is installed, so that the next run of `index` reads the scans."""
    return "5+ocr" if has_ocr() else "5"
