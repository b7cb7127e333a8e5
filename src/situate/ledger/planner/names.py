"""What a phrase may name in one ledger: accounts, a payee, a tag, a commodity, or words of a narration."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from situate.ledger.book import Book
from situate.ledger.planner.cues import FILLERS, SOFT, TRIPS
from situate.ledger.planner.lexicon import DEPENDANTS, PARENTS, lexicon
from situate.ledger.planner.sentence import JOINERS, key, stem, tokens

# How good a match is. Readings of the same cost are rivals.
WHOLE, TAG_PART, PART, NARRATION = 0, 1, 2, 4
LEGAL = {"inc", "llc", "ltd", "gmbh", "ag", "co", "corp", "plc", "sa", "sl", "bv", "kg", "com", "the", ","}
EATING = ("eat", "ate", "eaten", "meal")
CROSS_CUTTING = {"insurance"}
Index = dict[str, set[str]]


@dataclass(frozen=True)
class Sense:
    kind: str  # the field of a Query that it fills
    names: frozenset[str]
    cost: float
    wider: frozenset[str] = frozenset()  # of accounts: all that the phrase touches, for "car insurance"
    note: str = ""


def split(name: str) -> list[str]:
    """The words of "EatingOut", "eating-out" and "Match401k"."""
    spaced = "".join(
        f" {letter}" if (letter.isupper() and before.islower()) or (letter.isdigit() and before.isalpha()) else letter
        for before, letter in zip(f" {name}", name, strict=False)
    )
    return [
        word for word in tokens(re.sub(r"(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|[-_/.]", " ", spaced)) if word not in JOINERS
    ]


def _runs(words: Sequence[str]) -> Iterator[Sequence[str]]:
    words = words[:8]
    return (words[start:end] for start in range(len(words)) for end in range(start + 1, len(words) + 1))


class Names:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.words: set[str] = set()  # for spelling
        self.exact: Index = defaultdict(set)  # these four lead to nodes
        self.partial: Index = defaultdict(set)
        self.meant: Index = defaultdict(set)
        self.touched: Index = defaultdict(set)
        for node in book.nodes:
            if ":" in node:
                self._add_node(node)
        self.payees, self.payee_parts = self._index({name: _payee_words(name) for name in book.payees})
        self.tags, self.tag_parts = self._index({name: split(name) for name in book.tags})
        for name in book.tags:
            if len(place := [word for word in split(name) if word.isalpha() and word not in TRIPS]) > 1:
                self.tag_parts["".join(word[0] for word in place)].add(name)  # "LA", "NY"
        self.links, _ = self._index({name: split(name) for name in book.links})

    def _add_node(self, node: str) -> None:
        *parents, last = node.split(":")
        words, known = split(last), lexicon()
        self.words.update(words)
        self.exact[key(words)].add(node)
        context = {meaning for parent in [*parents, *words[:-1]] for meaning in known.of(key(split(parent)))}

        def settled(meanings: set[str]) -> set[str]:
            return {meaning for meaning in meanings if PARENTS.get(meaning, set()) & context} or meanings

        meanings = known.of(key(words))
        for meaning in settled(meanings):
            self.meant[meaning].add(node)
        for run in _runs(words):
            self.partial[key(run)].add(node)
            for meaning in settled(
                set() if meanings else known.of(key(run)) or known.of_compound("".join(run) * (len(run) == 1))
            ):
                self.touched[meaning].add(node)

    def _index(self, names: dict[str, list[str]]) -> tuple[Index, Index]:
        exact: Index = defaultdict(set)
        parts: Index = defaultdict(set)
        for name, words in names.items():
            self.words.update(words)
            exact[key(words)].add(name)
            exact[key(tokens(name))].add(name)
            for run in _runs(words):
                parts[key(run)].add(name)
        return exact, parts

    def senses(self, words: Sequence[str]) -> list[Sense]:
        """Every sense but a narration's."""
        phrase = key(words)
        found = [sense for root in self.book.roots.values() for sense in self._accounts(phrase, root)]
        found = self._level(phrase, found)
        for kind, index in (("payees", self.payees), ("tags", self.tags), ("links", self.links)):
            if phrase in index:
                found.append(Sense(kind, frozenset(index[phrase]), WHOLE))
        if len(words) == 1 and words[0].upper() in self.book.currencies:
            found.append(Sense("currency", frozenset([words[0].upper()]), TAG_PART))
        if phrase in map(stem, EATING):
            # Dearer than dropping the word: it counts only where no shop or account is named beside it.
            meals = self._accounts(key(["restaurants"]), self.book.roots["expenses"])
            found += [replace(sense, cost=PART + 1) for sense in meals if not found]
        if all(word in FILLERS | SOFT | TRIPS or word.isdigit() for word in words):
            return found
        if phrase not in self.tags:
            alike = [other for other, meanings in lexicon().meanings.items() if meanings & lexicon().of(phrase)]
            tags = self.tag_parts.get(phrase) or {tag for other in alike for tag in self.tag_parts.get(other, ())}
            found += [Sense("tags", frozenset([tag]), TAG_PART) for tag in sorted(tags)]
        if phrase not in self.payees:
            found += self._payees_in_part(phrase)
        return found

    def _level(self, phrase: str, senses: list[Sense]) -> list[Sense]:
        """Beside Income:Interest, Expenses:LoanInterest is as good a reading of "interest": a verb must choose."""
        flows = [sense for sense in senses if self.book.kind(min(sense.names)) in ("expenses", "income")]
        if not any(sense.cost == WHOLE for sense in flows):
            return senses
        heads = self.book.under(
            node for node in self.partial.get(phrase, ()) if key(split(node.replace(":", " "))[-1:]) == phrase
        )
        return [replace(sense, cost=WHOLE) if sense in flows and sense.names <= heads else sense for sense in senses]

    def _payees_in_part(self, phrase: str) -> list[Sense]:
        alike: Index = defaultdict(set)
        for name in self.payee_parts.get(phrase, ()):
            alike[key(_payee_words(name))].add(name)
        # An everyday word is a kind of spending, not a shop: "dog" is not "Hot Dog Hut".
        everyday = lexicon().of(phrase)
        return [Sense("payees", frozenset(alike[name]), PART + 3 * bool(everyday)) for name in sorted(alike)]

    def _accounts(self, phrase: str, root: str) -> list[Sense]:
        def find(index: Index, *keys: str) -> set[str]:
            return {node for name in keys for node in index.get(name, ()) if node.startswith(f"{root}:")}

        meanings = lexicon().of(phrase)
        exact, meant = find(self.exact, phrase), find(self.meant, *meanings)
        partial = find(self.partial, phrase) | find(self.touched, *meanings)
        parts, doubtful = (find(self.meant, *_parts(meanings, doubt)) for doubt in (False, True))
        wider = self.book.under(exact | meant | partial | parts)
        theirs = tuple(f"{node}:" for node in find(self.meant, *DEPENDANTS))
        own = [{node for node in nodes if not node.startswith(theirs)} for nodes in (exact, meant, parts, doubtful)]
        if any(own):
            exact, meant, parts, doubtful = own
        if "credit card" in meanings and root == self.book.roots["liabilities"]:
            others = ("loan", "mortgage", "payable", "taxes", "car", "housing", "education")
            cards = self.book.under([root]) - self.book.under(find(self.meant, *others) | find(self.touched, *others))
            wider, parts = wider | cards, parts | partial or cards
        if len(meanings) > 1 and meanings <= set(PARENTS):
            rivals = [self.book.under(find(self.meant, meaning)) for meaning in sorted(meanings)]
        elif meanings & CROSS_CUTTING:
            rivals = [self.book.under(exact | meant | partial)]
        elif exact or meant:
            return [self._named(exact, meant, wider)]
        else:
            rivals = [self.book.under(parts), self.book.under(doubtful)] if parts else []
        senses = [Sense("accounts", frozenset(accounts), WHOLE, frozenset(wider)) for accounts in rivals if accounts]
        return senses or [Sense("accounts", frozenset(self.book.under(partial)), PART, frozenset(wider))] * bool(
            partial
        )

    def _named(self, exact: set[str], meant: set[str], wider: set[str]) -> Sense:
        """An account at the top beats a namesake elsewhere: "car" is Expenses:Auto, and not Expenses:Insurance:Car."""
        under = self.book.under
        top = {node for node in exact if node.count(":") == 1} or {node for node in meant if node.count(":") == 1}
        inside = exact and under(exact) <= under(top)
        accounts = under(exact if inside else top or exact or meant)
        rest = sorted(under(exact or meant) - accounts)
        note = f"not counted, though of a like name: {', '.join(rest)}" if rest else ""
        return Sense("accounts", frozenset(accounts), WHOLE, frozenset(wider), note)

    @cached_property
    def _narrations(self) -> Index:
        index: Index = defaultdict(set)
        for narration in {entry.narration for entry in self.book.entries if entry.narration}:
            for word in re.findall(r"\w+", narration):
                index[word].add(narration)
        folded: Index = defaultdict(set)
        for word, narrations in index.items():
            folded[key(tokens(word))] |= narrations
        return folded

    def narration(self, words: Sequence[str]) -> list[Sense]:
        """The phrase as the narrations spell it."""
        spellings = set()
        for narration in set.intersection(*(self._narrations.get(key([word]), set()) for word in words)):
            found = list(re.finditer(r"\w+", narration))
            for first, last in zip(found, found[len(words) - 1 :], strict=False):
                if key(tokens(phrase := narration[first.start() : last.end()])) == key(words):
                    spellings.add(phrase)
        note = f'"{" ".join(words)}" is no account, payee or tag: only entries whose narration has it are counted'
        once = {phrase.lower(): phrase for phrase in sorted(spellings)}
        return [Sense("narration", frozenset(once.values()), NARRATION, note=note)] if spellings else []


def _payee_words(name: str) -> list[str]:
    """Without a company's form or a branch's number, so that "SHELL 0412" and "Shell Ltd" are one."""
    words = [word for word in tokens(name) if word not in JOINERS]
    core = [word for place, word in enumerate(words) if word not in LEGAL and not (place and re.match(r"#?\d", word))]
    return core or words


def _parts(meanings: set[str], doubtful: bool) -> set[str]:
    named = {
        part.rstrip("?") for meaning in meanings for part in lexicon().parts[meaning] if doubtful or "?" not in part
    }
    return named | _parts(named, doubtful) if named else set()
