import pytest
from formats.office_builder import book, chapter

from situate.errors import UnreadableError


def outline(document):
    return [(section.title, section.level, section.references) for section in document.sections]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>−0.8 (95% CI &minus;1.4 to −0.2); 10<sup>6</sup> CO<sub>2</sub>", "−0.8 (95% CI −1.4 to −0.2); 10^6 CO2"),
        ("<div>12</div><div>34</div>5<br>6", "12\n\n34\n\n5\n6"),
        ("<p>ran&shy;dom<b>ised</b>\n  trial<!-- no --><script>no</script><span hidden>no</span>", "randomised trial"),
        ("<p>患者每日\n服用<ruby>薬<rt>くすり</rt></ruby>", "患者每日服用薬"),
        ("<ol start=3><li><p>c<li>d<ul><li>e</ul></ol>f", "3. c\n\n4. d\n\n- e\n\nf"),
        ("<pre>a\n  b</pre>", "a\n  b"),
        ("<p>now <del>12</del><ins>34</ins>", "now ~~12~~34"),
        ("<p>a <img alt='A red fox'> b", "a b\n\nA red fox"),
        ("<html><head><title/></head><body><p>kept</p></body></html>", "kept"),
        (
            f"<table><tr><td>4.1<td>Rent<tr><td>(a)<td><p>{'It is due. ' * 10}<p>Pay.<tr><td><td>Or go.</table>",
            f"4.1 Rent\n\n(a){' It is due.' * 10}\n\nPay.\n\nOr go.",
        ),
        ("<table><tr><td>Menu<td><h1>Title</h1><p>Text</table>", "Menu\n\nTitle\n\nText"),
    ],
)
def test_html_text(parse, html, text):
    assert parse("a.html", html).text == text


def test_merged_and_nested_cells(parse):
    html = """<table><caption>Doses</caption>
    <tr><th rowspan=2>Arm<th colspan=3>Week<tr><th>1<th>2<th>3
    <tr><td rowspan=2>Drug<td>12<td>34<td rowspan=2>56
    <tr><td>7<td>a<table><tr><td>x<td>y<tr><td>8<td>9</table>b
    <tr><td>None<td colspan=2>lost<td>0</table>"""
    assert parse("a.html", html).text.split("\n") == [
        "Doses",
        "",
        "| Arm | Week / 1 | 2 | 3 |",
        "| --- | --- | --- | --- |",
        "| Drug | 12 | 34 | 56 |",
        "| Drug | 7 | a (x, y; 8, 9) b |  |",
        "| None | lost |  | 0 |",
    ]


def test_a_row_of_data_is_not_made_a_header(parse):
    text = parse("a.html", "<table><tr><td>12<td>34<tr><td>56<td>78</table>").text
    assert text == "|  |  |\n| --- | --- |\n| 12 | 34 |\n| 56 | 78 |"


def test_html_structure_and_citation_tags(parse):
    html = """<meta charset="windows-1252"><title>Site</title><meta name="citation_title" content="Café tides">
    <meta name="citation_author" content="Writer, A"><meta name="citation_author" content="Writer, B">
    <meta name="citation_date" content="2019/02/03"><meta name="citation_doi" content="10.1234/x">
    <nav><h2>Menu</h2></nav><h1>Tides</h1><h2>Sources</h2><ol class="references"><li>A</ol><h2>Links</h2>"""
    document = parse("a.htm", html.encode("cp1252"))
    assert (document.title, document.year, document.doi) == ("Café tides", 2019, "10.1234/x")
    assert document.authors == ("Writer, A", "Writer, B")
    assert outline(document) == [("Tides", 1, False), ("Sources", 2, True), ("Links", 2, False)]


@pytest.mark.parametrize("name", ["a.html", "a.xml"])
def test_depth(parse, name):
    def nested(depth):
        return "<div>" * depth + "deep" + "</div>" * depth

    assert parse(name, nested(990)).text == parse(name, nested(1500), depth=1600).text == "deep"
    for depth in (1500, 100_000):
        with pytest.raises(UnreadableError, match="SITUATE_MAX_DEPTH"):
            parse(name, nested(depth))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_declared_entities_are_not_expanded(parse, write, encoding):
    other = write("other.txt", "another file").as_uri()
    xml = f'<!DOCTYPE a [<!ENTITY x "many"><!ENTITY y SYSTEM "{other}">]><a>1 &x; <b>2</b> &y; &amp;lt; 3</a>'
    assert parse("a.xml", xml.encode(encoding)).text == "1 &x; 2 &y; &lt; 3"


