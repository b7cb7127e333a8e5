"""The messages of a file, and the text of their headers and parts."""

import codecs
import re
from email import message_from_bytes, policy
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from typing import Any

from situate.formats.builder import one_line
from situate.formats.text import decode

_FIELD = rb"[\w-]{1,80}:"
_ENVELOPE = re.compile(  # with a time, or else before two lines of headers
    rb"^From(?: \S+ .{0,80}\d\d:\d\d.{0,40}\n(?=%s)| [^\s]*+ *\r?\n(?=%s.*+\n(?:[ \t].*+\n)*+%s))" % ((_FIELD,) * 3),
    re.MULTILINE,
)
_ENCODED_WORDS = re.compile(r"=\?[^?\s]+\?[bq]\?[^?]*\?=(?: ?=\?[^?\s]+\?[bq]\?[^?]*\?=)*", re.IGNORECASE)
_LONGEST_HEADER = 4000  # characters: the time to split its parameters grows with the square
# What mail programs mean by these names.
_WIDER = {"ascii": "utf-8", "iso8859-1": "cp1252", "iso8859-9": "cp1254", "tis-620": "cp874", "euc_kr": "cp949"}
_WIDER |= {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "shift_jis": "cp932", "iso2022_jp": "iso2022_jp_ext"}


class _Part(Message):
    def get_content_maintype(self) -> str:
        """A message that is enclosed in base64 or the like cannot be parsed until it is decoded."""
        main, encoding = super().get_content_maintype(), str(self.get("Content-Transfer-Encoding")).strip().lower()
        return "application" if main == "message" and encoding in ("base64", "quoted-printable") else main


class _Policy(policy.Compat32):
    """The older policy is quick, and raises on no malformed address."""

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        name, value = super().header_source_parse(sourcelines)
        return name, value[:_LONGEST_HEADER]


def split_mailbox(data: bytes) -> list[bytes]:
    """A mailbox puts a > before each line of a body that could start a message."""
    return [re.sub(rb"(?m)^>(?=>*From )", b"", part) for part in _ENVELOPE.split(_lines(data)) if part.strip()]


def parse(data: bytes) -> Message:
    return message_from_bytes(_lines(data), _Part, policy=_Policy())


def header(message: Message, name: str) -> str:
    """Bytes that it leaves unencoded are UTF-8, or else in the character set of the message's text."""
    raw = next((value for key, value in message.raw_items() if key.lower() == name.lower()), "")
    if raw.isascii():
        return words(raw)
    return words(_decoded(raw.encode("ascii", "surrogateescape"), "utf-8", *filter(None, message.get_charsets())))


def words(field: str) -> str:
    return one_line(_ENCODED_WORDS.sub(_decoded_words, " ".join(field.split())))


def text_of(part: Any) -> str:
    return re.sub("\r\n?", "\n", _decoded(part.get_payload(decode=True), part.get_content_charset("ascii")))


def _lines(data: bytes) -> bytes:
    return data if b"\n" in data else data.replace(b"\r", b"\n")


def _decoded_words(run: re.Match[str]) -> str:
    try:
        return "".join(_decoded(data, (name or "ascii").partition("*")[0]) for data, name in decode_header(run[0]))
    except HeaderParseError:
        return run[0]


def _decoded(data: bytes, *charsets: str) -> str:
    for charset in charsets:
        try:
            name = codecs.lookup(charset).name
            return data.decode(_WIDER.get(name, name))
        except (LookupError, ValueError):  # the sender named a wrong one
            continue
    return decode(data)
