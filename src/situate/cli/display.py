"""Hits and answers, as people read them."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from situate.cli.terminal import inert, one_line
from situate.display.wording import caption, opening
from situate.records import Answer, Hit
from situate.text.language import detect
from situate.text.terms import locate_terms, terms

LISTED = 50  # rows of an answer that is a table


def short(doc: str) -> str:
    """A path from the working folder, if it lies there."""
    here = f"{Path.cwd()}{os.sep}"
    return one_line(doc.removeprefix(here))


def print_hits(question: str, hits: Sequence[Hit], scores: bool = True) -> None:
    console = Console(highlight=False)
    for number, hit in enumerate(hits, 1):
        place = [hit.cited_page and f"page {hit.cited_page}", f"line {hit.line}" if hit.line else "", hit.section or ""]
        head = Text.assemble((f"[{number}] ", "dim"), (short(hit.doc), "bold cyan"))
        head.append(inert("".join(f", {part[:80]}" for part in place if part)))
        head.append(f"  score {hit.score:.2f}" if scores else "", "dim")
        console.print(head, soft_wrap=True)
        notes = [f"also in {short(copy)}" for copy in hit.copies[:3]]
        notes += ["  ".join(f"{name} {value:.3f}" for name, value in (hit.explanation or {}).items())]
        lines = [Text(inert(hit.header or ""), "dim"), _marked(question, hit, not console.is_terminal)]
        for line in filter(None, [*lines, *(Text(note, "dim") for note in notes)]):
            for wrapped in line.wrap(console, max(min(console.width, 120) - 4, 20)):
                wrapped.rstrip()
                console.print(Padding(wrapped, (0, 0, 0, 4), expand=False))
        console.print()


def print_answer(question: str, answer: Answer, which_reader: bool = False) -> None:
    console = Console(highlight=False)
    label, words = opening(answer)
    style = "bold yellow" if answer.answer is None else "bold green"
    console.print(Text.assemble((f"{label}: ", style), inert(words)) if label else Text(inert(words), "bold"))
    if table := (answer.value or {}).get("table"):
        console.print(_table(**table))
    details = answer.details or {}
    facts = {
        "how": None if details.get("words", "") in (answer.answer or "") else details["words"],
        "source": short(details.get("source") or ""),
        "period": " to ".join(details.get("period", {}).values()),
        "accounts": details.get("accounts"),
        "bql": details.get("bql"),
        "program": answer.program,
        "choose": " or ".join(f"--assume {option}" for option in details.get("assume", ())),
        "reader": answer.reader if which_reader else None,
    }
    for name, fact in facts.items():
        if fact:
            shown = ", ".join(map(str, fact)) if isinstance(fact, list | tuple) else str(fact)
            console.print(Text.assemble((f"  {name:<9}", "dim"), inert(shown)), soft_wrap=True)
    print_warnings(answer.warnings)
    console.print()
    if caption(answer):
        console.print(Text(f"{caption(answer)}\n", "dim"))
    print_hits(question, () if table else answer.hits, scores=False)


def _table(columns: list[str], kinds: list[str], rows: list[list[str]]) -> Table:
    table = Table(box=SIMPLE_HEAD, pad_edge=False)
    for name, kind in zip(columns, kinds, strict=True):
        table.add_column(Text(one_line(name)), justify="right" if kind == "number" else "left", overflow="fold")
    for row in rows[:LISTED]:
        table.add_row(*(Text(one_line(cell)) for cell in row))
    table.caption = f"and {len(rows) - LISTED:,} more: --out FILE writes them all" if len(rows) > LISTED else None
    return table


def print_warnings(warnings: Sequence[str]) -> None:
    for warning in warnings:
        Console(highlight=False).print(Text(f"Warning: {one_line(warning)}", "yellow"), soft_wrap=True)


def _marked(question: str, hit: Hit, plain: bool) -> Text:
    """The evidence in colour and the question's words in bold; with no colour, the evidence between marks."""
    by_line = re.search(r"(?m)^\s*\||^ {2,}\S", hit.text)  # rows and indented lines keep their breaks
    text = Text(inert(hit.text if by_line else re.sub(r"\s", " ", hit.text)))
    language = detect(hit.text)
    asked = set(terms(question, language))
    for term, start, end in locate_terms(hit.text, language):
        if term in asked:
            text.stylize("bold underline", start, end)
    for mark in sorted(hit.highlights, key=lambda mark: -mark.start):
        start, end = mark.start - hit.start, mark.end - hit.start
        text.stylize("yellow", start, end)
        if plain:
            text = Text.assemble(text[:start], "»", text[start:end], "«", text[end:])
    return text
