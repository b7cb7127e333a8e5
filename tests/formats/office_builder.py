"""Office and EPUB files, as the members of their ZIP containers."""

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SPACES = (
    'xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    f'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="{RELATIONS}"'
)


def links(**targets):
    """A link's type is its id without the digits."""
    entries = (
        f'<Relationship Id="{name}" Type="{RELATIONS}/{name.rstrip("0123456789")}" Target="{target}"/>'
        for name, target in targets.items()
    )
    return f"<Relationships>{''.join(entries)}</Relationships>"


def docx(body, **parts):
    return {
        "_rels/.rels": links(officeDocument="/word/main.xml"),
        "word/main.xml": f"<document {SPACES}><body>{body}</body></document>",
        "word/_rels/main.xml.rels": links(**{name: f"{name}.xml" for name in parts}),
        **{f"word/{name}.xml": f"<{name} {SPACES}>{xml}</{name}>" for name, xml in parts.items()},
    }


def run(text, style=""):
    return f"<r><rPr>{style}</rPr><t>{text}</t></r>"


def paragraph(text, style=""):
    return f"<p><pPr>{style}</pPr>{run(text)}</p>"


def cell(text, style="", more=""):
    return f"<tc><tcPr>{style}</tcPr>{paragraph(text)}{more}</tc>"


def table(*rows):
    return "<tbl>" + "".join(f"<tr>{''.join(row)}</tr>" for row in rows) + "</tbl>"


def xlsx(
    rows,
    strings="",
    styles="",
    settings="",
    after="",
    space="http://schemas.openxmlformats.org/spreadsheetml/2006/main",
):
    sheets = '<sheets><sheet name="S" r:id="worksheet"/></sheets>'
    return {
        "_rels/.rels": links(officeDocument="xl/main.xml"),
        "xl/main.xml": f'<workbook xmlns="{space}" xmlns:r="{RELATIONS}">{sheets}{settings}</workbook>',
        "xl/_rels/main.xml.rels": links(worksheet="1.xml", sharedStrings="strings.xml", styles="styles.xml"),
        "xl/1.xml": f'<worksheet xmlns="{space}"><sheetData>{rows}</sheetData>{after}</worksheet>',
        "xl/strings.xml": f'<sst xmlns="{space}">{strings}</sst>',
        "xl/styles.xml": f'<styleSheet xmlns="{space}">{styles}</styleSheet>',
    }


def pptx(shapes, layout="", master="", comments=""):
    return {
        "_rels/.rels": links(officeDocument="p/main.xml"),
        "p/main.xml": f'<presentation {SPACES}><sldIdLst><sldId r:id="slide"/></sldIdLst></presentation>',
        "p/_rels/main.xml.rels": links(slide="1.xml"),
        "p/1.xml": f"<sld {SPACES}><cSld><spTree>{shapes}</spTree></cSld></sld>",
        "p/_rels/1.xml.rels": links(slideLayout="layout.xml", comments="comments.xml"),
        "p/layout.xml": f"<sldLayout>{layout}</sldLayout>",
        "p/_rels/layout.xml.rels": links(slideMaster="master.xml"),
        "p/master.xml": f"<sldMaster>{master}</sldMaster>",
        "p/comments.xml": f"<cmLst>{comments}</cmLst>",
    }


def frame(left, top, width, height):
    return f'<xfrm><off x="{left}" y="{top}"/><ext cx="{width}" cy="{height}"/></xfrm>'


def text_box(text, place=None, marks=""):
    body = text if text.startswith("<") else f"<p><r><t>{text}</t></r></p>"
    return f"<sp><nvSpPr>{marks}</nvSpPr><spPr>{frame(*place) if place else ''}</spPr><txBody>{body}</txBody></sp>"


def article(body, meta=""):
    return f"<article><front><article-meta>{meta}</article-meta></front><body>{body}</body></article>"


def chapter(body):
    return f'<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>{body}</body></html>'


def book(
    chapters, extra="", about="<dc:title>Tides</dc:title><dc:creator>A Writer</dc:creator><dc:date>1901-05</dc:date>"
):
    """Stores the chapters in the order given, and lists them in the spine by name."""
    items = "".join(f'<item id="c{name}" href="ch%20{name}.xhtml"/>' for name in chapters)
    spine = "".join(f'<itemref idref="c{name}"/>' for name in sorted(chapters))
    return {
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="b/p.opf"/></rootfiles></container>',
        "b/p.opf": '<package xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<metadata>{about}</metadata>"
        f"<manifest>{items}{extra}</manifest><spine>{spine}</spine></package>",
        **{f"b/ch {name}.xhtml": data for name, data in chapters.items() if data is not None},
    }
