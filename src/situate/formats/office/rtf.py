"""Rich Text Format, with its tracked changes accepted."""

import codecs
import re
from dataclasses import dataclass, field, replace

from situate.errors import UnreadableError
from situate.formats.builder import Block, Builder, lowered, raised, year_written
from situate.formats.flow import flatten, margin_lines, with_plain_headings
from situate.formats.office.rtf_story import Story
from situate.formats.office.rtf_words import CHARACTERS, CHARSETS, STORIES, TOKEN, UNREAD, read_equation
from situate.formats.plain import text
from situate.formats.source import CUT_SHORT, SourceFile
from situate.formats.symbols import box, drawn, is_symbolic
from situate.formats.web import html
from situate.records import Document
from situate.text.struck import struck

_HIDING, _STRIKING = {"v", "deleted"}, {"strike", "striked"}


def read(source: SourceFile) -> Document:
    data = source.path.read_bytes()
    if b"{\\rtf" not in data[:100]:  # programs export text and web pages under this suffix, as Word opens them
        return (html if b"<html" in data[:1000].lower() else text).read(source)
    reader, builder = _Reader(source), Builder()
    if not reader.run(data):
        builder.gap(CUT_SHORT)
    builder.add(with_plain_headings(reader.body.blocks()))
    builder.add(margin_lines(reader.margins))
    if not builder and reader.open_groups:
        raise UnreadableError(CUT_SHORT)
    facts = reader.facts
    year = year_written(reader.years.get("creatim"), reader.years.get("revtim"))
    return builder.document(facts.get("title", ""), facts.get("author", "").split(";"), year)


@dataclass(slots=True)
class _Group:
    story: Story
    place: str = ""  # the word that opened this story, or "unread"
    unseen: frozenset[str] = field(default_factory=frozenset)
    shift: str = ""
    font: int | None = None
    double: bool = False  # its characters take two bytes each
    fallback: int = 1  # characters after each \u, for readers that do not know it
    level: int = 0
    in_table: bool = False
    style: int = 0


