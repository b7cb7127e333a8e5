"""LaTeX, as it would be printed. Its own macros are expanded, and no other file is opened."""

import re
import unicodedata
from dataclasses import replace
from functools import lru_cache
from html import unescape

from pylatexenc.latex2text import LatexNodes2Text

from situate.formats.builder import Builder, Heading, find_year
from situate.formats.flow import flatten
from situate.formats.plain.latex_commands import COMMANDS, ENVIRONMENTS
from situate.formats.plain.latex_source import PARAGRAPH, Html, Stream, escaped, tokens_of
from situate.formats.source import SourceFile
from situate.formats.web.html import page_blocks
from situate.records import Document

_SIGNS = {"~": " ", "--": "–", "---": "—", "``": "“", "''": "”", "`": "‘", "$": "", "&": " "}
_STROKE = "\u0338"  # through the sign before it: = and this are ≠
_ACCENTS = set("'`\"^~=.cHkbdruv")
_FRACTIONS = ("frac", "dfrac", "tfrac", "cfrac", "nicefrac", "sfrac")
_DEFINERS = ("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand", "DeclareMathOperator")
_CONDITION = re.compile(r"if(?:true|false|x|num|dim|defined|case|odd|[hvm]mode|pdf|xetex|luatex|@\w+)?")
_FRONT = re.compile(r"<(title|author|date)-text>((?:(?!<\w+-text>).)*?)</\1-text>", re.DOTALL)


def read(source: SourceFile) -> Document:
    printer = _Printer(tokens_of(source.text()), source)
    page = re.sub(r"<td>\s*+(?=<td colspan)", "", printer.run())
    page = re.sub(f"(&lt;|.){_STROKE}", lambda sign: unicodedata.normalize("NFC", unescape(sign[0])), page)
    front: dict[str, list[str]] = {"title": [], "author": [], "date": []}
    for name, text in _FRONT.findall(page):
        text = re.sub(r"<sup>[^<]*+</sup>", "", text.partition("<br>")[0]) if name == "author" else text
        front[name].append(flatten(page_blocks(text, source)))
    preamble, opening, body = page.rpartition("<body>")
    shown = "".join(found[0] for found in _FRONT.finditer(preamble)) + opening + body
    blocks = page_blocks(re.sub(r"<(/?)\w+-text>", r"<\1div>", shown), source)
    top = min((block.level for block in blocks if isinstance(block, Heading)), default=1)
    builder = Builder(replace(b, level=b.level - top + 1) if isinstance(b, Heading) else b for b in blocks)
    if printer.included:
        names = ", ".join(list(printer.included)[:5])
        builder.gap(f"it includes other files ({names}), which are read only by themselves: index them", partial=True)
    return builder.document("".join(front["title"][:1]), front["author"], find_year(" ".join(front["date"])))


