"""From the words of a question to the cells that they name."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from statistics import fmean

from situate.tables.layout import Layout, Spot
from situate.tables.vocabulary import (
    DATES,
    DAYS,
    GRAMMAR,
    LIGHT,
    STRICT,
    TOTAL,
    Label,
    content,
    is_year,
    term,
    term_set,
)
from situate.tables.wording import BREAK

_MOST_CANDIDATES = 60
_INCIDENTAL = term_set("week month restated revised recast end ended")


class Doubt(Exception):
    """The question is about these cells, but cannot be pinned down."""

    def __init__(self, reason: str, spots: Iterable[Spot] = ()) -> None:
        self.reason, self.spots = reason, list(spots)


@dataclass(frozen=True)
class Phrase:
    """Words that name one cell, or one cell a year."""

    words: tuple[str, ...]
    year: str | None = None

    @cached_property
    def ordered(self) -> list[str]:
        return [word for word in map(term, self.words) if word not in GRAMMAR and word != BREAK]

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(self.ordered)


def quoted(words: Iterable[str]) -> str:
    return ", ".join(repr(word.lstrip("§")) for word in words)


def weight(terms: Iterable[str]) -> float:
    return round(sum(0.4 if word == TOTAL else 0.2 if word in LIGHT else 1 for word in terms), 1)


def unsaid(spot: Spot, terms: frozenset[str]) -> float:
    return round(spot.across.unsaid(terms) + spot.down.unsaid(terms), 1)


def candidates(layout: Layout, phrase: Phrase, said: frozenset[str]) -> list[Spot]:
    """The cells that account for most of a phrase. `said` is the whole question, since phrases share words."""
    dated = [spot for spot in layout.spots if phrase.year in (None, spot.year)]
    best = _fullest(_named(layout, dated, phrase, said), phrase)
    most = weight(best[0].terms & phrase.terms) if best else 0
    # "Total fixed assets" names a row that says only "Total", whatever other rows have of those words.
    totals = TOTAL in phrase.terms and all(TOTAL in spot.across.terms for spot in best)
    telling = phrase.terms - layout.topic if best and totals else phrase.terms
    if better := [spot for spot in dated if weight(spot.terms & telling) >= most + 1]:
        raise Doubt("the question names only a part of a row or column", better)
    own = _fullest(_named(layout, dated, phrase, phrase.terms), phrase) if said != phrase.terms else []
    return sorted(dict.fromkeys(best + own), key=lambda spot: unsaid(spot, said))[:_MOST_CANDIDATES]


def _fullest(spots: list[Spot], phrase: Phrase) -> list[Spot]:
    most = max((weight(spot.terms & phrase.terms) for spot in spots), default=0)
    return [spot for spot in spots if weight(spot.terms & phrase.terms) == most]


def _named(layout: Layout, spots: list[Spot], phrase: Phrase, said: frozenset[str]) -> list[Spot]:
    rows, columns = {spot.across for spot in spots}, {spot.column for spot in spots}
    implied = said | (layout.topic - STRICT)
    has_total = TOTAL in phrase.terms and any(TOTAL in row.terms for row in rows)
    shared = Counter(word for row in rows for word in row.core)

    def is_named(row: Label) -> bool:
        if row.core <= said:
            return True
        if has_total and TOTAL not in row.terms and not row.head <= said:
            return False
        if row.named_by(said):
            return True
        # The table's title may give the rest of a label, if the question has a word that no other row has.
        return row.core <= implied and (len(rows) == 1 or any(shared[word] == 1 for word in row.core & phrase.terms))

    named = set(filter(is_named, rows))
    return [
        spot
        for spot in spots
        if spot.across in named and (spot.down.named_by(implied) or len(columns) == 1 or _is_plain(spot, implied))
    ]


def _is_plain(spot: Spot, implied: frozenset[str]) -> bool:
    """A column such as "2019 Group", which its year names well enough."""
    kind = _kind(spot.down)
    return bool(spot.down.years) and not kind & STRICT and len(kind - implied) <= 2


def _kind(column: Label) -> frozenset[str]:
    """What a column holds, whichever year it is of: "53 weeks 2019" goes with "52 weeks 2018, restated"."""
    return frozenset(word for word in column.core - _INCIDENTAL if not word.isdigit())


@dataclass(frozen=True)
class Match:
    """A cell for each phrase. A higher score is a better fit."""

    spots: tuple[Spot, ...]
    score: tuple[float, ...]


def matches(layout: Layout, phrases: Sequence[Phrase]) -> list[Match]:
    """Ways to give each phrase its own cell. What a phrase leaves out, it shares with the others."""
    said = frozenset().union(*(phrase.terms for phrase in phrases))
    options = [candidates(layout, phrase, said) for phrase in phrases]
    if len(phrases) == 2:
        groups: Iterable[tuple[Spot, ...]] = product(*options)
    else:
        groups = (group for first in options[0] for group in _in_line(first, options[1:], said))
    found = []
    for group in groups:
        if len(set(group)) < len(group):
            continue
        aligned = all(_aligned(group[0], spot) for spot in group[1:])
        own = list(zip(group, phrases, strict=True))
        if not aligned and (phrases[0].words == phrases[1].words or any(len(option) > 1 for option in options)):
            continue
        score = (
            weight(said & frozenset().union(*(spot.terms for spot in group))),
            -2 * fmean(unsaid(spot, said) for spot in group),  # a mean, since lists differ in length
            -sum(unsaid(spot, phrase.terms) for spot, phrase in own),
            sum(weight(spot.terms & phrase.terms) for spot, phrase in own),
            sum(len(spot.across.pairs.intersection(pairwise(phrase.ordered))) for spot, phrase in own),
        )
        found.append(Match(group, tuple(round(part, 1) for part in score)))
    if not found:
        raise Doubt("the cells that the question names do not line up", [spot for each in options for spot in each])
    return found


def _in_line(first: Spot, options: Sequence[list[Spot]], said: frozenset[str]) -> Iterable[tuple[Spot, ...]]:
    lines = [[spot for spot in option if _aligned(first, spot)] for option in options]
    if not all(lines):
        return []
    closest = [[spot for spot in line if unsaid(spot, said) == unsaid(line[0], said)] for line in lines]
    # One rival is enough to show that the choice is open.
    return [(first, *(line[end] for line in closest)) for end in (0, -1)]


def _aligned(a: Spot, b: Spot) -> bool:
    """In one line, and across years the same thing in both."""
    if a.year != b.year and a.year and b.year:
        return _kind(a.down) == _kind(b.down) and (a.across.core == b.across.core or a.column == b.column)
    return a.row == b.row or a.column == b.column


def choose(found: Sequence[Match], said: frozenset[str]) -> Match:
    best = max(found, key=lambda match: match.score)
    # Where the question leaves words of the best label unsaid, a longer label is as good a guess.
    depth = 1 if any(spot.across.unsaid(said) >= 1 for spot in best.spots) else len(best.score)
    rivals = [match for match in found if match.score[:depth] == best.score[:depth]]
    if depth == 1:
        rows = {spot.row for spot in best.spots}
        rivals = [m for m in rivals if m.score == best.score or not rows & {spot.row for spot in m.spots}]
    repeated = len({match.spots for match in rivals}) > 1 and len({m.spots[0].row_name for m in rivals}) == 1
    if len({tuple(spot.figure.value for spot in match.spots) for match in rivals}) > 1 or (
        repeated and len({match.spots[0].column for match in rivals}) == 1
    ):
        raise Doubt("more than one row or column fits", [spot for match in rivals for spot in match.spots])
    return best


def account(layout: Layout, words: Sequence[str], spots: Sequence[Spot]) -> list[str]:
    """The words that the cells' labels lack and the table's surroundings have. Any other word raises Doubt."""
    covered = frozenset().union(*(spot.terms for spot in spots))
    said = Phrase(tuple(words)).terms
    left = said - covered - LIGHT - frozenset(content(layout.caption))
    chosen = frozenset().union(*(spot.across.core for spot in spots))
    for spot in layout.spots:
        for name in (spot.across, spot.down, spot.section):
            # A row for the whole, such as "Sales", may be named along with its part, but no part along with the whole.
            whole = (
                (name.core <= layout.topic and chosen - layout.topic) or name is not spot.across or TOTAL in name.terms
            )
            if name.core & left and name.core <= said and not (whole and name.core & left <= layout.topic):
                raise Doubt(f"the question also names {name.text!r}", [*spots, spot])
    labels = frozenset().union(*(spot.terms for spot in layout.spots))
    around = layout.topic | (labels & layout.prose if chosen else frozenset())
    titled = frozenset(pairwise(content(layout.introduction)))
    in_title = {word for pair in pairwise(Phrase(tuple(words)).ordered) if pair in titled for word in pair}

    def is_around(stem: str) -> bool:
        if stem in DATES:
            kind = DAYS if stem in DAYS else DATES
            return labels.isdisjoint(kind) and stem in layout.prose
        if is_year(stem):
            return not layout.years and stem in layout.topic and stem not in labels
        if stem in STRICT or stem[0].isdigit():
            return stem in ("per", "not") and stem in in_title
        return stem in around

    loose = list(dict.fromkeys(word for word in words if term(word) in left))
    if unknown := [word for word in loose if not is_around(term(word))]:
        raise Doubt(f"no row or column accounts for {quoted(unknown)}", spots)
    return loose
