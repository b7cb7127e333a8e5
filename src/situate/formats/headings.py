"""Headings in text that has no markup."""

import re

from situate.formats.builder import is_references, one_line
from situate.records import Section


def plain_sections(text: str) -> tuple[Section, ...]:
    return tuple(
        Section(one_line(line[0]), line.start(), references=is_references(line[0]))
        for line in re.finditer(r"(?m)^.{1,100}$", text)
        if is_references(line[0]) or re.match(r"(?i)(chapter|volume) [\divxlc]+\b", line[0])
    )
