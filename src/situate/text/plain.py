"""Stored text as a person would say it: with no Markdown signs, escapes, link addresses or table bars."""

import re

from situate.records import Passage

_CODE = re.compile(r"`+([^`]+)`+")
_LINK = re.compile(
    r"(?<![\w\]])!?(?:\[([^\[\]]*)\](?:\((?:[^()\s]|\([^()\s]*\))*(?: \"[^\"]*\")?\)|\[[a-z][\w-]+\])"
    r"|\[\[(?=\S)(?![\d, ]+\])(?:[^\[\]|\n]+\|)?([^\[\]|\n]+)\]\])"  # a wiki's, but not `[[1, 2]]` or `[[ -f x ]]`
)
_OPENING = re.compile(r"\A#{1,6} |^(?:>(?: |$))+(?!\d)", re.MULTILINE)
_EMPHASIS = re.compile(r"(?<![\w*\\/.])([*_])(?![\s*_.])(.+?)(?<![\s\\])\1(?![\w*])")
_STRONG = re.compile(r"(?<![\w*/])\*{2,3}(?=[^\s/])|(?<=[^\s/*])\*{2,3}(?![\w*])")  # a sentence may hold only one end
_ESCAPED = re.compile(r"(?<!\S)(?!\S*\\[^\W_])\S*\\\S*")  # a word with a backslash, unless it is a path or a command
_BAR = re.compile(r"(?<!\\)\|")
_HEADER = re.compile(r"(?m)^[ \t]*(\|.*)\n[ \t]*\|[ :|]*-")


def plain(text: str) -> str:
    """What stands as code is left as it is."""
    parts = _CODE.split(_LINK.sub(r"\1\2", " ".join(_OPENING.sub("", text.strip()).replace("\0", " ").split())))
    prose = _EMPHASIS.sub(r"\2", _STRONG.sub("", "\0".join(parts[::2])))
    parts[::2] = _ESCAPED.sub(lambda word: re.sub(r"\\([!-/:-@\[\]^_`{-~])", r"\1", word[0]), prose).split("\0")
    return "".join(parts).strip()


def unlinked(text: str) -> str:
    """With spaces for all of a link but its words, so that the text keeps its offsets."""

    def words(link: re.Match[str]) -> str:
        start, end = link.span(link.lastindex or 0)
        return text[start:end].rjust(end - link.start()).ljust(len(link[0]))

    return _LINK.sub(words, text)


def row(text: str, start: int, passage: Passage) -> str:
    """A table's row, which starts at this offset of its document, with each cell after its heading."""
    above = _HEADER.findall(passage.text[: start - passage.start]) or (passage.header or "").splitlines()
    cells, headings = _cells(text), _cells(above[-1]) if above else []
    if len(cells) != len(headings):
        return "; ".join(filter(None, cells))
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in zip(headings, cells, strict=True) if cell)


def _cells(line: str) -> list[str]:
    return [plain(cell) for cell in _BAR.split(line.strip().removeprefix("|").removesuffix("|"))]
