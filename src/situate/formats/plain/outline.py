"""The sections of a text that is kept as it is written, from the lines that its headings stand on."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

from situate.formats.builder import is_references, one_line
from situate.records import Section


def sections_of(lines: Sequence[str], headings: Iterable[tuple[int, str, int]]) -> tuple[Section, ...]:
    """Each heading is its line's index, its title and its level. A reference list includes the headings below it."""
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    sections, references = [], None
    for number, text, level in headings:
        if title := one_line(text):
            if references is None or level <= references:
                references = level if is_references(title) else None
            sections.append(Section(title, starts[number], level, references is not None))
    return tuple(sections)
