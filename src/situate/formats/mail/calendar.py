"""iCalendar, as invitations carry it: a section for each event or task."""

import re

from situate.errors import UnreadableError
from situate.formats.builder import Builder
from situate.formats.source import CUT_SHORT, SourceFile
from situate.formats.text import decode
from situate.records import Document

_LINE = re.compile(r'^([\w-]++)((?:"[^"\n]*+"|[^:"\n])*+):(.*)', re.MULTILINE)  # a name, its parameters and its value
_MOMENT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)\d\d(Z)?)?")
_LABELS = {"DTSTART": "Starts", "DTEND": "Ends", "DUE": "Due", "DURATION": "Lasts", "RRULE": "Repeats"}
_LABELS |= {"EXDATE": "Except", "LOCATION": "Location", "STATUS": "Status", "ORGANIZER": "Organiser"}
_LABELS |= {"ATTENDEE": "Invited"}

Property = tuple[str, dict[str, str], str]


def read(source: SourceFile) -> Document:
    data = re.sub(rb"\r?\n[ \t]", b"", source.path.read_bytes())  # a long line may be folded inside a character
    builder, opened, cancelled = Builder(), list[list[Property]](), False
    for name, parameters, value in _LINE.findall(text := decode(data)):
        source.tick()
        name, keyword = name.upper(), value.strip().upper()
        cancelled |= (name, keyword) == ("METHOD", "CANCEL")
        if name == "BEGIN":
            opened.append([])
        elif name == "END" and opened:
            properties = opened.pop()
            if keyword in ("VEVENT", "VTODO", "VJOURNAL"):
                _write([*properties, *[("STATUS", dict[str, str](), "CANCELLED")] * cancelled], builder)
        elif opened:
            given = {key.upper(): word.strip('"') for key, word in re.findall(r';([\w-]+)=("[^"]*"|[^;]*)', parameters)}
            opened[-1].append((name, given, re.sub(r"\\([nN,;\\])", lambda m: m[1].lower().replace("n", "\n"), value)))
    if "BEGIN:VCALENDAR" not in text.upper():
        raise UnreadableError("it holds no calendar: export it again as iCalendar")
    if opened:
        builder.gap(CUT_SHORT)
    return builder.document()


def _write(properties: list[Property], builder: Builder) -> None:
    texts = {name: value for name, _, value in properties}
    builder.heading(texts.get("SUMMARY") or "(no title)")
    lines = (f"{_LABELS[name]}: {_shown(name, given, value)}" for name, given, value in properties if name in _LABELS)
    builder.paragraph("\n".join(line for line in dict.fromkeys(lines) if not line.endswith(": ")))
    builder.code(texts.get("DESCRIPTION", ""))


def _shown(name: str, given: dict[str, str], value: str) -> str:
    if name in ("ORGANIZER", "ATTENDEE"):
        reply = given.get("PARTSTAT", "").lower()
        person = f"{given.get('CN', '')} <{re.sub('(?i)^mailto:', '', value)}>".strip()
        return f"{person} ({reply})" if reply in ("accepted", "declined", "tentative") else person
    if name == "LOCATION":
        return value
    moments = _MOMENT.sub(
        lambda m: f"{m[1]}-{m[2]}-{m[3]}" + f" {m[4]}:{m[5]}" * bool(m[4]) + " UTC" * bool(m[6]), value
    )
    whole_day = " 00:00" * (name == "DTEND" and len(value.strip()) == 8)  # the day named is not part of the event
    return f"{moments}{whole_day} {given.get('TZID', '')}".strip()
