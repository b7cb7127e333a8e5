import io
from pathlib import Path

import pytest
from formats.pdf_builder import Drawing
from PIL import Image, ImageDraw, ImageFont

from situate import formats
from situate.errors import UnreadableError
from situate.formats.pdf import entry
from situate.limits import Limits


def test_a_hit_has_the_label_of_its_page(library, folder, situate):
    page = Drawing(folder)
    page.addPageLabel(0, "ARABIC", 211)
    for line in ("Salt came over the pass.", "The toll was four pennies."):
        page.put(72, 200, line)
        page.showPage()
    page.save()
    library.index(folder)
    hit = library.search("toll", fast=True)[0]
    assert (hit.page, hit.page_label, hit.to_dict()["page_label"]) == (2, "212", "212")
    assert "page 2 (printed 212)" in hit._repr_html_()
    assert "page 2 (printed 212)" in situate("search", "toll", "--fast").out
    assert [each["label"] for each in situate("show", page.path, "--json").json["pages"]] == ["211", "212"]


def test_pictures_are_tried_only_when_named_or_asked_for(library, folder, write, situate):
    def tried(changes):
        return sorted(Path(skip.doc).name for skip in changes.skipped)

    write("a.png", "x"), write("scans/b.JPG", "x"), write("scans/deep/c.tif", "x")
    changes = library.index(folder)
    assert (tried(changes), sum(kind.count for kind in changes.unread)) == ([], 3)
    assert situate("index", folder / "scans", "--images").code == 0
    assert tried(library.index()) == ["b.JPG", "c.tif"]
    assert tried(library.index(folder / "a.png")) == ["a.png"]
    assert tried(library.index(folder, images=False)) == ["a.png"]


def test_a_photograph_is_read_as_a_viewer_shows_it(write, monkeypatch):
    pytest.importorskip("rapidocr")
    image, stream, exif = Image.new("RGBA", (520, 400)), io.BytesIO(), Image.Exif()
    ImageDraw.Draw(image).text((20, 100), "The total is 42 euros", font=ImageFont.load_default(30), fill="black")
    exif[0x0112] = 2  # mirrored, which no turning of the page would mend
    image.transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(stream, "PNG", exif=exif)
    path = write("receipt.png", stream.getvalue())
    assert [document.text for document in formats.read(path, Limits())] == ["The total is 42 euros"]
    Image.new("1", (3000, 3000)).save(path)
    with pytest.raises(UnreadableError, match="SITUATE_MAX_UNPACKED_MB"):
        list(formats.read(path, Limits(unpacked_mb=10)))
    monkeypatch.setattr(entry, "has_ocr", lambda: False)
    with pytest.raises(UnreadableError, match="`ocr` extra"):
        list(formats.read(path, Limits()))
