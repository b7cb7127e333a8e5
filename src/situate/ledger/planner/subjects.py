"""What one side of a question is about: spending, income, a balance, or money moved between accounts."""

from collections.abc import Sequence
from dataclasses import replace

from situate.ledger.book import Book
from situate.ledger.planner.cues import TRIPS, Cues
from situate.ledger.planner.filters import Candidate, candidates, cover, lists_other_things
from situate.ledger.planner.lexicon import lexicon
from situate.ledger.planner.reading import Reading
from situate.ledger.planner.sentence import key
from situate.ledger.planner.terms import Term
from situate.ledger.refusal import Refusal
from situate.programs import describe, to_text

FLOWS, STOCKS = ("expenses", "income"), ("assets", "liabilities")
MOVES = ("transfer", "deposit", "withdraw", "repay", "saved")
VERBS = ("spend", "pay", "buy", "income", "refund", "balance", "value", "owe", "owed", *MOVES)
BUYING = (
    "purchases?|payments?|merchants?|shops?|stores?|vendors?|payees?|suppliers?|retailers?|categor(?:y|ies)|money go"
    "|expensive|by (?:total )?(?:spend|spending|cost)"
)
SELLING = "clients?|customers?"
THERE = r"(?<!is )(?<!are )(?<!was )(?<!were )(?<!hi )(?<!hey )there(?! (?:is|are|was|were|been)\b)"
PRONOUNS = f"{THERE}|it|them|(?:on|for|at) (?:that|those|these|this$)"


def subjects(book: Book, reading: Reading, terms: Sequence[Term], cues: Cues) -> list[Candidate]:
    """The rival queries for some terms, each a plain total or balance with no period."""
    buying = reading.sentence.says(f"{BUYING}|{SELLING}")
    if not terms and (reading.sentence.says(PRONOUNS) or not (cues.any(*VERBS, "get", "have") or buying)):
        raise Refusal("unclear", "the question does not say what to add up: name an account, a payee or a tag")
    if "income" in cues and cues.any("spend", "pay"):
        raise Refusal("unclear", "the question speaks of both income and spending: ask for one, or for the difference")
    if "balance" in cues and cues.any("spend", "pay", "buy") and not cues.any("owe", "owed"):
        raise Refusal("unclear", "the question speaks of both a balance and spending: ask for one")
    if not terms and reading.sentence.says("(?:i|we) (?:billed|bill|invoiced?)"):
        raise Refusal("unclear", "not all income is invoiced: name an account or a customer, or ask for income")
    there = reading.sentence.says(THERE)
    counting = reading.cues.any("count", "average", "largest", "smallest", "latest", "first", "per")
    if "sell" in cues or ("buy" in cues and reading.sentence.says("(?:shares|units|coins) .*(?:buy|bought|purchased)")):
        return _trades(book, reading, terms, cues)
    found = _moves(book, reading, terms, cues)
    # "Pay on the card" may be its bill or a purchase, and "mortgage payments" the principal or the interest.
    if not found or not (cues.any(*MOVES) or terms[0].preposition in ("to", "toward", "towards", "into")):
        for kinds in _kinds(reading, terms, cues):
            if more := candidates(book, terms, kinds, _is_flow(terms, cues, found), counting):
                signed = [_signed(book, candidate, cues) for candidate in more]
                found += [candidate for candidate in signed if not found or candidate.query.measure == "total"]
                break
    if not found:
        raise _nothing(book, terms)
    for query in (candidate.query for candidate in found):
        if there and not (query.payees or query.tags or query.measure == "balance"):
            raise Refusal("unclear", 'say which place is meant by "there"')
        if query.narration and not cues.any("count", "when", "latest", "first") and lists_other_things(book, query):
            reason = (
                "those words stand only in narrations, of entries that paid for other things too; the nearest total"
            )
            raise Refusal("unclear", reason, [describe(query)], [to_text(query)])
    return found


def _is_flow(terms: Sequence[Term], cues: Cues, moves: Sequence[Candidate]) -> bool:
    """Beside a payment to a card, its purchases are a rival only where the question says "on" or "for" it."""
    return terms[0].preposition in ("on", "for") if moves else cues.any(*VERBS, "item")


