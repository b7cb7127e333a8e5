"""Photographs and scans, through OCR. Each frame of a TIFF is a page."""

import warnings
from typing import Any

import numpy as np

from situate.errors import UnreadableError
from situate.formats.builder import Builder
from situate.formats.pdf import entry, ocr
from situate.formats.pdf.paragraphs import lay_out
from situate.formats.pdf.parts import PageText
from situate.formats.pdf.reader import write_pages
from situate.formats.source import SourceFile
from situate.records import Document

_PIXELS = 2000  # on the longer side; rapidocr shrinks anything larger
_SCALE = 2.5  # pixels to a point, as in a page of that size
_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF")  # Pillow would hand some others to another program


def read(source: SourceFile) -> Document:
    if not entry.has_ocr():
        raise UnreadableError("it is a picture, which needs OCR: install situate with its `ocr` extra, and index again")
    from PIL import Image

    builder, pages = Builder(), []
    with warnings.catch_warnings(action="ignore"), Image.open(source.path, formats=_FORMATS) as image:
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        source.check_pages(count)
        for number in range(1, count + 1):
            image.seek(number - 1)
            source.check_unpacked(4 * image.width * image.height)
            scanned = ocr.recognise(_pixels(image), _SCALE)
            if not scanned.legible:
                builder.gap("OCR could not read all of it: check the picture, or take it again", number)
            pages.append(lay_out(PageText(number, scanned.height, scanned.spans, [])))
            source.tick()
    if not any(pages):
        raise UnreadableError("OCR found no text in it: check the picture, or take it again")
    write_pages(pages, builder)
    return builder.document()


def _pixels(image: Any) -> Any:
    """As a viewer shows it: turned as the camera was held, and on white where it is transparent."""
    from PIL import Image, ImageOps

    shown = ImageOps.exif_transpose(image)
    if shown.mode.startswith("I"):  # 16 bits of grey, which `convert` would cut off at 255
        shown = Image.fromarray((np.asarray(shown) >> 8).astype(np.uint8))
    shown = shown.convert("RGBA")

    shown.thumbnail((_PIXELS, _PIXELS))
    paper = Image.new("RGB", tuple(max(side, max(shown.size) // 8, 64) for side in shown.size), "white")  # type: ignore[arg-type]
    paper.paste(shown, mask=shown)
    return np.asarray(paper)[:, :, ::-1].copy()
