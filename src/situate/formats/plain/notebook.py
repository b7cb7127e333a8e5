"""Jupyter notebooks: each cell's text, code and stored output. Nothing is run."""

import json
import re
from collections.abc import Iterator
from typing import Any

from markdown_it import MarkdownIt

from situate.errors import UnreadableError
from situate.formats.builder import Block, Builder, Code
from situate.formats.flow import first_title
from situate.formats.source import SourceFile
from situate.formats.text import COLOUR
from situate.formats.web.html import page_blocks
from situate.records import Document

_OBJECT = re.compile(r"<[^<>\n]+>")  # how Python names a figure or a widget
_MARKDOWN = MarkdownIt().enable(["table", "strikethrough"]).disable("emphasis")  # which would eat the stars of $2*3*4$


def read(source: SourceFile) -> Document:
    try:
        notebook = json.loads(source.text())
    except RecursionError:
        raise UnreadableError("its JSON is nested too deeply: save it again from Jupyter") from None
    except ValueError as error:
        raise UnreadableError(f"it is not JSON ({error}): mend any conflict from a merge, or save it again") from None
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise UnreadableError("it is not a notebook of format 4: open it in Jupyter, and save it")
    blocks = [block for cell in notebook["cells"] for block in _cell(cell, source)]
    about = notebook.get("metadata") or {}
    authors = [each.get("name") if isinstance(each, dict) else each for each in about.get("authors") or ()]
    return Builder(blocks).document(_joined(about.get("title")) or first_title(blocks), map(_joined, authors))


def _cell(cell: dict[str, Any], source: SourceFile) -> Iterator[Block]:
    source.tick()
    code = _joined(cell.get("source"))
    yield from page_blocks(_MARKDOWN.render(code), source) if cell.get("cell_type") == "markdown" else [Code(code)]
    for output in cell.get("outputs") or ():
        data = {kind: _joined(value) for kind, value in (output.get("data") or {}).items() if kind.startswith("text/")}
        page = data.get("text/html") or _MARKDOWN.render(data.get("text/markdown", ""))
        plain = data.get("text/plain") or _joined(output.get("text"))
        if page and (blocks := page_blocks(page, source)):
            yield from blocks
        elif "ename" in output:
            yield f"{output['ename']}: {output.get('evalue', '')}"
        elif not _OBJECT.fullmatch(plain.strip()):
            lines = re.sub(COLOUR, "", plain).split("\n")  # a progress bar writes over its own line
            yield Code("\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines))


def _joined(value: Any) -> str:
    return ("".join(value) if isinstance(value, list) else str(value or "")).replace("\r\n", "\n")
