"""Fonts that draw other characters than they store: an m in Symbol is μ, and a þ in Wingdings is a ticked box."""

_SYMBOL = {
    **{code: chr(code) for code in (*range(0x20, 0x40), *b"[]_{|}")},
    **dict(enumerate("≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", 0x40)),
    **dict(enumerate("αβχδεφγηιϕκλμνοπθρστυϖωξψζ", 0x61)),
    **dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…", 0xA0)),
    **dict(enumerate("ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑", 0xC0)),
    **dict(zip(b"\x22\x24\x27\x2d\x5c\x5e\x7e\xf1\xf2", "∀∃∋−∴⊥∼⟩∫", strict=True)),
}
_WINGDINGS = {
    **dict(zip(b"opqr\xa8x\xfd\xfe\xfb\xfc", "☐☐☐☐☐☒☒☑✗✓", strict=True)),
    **dict(zip(b"lm\xa1\xa4n\xab\xb6CDJKL", "●○○◉■★☆👍👎☺😐☹", strict=True)),
    **dict(zip(b"\xdf\xe0\xe1\xe2\xe7\xe8\xe9\xea\xef\xf0\xf1\xf2\xf3", "←→↑↓←→↑↓⇦⇨⇧⇩⇔", strict=True)),
    **dict(enumerate("⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿", 0x80)),
}
_FONTS = {
    "symbol": _SYMBOL,
    "symbol mt": _SYMBOL,
    "wingdings": _WINGDINGS,
    "wingdings 2": dict(zip(b"OPQRST*\xa3\x98\x99", "✗✓☒☑☒☒☐☐●○", strict=True)),
    "wingdings 3": dict(zip(b"pqfghi", "▲▼←→↑↓", strict=True)),
    "webdings": dict(zip(b"acr", "✓☐✗", strict=True)),
    "marlett": dict(zip(b"abr", "✓✓✗", strict=True)),
}
_PRIVATE = 0xF000  # Office also stores these fonts' characters at their code plus this
_STORED_PRIVATELY = {_PRIVATE + code: character for code, character in _SYMBOL.items()}
_DRAWN = {
    name: {start + code: font.get(code, " ") for start in (0, _PRIVATE) for code in range(0x20, 0x100)} | {0xA0: " "}
    for name, font in _FONTS.items()
}


def drawn(text: str, font: str = "") -> str:
    """What `text` shows in `font`. An ornament becomes a space."""
    return text.translate(_DRAWN.get(font.lower(), _STORED_PRIVATELY)) if font or not text.isascii() else text


def box(ticked: bool) -> str:
    return " ☒ " if ticked else " ☐ "


def is_symbolic(font: str) -> bool:
    return font.lower() in _FONTS
