"""A question with two sides: a difference, a ratio, a share or a change."""

from dataclasses import dataclass, replace

from situate.ledger.book import Book
from situate.ledger.planner.cues import SOFT, Cues
from situate.ledger.planner.periods import Period, year_before
from situate.ledger.planner.reading import Reading
from situate.ledger.planner.sentence import whole
from situate.ledger.planner.subjects import VERBS
from situate.ledger.planner.terms import Term
from situate.ledger.refusal import Refusal
from situate.programs import Call, Program, Query

CHANGES = ("rise", "fall", "change", "on_year")
DIFFERENCES = ("more", "less", "difference", "minus", "versus", "compare")
PARTS = ("percent", "share", "fraction")
QUOTIENTS = (*PARTS, "ratio", "times_as")
COMPARING = (*CHANGES, *DIFFERENCES, *QUOTIENTS)
NOUNS = "income|earnings|revenues?|spending|spend|expenses|expenditures?|outgoings|costs|earned|spent|earn"
FILTERS = ("accounts", "payees", "tags", "links", "narration", "via")
TWO_SIDES = "a comparison needs two things or two periods: name both"


@dataclass(frozen=True)
class Side:
    terms: list[Term]
    cues: Cues
    period: Period | None


def is_share(cues: Cues) -> bool:
    return cues.any(*PARTS) and not cues.any(*CHANGES, "more", "less", "difference", "compare")


def sides(reading: Reading) -> tuple[Side, Side]:
    """In the order of the question; in a share, the part comes first."""
    periods, cues, end = reading.periods, reading.cues, len(reading.sentence.original)
    cut, swap = _cut(reading)
    left = [term for term in reading.terms if cut is not None and term.start < cut]
    right = [replace(term, joint="") if index == 0 else term for index, term in enumerate(reading.terms[len(left) :])]
    both = [(left, cues.within(0, cut or 0)), (right, cues.within(cut or 0, end))]
    named = [_names_something(*side) for side in both]
    if "on_year" in cues and all(named):
        raise Refusal("unclear", "the question compares two things and two years at once: ask for one comparison")
    if "on_year" in cues and len(periods) == 1 and (before := year_before(periods[0])):
        periods = [periods[0], before]
    if len(periods) == 1 and periods[0].ends and not all(named) and not is_share(cues):
        periods = list(periods[0].ends)
    if len(periods) > 2 or (len(periods) < 2 and not all(named) and not (is_share(cues) and reading.terms)):
        raise Refusal("unclear", TWO_SIDES)
    first, second = (periods * 2)[:2] if periods else (None, None)
    if len(periods) == 2 and not all(named):
        return Side(reading.terms, cues, first), Side(reading.terms, cues, second)
    if not all(named):  # a share of all spending, or of all income
        return Side(reading.terms, cues, first), Side([], cues, second)
    a, b = (
        Side(terms, own if own.any(*VERBS) or "income" in cues else cues, period)
        for (terms, own), period in zip(both, (first, second), strict=True)
    )
    return (b, a) if swap else (a, b)


def _names_something(terms: list[Term], cues: Cues) -> bool:
    nouns = any(whole(NOUNS).fullmatch(match[0]) for match in cues.matches("income", "spend"))
    return any(term.senses or term.text not in SOFT for term in terms) or nouns or cues.any("owe")


def _names_something_before(reading: Reading, place: int) -> bool:
    return _names_something([term for term in reading.terms if term.start < place], reading.cues.within(0, place))


def _cut(reading: Reading) -> tuple[int | None, bool]:
    """Where the second side starts, and whether the whole was named before its part."""
    cues, sentence = reading.cues, reading.sentence
    if is_share(cues) and "versus" not in cues:
        return _cut_share(reading)
    marks = [*cues.matches("versus", "minus"), *whole("divided by|relative to").finditer(sentence.original)]
    for pattern in ("or", "to|over|as", "and|with"):
        marks += [m for m in whole(pattern).finditer(sentence.text) if _names_something_before(reading, m.start())]
    return (marks[0].start() if marks else None), False


def _cut_share(reading: Reading) -> tuple[int | None, bool]:
    mark, text = next(reading.cues.matches(*PARTS)), reading.sentence.original
    if _names_something_before(reading, mark.start()) and not text.endswith("what ", 0, mark.start()):
        return mark.start(), False  # rent as a share of income
    verb = whole("was|were|is|are|went|goes|go|did|do|does|came|comes|has|have|spent(?= on| at)")
    if text.startswith(" of", mark.end()) and (found := verb.search(text, mark.end())):
        return found.start(), True  # what share of income was rent
    found = whole(r"(?:in|within|out of|of|to)(?= \D)").search(text, mark.end() + len(" of "))
    return (found.start() if found else None), False  # the share of rent in income


def share_filters(book: Book, reading: Reading, a: Query, b: Query) -> tuple[Query, Query]:
    """What is said once holds for both sides: "groceries at Aldi than at Lidl"."""
    if book.kind(a.accounts[0]) != book.kind(b.accounts[0]):
        return a, b

    def given(query: Query) -> dict[str, tuple[str, ...]]:
        values = {name: getattr(query, name) for name in FILTERS}
        return {name: value for name, value in values.items() if value and value[0] not in book.roots.values()}

    first, second = given(a), given(b)
    if is_share(reading.cues):
        if not book.under(a.accounts) <= book.under(b.accounts) and "accounts" in first:
            return a, b
        return replace(a, **(second | first), not_accounts=a.not_accounts or b.not_accounts), b  # type: ignore[arg-type]
    if first.keys() & second.keys() or (len(reading.periods) == 2 and not (first and second)):
        return replace(a, **(second | first)), replace(b, **(first | second))  # type: ignore[arg-type]
    return a, b


def combine(reading: Reading, a: Query, b: Query) -> Program:
    cues = reading.cues
    if a == b:
        raise Refusal("unclear", TWO_SIDES)
    if a.gives not in ("amount", "number"):
        raise Refusal("unclear", "only amounts and counts can be compared: ask for each by itself")
    if is_share(cues):
        return Call("ratio" if "fraction" in cues else "share", (a, b))
    if cues.any("ratio", "times_as"):
        return Call("ratio", (a, b))
    in_time = bool(a.end and b.end and a.end != b.end)
    if cues.any(*CHANGES) and not in_time:
        raise Refusal("unclear", TWO_SIDES)
    if (
        a.end
        and b.end
        and a.end < b.end
        and (cues.any(*CHANGES) or (cues.any(*PARTS) and not cues.any("more", "less")))
    ):
        a, b = b, a  # a change runs from the earlier to the later
    less = cues.any("fall", "less") and not cues.any("rise", "more")
    if cues.any(*PARTS):
        return Call("share", (Call("subtract", (b, a)), b)) if less else Call("percent_change", (b, a))
    difference = Call("subtract", (b, a) if less else (a, b))
    unsigned = "difference" in cues and not cues.any(*CHANGES, "more", "less", "minus")
    return Call("abs", (difference,)) if unsigned else difference
