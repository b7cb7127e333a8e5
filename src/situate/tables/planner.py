"""Plan a computation over a few cells that a question names by their rows and columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from situate.programs import Call, Program
from situate.tables.layout import Layout, Spot
from situate.tables.matching import Doubt, Match, Phrase, account, candidates, choose, matches, weight
from situate.tables.plan import Plan, cell, compare
from situate.tables.vocabulary import LIGHT, MONTHS, QUARTERS, TOTAL, content, is_year, term
from situate.tables.wording import BREAK, Reading

_CHANGES = ("change", "percent_change")
_COMPARING = {"and", "to", "than", "versus", "vs", "compared", "against", "from", "over", "with"}
_DIVIDING = {"to", "over", "out", "among", "in", "of", "against", "versus", "vs", "compared", "within", "relative"}
_VERBS = {"is", "was", "are", "were", "does", "did", "do", "came", "comes", "consists", "went", "goes"}
_JOINTS = {
    "change": _COMPARING,
    "percent_change": _COMPARING,
    "difference": _COMPARING,
    "ratio": _DIVIDING | {"and"},
    "share": _DIVIDING,
    "mean": {"and"},
    "sum": {"and"},
}
# Verbs and links that say how the operands relate, which the operation already has.
_RELATING = re.compile(
    r"\b(?:(?:account(?:s|ed)?|made|makes?) (?:for|up)|(?:consists?|consisted) of|constituted?|constitutes|represents?"
    r"|contributes?|over(?! \d{1,3}\b))(?!\S)"
)
_COST = re.compile(r"\b(?:expenses?|costs?|expenditures?|depreciation)\b", re.I)
_GAIN = re.compile(r"\b(?:income|benefit|gains?|net|accumulated|total|credit)\b", re.I)
_SPAN = re.compile(r"\b(?:the )?(?:last |past )?(two|three|four|five|[2-5]) (?:fiscal |financial )?years?(?: period)?")


def plan(layout: Layout, reading: Reading) -> Plan | None:
    """None if the question asks for no computation over this table. Raises Doubt if it may."""
    if reading.operation not in _JOINTS or not layout.spots:
        return None
    words, span = _without_span(layout, reading)
    years = [word for word in words if word in layout.years]
    if windows := _two_averages(reading, words):
        return _change_of_average(layout, reading, words, windows)
    found: list[Match] = []
    doubts = []
    for phrases in _divisions(layout, reading, words, span):
        try:
            found += matches(layout, phrases)
        except Doubt as doubt:
            doubts.append(doubt)
    rest = [word for word in _RELATING.sub("", " ".join(words)).split() if word not in years]
    if not found:
        if doubts:
            raise doubts[0]
        subject = Phrase(tuple(word for word in words if word not in years))
        raise Doubt("the question does not name the figures to use", candidates(layout, subject, subject.terms))
    said = Phrase(tuple(words)).terms
    best = choose(found, said)
    spots = best.spots
    if _is_stated(reading, spots) or _is_told(layout, reading, years):
        return None
    loose = account(layout, rest, spots)
    if not {spot.year for spot in spots} >= set(years):
        raise Doubt("the question names more years than the cells have", spots)
    if not any(spot.terms & said - LIGHT - set(years) for spot in spots) and not loose and TOTAL not in said:
        raise Doubt("the question names no row or column", spots)
    if reading.operation in _CHANGES and rest.count("average") > 1:
        raise Doubt("an average of changes is not computed: ask for each change", spots)
    found_plan = _plan(layout, reading, spots, best.score[0] - len(loose))
    return replace(found_plan, assumed=tuple(loose))


def _without_span(layout: Layout, reading: Reading) -> tuple[list[str], int | None]:
    """Takes out "the three years", unless it is a column's name."""
    text = " ".join(reading.words)
    if layout.years and reading.operation in ("mean", "sum", *_CHANGES) and (span := _SPAN.search(text)):
        count = term(span[1])
        if not any(count in spot.terms for spot in layout.spots):
            return text.replace(span[0], "").split(), int(count)
    return list(reading.words), None


