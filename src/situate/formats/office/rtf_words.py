"""RTF's tokens, its equations, and the control words that stand for a character or open a group of another kind."""

import re
from xml.etree.ElementTree import Element, SubElement

from situate.formats.equations import office_math

# A word and its number, a byte in hex, an escaped mark, a brace, or plain text.
TOKEN = re.compile(rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(\r\n|.)|([{}])|([^\\{}\r\n]+)", re.S)

CHARACTERS = {"tab": " ", "line": "\n", "~": " ", "_": "-", "\\": "\\", "{": "{", "}": "}", "bullet": "•"}
CHARACTERS |= {"emdash": "—", "endash": "–", "emspace": " ", "enspace": " ", "qmspace": " "}
CHARACTERS |= {"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "nestcell": ", ", "nestrow": "; "}

# Groups whose text is gathered apart from the body's.
STORIES = {"footnote", "annotation", "shptxt", "listtext", "pntext", "formfield", "ffl", "ud"}
STORIES |= {"fonttbl", "stylesheet", "info", "title", "author", "creatim", "revtim"}
STORIES |= {place + side for place in ("header", "footer") for side in ("", "l", "r", "f")}

# Any other group that starts with \* is not read either.
UNREAD = {"colortbl", "listtable", "revtbl", "filetbl", "pict", "objdata", "fldinst", "upr", "pn", "sp"}
UNREAD |= {"nonshppict", "nonesttables", "shprslt", "xe", "tc", "mmathPict", "NeXTGraphic", "falt", "panose"}

# By \fcharset. A font of any other follows the document's code page.
CHARSETS = {0: "cp1252", 77: "mac_roman", 128: "cp932", 129: "cp949", 130: "johab", 134: "gbk", 136: "cp950"}
CHARSETS |= {161: "cp1253", 162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251"}
CHARSETS |= {222: "cp874", 238: "cp1250", 254: "cp437", 255: "cp850"}


def read_equation(data: bytes, at: int, encoding: str) -> tuple[str, int]:
    """The text of the equation that starts here, and where its group closes. Its groups are Word's XML elements."""
    open_elements, skip = [Element("oMath")], 0
    while token := TOKEN.search(data, at):
        word, number, code, mark, brace, plain = token.groups()
        element, text = open_elements[-1], ""
        if brace == b"}" and len(open_elements) == 1:
            break
        if brace == b"{":
            open_elements.append(SubElement(element, ""))
        elif brace:
            open_elements.pop()
        elif word == b"u" and number:
            text, skip = chr(int(number) % 65536), 1
        elif word and word.startswith(b"m") and not element.tag:
            element.tag = word[1:].decode()
        elif not word and mark != b"*":
            text, skip = (plain or mark or bytes([int(code, 16)]))[skip:].decode(encoding, "replace"), 0
        if text:
            element.set("val", text)
            SubElement(element, "t").text = text
        at = token.end()
    return office_math(open_elements[0]), at
