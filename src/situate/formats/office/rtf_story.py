"""Paragraphs and tables, from the marks that end them in RTF."""

from situate.formats.builder import Block, Heading
from situate.formats.flow import Flow, TableCell


class Story:
    """The body, or a text beside it, such as a footnote. Tables are only marks between its paragraphs."""

    def __init__(self) -> None:
        self.flow = Flow()  # of the paragraph
        self.edges: list[int] = []  # the right one of each cell in the row
        self.merged: set[int] = set()  # the cells that continue the one above
        self._done, self._cell = Flow(), list[Block]()
        self._cells: list[list[Block]] = []
        self._rows: list[list[tuple[list[Block], int, bool]]] = []

    def end_paragraph(self, level: int, in_table: bool) -> None:
        self.flow.end()
        blocks, self.flow = self.flow.blocks, Flow()
        if level and blocks and isinstance(blocks[0], str):
            blocks[0] = Heading(blocks[0], level)
        if in_table:
            self._cell += blocks
        else:
            self._end_table()
            self._done.put(*blocks)

    def end_cell(self) -> None:
        self.end_paragraph(0, in_table=True)
        self._cells.append(self._cell)
        self._cell = []

    def end_row(self) -> None:
        while len(self._cells) > len(self.edges) > 0 and not self._cells[-1]:
            self._cells.pop()
        edges = self.edges if len(self.edges) == len(self._cells) else [0] * len(self._cells)
        self._rows.append([(cell, edges[at], at in self.merged) for at, cell in enumerate(self._cells)])
        self._cells = []

    def blocks(self) -> list[Block]:
        self.end_paragraph(0, in_table=False)
        return self._done.blocks

    def _end_table(self) -> None:
        """A cell reaches over each column whose edge it passes."""
        columns = {edge: at for at, edge in enumerate(sorted({edge for row in self._rows for _, edge, _ in row}))}
        even = len({len(row) for row in self._rows}) == 1
        rows: list[list[TableCell]] = []
        for row in self._rows:
            rows.append([])
            last = -1
            for blocks, edge, merged in row:
                rows[-1].append(TableCell(blocks, 1 if even else max(columns[edge] - last, 1), continues=merged))
                last += rows[-1][-1].columns
        if rows:
            self._done.table(rows)
        self._done.put(*(block for cell in (*self._cells, self._cell) for block in cell))
        self._rows, self._cells, self._cell = [], [], []
