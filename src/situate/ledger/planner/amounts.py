"""Currencies, and bounds on an amount."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from situate.ledger.book import Book
from situate.ledger.planner.lexicon import CURRENCIES
from situate.ledger.planner.sentence import Sentence, whole
from situate.ledger.planner.times import YEAR
from situate.ledger.refusal import Refusal

CODES = {code for codes in CURRENCIES.values() for code in codes}
NUMBER = r"\d{1,3}(?:,\d{3})+(?:\.\d\d?)?|\d{1,15}(?:[.,]\d\d?)?k?"
NOT_TIME = r"(?! (?:day|week|month|quarter|year|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))"
BOUNDS = {
    "at_least": "(?:of )?at least|no less than",
    "at_most": "(?:of )?at most|no more than|up to",
    "above": "over|above|(?:more|greater|bigger|larger|higher) than|exceeding|exceeded|>",
    "below": "under|below|(?:less|smaller|lower|cheaper) than|<",
}
CONVERTING = (
    "convert(?:ed|ing)?|expressed|equivalent|terms|(?:at|using) (?:the|each) (?:day|daily)(?: exchange)? rates?"
)


@dataclass
class Money:
    bounds: dict[str, Decimal] = field(default_factory=dict)
    currency: str | None = None
    counted: bool = False  # "how many euros" asks for an amount
    use: str = ""  # "convert", "only", "either" (settled by what the postings hold), or "bound"


def take_money(sentence: Sentence, book: Book) -> Money:
    money = Money()
    codes = sorted(code for code in book.currencies if code in CODES or code == book.currency)
    spellings = CURRENCIES | {re.escape(code.lower()): (code,) for code in codes}
    unit = "|".join(spellings)
    amount = rf"(?:({unit}) )?({NUMBER}){NOT_TIME}(?: ({unit}))?"
    for match in whole(f"between {amount} and {amount}").finditer(sentence.text):
        units = [match[group] for group in (1, 3, 4, 6) if match[group]]
        if units or not (re.fullmatch(YEAR, match[2]) or re.fullmatch(YEAR, match[5])):
            sentence.cross(*match.span())
            money.bounds |= {"at_least": _number(match[2]), "at_most": _number(match[5])}
            _note(money, book, spellings, units[0] if units else None, "bound")
    patterns = [(name, f"(?:{words}) {amount}") for name, words in BOUNDS.items()]
    patterns += [("at_least", f"{amount} (?:or more|and up|and over)"), ("at_most", f"{amount} or less")]
    for name, pattern in patterns:
        for match in whole(pattern).finditer(sentence.text):
            if match[1] or match[3] or not re.fullmatch(YEAR, match[2]):
                sentence.cross(*match.span())
                money.bounds[name] = _number(match[2])
                _note(money, book, spellings, match[1] or match[3], "bound")
    for match in sentence.take(unit):
        _note(money, book, spellings, match[0], _use(sentence, match))
        money.counted |= sentence.before(match.start()).endswith("many ")
    if money.currency and sentence.take(CONVERTING):
        money.use = "convert"
    return money


def _number(text: str) -> Decimal:
    plain = re.sub(r",(?=\d{3})", "", text).replace(",", ".")
    return Decimal(plain[:-1]) * 1000 if plain.endswith("k") else Decimal(plain)


def _use(sentence: Sentence, match: re.Match[str]) -> str:
    before, after = sentence.before(match.start()), sentence.original[match.end() :]
    if after.startswith(" only") or re.search(
        r"\b(?:(?:only|just)(?: in| the)?|(?:was|were|billed|charged) in) $", before
    ):
        return "only"
    if re.search(r"\b(?:paid|pay|spent|spend|earn|earned|have|hold|balance) in $", before):
        return "either"
    return "convert" if re.search(r"\b(?:in|into|to|as) $", before) else "only"


def _note(money: Money, book: Book, spellings: dict[str, tuple[str, ...]], word: str | None, use: str) -> None:
    if word is None:
        return
    codes = next(codes for pattern, codes in spellings.items() if whole(pattern).fullmatch(word))
    held = [book.currency] if book.currency in codes else [code for code in codes if code in book.currencies]
    if not held:
        raise Refusal("not_found", f'the ledger has no amounts or rates in "{word}"')
    if len(held) > 1 or money.currency not in (None, held[0]):
        raise Refusal("unclear", "say which one currency is meant", sorted({*held, money.currency or held[0]}))
    money.currency, money.use = held[0], use
