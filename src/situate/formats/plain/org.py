"""Org files, kept as they are written. Comments and struck text turn into spaces, so that lines and columns hold."""

import re

from situate.formats.builder import find_doi, find_year, one_line
from situate.formats.headings import sections_of
from situate.formats.source import SourceFile
from situate.records import Document

_HEADLINE = re.compile(r"(\*+) +(?:(?:TODO|DONE) +)?(?:\[#\w\] +)?(.*)")
_TAGS = re.compile(r"\s(?::[\w@#%]+)+:\s*$")
_BLOCK = re.compile(r"\s*#\+(begin|end)_(comment|src|example|export)\b", re.IGNORECASE)
_KEYWORD = re.compile(r"#\+(\w+):(.*)")
_RULE = re.compile(r"\s*\|-[-+|]*\s*")
_LINK = re.compile(r"\[\[(?:[^][]*+\]\[)?([^][]*+)\]\]")
_BEFORE, _AFTER = r"(?<![^\s({'\"-])", r"(?![^\s.,;:!?'\")}\[-])"
_STRUCK = re.compile(
    rf"{_BEFORE}([=~+])(?![\s+])(?:[^\n]|\n(?![\n|*])){{1,500}}?(?<!\s)\1{_AFTER}|@@comment:[^@\n]*+@@"
)  # verbatim text and code are matched too, to be passed over


def read(source: SourceFile) -> Document:
    lines = source.text().split("\n")
    fields: dict[str, str] = {}
    headings, literal = [], set()
    block, commented = "", 0  # the open block, and the level of the commented-out subtree that we are in
    for number, line in enumerate(lines):
        source.tick()
        edge = _BLOCK.match(line)
        if headline := _HEADLINE.match(line):
            level, block = len(headline[1]), ""
            if level <= commented or not commented:
                commented = level if re.match(r"COMMENT(?:\s|$)", headline[2]) else 0
        elif edge and edge[1].lower() == "begin":
            block = block or edge[2].lower()
        if commented or block == "comment" or (not block and re.match(r"\s*#(?: |$)", line)):
            lines[number] = ""
        elif block:
            literal.add(number)
        elif headline:
            headings.append((number, _LINK.sub(r"\1", _TAGS.sub("", _unstruck(headline[2][:500]))), level))
        elif keyword := _KEYWORD.match(line):
            fields.setdefault(keyword[1].lower(), one_line(keyword[2]))
        elif _RULE.fullmatch(line):
            lines[number] = line.replace("+", "|")  # as in the tables of every other format
        if edge and edge[1].lower() == "end" and edge[2].lower() == block:
            block = ""
    standing = _unstruck("\n".join("" if number in literal else line for number, line in enumerate(lines))).split("\n")
    lines = [lines[number] if number in literal else line for number, line in enumerate(standing)]
    tags = re.findall(r"[^\s:]+", fields.get("filetags", ""))
    return Document(
        "\n".join(lines),
        title=fields.get("title", ""),
        authors=tuple(filter(None, re.split(r", | and ", fields.get("author", "")))),
        year=find_year(fields.get("date", "")),
        doi=find_doi(fields.get("doi", "")),
        sections=sections_of(lines, headings),
        metadata={"tags": tags} if tags else {},
    )


def _unstruck(text: str) -> str:
    return _STRUCK.sub(lambda found: found[0] if found[1] in ("=", "~") else re.sub(r"[^\n|]", " ", found[0]), text)