class _Reader:
    def __init__(self, source: SourceFile) -> None:
        self.body, self.margins, self.facts = Story(), list[Block](), dict[str, str]()
        self.years: dict[str, int | None] = {}
        self.open_groups: list[_Group] = []
        self._source, self._group = source, _Group(self.body)
        self._encoding, self._fonts, self._font = "cp1252", dict[int | None, str](), 0
        self._names: dict[int | None, str] = {}  # of the fonts
        self._levels: dict[int, int] = {}  # of the styles that are headings
        self._bytes, self._units = bytearray(), bytearray()  # not yet decoded: one character may take several
        self._skip, self._starred, self._notes = 0, False, 0
        self._form: dict[str, int] = {}
        self._options: list[str] = []

    def run(self, data: bytes) -> bool:
        """Whether the document came to its end."""
        at = data.index(b"{\\rtf")
        while token := TOKEN.search(data, at):
            at = token.end()
            word, number, code, mark, brace, plain = token.groups()
            if code or plain:
                found = plain or bytes([int(code, 16)])
                if (kept := found[self._skip :]) and self._group.place != "unread":
                    self._flush(units_only=True)
                    self._bytes += kept
                self._skip = max(self._skip - len(found), 0)
            elif word == b"u" and number:
                if self._bytes:
                    self._flush()
                self._units += (int(number) % 65536).to_bytes(2, "little")
                self._skip = self._group.fallback
            elif word in (b"moMath", b"moMathPara") and self._group.place != "unread":
                equation, at = read_equation(data, at, self._encoding)
                self._add(" " * self._group.story.flow.last().isdigit() + equation)
            elif word == b"bin":
                at += max(int(number or 0), 0)
            else:
                self._flush()
                self._skip = 0
                if not brace:
                    self._word((word or mark).decode("latin-1"), int(number) if number else None)
                elif brace == b"{":
                    self._source.tick()
                    self.open_groups.append(self._group)
                    self._group = replace(self._group)
                    self._source.check_depth(len(self.open_groups))
                elif self.open_groups:
                    self._close()
                    if not self.open_groups and not data[at : at + 100].lstrip(b"\0\r\n ").startswith((b"\\", b"{")):
                        return True
        self._flush()
        return not self.open_groups

    def _flush(self, units_only: bool = False) -> None:
        if self._units:
            self._add(drawn(self._units.decode("utf-16-le", "replace")))
            self._units.clear()
        if self._bytes and not units_only:
            group, font = self._group, self._names.get(self._group.font, "")
            latin = self._bytes.decode("latin-1")
            if group.place == "fonttbl":
                self._names[group.font] = font or latin.strip("; ")
            elif group.place == "stylesheet":
                if named := re.fullmatch(r"(?i)heading (\d)|title", latin.strip("; ")):
                    group.level = int(named[1] or 1)
                self._levels.setdefault(group.style, group.level if group.style else 0)
            elif is_symbolic(font):
                self._add(drawn(latin, font))
            else:
                self._add(self._bytes.decode(self._encoding_of(group), "replace"))
            self._bytes.clear()

    def _encoding_of(self, group: _Group) -> str:
        """The font's. A Western font says nothing of double bytes, of the file's properties, or in a UTF-8 file."""
        own = self._fonts.get(group.font, self._encoding)
        apart = group.double or group.place in ("title", "author") or self._encoding == "utf-8"
        return self._encoding if apart and own == CHARSETS[0] else own

    def _add(self, found: str) -> None:
        group, flow = self._group, self._group.story.flow
        if group.unseen.isdisjoint(_HIDING) and group.place != "unread":
            found = struck(found) if group.unseen else found
            style = {"super": raised, "sub": lowered}.get(group.shift)
            joined = flow.recent()[-12:].rpartition(" ")[2].count("^") and group.shift == "super"
            flow.add(style(found, flow.last()) if style and not joined else found)

    def _word(self, word: str, number: int | None) -> None:
        group, story, starred = self._group, self._group.story, self._starred
        self._starred = word == "*"
        if word in STORIES and (group.place != "unread" or word in ("shptxt", "ud", "formfield")):
            group.place = word
            if word != "ud":
                group.story, group.level, group.in_table, group.shift = Story(), 0, False, ""
        elif word in UNREAD or starred or group.place == "unread":
            group.place = "unread"
        elif word in CHARACTERS:
            self._add(CHARACTERS[word])
        elif word in ("par", "sect", "page", "\n", "\r", "\r\n"):
            if group.unseen.isdisjoint(_HIDING):
                story.end_paragraph(group.level, group.in_table)
        elif word == "cell":
            story.end_cell()
        elif word == "row":
            story.end_row()
        elif word == "trowd":
            story.edges, story.merged = [], set()
        elif word == "cellx":
            story.edges.append(round((number or 0) / 20))
        elif word == "clvmrg":
            story.merged.add(len(story.edges))
        else:
            self._set(word, number)

    def _set(self, word: str, number: int | None) -> None:
        group = self._group
        if word in _HIDING or word in _STRIKING:
            group.unseen = group.unseen - {word} if number == 0 else group.unseen | {word}
        elif word in ("super", "sub", "nosupersub", "up", "dn"):
            group.shift = "" if number == 0 else {"up": "super", "dn": "sub"}.get(word, word)
        elif word == "plain":
            group.unseen, group.shift, group.font, group.double = frozenset(), "", self._font, False
        elif word in ("loch", "hich", "dbch"):
            group.double = word == "dbch"
        elif word == "pard":
            group.level, group.in_table = 0, False
        elif word == "intbl":
            group.in_table = True
        elif word in ("mac", "pc", "pca"):
            self._encoding = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}[word]
        elif number is None:
            return
        elif word == "s":
            group.style, group.level = number, self._levels.get(number, 0)
        elif word == "outlinelevel":
            group.level = number + 1 if 0 <= number < 9 else 0
        elif word in ("f", "deff"):
            group.font, self._font = number, number if word == "deff" else self._font
        elif word == "uc":
            group.fallback = max(number, 0)
        elif word == "fcharset" and number in CHARSETS:
            self._fonts[group.font] = CHARSETS[number]
        elif word == "cpg" and (page := _code_page(number)):
            self._fonts[group.font] = page
        elif word == "ansicpg":
            self._encoding = _code_page(number) or self._encoding
        elif word == "yr":
            self.years[group.place] = number or None
        elif word.startswith("ff"):
            self._form[word] = number

    def _close(self) -> None:
        inner, self._group = self._group, self.open_groups.pop()
        outer, self._starred = self._group.story.flow, False
        if inner.story is self._group.story:
            return
        blocks = inner.story.blocks()
        line = flatten(blocks)
        if inner.place in ("title", "author"):
            self.facts[inner.place] = line
        elif inner.place.startswith(("header", "footer")):
            self.margins += blocks
        elif inner.place in ("listtext", "pntext"):
            outer.marker = f"{line} " if any(map(str.isalnum, line)) and line != "o" else "- " * bool(line)
        elif inner.place == "ffl":
            self._options.append(line)
        elif inner.place == "formfield":
            kind, chosen = self._form.get("fftype"), self._form.get("ffres", 25)
            chosen = self._form.get("ffdefres", 0) if chosen == 25 else chosen  # 25 says that nothing was chosen
            outer.add(box(chosen == 1) if kind == 1 else "".join(self._options[chosen : chosen + 1]))
            self._form, self._options = {}, []
        elif inner.place == "shptxt":
            outer.after(blocks)
        elif inner.place == "annotation" and line:
            outer.after([f"Comment: {line}"])
        elif inner.place == "footnote" and line:
            self._notes += 1
            outer.add(f"[{self._notes}]")
            outer.after([f"[{self._notes}] {line}"])


def _code_page(number: int) -> str | None:
    try:
        return codecs.lookup({10000: "mac_roman", 65001: "utf-8"}.get(number, f"cp{number}")).name
    except LookupError:
        return None
