"""What a string looks like: prose, a figure, a caption, the end of a sentence."""

import re

UNSPACED = "\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"  # Chinese and Japanese
CAPTION = re.compile(
    r"(?:supplementa\w+ |e)?(?:table(?:au)?|tabelle|tab(?:el)?la|tab\.|fig(?:ur[ea])?\.?|abb(?:ildung|\.)|[表图図圖])"
    r"\s*(?:[A-Z]?\d++(?:\.\d+)*+|[IVX]+\b)(?-i:(?![a-zA-Z]?[,)]? [a-z]{2}))",  # but not "Table 2 shows"
    re.IGNORECASE,
)
BULLET = re.compile(r"[•◦▪■●○‣⁃∙►▶➢✓□]")
MARKER = re.compile(rf"{BULLET.pattern}|[-–—*]|\[\d{{1,3}}\]|\(?(?:\d{{1,3}}|[a-z]|[ivx]{{1,4}})[.)]")
COMMENT = "Comment: "
SPEAKER = re.compile(r"[QA](?:[.:](?= |$)|$)|(?:[A-Z][A-Z.'’-]+ ){0,3}[A-Z]{3}[A-Z'’-]*:")  # in a transcript
_FIGURE = re.compile(r"[-−–+±<>≤≥~$€£¥\s]*[.·]?\d[\d\s.,·%‰()\[\]/:;±+−–*†‡^-]*(?:to [-−–\d.,·%)\]]+)?[a-z]?")
_NOT_LETTER = re.compile(r"[\W\d_]+")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_SENTENCE_END = re.compile(r"[.!?:。！？：؟…][\"'”’»)\]）」]*(?:\^[\w,–*†-]+|\s?\[[\d,–-]+\])?$")


def is_figure(text: str) -> bool:
    """Whether a cell holds only numbers, as in "12 (3.4%)" or "−0.8 (−1.4 to −0.2)"."""
    return len(text) < 60 and bool(_FIGURE.fullmatch(text))


def is_wordy(text: str) -> bool:
    """Whether a span could be a line of prose."""
    if len(text) < 10 or not (text.count(" ") >= 3 or len(text) >= 28 or is_unspaced(text[len(text) // 2])):
        return False
    return len(_NOT_LETTER.sub("", text[:40])) >= 0.5 * min(len(text), 40)


def is_unspaced(character: str) -> bool:
    return bool(_UNSPACED.match(character))


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-24:]))
