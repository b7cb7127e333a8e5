import io
import random
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from formats.pdf_builder import HEIGHT, WIDTH, Drawing, on_page, prose, read_pdf, wrapped
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader

from situate.errors import SituateError, UnreadableError
from situate.formats.pdf import entry, render


def paper(folder, **options):
    page = Drawing(folder, **options)
    page.put(72, 40, "Orchard J 2019; 12: 34-40. doi:10.1234/orchard.2019.56.", 8)
    page.put(72, 120, "Frost and the yield of pears in the north", 18, "Helvetica-Bold")
    page.put(72, 150, "Ann Example, Bo van Sample and Cy Instance")
    y = 190
    for heading, size in (("1 Methods", 13), ("1.1 Plots", 11), ("2 What we found", 13), ("References", 13)):
        page.put(72, y, heading, size, "Helvetica-Bold")
        y = page.lines(72, y + 20, wrapped(prose(heading.split()[-1].lower(), 3), 90)) + 20
    page.put(72, y, "Table 1. Yields")
    return page


def scan(text="The trial enrolled 260 patients"):
    image = Image.new("L", (520, 260), 255)
    ImageDraw.Draw(image).text((20, 100), text, font=ImageFont.load_default(30), fill=0)
    return image


def test_headings_and_the_reference_list(tmp_path):
    document = paper(tmp_path).read()
    assert [(section.title, section.level, section.references) for section in document.sections[1:]] == [
        ("1 Methods", 1, False),
        ("1.1 Plots", 2, False),
        ("2 What we found", 1, False),
        ("References", 1, True),
        ("Table 1", 1, False),
    ]
    assert all(document.text.startswith(section.title, section.start) for section in document.sections)


def test_the_outline_names_headings_that_no_font_marks(tmp_path):
    page = Drawing(tmp_path)
    for title, printed, level in (("The frost", True, 0), ("A thaw", True, 1), ("Harvest", False, 0)):
        page.bookmarkPage(title)
        page.addOutlineEntry(title, title, level)
        page.lines(72, 200, wrapped(prose(title.split()[-1].lower(), 3)))
        page.put(72, 300, title if printed else "Nothing more.")
        page.showPage()
    document = page.read()
    assert [(section.title, section.level) for section in document.sections] == [
        ("The frost", 1),
        ("A thaw", 2),
        ("Harvest", 1),
    ]
    assert document.text.startswith("A thaw", document.sections[1].start)
    assert document.sections[2].start == document.pages[2].start


def test_front_matter_comes_from_the_page_when_the_fields_are_defaults(tmp_path):
    page = paper(tmp_path)
    page.setTitle("Microsoft Word - final_v3.docx")
    page.setAuthor("Administrator")
    document = page.read()
    assert document.title == "Frost and the yield of pears in the north"
    assert document.authors == ("Ann Example", "Bo van Sample", "Cy Instance")
    assert (document.year, document.doi) == (2019, "10.1234/orchard.2019.56")


def test_front_matter_from_fields_and_never_from_a_cited_work(tmp_path):
    page = Drawing(tmp_path)
    page.setTitle("Notes on frost")
    page.setAuthor("Example, Ann; Sample, Bo")
    page.lines(72, 200, [prose("pears", 1), "", "References", "Orchard J 2011; 3: 4-5. doi:10.1234/other.1"])
    document = page.read()
    assert (document.title, document.authors) == ("Notes on frost", ("Example, Ann", "Sample, Bo"))
    assert (document.year, document.doi) == (None, None)


def test_a_password_refuses_but_a_ban_on_copying_does_not(tmp_path):
    with pytest.raises(UnreadableError, match="password"):
        paper(tmp_path, encrypt="secret").read()
    assert "old orchard" in paper(tmp_path, encrypt=StandardEncryption("", "owner", canCopy=0)).read().text


@pytest.mark.parametrize("kept", [0, 0.01, 0.5, 0.9])
def test_a_file_cut_short_is_refused(tmp_path, kept):
    page = paper(tmp_path)
    page.save()
    data = page.path.read_bytes()
    page.path.write_bytes(data[: int(kept * len(data))])
    with pytest.raises(UnreadableError, match="cut short"):
        read_pdf(page.path)


def test_a_half_written_revision_is_refused_but_padding_is_not(tmp_path):
    page = paper(tmp_path)
    page.save()
    data = page.path.read_bytes()
    page.path.write_bytes(data + bytes(3000))
    assert "old orchard" in read_pdf(page.path).text
    page.path.write_bytes(data + b"7 0 obj\n<< /Length 900 >>\nstream\nBT")
    with pytest.raises(UnreadableError, match="cut short"):
        read_pdf(page.path)


