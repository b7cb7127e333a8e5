"""A question taken apart, with its spelling mended."""

import re
from dataclasses import dataclass, field, replace
from datetime import date

from situate.ledger.dates import DAY
from situate.ledger.planner.amounts import Money, take_money
from situate.ledger.planner.cues import ADVICE, SOFT, TRIPS, Cues, find_cues
from situate.ledger.planner.names import Names
from situate.ledger.planner.periods import Period, find_periods
from situate.ledger.planner.sentence import Sentence, whole
from situate.ledger.planner.spelling import mend
from situate.ledger.planner.terms import Term, take_names, take_owners, take_terms
from situate.ledger.refusal import Refusal

MAX_WORDS = 80


@dataclass
class Reading:
    sentence: Sentence
    cues: Cues = field(default_factory=Cues)
    terms: list[Term] = field(default_factory=list)
    periods: list[Period] = field(default_factory=list)
    money: Money = field(default_factory=Money)
    advice: bool = False
    fault: Refusal | None = None  # kept until it is known that the question is one for the ledger
    notes: list[str] = field(default_factory=list)

    @property
    def unknown(self) -> list[Term]:
        return [term for term in self.terms if not term.senses and term.text not in SOFT | TRIPS]


def read(question: str, names: Names, today: date) -> Reading:
    sentence = Sentence(question)
    if len(words := sentence.original.split()) > MAX_WORDS:
        fault = Refusal("unclear", f"a question to a ledger has at most {MAX_WORDS} words: ask one thing at a time")
        return replace(_read(Sentence(" ".join(words[:MAX_WORDS])), names, today), fault=fault)
    reading = _read(sentence, names, today)
    slips = {
        term.text: mended for term in reading.unknown if (mended := mend(term.text, names.words, term.preposition))
    }
    if slips and not reading.advice:
        reading = _read(Sentence(" ".join(slips.get(word, word) for word in words)), names, today)
        reading.notes += [f'"{slip}" was read as "{mended}"' for slip, mended in slips.items()]
    return reading


def _read(sentence: Sentence, names: Names, today: date) -> Reading:
    reading = Reading(sentence)
    opening = sentence.take("(?:opening|starting|beginning) balances?")  # before it is taken for an equity account
    early = take_names(sentence, names)
    reading.advice = bool(whole(ADVICE).search(sentence.text))
    sentence.take("^may (?:i|we)|(?:can|could) (?:i|we)")
    try:
        reading.money = take_money(sentence, names.book)
        reading.periods = find_periods(sentence, names.book, today)
    except Refusal as fault:
        reading.fault = fault
    reading.cues = find_cues(sentence)
    reading.notes += [f'"{owner}" was read as the whole ledger' for owner in take_owners(sentence, names)]
    reading.terms = take_terms(sentence, names, early)
    if opening:
        _open(reading, opening)
    _read_profit(reading)
    _read_debtors(reading, names)
    return reading


def _open(reading: Reading, words: list[re.Match[str]]) -> None:
    """An opening balance is the one at the end of the day before."""
    reading.cues.found.setdefault("balance", []).extend(words)
    if len(reading.periods) != 1 or not ((period := reading.periods[0]).start or period.point):
        reading.fault = reading.fault or Refusal(
            "unclear", "an opening balance needs one period: name a month or a year"
        )
    elif period.start:
        reading.periods = [Period(period.place, None, period.start - DAY, point=True)]


def _read_profit(reading: Reading) -> None:
    """Where no account has that name, profit is income minus expenses. Gross profit needs a choice of costs."""
    if len(reading.terms) != 1 or reading.sentence.says("gross|tax|taxes"):
        return
    [term] = reading.terms
    word = whole("profits?").fullmatch(reading.sentence.original, term.start, term.end)
    if word and all(sense.kind == "narration" for sense in term.senses):
        reading.terms, reading.cues.found["surplus"] = [], [word]
        reading.notes.append("profit is taken as all income minus all expenses")


def _read_debtors(reading: Reading, names: Names) -> None:
    """What others owe is in the receivables, unless an account is named."""
    if "owed" not in reading.cues or any(sense.kind == "accounts" for term in reading.terms for sense in term.senses):
        return
    if senses := tuple(sense for sense in names.senses(["receivable"]) if sense.kind == "accounts"):
        end = len(reading.sentence.original)
        reading.terms.append(Term(end, end, "receivable", senses))
