"""LaTeX source as a stream of tokens, from which arguments are taken and onto which expansions are put back."""

import re
from collections.abc import Iterable

from situate.errors import UnreadableError
from situate.formats.source import SourceFile

PARAGRAPH = "\\par"
_VERBATIM = r"verbatim\*?|Verbatim|lstlisting|minted|comment|tikzpicture|filecontents\*?"
_TOKEN = re.compile(
    rf"\\begin ?\{{(?P<block>{_VERBATIM})\}}(?P<code>.*?)(?:\\end ?\{{(?P=block)\}}|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^\w\s{\[])(?P<inline>[^\n]{0,1000}?)(?P=mark)"
    r"|\\(?:url|path)\{(?P<url>[^{}\s]*+)\}|\\href\{[^{}\s]*+\}"
    r"|\\(?:[vh]skip|kern|par(?:indent|skip)|\w{1,20}sep) ?=? ?-?[\d.]++ ?(?:pt|in|[cme]m|ex)"  # a bare length
    r"|(?P<command>\\[a-zA-Z@]++)[ \t]*+(?:\n[ \t]*+(?!\n))?|%[^\n]*+(?:\n[ \t]*+(?!\n))?"
    r"|(?P<blank>\n[ \t]*+\n\s*+)|(?P<token>\\.|#\d|-{2,3}|``|''|[^\W_]++|[ \t]++|.)",
    re.DOTALL,
)
_CLOSING = {"{": "}", "[": "]", "(": ")", "<": ">"}
_LONGEST_OPTION = 400  # tokens: a bracket that stays open for longer is text


class Html(str):
    """A token that is written out as it is."""


def tokens_of(source: str) -> list[str]:
    """Comments are gone, and what is set verbatim is one token."""
    tokens: list[str] = []
    for found in _TOKEN.finditer(source):
        if token := found["token"] or found["command"]:
            tokens.append(" " if token.isspace() else token)
        elif found["blank"]:
            tokens.append(PARAGRAPH)
        elif found["block"]:
            if not found["block"].startswith(("comment", "tikz", "file")):
                options, _, code = found["code"].partition("\n")
                tokens.append(Html(f"<pre>{escaped(code if options[:1] in '[{' else found['code'])}</pre>"))
        elif text := found["inline"] or found["url"]:
            tokens.append(Html(escaped(text)))
    return tokens


def escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace("{", "&#123;").replace("}", "&#125;")


class Stream:
    def __init__(self, tokens: list[str], source: SourceFile) -> None:
        self._ahead, self._source = tokens[::-1], source
        self._room = 100_000 + 30 * len(tokens)  # to put back: a macro may call itself

    def __bool__(self) -> bool:
        return bool(self._ahead)

    def take(self) -> str:
        return self._ahead.pop() if self._ahead else ""

    def close(self) -> None:
        self._ahead.clear()

    def peek(self) -> str:
        return self._ahead[-1] if self._ahead else ""

    def put(self, tokens: list[str]) -> None:
        self._room -= len(tokens) + 1
        if self._room < 0:
            raise UnreadableError("its macros expand without end, or nest too deeply: compile it, and name the PDF")
        self._ahead += reversed(tokens)

    def arguments(self, signature: Iterable[str]) -> list[list[str]]:
        return [self.argument(kind) for kind in signature]

    def argument(self, kind: str = "{") -> list[str]:
        """Without its brackets. An optional one that is not there is empty."""
        while kind == "{" and self.peek() == " ":
            self.take()
        if self.peek() != kind:
            if kind != "{" or self.peek() in ("", "}", PARAGRAPH):
                return []
            token = self.take()
            if token.isalnum() and len(token) > 1 and not isinstance(token, Html):  # x^23 raises only the 2
                self._ahead.append(token[1:])
                return [token[0]]
            return [token]
        tokens, depth = [self.take()], 0
        while kind != "*" and self._ahead and (kind == "{" or len(tokens) < _LONGEST_OPTION):
            token = self.take()
            if token == _CLOSING[kind] and not depth:
                return tokens[1:]
            tokens.append(token)
            depth += (token == "{") - (token == "}")
            self._source.check_depth(depth)
        if kind == "*":
            return tokens
        self.put(tokens[kind == "{" :])  # it is never closed, and what follows is not to be lost with it
        return []