def _divisions(layout: Layout, reading: Reading, words: list[str], span: int | None) -> Iterator[list[Phrase]]:
    """Each way to read the words as a list of operands."""
    named = list(dict.fromkeys(word for word in words if word in layout.years))
    subject = tuple(word for word in words if word not in named)
    within_years = len(set(map(term, words)).intersection(MONTHS + QUARTERS)) > 1
    if BREAK not in words and (len(named) > 1 or not within_years) and (years := _years(layout, reading, words, span)):
        yield [Phrase(subject, year) for year in years]
        if len(named) > 1 and not within_years:
            return
    joints = [at for at, word in enumerate(words) if word == BREAK]
    if not joints and reading.opens and reading.operation in ("share", "ratio"):
        # "What percentage of B is A" names the whole first.
        for at in (at for at, word in enumerate(words) if word in _VERBS):
            yield from (phrases[::-1] for phrases in _parted(layout, words, [at]))
    if not joints and reading.operation in ("share", "ratio"):
        joints = [at for at, word in enumerate(words) if word in ("over", "among", "out") and _no_number(words, at + 1)]
    joints = joints or [at for at, word in enumerate(words) if word in _JOINTS[reading.operation]]
    for at in joints[:12]:
        for phrases in _parted(layout, words, [at]):
            swapped = reading.operation in _CHANGES and words[at] not in ("to", "and")
            yield phrases[::-1] if swapped else phrases
    commas = [at for at, word in enumerate(words) if word in (",", "and", BREAK)]
    if reading.operation in ("mean", "sum") and len(commas) > 1:
        yield from _parted(layout, words, commas)


def _no_number(words: list[str], at: int) -> bool:
    """ "Over 90 days" is a label."""
    return not term("".join(words[at : at + 1]))[:1].isdigit()


def _parted(layout: Layout, words: list[str], joints: list[int]) -> Iterator[list[Phrase]]:
    named = {word for word in words if word in layout.years}
    phrases = []
    for start, end in zip([-1, *joints], [*joints, len(words)], strict=True):
        part = words[start + 1 : end]
        years = named.intersection(part) or named
        phrase = Phrase(tuple(word for word in part if word not in named), min(years, default=None))
        if len(years) > 1:
            return
        if any(phrase.terms & spot.terms for spot in layout.spots) or TOTAL in phrase.terms or len(named) > 1:
            phrases.append(phrase)
    if len(phrases) > 1:
        yield phrases


def _years(layout: Layout, reading: Reading, words: list[str], span: int | None) -> list[str]:
    """The years over which one row or column is followed."""
    named = list(dict.fromkeys(word for word in words if word in layout.years))
    listing = reading.operation in ("mean", "sum")
    if len(named) == 2 and listing and _is_range(words, named):
        return [str(year) for year in range(int(min(named)), int(max(named)) + 1)]
    if len(named) > 1:
        return named if listing or (len(named) == 2 and reading.operation != "share") else []
    if any(map(is_year, set(words) - set(named))) and not named:
        return []
    if reading.operation in _CHANGES and named:
        earlier = str(int(named[0]) - 1)
        onwards = {"from", "since"} & set(words[: words.index(named[0])][-2:])
        return [earlier, named[0]] if earlier in layout.years and not onwards else []
    if named or len(layout.years) < 2:
        return []
    if span:
        return layout.years if listing and span == len(layout.years) else []
    if reading.operation in (*_CHANGES, "difference"):
        return layout.years if len(layout.years) == 2 else []
    return layout.years if reading.operation == "mean" else []


def _is_range(words: list[str], named: list[str]) -> bool:
    first, second = words.index(named[0]), words.index(named[1])
    return bool({"to", "through", "until"} & set(words[first:second])) or "between" in words[:first]


def _is_stated(reading: Reading, spots: Sequence[Spot]) -> bool:
    """The cue is a word of the label, as in "average price" or "total assets": the table has the figure already."""
    cue = frozenset(content(reading.cue))
    rest = Phrase(reading.words).terms
    if reading.cue == "total":
        return all(TOTAL in spot.across.terms for spot in spots) and TOTAL not in rest and "both" not in reading.words
    return bool(cue) and not cue <= rest and all(cue <= spot.across.terms | spot.down.terms for spot in spots)


