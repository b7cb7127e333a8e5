"""Styles, forms, marks of notes and metadata in HTML, JATS, EPUB and Markdown."""

import pytest
from formats.office_builder import article, book, chapter


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('<i style="TEXT-DECORATION: red line-through">18 <b>euros</b></i> 12', "~~18 euros~~ 12"),
        (
            "<style>.price .old, u{text-decoration-line:line-through}</style>"
            "<p class=price><b class=old>1</b>2<p><b class=old>3",
            "~~1~~2\n\n3",
        ),
        ("<style>s.on{text-decoration:none}</style><s class=on>1</s>", "1"),
        ("<del><p>a<p>b<s>c</s></del>", "~~a~~\n\n~~bc~~"),
        (
            "<table><tr><th>a<th>b<tr style='text-decoration:line-through'><td>x<td>1<tr hidden>"
            "<td>y<td>2<tr><td>z<td hidden>3<td><s>4</s> 5</table>",
            "| a | b |\n| --- | --- |\n| z | 5 |",
        ),
        ("<style>/* a{} */ .x{display:none} #y{visibility:hidden}</style>a<b class=x>no</b><b id=y>no</b>", "a"),
        ("<style>.x{display:none} .x:target{display:block}</style><b class=x>a</b>", "a"),
        ("<style>.x{display:none}</style><script>open('.x')</script><b class=x>a</b>", "a"),
        ("<style>.x{display:none}</style><script src=count.js></script><h2>a</h2><p class=x>no", "a"),
        ("<style>.x{display:none}</style><script src=faq.js></script><button>q</button><div class=x>a</div>", "q\n\na"),
        ("<style>#y{display:none}</style><script src=t.js></script><i aria-controls=y>q</i><p id=y>a", "q\n\na"),
        (
            "<style>a{content:'}'}@media screen{b{display:none!important;display:block}}</style>a<b>no",
            "a",
        ),
        ("<style>@media print{.x{display:none}}</style><b class=x>a</b>", "a"),
        ("<style>.up{vertical-align:super}</style>10<span class=up>6</span>", "10^6"),
        ("5 <font face=Symbol>m</font>g <span style=\"font-family:'Symbol'\"><b>a</b></span>", "5 μg α"),
        ("<ol type=a start=2><li>x<li hidden>no<li>y</ol><ol reversed><li>x<li>y</ol>", "b. x\n\nc. y\n\n2. x\n\n1. y"),
        ("<style>ol ol{list-style:upper-roman}</style><ol><li>x<ol><li>y</ol></ol>", "1. x\n\nI. y"),
        ("<p>Tide: <input type=radio>Ebb <input type=radio checked>Flood", "Tide: ☐ Ebb ☒ Flood"),
        (
            "Port:<input value=North><input type=password value=no><select><option>a<option selected>b</select>",
            "Port: North b",
        ),
        (
            '12<sup><a href="#a">3</a>,<a href="#b">4</a></sup> 5<a href="#c"><sup>6</sup></a> 7<a href="#d">8</a>',
            "12[3,4] 5[6] 7[8]",
        ),
    ],
)
def test_html(parse, html, text):
    assert parse("a.html", html).text == text


@pytest.mark.parametrize(
    "head",
    [
        '<meta name="DCTERMS.creator" content="A Writer"><meta name="DCTERMS.issued" content="2019-02">',
        '<meta name="citation_authors" content="A Writer;">'
        '<time itemprop="datePublished" datetime="2019-02-03"></time>',
        '<script type="application/ld+json">{"@graph": [{"@id": "#a", "name": "A Writer"},'
        '{"author": {"@id": "#a"}, "dateModified": "2024", "datePublished": "2019-02-03"}]}</script>',
    ],
)
def test_a_pages_author_and_year(parse, head):
    document = parse("a.html", f"{head}<p>Text.")
    assert (document.authors, document.year) == (("A Writer",), 2019)


def cite(mark, kind="bibr"):
    return f'<xref ref-type="{kind}">{mark}</xref>'


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (f"12{cite(3)} and 0.04{cite('a', 'table-fn')}", "12[3] and 0.04[a]"),
        (f"12<sup>{cite(3)}–{cite(5)}</sup> and 12.{cite('<sup>3</sup>')}", "12[3–5] and 12.[3]"),
        (f"shown [{cite(3)}, {cite(5)}] (n = 12{cite(3)})", "shown [3, 5] (n = 12[3])"),
        (f"({cite('Darwin, 1859')}; Table {cite(2, 'table')})", "(Darwin, 1859; Table 2)"),
        ("Dose <strike>5</strike>10", "Dose ~~5~~10"),
        (
            '<list id="a" list-type="alpha-lower"><list-item><p>x</p></list-item></list>'
            '<list list-type="order" continued-from="a"><list-item><p>y</p></list-item>'
            "<list-item><label>*</label><p>z</p></list-item></list>",
            "a. x\n\n2. y\n\n* z",
        ),
        (
            "<array><tbody><tr><td>1</td><td>2</td></tr><tr><td>3</td><td>4</td></tr></tbody></array>",
            "|  |  |\n| --- | --- |\n| 1 | 2 |\n| 3 | 4 |",
        ),
    ],
)
def test_jats(parse, body, text):
    assert parse("a.xml", article(f"<p>{body}</p>")).text == text


