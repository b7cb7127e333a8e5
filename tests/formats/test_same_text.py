"""Seeded properties: whatever is written, with whatever is withdrawn among it, each format gives what stands."""

import html
import json
import random
from email.message import EmailMessage

import pytest
from formats import test_opendocument as odf
from formats.pdf_builder import Drawing
from formats.test_pdf_marks import strike

from situate.text.struck import standing

WORDS = ["ebb", "−0.8", "café", "10%", "(b)", "R&D", "{x}", "a_b", "5$", "ж"]


def drafted(seed, words=WORDS):
    """Paragraphs of (word, whether it is withdrawn), and the words that stand."""
    chance = random.Random(seed)
    lines = [[(chance.choice(words), at > 0 and chance.random() < 0.3) for at in range(8)] for _ in range(5)]
    return lines, [word for line in lines for word, withdrawn in line if not withdrawn]


def rtf_escaped(word):
    return "".join("\\" + c if c in "{}" else c if c.isascii() else f"\\u{ord(c)}?" for c in word)


def tex_escaped(word):
    return "".join("\\" + c if c in "%&{}_$" else c for c in word)


def mailed(page):
    message = EmailMessage()
    message["Subject"] = "Title"
    message.set_content(page, subtype="html")
    return bytes(message)


# How a word is escaped, the ways to withdraw it, a paragraph, and the file.
WRITERS = {
    "fodt": (
        html.escape,
        ['<t:span t:style-name="Gone">@</t:span>', '<t:span t:style-name="Struck">@</t:span>'],
        "<t:p>@</t:p>",
        odf.content,
    ),
    "fods": (
        html.escape,
        ['<t:span t:style-name="Struck">@</t:span>'],
        f"<ta:table-row>{odf.cell('@')}</ta:table-row>",
        lambda rows: odf.content(odf.table(rows), "spreadsheet"),
    ),
    "rtf": (
        rtf_escaped,
        [r"{\v @}", r"{\deleted @}", r"\strike @\strike0 "],
        "@\\par\n",
        lambda body: "{\\rtf1 " + body + "}",
    ),
    "tex": (tex_escaped, ["% @\n", r"\sout{@}", r"\iffalse @\fi{}"], "@\n\n", str),
    "eml": (html.escape, ["<del>@</del>", "<!-- @ -->"], "<p>@", mailed),
    "ipynb": (
        html.escape,
        ["~~@~~", "<!-- @ -->"],
        "@\n\n",
        lambda text: json.dumps({"cells": [{"cell_type": "markdown", "source": text}]}),
    ),
    "srt": (html.escape, ["<s>@</s>"], "1\n00:00:01,000 --> 00:00:02,000\n@.\n\n", str),
    "org": (str, ["+@+", "\n# @\n"], "@\n\n", str),
    "rst": (str, [":del:`@`", "\n\n.. (@)\n\nX"], "@\n\n", str),
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_what_is_withdrawn_is_never_read_as_standing(parse, suffix):
    escape, ways, paragraph, wrap = WRITERS[suffix]
    for seed in range(8):
        (lines, expected), chance = drafted(seed), random.Random(seed)
        parts = (
            " ".join((chance.choice(ways) if gone else "@").replace("@", escape(word)) for word, gone in line)
            for line in lines
        )
        text = standing(parse(f"a.{suffix}", wrap("".join(paragraph.replace("@", part) for part in parts))).text)
        read = [
            word
            for word in (word.rstrip(".") for word in text.split())
            if word not in ("", "|", "---", "Fees", "Title", "X")
        ]
        assert read == expected


@pytest.mark.parametrize("seed", range(8))
def test_a_pdf_gives_the_words_that_are_not_struck(tmp_path, seed):
    (lines, expected), chance = drafted(seed, ["ebb", "0.8", "café", "10%", "(b)", "I", "W"]), random.Random(seed)
    page = Drawing(tmp_path)
    size, font = chance.choice([8, 10, 12]), chance.choice(["Helvetica", "Times-Roman", "Courier", "Vera"])
    for at, line in enumerate(lines):
        x, y = 72, 200 + 1.3 * size * at
        for word, gone in line:
            end = page.put(x, y, word, size, font)
            if gone:
                strike(page, chance.choice(["line", "bar", "one path", "annotation"]), x, end, y)
            x = page.put(end, y, " ", size, font)
    assert page.read().text.split() == expected
