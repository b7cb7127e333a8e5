"""What the reader is given, alike in training and in use: one passage, then the question."""

import re
from collections.abc import Sequence

from situate.text.plain import unlinked

LONGEST = 2000  # characters of a passage in its context, or of a question, that are read
EARLIER = 2  # questions of a conversation that a language model reads. Ours would cling to the older, and reads one
_BOLD = re.compile(r"\*\*|__")
_SPELT = str.maketrans("íúñÄÖÁÍÓÚÑ¿¡ëï", "iunAOAIOUN  ei")  # T5 has no token for these


def prompt(text: str, asked: str) -> str:
    """The text keeps its offsets."""
    return f"{_BOLD.sub('  ', unlinked(text[:LONGEST]))}\n{asked}".translate(_SPELT)


def claimed(claim: str) -> str:
    """The question of whether a claim holds."""
    return f'Is it true that "{claim}"?'


def asked(question: str, history: Sequence[str] = (), choices: Sequence[str] = ()) -> str:
    """The last words are those with which FLAN-T5 was taught to decline."""
    earlier = f"Earlier questions: {_tidy(history[-1])} " if history else ""
    options = " ".join(f"- {choice[:200]}" for choice in sorted(choices))  # sorted, so that their order cannot sway it
    text = f'{earlier}Question: {_tidy(question)} (If the question is unanswerable, say "unanswerable")'
    return f"{text} OPTIONS: {options}" if choices else text


def _tidy(question: str) -> str:
    text = " ".join(question.split())[:LONGEST]
    return text + "?" * text[-1:].isalnum()
