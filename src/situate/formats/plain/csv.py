"""CSV and TSV. Cells are kept as they are written: no number or date is interpreted."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from situate.formats.builder import Builder, one_line_each
from situate.formats.source import SourceFile
from situate.formats.tables import sheet_blocks
from situate.records import Document

# One column, under one name, of numbers with a decimal comma.
_DECIMALS = re.compile(r"[^\W\d][^,;\t|\n]*+(?:\n(?:-?[\d.]++(?:,\d++)?)?)*+")


def read(source: SourceFile) -> Document:
    text = source.text()
    csv.field_size_limit(2**31 - 1)
    if declared := re.match(r'"?sep=(.)"?\n', text, re.IGNORECASE):  # Excel's own hint
        delimiter, text = declared[1], text[declared.end() - 1 :]
    elif _DECIMALS.fullmatch(text):
        delimiter = ";"
    else:
        delimiter = max("\t;,|", key=lambda candidate: _regularity(text, candidate))
    builder = Builder()
    rows = []
    for cells in _records(text, delimiter, builder):
        source.tick()
        rows.append({column: cell for column, cell in enumerate(one_line_each(cells)) if cell})
    builder.add(sheet_blocks(rows))
    return builder.document()


def _regularity(text: str, delimiter: str) -> int:
    """How many of the first rows share one width. In a tie the comma loses, since it also stands in 1,5."""
    rows = islice(csv.reader(io.StringIO(text[: 2**20]), delimiter=delimiter, skipinitialspace=True), 200)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values(), default=0)


def _records(text: str, delimiter: str, builder: Builder) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    done = 0
    try:
        for cells in reader:
            done = reader.line_num
            yield cells
    except csv.Error:  # a quote that is left open would swallow the rows below it
        builder.gap(f"line {done + 1} has a stray quote, so cells from there on may be split wrongly: double the quote")
        for line in text.split("\n")[done:]:
            yield from csv.reader([line], delimiter=delimiter, skipinitialspace=True)
