"""A language model's reply, taken apart. It is the JSON that was asked for, or else prose that cites with [n]."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from situate.models.chat import UnusableError
from situate.text.language import detect
from situate.text.plain import plain
from situate.text.sentences import ITEM, sentences
from situate.text.terms import terms

POLAR = ("yes", "no")
_TELLING = 4  # terms. Fewer may be the figure of another row, which must not pass for a slip in counting
_CITATION = re.compile(
    r"(?i)\s?(?:[\[【]|\((?=s))(?:(?:source|sentence)s? ?|\^)?(\d{1,6}(?: ?[,;–-] ?\d{1,6})*)[\]】)]"
)
_AFTER_STOP = re.compile(rf"([.!?。！？]?)\s*((?:{_CITATION.pattern.removeprefix('(?i)')})+)", re.IGNORECASE)
_YES_OR_NO = re.compile(r"(?i)(yes|no)(?!\. ?\d)(?:[.,:;!]\s*|$)")
_SILENCE = re.compile(
    r"(?i)(?:\w+,? ){0,3}(?:not (?:\w+ )?in the (?:\w+ )?(?:sources?|sentences)|(?:sources?|sentences|passages?|text|"
    r"documents?) do(?:es)?(?: not|n't) (?:say|state|mention|specify|give|hold|contain|provide))\b[^,;:]*"
)


class Statement(NamedTuple):
    opening: str  # a space, or a line break with any mark of a list
    text: str
    cites: tuple[int, ...]

    @property
    def is_claim(self) -> bool:
        """Not so a sentence that says only what the text leaves open."""
        return not _SILENCE.fullmatch(self.text)


class Reply(NamedTuple):
    says: bool
    cites: tuple[int, ...]  # numbers of sentences, from 1, the main one first
    short: str  # "yes", "no", a choice, a value or nothing
    statements: tuple[Statement, ...]
    search: str  # only where the sentences do not say


def parse(text: str, shown: Sequence[str], choices: Sequence[str]) -> Reply:
    """Every number in it is that of a sentence which was `shown`. A statement that cites nothing rests on them all."""
    fields = _fields(text, choices)
    short, words, search = (_text(fields.get(name)) for name in ("short", "words", "search"))
    listed = _cited(" ".join(f"[{own.strip('[]')}]" for own in _text(fields.get("sentences")).splitlines()) + short)
    written, short = list(_statements(words)), plain(_CITATION.sub("", short))
    statements = [own._replace(cites=_source(own.text, own.cites or listed, shown) or own.cites) for own in written]
    if written and not set(written) & set(statements):  # each rests elsewhere, so the list is no better
        listed = ()
    named = list(dict.fromkeys([*listed, *(number for own in statements for number in own.cites)]))
    short = next((own for own in choices or POLAR if _bare(own) == _bare(short)), "" if choices else short)
    if statements and (opens := _YES_OR_NO.match(statements[0].text)) and short.lower() in ("", opens[1].lower()):
        rest, short = statements[0].text[opens.end() :], short if choices else opens[1].lower()
        statements[0] = statements[0]._replace(text=rest[:1].upper() + rest[1:])
    statements = [own for own in _led(statements) if _bare(own.text) not in ("", _bare(short))]
    says = fields.get("says", bool(short) or not written or any(own.is_claim for own in written))
    if str(says).lower() not in ("true", "yes"):
        return Reply(False, (), "", (), search)
    if not (cites := tuple(n for n in named if 1 <= n <= len(shown))):
        raise UnusableError(f"it cites sentence {named[0]} of {len(shown)}" if named else "it cites no sentence")
    if not choices and short not in POLAR and _bare(short) in (_bare(shown[n - 1]) for n in cites):
        short = ""  # a whole sentence is a quote, and no value
    statements = [own._replace(cites=tuple(n for n in own.cites or cites if n in cites)) for own in statements]
    return Reply(True, cites, short, tuple(statements), "")


def _fields(text: str, choices: Sequence[str]) -> dict[str, Any]:
    bare = re.sub(r"^```\w*|```$", "", text).strip()
    with suppress(ValueError, RecursionError):
        fields: dict[str, Any] = json.JSONDecoder(strict=False).raw_decode(bare, bare.index("{"))[0]
        if fields.keys() & {"says", "words"}:
            return fields
    if not bare or bare.startswith("{"):
        raise UnusableError("it is not what was asked for" if bare else "it is empty")
    return {"words": bare.removeprefix("Answer:"), "short": bare if choices else ""}


def _text(field: object) -> str:
    """With no schema to hold it, a model may give a list for a text. JSON may also spell half a character."""
    lines = field if isinstance(field, list) else [field or ""]
    return "\n".join(map(str, lines)).encode(errors="replace").decode().strip()


def _source(words: str, named: Sequence[int], shown: Sequence[str]) -> tuple[int, ...]:
    """Small models forget to cite, or miscount. Words that are plainly another sentence's are checked against it."""
    language = detect(" ".join(shown))
    said = set(terms(words, language))
    shared = {number: said.intersection(terms(own, language)) for number, own in enumerate(shown, 1)}
    best = max(shared, key=lambda number: len(shared[number]))
    cited = {term for number in named for term in shared.get(number, ())}
    miscounted = cited < shared[best] and len(shared[best] - cited) >= _TELLING
    return (best,) if 2 * len(shared[best]) > len(said) and (miscounted or not named) else ()


def _statements(words: str) -> Iterator[Statement]:
    words, opening = _AFTER_STOP.sub(r"\2\1", re.sub(r"(?m)^#{1,6} +(.*?):?$", r"\1:", words)), ""
    for line in words.splitlines():
        item = found[0] if (found := ITEM.match(line)) else ""
        line, opening = plain(line[len(item) :]), opening[:1] + "\n" + item
        for start, end in sentences(line, detect(line), len(words)):
            if text := _CITATION.sub("", line[start:end]).strip():
                yield Statement(opening, text, _cited(line[start:end]))
                opening = " "
        opening = opening.strip(" ")


def _led(statements: Sequence[Statement]) -> Iterator[Statement]:
    """What leads into a list is checked, and given, with each item: "You may bring:" may have lost a "not"."""
    lead, marks = None, set[str]()
    for own in statements:
        marks |= {re.sub(r"[\n\w]", "", own.opening)} - {" "}
        if own.text.endswith(":"):
            lead, marks = own, set()
        elif lead and len(marks) == 1 and own.opening != " ":
            yield Statement(own.opening, f"{lead.text} {own.text}", tuple(dict.fromkeys(own.cites + lead.cites)))
        else:
            yield own


def _cited(text: str) -> tuple[int, ...]:
    marks = _CITATION.findall(text)
    ranges = [(int(a), int(b or a)) for mark in marks for a, b in re.findall(r"(\d+)(?: ?[–-] ?(\d+))?", mark)]
    return tuple(dict.fromkeys(n for first, last in ranges for n in (*range(first, min(last, first + 100)), last)))


def _bare(text: str) -> str:
    return "".join(re.sub(r"[\[\]()]", "", text).split()).casefold().strip(".\"'“”")
