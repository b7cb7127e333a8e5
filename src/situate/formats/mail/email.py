"""An e-mail with its attachments, or a mailbox of them."""

import codecs
import mimetypes
import re
import tempfile
from collections.abc import Iterator
from email.message import Message
from email.utils import parsedate_tz
from pathlib import Path
from typing import Any

from situate.errors import UnreadableError
from situate.formats import registry
from situate.formats.builder import Builder, Heading
from situate.formats.mail import mime
from situate.formats.source import SourceFile
from situate.formats.web.html import page_blocks
from situate.records import Document

_SHOWN = ("From", "To", "Cc", "Date")
_BODIES = ("text/html", "text/plain")
_CALENDARS = ("text/calendar", "application/ics")
_SEALED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_TOO_DEEP = "its parts are nested too deeply: save the inner message by itself"
_SIGNATURES = {b"%PDF": ".pdf", b"{\\rtf": ".rtf", b"BEGIN:VCALENDAR": ".ics"}  # how a file with no name starts,
_MEMBERS = {b"word/document": ".docx", b"xl/workbook": ".xlsx", b"ppt/presentation": ".pptx"}  # or what its ZIP holds
_NO_WORDS = re.compile(r"<(style|script|head)\b.*?(?:</\1|\Z)|<[^<>]*+>|&\w+;|https?://\S+", re.DOTALL | re.I)


def read(source: SourceFile) -> Document:
    data = source.path.read_bytes().removeprefix(codecs.BOM_UTF8).lstrip()
    if source.path.suffix.lower() == ".emlx":  # Apple Mail gives the message's length first, and its own notes last
        length, _, rest = data.partition(b"\n")
        data = rest[: int(length)]
    several = source.path.suffix.lower() == ".mbox" or data.startswith(b"From ")
    messages = mime.split_mailbox(data) if several else [data]
    writer, about = _Writer(source), {}
    for number, written in enumerate(messages, 1):
        try:
            message = mime.parse(written)
            if len(messages) == 1:
                if not any(name in message for name in (*_SHOWN, "Subject", "Content-Type")):
                    raise UnreadableError("it has none of an e-mail's headers: save it again from the mail program")
                about = _about(message)
            writer.message(message, 1)
        except (UnreadableError, RecursionError, LookupError, ValueError) as error:
            reason = _TOO_DEEP if isinstance(error, RecursionError) else str(error)
            if len(messages) == 1 or writer.is_full():
                raise UnreadableError(reason) from error
            writer.builder.gap(f"message {number} is not read whole: {reason}")
    return Document(**vars(writer.builder.document()) | about)


def _about(message: Message) -> dict[str, Any]:
    sent = parsedate_tz(mime.header(message, "Date"))
    fields = {name.lower(): mime.header(message, name) for name in _SHOWN[:3]}
    fields["date"] = "{:04}-{:02}-{:02}".format(*sent) if sent else ""
    return {
        "title": mime.header(message, "Subject"),
        "authors": tuple(filter(None, [re.sub(r"\s*<[^<>]*>$", "", fields["from"]).strip('" ') or fields["from"]])),
        "year": sent[0] if sent and 0 < sent[0] < 10_000 else None,
        "metadata": {name: value for name, value in fields.items() if value},
    }


