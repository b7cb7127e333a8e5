"""What was added to a page after it was set: the values of form fields, comments, and marks that strike or cover."""

import html
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from situate.formats.builder import one_line
from situate.formats.pdf.file import string_of
from situate.formats.pdf.parts import Box

TICKED, UNTICKED = "☒", "☐"
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_SILENT = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)  # a pop-up repeats its parent
_PASSWORD = 1 << 13


class FormField(NamedTuple):
    box: Box
    value: str  # empty if it is not filled in
    name: str = ""  # as a tooltip gives it


class Comment(NamedTuple):
    box: Box
    text: str
    typed: bool  # on the page itself, as people fill in a form that has no fields


@dataclass
class Annotations:
    fields: list[FormField] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    struck: list[Box] = field(default_factory=list)
    lines: list[Box] = field(default_factory=list)  # drawn by hand, perhaps through words
    covers: list[Box] = field(default_factory=list)


@contextmanager
def form_of(pdf: pdfium.PdfDocument) -> Iterator[Any]:
    """Pdfium's handle on the fields. `init_forms` gives none for pages that were merged into a file with no form."""
    settings = raw.FPDF_FORMFILLINFO(version=2)
    form = raw.FPDFDOC_InitFormFillEnvironment(pdf, settings)
    try:
        yield form
    finally:
        raw.FPDFDOC_ExitFormFillEnvironment(form)


def read_annotations(page: pdfium.PdfPage, form: Any) -> Annotations:
    found, loaded = Annotations(), False
    for at in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, rect = raw.FPDFPage_GetAnnot(page, at), raw.FS_RECTF()
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        shown = not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN and raw.FPDFAnnot_GetRect(annotation, rect)
        box = _around([rect.left, rect.right], [rect.top, rect.bottom])
        if shown and kind == raw.FPDF_ANNOT_WIDGET:
            if not loaded:
                raw.FORM_OnAfterLoadPage(page, form)
                loaded = True
            if box[0] < box[2] and (value := _value(form, annotation)) is not None:
                name = string_of(raw.FPDFAnnot_GetFormFieldAlternateName, form, annotation)
                found.fields.append(FormField(box, value, name))
        elif shown and kind not in _SILENT:
            _add_mark(annotation, kind, box, found)
        raw.FPDFPage_CloseAnnot(annotation)
    if loaded:
        raw.FORM_OnBeforeClosePage(page, form)
    return found


def _add_mark(annotation: Any, kind: int, box: Box, found: Annotations) -> None:
    if kind == raw.FPDF_ANNOT_STRIKEOUT:
        found.struck += _quadrilaterals(annotation) or [box]
    elif kind == raw.FPDF_ANNOT_SQUARE and raw.FPDFAnnot_HasKey(annotation, b"IC"):
        found.covers.append(box)
    elif kind == raw.FPDF_ANNOT_LINE:
        start, end = raw.FS_POINTF(), raw.FS_POINTF()
        if raw.FPDFAnnot_GetLine(annotation, start, end):
            found.lines.append(_around([start.x, end.x], [start.y, end.y]))
    plain, rich = (string_of(raw.FPDFAnnot_GetStringValue, annotation, key) for key in (b"Contents", b"RC"))
    if text := plain or one_line(html.unescape(re.sub("<[^<>]*>", "", rich.replace("</p>", " ")))):
        found.comments.append(Comment(box, text, kind == raw.FPDF_ANNOT_FREETEXT))


def _value(form: Any, widget: Any) -> str | None:
    """None for what holds no value to read: a button, a signature or a password."""
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        return TICKED if raw.FPDFAnnot_IsChecked(form, widget) else UNTICKED
    if kind in (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):  # the value is a code for the label shown
        options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
        chosen = [at for at in options if raw.FPDFAnnot_IsOptionSelected(form, widget, at)]
        if chosen:
            return ", ".join(string_of(raw.FPDFAnnot_GetOptionLabel, form, widget, at) for at in chosen)
    elif kind != raw.FPDF_FORMFIELD_TEXTFIELD or raw.FPDFAnnot_GetFormFieldFlags(form, widget) & _PASSWORD:
        return None
    return string_of(raw.FPDFAnnot_GetFormFieldValue, form, widget)


def _quadrilaterals(annotation: Any) -> list[Box]:
    boxes, quad = [], raw.FS_QUADPOINTSF()
    for at in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        if raw.FPDFAnnot_GetAttachmentPoints(annotation, at, quad):
            boxes.append(_around([quad.x1, quad.x2, quad.x3, quad.x4], [quad.y1, quad.y2, quad.y3, quad.y4]))
    return boxes


def _around(xs: list[float], ys: list[float]) -> Box:
    return min(xs), min(ys), max(xs), max(ys)
