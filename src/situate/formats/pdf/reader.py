"""PDF to Document."""

from collections.abc import Callable
from pathlib import Path

from situate.errors import UnreadableError
from situate.formats.builder import Builder
from situate.formats.pdf.file import opened
from situate.limits import Limits
from situate.records import Document


def read_pdf(path: Path, limits: Limits, tick: Callable[[], None]) -> Document:
    builder = Builder()
    with opened(path) as pdf:
        if len(pdf) > limits.pages:
            raise UnreadableError(limits.refusal("pages", f"it has {len(pdf):,} pages"))
        for page in pdf:
            builder.page()
            builder.paragraph(" ".join(page.get_textpage().get_text_range().replace("\ufffe", "").split()))
            page.close()
            tick()
    return builder.document()
