"""From a question to its rival programs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise, product

from situate.ledger.book import Book
from situate.ledger.dates import DAY
from situate.ledger.planner.comparisons import (
    CHANGES,
    COMPARING,
    DIFFERENCES,
    QUOTIENTS,
    Side,
    combine,
    share_filters,
    sides,
)
from situate.ledger.planner.cues import TRIPS, find_cues
from situate.ledger.planner.filters import Candidate
from situate.ledger.planner.meaning import Embed, Meanings
from situate.ledger.planner.measuring import in_one_currency, measured
from situate.ledger.planner.names import NARRATION, Names
from situate.ledger.planner.periods import Period
from situate.ledger.planner.ranking import RANKING
from situate.ledger.planner.reading import Reading, read
from situate.ledger.planner.sentence import Sentence
from situate.ledger.planner.subjects import MOVES, subjects
from situate.ledger.refusal import Refusal
from situate.programs import Call, Program, Query

FIGURES = ("amount", "all", "count", "average", "breakdown", "by", "worth", "surplus", "saving_rate", "balance", "owe")
MONEY = ("spend", "pay", "income", "refund", "balance", "owe", "owed", "worth", "surplus", "saving_rate", *MOVES)
FIRST_PERSON = "i|we|my|our|me|ive|weve|im"
GIVING = "donated?|tip|tipped|given? (?:to|in) (?:charity|charities|donations|tips)"
OPENERS = "what|which|why|who|whom|whose|where|when|how|did|do|does|is|was|were|are|has|have"


@dataclass(frozen=True)
class Plan:
    program: Program
    notes: tuple[str, ...] = ()


class Planner:
    def __init__(self, book: Book, embed: Embed | None) -> None:
        self.book, self.names = book, Names(book)
        self.meanings = Meanings(self.names, embed) if embed else None

    def fits(self, question: str, today: date) -> bool:
        """Whether the question is about this ledger: its words are the ledger's, or it is about the asker's money."""
        reading = read(question, self.names, today)
        named = any(sense.cost < NARRATION for term in reading.terms for sense in term.senses)
        if reading.sentence.says(FIRST_PERSON) and (named or reading.cues.any(*MONEY)):
            return True
        return not reading.unknown and (named or reading.cues.any(*MONEY))

    def wants_figure(self, question: str, today: date) -> bool:
        return _wants_figure(read(question, self.names, today))

    def plans(self, question: str, today: date) -> list[Plan]:
        """The readings that are equally good. There are none for a question that asks for no figure."""
        reading = read(question, self.names, today)
        if not _wants_figure(reading):
            return []
        if reading.advice:
            raise Refusal("not_found", "that asks for advice or a forecast, and a ledger holds only what has happened")
        if reading.fault:
            raise reading.fault
        self._guess(reading)
        if reading.unknown:
            words = ", ".join(f'"{term.text}"' for term in reading.unknown)
            raise Refusal(
                "not_found", f"no account, payee, tag or period of the ledger matches {words}: reword that part"
            )
        plans = self._whole_ledger(reading, today) or (
            self._comparison(reading, today) if reading.cues.any(*COMPARING) else self._simple(reading, today)
        )
        return [replace(plan, notes=(*reading.notes, *plan.notes)) for plan in plans]

    def _guess(self, reading: Reading) -> None:
        unknown = reading.unknown
        if not self.meanings or not 1 <= len(unknown) <= 2 or any(term.text in TRIPS for term in reading.terms):
            return
        first, last = unknown[0], unknown[-1]
        phrase = reading.sentence.original[first.start : last.end]
        if first.preposition != "at" and phrase.replace(" ", "").isalpha() and last.start <= first.end + 1:
            term = replace(first, end=last.end, text=phrase, senses=tuple(self.meanings.senses(phrase)))
            reading.terms = [
                term if other is first else other for other in reading.terms if other is first or other is not last
            ]

    def _simple(self, reading: Reading, today: date) -> list[Plan]:
        periods = _joined(reading.periods)
        dated: Sequence[Period | None] = [*periods] or [None]
        twice = reading.sentence.says("(?:how much|how many|what) .* and (?:how much|how many|what|when)")
        if twice or (len(periods) > 1 and any(term.joint and term.start > periods[0].place for term in reading.terms)):
            raise Refusal("unclear", "the question asks for two things at once: ask for one")
        plans = []
        for subject in subjects(self.book, reading, reading.terms, reading.cues):
            rivals = [measured(self.book, reading, subject.query, period, today) for period in dated]
            if len(rivals) == 1:
                plans += [Plan(query, subject.notes) for query in rivals[0]]
            elif all(len(queries) == 1 and queries[0].measure in ("total", "count") for queries in rivals):
                plans.append(Plan(Call("sum", tuple(queries[0] for queries in rivals)), subject.notes))
            else:
                raise Refusal("unclear", "the question names several periods: ask for one at a time")
        return plans

    def _comparison(self, reading: Reading, today: date) -> list[Plan]:
        if plans := self._change_of_balance(reading, today):
            return plans
        first, second = sides(reading)
        for a in subjects(self.book, reading, first.terms, first.cues):
            for b in self._counterparts(reading, a, first, second):
                x, y = share_filters(self.book, reading, a.query, b.query)
                for pair in product(
                    measured(self.book, reading, x, first.period, today),
                    measured(self.book, reading, y, second.period, today),
                ):
                    if reading.cues.any(*QUOTIENTS):
                        pair = in_one_currency(self.book, *pair)
                    plans.append(Plan(combine(reading, *pair), a.notes + b.notes))
        return plans

    def _counterparts(self, reading: Reading, subject: Candidate, first: Side, second: Side) -> list[Candidate]:
        if second.terms is first.terms:
            return [subject]
        if first.terms and not second.terms and second.cues is first.cues:
            root = subject.query.accounts[0].partition(":")[0]
            return [Candidate(Query(subject.query.measure, (root,)))]
        return subjects(self.book, reading, second.terms, second.cues)

    def _change_of_balance(self, reading: Reading, today: date) -> list[Plan]:
        """Over one period, an account changes by the total of its postings."""
        cues, periods = reading.cues, reading.periods
        if not cues.any(*CHANGES) or cues.any("percent", "on_year") or len(periods) != 1 or not periods[0].start:
            return []
        found = subjects(self.book, reading, reading.terms, cues)
        if any(subject.query.measure != "balance" for subject in found) or periods[0].ends:
            return []
        before = Period(periods[0].place, None, periods[0].start - DAY)
        plans = []
        for subject in found:
            [end] = measured(self.book, reading, subject.query, periods[0], today)
            change = replace(end, measure="total", start=periods[0].start)
            if "fall" in cues or end.convert:
                [start] = measured(self.book, reading, subject.query, before, today)
                plans.append(Plan(combine(reading, end, start), subject.notes))
            else:
                plans.append(Plan(change, subject.notes))
        return plans

    def _whole_ledger(self, reading: Reading, today: date) -> list[Plan]:
        """Net worth, and what is left of income."""
        cues, roots = reading.cues, self.book.roots
        if not cues.any("worth", "surplus", "saving_rate") and ("saved" not in cues or reading.terms):
            return []
        other = cues.any(*RANKING, *CHANGES, *DIFFERENCES, "count", "latest", "first", "by", "breakdown", "ratio")
        if reading.terms or len(reading.periods) > 1 or other:
            raise Refusal("unclear", "that figure is given only for the whole ledger and one period")
        measure, kinds = (
            ("balance", ("assets", "liabilities")) if "worth" in cues else ("total", ("income", "expenses"))
        )
        period = reading.periods[0] if reading.periods else None
        a, b = (measured(self.book, reading, Query(measure, (roots[kind],)), period, today)[0] for kind in kinds)
        rate = cues.any("saving_rate", "percent", "share")
        a, b = in_one_currency(self.book, a, b) if rate else (a, b)
        rest = Call("subtract", (a, b))
        notes = ("what was saved is taken as income minus expenses",) * ("saved" in cues)
        return [Plan(Call("share", (rest, a)) if rate else rest, notes)]


def is_about_own_money(question: str) -> bool:
    """All that can be told without a ledger's names."""
    sentence = Sentence(question)
    return sentence.says(FIRST_PERSON) and find_cues(sentence).any(*MONEY)