def test_damaged_bytes_are_read_or_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(entry, "has_ocr", lambda: False)
    page = paper(tmp_path, pageCompression=0)
    page.save()
    data, chance, read = page.path.read_bytes(), random.Random(1), 0
    for _ in range(60):
        damaged = bytearray(data)
        for _ in range(15):
            damaged[chance.randrange(len(data))] = chance.choice(b"0-9 (/\xff")
        page.path.write_bytes(damaged)
        try:
            document = read_pdf(page.path)
        except UnreadableError:
            continue
        assert all(0 <= each.start <= each.end <= len(document.text) for each in document.pages)
        read += 1
    assert read


def test_the_page_limit_and_a_tick_for_each_page(tmp_path):
    page = Drawing(tmp_path)
    for _ in range(3):
        page.showPage()
    page.save()
    ticks = []
    assert len(read_pdf(page.path, lambda: ticks.append(1), pages=3).pages) == 3
    assert len(ticks) >= 3
    with pytest.raises(UnreadableError, match="SITUATE_MAX_PAGES"):
        read_pdf(page.path, pages=2)


def test_the_version_follows_the_ocr_extra_and_loads_no_parser(monkeypatch):
    versions = set()
    for found in (None, object()):
        monkeypatch.setattr(entry, "find_spec", lambda name, found=found: found)
        versions.add(entry.version())
    assert len(versions) == 2
    code = (
        "import sys, situate.formats; before = {*sys.modules}; from situate.formats import version; version('pdf');"
        "print({'numpy', 'pypdfium2', 'rapidocr'} & {*sys.modules} - before)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_without_ocr_each_scanned_page_is_named_with_the_cure(tmp_path, monkeypatch):
    monkeypatch.setattr(entry, "has_ocr", lambda: False)
    page = Drawing(tmp_path)
    for number in range(1, 11):
        if 4 <= number <= 8:
            page.drawImage(ImageReader(scan()), 0, 0, WIDTH, HEIGHT)
        if number == 7:
            page.put(72, 770, "Downloaded from the library of the orchard society", 8)
        if not 4 <= number <= 7:
            page.lines(72, 200, wrapped(prose("pears", number)))
        page.showPage()
    document = page.read()
    assert [gap.page for gap in document.gaps] == [4, 5, 6, 7]
    assert all("`ocr` extra" in gap.reason for gap in document.gaps)
    assert on_page(document, 8) == prose("pears", 8)


def letter():
    image = Image.new("L", (900, 300), 255)
    lines = "The pump was inspected on 4 May.\nIts seal was replaced by the maker.\nNo other fault was found."
    ImageDraw.Draw(image).multiline_text((20, 40), lines, font=ImageFont.load_default(34), fill=0, spacing=24)
    return image


def beside_text(folder, image):
    page = Drawing(folder)
    page.put(72, 150, "The letter below came with the invoice.")
    page.drawImage(ImageReader(image), 72, HEIGHT - 300, 360, 120)
    page.put(72, 400, "We filed it with the others.")
    return page


def test_only_a_picture_of_text_that_the_page_lacks_needs_ocr(tmp_path, monkeypatch):
    monkeypatch.setattr(entry, "has_ocr", lambda: False)
    for image in (letter(), letter().rotate(1.5, fillcolor=255), letter().point(lambda value: 255 - value)):
        assert ["picture of text" in gap.reason for gap in beside_text(tmp_path, image).read().gaps] == [True]
    photograph = Image.fromarray(np.random.default_rng(0).integers(0, 255, (30, 90), np.uint8)).resize((900, 300))
    chart = Image.new("L", (900, 300), 255)
    for at in range(30):
        ImageDraw.Draw(chart).rectangle((30 * at, 280 - 8 * at, 30 * at + 15, 290), fill=0)
    assert beside_text(tmp_path, photograph).read().gaps == beside_text(tmp_path, chart).read().gaps == ()
    page = beside_text(tmp_path, letter())
    page.setFont("Helvetica", 14)
    for y, line in ((210, "The pump was inspected on 4 May."), (232, "Its seal was replaced by the maker.")):
        page.drawString(80, HEIGHT - y, line, mode=3)
    document = page.read()
    assert (document.gaps, "seal was replaced" in document.text) == ((), True)


def test_ocr_reads_a_scan_beside_text_in_its_place(tmp_path):
    pytest.importorskip("rapidocr")
    assert " ".join(beside_text(tmp_path, letter()).read().text.split()) == (
        "The letter below came with the invoice. The pump was inspected on 4 May. Its seal was replaced by the maker."
        " No other fault was found. We filed it with the others."
    )


def test_ocr_reads_scans_whichever_way_up_and_offline(tmp_path, monkeypatch):
    pytest.importorskip("rapidocr")
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("OCR tried to connect"))
    page = Drawing(tmp_path)
    for angle in (0, 90, 180):
        image = scan(f"The trial enrolled {260 + angle} patients")
        image = image.rotate(angle, expand=True)
        page.setPageSize((image.width / 3, image.height / 3))
        page.drawImage(ImageReader(image), 0, 0, image.width / 3, image.height / 3)
        page.showPage()
    document = page.read()
    assert [on_page(document, n) for n in (1, 2, 3)] == [f"The trial enrolled {n} patients" for n in (260, 350, 440)]
    assert document.gaps == ()


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_quotes_rectangles_cover_its_ink_and_no_other(tmp_path, rotation):
    page = Drawing(tmp_path, pagesize=(HEIGHT, HEIGHT), cropBox=(30, 300, 700, 760))
    page.setPageRotation(rotation)
    quoted = ["All of the patients in it were random-", "ised in blocks of four"]
    for line, other, y in zip(quoted, wrapped(prose("plums", 2)), (200, 214), strict=False):
        page.setFillColorRGB(1, 0, 0)
        page.put(72, y, line)
        page.setFillColorRGB(0, 0, 1)
        page.put(320, y, other)
    page.save()
    pixels = np.array(Image.open(io.BytesIO(render.page_png(page.path, 1, 900))).convert("RGB"), int)
    height, width, _ = pixels.shape
    rectangles = render.quote_rectangles(page.path, 1, "All of the patients in it were randomised in blocks of four")
    covered = np.zeros((height, width), bool)
    for left, top, across, down in rectangles:
        covered[
            int(top * height) : int((top + down) * height) + 1, int(left * width) : int((left + across) * width) + 1
        ] = 1
    red, blue = pixels[..., 0] - pixels[..., 2] > 100, pixels[..., 2] - pixels[..., 0] > 100
    assert (len(rectangles), abs(width - 900) <= 1) == (2, True)
    assert covered[red].mean() > 0.98
    assert not covered[blue].any()


