"""One question before one relation: the columns, and the other things, that its words mention."""

from collections.abc import Iterator
from datetime import date
from functools import cached_property, lru_cache
from itertools import pairwise
from weakref import WeakKeyDictionary

from situate.figures.language import dates
from situate.figures.language.wording import LANGUAGES, Term, Wording, bits, first, span, union
from situate.figures.language.words import meanings, singular, split, stem
from situate.figures.plan.drafts import Mention
from situate.figures.plan.names import Match, Names, words_of
from situate.figures.relation import Column, Relation
from situate.figures.sources.columns import MONEY
from situate.figures.sources.ledger import Ledger
from situate.figures.sources.sheet import StoredTable

# A program that leaves one of these out computes something else than was asked.
OPERATIONS = (
    *("average", "median", "most", "least", "often", "rarely", "first", "last", "next", "previous", "more", "less"),
    *("above", "below", "at_least", "at_most", "rise", "fall", "change", "difference", "minus", "percent", "points"),
    *("share", "ratio", "by", "periodic", "not", "or", "same", "advice", "beyond", "overrun", "underrun"),
)
# The names that a cue's words may stand for, in a table.
CUE_MEANINGS = {
    "spend": ("_out", "_expenses", "cost", "actual"),
    "pay": ("_out",),
    "withdraw": ("_out",),
    "income": ("_in", "_income", "sales", "salary"),
    "deposit": ("_in",),
    "sell": ("sales",),
    "have": ("stock",),
    "balance": ("stock",),
    "where": ("location", "warehouse", "city"),
    "owe": ("unpaid", "balance", "arrears"),
    "owed": ("unpaid", "balance", "arrears"),
}
PERIODIC = {"daily": "day", "weekly": "week", "monthly": "month", "quarterly": "quarter", "yearly": "year"}
PERIODIC |= {"annual": "year", "annually": "year", "trend": "month"}
LEDGER_GROUPS = {"~supplier": "payee", "~customer": "payee", "place": "payee", "~category": "category", "tag": "tag"}
LEDGER_GROUPS |= {"source": "category", "area": "category", "account": "account", "trip": "tag", "holding": "currency"}
LEVIES = {"taxes", "vat", "discount", "commissions"}
ASKING = ("why", "when", "who", "times", "many", "amount", "which", "where")
AUXILIARIES = ("is", "are", "was", "were", "did", "does", "do", "has", "have")
_indexes: WeakKeyDictionary[Relation, dict[str, Names]] = WeakKeyDictionary()


def names_in(relation: Relation, column: str) -> Names:
    """Those of a column, or with "" the names of the columns."""
    known = _indexes.setdefault(relation, {})
    if column not in known:
        names = relation.columns[column].names if column else list(relation.columns)
        if isinstance(relation, Ledger) and column in ("account", "currency"):
            leaves = [node.rpartition(":")[2] for node in relation.nodes]
            names = list(
                dict.fromkeys(leaves if column == "account" else [*relation.known(column), *relation.titles.values()])
            )
        known[column] = Names(names, exact=isinstance(relation, Ledger) and column != "account")
    return known[column]


def vocabulary(relation: Relation) -> frozenset[str]:
    texts = [name for name, own in relation.columns.items() if own.kind == "text" and name != "via"]
    around = _keys(f"{relation.topic} {relation.prose}") if isinstance(relation, StoredTable) else frozenset()
    return around.union(*(names_in(relation, name).vocabulary for name in ["", *texts]))


@lru_cache(64)
def _keys(text: str) -> frozenset[str]:
    words = split(text)
    senses = (f"~{sense}" for _, _, senses in meanings().find(words) for sense in senses)
    return frozenset([*map(singular, words), *(stem(word, own) for word in set(words) for own in LANGUAGES), *senses])


