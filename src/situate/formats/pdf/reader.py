"""PDF to Document: glyphs, spans, columns, paragraphs and tables, then the structure of the whole."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from situate.errors import UnreadableError
from situate.formats.builder import Builder
from situate.formats.pdf import entry, flow, ocr
from situate.formats.pdf.annotations import form_of, read_annotations
from situate.formats.pdf.drawing import Drawing, read_drawing
from situate.formats.pdf.fields import annotate
from situate.formats.pdf.file import opened, string_of
from situate.formats.pdf.front import read_front
from situate.formats.pdf.headings import OutlineEntry, body_size, mark_bare_references, mark_headings, read_outline
from situate.formats.pdf.labels import page_labels
from situate.formats.pdf.margins import without_margins
from situate.formats.pdf.paragraphs import lay_out
from situate.formats.pdf.parts import Block, Inset, PageText
from situate.formats.pdf.pictures import is_scan, pictures_of_text, rendered
from situate.formats.pdf.spans import read_sheet
from situate.formats.source import SourceFile
from situate.records import Document

_FEW_LOST = "map to nothing, and stand as \ufffd: check the page"
_INSTALL = "install situate with its `ocr` extra, and index again"
_ILLEGIBLE = "OCR could not read all of it: check the page, or scan it again"
_XFA = "it is an XFA form, whose pages only Adobe's reader draws: print it to PDF from there"
_FIELDS = ("Title", "Author", "Subject", "Keywords", "CreationDate")
_GARBLED = 0.3  # the share of lost characters past which a page is read as an image


def read(source: SourceFile) -> Document:
    builder = Builder()
    pages, printed = [], []
    with opened(source.path) as pdf, form_of(pdf) as form:
        source.check_pages(len(pdf))
        if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
            builder.gap(_XFA)
        sheets = _sheets(pdf, form, builder, source.tick)
        opening = list(islice(sheets, 2))
        for sheet in without_margins(chain(opening, sheets)):
            pages.append(lay_out(sheet))
            printed.append(sheet.printed)
        outline, labels = list(read_outline(pdf)), page_labels(pdf, printed)
        fields = {name: string_of(raw.FPDF_GetMetaText, pdf, name.encode()) for name in _FIELDS}
    margins = ["\n".join(s.text for s in sheet.spans if not 0.1 < s.baseline / sheet.height < 0.9) for sheet in opening]
    front = read_front(fields, pages[:2], margins, body_size(pages))
    write_pages(pages, builder, outline)
    document = builder.document(*front)
    labelled = (replace(page, label=label) for page, label in zip(document.pages, labels, strict=True))
    return replace(document, pages=tuple(labelled))


def write_pages(pages: list[list[Block]], builder: Builder, outline: Sequence[OutlineEntry] = ()) -> None:
    unprinted = mark_headings(pages, list(outline), body_size(pages))
    mark_bare_references(pages)
    flow.link_paragraphs(pages)
    flow.write(pages, unprinted, builder)


def _sheets(pdf: pdfium.PdfDocument, form: Any, builder: Builder, tick: Callable[[], None]) -> Iterator[PageText]:
    for number in range(1, len(pdf) + 1):
        try:
            page = pdf[number - 1]
            drawing, annotations = read_drawing(page), read_annotations(page, form)
            sheet = read_sheet(page, number, drawing, annotations)
            fault = _complete(sheet, page, drawing, tick)
            annotate(sheet, annotations)
            page.close()
        except pdfium.PdfiumError:
            sheet, fault = PageText(number, 1, [], []), "the page is damaged: download or export the file again"
        if fault:
            builder.gap(fault, number, partial=fault.endswith(_FEW_LOST))
        tick()
        yield sheet


def _complete(sheet: PageText, page: pdfium.PdfPage, drawing: Drawing, tick: Callable[[], None]) -> str | None:
    """Reads by OCR what the page shows but does not hold as text. Returns the reason if some of it is still unread."""
    text = "".join(span.text for span in chain(sheet.spans, *sheet.sideways))
    if lost := text.count("\ufffd"):
        sheet.spans = [span for span in sheet.spans if span.text.strip("\ufffd ")]
    pictures = []
    if lost > max(_GARBLED * len(text), 20):
        cause = "damaged text: its fonts do not say which characters they draw"
    elif is_scan(page, sheet, drawing):
        cause = "a scan with no text layer"
    elif pictures := list(pictures_of_text(page, sheet, drawing)):
        cause = "a picture of text"
    else:
        return f"damaged text: {lost:,} of its characters {_FEW_LOST}" if lost else None
    if not entry.has_ocr():
        return f"{cause}: {_INSTALL}"
    legible = True
    try:
        for box, image, scale in pictures:
            scanned = ocr.recognise(image, scale)
            sheet.insets.append(Inset(box, scanned.spans))
            legible &= scanned.legible
            tick()
        if not pictures:
            scanned = ocr.recognise(*rendered(page))
            legible = scanned.legible and bool(scanned.spans or not lost)
            if scanned.spans or not legible:
                sheet.spans, sheet.sideways, sheet.height = scanned.spans, [], scanned.height
                sheet.turn, sheet.mirrored = (page.get_rotation() // 90 - scanned.turns) % 4, False
    except UnreadableError as error:
        return f"{cause}, and {error}"
    return None if legible else f"{cause}, and {_ILLEGIBLE}"