def test_rendering_from_threads_and_what_is_not_there(tmp_path):
    page = paper(tmp_path)
    page.save()
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: render.page_png(page.path, 1, 200), range(8)))) == 1
    assert render.quote_rectangles(page.path, 1, "Nobody wrote such words on this sheet") == []
    with pytest.raises(SituateError, match="no page 2"):
        render.page_png(page.path, 2)


@pytest.mark.parametrize(
    ("item", "cited"),
    [("Example A, Sample B. On frost. Orchard J 2011; 3: 4-5.", True), ("We sowed it in 2011.", False)],
)
def test_a_reference_list_with_no_heading(tmp_path, item, cited):
    page = Drawing(tmp_path)
    y = page.lines(72, 200, wrapped(prose("pears", 4), 90))
    page.lines(72, y + 20, [f"{number}. {item}" for number in range(1, 7)])
    document = page.read()
    starts = [section.start for section in document.sections if section.references]
    assert starts == [document.text.index("1. ")] * cited


@pytest.mark.parametrize(
    ("lines", "doi"),
    [
        (["Our data are deposited at doi:10.1234/store.77", "", "DOI 10.1234/orchard.5"], "10.1234/orchard.5"),
        (["Our data are deposited at doi:10.1234/store.77"], None),
        (["Scripts: 10.5281/zenodo.1", "", "https://doi.org/10.1234/orchard.5"], "10.1234/orchard.5"),
        (["Printed in the Orchard Journal, https://doi.org/10.1234/j.", "orchard.0056"], "10.1234/j.orchard.0056"),
        (["Printed in the Orchard Journal, https://doi.org/10.1234/pear-", "tree56"], "10.1234/pear-tree56"),
        (["Printed in the Orchard Journal, https://doi.org/10.1234/j5.", "2019 was dry."], "10.1234/j5"),
    ],
)
def test_the_doi_is_the_papers_own_and_whole(tmp_path, lines, doi):
    page = Drawing(tmp_path)
    page.lines(72, 200, lines)
    assert page.read().doi == doi


def test_a_cover_sheet_gives_way_to_the_paper(tmp_path):
    page = Drawing(tmp_path)
    page.put(72, 120, "The Valley College Digital Repository", 22)
    page.lines(72, 200, ["Downloaded from the college's site.", "Copyright 2025. See our take-down policy."])
    page.showPage()
    page.put(72, 120, "Late frost and the yield of pears", 18)
    page.lines(72, 200, ["Orchard J 2019; 12: 34. doi:10.1234/orchard.5", "", *wrapped(prose("pears", 8), 90)])
    document = page.read()
    assert (document.title, document.year) == ("Late frost and the yield of pears", 2019)
    assert document.doi == "10.1234/orchard.5"
