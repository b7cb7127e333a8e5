"""What a page is made of. Lengths are in points, x runs the way the text is read and y runs down the page."""

from dataclasses import dataclass
from operator import attrgetter

Column = tuple[float, float]  # its left and right edges


@dataclass(slots=True)
class Span:
    """Words on one baseline with no wide gap between them: a line of a column, or of a table's cell."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False
    order: int = 0  # in which the page draws it
    words: tuple[float, ...] = ()  # where each word but the first starts

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def top(self) -> float:
        return self.baseline - 0.75 * self.size


@dataclass
class Sheet:
    """One page's spans. Those that run in another direction, such as a stamp in the margin, are kept apart."""

    number: int
    height: float
    spans: list[Span]
    sideways: list[list[Span]]


@dataclass(slots=True)
class Paragraph:
    text: str  # with the printed line breaks, until the whole document can tell which hyphens are real
    size: float
    bold: bool
    full: bool = False  # its last line reaches the margin
    indented: bool = False
    opens_column: bool = False
    closes_column: bool = False
    sideways: bool = False
    level: int = 0  # of a heading
    first_reference: bool = False  # of a list that has no heading
    continues: bool = False  # the paragraph before it


@dataclass(slots=True)
class Table:
    header: list[str]  # empty if it has none
    rows: list[list[str]]
    columns: list[Column]
    bold: bool  # the header is


Block = Paragraph | Table
Row = list[Span]


def rows_of(spans: list[Span]) -> list[Row]:
    """Groups spans by baseline, top to bottom, and each row from its start."""
    rows: list[Row] = []
    for span in sorted(spans, key=attrgetter("baseline")):
        if rows and span.baseline - rows[-1][0].baseline < 0.45 * min(span.size, rows[-1][0].size) + 0.5:
            rows[-1].append(span)
        else:
            rows.append([span])
    for row in rows:
        if len(row) > 1:
            row.sort(key=attrgetter("left"))
    return rows


def joined(row: Row) -> Span:
    if len(row) == 1:
        return row[0]
    main = max(row, key=lambda span: len(span.text))
    text = " ".join(span.text.strip() for span in row)
    right = max(span.right for span in row)
    return Span(text, row[0].left, right, main.baseline, main.size, all(span.bold for span in row), row[0].order)
