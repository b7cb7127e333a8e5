import pytest

from situate.errors import UnreadableError

HEAD = (
    r"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset204 Arial;}{\f2\fcharset2 Symbol;}"
    r"{\f3\fcharset128 Gothic;}}{\colortbl;\red0;}{\stylesheet{\s0 Normal;}{\s1\b heading 1;}}"
    r"{\info{\title Terms}{\author The Club}{\creatim\yr2020\mo1}}"
)
BODIES = [
    (r"caf\'e9 {\f1\'e4\'e0} {\f3\'93\'fa\'96\'7b} 5 {\f2 m}g", "café да 日本 5 μg"),
    (r"\u233?t\u233\'e9 {\uc2\u26085\'93\'fa}{\uc0\u-10179\u-8704 }", "été 日😀"),
    (r"{\upr{?}{\*\ud{\u26085?}}} \{1\}\~x\-y", "日 {1} xy"),
    (r"The fee is {\strike 120}{\deleted 99}150{\v secret}\v  too\v0 .", "The fee is ~~120~~150."),
    (r"10{\super 6} CO\sub 2\nosupersub  falls", "10^6 CO2 falls"),
    (r'{\field{\*\fldinst HYPERLINK "x"}{\fldrslt here}}{\pict\bin3 }{}0a}{\*\new x}.', "here."),
    (
        r"Rent{\footnote\chftn Monthly.} is due.{\*\annotation Late?}",
        "Rent[1] is due.\n\n[1] Monthly.\n\nComment: Late?",
    ),
    (r"{\footer Draft\par}{\listtext 2.\tab}Pay\par{\listtext\f2\'b7\tab}Leave", "2. Pay\n\n- Leave\n\nDraft"),
    (r"Vegan {\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres1}}}}", "Vegan ☒"),
    (r"q is {\mmath{\*\moMath{\mf{\mnum{\mr a+b}}{\mden{\mr 2}}}}{\mmathPict x}}.", "q is (a+b)/2."),
    ("One\\\nTwo\\\r\nThr\r\nee", "One\n\nTwo\n\nThree"),
    (
        r"\trowd\cellx900\cellx2700\pard\intbl Arm\cell Score\cell\row"
        r"\trowd\cellx900\cellx1800\cellx2700\pard\intbl\cell low\cell high\cell\row"
        r"\trowd\cellx900\cellx1800\cellx2700\pard\intbl A\cell 12\cell 34\cell\row\pard After",
        "| Arm | Score / low | high |\n| --- | --- | --- |\n| A | 12 | 34 |\n\nAfter",
    ),
]


@pytest.mark.parametrize(("body", "text"), BODIES)
def test_rtf_reads_what_the_writer_shows(parse, body, text):
    assert parse("a.rtf", HEAD + body + "}").text == text


def test_rtf_headings_and_properties(parse):
    document = parse("a.rtf", HEAD + r"\pard\s1 Fees\par\pard Text.\par\pard\outlinelevel1 Late fees\par\pard More.}")
    assert [(section.title, section.level) for section in document.sections] == [("Fees", 1), ("Late fees", 2)]
    assert (document.title, document.authors, document.year) == ("Terms", ("The Club",), 2020)


def test_rtf_from_an_old_mac_and_text_under_its_suffix(parse):
    assert parse("a.rtf", rb"{\rtf1\mac caf\'8e}").text == parse("a.rtf", "café").text == "café"


def test_rtf_that_is_cut_short_or_too_deep(parse):
    document = parse("a.rtf", HEAD + "The first half")
    assert (document.text, "cut short" in document.gaps[0].reason) == ("The first half", True)
    with pytest.raises(UnreadableError, match="SITUATE_MAX_DEPTH"):
        parse("a.rtf", HEAD + "{" * 2000)


def test_a_western_font_keeps_its_code_page_in_a_chinese_file(parse):
    fonts = r"{\fonttbl\f0\fcharset0 Arial;}{\info{\title \f0\'b4\'ac}}"
    document = parse("a.rtf", rf"{{\rtf1\ansi\ansicpg936{fonts}\f0 \'a35 for cr\'e8me {{\dbch \'b4\'ac}}}}")
    assert (document.text, document.title) == ("£5 for crème 船", "船")
