"""From a language model's reply to an answer: its claims, each checked against the passages that it cites."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from situate.answer.support import locate, numbers, unsupported
from situate.records import Answer, Claim, Hit
from situate.text.language import detect
from situate.text.names import titled
from situate.text.terms import terms

CLOSEST = 3  # passages shown with a refusal
_CITATION = re.compile(
    r"(?i) ?(?:[\[【](?:sources? ?|\^)?(\d{1,6}(?: ?[,;–-] ?\d{1,6})*)[\]】]|\(sources? (\d{1,6}(?:, ?\d{1,6})*)\))"
    r"|(?<=\bsource) (\d{1,2})\b"
)
_SENTENCE = re.compile(r".*?(?:[.!?](?: ?\[[\d, ]+\])*(?= +[^\s\[a-z\d])|[。！？](?: ?\[[\d, ]+\])*)|.+")
_MARK = re.compile(r"[ \t]*(?:(?:\d{1,2}[.)]|[-*•]) +(?=[^\s\[]))?")  # a line's indent, and its mark in a list
_HEADING = re.compile(r"(?m)^#{1,6} +(.*?):?$")
_YES_OR_NO = re.compile(r"(?i)(?:yes|no)\b")
_DECLINE = re.compile(
    r"(?i)\bnot in the sources?\b|\bsources? (?:do|does)(?: not|n't) |\bnot \w+ in the (?:\w+ )?sources\b"
)


def as_read(hit: Hit) -> str:
    """A passage under its title and heading. In a folder of notes, only the file's name may say whom it is about."""
    file = PurePath(hit.doc)
    title = titled(file.stem * file.is_absolute(), hit.title * (hit.title not in (hit.doc, file.name)))
    return "\n".join(dict.fromkeys(filter(None, [title[:200], (hit.section or "")[:200], hit.header, hit.text])))


def withheld(fault: str, evidence: Sequence[Hit]) -> Answer:
    return Answer("unclear", hits=tuple(evidence), reason=f"the language model's answer is withheld, as {fault}")


def checked(reply: str, hits: Sequence[Hit], choices: Sequence[str]) -> Answer:
    lines = _lines(reply)
    plain, cited = _plain(" ".join(line for _, line in lines)), _cited(reply)
    if not plain:
        return withheld("it is empty", hits[:CLOSEST])
    if _DECLINE.search(plain) and not _chosen(plain, choices):
        return Answer(
            "not_found", hits=tuple(hits[:CLOSEST]), reason="the language model found no answer in the passages"
        )
    if strays := [number for number in cited if not 1 <= number <= len(hits)]:
        return withheld(f"it cites source {strays[0]} of {len(hits)}", hits[:CLOSEST])
    sources = {number: hits[number - 1] for number in sorted(cited or ([] if choices else _unnamed(plain, hits)))}
    if not sources:
        return withheld("it cites no source", hits[:CLOSEST])
    return _verdict(plain, choices, tuple(sources.values())) if choices else _statement(lines, sources)


def _verdict(plain: str, choices: Sequence[str], evidence: tuple[Hit, ...]) -> Answer:
    if not (choice := _chosen(plain, choices)):
        return withheld("it is none of the choices", evidence)
    held = [other for other in choices if numbers(other) and not unsupported(other, list(map(as_read, evidence)))]
    if held and numbers(choice) and choice not in held:
        return withheld("its source holds the figure of another choice", evidence)
    return Answer("answered", "text", choice, evidence, claims=(Claim(choice, tuple(range(len(evidence)))),))


