"""A sample of each format that uses most of what its parser knows."""

import json
import re

from formats.office_builder import (
    SPACES,
    article,
    book,
    cell,
    chapter,
    docx,
    frame,
    links,
    paragraph,
    pptx,
    run,
    table,
    text_box,
    xlsx,
)

X, Y = run("2"), run("x+1")
OFFICE_MATH = (
    f'<oMath>{X}<f><fPr><type w:val="bar"/></fPr><num>{X}</num><den>{Y}</den></f><rad><deg>{X}</deg><e>{Y}</e></rad>'
    f'<sSubSup><e>{Y}</e><sub>{X}</sub><sup>{X}</sup></sSubSup><nary><naryPr><chr w:val="∑"/></naryPr><e>{Y}</e></nary>'
    f"<d><e><m><mr><e>{X}</e></mr></m></e></d><func><fName>{X}</fName><e><acc><e>{Y}</e></acc></e></func>"
    f"<sPre><sub>{X}</sub><e><limLow><e>{X}</e><lim>{Y}</lim></limLow></e></sPre></oMath>"
)
MATHML = (
    '<math><mn>2</mn><mo>\u2062</mo><mfrac linethickness="1"><mn>1</mn><msqrt>'
    "<mi>x</mi></msqrt></mfrac><mroot><mn>8</mn><mn>3</mn></mroot>"
    '<mfenced separators=";"><mn>3</mn><mover><mi>x</mi><mo>^</mo></mover>'
    "</mfenced><mtable><mtr><mtd>1</mtd></mtr></mtable>"
    "<mmultiscripts><mi>C</mi><mprescripts/><none/><msubsup><mi>a</mi>"
    "<mn>1</mn><mn>2</mn></msubsup></mmultiscripts></math>"
)
GRID = (
    '<tr><th rowspan="2">Port</th><th colspan="2">Tide</th></tr><tr>'
    "<td>1</td><td>2.5</td></tr><tr><td>North</td><td>3</td></tr>"
)
CALS = (
    '<table><tgroup><colspec colname="a" colnum="1"/><colspec colname="b"/>'
    '<spanspec spanname="s" namest="a" nameend="b"/><thead><row>'
    '<entry spanname="s">Tide</entry></row></thead><tbody><row><entry morerows="1">1</entry>'
    '<entry colname="b">2</entry></row></tbody></tgroup></table>'
)
PAGE = (
    "<style>.a b, #c{display:none} @media print{s{text-decoration:none}} ol{list-style:lower-roman}</style>"
    '<h1 id="c">Tides</h1>'
    '<p class="a" style="font-family:Symbol">It is <b>10</b><sup><a href="#n">3</a>'
    '</sup> <s>or <sub>4</sub></s><br/><img alt="A fox"/></p>'
    f'<ol start="2" reversed=""><li value="4">Ebb {MATHML}</li></ol>'
    f"<table><caption>T</caption>{GRID}</table><pre>a\n b</pre>"
    '<p>Tide: <input type="radio" checked=""/>Ebb <input type="radio"/>Flood <select>'
    '<option selected="">a</option></select></p>'
    '<h2 role="doc-bibliography">References</h2><meta name="author" content="A Writer"/>'
    '<script type="application/ld+json">'
    '{"@graph": [{"@id": "a", "author": [{"@id": "a"}], "datePublished": "2019"}]}</script>'
)
WORD = (
    paragraph("Tides", '<pStyle w:val="H"/><numPr><ilvl w:val="1"/><numId w:val="1"/></numPr>')
    + "<p>"
    + run("10")
    + run("6", '<vertAlign w:val="superscript"/><strike/>')
    + run("m", '<rStyle w:val="H"/>')
    + f"{OFFICE_MATH}"
    '<r><sym w:font="Symbol" w:char="F0B3"/><footnoteReference w:id="1"/>'
    '<instrText>EQ \\f(1,2)</instrText><fldChar w:fldCharType="end">'
    '<ffData><ddList><result w:val="0"/><listEntry w:val="Ebb"/></ddList></ffData></fldChar></r>'
    f"<sdt><sdtPr><checkbox><checked/></checkbox></sdtPr><sdtContent>{X}</sdtContent>"
    f"</sdt><txbxContent>{paragraph('Boxed')}</txbxContent></p>"
    + table(
        ['<trPr><tblHeader/><gridBefore w:val="1"/></trPr>', cell("Port", '<gridSpan w:val="2"/>')],
        [cell("North", '<vMerge w:val="restart"/>'), cell("1"), cell("2")],
        [cell("", "<vMerge/>"), cell("3"), cell("4")],
    )
)
LEVEL = (
    '<lvl w:ilvl="1"><start w:val="3"/><numFmt w:val="lowerLetter"/>'
    '<lvlRestart w:val="0"/><lvlText w:val="%1.%2"/></lvl>'
)
CHART = (
    '<ser><tx><v>Share</v></tx><cat><pt idx="0">May</pt></cat><val>'
    '<formatCode>0%</formatCode><pt idx="0">0.25</pt></val></ser>'
)
FORMULAS = [
    'IF(AND(B2>=1,NOT(B3<>2)),ROUND(-B2^2/3,1)&"x",IFERROR(1/0,50%))',
    "SUM(B:B,S!$B$2)*AVERAGE(B2:B3)-MEDIAN(B2:B3)+SQRT(Rate)+PRODUCT(MIN(B2),MAX(B3),COUNT(A1:B3))",
    'SUMIF(A2:A3,"<>Ebb",B2:B3)+COUNTIFS(B2:B3,">1")+SUMPRODUCT(B2:B3,B2:B3)+VLOOKUP("Ebb",A1:B3,2,FALSE)',
]
CODES = ['[>=9]"$"#,##0.0,"K";[Red](0.0%);"nil"', "[$-411]yyyy-mm-dd h:mm:ss.0", "(000) 000-0000", "[h]:mm"]
CELLS = (
    '<row r="1"><c r="A1" t="s"><v>0</v></c><c t="inlineStr"><is><t>m</t></is></c>'
    '<c r="D1" t="s" s="4"><v>1</v></c><c t="b"><v>1</v></c></row>'
    '<row><c t="s"><v>0</v></c><c s="0"><v>1200.5</v></c><c r="D2" t="d">'
    '<v>2024-01-01T00:00:00</v></c><c s="1"><v>45292</v></c></row>'
    '<row><c t="str"><f>A1</f><v>x</v></c><c s="2"><v>2</v></c><c r="D3" s="3">'
    '<f t="shared" si="0" ref="D3:E3">B3/2</f></c><c><f t="shared" si="0"/></c></row>'
)


