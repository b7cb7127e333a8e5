"""Terms to the filters of a query. Every way to read them is tried, and the cheapest that finds postings is kept."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from situate.ledger.book import Book, lineage
from situate.ledger.planner.cues import SOFT, TRIPS
from situate.ledger.planner.names import PART, Sense
from situate.ledger.planner.terms import Term
from situate.ledger.selection import select
from situate.programs import Query

MAX_READINGS = 256
DROPPED = Sense("nothing", frozenset(), PART + 0.5)
PAID_BY = ("with", "using", "via", "by", "through", "from", "on", "of", "use", "used", "to", "into", "")
Chosen = list[tuple[Term, Sense]]


@dataclass(frozen=True)
class Candidate:
    query: Query
    notes: tuple[str, ...] = ()
    cost: float = 0


def candidates(book: Book, terms: Sequence[Term], kinds: Sequence[str], flow: bool, counting: bool) -> list[Candidate]:
    """`flow` says that a verb of spending or earning was used; `counting`, that "trip" may mean a visit."""
    found = []
    for kind in kinds:
        options = [_options(book, term, kind) for term in terms]
        for senses in islice(product(*options), MAX_READINGS):
            chosen = list(zip(terms, senses, strict=True))
            if _is_whole(chosen, kind, flow, counting) and (query := _query(book, chosen, kind)):
                notes = tuple(
                    sense.note
                    for sense in senses
                    if sense.note and (sense.kind != "accounts" or sense.names <= book.under(query.accounts))
                )
                found.append(Candidate(query, notes, sum(sense.cost for sense in senses)))
    for cost in sorted({candidate.cost for candidate in found}):
        rivals = {candidate.query: candidate for candidate in found if candidate.cost == cost}
        if kept := [candidate for query, candidate in rivals.items() if _has_postings(book, query)]:
            return kept
    return []


def cover(book: Book, accounts: set[str] | frozenset[str]) -> tuple[str, ...]:
    """The fewest names for a set of accounts, each as deep as it can be."""
    others = {node for account in book.postings.keys() - accounts for node in lineage(account)}
    groups = defaultdict(list)
    for account in accounts:
        groups[next((node for node in lineage(account) if node not in others), account)].append(lineage(account))
    shared = ([level[0] for level in zip(*paths, strict=False) if len(set(level)) == 1] for paths in groups.values())
    return tuple(sorted(path[-1] for path in shared))


def _has_postings(book: Book, query: Query) -> bool:
    if query == Query("total", query.accounts):
        return any(book.postings[account] for account in book.under(query.accounts))
    return bool(select(book, query))


def _options(book: Book, term: Term, kind: str) -> list[Sense]:
    options = []
    for sense in term.senses:
        if sense.kind != "accounts":
            options += [sense] * (term.text not in SOFT | TRIPS or sense.kind == "tags")
        elif (own := book.kind(min(sense.names))) == kind:
            options.append(sense)
        elif own in ("assets", "liabilities") and kind in ("expenses", "income") and term.preposition in PAID_BY:
            options.append(replace(sense, kind="via", cost=sense.cost + 1.5))
    return sorted(options + [DROPPED] * (term.text in SOFT | TRIPS), key=lambda sense: sense.cost)


def _phrases(chosen: Chosen) -> Iterator[Chosen]:
    """Runs of terms that narrow one another. A new one starts at "and", and where the role changes."""
    phrase: Chosen = []
    for term, sense in chosen:
        if phrase and (term.role != phrase[-1][0].role or _adds(term, sense, phrase)):
            yield phrase
            phrase = []
        phrase.append((term, sense))
    if phrase:
        yield phrase


def _adds(term: Term, sense: Sense, phrase: Chosen) -> bool:
    return term.joint == "and" or (term.joint == "," and sense.kind in (phrase[-1][1].kind, "nothing"))


def _is_whole(chosen: Chosen, kind: str, flow: bool, counting: bool) -> bool:
    """Whether nothing that matters was dropped, and nothing was stretched."""
    kinds = {sense.kind for term, sense in chosen if term.role == "filter"} - {"nothing"}
    if kinds == {"via"} and not flow:
        return False
    if kind in ("assets", "liabilities") and kinds - {"currency"} and "accounts" not in kinds:
        return False
    for phrase in _phrases(chosen):
        named = {sense.kind for term, sense in phrase if term.text not in SOFT | TRIPS}
        for term, sense in phrase:
            if term.text in TRIPS and sense.kind != "tags":
                if "tags" in named or sense is DROPPED:
                    # With a tag, the trip is all that bears it, and not only its travel accounts.
                    visit = (
                        counting and term.text.startswith("trip") and term.preposition != "on" and named - {"narration"}
                    )
                    if sense is not DROPPED or not ("tags" in named or visit):
                        return False
                elif "narration" in named or (term.text == "trip" and not _is_place(phrase, term)):
                    return False
            elif sense is DROPPED and not named & {"accounts", "payees", "via", "narration"}:
                linked = "links" in named and term.text in ("invoice", "bill")
                tagged = any(s.kind == "tags" and t.end + 1 == term.start for t, s in phrase)
                if not linked and not (tagged and term.text == "job"):  # "the roof job"
                    return False
    return True


def _is_place(phrase: Chosen, trip: Term) -> bool:
    """Whether an account such as Trips:Lisbon says which trip."""
    return any(
        sense.kind == "accounts" and (term.end + 1 == trip.start or term.preposition == "to") for term, sense in phrase
    )


def _query(book: Book, chosen: Chosen, kind: str) -> Query | None:
    fields: dict[str, list[list[Sense]]] = defaultdict(list)
    last = None
    for phrase in _phrases(chosen):
        kept = [(term, sense) for term, sense in phrase if sense is not DROPPED]
        if phrase[0][0].joint and last != kept[0][1].kind:
            return None  # "groceries and Netflix" could count a posting twice
        role, last = phrase[0][0].role, kept[-1][1].kind
        for name in dict.fromkeys(sense.kind for _, sense in kept):
            senses = [sense for _, sense in kept if sense.kind == name]
            if len({sense.names for sense in senses}) > 1 and name not in ("accounts", "via"):
                return None
            if role == "excluded":
                if name not in ("accounts", "payees", "tags") or len(senses) < len(kept):
                    return None
                fields[f"not_{name}"].append(senses)
            elif role == "filter" or name in fields:
                fields[name].append(senses)
            elif fields:
                return None
    values = {name: _names(book, name, groups) for name, groups in fields.items()}
    if not all(values.values()) or len(units := values.pop("currency", ("",))) > 1:
        return None
    values.setdefault("accounts", (book.roots[kind],))
    return replace(Query("total", currency=units[0] or None), **values)  # type: ignore[arg-type]


def _names(book: Book, field: str, groups: list[list[Sense]]) -> tuple[str, ...]:
    if field not in ("accounts", "not_accounts", "via"):
        return tuple(sorted({name for group in groups for name in group[0].names}))
    head = groups[-1][-1]
    accounts: set[str] = set()
    for group in groups:
        if len(group) > 1:
            found = frozenset.intersection(*(sense.names for sense in group))
            found = found or frozenset.intersection(*(sense.wider for sense in group))
        else:  # in "car and home insurance", the first is insurance too
            found = (group[0].wider & head.wider if len(groups[-1]) > 1 else None) or group[0].names
        if not found:
            return ()
        accounts |= found
    return cover(book, accounts)


def lists_other_things(book: Book, query: Query) -> bool:
    """Whether an entry found by its narration paid for more than that: "shoes and a jacket"."""
    postings = select(book, query)
    entries = {posting.entry for posting in postings}
    narrations = {book.entries[place].narration for place in entries}
    listing = r"[,;&+]|\b(?:and|und|et|y|en)\b"
    return len(entries) < len(postings) or any(re.search(listing, narration) for narration in narrations)
