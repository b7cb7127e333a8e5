"""Pictures of pages, and where a quote stands on them. Safe to call from several threads."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium

from situate.errors import SituateError, UnreadableError
from situate.formats.pdf.characters import mended
from situate.formats.pdf.file import opened
from situate.formats.pdf.glyphs import Array, Glyphs, as_text
from situate.text.terms import letters

_MAX_PIXELS = 4000
_ANCHOR = 12  # letters: a shorter match could be chance
_NEAR = 200  # letters


class Rectangle(NamedTuple):
    """In fractions of the rendered page, from its top left corner."""

    left: float
    top: float
    width: float
    height: float


def page_png(path: Path, page: int, width: int = 1200) -> bytes:
    """A page as a reader sees it, `width` pixels wide, and at most 4,000 on either side. Needs Pillow."""
    with _page(path, page) as shown:
        across, down = shown.get_size()
        bitmap = shown.render(scale=min(max(width, 16) / across, _MAX_PIXELS / max(across, down)))
        image = bitmap.to_pil().copy()
        bitmap.close()
    stream = io.BytesIO()
    image.save(stream, "PNG", compress_level=3)
    return stream.getvalue()


def quote_rectangles(path: Path, page: int, quote: str, before: str = "") -> list[Rectangle]:
    """A rectangle for each line or cell of the part of `quote` that is on this page. A scan has none.

    The page's text `before` the quote tells it from the same words elsewhere on the page.
    """
    return word_rectangles(path, page, [quote], before)[0]


def word_rectangles(path: Path, page: int, words: Sequence[str], before: str = "") -> list[list[Rectangle]]:
    """The rectangles of each of some words, or longer parts, that follow each other in the page's text."""
    with _page(path, page) as shown:
        glyphs = Glyphs(shown.get_textpage())
        indexes = np.flatnonzero(glyphs.codes != 32)
        indexes = indexes[~np.isin(glyphs.codes[indexes], (10, 13))]
        boxes = glyphs.boxes(indexes)
        folded = [letters(character) for character in as_text(mended(glyphs, indexes, boxes))]
        frame, turns = shown.get_bbox(), shown.get_rotation() // 90
    owners = np.repeat(np.arange(len(folded)), [len(part) for part in folded])
    spelt = [letters(word) for word in words]
    edges = np.cumsum([0, *map(len, spelt)])
    found: list[list[Rectangle]] = [[] for _ in words]
    for at, start, length in _matches("".join(spelt), "".join(folded), letters(before)):
        for word in range(np.searchsorted(edges, at, "right") - 1, np.searchsorted(edges, at + length)):
            first, last = edges[word : word + 2].clip(at, at + length) + start - at
            runs = _runs(boxes[owners[first] : owners[last - 1] + 1]) if first < last else []
            found[word] += [box for run in runs if (box := _on_picture(run, frame, turns)).width and box.height]
    return found


@contextmanager
def _page(path: Path, number: int) -> Iterator[pdfium.PdfPage]:
    try:
        with opened(path) as pdf:
            if not 1 <= number <= len(pdf):
                raise SituateError(f"there is no page {number}: choose one from 1 to {len(pdf)}")
            yield pdf[number - 1]
    except pdfium.PdfiumError:
        raise UnreadableError(f"page {number} is damaged: download or export the file again") from None
    except OSError as error:
        raise UnreadableError(f"it cannot be opened ({error.strerror}): check the path and its access") from None


def _matches(quote: str, page: str, before: str) -> Iterator[tuple[int, int, int]]:
    """Stretches that both share: the start in each, and the length. Their order may differ, as in columns."""
    repeats = [found.start() for found in re.finditer(re.escape(quote), page)] if quote else []
    if (earlier := before.count(quote)) < len(repeats):
        yield 0, repeats[earlier], len(quote)
        return
    at, last = 0, None
    while at < len(quote):
        length = _longest(quote, at, page)
        part = quote[at : at + length]
        start = page.find(part, last or 0)
        near = last is not None and 0 <= start - last < _NEAR and (length >= 4 or at + length == len(quote))
        if length and (near or length >= min(_ANCHOR, len(quote))):
            start = start if start >= 0 else page.find(part)
            yield at, start, length
            at, last = at + length, start + length
        else:
            at += 1


def _longest(quote: str, at: int, page: str) -> int:
    low, high = 0, min(len(quote) - at, len(page))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if quote[at : at + middle] in page else (low, middle - 1)
    return low


def _runs(boxes: Array) -> list[Array]:
    """Parts glyphs where they jump to another line or cell, in whichever direction the text runs."""
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    sizes = np.abs(boxes[:, :2] - boxes[:, 2:]).max(axis=1)
    steps = np.abs(np.diff(centres, axis=0))
    reach = np.maximum(sizes[1:], sizes[:-1])
    return np.split(boxes, 1 + np.flatnonzero((steps.max(axis=1) > 2.5 * reach) | (steps.min(axis=1) > 0.7 * reach)))


def _on_picture(boxes: Array, frame: tuple[float, float, float, float], turns: int) -> Rectangle:
    left, bottom, right, top = frame
    x = ((boxes[:, ::2] - left) / (right - left)).clip(0, 1)
    y = ((top - boxes[:, 1::2]) / (top - bottom)).clip(0, 1)
    for _ in range(turns):
        x, y = 1 - y, x
    return Rectangle(*(round(float(value), 4) for value in (x.min(), y.min(), np.ptp(x), np.ptp(y))))
