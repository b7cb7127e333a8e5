"""What the reader is given, alike in training and in use: one passage, then the question."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from situate.records import Passage
from situate.text.passages import heading
from situate.text.sentences import ITEM
from situate.text.struck import blanked

LONGEST = 1500  # characters of a passage, or of a question, that are read
EARLIER = 2  # questions of a conversation that are read
LONGEST_LIST, LONGEST_LEAD = 6, 160  # passages that are searched for a list's lead-in, and its characters
_LEADS_IN = re.compile(rf":(?=[*_\s]*(?:$|{ITEM.pattern}))")
_LAST_SENTENCE = re.compile(r"(?:(?![.;?!]\s|\n\n).)*$", re.DOTALL)
_ADDRESS = re.compile(r"(?<=\])\([^()\s]*\)")  # of a Markdown link


class Prompt(NamedTuple):
    text: str
    shift: int  # added to an offset in the document, it gives that in the text


def prompt(title: str, passage: Passage, before: Iterable[Passage], asked: str) -> Prompt:
    """`before` has the passages before it, nearest first. The passage stands character for character."""
    lead = " ".join(filter(None, (heading(title, passage), _lead_in(passage, before), passage.header)))
    lead = f"{blanked(lead).rstrip(':')}: " if lead else ""
    text = _ADDRESS.sub(lambda found: " " * len(found[0]), lead + blanked(passage.text)[:LONGEST])
    return Prompt(f"{text}\n{asked}", len(lead) - passage.start)


def asked(question: str, history: Sequence[str] = (), choices: Sequence[str] = ()) -> str:
    """The last words are those with which FLAN-T5 was taught to decline."""
    earlier = f"Earlier questions: {' '.join(map(_tidy, history[-EARLIER:]))} " if history else ""
    options = " ".join(f"- {choice[:200]}" for choice in sorted(choices))  # sorted, so that their order cannot sway it
    text = f'{earlier}Question: {_tidy(question)} (If the question is unanswerable, say "unanswerable")'
    return f"{text} OPTIONS: {options}" if choices else text


def _tidy(question: str) -> str:
    text = " ".join(question.split())[:LONGEST]
    return text + "?" * text[-1:].isalnum()


def _lead_in(passage: Passage, before: Iterable[Passage]) -> str:
    """What a passage cannot be read without: the question that it answers, or the opening of its list."""
    listed = bool(ITEM.match(passage.text)) or passage.text[:1].islower()
    near = islice(takewhile(lambda own: own.section == passage.section, before), LONGEST_LIST if listed else 1)
    for number, earlier in enumerate(near):
        text = earlier.text.rstrip("*_")
        ends = [found.end() for found in _LEADS_IN.finditer(text)] if listed else []
        ends += [len(text)] * (not number and text.endswith((":", "?")))
        if ends and (found := _LAST_SENTENCE.search(text[: ends[-1]][-LONGEST_LEAD:])):
            return " ".join(found[0].split())
    return ""