def test_cals_entries_stand_in_the_columns_that_they_name(parse):
    def group(names, row):
        columns = (
            "".join(f'<colspec colname="{name}"/>' for name in names)
            + '<spanspec spanname="s" namest="a" nameend="b"/>'
        )
        head = "".join(f"<entry>{name}</entry>" for name in names)
        return f"<tgroup>{columns}<thead><row>{head}</row></thead><tbody><row>{row}</row></tbody></tgroup>"

    groups = group("abc", '<entry>x</entry><entry colname="c">7</entry>')
    groups += group("cabd", '<entry spanname="s">8</entry><entry>9</entry>')
    lines = parse("a.xml", article(f"<table>{groups}</table>")).text.split("\n")
    assert (lines[2], lines[4], lines[6]) == ("| x |  | 7 |", "| c | a | b | d |", "|  | 8 |  | 9 |")


def test_jats_authors_and_year(parse):
    member = "<contrib-group><contrib><name><surname>Member</surname></name></contrib></contrib-group>"
    meta = f"""<title-group><article-title>Tides{cite(1, "fn")}</article-title></title-group><contrib-group>
    <contrib><collab>The <italic>Tide</italic> Group{cite(1, "aff")}{member}</collab></contrib>
    <contrib contrib-type="Author"><name-alternatives><name name-style="eastern"><surname>Natsume</surname>
    <given-names>Soseki</given-names></name></name-alternatives></contrib>
    <contrib><string-name>C. <surname>Darwin</surname></string-name></contrib></contrib-group>
    <contrib-group content-type="editors"><contrib><name><surname>Editor</surname></name></contrib></contrib-group>
    <pub-date date-type="accepted"><year>2017</year></pub-date><pub-date iso-8601-date="2018-02-01"/>"""
    document = parse("a.xml", article("<p>Text.</p>", meta))
    assert (document.title, document.year) == ("Tides", 2018)
    assert document.authors == ("The Tide Group", "Natsume Soseki", "C. Darwin")


def test_epub_fallbacks_switches_and_style_sheets(parse):
    items = (
        '<item id="p" href="p.png" media-type="image/png" fallback="q"/>'
        '<item id="q" href="q.tif" media-type="image/tiff" fallback="c1"/>'
    )
    body = '<p><i class="x">no</i><i class="old">1</i>2</p><switch><case>no</case><default>3</default></switch>'
    members = book({1: chapter(body).replace("<title/>", '<link rel="stylesheet" href="s.css"/>')}, items)
    members["b/p.opf"] = members["b/p.opf"].replace('idref="c1"', 'idref="p"')
    document = parse("a.epub", members | {"b/s.css": ".x{display:none} .old{text-decoration:line-through}"})
    assert (document.text, document.gaps) == ("~~1~~2\n\n3", ())


def test_a_picture_that_falls_back_on_itself_is_named(parse):
    members = book({1: chapter("Text."), 2: None})
    members["b/p.opf"] = members["b/p.opf"].replace('id="c2"', 'id="c2" media-type="image/webp" fallback="c2"')
    assert "is a picture" in parse("a.epub", members).gaps[0].reason


@pytest.mark.parametrize(
    "about",
    [
        '<dc:title id="s">Series</dc:title><dc:title id="t">Tides</dc:title>'
        '<meta refines="#t" property="title-type">main</meta>'
        '<dc:creator id="a">A Writer</dc:creator><meta refines="#a" property="role">ill</meta>'
        '<meta refines="#a" property="role">aut</meta>'
        '<dc:creator id="b">A Translator</dc:creator><meta refines="#b" property="role">trl</meta>'
        '<meta property="dcterms:modified">2020</meta><meta property="dcterms:issued">1869</meta>',
        '<dc:Title>Tides</dc:Title><dc:creator role="edt">An Editor</dc:creator>'
        '<dc:creator role="AUT">A Writer</dc:creator>'
        '<dc:date event="modification">2020</dc:date><dc:date event="publication">2008</dc:date>'
        '<dc:date event="original-publication">1869</dc:date>',
    ],
)
def test_a_books_title_author_and_year(parse, about):
    document = parse("a.epub", book({1: chapter("Text.")}, about=about))
    assert (document.title, document.authors, document.year) == ("Tides", ("A Writer",), 1869)


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: 'Tides: a guide'\ntags: [sea, moon]\nDue date: 2024-03-01\n"
        "draft: false\nport:\n  name: North\n---",
        (
            '---\ntitle: Tides: a guide\ntags: "#sea #moon"\ndue_date: 2024-03-01 # soon\n'
            "draft: false\nport: {name: [[North]]}\n---"
        ).replace("[[North]]", '"[[North]]"'),
        '+++\ntitle = "Tides: a guide"\ntags = ["sea", "moon"]\n'
        'due_date = 2024-03-01\ndraft = false\n[port]\nname = "North"\n+++',
    ],
)
def test_front_matter_becomes_metadata(parse, front):
    document = parse("a.md", f"{front}\nText.")
    assert (document.title, document.sections) == ("Tides: a guide", ())
    assert document.metadata == {
        "tags": ["sea", "moon"],
        "due_date": "2024-03-01",
        "draft": "false",
        "port.name": "North",
    }


def test_aliases_do_not_multiply_front_matter(parse):
    lines = [f"a: &a {'x' * 5000}", "b: &b [" + "*a," * 1000 + "]", "c: [" + "*b," * 1000 + "]"]
    assert parse("a.md", "---\n" + "\n".join(lines) + "\n---\n").metadata == {"a": "x" * 5000}


def test_front_matter_filters(library, tmp_path):
    for name, front in [("a", "Status: done\ntags: [sea]"), ("b", "status: draft\ntags: sea, moon")]:
        (tmp_path / f"{name}.md").write_text(f"---\n{front}\n---\nThe tide rises at port {name}.")
    for where, name in [("Status=done", "a.md"), ("tags=moon", "b.md")]:
        assert {hit.doc[-4:] for hit in library.search("tide", paths=[tmp_path], where=where)} == {name}
