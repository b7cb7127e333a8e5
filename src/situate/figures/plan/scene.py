"""One question before one relation: the columns, and the other things, that its words mention."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cached_property, lru_cache
from itertools import pairwise, product
from weakref import WeakKeyDictionary

from situate.figures.language.wording import LANGUAGES, Term, Wording, bits, first, span, union
from situate.figures.language.words import meanings, members, singular, split, stem
from situate.figures.plan.drafts import Mention
from situate.figures.plan.names import Match, Names, words_of
from situate.figures.relation import Column, Relation
from situate.figures.sources.ledger import Ledger
from situate.figures.sources.roles import roles
from situate.figures.sources.sheet import LEVIES, StoredTable
from situate.text.dates import spans as dates

REPORTS = ("recurring", "duplicates", "balances", "income_statement", "balance_sheet")
# A program that leaves one of these out computes something else than was asked.
OPERATIONS = (
    *("average", "median", "most", "least", "often", "rarely", "first", "last", "next", "previous", "more", "less"),
    *("above", "below", "at_least", "at_most", "rise", "fall", "change", "difference", "minus", "percent", "points"),
    *("share", "ratio", "by", "periodic", "not", "or", "same", "advice", "beyond", "overrun", "underrun"),
    *("list", *REPORTS),
)
VERBS = "spend pay buy sell income worth"  # in a table these say little more than which way the money went
COMING, GOING = ("income", "deposit", "refund"), ("spend", "pay", "buy", "withdraw")
USUAL, UNSUMMED = members("usual figure"), members("unsummed figure")
GROUPS = ("payee", "category", "account", "tag", "currency")  # of a ledger
ASKING = ("why", "when", "who", "times", "many", "amount", "which", "where")
LEADS = ("by", "most", "least", "more", "less", "average", "percent", "share", "total", "not", "same", "first", "last")
_indexes: WeakKeyDictionary[Relation, dict[str, Names]] = WeakKeyDictionary()


def names_in(relation: Relation, column: str) -> Names:
    """Those of a column, or with "" the names of the columns."""
    known = _indexes.setdefault(relation, {})
    if column not in known:
        names = relation.columns[column].names if column else list(relation.columns)
        if isinstance(relation, Ledger) and column == "account":
            names = list(dict.fromkeys(node.rpartition(":")[2] for node in relation.nodes))
        elif isinstance(relation, Ledger) and column == "currency":
            names = list(dict.fromkeys([*relation.known(column), *relation.titles.values()]))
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
    """In a ledger or a sheet of records it is `strict`: an unknown word is most likely a name that has no rows."""

    def __init__(self, wording: Wording, relation: Relation, today: date) -> None:
        self.wording, self.relation, self.today = wording, relation, today
        self.everything, self.strict = span(0, len(wording.words)), relation.genre == "records"
        self._live: dict[int, dict[str, int]] = {}
        self.terms = list(wording.terms)
        self.topic = self.prose = 0  # the words that a table's title and header have, and the text around it
        if isinstance(relation, StoredTable):
            self.topic, self.prose = self._within(relation.topic), self._within(relation.prose)
            owing = [mask for key, mask in self.terms if key == "~unpaid"]
            senses = [(sense, mask) for name, mask in wording.cues for sense in members(f"cue {name}")]
            senses += product(meanings().parts["unpaid"], owing + [mask for name, mask in senses if name == "unpaid"])
            self.terms += [Term(f"~{sense}", mask) for sense, mask in senses]

    def live(self, taken: int) -> dict[str, int]:
        """The cues whose words are no part of a name. Records are ranked by size, and have no top or bottom row."""
        if taken not in self._live:
            found = self._live[taken] = {}
            placed = self.wording.said("top", "bottom") * self.strict
            for name, mask in self.wording.cues:
                if not mask & (taken | self._in_names * (name in OPERATIONS) | placed * (name in ("first", "last"))):
                    found[name] = found.get(name, 0) | mask
        return self._live[taken]

    @cached_property
    def asking(self) -> str:
        """One of ASKING, or else "whether", "what", or "whereon" for what the most was spent on."""
        wording, words = self.wording, [word for word, _ in self.wording.pivot]
        if words[:1] and words[0] in members("auxiliary"):
            return "whether"
        ends = wording.mask("most", "least")
        ranking = wording.mask("by") & ~wording.mask("amount") | ends * bool(~wording.free & (ends & -ends) - 1)
        cues = [(mask & -mask, ASKING.index(name)) for name, mask in wording.cues if name in ASKING]
        # "Times" alone and an amount that is ranked by ask for nothing, and "the amount of" is a count only in a list.
        idle = {"times": wording.said("times") * (wording.language == "en"), "amount": -(ranking & -ranking)}
        idle["many"] = wording.mask("amount") * (self.relation.kind != "list")
        asked = next((ASKING[at] for mask, at in sorted(cues) if not mask & idle.get(ASKING[at], 0)), "what")
        hanging = re.search(r"most (on|of)($| (in|at|to|for|last|this|\d+)\b)|^on what", " ".join(words))
        return "whereon" if hanging and asked == "what" else asked

    @cached_property
    def head(self) -> int:
        """The words that say what kind of thing is asked for: "how many *paid invoices*", "top 3 *shops*"."""
        wording = self.wording
        openers = wording.mask("which", "many", "amount", "who", "where", "when", "times")
        openers |= wording.said("what", "whats")
        skipped = openers | wording.grammar | wording.mask("total", "distinct", "only", "percent", "average", "often")
        skipped |= wording.mask("most", "least", "more", "less", "first", "last", "next", "previous")
        counts = (mask for _, mask in wording.numbers if mask << 1 & ~wording.grammar)
        skipped |= union(mask for mask in counts if mask >> 1 & skipped | mask & 1)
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
    def currencies(self) -> int:
        weighed = union(own.mask for own in self.columns if (column := self.column(own)) and not column.money)
        return union(mask for key, mask in self.terms if key[0] == "~" and key.isupper()) & ~weighed

    def meant(self, *senses: str) -> int:
        """The words that have any of these meanings."""
        return union(mask for key, mask in self.terms if key[0] == "~" and key[1:] in senses)

    def role(self, mask: int) -> str:
        """Where some words stand in the question."""
        wording = self.wording
        for name in LEADS:
            cues = [cue.mask for cue in wording.cues if cue.name == name]
            for cue in cues[-1:] if name == "by" else cues:  # "break down A by B"
                if wording.adjoin(cue, mask, wording.mask("total", "many", "amount", "average")):
                    return f"{name}{'+head' * bool(mask & self.head)}"
        if not mask & ~self.attribute:
            return "head attribute"
        return "head" if mask & self.head & -self.head else "near head" if mask & self.head else "elsewhere"

    @cached_property
    def columns(self) -> list[Mention]:
        wording, relation = self.wording, self.relation
        found: dict[tuple[str, int], tuple[str, str]] = {}
        # A ledger's columns and a matrix's are ours, and no word of the file.
        ours = list(relation.columns)[:9] * (relation.kind == "ledger")
        ours += ["row", "column", "value", "section", "year", "period"] * (relation.kind == "matrix")
        matches = [*names_in(relation, "").find(wording, self.terms), *self._by_unit()]
        if relation.gross and (gross := self.meant("gross")) and not any(own.mask & gross for own in matches):
            matches.append(Match(relation.gross, gross, 1.0, "word", True))
        matches = [own for own in matches if own.name not in ours and not self._is_false_friend(own)]
        matches = [own for own in matches if not (self.strict and wording.gap(own.mask))]
        for match in sorted(matches, key=lambda own: -own.cover):
            outdone = any(not match.mask & ~own.mask and self._merit(own) > self._merit(match) for own in matches)
            if not (outdone and self.strict):
                fit = "outdone" if outdone else "whole" if match.cover == 1 else "part"
                found.setdefault((self._sized(match.name), match.mask), (f"{fit} {match.way}", self.role(match.mask)))
        groups = {"payee": relation.party} if relation.table else {own: own for own in GROUPS}
        for (group, name), (key, mask) in product(groups.items(), self.terms):
            if name and key in members(f"by {group}") and not (relation.table and any(mask & own for _, own in found)):
                found[name, mask] = ("whole word", self.role(mask))
        units = dates.UNITS[dates.UNITS.index(relation.dated.grain) :] if relation.dated else ()
        for (word, mask), unit in product(wording.pivot, units):
            if (periodic := word in members(f"by {unit}")) or word.removesuffix("s") == unit:
                found.setdefault((unit, mask), ("unit", "by" if periodic else self.role(mask)))
        return [Mention(name, mask, traits) for (name, mask), traits in found.items()][:14]

    @cached_property
    def figures(self) -> list[Mention]:
        """The columns of figures that are named. Outside a short list, one that only numbers things holds none."""
        found = [(own, column) for own in self.columns if (column := self.column(own)) and column.figures]
        return [own for own, c in found if c.kind != "key" or self.relation.kind == "list" or "rank" in c.meanings]

    @cached_property
    def measures(self) -> list[Column]:
        """All the columns of figures, with the likeliest first."""
        unsummed = {*UNSUMMED, *["balance"] * bool(self.relation.dated)}

        def rank(column: Column) -> tuple[bool, bool, bool, int, bool]:
            usual = min((USUAL.index(own) for own in column.meanings if own in USUAL), default=len(USUAL))
            minor = self.strict and bool((abs(column.sizes) > 0).mean() < 1 / 3)  # as refunds are
            level = bool(column.meanings & unsummed) and "total" not in column.meanings
            return level, not column.money, minor, usual, self.strict and column.name.lower() not in USUAL

        return sorted((own for own in self.relation.columns.values() if own.kind == "number"), key=rank)

    @cached_property
    def plan(self) -> tuple[str, str] | None:
        """The columns of a budget and of what came of it."""
        plans = [own for own in self.measures if "budget" in own.meanings]
        others = [own for own in self.measures if own not in plans]
        actual = [own for own in others if own.meanings & {"actual", "_expenses", "sales"}] or others
        return (plans[0].name, actual[0].name) if len(plans) == len(actual) == 1 else None

    def _sized(self, name: str) -> str:
        """What is taken off is asked for by its size."""
        table = self.relation
        return f"-{name}" if isinstance(table, StoredTable) and table.is_deduction(table.columns[name]) else name

    def _merit(self, match: Match) -> tuple[int, bool, float, bool]:
        """A column's own word beats a synonym. "The order" is no Order Date, and "cost" is the Total Cost."""
        column = self.relation.columns[match.name]
        own = match.way == "word" and (match.cover == 1 or (self.strict and not column.dates))
        return match.mask.bit_count(), own, match.cover, self.strict and bool(column.meanings & {"total", "name"})

    def _is_false_friend(self, match: Match) -> bool:
        """A word with a meaning is no part of a levy's name, no stem of another word, and no "Product" of a bank."""
        own, said = self.relation.columns[match.name].meanings, meanings().within(self.wording.text(match.mask))
        stray = match.way == "stem" and said and not said & own and self.wording.language == "en"
        banks = match.way == "meaning" and self.relation.flow and "product" in own
        levy = match.cover < 1 and own & LEVIES - {"fees"} and not said & LEVIES
        return self.strict and bool(stray or banks or levy)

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
                    yield Match(column.name, mask, 1.0, "meaning", False)

    @cached_property
    def _in_names(self) -> int:
        """ "Minimum payment", where that heads a column, asks for no minimum, and a "declined" one for no fall."""
        whole = (o.mask for o in self.columns if o.traits[0] == "whole word" and words_of(o.name)[1].bit_count() > 1)
        states = (mask for word, mask in self.wording.pivot if self.relation.hidden and "declined" in roles(word))
        return union([*whole, *states]) if self.relation.kind == "records" else 0

    def kind(self, mention: Mention) -> str:
        return column.kind if (column := self.column(mention)) else "unit"

    def column(self, mention: Mention) -> Column | None:
        known = self.relation.columns.keys() & {mention.name, mention.name.removeprefix("-")}
        return self.relation.column(mention.name) if known else None

    @cached_property
    def incidental(self) -> int:
        """Before columns of years, the count in "over the three years"."""
        column, pivot = self.relation.dated, self.wording.pivot
        if not column or column.grain != "year" or self.relation.kind != "matrix":
            return 0
        years, ranged = sum(map(bool, column.dates)), sum(word.isdecimal() and len(word) == 4 for word, _ in pivot) > 1
        counts = set(map(str, range(2 if ranged else years, years + 1)))
        return union(a | b for (word, a), (unit, b) in pairwise(pivot) if word in counts and unit in ("year", "years"))

    def _within(self, text: str) -> int:
        keys = _keys(text)
        return union(mask for key, mask in self.wording.terms if key in keys)
