"""Formats that people type or that tools write as text: subtitles, notebooks, LaTeX, Org and reStructuredText."""

import json

import pytest
from docutils import nodes
from docutils.core import publish_doctree

from situate.errors import UnreadableError

SRT = """1
00:00:01,000 --> 00:00:03,000
<i>The café opens</i>
{\\an8}at nine

2
00:00:03,000 --> 00:00:05,000
if x < 3.

3
00:12:04,500 --> 00:12:06,000
1984
"""
VTT = """WEBVTT

NOTE not shown

00:01.000 --> 00:03.000 line:0
The<00:00:01.500><c> café</c> opens

NOTE nor this

second
00:03.000 --> 00:05.000
The café opens
at nine if x &lt; 3.

12:04.500 --> 12:06.000
1984
"""
ASS = """[Events]
Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,not shown
Dialogue: 0,0:12:04.50,0:12:06.00,Default,,0,0,0,,1984{\\p1}m 0 0 l 9 9{\\p0}
Dialogue: 0,0:00:01.00,0:00:05.00,Default,,0,0,0,,{\\i1}The café opens{a note}\\Nat {\\s1}ten {\\s0}nine if x < 3.
"""
LATEX = r"""\documentclass[a4paper]{article}
\usepackage{amsmath}\newif\ifdraft
\newcommand{\drug}{aspirin}\newcommand{\dose}[2][mg]{#2~#1}\def\n{260}
\title{Caf\'e trial}\author{The Lab\thanks{Funded.}\\Bergen \and The Clinic}\date{May 2021}
\begin{document}\maketitle
\section{Methods}\label{m}
We gave \dose{75} of \drug{} to \n{} people % not 300
--- 12\% had \textless{}$2^{n+1}$, $p < 10^{-3}$, $\alpha=\frac{a+b}{2}$.\footnote{See \url{a.org/x%20y}.}
It was \sout{bad}good~\cite[p.~3]{k}.

\iffalse Hidden \ifx a\fi text \else Shown\fi\ifdraft Draft\fi \replaced{ new}{ old}.
\begin{comment}
Secret
\end{comment}
\subsection*{Arms}
\begin{table}[h]\begin{tabular}{@{}lrr@{}}\toprule
Arm & \multicolumn{2}{c}{Score} \\ \cmidrule(lr){2-3} & low & high \\ \midrule
A & 12 & \textbf{34} \\ \bottomrule
\end{tabular}\end{table}
\begin{enumerate}\item Mix \SI{5}{\milli\gram} \item Pour\end{enumerate}
\begin{verbatim}
a % b
\end{verbatim}
\input{other}
\begin{thebibliography}{9}\bibitem{k} A book.\end{thebibliography}
\end{document}
Notes after the end.
"""
ORG = """#+TITLE: Café log
#+AUTHOR: The Lab
#+DATE: <2022-05-01>
# not shown
* TODO Fees of [[https://a.org][the club]] :money:
The fee is +120 euros+ 150, 1+2+3 and =a +b+ c=.
| Item | Cost |
|------+------|
| Rope | 40   |
#+begin_comment
Secret
#+end_comment
#+begin_src sh
# a remark in code
#+end_src
** COMMENT Draft
Secret
*** Deeper
Secret
** References
#+INCLUDE: "other.org"
"""
RST = """========
Café log
========

:Author: The Lab
:Date: 2022-05-01

Fees
----

.. Secret
   and more secret

   still secret

The fee is :del:`120` 150. For example::

    .. an example

.. note:: Pay early.

   .. secret in a note

..

   A quotation.

Late *fees*
~~~~~~~~~~~

.. include:: other.rst

Rooms
-----
"""
NOTEBOOK = json.dumps(
    {
        "cells": [
            {"cell_type": "markdown", "source": ["# Café\n", "It is $2*3*4$.<!-- secret -->"]},
            {
                "cell_type": "code",
                "source": "fit()",
                "outputs": [
                    {"text": ["10%\r100%\n", "\x1b[1mloss 0.2\x1b[0m\n"]},
                    {"data": {"image/png": "AAAA", "text/plain": ["<Figure size 640x480>"]}},
                    {"data": {"text/html": "<table><tr><th>a<th>b<tr><td>1<td>2</table>", "text/plain": "a b"}},
                    {"ename": "KeyError", "evalue": "'x'", "traceback": ["long"]},
                ],
            },
        ]
    },
    ensure_ascii=False,
    indent=1,
)
SAMPLES = {"srt": SRT, "vtt": VTT, "ass": ASS, "tex": LATEX, "org": ORG, "rst": RST, "ipynb": NOTEBOOK}


def outline(document):
    return [(section.title, section.level) for section in document.sections]


@pytest.mark.parametrize("suffix", SAMPLES)
def test_the_same_text_as_windows_or_a_mac_saves_it(parse, suffix):
    name, text = f"a.{suffix}", SAMPLES[suffix]
    for line_end, encoding in (("\r\n", "utf-8-sig"), ("\r", "utf-8"), ("\r\n", "utf-16")):
        assert parse(name.upper(), text.replace("\n", line_end).encode(encoding)) == parse(name, text)


