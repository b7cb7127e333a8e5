"""OpenDocument text, with its tracked changes accepted."""

from situate.formats.archive import DamagedPart
from situate.formats.builder import Builder
from situate.formats.flow import margin_lines, with_plain_headings
from situate.formats.office.opendocument import TextReader, load, properties
from situate.formats.source import SourceFile
from situate.records import Document


def read(source: SourceFile) -> Document:
    root = load(source)
    if (body := root.find("body/text")) is None:
        raise DamagedPart("it holds no text document")
    reader = TextReader(root, source.tick)
    builder = Builder(with_plain_headings(reader.blocks(body)))
    margins = root.iterfind("master-styles/master-page/*")
    builder.add(margin_lines(block for margin in margins for block in reader.blocks(margin)))
    about = properties(root)
    about["title"] = about["title"] or reader.title
    return builder.document(**about)
