"""PDF to Document: glyphs, spans, columns, paragraphs and tables, then the structure of the whole."""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

import pypdfium2 as pdfium

from situate.errors import UnreadableError
from situate.formats.builder import Builder
from situate.formats.pdf import entry, flow, ocr
from situate.formats.pdf.file import opened
from situate.formats.pdf.front import read_front
from situate.formats.pdf.headings import body_size, mark_bare_references, mark_headings, read_outline
from situate.formats.pdf.margins import without_margins
from situate.formats.pdf.paragraphs import lay_out
from situate.formats.pdf.parts import Sheet
from situate.formats.pdf.spans import read_sheet
from situate.limits import Limits
from situate.records import Document

_FEW_LOST = "map to nothing, and stand as \ufffd: check the page"
_INSTALL = "install situate with its `ocr` extra, and index again"
_GARBLED = 0.3  # the share of lost characters past which a page is read as an image


def read_pdf(path: Path, limits: Limits, tick: Callable[[], None]) -> Document:
    builder = Builder()
    with opened(path) as pdf:
        if len(pdf) > limits.pages:
            raise UnreadableError(limits.refusal("pages", f"it has {len(pdf):,} pages"))
        sheets = _sheets(pdf, builder, tick)
        first = next(sheets)
        pages = [lay_out(sheet) for sheet in without_margins(chain([first], sheets))]
        outline, fields = list(read_outline(pdf)), _fields(pdf)
    size = body_size(pages)
    margins = "\n".join(span.text for span in first.spans if not 0.1 < span.baseline / first.height < 0.9)
    front = read_front(fields, pages[0], margins, size)
    unprinted = mark_headings(pages, outline, size)
    mark_bare_references(pages)
    flow.link_paragraphs(pages)
    flow.write(pages, unprinted, builder)
    return builder.document(*front)


def _sheets(pdf: pdfium.PdfDocument, builder: Builder, tick: Callable[[], None]) -> Iterator[Sheet]:
    for number in range(1, len(pdf) + 1):
        try:
            page = pdf[number - 1]
            sheet, fault = _read_page(page, number)
            page.close()
        except pdfium.PdfiumError:
            sheet, fault = Sheet(number, 1, [], []), "the page is damaged: download or export the file again"
        if fault:
            builder.gap(fault, number, partial=fault.endswith(_FEW_LOST))
        tick()
        yield sheet


def _read_page(page: pdfium.PdfPage, number: int) -> tuple[Sheet, str | None]:
    """A page's text, and the reason if some of it could not be read."""
    sheet = read_sheet(page, number)
    text = "".join(span.text for span in chain(sheet.spans, *sheet.sideways))
    lost = text.count("\ufffd")
    if lost:
        sheet.spans = [span for span in sheet.spans if span.text.strip("\ufffd ")]
    if lost > max(_GARBLED * len(text), 20):
        cause = "damaged text: its fonts do not say which characters they draw"
    elif ocr.is_scan(page, sheet):
        cause = "a scan with no text layer"
    elif lost:
        return sheet, f"damaged text: {lost:,} of its characters {_FEW_LOST}"
    else:
        return sheet, None
    if not entry.has_ocr():
        return sheet, f"{cause}: {_INSTALL}"
    try:
        scanned, legible = ocr.recognise(page, number)
    except UnreadableError as error:
        return sheet, f"{cause}, and {error}"
    if not legible or (lost and not scanned.spans):
        return scanned, f"{cause}, and OCR could not read all of it: check the page, or scan it again"
    return scanned if scanned.spans else sheet, None


def _fields(pdf: pdfium.PdfDocument) -> dict[str, str]:
    fields = {}
    for name in ("Title", "Author", "Subject", "Keywords", "CreationDate"):
        try:
            fields[name] = pdf.get_metadata_value(name)
        except UnicodeDecodeError:
            continue
    return fields