class Scene:
    def __init__(self, wording: Wording, relation: Relation, today: date) -> None:
        self.wording, self.relation, self.today = wording, relation, today
        self.everything = span(0, len(wording.words))
        self._live: dict[int, dict[str, int]] = {}
        self.terms = list(wording.terms)
        if isinstance(relation, StoredTable):
            self.terms += [Term(f"~{own}", cue.mask) for cue in wording.cues for own in CUE_MEANINGS.get(cue.name, ())]
            owing = [mask for key, mask in self.terms if key == "~unpaid"]
            self.terms += [Term(f"~{own}", mask) for mask in owing for own in meanings().parts["unpaid"]]

    def live(self, taken: int) -> dict[str, int]:
        """The cues whose words are no part of a name."""
        if taken not in self._live:
            found = self._live[taken] = {}
            placed = self.wording.said("top", "bottom") * (self.relation.kind in ("ledger", "records"))
            for name, mask in self.wording.cues:
                if not mask & (taken | self._in_headings * (name in OPERATIONS) | placed * (name in ("first", "last"))):
                    found[name] = found.get(name, 0) | mask
        return self._live[taken]

    @cached_property
    def asking(self) -> str:
        cues = [
            cue
            for cue in self.wording.cues
            if cue.name in ASKING and (cue.name != "times" or cue.mask & cue.mask - 1 or self.wording.language != "en")
        ]
        if self.relation.kind != "list":  # "the amount of" is no count there
            cues = [cue for cue in cues if cue.name != "many" or not cue.mask & self.wording.mask("amount")]
        opening = self.wording.pivot[0][0] if self.wording.pivot else ""
        if opening in AUXILIARIES:
            return "whether"
        return min(cues, key=lambda cue: (first(cue.mask), ASKING.index(cue.name))).name if cues else "what"

    @cached_property
    def head(self) -> int:
        """The words that say what kind of thing is asked for: "how many *paid invoices*", "top 3 *shops*"."""
        wording = self.wording
        openers = wording.mask("which", "many", "amount", "who", "where", "when", "times")
        openers |= wording.said("what", "whats")
        skipped = openers | wording.grammar | wording.mask("total", "distinct", "only", "percent", "average", "often")
        skipped |= wording.mask("most", "least", "more", "less", "first", "last", "next", "previous")
        skipped |= union(
            mask for _, mask in wording.numbers if mask << 1 & ~wording.grammar and mask >> 1 & skipped | mask & 1
        )
        start = end = next(bits(self.everything & ~skipped & -(openers & -openers or 1)), len(wording.words))
        while end < min(len(wording.words), start + 3) and not wording.grammar >> end & 1:
            end += 1
        return span(start, end)

    @cached_property
    def attribute(self) -> int:
        """What is asked of the row that a later word picks: "the *due date* of the oldest job"."""
        wording = self.wording
        content, end = self.everything & ~wording.grammar, first(wording.mask("most", "least", "first", "last"))
        link = next((at for at in bits(wording.said("of", "for", "on")) if first(content) < at < end), 0)
        return content & span(max(link - 3, 0), link)

    @cached_property
    def whereon(self) -> bool:
        """ "What did we spend most on" and "on what did we spend most" ask for a kind of thing."""
        words = [word for word, _ in self.wording.pivot]
        hanging = any(
            a == "most" and b in ("on", "of") and (c in ("", "in", "at", "to", "for", "last", "this") or c.isdigit())
            for a, b, c in zip(words, words[1:], [*words[2:], ""], strict=False)
        )
        opening = words[:2] in (["on", "what"], ["in", "what"]) and {*words[2:3]} & {"spent", "have", "did"}
        return hanging or bool(opening)

    @cached_property
    def modifiers(self) -> int:
        """The names of columns that only say whose figure it is: "the largest *invoice* amount"."""
        figures = union(own.mask for own in self.columns if self.kind(own) == "number") | self.wording.said("amount")
        names = (own.mask for own in self.columns if self.kind(own) in ("text", "key"))
        return union(mask for mask in names if figures & 1 << mask.bit_length() and self.asking != "which")

    @cached_property
    def currencies(self) -> int:
        weighed = union(own.mask for own in self.columns if (column := self.column(own)) and not column.money)
        return union(mask for key, mask in self.terms if key[0] == "~" and key.isupper()) & ~weighed

    def meant(self, *senses: str) -> int:
        """The words that have any of these meanings."""
        return union(mask for key, mask in self.terms if key[0] == "~" and key[1:] in senses)

    def role(self, mask: int) -> str:
        """Where some words stand in the question."""
        for name in (
            "by",
            "most",
            "least",
            "more",
            "less",
            "average",
            "percent",
            "share",
            "total",
            "not",
            "same",
            "first",
            "last",
        ):
            cues = [cue for cue in self.wording.cues if cue.name == name]
            for cue in cues[-1:] if name == "by" else cues:  # "break down A by B"
                if self.wording.adjoin(cue.mask, mask, self.wording.mask("total", "many", "amount", "average")):
                    return f"{name}{'+head' * bool(mask & self.head)}"
        return "head" if mask & self.head & -self.head else "near head" if mask & self.head else "elsewhere"

    @cached_property
    def columns(self) -> list[Mention]:
        wording, relation = self.wording, self.relation
        found: dict[tuple[str, int], tuple[str, str]] = {}
        matches = sorted(
            [*names_in(relation, "").find(wording, self.terms), *self._by_unit()], key=lambda own: -own.cover
        )
        made_up = ("row", "column", "value", "section", "year", "period") if relation.kind == "matrix" else ()
        matches = [own for own in matches if own.name not in made_up and not self._is_false_friend(own)]
        ids = {own.mask for own in matches if "identifier" in relation.columns[own.name].meanings}
        for match in matches:
            if relation.kind == "records" and match.mask in ids and relation.columns[match.name].dates:
                continue  # "the order" is its number, and not its date
            if isinstance(relation, Ledger) and list(relation.columns).index(match.name) < 9:
                continue
            outdone = any(not match.mask & ~own.mask and self._merit(own) > self._merit(match) for own in matches)
            if outdone and relation.kind == "records":
                continue
            fit = "outdone" if outdone else "whole" if match.cover == 1 else "part"
            found.setdefault((match.name, match.mask), (f"{fit} {match.way}", self.role(match.mask)))
        for key, mask in self.terms if isinstance(relation, Ledger) else ():
            if key in LEDGER_GROUPS:
                found[LEDGER_GROUPS[key], mask] = ("whole word", self.role(mask))
        for word, mask in wording.pivot if relation.dated else ():
            unit = PERIODIC.get(word, word.removesuffix("s"))
            if (
                unit in dates.UNITS
                and relation.dated
                and dates.UNITS.index(unit) >= dates.UNITS.index(relation.dated.grain)
            ):
                found.setdefault((unit, mask), ("unit", "by" if word in PERIODIC else self.role(mask)))
        return [Mention(name, mask, traits) for (name, mask), traits in found.items()][:14]

    def _merit(self, match: Match) -> tuple[int, float, bool, bool]:
        total = "total" in self.relation.columns[match.name].meanings and self.relation.kind == "records"
        return match.mask.bit_count(), match.cover, match.way == "word", total  # "cost" is Total cost, not Parts cost

    def _is_false_friend(self, match: Match) -> bool:
        """ "Rate" is not Rating, and "sales" are neither Sales tax nor Sold at."""
        own, said = self.relation.columns[match.name].meanings, meanings().within(self.wording.text(match.mask))
        stray = match.way == "stem" and said and not said & own and self.wording.language == "en"
        levy = match.cover < 1 and own & LEVIES and not said & LEVIES
        verb = match.way != "word" and self.relation.columns[match.name].kind == "text" and own & MONEY
        return self.relation.kind == "records" and bool(stray or levy or verb)

    def _by_unit(self) -> Iterator[Match]:
        """ "How far" and "how many miles" both name "Route (miles)". Kilometres do not, but name "Distance"."""
        units, parts = {*meanings().units, "nights", "days"}, meanings().parts
        for column in self.relation.columns.values() if self.relation.kind in ("records", "list") else ():
            cells = " ".join({own.unit for own in column.figures[:20] if own})
            stated = (column.meanings | meanings().within(cells)) & units
            wholes = [name for name, own in parts.items() if stated.intersection(own)]
            senses = [*stated, *wholes] or [own for name in column.meanings for own in parts[name] if own in units]
            for key, mask in self.terms if column.kind == "number" else ():
                if key[1:] in senses and key[0] == "~":
                    yield Match(column.name, mask, 1.0, "meaning", False, mask)

    @cached_property
    def _in_headings(self) -> int:
        """ "Minimum payment", where that heads a column, asks for no minimum."""
        whole = (
            own.mask for own in self.columns if own.traits[0] == "whole word" and words_of(own.name)[1].bit_count() > 1
        )
        return union(whole) if self.relation.kind == "records" else 0

    def kind(self, mention: Mention) -> str:
        return column.kind if (column := self.column(mention)) else "unit"

    def column(self, mention: Mention) -> Column | None:
        return self.relation.columns.get(mention.name)

    @cached_property
    def topic(self) -> int:
        """The words that a table's title and header have."""
        return self._within(self.relation.topic) if isinstance(self.relation, StoredTable) else 0

    @cached_property
    def prose(self) -> int:
        return self._within(self.relation.prose) if isinstance(self.relation, StoredTable) else 0

    @cached_property
    def incidental(self) -> int:
        """Before columns of years: the day of "30 June 2024", and the count of "over the three years"."""
        column, pivot, found = self.relation.dated, self.wording.pivot, 0
        if not column or column.grain != "year" or self.relation.kind != "matrix":
            return 0
        for (word, mask), (after, its) in pairwise(pivot):
            month = (word in dates.MONTHS and after.isdecimal()) or (after in dates.MONTHS and word.isdecimal())
            found |= (mask | its) * bool(
                month and len(word if word.isdecimal() else after) < 3 and self.topic & (mask | its)
            )
            years = sum(bool(own) for own in column.dates)
            ranged = sum(own.isdecimal() and len(own) == 4 for own, _ in pivot) > 1
            found |= (mask | its) * (
                word.isdecimal()
                and after in ("year", "years")
                and (int(word) == years or (ranged and int(word) < years))
            )
        return found

    def _within(self, text: str) -> int:
        keys = _keys(text)
        return union(mask for key, mask in self.wording.terms if key in keys)
