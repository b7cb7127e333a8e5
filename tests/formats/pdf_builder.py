"""Makes the PDFs that the tests read. Positions are in points from the top left corner."""

import itertools
import textwrap

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from situate.formats.pdf import reader
from situate.formats.source import SourceFile
from situate.limits import Limits

WIDTH, HEIGHT = 612, 792
pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))


def read_pdf(path, tick=lambda: None, **limits):
    return reader.read(SourceFile(path, Limits(**limits), tick))


class Drawing(Canvas):
    def __init__(self, folder, **options):
        self.path = folder / "drawn.pdf"
        super().__init__(str(self.path), **{"pagesize": (WIDTH, HEIGHT), "invariant": True, **options})

    def put(self, x, y, text, size=10, font="Helvetica"):
        self.setFont(font, size)
        self.drawString(x, HEIGHT - y, text)
        return x + self.stringWidth(text, font, size)

    def lines(self, x, y, lines, size=10, font="Helvetica"):
        for number, line in enumerate(lines):
            self.put(x, y + 1.2 * size * number, line, size, font)
        return y + 1.2 * size * len(lines)

    def cells(self, xs, y, rows, size=9):
        for number, row in enumerate(rows):
            for x, cell in zip(xs, row, strict=False):
                self.put(x, y + 14 * number, cell, size)
        return y + 14 * len(rows)

    def read(self):
        self.save()
        return read_pdf(self.path)


def prose(subject, sentences):
    """Sentences that differ from each other, and from those on any other subject."""
    verbs = itertools.cycle(["measured", "weighed again", "described", "compared with care", "counted"])
    places = itertools.cycle(["near the river", "in the old orchard", "before the first frost"])
    return " ".join(f"The {subject} of plot {n} were {next(verbs)} {next(places)}." for n in range(sentences))


def wrapped(text, width=48):
    return textwrap.wrap(text, width)


def on_page(document, number):
    page = document.pages[number - 1]
    return document.text[page.start : page.end]


def mapped_pdf(folder, lines, mapping):
    """One page in a font whose codes mean what `mapping` says, as UTF-16 in hex. Other codes are ASCII."""
    pairs = "\n".join(f"<{code:02X}> <{units}>" for code, units in mapping.items())
    cmap = (
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /Own def\n"
        "1 begincodespacerange <00> <FF> endcodespacerange\n"
        f"{len(mapping)} beginbfchar\n{pairs}\nendbfchar\nendcmap end end"
    )
    content = "\n".join(f"BT /F 12 Tf {x} {HEIGHT - y} Td <{codes.hex()}> Tj ET" for x, y, codes in lines)
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {WIDTH} {HEIGHT}] /Contents 4 0 R /Resources << /Font << /F 5 0 R"
        " >> >> >>",
        f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Courier /ToUnicode 6 0 R"
        " /Encoding << /Differences [126 /nameless] >> >>",
        f"<< /Length {len(cmap)} >>\nstream\n{cmap}\nendstream",
    ]
    body, table = "%PDF-1.4\n", "xref\n0 7\n0000000000 65535 f \n"
    for number, part in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{part}\nendobj\n"
    path = folder / "mapped.pdf"
    path.write_bytes(f"{body}{table}trailer\n<< /Size 7 /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n".encode())
    return path


def script_pdf(folder, lines):
    """Draws (x, y, text) from left to right, in any script, by lending its letters the glyphs of Latin ones."""
    spare = (code for code in range(65, 123) if chr(code).isalpha())
    codes = {letter: next(spare) for letter in sorted({c for *_, text in lines for c in text if c.isalpha()})}
    drawn = [(x, y, bytes(codes.get(c, ord(c)) for c in text)) for x, y, text in lines]
    return mapped_pdf(folder, drawn, {code: letter.encode("utf-16-be").hex() for letter, code in codes.items()})
