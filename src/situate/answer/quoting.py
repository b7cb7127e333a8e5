"""Sentences as an answer: in reading order, each a claim with its citations."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from situate.records import Answer, Claim
from situate.search import highlights
from situate.search.highlights import Sentence
from situate.search.ranking import Candidate, Ranking
from situate.search.repeats import is_repeat
from situate.text.plain import plain, row
from situate.text.sentences import ITEM
from situate.text.struck import standing

LONGEST = 600  # characters of an answer
MOST_CITED = 30  # unless the user says how many
_ENDED = re.compile(r"[.!?:;,。！？：；][\"'”’)]*$")


@dataclass(frozen=True)
class Quote:
    candidate: Candidate
    sentence: Sentence

    @property
    def is_row(self) -> bool:
        return self.sentence.text.startswith("|")

    @cached_property
    def text(self) -> str:
        text = standing(self.sentence.text)
        return (row(text, self.sentence.start, self.candidate.passage) if self.is_row else plain(text)) or text


def compose(ranking: Ranking, quotes: Sequence[Quote], k: int | None) -> Answer:
    """The quotes come best first, and so do the hits. A repeat only adds its citation to the claim that it repeats."""
    rows = list(dict.fromkeys(quote.candidate.row for quote in quotes))[: k or MOST_CITED]
    quotes = [quote for quote in dict.fromkeys(quotes) if quote.candidate.row in rows]
    cites: dict[Quote, list[int]] = {}
    for quote in quotes:
        same = (known for known in cites if _says_the_same(ranking, quote, known))
        cites.setdefault(next(same, quote), []).append(rows.index(quote.candidate.row))
    owners = list(dict.fromkeys(ranking.shelf.owners[rows].tolist()))
    order = sorted(cites, key=lambda q: (owners.index(ranking.shelf.owners[q.candidate.row]), q.sentence.start))
    claims = tuple(Claim(quote.text, tuple(dict.fromkeys(cites[quote]))) for quote in order)
    hits = []
    for cited in rows:
        own = sorted(
            (quote for quote in quotes if quote.candidate.row == cited), key=lambda quote: quote.sentence.start
        )
        hits.append(replace(ranking.hit(own[0].candidate), highlights=highlights.marks([q.sentence for q in own])))
    return Answer("answered", "quote", _joined("", [claim.text for claim in claims]), tuple(hits), claims=claims)


def led_by(lead: str, quoted: Answer) -> Answer:
    return replace(quoted, answer=_joined(lead, [claim.text for claim in quoted.claims]))


def fitting(quotes: Sequence[Quote], room: int = LONGEST) -> list[Quote]:
    """The first quote, and each of the others that there is still room for."""
    kept: list[Quote] = []
    for quote in dict.fromkeys(quotes):
        if not kept or len(quote.text) < room:
            kept.append(quote)
            room -= len(quote.text) + 1
    return kept


def _says_the_same(ranking: Ranking, quote: Quote, known: Quote) -> bool:
    """Across documents only the very same words are merged: a small "not" may be the whole disagreement."""
    owners = ranking.shelf.owners
    if owners[quote.candidate.row] != owners[known.candidate.row] or quote.candidate is known.candidate:
        return quote.text == known.text
    return not (ITEM.match(quote.text) or quote.is_row) and is_repeat(
        quote.text, known.text, ranking.language(quote.candidate.row)
    )


def _joined(lead: str, texts: Sequence[str]) -> str:
    """An item has a line of its own, and so has what follows a row or a heading. What does not fit is counted."""
    lasts = [lead or ".", *texts]
    parts = [
        (" " if _ENDED.search(last) and not ITEM.match(own) else "\n") + own
        for last, own in zip(lasts, texts, strict=False)
    ]
    for count in range(len(parts), 0, -1):
        rest = f" … and {len(parts) - count} more" * (count < len(parts))
        if len(text := (lead + "".join(parts[:count])).strip() + rest) <= LONGEST:
            return text
    return text[: LONGEST - len(rest) - 1] + "…" + rest
