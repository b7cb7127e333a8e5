"""Writes the pages' blocks in order, so that sentences and tables run on over column and page breaks."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from situate.formats.builder import Builder, is_references
from situate.formats.pdf.headings import OutlineEntry
from situate.formats.pdf.hyphens import Joiner
from situate.formats.pdf.parts import Block, Paragraph, PdfTable
from situate.formats.pdf.wording import BULLET, CAPTION, ends_sentence, is_figure, is_wordy

_LOOK_BACK = 40  # blocks: a figure's labels are one each


def link_paragraphs(pages: list[list[Block]]) -> None:
    """Brings together the halves of each broken paragraph. Notes and floats step aside, but stay on their page."""
    before: list[Block] = []
    for page in pages:
        done: list[Block] = []
        for block in page:
            place = len(done)
            if isinstance(block, Paragraph) and _may_continue(block):
                for home, at in _candidates(before, done):
                    start = home[at]
                    if isinstance(start, Paragraph) and _is_peer(start, block):
                        if _runs_on(start, block, adjacent=home is done and at == len(done) - 1):
                            block.continues = True
                            place = at + 1 if home is done else _move_to_end(before, at)
                        break
            done.insert(place, block)
        page[:] = done
        before = page


def _candidates(before: list[Block], done: list[Block]) -> Iterator[tuple[list[Block], int]]:
    for at in range(len(done) - 1, -1, -1)[:_LOOK_BACK]:
        yield done, at
    if len(done) <= _LOOK_BACK and not any(isinstance(block, Paragraph) and block.continues for block in done[:1]):
        for at in range(len(before) - 1, -1, -1)[:_LOOK_BACK]:
            yield before, at


def _may_continue(block: Paragraph) -> bool:
    if block.level or block.aside or block.first_reference or BULLET.match(block.text) or CAPTION.match(block.text):
        return False
    return block.opens_column or block.text[0].islower()


def _is_peer(start: Paragraph, block: Paragraph) -> bool:
    """Whether `start` belongs to the same run of text, unlike a footnote or a caption."""
    if start.level or start.aside or CAPTION.match(start.text):
        return bool(start.level)
    return abs(start.size - block.size) < 0.04 * block.size


def _runs_on(start: Paragraph, block: Paragraph, adjacent: bool) -> bool:
    if start.level or ends_sentence(start.text) or start.bold != block.bold:
        return False
    if adjacent and not (start.closes_column and block.opens_column):
        return False
    if block.text[0].islower():
        return start.full or start.text[-1] == "-" or (block.opens_column and is_wordy(start.text))
    return start.full and not block.indented and (len(block.text) > 30 or ends_sentence(block.text))


def _move_to_end(page: list[Block], at: int) -> int:
    first = at
    while first and isinstance(block := page[first], Paragraph) and block.continues:
        first -= 1
    head = page[first]
    if isinstance(head, Paragraph) and head.continues:  # it runs through the whole page, and can hold on to one end
        head.continues = at == len(page) - 1
    page[first:] = page[at + 1 :] + page[first : at + 1]
    return 0


def write(pages: list[list[Block]], unprinted: list[OutlineEntry], builder: Builder) -> None:
    blocks = [block for page in pages for block in page]
    joiner = Joiner(block.text for block in blocks if isinstance(block, Paragraph))
    glue = {}
    for above, below in pairwise(blocks):
        if isinstance(above, Paragraph) and isinstance(below, Paragraph) and below.continues:
            above.text, glue[id(below)] = joiner.join(above.text, below.text)
    entries = defaultdict(list)
    for entry in unprinted:
        entries[entry.page].append(entry)

    open_table: PdfTable | None = None
    last: Block | None = None
    references = 0  # the level of the reference list's heading, while inside it
    for page in pages:
        for entry in entries[builder.page()][:1]:
            if not is_references(entry.title):  # it may start lower down, under the paper's own conclusions
                builder.section(entry.title, entry.level)
                last = None
        for at, block in enumerate(page):
            if isinstance(block, PdfTable):
                carried = open_table if at <= 2 and all(map(_is_note, page[:at])) else None
                open_table = _write_table(block, carried, isinstance(last, PdfTable), joiner, builder)
            else:
                references = _write_paragraph(
                    block, joiner.unwrap(block.text), glue.get(id(block)), references, builder
                )
                if block.level or (len(block.text) > 200 and block.full):
                    open_table = None
            last = block
        if not any(isinstance(block, PdfTable) for block in page[-4:]):
            open_table = None


def _write_paragraph(block: Paragraph, text: str, glue: str | None, references: int, builder: Builder) -> int:
    """Any heading or caption ends a reference list, since appendices and a manuscript's tables come after it."""
    if block.level:
        level = min(block.level, references or block.level)
        builder.heading(text, level)
        return level if is_references(text) else 0
    if block.first_reference:
        builder.section("References")
        references = 1
    if references and (caption := CAPTION.match(text)):
        builder.section(caption[0], references)
        references = 0
    builder.paragraph(text, "\n\n" if glue is None else glue)
    return references


def _is_note(block: Block) -> bool:
    """What may stand over the rest of a table, unlike the caption of a new one."""
    if isinstance(block, PdfTable) or len(block.text) > 200:
        return False
    return "cont" in block.text.lower() or not (block.level or CAPTION.match(block.text))


def _write_table(table: PdfTable, above: PdfTable | None, adjacent: bool, joiner: Joiner, builder: Builder) -> PdfTable:
    """Returns the table whose header is now in force."""
    rows = table.rows
    if above and len(above.columns) == len(table.columns):
        if table.header != above.header and _is_data(table, above):
            rows, table = [table.header, *rows], above
        if table.header == above.header and adjacent:
            builder.rows(list(map(joiner.unwrap, row)) for row in rows)
            return above
    builder.table(list(map(joiner.unwrap, row)) for row in [table.header, *rows])
    return table


def _is_data(table: PdfTable, above: PdfTable) -> bool:
    """Whether what looks like a header is the next row of the table on the page before."""
    if not table.header:
        return True
    aligned = all(a < d and c < b for (a, b), (c, d) in zip(table.columns, above.columns, strict=True))
    alike = bool(above.rows) and list(map(is_figure, table.header)) == list(map(is_figure, above.rows[-1]))
    return aligned and alike and not table.bold
