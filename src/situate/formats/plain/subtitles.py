"""SubRip, WebVTT and SubStation subtitles as running text, with a section for each minute or so."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from situate.errors import UnreadableError
from situate.formats.builder import Builder, one_line
from situate.formats.pdf.wording import ends_sentence, is_unspaced
from situate.formats.source import SourceFile
from situate.records import Document

_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})"
_TIMING = re.compile(rf"^[ \t]*{_TIME}[.,:\d]*+[ \t]*-+>.*", re.MULTILINE)
_EVENT = re.compile(
    rf"^Dialogue:[^,\n]*,\s?{_TIME}[^,\n]*,[^,\n]*,[^,\n]*,([^,\n]*),(?:[^,\n]*,){{4}}(.*)", re.MULTILINE
)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)? ([^<>]*+)>")
_TAG = re.compile(
    r"<(s|rt)>[^<]*+</\1>|</?(?:[biusc]|v|font|lang|ruby|span|\d[\d:.]*+)(?:[. ][^<>]*+)?>|\{\\[^{}]*+\}", re.I
)
_OVERRIDE = re.compile(r"\{[^{}]*?\\[sp][1-9][^{}]*+\}[^{]*+|\{[^{}]*+\}")  # struck text, drawings, styles and comments
_SECTION = 60  # seconds


class _Cue(NamedTuple):
    start: int  # seconds
    speaker: str
    lines: list[str]


def read(source: SourceFile) -> Document:
    text = source.text()
    cues = sorted(_events(text) if _EVENT.search(text) else _cues(text), key=lambda cue: cue.start)
    if not cues and text.strip() not in ("", "WEBVTT"):
        raise UnreadableError("it holds no timed lines, as subtitles do: give it its true suffix")
    builder = Builder()
    opened, speaker, last = None, "", ""
    for cue in cues:
        source.tick()
        lines = cue.lines[cue.lines[:1] == [last] and len(cue.lines) + (not ends_sentence(last)) > 1 :]  # it rolls up
        if lines and (opened is None or cue.start - opened >= _SECTION * (1 if ends_sentence(last) else 2)):
            opened = cue.start
            builder.section(f"{opened // 3600}:{opened // 60 % 60:02}:{opened % 60:02}")
        for line in lines:
            turn = cue.speaker not in ("", speaker)
            joiner = "\n\n" if turn or line.startswith(("- ", ">>")) else " " * (not is_unspaced(line[0]))
            builder.paragraph(f"{cue.speaker}: " * turn + line, joiner)
            speaker, last = cue.speaker, line
    return builder.document()


def _cues(text: str) -> Iterator[_Cue]:
    """What follows a cue's blank line is the next one's number, or a note that is never shown."""
    parts = _TIMING.split(text)
    for at in range(1, len(parts), 4):
        body = parts[at + 3].partition("\n\n")[0]
        if body == parts[at + 3] and at + 4 < len(parts):
            body = re.sub(r"\n\d+ *\n\Z", "", body)
        voice = _VOICE.search(body)
        yield _Cue(_seconds(*parts[at : at + 3]), voice[1] if voice else "", _lines(html.unescape(_TAG.sub("", body))))


def _events(text: str) -> Iterator[_Cue]:
    for hours, minutes, seconds, speaker, body in _EVENT.findall(text):
        shown = re.sub(r"\\[Nn]", "\n", _OVERRIDE.sub("", body)).replace("\\h", " ")
        yield _Cue(_seconds(hours, minutes, seconds), speaker.strip(), _lines(shown))


def _seconds(hours: str | None, minutes: str, seconds: str) -> int:
    return 3600 * int(hours or 0) + 60 * int(minutes) + int(seconds)


def _lines(text: str) -> list[str]:
    return list(filter(None, map(one_line, text.split("\n"))))