class _Writer:
    def __init__(self, source: SourceFile) -> None:
        self.builder = Builder()
        self._source = source

    def is_full(self) -> bool:
        return len(self.builder) > self._source.limits.unpacked_mb * 2**20

    def message(self, message: Message, level: int) -> None:
        self._source.check_depth(level)
        self.builder.heading(subject := mime.header(message, "Subject") or "(no subject)", level)
        self.builder.paragraph("\n".join(f"{name}: {text}" for name in _SHOWN if (text := mime.header(message, name))))
        attachments: dict[object, Message] = {}
        for part in self._parts(message, level):
            self._source.tick()
            if part.get_content_type() in _SEALED:
                self.builder.gap("a message is encrypted: save it again from the mail program, decrypted")
            elif _is_body(part):
                self._body(part, subject, level)
            else:
                twice = part.get_content_type() in _CALENDARS and tuple(part.get_payload(decode=True).split())
                attachments.setdefault(twice or id(part), part)  # an invitation comes in line, and again as a file
        for part in attachments.values():
            self._attachment(part, level + 1)

    def _parts(self, part: Any, depth: int) -> Iterator[Any]:
        """Of several forms of one text, only one gives its text, but each gives its files and invitations."""
        self._source.check_depth(depth)
        if part.get_content_maintype() != "multipart" or part.get_content_type() in _SEALED:
            yield part
            return
        if not part.is_multipart():
            self.builder.gap("a message is cut short or damaged: save it again from the mail program")
            return
        forms = [list(self._parts(member, depth + 1)) for member in part.get_payload()]
        shown = _shown_form(forms) if part.get_content_subtype() == "alternative" else None
        for form in forms:
            yield from (each for each in form if shown in (None, form) or not _is_wording(each))

    def _body(self, part: Message, subject: str, level: int) -> None:
        try:
            text = mime.text_of(part)
        except UnreadableError:
            self.builder.gap(f"the text of {subject!r} is damaged: save it again from the mail program")
            return
        if part.get_content_subtype() == "html":
            blocks = page_blocks(text, self._source)
            self.builder.add(Heading(b.text, level + b.level) if isinstance(b, Heading) else b for b in blocks)
            return
        if str(part.get_param("format")).lower() == "flowed":  # a line that ends in a space runs on
            text = re.sub(r"(?<!\n--) \n>* ?(?=.)", "" if str(part.get_param("delsp")).lower() == "yes" else " ", text)
        self.builder.code(text)

    def _attachment(self, part: Any, level: int) -> None:
        name, content = mime.words(part.get_filename("")), part.get_content_type()
        file = _stand_in(name, content, part.get_payload(decode=True) or b"")
        if content in ("message/rfc822", "message/global") or file.suffix == ".eml":
            inner = part.get_payload(0) if part.is_multipart() else mime.parse(part.get_payload(decode=True))
            self.message(inner, level)
            return
        kind, shown = registry.kind(file), f"the attachment {name or content!r}"
        if part.is_multipart() or content.endswith("-signature"):
            return
        if kind is None and content.startswith("text/"):
            file, kind = Path("attachment.txt"), "text"
        if kind in (None, "image", "email"):
            reason = registry.conversion(file)
            logo = part.get_content_disposition() != "attachment" and (kind or content.startswith("image/"))
            if not logo:
                advice = "save it as a file, and name that" if kind else "save it as PDF, DOCX, HTML or text"
                self.builder.gap(f"{shown} is not read: {reason or advice}", partial=not reason)
            return
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, file).write_bytes(part.get_payload(decode=True))
            try:
                documents = list(registry.read(Path(folder, file), self._source.limits, self._source.tick))
            except UnreadableError as error:
                self.builder.gap(f"{shown} is not read: {error}")
                return
        self.builder.heading(f"Attachment: {name or content}", level)
        for document in documents:
            self._append(document, shown, level)
        if self.is_full():
            raise UnreadableError(self._source.limits.refusal("unpacked_mb", "its attachments unpack to too many MB"))

    def _append(self, document: Document, name: str, level: int) -> None:
        done = 0
        for section in document.sections:
            self.builder.code(document.text[done : section.start])
            self.builder.section(section.title, level + section.level, section.references)
            done = section.start
        self.builder.code(document.text[done:])
        for gap in document.gaps:
            self.builder.gap(f"{name}{f', page {gap.page}' * bool(gap.page)}: {gap.reason}", partial=gap.partial)


def _is_body(part: Message) -> bool:
    inline = part.get_content_disposition() != "attachment" and not part.get_filename()
    return inline and part.get_content_type() in _BODIES


def _is_wording(part: Message) -> bool:
    """A body, or the same in a rarer markup."""
    return (
        part.get_content_maintype() == "text" and part.get_content_type() not in _CALENDARS and not part.get_filename()
    )


def _shown_form(forms: list[list[Message]]) -> list[Message] | None:
    """The richest, which a mail program shows, unless it has less than half the text: it is a picture, or a stub."""
    bodies = [[part for part in form if _is_body(part)] for form in forms]
    sizes = [sum(map(_letters, parts)) for parts in bodies]
    full = [number for number, size in enumerate(sizes) if bodies[number] and 2 * size >= max(sizes)]
    rich = [number for number in full if any(part.get_content_subtype() == "html" for part in bodies[number])]
    return forms[(rich or full)[-1]] if full else None


def _letters(part: Message) -> int:
    try:
        return sum(map(str.isalnum, _NO_WORDS.sub("", mime.text_of(part))))
    except UnreadableError:
        return 0


def _stand_in(name: str, content: str, data: bytes) -> Path:
    """A safe name for an attachment, whose suffix comes from its own name, or else its type, or else its bytes."""
    named = re.sub(r"[^.\w]", "", name[name.rfind(".") :].lower())[:12] if "." in name else None
    signed = [suffix for start, suffix in _SIGNATURES.items() if data.startswith(start)]
    signed += [suffix for member, suffix in _MEMBERS.items() if data.startswith(b"PK") and not named and member in data]
    files = [Path(f"attachment{suffix}") for suffix in (named, mimetypes.guess_extension(content), *signed) if suffix]
    return next((file for file in files if registry.kind(file) or registry.conversion(file)), Path("attachment"))
