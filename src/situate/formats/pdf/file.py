"""Opens a PDF. Pdfium is not thread-safe, even across documents, so one lock covers all use of it."""

import ctypes
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from situate.errors import UnreadableError
from situate.formats.builder import one_line
from situate.formats.source import LOCKED

_LOCK = threading.RLock()
_TAIL_BYTES = 2**16
_DAMAGED = "it is damaged, cut short or not a PDF: download or export it again"
_REFUSALS = {
    raw.FPDF_ERR_PASSWORD: LOCKED,
    raw.FPDF_ERR_SECURITY: "it is locked by DRM or a certificate: save a copy without the protection",
}


@contextmanager
def opened(path: Path) -> Iterator[pdfium.PdfDocument]:
    with _LOCK, path.open("rb") as stream:
        if _is_cut_short(stream):
            raise UnreadableError(_DAMAGED)
        try:
            pdf = pdfium.PdfDocument(stream)
        except pdfium.PdfiumError as error:
            raise UnreadableError(_REFUSALS.get(error.err_code, _DAMAGED)) from None
        try:
            yield pdf
        finally:
            pdf.close()


def string_of(function: Callable[..., int], *arguments: Any) -> str:
    """What one of pdfium's functions writes as UTF-16. Pypdfium2's own wrappers raise on a half character."""
    size = function(*arguments, None, 0)
    units = (ctypes.c_ushort * (size // 2))()
    function(*arguments, units, size)
    return one_line(bytes(units)[:-2].decode("utf-16-le", "replace"))


def _is_cut_short(stream: BinaryIO) -> bool:
    """Pdfium would open what is left in silence, and that may be an earlier revision of the text."""
    stream.seek(max(stream.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
    _, end, after = stream.read().rpartition(b"startxref")
    return not end or b" 0 obj" in after
