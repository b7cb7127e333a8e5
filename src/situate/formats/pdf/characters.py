"""Mends the characters that a PDF's fonts give, and marks with U+FFFD those that they do not."""

import re
import unicodedata

import numpy as np

from situate.formats.pdf.glyphs import Array, Glyphs, as_text
from situate.formats.symbols import drawn

LOST = 0xFFFD
DROPPED = 0xFEFF
_LINE_END_HYPHEN = 2
_DRAWING_FONT = re.compile(r"CMEX|MathEx|[tp]xex|LINEW?\d|LCIRCLE|XY[A-Z]|dings|Dingbat|Awesome|MSAM", re.IGNORECASE)
_SYMBOL_FONT = dict(zip(b"-+=<>\xb1\xa3\xb3\xb4\xb0\xbb\xb9\xb7abcdgkmpsD", "−+=<>±≤≥×°≈≠•αβχδγκμπσΔ", strict=True))
# Bitmap fonts from TeX name no characters, but they follow one of its two encodings.
_TEX_CODES = dict(zip(b"\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f\x15\x16\x10\x11", "ﬀﬁﬃﬄﬀﬁﬂﬃﬄ–—“”", strict=True))
_TEX_SYMBOLS = dict(zip(b"\x00\x01\x02\x06\x14\x15\x1c\x1d046<=hik", "−·×±≤≥≪≫′△\u0338ℜℑ⟨⟩‖", strict=True))
# Some fonts put signs in the places of letters, and say that they are those letters: "P ¼ 0.03".
_MISNAMED = {"¼": "=", "þ": "+", "ð": "(", "Þ": ")", "↵": "ﬀ"}
_MISNAMING_FONT = re.compile(r"Adv(?:P4C4E74|MacMthSy|MT_?SY)|CM(?:R|BX|TI|SS|SL)\d")
_ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
_PRESENTATION_FORMS = re.compile("[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]+")  # ligatures, shaped Arabic, radicals


def mended(glyphs: Glyphs, indexes: Array, boxes: Array) -> Array:
    """The codes of the characters at `indexes`, where DROPPED stands for one that is not text."""
    codes = glyphs.codes[indexes]
    # Pdfium is asked once for each glyph of a font, which its code and the size of its box tell apart.
    width, height = (np.abs(boxes[:, :2] - boxes[:, 2:]) * 50).clip(0, 1e6).round().astype(np.int64).T
    _, first, kind = np.unique((width << 20 | height) << 21 ^ codes, return_index=True, return_inverse=True)
    unmapped = glyphs.unmapped(indexes[first])[kind]
    codes[~unmapped & ((codes == _LINE_END_HYPHEN) | (codes == 0xAD) | (codes == 0x2010))] = ord("-")
    if unmapped.sum() >= 20 and _reads_as_words(codes[unmapped]):
        for code, character in _TEX_CODES.items():
            codes[unmapped & (codes == code)] = ord(character)
        unmapped[:] = False
    odd = unmapped | (codes < 32) | ((codes >= 0x7F) & (codes < 0xA0)) | ((codes >= 0xD800) & (codes < 0xF900))
    odd |= np.isin(codes, list(map(ord, _MISNAMED)))
    odd |= ((codes >= LOST) & (codes <= 0xFFFF)) | (codes >= 0xF0000)
    for at, font in zip(np.flatnonzero(odd).tolist(), glyphs.fonts(indexes[odd]), strict=True):
        code = int(codes[at])
        if 0xD800 <= code < 0xDC00 and at + 1 < len(codes) and 0xDC00 <= codes[at + 1] < 0xE000:
            codes[at : at + 2] = 0x10000 + (code - 0xD800 << 10) + int(codes[at + 1]) - 0xDC00, DROPPED
        elif unmapped[at] and "CMSY" in font:
            codes[at] = DROPPED if code == ord("7") else ord(_TEX_SYMBOLS.get(code, "\ufffd"))  # 7 is the bar of ↦
        elif not unmapped[at] and code < LOST and chr(code) in _MISNAMED:
            codes[at] = ord(_MISNAMED[chr(code)]) if _MISNAMING_FONT.search(font) else code
        elif code != DROPPED:
            codes[at] = _symbol(code, font)
    for at in np.flatnonzero(unmapped[:-1] & (codes[:-1] == 0x338)).tolist():  # TeX draws the stroke of ≠ before the =
        codes[at], codes[at + 1] = codes[at + 1], codes[at]
    _place_accents(codes, boxes)
    return codes


def plain(text: str) -> str:
    """Spells out ligatures and shaped letters. NFKC over all of it would turn 10⁶ into 106."""
    if text.isascii():
        return text
    text = _PRESENTATION_FORMS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return unicodedata.normalize("NFC", text)


def _symbol(code: int, font: str) -> int:
    """Word processors store the Symbol font's signs in the private use area."""
    if "symbol" in font.lower() and code - 0xF000 in _SYMBOL_FONT:
        return ord(_SYMBOL_FONT[code - 0xF000])
    if code in (0xF0B7, 0xF0A7) or (code == 0x7F and font.startswith(("Helvetica", "Times", "Courier"))):
        return ord("•")  # in WinAnsi, every unused code is a bullet
    if "wingdings" in font.lower() and (sign := drawn(chr(code), "wingdings")) in "☐☒☑✓✗":
        return ord(sign)
    return DROPPED if _DRAWING_FONT.search(font) or 0xF8E5 <= code <= 0xF8FE else LOST


def _reads_as_words(codes: Array) -> bool:
    """For a glyph with no mapping pdfium gives its code, which in many old fonts is the right letter."""
    text = as_text(codes)
    small = sum(map(text.count, "abcdefghijklmnopqrstuvwxyz"))
    return small > 0.5 * len(text) and sum(map(text.count, "aeiounrst")) > 0.55 * small


def _place_accents(codes: Array, boxes: Array) -> None:
    """TeX draws an accent as a glyph of its own, over its letter but not always next to it in the file."""
    for found in _ACCENT.finditer(as_text(codes)):
        at = found.start()
        left, top, right, bottom = boxes[at]
        x, y = (left + right) / 2, (top + bottom) / 2
        first = max(at - 100, 0)
        near = boxes[first : at + 100]
        for under in first + np.flatnonzero((near[:, 0] < x) & (x < near[:, 2]) & (abs(near[:, 1] - y) < top - bottom)):
            letter = unicodedata.normalize("NFC", chr(codes[under]).replace("ı", "i") + _ACCENTS[found[0]])
            if len(letter) == 1 and letter.isalpha():
                codes[under], codes[at] = ord(letter), DROPPED
                break
