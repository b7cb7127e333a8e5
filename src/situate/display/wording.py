"""The words around an answer, which are the same in a terminal and in a notebook."""

from typing import Any

REFUSALS = {"not_found": "Not found", "unclear": "Unclear", "unreadable": "Unreadable"}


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