def workbook(formulas=FORMULAS, codes=CODES):
    escaped = [re.sub('[<&"]', lambda sign: f"&#{ord(sign[0])};", text) for text in (*formulas, *codes)]
    rows = CELLS + "".join(
        f'<row><c r="F{4 + n}" s="{n}"><f>{text}</f></c></row>' for n, text in enumerate(escaped[: len(formulas)])
    )
    rows += '<row r="9"><c r="A9" t="s"><v>0</v></c><c r="B9" s="1"><v>1.5</v></c><c r="C9" s="2"/></row>'
    entries = "".join(
        f'<numFmt numFmtId="{n}" formatCode="{code}"/>' for n, code in enumerate(escaped[len(formulas) :])
    )
    used = "".join(f'<xf numFmtId="{n}" fontId="{n // 4}"/>' for n in range(5))
    return xlsx(
        rows,
        '<si><t>Ebb</t></si><si><r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>6</t></r></si>',
        f"<numFmts>{entries}</numFmts><fonts><font/><font><strike/>"
        f'<name val="Symbol"/></font></fonts><cellXfs>{used}</cellXfs>',
        '<workbookPr date1904="0"/><calcPr fullCalcOnLoad="1"/><definedNames>'
        '<definedName name="Rate">S!$B$3</definedName></definedNames>',
        '<mergeCells><mergeCell ref="A2:A3"/></mergeCells>',
    ) | {
        "xl/_rels/1.xml.rels": links(table="table.xml", comments="notes.xml"),
        "xl/table.xml": '<table ref="A1:B3"/>',
        "xl/notes.xml": '<comments><comment ref="A1">Or so.</comment></comments>',
    }