class _Printer:
    def __init__(self, tokens: list[str], source: SourceFile) -> None:
        self.included: dict[str, None] = {}
        self._stream, self._source = Stream(tokens, source), source
        self._page: list[str] = []
        self._macros: dict[str, tuple[str, list[str], list[str]]] = {}  # signature, default of #1, and body
        self._flags = {"iftrue": True, "iffalse": False}
        self._tables: list[int] = []  # for each open environment, the depth of braces at which it is a table, or -1
        self._depth = self._count = 0
        self._notes: list[str] = []

    def run(self) -> str:
        stream = self._stream
        while stream or self._notes:
            token = stream.take() or PARAGRAPH
            if isinstance(token, Html):
                self._page.append(token)
            elif token in ("{", "}"):
                self._depth += 1 if token == "{" else -1
                self._source.check_depth(self._depth)
                if token == "}" and stream.peek() == "{" and "".join(self._page[-1:])[-1:].isalnum():
                    self._page.append(" ")  # between the arguments of a command that we do not know
            elif token == "&" and self._tables[-1:] == [self._depth]:
                self._page.append("<td>")
            elif token in ("^", "_"):
                script = stream.argument()
                several = not {"+", "-", "=", "/", "\\times"}.isdisjoint(script[1:])
                stream.put(_filled(_template(f"{token}(#1)" if several else COMMANDS[token][1]), [script]))
            elif token[0] == "\\":
                self._source.tick()
                self._command(token[1:])
            else:
                self._page.append(_SIGNS[token] if token in _SIGNS else escaped(token))
        return "".join(self._page)

    def _command(self, name: str) -> None:
        stream = self._stream
        if name in self._macros:
            signature, default, body = self._macros[name]
            arguments = stream.arguments(signature)
            stream.put(_filled(body, [arguments[0] or default, *arguments[1:]] if arguments else []))
        elif name in _DEFINERS or name in ("def", "gdef", "edef", "let", "newif"):
            self._define(name)
        elif name in ("begin", "end"):
            self._environment(name == "begin", "".join(stream.argument()))
        elif name in ("\\", "tabularnewline"):
            stream.arguments("*[")
            self._page.append("<tr><td>" if self._tables[-1:] == [self._depth] else "<br>")
        elif name in ("footnote", "footnotetext", "thanks", "todo", "marginpar"):
            self._count += name == "footnote"
            mark = f"[{self._count}]" * (name == "footnote")
            self._page.append(mark)
            lead = "Comment:" if name in ("todo", "marginpar") else mark
            self._notes += [Html(f"<p>{lead} "), *stream.arguments("[{")[1], Html("<p>")]
        elif name == "par" and self._notes and not self._is_in_table():
            stream.put(self._notes)
            self._notes = []
        elif name in ("input", "include", "subfile", "lstinputlisting"):
            self.included["".join(stream.arguments("[{")[1])[:80]] = None
        elif name in self._flags or name == "else":
            if not self._flags.get(name):
                self._skip_branch()
        elif (flag := "if" + re.sub("(?:true|false)$", "", name)) in self._flags and flag != "if" + name:
            self._flags[flag] = name.endswith("true")
        elif name in _FRACTIONS:
            above, below = (["(", *part, ")"] if len(part) > 1 else part for part in stream.arguments("{{"))
            stream.put([" "] * "".join(self._page[-1:])[-1:].isdigit() + [*above, "/", *below])
        elif name in ("not", "centernot"):
            stream.put([*stream.argument(), Html(_STROKE)])
        elif name in ("numlist", "SIlist", "qtylist"):
            values = stream.arguments("[{")[1]
            stream.put([", " if token == ";" else token for token in values] + [" "] * (name != "numlist"))
        elif name in _ACCENTS:
            self._page.append(_symbol(f"\\{name}{{{''.join(stream.argument()[:4])}}}"))
        elif name in COMMANDS and name != "_":
            self._expand(*COMMANDS[name])
        elif name == "endinput":
            stream.close()
        else:
            self._page.append(_symbol("\\" + name) if name.isalpha() else escaped(name))

    def _expand(self, signature: str, template: str) -> None:
        self._stream.put(_filled(_template(template), self._stream.arguments(signature)))

    def _define(self, definer: str) -> None:
        stream = self._stream
        name = "".join(stream.arguments("*{")[1]).strip().removeprefix("\\")
        if definer == "newif":
            self._flags[name] = False
        elif definer == "let":
            stream.arguments("{{" if stream.peek() == "=" else "{")
        elif definer.endswith("def"):
            count = 0
            while stream.peek() not in ("{", "", PARAGRAPH):
                count += stream.take().startswith("#")
            self._macros[name] = "{" * min(count, 9), [], stream.argument()
        else:
            digits = "".join(stream.argument("["))
            optional = stream.peek() == "["
            default, body = stream.arguments("[{")
            signature = ("[" * optional + "{" * 9)[: int(digits) if re.fullmatch("[1-9]", digits) else 0]
            self._macros[name] = signature, default, body
        structural = name in COMMANDS and COMMANDS[name][1].startswith(("<", "[")) and name not in ("and", "And")
        if name in self._macros and (structural or "\\" + name in self._macros[name][2] or "@" in name):
            del self._macros[name]  # a heading in another style is still a heading

    def _environment(self, opens: bool, name: str) -> None:
        signature, opening, closing = ENVIRONMENTS.get(name) or ENVIRONMENTS.get(name.rstrip("*"), ("", "<p>", "<p>"))
        if name == "document":
            self._page.append("<body>" * opens)
            if not opens:
                self._stream.close()
        elif opens:
            self._stream.arguments(signature)
            self._tables.append(self._depth if opening.startswith("<table") else -1)
            self._source.check_depth(len(self._tables))
            self._page.append(opening)
        else:
            del self._tables[-1:]
            self._page.append(closing)

    def _is_in_table(self) -> bool:
        return bool(self._stream) and max(self._tables[-3:], default=-1) >= 0

    def _skip_branch(self) -> None:
        depth = 0
        while self._stream:
            token = self._stream.take()
            if token in ("\\fi", "\\else") and not depth:
                return
            opens = token[:1] == "\\" and (token[1:] in self._flags or bool(_CONDITION.fullmatch(token[1:])))
            depth += opens - (token == "\\fi")


def _filled(body: list[str], arguments: list[list[str]]) -> list[str]:
    given = {f"#{number}": argument for number, argument in enumerate(arguments, 1)}
    return [token for part in body for token in given.get(part, [part])]


@lru_cache(256)
def _template(template: str) -> list[str]:
    return [part if part[0] in "#{}" else Html(part) for part in re.split(r"(#\d|[{}])", template) if part]


@lru_cache(4096)
def _symbol(source: str) -> str:
    """A sign or an accented letter. Any other command prints nothing, and its arguments are read as text."""
    try:
        text = LatexNodes2Text().latex_to_text(source if source.endswith("}") else source + "{}{}{}")
    except Exception:  # the library raises every kind of error on a command whose arguments it misses
        return ""
    return escaped(text) if len(text) <= 2 else ""
