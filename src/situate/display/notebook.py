"""Hits and answers as HTML, for notebooks. All of a user's text is escaped."""

from collections.abc import Iterable
from html import escape
from typing import Any

from situate.display.wording import caption, opening

_SHOWN = 50
# Colours are translucent, so that they suit a light theme and a dark one.
_FAINT = "opacity:.7;font-size:.9em"
_QUOTE = "margin:.7em 0;padding:.1em .8em;border-left:3px solid #8886"
_MARK = "background:#fc05;color:inherit"


class Hits(list[Any]):
    """A search's result: a list of hits, with its `warnings`. A notebook displays it as quotes."""

    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {"hits": [hit.to_dict() for hit in self]} | ({"warnings": self.warnings} if self.warnings else {})

    def _repr_html_(self) -> str:
        notes = [*(f"Warning: {warning}" for warning in self.warnings), "" if self else "No hits."]
        return _frame("".join(_line(note, _FAINT) for note in notes) + _quotes(self, scores=True))


def answer_html(answer: Any) -> str:
    head = ": ".join(filter(None, opening(answer)))
    details = answer.details or {}
    notes = [details.get("words"), details.get("period"), answer.program, *(f"Warning: {w}" for w in answer.warnings)]
    notes.append(caption(answer))
    lines = [_line(answer.doc, _FAINT), _line(head, "font-weight:bold"), *(_line(note, _FAINT) for note in notes)]
    return _frame("".join(lines) + _quotes(answer.hits, scores=False))


def _frame(inner: str) -> str:
    """The classes stop MathJax from setting "$5 to $9" as a formula."""
    return f'<div class="tex2jax_ignore mathjax_ignore" style="max-width:55em;text-align:left">{inner}</div>'


def _line(text: object, style: str) -> str:
    return f'<div style="white-space:pre-wrap;{style}">{escape(str(text))}</div>' if text else ""


def _quotes(hits: Iterable[Any], scores: bool) -> str:
    """Search hits have their scores, and citations their numbers."""
    hits, parts = list(hits), []
    for number, hit in enumerate(hits[:_SHOWN], 1):
        page = hit.cited_page and f"page {hit.cited_page}"
        place = [hit.title or hit.doc, page, hit.line and f"line {hit.line}", hit.section]
        source = " · ".join(filter(None, [*place, f"score {hit.score:.2f}" if scores else ""]))
        source = source if scores else f"[{number}] {source}"
        parts.append(
            f'<div style="{_QUOTE}" title="{escape(hit.doc)}">{_line(source, _FAINT)}{_line(hit.header, _FAINT)}'
            f'<div style="white-space:pre-wrap">{_marked(hit)}</div></div>'
        )
    return "".join(parts) + _line(f"and {len(hits) - _SHOWN:,} more" * (len(hits) > _SHOWN), _FAINT)


def _marked(hit: Any) -> str:
    parts, at = [], 0
    for mark in sorted(hit.highlights, key=lambda mark: mark.start):
        start, end = max(mark.start - hit.start, at), mark.end - hit.start
        if start < end:
            parts += [escape(hit.text[at:start]), f'<mark style="{_MARK}">{escape(hit.text[start:end])}</mark>']
            at = end
    return "".join(parts) + escape(hit.text[at:])