SAMPLES = {
    "docx": docx(
        WORD,
        styles=(
            '<style w:styleId="H"><name w:val="heading 1"/><basedOn w:val="H"/>'
            '<rPr><rFonts w:ascii="Symbol"/></rPr></style>'
        ),
        numbering=f'<abstractNum w:abstractNumId="0"><numStyleLink w:val="H"/>{LEVEL}</abstractNum><num w:numId="1">'
        '<abstractNumId w:val="0"/><lvlOverride w:ilvl="1"><startOverride w:val="2"/></lvlOverride></num>',
        footnotes=f'<footnote w:id="1">{paragraph("Or so.")}</footnote>',
        header=paragraph("Draft"),
    ),
    "pptx": pptx(
        text_box("Tides", None, '<nvPr><ph type="title" idx="0"/></nvPr>')
        + (
            f"<grpSp><grpSpPr>{frame(0, 0, 9, 9)}</grpSpPr>"
            f"{text_box('a', (0, 0, 4, 4))}{text_box('b', (5, 0, 4, 4))}</grpSp>"
        )
        + "".join(text_box("c", (left, top, 9, 9)) for left, top in ((20, 0), (0, 20), (20, 20)))
        + text_box(
            f'<p><pPr lvl="1"><buAutoNum type="alphaLcParenR" startAt="2"/></pPr><r>'
            f'<rPr baseline="30000" strike="sngStrike"/><t>d</t></r><m>{OFFICE_MATH}</m></p>'
        )
        + (
            f'<graphicFrame>{frame(40, 0, 9, 9)}{table(map(cell, "ab"), map(cell, "12"))}<chart r:id="chart"/>'
            f"</graphicFrame>"
        ),
        text_box("prompt", (0, 0, 9, 9), '<nvPr><ph idx="0"/></nvPr>'),
        comments="<cm><text>Why?</text></cm>",
    )
    | {
        "p/_rels/1.xml.rels": links(slideLayout="layout.xml", comments="comments.xml", chart="chart.xml"),
        "p/chart.xml": f"<chartSpace {SPACES}>{CHART}</chartSpace>",
    },
    "xlsx": workbook(),
    "epub": book(
        {1: chapter(f'<link rel="stylesheet" href="s.css"/>{PAGE}'), 2: chapter('<p id="x">In.</p>')},
        '<item id="t" href="toc.xml" properties="nav" media-type="image/png" fallback="c1"/>',
        '<dc:creator id="a" role="aut">A Writer</dc:creator><meta refines="#a" property="role">trl</meta>'
        '<dc:date event="publication">1901</dc:date>',
    )
    | {"b/toc.xml": '<nav><ol><li><a href="ch%202.xhtml#x">Flow</a></li></ol></nav>', "b/s.css": "ol li{display:none}"},
    "html": f"<html><head><title>Tides</title></head><body>{PAGE}</body></html>",
    "jats": article(
        f"<sec><label>1</label><title>Results</title>"
        f'<p>It was 12<xref ref-type="bibr">3</xref> <strike>4</strike>{MATHML}<fig><label>1</label><graphic/></fig>'
        f'<list list-type="order" id="a"><list-item><p>Ebb</p></list-item>'
        f"</list></p><array><tbody>{GRID}</tbody></array>{CALS}</sec>"
        "<ref-list><ref><label>1</label><element-citation><name><surname>Other</surname>"
        "</name><volume>1</volume></element-citation></ref></ref-list>",
        "<title-group><article-title>Tides</article-title></title-group><contrib-group>"
        '<contrib contrib-type="author"><collab>The <b>Group</b></collab>'
        "</contrib><contrib><name><surname>Writer</surname></name></contrib>"
        "</contrib-group><pub-date><year>2018</year></pub-date>",
    ),
    "xml": (
        f'<log><title>Tides</title><item id="7"><low>12</low></item>'
        f"<para>An <del>odd</del> day<lb/>{MATHML}</para>{CALS}</log>"
    ),
    "csv": (
        'sep=;\nCosts;;;Fees;\nItem;Cost;;Port;Fee\nrope;1,5;;"north; east";5\n'
        "tar;2;;south;6\n\nDay;Low;High\n;a;b\n2024-01-01;1;2\nIn tonnes.\n"
    ),
    "md": (
        "---\ntitle: Tides\ntags: [sea, moon]\nauthor:\n  - name: {given: A}\nport: &a {name: North}\n---\n"
        "# The *moon* {#a}\n\n~~Old~~ new\n\n```\n# code\n```\n\n| a |\n| - |\n\nReferences\n---\n"
    ),
    "txt": (
        "Contents\n\nCHAPTER I\nCHAPTER II\nCHAPTER III\n\nVOLUME I. CHAPTER I\n\n"
        "It began.\n\nTides\n=====\n\n## Ebb\n\n第十二章 风暴\n\nReferences\n"
    ),
    "jsonl": json.dumps(
        {"_id": 1, "title": "T", "text": "CHAPTER I\n\na", "metadata": {"year": 1999, "authors": ["A"]}}
    )
    + '\n{"_id": "b", "text": ""}\n',
}
