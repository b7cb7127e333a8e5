"""Which computations the words of a question may ask for, whatever the tables hold."""

import re
from dataclasses import dataclass
from typing import Literal

from situate.tables.vocabulary import tokens

Operation = Literal[
    "change", "percent_change", "difference", "ratio", "share", "mean", "sum", "count", "largest", "smallest"
]
BREAK = "|"  # stands where a cue parts the two sides: "A as a percentage of B"

_PERCENT = r"(?:percent(?:age)?|%)"
_UP = r"increased?|gr[eo]w(?:th|n)?|rise|rose|risen|go(?:ne)? up|went up"
_DOWN = r"decreased?|declined?|drop(?:ped)?|fall(?:en)?|fell|reduction|shr[aiu]nk|go(?:ne)? down|went down"
_MOVE = rf"(?:(?:{_UP}) (?:or )?(?:{_DOWN})|(?:{_DOWN}) (?:or )?(?:{_UP})|changed?|moved?|movement|{_UP}|{_DOWN})"
_YEARLY = r"(?:(?:year (?:on|over|to) year|yoy) )?"
_IN_PERCENT = rf"(?:in {_PERCENT}(?: terms)?|as a {_PERCENT})(?! of| points?)"
_MORE = r"more|higher|greater|larger|bigger"
_LESS = r"less|lower|smaller|fewer"
# A cue's words are taken out of the question, except for those in a group named `keep`.
_CUES: list[tuple[Operation, str]] = [
    ("change", rf"{_PERCENT} points? (?:{_MOVE}|difference)"),
    ("change", rf"{_PERCENT} points (?P<keep>.*?){_MOVE}"),
    ("percent_change", rf"{_YEARLY}(?:{_PERCENT}|relative|rate) (?:of )?{_YEARLY}(?:{_MOVE}|difference|variance)"),
    ("percent_change", rf"{_YEARLY}(?:growth|change) (?:rate|{_PERCENT}(?! of))"),
    ("percent_change", rf"(?:what|how many|how much) {_PERCENT} (?P<keep>(?:did|has|have|do|does) .*?){_MOVE}"),
    ("percent_change", rf"{_YEARLY}{_MOVE} (?P<keep>.*?){_IN_PERCENT}"),
    ("percent_change", rf"{_IN_PERCENT} (?P<keep>.*?){_MOVE}"),
    ("change", rf"{_YEARLY}(?:net )??{_MOVE}"),
    ("difference", r"difference|differ|gap(?= between| in)|(?:variance|variation|fluctuation|spread)(?= between)"),
    ("difference", rf"(?<=how much |how many )(?:{_MORE}|{_LESS})|(?<=how much )(?P<keep>.* )(?P<break>)exceed"),
    ("share", rf"as (?:a |the )?(?:{_PERCENT}|share) (?:of|to)(?P<break>)"),
    ("ratio", r"(?:as a (?:ratio|proportion|fraction|multiple) (?:of|to)|divided by)(?P<break>)"),
    ("share", rf"(?:ratio|proportion) (?P<keep>.*?){_IN_PERCENT}"),
    ("share", rf"{_PERCENT}(?: constitu\w+| contribution| share)?|(?:(?<=what )|(?<=the ))share(?= of)"),
    ("ratio", r"ratio(?= of| between)|proportion|fraction(?= of)"),
    ("mean", r"(?<!weighted )(?:average|avg)|mean(?= \w)"),
    ("sum", r"(?:total )?sum(?: total)?|add(?:ed|s)? up|combined|altogether|in total|together|(?P<break>)plus"),
    ("sum", r"total"),
    ("count", r"how many|(?:total )?number of|count"),
    ("largest", r"largest|highest|biggest|greatest|maximum|max"),
    ("smallest", r"smallest|lowest|minimum|min"),
]
_PATTERNS = [(operation, re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")) for operation, pattern in _CUES]
# These ask for a cause, a definition, a list or a study's own finding, though they name a change or a difference.
_NOT_A_FIGURE = re.compile(
    r"^(?:why|who|whom|where|when|is|are|was|were|did|does|do|has|have)\b"
    r"|^(?:\w+ )?(?:which|what (?:years?|periods?))\b"
    r"|\b(?:why|reasons?|caused?|causes|drove|driven|drivers?|led to|leads? to|explains?|describe|characteri[sz]e"
    r"|what (?:\w+ )?factors?"
    r"|respective(?:ly)?|defined?|definition|calculated|computed|determined|measured|refers?|attributed"
    r"|(?:accounts?|accounted) for the|contributed? to the|result(?:ed)? (?:in|from)|due to$|based on$"
    r"|significant(?:ly)?|placebo|trial|study|studies|effect of .* on|reported (?:difference|change|increase)"
    r"|in which|which (?:year|quarter|period|segment))\b"
    r"|^how (?:is|are|was|were)\b|^what (?:does|do) .* (?:mean|represent|include|consist|comprise|relate)"
)
_ROWS = re.compile(r"\b(?:rows?|records?|entries|lines|orders|transactions|invoices|items|payments|tickets)\b")
_MEASURES = re.compile(
    r"\b(?:amount|value|price|cost|expense|revenue|sale|salary|quantity|unit|score|profit|income|total|balance|asset)s?\b"
)
_QUANTITY = re.compile(r"\d|\bhow (?:much|many)\b|\bthe (?:in|of)\b")  # the last is "the change in", less its cue
_LONGEST = 80  # words


@dataclass(frozen=True)
class Reading:
    """An operation, and the words that are left to name its operands."""

    operation: Operation
    cue: str
    words: tuple[str, ...]
    opens: bool  # the cue follows "what" or "how many", as in "what percentage of B is A"

    @property
    def has_direction(self) -> bool:
        return bool(re.search(rf"\b(?:{_UP})\b", self.cue)) != bool(re.search(rf"\b(?:{_DOWN})\b", self.cue))

    @property
    def falls(self) -> bool:
        """It asks by how much something is less, so that a drop is positive."""
        return bool(re.search(rf"\b(?:{_DOWN}|{_LESS})$", self.cue)) and not re.search(rf"\b(?:{_UP})\b", self.cue)


def readings(question: str) -> list[Reading]:
    """The likeliest first. There may be several, since "average" or "change" can be part of a label."""
    words = tokens(question[:2000])
    text = " ".join(words)
    if len(words) > _LONGEST or _NOT_A_FIGURE.search(text):
        return []
    found = []
    claimed: set[int] = set()  # "percentage change" is neither a percentage nor a change
    for rank, (operation, pattern) in enumerate(_PATTERNS):
        if match := next((m for m in pattern.finditer(text) if claimed.isdisjoint(range(*m.span()))), None):
            groups = match.groupdict()
            kept = groups.get("keep") or ""
            claimed |= set(range(*match.span())) - set(range(*match.span("keep")) if kept else ())
            middle = f"{kept} {BREAK if groups.get('break') is not None else ''}"
            before, cue = text[: match.start()], match[0].replace(kept, " ") if kept else match[0]
            rest = tuple(f"{before} {middle} {text[match.end() :]}".split())
            reading = Reading(operation, cue.strip(), rest, before.endswith(("what ", "how many ", "how much ")))
            found.append((cue == "total" or operation == "count", BREAK not in rest, match.start(), rank, reading))
    return [entry[-1] for entry in sorted(found, key=lambda entry: entry[:-1])]


def wants_arithmetic(question: str) -> bool:
    """Whether the wording asks for a figure to be computed. It looks at no table."""
    return any(_is_plainly_arithmetic(reading) for reading in readings(question))


def _is_plainly_arithmetic(reading: Reading) -> bool:
    text = " ".join(reading.words)
    counted = bool(_ROWS.search(text))
    measured = counted or bool(_MEASURES.search(text))
    if reading.operation == "count":
        return counted
    if reading.operation in ("largest", "smallest"):
        return measured or reading.cue.startswith(("max", "min"))
    if reading.operation in ("change", "difference") or reading.cue in ("together", "combined", "plus"):
        return measured or bool(_QUANTITY.search(text))
    return True