def _statement(lines: list[tuple[str, str]], sources: dict[int, Hit]) -> Answer:
    """A sentence that cites nothing rests on what the others cite. A lead-in is checked, but is no claim."""
    claims: list[tuple[str, list[int]]] = []
    for sentence in (sentence for _, line in lines for sentence in _SENTENCE.findall(line)):
        text, cited = _plain(sentence), _cited(sentence)
        own = {number: sources[number] for number in cited} or sources
        if missing := unsupported(text, list(map(as_read, own.values()))):
            named = ", ".join(repr(part[:60]) for part in missing[:3])
            return withheld(f"its source does not hold {named}", list(sources.values()))
        if text and not text.endswith(":"):
            supporting = _supporting(text, own) or (list(own) if _YES_OR_NO.match(text) else [])
            if cited and not supporting:
                return withheld(f"{text[:60]!r} has no word in common with its source", list(sources.values()))
            claims += [(text, supporting)] * bool(supporting)
    if not claims:
        return withheld("it has no word in common with its source", list(sources.values()))
    shown = sorted({number for _, supporting in claims for number in supporting})
    said = re.sub(r"\n{3,}", "\n\n", "\n".join((mark + _plain(line)).rstrip() for mark, line in lines)).strip("\n")
    records = tuple(Claim(text, tuple(sorted(map(shown.index, supporting)))) for text, supporting in claims)
    return Answer("answered", "text", said, tuple(sources[number] for number in shown), claims=records)


def _supporting(claim: str, sources: dict[int, Hit]) -> list[int]:
    """Those that hold most of a claim's words and figures, and any that holds one which they lack."""
    shared = {number: _shared(claim, f"{hit.header or ''}\n{hit.text}") for number, hit in sources.items()}
    if not any(shared.values()):  # it may give a title
        shared = {number: _shared(claim, as_read(hit)) for number, hit in sources.items()}
    most, kept, covered = max(map(len, shared.values())), [], set[object]()
    for number in sorted(shared, key=lambda number: -len(shared[number])):
        if shared[number] - covered or len(shared[number]) > 0.75 * most:
            kept.append(number)
            covered |= shared[number]
    return kept


def _shared(claim: str, text: str) -> set[object]:
    language = detect(text)
    said, held = ({*terms(one, language), *(value for value, _, _ in numbers(one))} for one in (claim, text))
    return said & held


def _lines(reply: str) -> list[tuple[str, str]]:
    """Each line's mark in a list, and its text. A citation on a line of its own belongs to the line before."""
    reply = _HEADING.sub(r"\1:", reply.replace("**", "").strip().removeprefix("Answer:").strip())
    lines: list[tuple[str, str]] = []
    for line in reply.splitlines():
        mark = found[0] if "\n" in reply and (found := _MARK.match(line)) else ""
        if lines and _cited(line) and not _plain(line):
            lines[-1] = lines[-1][0], f"{lines[-1][1]} {line}"
        else:
            lines.append((mark, line[len(mark) :]))
    return lines


def _plain(text: str) -> str:
    return " ".join(_CITATION.sub("", text).split())


def _cited(text: str) -> list[int]:
    marks = ["".join(groups) for groups in _CITATION.findall(text)]
    ranges = [(int(a), int(b or a)) for mark in marks for a, b in re.findall(r"(\d+)(?: ?[–-] ?(\d+))?", mark)]
    return list(dict.fromkeys(n for first, last in ranges for n in (*range(first, min(last, 100)), last)))


def _unnamed(claim: str, hits: Sequence[Hit]) -> list[int]:
    """Small models forget to cite. A passage that holds nearly all of the claim's words is its source even so."""
    for number, text in enumerate(map(as_read, hits), 1):
        said, held = (set(terms(one, detect(text))) for one in (claim, text))
        if locate(claim, text) or (len(said & held) >= 0.75 * max(len(said), 1) and not unsupported(claim, [text])):
            return [number]
    return []


def _chosen(claim: str, choices: Sequence[str]) -> str | None:
    def bare(text: str) -> str:
        return "".join(re.sub(r"[\[\]()]", "", text).split()).casefold().strip(".\"'“”")

    return next((choice for choice in choices if bare(choice) == bare(claim)), None)