def _wants_figure(reading: Reading) -> bool:
    cues, says = reading.cues, reading.sentence.says
    if reading.advice:
        return True
    if says("^why"):
        return False
    if cues.any(*FIGURES, *RANKING, *COMPARING) or says("median|variance|deviation"):
        return True
    if cues.any("latest", "first"):
        return not says("^(?:where|who|which)|^what did") or cues.any("spend", "pay")
    named = any(sense.kind != "narration" for term in reading.terms for sense in term.senses)
    if "when" in cues:
        return named and not reading.unknown
    if "where" in cues or says("^(?:which|whose)|^what .* (?:for|about)$|^what did .* on$|^how did"):
        return False
    if cues.any(*MONEY, "value") or says(f"^what (?:did|have) (?:i|we) (?:{GIVING})"):
        return True
    if "buy" in cues or (says("^what (?:did|do) (?:i|we)") and not says("make")):
        return False
    # What is left has no verb: "groceries August 2023", or "what was my rent in May".
    if reading.periods and says("^what (?:was|were|is|are) (?:my|our)"):
        return True
    if says(f"^(?:{OPENERS})"):
        return named and says("^(?:what|how)") and (not reading.unknown or says("^what(?: \\w+)? (?:my|our)"))
    accounts = any(sense.kind == "accounts" for term in reading.terms for sense in term.senses)
    return bool(reading.periods or reading.fault) or accounts or (named and not reading.unknown)


def _joined(periods: Sequence[Period]) -> list[Period]:
    """Months that follow one another are one period, and so is "since March, until June"."""
    if len(periods) == 2 and periods[0].start and periods[1].start is None and not periods[1].point:
        return [replace(periods[0], end=periods[1].end)]
    joined: list[Period] = []
    for period in sorted(periods, key=lambda period: period.start or date.min):
        if joined and joined[-1].end and joined[-1].end + DAY == period.start:
            joined[-1] = replace(joined[-1], end=period.end)
        else:
            joined.append(period)
    if any((b.start or date.min) <= (a.end or date.max) for a, b in pairwise(joined)):
        raise Refusal("unclear", "the question's periods overlap: give one")
    return joined
