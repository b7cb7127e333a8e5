"""Bytes to text, which is kept as it is but for its line ends and a terminal's colour codes."""

import re

from situate.errors import UnreadableError
from situate.records import storable

COLOUR = r"\x1b\[[0-9;:?]{0,64}[A-Za-z]|\x1b\(B(?=\x1b\[)"  # a terminal's codes for colour and the cursor, in a log


def decode(data: bytes) -> str:
    """The text, with every line ending in a line feed."""
    import chardet  # only when it is needed: every command imports this module

    sample = data[2:] if data[:2].isalpha() else data  # or chardet takes "BMI" for a bitmap, and "MZ" for a program
    sample = re.sub(COLOUR.encode(), b"", sample) or b" "  # to chardet, many escapes mean binary data
    encoding = chardet.detect(sample, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(sample))["encoding"]
    if encoding is None:
        raise UnreadableError("it holds binary data, not text: give it its true suffix, or save it as UTF-8")
    text = re.sub(COLOUR, "", data.decode(encoding, "replace").removeprefix("\ufeff"))
    return storable(re.sub("\r\r?\n|\r", "\n", text))  # a script on Windows may double the carriage return