def _is_told(layout: Layout, reading: Reading, years: list[str]) -> bool:
    """ "The increase", with no years to compare, points at a sentence that tells of one."""
    return reading.has_direction and len(years) < 2 and term(reading.cue.split()[-1]) in layout.prose


def _operands(layout: Layout, reading: Reading, spots: Sequence[Spot]) -> list[Program]:
    """Accounts put a cost in brackets because it is taken off. A cost that goes from (5) to (7) has risen by 2."""
    cells: list[Program] = [cell(layout, spot) for spot in spots]
    costs = [
        bool(_COST.search(s.across.text)) and not _GAIN.search(s.across.text) and s.figure.value < 0 for s in spots
    ]
    if reading.operation in ("share", "ratio") or (reading.operation in ("change", "mean", "sum") and all(costs)):
        return [Call("abs", (leaf,)) if cost else leaf for leaf, cost in zip(cells, costs, strict=True)]
    return cells


def _plan(layout: Layout, reading: Reading, spots: Sequence[Spot], fit: float) -> Plan:
    units = {layout.unit(spot) for spot in spots if not spot.figure.dash}
    currencies = {spot.figure.currency[-1:] for spot in spots} - {""}
    if len(currencies) > 1 or len(units - {""}) > 1:
        raise Doubt("the cells are in different units", spots)
    if reading.operation in ("mean", "sum"):
        return Plan(layout, Call(reading.operation, tuple(_operands(layout, reading, spots))), spots, fit)
    first, second = spots
    dated = first.time != second.time and bool(first.year) == bool(second.year)
    if reading.operation in _CHANGES:
        if dated:
            first, second = sorted(spots, key=lambda spot: spot.time)
        elif "from" not in reading.words and (reading.operation != "change" or "between" not in reading.words):
            raise Doubt("the question does not say which figure is the earlier", spots)
    if reading.operation == "share" and dated and BREAK not in reading.words:
        raise Doubt('ask for the "percentage change", or for one figure "as a percentage of" the other', spots)
    warnings = []
    if reading.operation == "percent_change" and first.figure.value < 0:
        warnings.append("the earlier figure is negative, so a positive percentage means that it fell further")
    if reading.operation == "percent_change" and units == {"%"} and "relative" not in reading.cue:
        raise Doubt('the cells are percentages: ask for the "change", in points, or the "relative change"', spots)
    program = compare(reading, *_operands(layout, reading, (first, second)))
    return Plan(layout, program, (first, second), fit, warnings=tuple(warnings))


def _two_averages(reading: Reading, words: list[str]) -> list[tuple[str, str]]:
    """The spans of "the change in the average from 2021-2022 to 2022-2023"."""
    spans = re.findall(r"\b(\d{4}) through (\d{4})\b", " ".join(words))
    comparing = reading.operation in (*_CHANGES, "difference")
    return sorted(spans) if comparing and len(spans) == 2 and "average" in words else []


def _change_of_average(layout: Layout, reading: Reading, words: list[str], windows: list[tuple[str, str]]) -> Plan:
    subject = [word for word in words if not any(word in window for window in windows)]
    subject.remove("average")
    means: list[Program] = []
    spots: list[Spot] = []
    for window in windows:
        years = range(int(min(window)), int(max(window)) + 1)
        if not 1 < len(years) <= len(layout.years):
            raise Doubt("the table does not have those years")
        phrases = [Phrase(tuple(subject), str(year)) for year in years]
        best = choose(matches(layout, phrases), phrases[0].terms)
        account(layout, subject, best.spots)
        means.append(Call("mean", tuple(cell(layout, spot) for spot in best.spots)))
        spots += best.spots
    return Plan(layout, compare(reading, *means), spots, weight(Phrase(tuple(subject)).terms & spots[0].terms))


def names_operands(reading: Reading) -> bool:
    """Whether the words alone show two or more operands, so that no single stated figure can be the answer."""
    years = len(set(filter(is_year, reading.words)))
    if reading.operation in ("share", "ratio"):
        return BREAK in reading.words or reading.cue == "ratio"
    if reading.operation == "sum":
        return reading.cue != "total"
    return years > 1 or "between" in reading.words or reading.operation == "percent_change"
