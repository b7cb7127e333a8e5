"""The numbers that a document's pages bear, which need not be their places in the file."""

from collections.abc import Sequence

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from situate.formats.pdf.file import string_of
from situate.text.roman import ROMAN

_REACH = 4  # pages to each side
_LONGEST = 40
_FRONT_PAGES = {numeral: number for numeral, number in ROMAN.items() if number < 40}


def page_labels(pdf: pdfium.PdfDocument, printed: Sequence[Sequence[str]]) -> list[str | None]:
    """The labels that the file states, unless they only count from 1; else those in the margins, from `printed`."""
    given = (string_of(raw.FPDF_GetPageLabel, pdf, at) for at in range(len(printed)))
    stated = [label if 0 < len(label) <= _LONGEST else None for label in given]
    if any(label not in (None, str(number)) for number, label in enumerate(stated, 1)):
        return stated
    found = _in_sequence(printed)
    return found if any(found) else stated


def _in_sequence(printed: Sequence[Sequence[str]]) -> list[str | None]:
    """A number is a page's own if a page near it has the one that follows from it."""
    starts = [
        {(text.isdecimal(), value - at): text for text in texts if (value := _value(text))}
        for at, texts in enumerate(printed)
    ]
    labels: list[str | None] = []
    for at, own in enumerate(starts):
        before, after = (
            {start for page in side for start in page}
            for side in (starts[max(at - _REACH, 0) : at], starts[at + 1 : at + 1 + _REACH])
        )
        shown = [text for start, text in own.items() if start in before | after]
        passed = [str(start + at) for arabic, start in sorted(before & after) if arabic]  # as a chapter's first page is
        labels.append(next(iter(shown + passed), None))
    return labels


def _value(text: str) -> int:
    return int(text) if text.isdecimal() else _FRONT_PAGES.get(text.lower(), 0)
