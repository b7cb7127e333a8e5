"""OpenDocument text, with its tracked changes accepted."""

from collections.abc import Callable
from pathlib import Path

from situate.formats.archive import DamagedPart
from situate.formats.builder import Builder
from situate.formats.flow import flatten, with_plain_headings, write
from situate.formats.office.opendocument import TextReader, load, properties
from situate.limits import Limits
from situate.records import Document


def read(path: Path, limits: Limits, tick: Callable[[], None]) -> Document:
    root = load(path, limits)
    if (body := root.find("body/text")) is None:
        raise DamagedPart("it holds no text document")
    reader, builder = TextReader(root, tick), Builder()
    write(with_plain_headings(reader.blocks(body)), builder)
    margins = (block for margin in root.iterfind("master-styles/master-page/*") for block in reader.blocks(margin))
    write(
        (text for text in dict.fromkeys(flatten([block]) for block in margins) if any(map(str.isalpha, text))), builder
    )
    about = properties(root)
    about["title"] = about["title"] or reader.title
    return builder.document(**about)