@pytest.mark.parametrize("suffix", ["srt", "vtt", "ass"])
def test_subtitles_run_on_and_have_their_times_as_sections(parse, suffix):
    document = parse(f"a.{suffix}", SAMPLES[suffix])
    assert document.text == "The café opens at nine if x < 3.\n\n1984"
    assert outline(document) == [("0:00:01", 1), ("0:12:04", 1)]


def test_subtitles_name_each_speaker_once_a_turn(parse):
    turns = [("Chair", "Is it"), ("Chair", "agreed?"), ("Clerk", "Yes."), ("Chair", "Yes.")]
    cues = (f"00:0{at}.000 --> 00:09.000\n<v {who}>{words}</v>" for at, (who, words) in enumerate(turns))
    assert parse("a.vtt", "\n\n".join(cues)).text == "Chair: Is it agreed?\n\nClerk: Yes.\n\nChair: Yes."


def test_a_notebook_gives_text_code_and_output(parse):
    document = parse("a.ipynb", NOTEBOOK)
    assert document.text.split("\n\n") == [
        "Café",
        "It is $2*3*4$.",
        "fit()",
        "100%\nloss 0.2",
        "| a | b |\n| --- | --- |\n| 1 | 2 |",
        "KeyError: 'x'",
    ]
    assert document.title == "Café"


def test_latex_reads_as_it_is_printed(parse, write):
    write("other.tex", "Outside")
    document = parse("a.tex", LATEX)
    assert document.text.split("\n\n") == [
        "Café trial",
        "The Lab\nBergen",
        "The Clinic",
        "May 2021",
        "Methods",
        "We gave 75 mg of aspirin to 260 people — 12% had <2^(n+1), p < 10^-3, α=(a+b)/2.[1] It was ~~bad~~good [k].",
        "Funded.",
        "[1] See a.org/x%20y.",
        "Shown new.",
        "Arms",
        "| Arm | Score / low | high |\n| --- | --- | --- |\n| A | 12 | 34 |",
        "1. Mix 5 mg",
        "2. Pour",
        "a % b",
        "References",
        "[k] A book.",
    ]
    assert outline(document) == [("Methods", 1), ("Arms", 2), ("References", 1)]
    assert (document.title, document.authors, document.year) == ("Café trial", ("The Lab", "The Clinic"), 2021)
    assert ["other" in gap.reason for gap in document.gaps] == [True]


def test_org_keeps_its_lines_without_comments_or_struck_text(parse, write):
    write("other.org", "Secret")
    document = parse("a.org", ORG)
    lines = document.text.split("\n")
    assert len(lines) == ORG.count("\n") + 1
    assert " ".join(lines[5].split()) == "The fee is 150, 1+2+3 and =a +b+ c=."
    assert (lines[3], lines[7], lines[13]) == ("", "|------|------|", "# a remark in code")
    assert "Secret" not in document.text
    assert outline(document) == [("Fees of the club", 1), ("References", 2)]
    assert (document.title, document.authors, document.year) == ("Café log", ("The Lab",), 2022)


def test_rst_has_the_comments_and_sections_that_docutils_finds(parse, write):
    write("other.rst", "Secret")
    document = parse("a.rst", RST)
    settings = {"file_insertion_enabled": False, "report_level": 5, "doctitle_xform": False}
    tree = publish_doctree(RST, settings_overrides=settings)

    def depth(node):
        return isinstance(node, nodes.section) + depth(node.parent) if node is not None else 0

    assert outline(document) == [(section[0].astext(), depth(section)) for section in tree.findall(nodes.section)]
    comments = {line for comment in tree.findall(nodes.comment) for line in comment.astext().split("\n")}
    blanked = [old for old, new in zip(RST.split("\n"), document.text.split("\n"), strict=True) if old and not new]
    assert {line.strip(". ") for line in blanked} | {""} == comments
    assert "120" not in document.text
    assert (document.title, document.authors, document.year) == ("Café log", ("The Lab",), 2022)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tex", r"\def\a{\b\b}\def\b{\a}\a", "without end"),
        ("a.tex", "{" * 2000, "SITUATE_MAX_DEPTH"),
        ("a.ipynb", "[" * 100_000, "nested too deeply"),
        ("a.ipynb", "{}", "not a notebook"),
        ("a.srt", "Only some words.", "no timed lines"),
    ],
    ids=range(5),
)
def test_refusals_name_their_cause(parse, name, content, cause):
    with pytest.raises(UnreadableError, match=cause):
        parse(name, content)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"$p \not= q$, $p \not\subset Q$, $p \not< q$, $\neg p$", "p ≠ q, p ⊄Q, p ≮ q, ¬p"),
        (r"\numrange{2}{9}, \SIlist{1;2}{\milli\gram}, \ang{30}", "2–9, 1, 2 mg, 30°"),
        (r"\textminus5, ${1 \over 2}$, $7\bmod4$", "−5, 1 /2, 7 mod 4"),
    ],
)
def test_latex_drops_no_sign(parse, source, text):
    assert parse("a.tex", source).text == text
