"""reStructuredText, kept as it is written. Comments and struck text are blanked, so that line numbers hold."""

import re
from collections.abc import Callable, Iterator

from situate.formats.builder import find_doi, find_year, one_line
from situate.formats.headings import plain_sections, sections_of
from situate.formats.source import SourceFile
from situate.records import Document

_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1*+\s*+")
_COMMENT = re.compile(r"\s*+\.\.(?:\s*+$| ++(?![\[_|]|[\w.:+-]+ ?::(?: |$)))")  # not a note, target or directive
_LITERAL = re.compile(r"\s*+(?:\.\. ++(?:code|code-block|sourcecode|raw|math|parsed-literal)::.*|(?!\.\. ).*::\s*+)")
_STRUCK = re.compile(r":(?:del|deleted|strike|strikethrough|s):`[^`]*+`")
_FIELD = re.compile(r"^:(authors?|date|doi): +(.*)", re.IGNORECASE | re.MULTILINE)


def read(source: SourceFile) -> Document:
    lines = list(_without_comments(source.text().split("\n"), source.tick))
    text = _STRUCK.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), "\n".join(lines))
    sections = sections_of(lines, _headings(text.split("\n")))
    fields = {name.lower().rstrip("s"): one_line(value) for name, value in _FIELD.findall(text[:2000])}
    return Document(
        text,
        title=sections[0].title if sum(section.level == 1 for section in sections) == 1 else "",
        authors=tuple(filter(None, map(str.strip, fields.get("author", "").split(";")))),
        year=find_year(fields.get("date", "")),
        doi=find_doi(fields.get("doi", "")),
        sections=sections or plain_sections(text, source.tick),
    )


def _without_comments(lines: list[str], tick: Callable[[], None]) -> Iterator[str]:
    """A comment takes in what is indented under it. An example in a literal block is no comment."""
    opened, comment, above = None, False, ""  # `opened` is the indent of the line that opened the block
    for number, line in enumerate(lines):
        tick()
        indent = len(line.expandtabs()) - len(line.expandtabs().lstrip())
        if opened is not None and (indent > opened or not line.strip()):
            yield "" if comment else line
            continue
        starts_block = opened is not None or not above.strip() or above.lstrip().startswith("..")
        comment = bool(_COMMENT.match(line)) and (starts_block or bool(_ADORNMENT.fullmatch(above)))
        empty = line.strip() == ".." and not "".join(lines[number + 1 : number + 2]).strip()  # it takes in nothing
        opened = indent if (comment and not empty) or _LITERAL.fullmatch(line) else None
        above = line
        yield "" if comment else line


def _headings(lines: list[str]) -> Iterator[tuple[int, str, int]]:
    """Levels go by the order in which the styles of underline and overline first appear."""
    styles: dict[tuple[str, bool], int] = {}
    last = -1  # the last heading's underline
    for number, (above, title, below) in enumerate(zip(["", *lines], lines, lines[1:], strict=False)):
        if not title.strip() or _ADORNMENT.fullmatch(title) or not _ADORNMENT.fullmatch(below):
            continue
        over = above.rstrip() == below.rstrip() and number - 1 != last
        opens = over or (not title[0].isspace() and (not above.strip() or number - 1 == last))
        if opens and len(below.rstrip()) >= min(len(title.strip()), 4):
            last = number + 1
            yield (
                number - over,
                re.sub(r":\w+:(?=`)|[`*]", "", title),
                styles.setdefault((below[0], over), len(styles) + 1),
            )