def _kinds(reading: Reading, terms: Sequence[Term], cues: Cues) -> list[Sequence[str]]:
    """The roots to look under. A later group is tried only if the earlier ones have nothing."""
    if "owed" in cues:
        return [["assets"]] * bool(terms)
    if "owe" in cues:
        return [["liabilities"]]
    if cues.any("balance", "value") and not cues.any("spend", "pay", "buy", "income"):
        return [STOCKS if terms else ["assets"]]
    if "refund" in cues:
        return [["expenses"]]
    if "income" in cues:
        return [["expenses" if _is_paid_by_us(reading, terms) else "income"]]
    if cues.any("spend", "buy") or ("pay" in cues and not reading.sentence.says("(?:my|our|gross|total|base) pay")):
        return [["expenses"]]
    if cues.any(*MOVES):
        return [FLOWS] * (bool(terms) and not cues.any("saved", "withdraw"))
    if "have" in cues and "item" not in cues and (terms or reading.sentence.says("(?:i|we) (?:still )?(?:have|got)")):
        return [STOCKS, FLOWS] if terms else [["assets"]]
    if reading.sentence.says(SELLING) and (not terms or cues.any("group", "by")):
        return [["income"]]
    if not terms:
        return [["expenses"]] if reading.sentence.says(BUYING) else [["income"]] * reading.sentence.says("make|made")
    if "get" in cues and "item" not in cues and reading.sentence.says("(?:i|we) (?:get|got|make|made)"):
        return [["income"], ["expenses"]] if reading.cues.any("count", "when") else [["income"]]
    if any(period.point for period in reading.periods) or "now" in cues or reading.sentence.says("as of|as at"):
        return [STOCKS, FLOWS]
    tagged = all(term.text in TRIPS or any(sense.kind in ("tags", "links") for sense in term.senses) for term in terms)
    return [["expenses"], ["income"]] if tagged else [FLOWS, STOCKS]


def _is_paid_by_us(reading: Reading, terms: Sequence[Term]) -> bool:
    """In "what did Ana get paid", a payee's income is the ledger's expense."""
    text = reading.sentence.original
    return any(
        any(sense.kind == "payees" for sense in term.senses)
        and not any(sense.kind == "accounts" for sense in term.senses)
        and not term.preposition
        and text.startswith((" get paid", " got paid", " been paid"), term.end)
        for term in terms
    )


def _signed(book: Book, candidate: Candidate, cues: Cues) -> Candidate:
    query = candidate.query
    if book.kind(query.accounts[0]) in STOCKS:
        query = replace(query, measure="balance")
    elif "refund" in cues:
        query = replace(query, only="decreases")
    elif "gross" in cues:
        query = replace(query, only="increases")
    return replace(candidate, query=query)


def _trades(book: Book, reading: Reading, terms: Sequence[Term], cues: Cues) -> list[Candidate]:
    found = candidates(book, terms, ["assets"], False, False) if terms and "units" in reading.cues else []
    if not found or ("sell" in cues and "buy" in cues):
        raise Refusal("unclear", 'trades are counted in units of one holding: ask "how many shares of X did I sell"')
    only = "decreases" if "sell" in cues else "increases"
    return [replace(candidate, query=replace(candidate.query, only=only)) for candidate in found]


def _moves(book: Book, reading: Reading, terms: Sequence[Term], cues: Cues) -> list[Candidate]:
    paying = "pay" in cues or reading.sentence.says("payments?")
    if not terms or not (cues.any(*MOVES) or paying) or cues.any("balance", "owe", "income", "spend"):
        return []
    sources = [term for term in terms if term.preposition in ("from", "of", "with", "using", "by", "via")]
    targets = [term for term in terms if term not in sources]
    loan = any({"loan", "mortgage"} & lexicon().of(key(term.text.split())) for term in targets)
    if not cues.any(*MOVES) and not loan and (not targets or candidates(book, targets, ["expenses"], False, False)):
        return []  # "pay for the car" is spending, even beside a loan of that name
    # Cash that is withdrawn comes into the wallet.
    into_cash = "withdraw" in cues and any("cash" in lexicon().of(key([term.text])) for term in targets)
    leaving = ("withdraw" in cues and not into_cash) or not targets
    own = candidates(book, terms if leaving else targets, STOCKS if cues.any(*MOVES) else ["liabilities"], False, False)
    other = [] if leaving or not sources else candidates(book, sources, STOCKS, False, False)
    if len(other) != (bool(sources) and not leaving):
        return []
    return [moved for candidate in own for moved in _moved(book, candidate, cues, leaving, other)]


def _moved(book: Book, candidate: Candidate, cues: Cues, leaving: bool, sources: list[Candidate]) -> list[Candidate]:
    query = candidate.query
    accounts = book.under(query.accounts)
    query = replace(
        query, only="increases" if leaving == (book.kind(query.accounts[0]) == "liabilities") else "decreases"
    )
    if sources:
        query = replace(query, via=sources[0].query.accounts)
    elif "deposit" not in cues and not (leaving and "withdraw" in cues):
        # Interest and refunds change an account too, but nobody moved them there.
        query = replace(query, via=cover(book, book.under([book.roots["assets"]]) - accounts))
    elif sum(bool(book.postings[account]) for account in accounts) > 1:
        return []  # money that moves among them would be counted
    return [replace(candidate, query=query)]


def _nothing(book: Book, terms: Sequence[Term]) -> Refusal:
    if len(terms) == 1 and terms[0].text in TRIPS and book.tags:
        return Refusal("unclear", f"say which {terms[0].text}", [f"#{tag}" for tag in sorted(book.tags)[:20]])
    if not terms:
        return Refusal("unclear", "the question does not say what to add up: name an account, a payee or a tag")
    named = " with ".join(f'"{term.text}"' for term in terms)
    hint = ": ask for each by itself" if any(term.joint for term in terms) else ""
    return Refusal("not_found", f"the ledger has no such postings for {named}{hint}")