def test_other_xml_is_plain_blocks(parse):
    xml = '<log><item id="7"><low>12</low><high>34</high></item><note>An <em>un</em>usual day</note></log>'
    assert parse("a.xml", xml).text == "id: 7\n\n12\n\n34\n\nAn unusual day"
    with pytest.raises(UnreadableError, match="line 2"):
        parse("a.xml", "<a>\n<b></a>")


def test_jats(parse):
    xml = """<!DOCTYPE article SYSTEM "absent.dtd"><article><front><article-meta>
    <article-id pub-id-type="pmid">1</article-id><article-id pub-id-type="doi">10.1234/j.1</article-id>
    <title-group><article-title>On <italic>tides</italic></article-title></title-group><contrib-group>
    <contrib contrib-type="author"><name><surname>Writer</surname><given-names>A</given-names></name></contrib>
    <contrib contrib-type="editor"><name><surname>Editor</surname></name></contrib></contrib-group>
    <pub-date><year>2018</year></pub-date><abstract><p>Short.</p></abstract></article-meta></front>
    <body><p>First.</p><sec><label>2</label><title>Results</title><sec><title>Height</title>
    <p>It rose &ge;10<sup>3</sup> <fig><label>Fig 1</label><caption><p>A plot.</p></caption></fig>times.</p>
    </sec></sec></body><back><ref-list><ref><label>1</label><element-citation><name><surname>Other</surname>
    <given-names>B</given-names></name><volume>12</volume><fpage>34</fpage></element-citation></ref></ref-list></back>
    <floats-group><table-wrap><label>Table 1</label><alternatives><graphic/><table><thead><tr><td>Port</td><td>m</td>
    </tr></thead><tbody><tr><td>North</td><td>4</td></tr></tbody></table></alternatives></table-wrap></floats-group>
    </article>"""
    document = parse("a.nxml", xml)
    assert (document.title, document.authors, document.year) == ("On tides", ("A Writer",), 2018)
    assert document.doi == "10.1234/j.1"
    assert outline(document)[1:] == [
        ("Abstract", 1, False),
        ("Main text", 1, False),
        ("2 Results", 1, False),
        ("Height", 2, False),
        ("References", 1, True),
        ("Figures and tables", 1, False),
    ]
    assert document.text.split("\n\n")[-5:] == [
        "It rose ≥10^3 times.",
        "Fig 1 A plot.",
        "1 Other B, 12, 34",
        "Table 1",
        "| Port | m |\n| --- | --- |\n| North | 4 |",
    ]


@pytest.mark.parametrize("broken", [None, bytes(range(256)), ""])
def test_epub_is_read_in_spine_order_around_a_broken_chapter(parse, broken):
    document = parse("a.epub", book({3: chapter("<h1>Three</h1>"), 1: chapter("<h1>One</h1>a&nbsp;b"), 2: broken}))
    assert document.text == "One\n\na b\n\nThree"
    assert (document.title, document.authors, document.year) == ("Tides", ("A Writer",), 1901)
    assert ["ch 2.xhtml" in gap.reason for gap in document.gaps] == [True]


def test_a_malformed_chapter_is_named_and_its_text_saved(parse):
    document = parse("a.epub", book({1: chapter("<p>salt & sand<br>sea")}))
    assert document.text == "salt & sand\nsea"
    assert "ch 1.xhtml is malformed" in document.gaps[0].reason


@pytest.mark.parametrize(
    ("item", "contents"),
    [
        (
            'properties="nav"',
            '<nav><ol><li><a href="ch%201.xhtml">Ebb</a>'
            '<ol><li><a href="ch%201.xhtml#x">Flow</a></li></ol></li></ol></nav>',
        ),
        (
            'media-type="application/x-dtbncx+xml"',
            '<ncx><navPoint><navLabel>Ebb</navLabel><content src="ch%201.xhtml"/><navPoint><navLabel>Flow</navLabel>'
            '<content src="ch%201.xhtml#x"/></navPoint></navPoint></ncx>',
        ),
    ],
)
def test_the_table_of_contents_names_chapters_with_no_heading(parse, item, contents):
    members = book({1: chapter('<p>Out.</p><p id="x">In.</p>')}, f'<item id="t" href="toc" {item}/>')
    sections = parse("a.epub", {**members, "b/toc": contents}).sections
    assert [(section.title, section.start, section.level) for section in sections] == [("Ebb", 0, 1), ("Flow", 6, 2)]


def test_drm_is_named_but_a_locked_font_is_not(parse):
    def locked(part):
        listing = f'<encryption><CipherReference URI="{part}"/></encryption>'
        return {**book({1: chapter("Text.")}), "META-INF/encryption.xml": listing}

    assert parse("a.epub", locked("b/font.otf")).text == "Text."
    with pytest.raises(UnreadableError, match="DRM"):
        parse("a.epub", locked("b/ch%201.xhtml"))
