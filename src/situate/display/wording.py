"""Words that are the same on every interface."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

REFUSALS = {"not_found": "Not found", "unclear": "Unclear", "unreadable": "Unreadable"}
PLACES = 'page:120, section:"Chapter 9", 40% or char:52000'
IF_UNREAD = "save any that matter as PDF, DOCX, HTML or text; `index --images` reads pictures; --exclude hides the rest"
KINDS, NAMES = 8, 3  # of the files that are not read: so many suffixes are named, and so many files of each


def is_quoted(answer: Any) -> bool:
    """Whether the answer is only the text's own words, with no yes or no of ours before them."""
    first = answer.claims[0].text[:40] if answer.claims else ""
    return answer.answer is not None and answer.kind == "quote" and answer.answer.startswith(first)


def opening(answer: Any) -> tuple[str, str]:
    """A label that says how much is claimed, and the words after it. What we state ourselves has no label."""
    if answer.answer is not None:
        return "The text says" * is_quoted(answer), with_marks(answer)
    if answer.claims:
        return "Possibly here", answer.claims[0].text
    return REFUSALS[answer.status], answer.reason or ""


def caption(answer: Any) -> str:
    """What stands above the hits, where they are no citations."""
    if not answer.hits or answer.answer is not None:
        return ""
    if answer.status != "unclear":
        return "The closest passages:"
    return f"{answer.reason[0].upper()}{answer.reason[1:]}:" if answer.claims else "Possibly here:"


def with_marks(answer: Any) -> str:
    """An answer's words. Each of several claims is followed by the numbers of its hits, from 1.

    Where the words do not hold every claim, the claims are listed under what the words say before them.
    """
    rest, parts = answer.answer, list[str]()
    if len(answer.claims) < 2:
        return rest
    marked = [f"{claim.text} {''.join(f'[{cite + 1}]' for cite in claim.cites)}".rstrip() for claim in answer.claims]
    for claim, text in zip(answer.claims, marked, strict=True):
        before, found, rest = rest.partition(claim.text)
        if not found:
            lead = answer.answer.partition(answer.claims[0].text)[0].rstrip(" \n-•")
            return "\n".join(filter(None, [lead, *(f"- {text}" for text in marked)]))
        parts += before, text
    return "".join(parts) + rest


def unread_in_words(kinds: Sequence[Any]) -> list[str]:
    """A short phrase for each of the commonest suffixes that are not read, and one for all the rest."""
    phrases = []
    for kind in kinds[:KINDS]:
        names = ", ".join([*(Path(file).name for file in kind.files[:NAMES]), *"…" * (kind.count > NAMES)])
        files = f"file{'s' * (kind.count > 1)}"
        what = f"{kind.suffix} {files}" if kind.suffix else f"{files} with no suffix"
        phrases.append(f"{kind.count:,} {what} ({names})")
    if rest := kinds[KINDS:]:
        suffixes = " ".join([*(kind.suffix or "none" for kind in rest[: 2 * KINDS]), *"…" * (len(rest) > 2 * KINDS)])
        phrases.append(f"{sum(kind.count for kind in rest):,} more ({suffixes})")
    return phrases
