import pytest

from situate.errors import UnreadableError

NAMES = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("o", "t", "s", "ta", "dc", "meta", "d", "x"))
STYLES = """<o:automatic-styles>
<s:style s:name="Gone"><s:text-properties t:display="none"/></s:style>
<s:style s:name="Heir" s:parent-style-name="Gone"/>
<s:style s:name="Struck"><s:text-properties s:text-line-through-style="solid"/></s:style>
<s:style s:name="Up"><s:text-properties s:text-position="super 58%"/></s:style>
<s:style s:name="Greek"><s:text-properties s:font-name="Symbol"/></s:style>
<t:list-style s:name="L"><t:list-level-style-number t:level="1" s:num-format="1" s:num-suffix="." t:start-value="3"/>
<t:list-level-style-number t:level="2" s:num-format="a" s:num-suffix=")" t:display-levels="2"/></t:list-style>
</o:automatic-styles>"""


def content(body, kind="text"):
    return f"<o:document {NAMES}>{STYLES}<o:body><o:{kind}>{body}</o:{kind}></o:body></o:document>"


def cell(text="", attributes=""):
    return f"<ta:table-cell {attributes}>{f'<t:p>{text}</t:p>' * bool(text)}</ta:table-cell>"


def number(value, text, kind="float", attributes=""):
    return cell(text, f'o:value-type="{kind}" o:value="{value}" {attributes}')


def table(*rows):
    rows = (row if row.startswith("<ta:table-row") else f"<ta:table-row>{row}</ta:table-row>" for row in rows)
    return f'<ta:table ta:name="Fees">{"".join(rows)}</ta:table>'


def sheet(*rows):
    return {"content.xml": content(table(*rows), "spreadsheet")}


LETTER = f"""<t:tracked-changes><t:changed-region><t:deletion><t:p>Deleted</t:p></t:deletion></t:changed-region>
</t:tracked-changes><t:h t:outline-level="2">Dosing</t:h>
<t:p>Give <t:span t:style-name="Struck">9</t:span>5<t:s/><t:span t:style-name="Greek">m</t:span>g
to 10<t:span t:style-name="Up">6</t:span> cells<t:note><t:note-citation>1</t:note-citation><t:note-body><t:p>Counted
twice.</t:p></t:note-body></t:note> daily.<t:span t:style-name="Heir">Secret</t:span><o:annotation>
<dc:creator>Editor</dc:creator><dc:date>2024-01-01</dc:date><t:p>Check it.</t:p></o:annotation></t:p>
<t:section t:display="none"><t:p>Draft</t:p></t:section>
<t:list t:style-name="L"><t:list-item><t:p>Mix</t:p><t:list><t:list-item><t:p>slowly</t:p></t:list-item></t:list>
</t:list-item></t:list><t:p>Wait.</t:p>
<t:list t:style-name="L" t:continue-numbering="true"><t:list-item><t:p>Pour</t:p></t:list-item></t:list>
{table(cell("Arm") + cell("Dose"), cell("Placebo") + cell("0"))}"""


def test_odt_reads_what_the_writer_shows(parse):
    meta = f"<o:document {NAMES}><o:meta><dc:title>Protocol</dc:title><meta:initial-creator>The Lab"
    meta += "</meta:initial-creator><meta:creation-date>2021-03-04</meta:creation-date></o:meta></o:document>"
    document = parse("a.odt", {"content.xml": content(LETTER), "meta.xml": meta})
    assert document.text.split("\n\n") == [
        "Dosing",
        "Give ~~9~~5 μg to 10^6 cells[1] daily.",
        "[1] Counted twice.",
        "Comment: Check it.",
        "3. Mix",
        "3.a) slowly",
        "Wait.",
        "4. Pour",
        "| Arm | Dose |\n| --- | --- |\n| Placebo | 0 |",
    ]
    assert [(section.title, section.level) for section in document.sections] == [("Dosing", 2)]
    assert (document.title, document.authors, document.year) == ("Protocol", ("The Lab",), 2021)
    assert parse("a.fodt", content(LETTER).replace("\n", "\r\n")).text == document.text


def test_odt_formulas_are_read_and_linked_files_are_not(parse, write):
    outside = write("content.xml", "<math><mn>77</mn></math>")
    frames = "".join(f'<d:frame><d:object x:href="{link}"/></d:frame>' for link in ("./Object 1", outside.parent, ".."))
    formula = "<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>"
    members = {"content.xml": content(f"<t:p>Add {frames} cup.</t:p>"), "Object 1/content.xml": formula}
    assert parse("a.odt", members).text == "Add 1/2 cup."


@pytest.mark.parametrize(
    ("stored", "text"),
    [
        (number(1234.5, "1,234.50"), "1234.50"),
        (number(1234.5, "1.234,50 €", "currency"), "1234.50 €"),
        (number(-12, "($12.00)", "currency"), "-$12.00"),
        (number(0.125, "12,5 %", "percentage"), "12.5%"),
        (number(1.256, "1.3"), "1.256"),
        (number(501, "00501"), "00501"),
        (number(1500000, "1.5 M"), "1500000"),
        (cell("01.02.24", 'o:value-type="date" o:date-value="2024-02-01"'), "2024-02-01"),
        (cell("1:30 PM", 'o:value-type="time" o:time-value="PT13H30M00S"'), "13:30:00"),
        (cell("WAHR", 'o:value-type="boolean" o:boolean-value="true"'), "TRUE"),
    ],
)
def test_ods_values_are_exact_in_any_locale(parse, stored, text):
    document = parse("a.ods", sheet(cell("Item") + cell("Value"), cell("Rent") + stored))
    assert document.text == f"Fees\n\n| Item | Value |\n| --- | --- |\n| Rent | {text} |"


def test_ods_repeats_merges_notes_and_struck_cells(parse):
    blank = '<ta:table-row ta:number-rows-repeated="1048000">' + cell("", 'ta:number-columns-repeated="16384"')
    noted = "<ta:table-cell><o:annotation><t:p>Estimated</t:p></o:annotation><t:p>7</t:p></ta:table-cell>"
    document = parse(
        "a.ods",
        sheet(
            cell("Hall") + cell("May") + cell("June"),
            cell("North", 'ta:number-rows-spanned="2"') + number(5, "5", attributes='ta:number-columns-repeated="2"'),
            "<ta:covered-table-cell/>" + number(9, "9", attributes='ta:style-name="Struck"') + noted,
            blank + "</ta:table-row>",
        ),
    )
    assert document.text.split("\n")[4:] == ["| North | 5 | 5 |", "| North |  | 7 |", "", "Note on C3: Estimated"]
    assert [(gap.partial, gap.reason[-4:]) for gap in document.gaps] == [(True, "(B3)")]
    far = parse("a.ods", sheet(cell("", 'ta:number-columns-repeated="702"') + noted))
    assert far.text.endswith("Note on AAA1: Estimated")


def test_opendocument_refusals(parse):
    wide = cell("x", 'ta:number-columns-repeated="16000"')
    with pytest.raises(UnreadableError, match="SITUATE_MAX_UNPACKED_MB"):
        parse("a.ods", sheet(f'<ta:table-row ta:number-rows-repeated="1000000">{wide}</ta:table-row>'))
    with pytest.raises(UnreadableError, match="SITUATE_MAX_DEPTH"):
        parse("a.odt", {"content.xml": content("<t:span>" * 50 + "</t:span>" * 50)}, depth=40)
    with pytest.raises(UnreadableError, match="password"):
        parse("a.odt", {"META-INF/manifest.xml": "<m><encryption-data/></m>", "content.xml": b"\x01\x02"})
