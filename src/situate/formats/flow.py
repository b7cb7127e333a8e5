"""Gathers running text into blocks. Blocks nest, as in a table's cell, until they are written to a Builder."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby

from situate.formats.builder import Block, Code, Heading, is_references, lowered, one_line
from situate.formats.headings import listed, plain_heading
from situate.formats.tables import Placement, TextTable, is_figure, tabulate, texts
from situate.text.struck import seamless, standing

_LONGEST_CELL = 3000  # characters; past this, a table is a page's layout
_LOWEST_LEVEL = 6
_PROSE = 100  # characters of a cell that is no mere name
_NUMBERING = re.compile(r"[-–—•·]|\(?(?:\d{1,3}(?:\.\d{1,2})*|[a-z]|[ivx]+)[.)]|\d{1,2}(?:\.\d{1,2})+", re.IGNORECASE)


@dataclass
class TableCell:
    blocks: list[Block]
    columns: int = 1
    rows: int = 1
    start: int | None = None  # its column, where the file names it
    continues: bool = False  # the cell above it, as Word and RTF merge cells


class Flow:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.marker = ""  # a list item's, which waits for the item's first paragraph
        self._pieces: list[str] = []
        self._after: list[Block] = []

    def add(self, text: str) -> None:
        if text:
            self._pieces.append(text)

    def last(self) -> str:
        """The character before the next text of this paragraph."""
        return self._pieces[-1][-1:] if self._pieces else ""

    def recent(self) -> str:
        """The last few words of this paragraph."""
        return "".join(piece[-40:] for piece in self._pieces[-20:])

    def equation(self, text: str) -> None:
        """A digit before it stays apart: 1 and 1/2 are not 11/2."""
        self.add(" " * (self.last().isdigit() and text[:1].isdigit()) + text)

    def end(self) -> None:
        """Ends the paragraph."""
        if text := "".join(self._pieces).strip():
            self.blocks.append(self.marker + seamless(text))
            self.marker = ""
        self.blocks += self._after
        self._pieces, self._after = [], []

    def put(self, *blocks: Block) -> None:
        self.end()
        self.blocks += blocks

    def after(self, blocks: Iterable[Block]) -> None:
        """Holds a note or a text box until the paragraph ends, so that it does not break a sentence."""
        self._after += blocks

    @contextmanager
    def nested(self) -> Iterator[list[Block]]:
        """Collects what is added inside into a list of its own."""
        outer = self.blocks, self.marker, self._pieces, self._after
        self.blocks, self.marker, self._pieces, self._after = [], "", [], []
        try:
            yield self.blocks
            self.end()
        finally:
            self.blocks, self.marker, self._pieces, self._after = outer

    @contextmanager
    def styled(self, style: Callable[[str, str], str]) -> Iterator[None]:
        """Rewrites the text that is added inside, given the character before it."""
        pieces, start, before = self._pieces, len(self._pieces), self.last()
        yield
        if pieces is self._pieces and len(pieces) > start:
            pieces[start:] = filter(None, [style("".join(pieces[start:]), before)])
            if style is lowered and start > 1 and re.fullmatch(r"\^\d+[/⁄]\d+", "".join(pieces[start - 2 :])):
                pieces[start - 2] = " " + pieces[start - 2][1:]  # a fraction, typed as a raised and a lowered digit

    def table(self, rows: Sequence[Sequence[TableCell]], header_rows: int | None = None) -> None:
        """A table that only lays out a page is read as the blocks in its cells."""
        self.end()
        rows = list(_merged_down(rows))
        if not header_rows and (clauses := _as_clauses(rows)):
            self.put(*clauses)
            return
        grid = Placement()
        for row in rows:
            grid.row()
            for cell in row:
                grid.cell(_cell_text(cell), cell.columns, cell.rows, cell.start)
        if header_rows is not None:
            header_rows = sum(map(bool, grid.rows[:header_rows]))
        filled = [row for row in grid.rows if row]
        blocks = [block for row in rows for cell in row for block in cell.blocks]
        chapters = not header_rows and any(isinstance(block, Heading) and block.level <= 2 for block in blocks)
        longest = max((len(text) for row in filled for text in row.values()), default=0)
        one_column = all(len(texts(row)) == 1 for row in filled)
        one_row = len(filled) == 1 and len(blocks) > len(filled[0])
        if one_column or one_row or chapters or (longest > _LONGEST_CELL and not header_rows):
            self.put(*blocks)
            return
        while len(texts(filled[0])) == 1 and len(filled[0]) >= max(2, len(filled[1])):  # a title across the table
            self.put(*texts(filled.pop(0)))
            header_rows = (header_rows - 1 or None) if header_rows else header_rows
        self.put(tabulate(filled, header_rows if header_rows != len(filled) else None))


def _as_clauses(rows: Iterable[Sequence[TableCell]]) -> list[Block]:
    """Laws, contracts and FAQs hang their numbers in a column beside the text. Any other table gives nothing."""
    found: list[Block] = []
    for row in filter(None, ([cell.blocks for cell in row if cell.blocks] for row in rows)):
        number, (first, *rest) = " ".join(map(flatten, row[:-1])), row[-1]
        if number and not (_NUMBERING.fullmatch(number) and isinstance(first, str)):
            return []
        found += [f"{number} {first}" if number else first, *rest]
    return found if any(isinstance(own, str) and len(own) > _PROSE for own in found) else []


def _merged_down(rows: Iterable[Sequence[TableCell]]) -> Iterator[list[TableCell]]:
    """A cell that continues the one above it becomes part of that one."""
    above: dict[int, TableCell] = {}  # by column
    for row in rows:
        reached, above, own, column = above, {}, [], 0
        for cell in row:
            above[column] = first = reached.get(column, cell) if cell.continues else cell
            if first is cell:
                own.append(cell)
            else:
                first.rows += 1
                first.blocks += cell.blocks
            column += cell.columns
        yield own


def _cell_text(cell: TableCell) -> str:
    """A figure stands alone in its cell, without the one that was struck out for it."""
    text = flatten(cell.blocks)
    return kept if "~~" in text and (not (kept := standing(text)) or is_figure(kept)) else text


def flatten(blocks: Iterable[Block]) -> str:
    """Blocks on one line. A nested table keeps its order, with commas between cells and semicolons between rows."""
    parts = []
    for block in blocks:
        if isinstance(block, TextTable):
            parts.append("(" + "; ".join(", ".join(filter(None, row)) for row in block.rows) + ")")
        elif isinstance(block, str):
            parts.append(block)
        elif isinstance(block, Code) or block.written:
            parts.append(block.text)
    return one_line(" ".join(parts))


def first_title(blocks: Iterable[Block]) -> str:
    """The first heading, if it is of the top level and is not a chapter's."""
    first = next((block for block in blocks if isinstance(block, Heading) and block.written), None)
    return first.text if first and first.level == 1 and not plain_heading(first.text) else ""


def margin_lines(blocks: Iterable[Block]) -> list[str]:
    """What the pages' headers and footers say, once each and without bare page numbers."""
    return [line for line in dict.fromkeys(flatten([block]) for block in blocks) if any(map(str.isalpha, line))]


def with_plain_headings(blocks: Sequence[Block]) -> Iterator[Block]:
    """Many authors mark a heading with bold type alone. Where they use real ones, only a reference list is sought."""
    if sum(isinstance(block, Heading) for block in blocks) > 1:
        for block in blocks:
            yield Heading(block, _LOWEST_LEVEL) if isinstance(block, str) and is_references(block) else block
        return
    found = ((block, plain_heading(block) if isinstance(block, str) else None) for block in blocks)
    for _, group in groupby(found, key=lambda pair: pair[1] is None):
        run = list(group)
        contents = listed([heading for _, heading in run if heading])
        for index, (block, heading) in enumerate(run):
            yield Heading(heading.title, heading.level) if heading and index >= contents else block
