"""What a claim must share with the text to the letter: its figures with their units, its names and its quotes."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import permutations

from situate.text import quantities
from situate.text.language import UNKNOWN, detect
from situate.text.locating import locate
from situate.text.quantities import Quantity, unit_names
from situate.text.terms import terms

_QUOTE = re.compile(r'["“„«「]([^"“”„«»「」]+)["”“»」]')
_ELLIPSIS = re.compile(r"\.\s?\.\s?\.|…")
_CAPITALS = re.compile(r"(?<=[\w,;] )[A-ZÀ-Þ][a-zß-ÿ]+\b(?: [A-ZÀ-Þ][a-zß-ÿ]+\b)*")
_UNLISTED = re.compile(r" ?[^\W\d_]+(?:/[^\W\d_]+)+|(?!st\b|[nr]d\b|th\b)[A-Za-z]+")  # a unit, as in 40 U/l or 1A
_RANGE = re.compile(r"\s?(?:[-–−±/]+|to|and|or|bis|à|a)\s?")
_PERIODS = frozenset(unit_names("hour day week month year"))


def lacking(claim: str, cited: str, shown: str, question: str, language: str) -> list[str]:
    """As the claim spells them. A figure must be in the sentences that are cited; a name, in any that were shown."""
    known = f"{shown}\n{question}"
    parts = [part.strip() for quote in _QUOTE.findall(claim) for part in _ELLIPSIS.split(quote) if part.strip(" .,")]
    figures = list(_figures(claim, cited, question, language)) or _periods(claim, cited, question)
    return [*figures, *_names(claim, known, language), *(part for part in parts if not locate(part, known))]


def _figures(claim: str, cited: str, question: str, language: str) -> Iterator[str]:
    """The asker's own figure may be repeated, but not in place of the text's: "is it 20 mg?"."""
    spoken = detect(claim) if detect(claim) == detect(question) != UNKNOWN else language
    claimed, asked, held = _quantities(claim, spoken), _quantities(question, spoken), _in_full(cited, language)
    gaps = zip([0, *(own.end for own in held)], [*(own.start for own in held), len(cited)], strict=True)
    headings = {name for start, end in gaps for name in unit_names(cited[start:end])}
    stated = [own for own in claimed if any(_is(own, other, claim, headings) for other in held)]
    for own in claimed:
        rivalled = any(_unit(own) == _unit(other) for other in held if own.unit)
        beside = any(_unit(own) == _unit(other) for other in stated)
        repeated = any(_is(own, other, claim, set()) for other in asked) and (beside or not rivalled)
        article = own.value == 1 and not own.unit and claim[own.start].isalpha()
        if not (own in stated or repeated or article or _is_share(own, stated)):
            yield claim[own.start : own.end]


def _periods(claim: str, cited: str, question: str) -> list[str]:
    """Those with no figure, as in "within the year" for "within the month"."""
    said, held, asked = (_PERIODS.intersection(unit_names(text)) for text in (claim, cited, question))
    return [word for word in claim.split() if held - said and (said - held - asked).intersection(unit_names(word))]


def _quantities(text: str, language: str) -> list[Quantity]:
    found = ((own, not own.unit and _UNLISTED.match(text, own.end)) for own in quantities.find(text, language))
    return [own._replace(unit=unit[0].strip(), end=unit.end()) if unit else own for own, unit in found]


def _in_full(text: str, language: str) -> list[Quantity]:
    """A scale or a unit may be given once: in a heading, or at the end of a range, as in "12 to 15%"."""
    found, scale = _quantities(text, language), quantities.scale_in(re.sub(r"\d\s?\w+", "", text))
    for at, own in reversed(list(enumerate(found))):
        if not own.unit and found[at + 1 :] and _RANGE.fullmatch(text, own.end, (after := found[at + 1]).start):
            found[at] = own._replace(unit=after.unit, currency=after.currency, other=own.value * after.scale)
        elif scale > 1:
            found[at] = own._replace(other=own.bare * scale)
    return found


def _is(own: Quantity, other: Quantity, claim: str, headings: set[str]) -> bool:
    """A rate may follow in words: "5 mg per kg"."""
    mine, theirs = _unit(own), _unit(other)
    fits = set(mine) <= headings.union(theirs) and set(theirs[1:]) <= set(unit_names(claim))
    return own.value in (other.value, other.other) and (not mine or (fits and theirs[:1] in ([], mine[:1])))


def _unit(quantity: Quantity) -> list[str]:
    return unit_names(quantity.currency or quantity.unit)


def _is_share(own: Quantity, stated: Sequence[Quantity]) -> bool:
    """As in "6 of 50 (12%)"."""
    step = Decimal(1).scaleb(int(own.value.as_tuple().exponent))
    pairs = permutations([other.value for other in stated if other.value > 0 and not other.percent], 2)
    return own.percent and any(abs(100 * part / whole - own.value) <= step / 2 for part, whole in pairs)


def _names(claim: str, shown: str, language: str) -> Iterator[str]:
    """A capital tells nothing at a sentence's start, in German, or in a translation. "U.S." holds "United States"."""
    if language != "de" and detect(claim) in (language, UNKNOWN):
        known, initials = set(terms(shown, language)), re.findall(r"\b[A-Z]{2,}\b", shown.replace(".", ""))
        for name in _CAPITALS.findall(claim):
            if not known.issuperset(terms(name, language)) and "".join(filter(str.isupper, name)) not in initials:
                yield name
