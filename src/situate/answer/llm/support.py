"""The signs that a claim answers, and that its sentences support it: our reader's verdicts, and whose figure it has."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from situate.answer import prompts
from situate.answer.decision import Signs
from situate.answer.judging import SURE, clipped
from situate.models.reader import Read, Reader
from situate.text import quantities
from situate.text.language import UNKNOWN, detect, may_be_english
from situate.text.locating import locate
from situate.text.quantities import Quantity
from situate.text.terms import terms

_PARTINGS = (  # of two figures' clauses, the strongest first. The comma of "placebo, n = 28" is none
    re.compile(r"[;\n]"),
    re.compile(r"(?i)\b(?:and|or|but|while|whereas|vs|versus|compared|than|und|oder|y|et|ou)\b"),
    re.compile(r",(?! ?\w ?=)|^(?!.*,(?! ?\w ?=))"),
)
COPIED = 5.0  # the support of a claim that is a whole sentence of the text
NEAR = 3  # terms on each side of a figure that may say whose it is


class Clause(NamedTuple):
    values: set[Decimal]  # "4.1 (12.4)" is one clause
    before: list[str]  # its terms, the nearest first
    after: list[str]


def signs(reader: Reader, claim: str, cited: str, language: str) -> Signs:
    copied = claim.rstrip(".") in (line.rstrip(".") for line in cited.splitlines())
    asked = prompts.prompt(cited, prompts.asked(prompts.claimed(claim)))
    return {
        "model: claim": 1.0,
        "model: support": COPIED if copied else _odds(reader, asked, "yes", ("no",)),
        "model: spoken of": 0.0 if copied else min(clipped(_read(reader, asked).logit) - SURE, 0),
        "model: translated": detect(claim) not in (language, UNKNOWN),
        "model: figure": bool(quantities.find(claim, language)),
    }


def agreement(reader: Reader, said: str, rivals: Sequence[str], words: str, asked: str) -> float:
    """The log-odds with which our reader finds this answer in these words, against its best rival. In English only."""
    return _odds(reader, prompts.prompt(words, asked), said, tuple(rivals)) if may_be_english(words) else 0.0


def answering(reader: Reader, words: str, asked: str) -> Signs:
    """Words may be true to the text, and beside the point."""
    if not may_be_english(words):
        return {"model: unread": 1.0}
    return {"model: answers": min(clipped(_read(reader, prompts.prompt(words, asked)).logit), SURE)}


def is_found(reader: Reader, value: str, words: str, asked: str) -> bool:
    """Whether our reader takes the same value from these words. It can gainsay only English ones."""
    if not may_be_english(words):
        return True
    found = reader.generate(reader.fuse([_read(reader, prompts.prompt(words, asked))], [0.0])).text
    return bool(locate(value, found) or locate(found, value))


@lru_cache(32)
def _read(reader: Reader, prompt: str) -> Read:
    return reader.read([prompt])[0]


@lru_cache(1024)
def _odds(reader: Reader, prompt: str, said: str, rivals: tuple[str, ...]) -> float:
    memory = reader.fuse([_read(reader, prompt)], [0.0])
    own, *others = (reader.score(memory, text).logprobs.sum() for text in (said, *rivals))
    return clipped(own - max(others))


def misplaced(claim: str, cited: str, language: str) -> float:
    """By how much the words beside another figure fit the claim better than those beside its own, from 0 to 1."""
    worst = 0.0
    for figure in quantities.find(claim, language):
        mine = (own for own in _clauses(claim, figure, language) if figure.value in own.values)
        said, clauses = {term for own in mine for term in own.before + own.after}, _clauses(cited, figure, language)
        gaps = [max(_gap(own, other, said) for other in clauses) for own in clauses if figure.value in own.values]
        worst = max(worst, min(gaps, default=0))
    return worst


def _gap(own: Clause, other: Clause, said: set[str]) -> float:
    """On each side, by the nearest term that is said and tells the two apart."""

    def fit(terms: list[str], others: list[str]) -> float:
        telling = [term for term in terms[:NEAR] if term != others[0]]
        return max((1 / rank for rank, term in enumerate(telling, 1) if term in said), default=0.0)

    sides = [(own.before, other.before), (own.after, other.after)]
    return min(sum(fit(theirs, mine) - fit(mine, theirs) for mine, theirs in sides if mine and theirs), 1.0)


def _clauses(text: str, like: Quantity, language: str) -> list[Clause]:
    """Those of the figures that could be taken for one: with its unit, or with none and as many decimals."""

    def kind(own: Quantity) -> object:
        return own.unit or own.value.as_tuple().exponent

    def words(part: str) -> list[str]:
        return [term for term in terms(part, language) if term[1:] and not term[0].isdigit()]

    clauses: list[Clause] = []
    end = 0
    for own in (own for own in quantities.find(text, language) if kind(own) == kind(like)):
        gap, end = text[end : own.start], own.end
        if not clauses:
            clauses.append(Clause({own.value}, words(gap)[::-1], []))
        elif not words(gap):
            clauses[-1].values.add(own.value)
        else:
            parting = next(filter(None, (own.search(gap) for own in _PARTINGS)))
            clauses[-1].after.extend(words(gap[: parting.start()]))
            clauses.append(Clause({own.value}, words(gap[parting.end() :])[::-1], []))
    if clauses:
        clauses[-1].after.extend(words(text[end:].partition("\n")[0]))
    return clauses
