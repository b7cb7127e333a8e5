"""The phrases of a question that name something in the ledger."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from situate.ledger.planner.cues import EXCLUDING, FILLERS, INCLUDING, OBJECTS, SOFT, TRIPS, is_grammar
from situate.ledger.planner.lexicon import lexicon
from situate.ledger.planner.names import NARRATION, PART, WHOLE, Names, Sense
from situate.ledger.planner.sentence import JOINERS, MONTH, TAKEN, Sentence, fold, key, whole

MAX_WORDS = 7
WAGES = "salary|pay|wages?|paychecks?|earnings"
ARTICLES = "(?: (?:the|my|our|a|an|all|any))*"
PREPOSITION = re.compile(rf"(?<!\S)(at|on|in|into|to|towards?|from|with|using|via|by|through|of|for|used?){ARTICLES} $")
OWNER = whole("(?:did|does|has) ((?:the|my|our) (business|company|firm|studio|practice|shop|club|household|family))")
EARNER = whole("(household|family)(?= (?:income|earnings|net worth))")
OBJECT_OF = whole(f"(?:spen[dt]|spending|pay|paid|went|much|total)(?: in total)? (?:on|at|for){ARTICLES}(?= $)")


@dataclass(frozen=True)
class Term:
    start: int
    end: int
    text: str
    senses: tuple[Sense, ...]  # none, if the ledger does not know it
    preposition: str = ""
    role: str = "filter"  # or "excluded" or "included"
    joint: str = ""  # "and" or ",", where it is added to the term before it


def take_names(sentence: Sentence, names: Names) -> list[Term]:
    """Names that hold words of grammar or of the calendar ("Best Buy", "May Fair") go before anything else is read."""
    book, terms = names.book, []
    for match in sentence.take(r"[#^]\S+|\S+:\S+"):
        kind, known = {"#": ("tags", book.tags), "^": ("links", book.links)}.get(match[0][0], ("payees", book.payees))
        found = frozenset(name for name in known if fold(name) == match[0].lstrip("#^"))
        nodes = [node for node in book.nodes if f":{fold(node)}".endswith(f":{match[0]}")]
        senses = [Sense(kind, found, WHOLE)] if found else []
        if accounts := frozenset(book.under(nodes)):
            senses.append(Sense("accounts", accounts, WHOLE, accounts))
        terms.append(_term(sentence, [match], senses))
    for run in _longest_first(sentence):
        words = [word[0] for word in run]
        if TAKEN in sentence.text[run[0].start() : run[-1].end()] or {words[0], words[-1]} & {",", *JOINERS}:
            continue
        if _goes_first(sentence, names, run):
            terms.append(_term(sentence, run, names.senses(words) + names.narration(words)))
    return terms


def _goes_first(sentence: Sentence, names: Names, run: Sequence[re.Match[str]]) -> bool:
    words, before = [word[0] for word in run], sentence.before(run[0].start())
    phrase, at = key(words), before.endswith(" at ")
    if len(words) == 1:
        shop = at and phrase in names.payees and words[0] not in ("the", "all", "least", "most")
        dangling = OBJECT_OF.search(before) and not whole(OBJECTS).fullmatch(words[0])
        return shop or bool(dangling and is_grammar(words[0]))
    if words[-1] == "out" and sentence.original.startswith((" of ", " from "), run[-1].end()):
        return False  # "take out of savings" is no takeout
    named = any(phrase in index for index in (names.exact, names.payees, names.tags, names.links))
    if named or (at and phrase in names.payee_parts):
        return at or not all(is_grammar(word) or whole(MONTH).fullmatch(word) for word in words)
    return "and" not in words and _is_everyday(words)


def take_owners(sentence: Sentence, names: Names) -> list[str]:
    """In "what did the business spend", the business is the ledger itself, unless a part of it has that name."""
    owners = []
    for match in OWNER.finditer(sentence.text):
        if not names.senses([match[2]]):
            sentence.cross(*match.span(1))
            owners.append(match[1])
    for match in EARNER.finditer(sentence.original):
        senses = names.senses([match[0]])
        spent = all(sense.kind == "accounts" and names.book.kind(min(sense.names)) == "expenses" for sense in senses)
        if spent and sentence.text.startswith(match[0], match.start()):  # Expenses:Household earns nothing
            sentence.cross(*match.span())
            owners.append(match[0])
    return owners


def take_terms(sentence: Sentence, names: Names, early: Sequence[Term]) -> list[Term]:
    """All that is left, but for fillers, in order. An unknown word is a term with no senses."""
    marks = [(match.start(), "excluded") for match in sentence.take(EXCLUDING)]
    marks += [(match.start(), "included") for match in sentence.take(INCLUDING)]
    terms = list(early)
    for run in _longest_first(sentence):
        words = [word[0] for word in run]
        if TAKEN in sentence.text[run[0].start() : run[-1].end()] or {words[0], words[-1]} & FILLERS:
            continue
        senses = names.senses(words)
        if len(words) == 1:
            terms.append(_term(sentence, run, senses + ([] if words[0] in SOFT | TRIPS else names.narration(words))))
        elif senses or ((senses := names.narration(words)) and not any(_is_known(names, word) for word in words)):
            terms.append(_term(sentence, run, senses))
    # What is left of a salary after tax is in no account.
    terms += [_term(sentence, [net], []) for net in whole(f"net(?= (?:{WAGES}))").finditer(sentence.original)]
    return _connect(sentence, sorted(terms, key=lambda term: term.start), sorted(marks))


def _is_everyday(words: Sequence[str]) -> bool:
    """Keys have no spaces, so "in come" would pass for a word: the phrase's own words must be the lexicon's."""
    return bool(lexicon().of(key(words))) and all(
        word in lexicon().words or word[:-1] in lexicon().words for word in words
    )


def _is_known(names: Names, word: str) -> bool:
    return word in SOFT | TRIPS or word in JOINERS or any(sense.cost < PART for sense in names.senses([word]))


def _longest_first(sentence: Sentence) -> list[list[re.Match[str]]]:
    words = sentence.words()
    return [words[start : start + n] for n in range(MAX_WORDS, 0, -1) for start in range(len(words) - n + 1)]


def _term(sentence: Sentence, run: Sequence[re.Match[str]], senses: Sequence[Sense]) -> Term:
    start, end = run[0].start(), run[-1].end()
    sentence.cross(start, end)
    preposition = match[1] if (match := PREPOSITION.search(sentence.before(start))) else ""
    if preposition not in ("at", "to", "from", "with"):
        senses = [sense for sense in senses if sense.cost <= NARRATION]
    elif preposition == "at":
        # A shop is meant: its name beats an account of that name, and a part of its name beats a tag.
        senses = [
            replace(s, cost=min(s.cost, PART) if s.kind == "payees" else s.cost + 1 + (s.kind == "tags"))
            for s in senses
        ]
    return Term(start, end, sentence.original[start:end], tuple(senses), preposition)


def _connect(sentence: Sentence, terms: list[Term], marks: list[tuple[int, str]]) -> list[Term]:
    connected: list[Term] = []
    for term in terms:
        start = connected[-1].end if connected else 0
        gap = sentence.text[start : term.start].split()
        joint = "and" if {"and", "plus", "or", "&", "+", "/", "well", "along"} & set(gap) else "," * (gap == [","])
        term = replace(term, joint=joint if connected else "")
        if mark := next((mark for mark in reversed(marks) if start <= mark[0] < term.start), None):
            # A mark holds only for what comes straight after it: "not in March at Aldi" does not exclude Aldi.
            if set(sentence.text[mark[0] : term.start].split()[1:]) <= FILLERS:
                marks.remove(mark)
                term = replace(term, role=mark[1], joint="")
        elif connected and (joint or not gap):
            term = replace(term, role=connected[-1].role, preposition=term.preposition or connected[-1].preposition)
        connected.append(term)
    loose = [Term(place, place, sentence.original[place:].split()[0], ()) for place, _ in marks]
    return connected + loose
