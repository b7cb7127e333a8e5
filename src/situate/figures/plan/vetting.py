"""Two principles, which no rank outweighs: every word that matters is used, and what is asked for comes back."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from situate.figures.language.wording import bits, first, span, union
from situate.figures.language.words import meanings, members
from situate.figures.plan.drafts import Draft, Filter, Mention
from situate.figures.plan.scene import OPERATIONS, Scene
from situate.figures.plan.selected import Selected
from situate.figures.program import Call, Query, leaves
from situate.figures.sources.ledger import Ledger
from situate.text.dates.spans import UNITS

DIMENSIONS = ("age", "length", "height", "weight", "distance")
# What may come back for each way of asking. A figure is a number that is neither money nor a count of rows.
WANTED = {
    **dict.fromkeys(("who", "where", "whereon"), ("name", "table")),
    **{"when": ("date",), "which": ("name", "date", "table", "rows"), "amount": ("money", "figure", "table")},
    **dict.fromkeys(("many", "times"), ("count", "figure")),
}


class Account(NamedTuple):
    """What a draft makes of the question's words."""

    used: int
    echo: int  # said twice, and used once
    left: int
    unknown: int  # of those left, the ones that the table's title and other columns do not have either
    dropped: int  # those that matter, and are not used
    verb: int  # that is on no list, and may add nothing


class Vetting:
    def __init__(self, scene: Scene, filters: Sequence[Filter]) -> None:
        self.scene, self.wording, self.relation = scene, scene.wording, scene.relation
        wording, relation, matrix = self.wording, self.relation, scene.relation.kind == "matrix"
        periods = [own for own in filters if own.condition.test == "in"]
        self.years = union(own.mask for own in periods if matrix and relation.mask(own.condition).any())
        self._periods = union(own.mask for own in periods if not matrix)
        operations, self._nameable = wording.mask(*OPERATIONS), union(own.mask for own in filters)
        self._hard = union(mask for _, mask in wording.numbers) | operations | self._periods
        grouped = union(own.mask for own in scene.columns if own.traits[1].startswith("by")) | scene.meant("identifier")
        self._excused = scene.topic | scene.incidental if matrix else scene.topic & ~(operations | grouped)
        traded, paid = (wording.mask(*own) * bool(relation.flow) for own in (("buy", "sell"), ("pay",)))
        equal = [own for own in filters if own.condition.test == "=" and own.traits[0].startswith("whole")]
        whole = (own.mask for own in equal if own.traits[0] == "whole word" or own.mask & traded)
        telling = paid | ~wording.free  # where some rows are called payments, the others are none
        self._values = [own for own in whole if own & telling or (own & ~wording.grammar).bit_count() > 1]
        # A value's own word beats a synonym of a heading: beside rows called "charge", charges are not the fees.
        self._literal = union(own.mask for own in equal if own.traits[0] == "whole word")
        self._literal &= union(own.mask for own in scene.figures if own.traits[0].endswith("meaning"))
        named = wording.proper | self._measures() * scene.strict | self._headings()
        self._needed = named & ~self._excused | self._foreign_currencies()

    def account(self, chosen: Selected, draft: Draft) -> Account:
        scene, wording, taken = self.scene, self.wording, chosen.taken
        queries = [own for own in leaves(draft.program) if isinstance(own, Query)]
        labels = wording.mask("transfer") & self._nameable * bool(self.relation.table)
        cued = chosen.cued(*draft.cues) & ~((self._periods | labels) * scene.strict)
        columns = {name for own in queries for name in (own.of, own.by, own.show, *(c.column for c in own.where))}
        said = union(own.mask for own in scene.columns if own.name in columns and not own.traits[1].startswith("by"))
        whom = taken << 1 & wording.said("me", "us") & wording.mask("cash")  # "paid us", where a status is Paid
        used = taken | draft.mask | cued | said | whom * bool(self.relation.table and not self.relation.flow)
        words = {wording.words[place] for place in bits(taken & ~(self._hard & ~self.years))}
        echo = union(1 << at for at in bits(scene.everything & ~used & ~wording.free) if wording.words[at] in words)
        left = scene.everything & ~used & ~echo & ~wording.free
        unknown = left & ~self._excused & ~union(own.mask for own in scene.columns if self._is_aside(own, draft))
        summed = draft.form.split()[0] in ("total", "average", "median", "breakdown") and self.relation.kind == "list"
        hard = self._hard | ~scene.head * summed | ~wording.verbs * (self.relation.genre == "sheet of periods")
        dropped = unknown & (-1 if scene.strict else hard) | left & self.years
        # A superlative is used by ranking, and the dimension in it only by a column of that dimension.
        ends, ranked = chosen.cued("most", "least"), chosen.cued(*draft.cues - {"most", "least"})
        dropped |= self._needed & ~echo & ~(used & ~ends | draft.mask | said | ranked)
        if scene.strict:
            dropped |= union(own for own in self._values if own & ~taken & ~said & ~wording.grammar)
            dropped |= self._literal & ~taken
            dropped |= ends & ~cued * all(own.traits[0] != "whole word" or own.mask != ends for own in scene.columns)
            dropped |= (self._loose(chosen, draft) & ~self._excused | self._unjoined(chosen)) & ~used
        verb = self._verb(chosen.names, left) * scene.strict
        return Account(used, echo, left & ~verb, unknown, dropped & ~verb, verb)

    def _verb(self, names: int, left: int) -> int:
        """The one unknown word that follows the subject, beside a name: "did I splurge at", "did Acme wire us"."""
        wording, acting = self.wording, self.wording.before(names) in members("acting")
        subject = wording.said("i", "we", "ive", "weve") | names * acting
        verb = (subject | subject << 1 & wording.mask("first", "last", "average")) << 1 & left
        return verb & ~wording.cued & ~self._nameable if names and verb.bit_count() == 1 else 0

    def gives(self, draft: Draft) -> str:
        """A date, a name, rows, another table, a count, money, or another figure."""
        relation, program, query = self.relation, draft.program, draft.query
        if isinstance(program, Call) and program.operation in ("greater", "lesser", "share", "ratio", "percent_change"):
            return "winner" if program.operation in ("greater", "lesser") else "figure"
        if query.gives == "number" or query.each == "count":
            return "count"
        if query.gives == "table" or query.measure == "breakdown":
            return "rows" if query.measure == "rows" else "table"
        if isinstance(relation, Ledger) and query.gives == "amount":
            other = relation.columns["currency"].passes("!=", [relation.currency])[relation.select(query)].any()
            return "figure" if other and not query.convert and not query.of else "money"
        name = (query.of or "") if query.gives == "amount" else query.by or query.gives
        if name in UNITS and name not in relation.columns:
            return "date"
        column = relation.column(name) if relation.table or name in relation.columns else None
        if not column or column.kind != "number":
            return "date" if column and column.dates else "name"
        return "money" if column.money else "figure"

    def is_astray(self, draft: Draft, gives: str) -> bool:
        """Whether it gives another kind of thing than is asked for. The cells of a list are too mixed to tell."""
        scene, wording, query = self.scene, self.wording, draft.program
        if not scene.strict or gives == "winner":
            return False
        valued = wording.mask("worth", "price", "basis", "unrealised", "buy")
        if gives == "money" and wording.mask("units") & scene.head & ~scene.topic and not valued:
            return True
        if isinstance(query, Query) and query.table and self._is_turned(query):
            return True
        counted = gives == "money" and scene.asking == "many" and scene.currencies
        return not counted and gives not in WANTED.get(scene.asking, (gives,))

    def _is_turned(self, query: Query) -> bool:
        """Whether it gives spending where income is asked for, or names the owner as the one who paid."""
        relation, wording = self.relation, self.wording
        if relation.flow and relation.party and query.only == "increases" and relation.party in (query.by, query.show):
            paid, spent = ((sign * relation.column(relation.flow).sizes > 0).nonzero()[0][:50] for sign in (1, -1))
            payers = {relation.column(relation.party)[row] for row in paid}
            return len(payers) == 1 and any(payers == {own[row] for row in spent} for own in relation.columns.values())
        used = (relation.columns.get(name or "") for name in (query.of, *(own.column for own in query.where)))
        senses = {sense for own in used if own for sense in own.meanings} & {"_income", "_expenses"}
        return senses == {"_expenses"} and "~_income" in dict(wording.terms) and not wording.mask("spend", "pay")

    def _is_aside(self, mention: Mention, draft: Draft) -> bool:
        """A column of names may be mentioned without being used: "what did customers buy". Few rows have a "reason"."""
        column, role = self.scene.column(mention), mention.traits[1]
        if not column or not self.relation.table:
            named = mention.name in ("payee", "account", "tag") and role != "head"
            return not role.startswith("by") and (named or self.relation.kind == "matrix")
        numbered = column.kind == "key" and mention.mask & self.scene.meant("identifier") and self.scene.strict
        rows = len(column.values) >= 0.9 * self.relation.size or role not in ("head", "most+head", "least+head")
        plain = draft.form.split()[0] in ("total", "average", "cell") or draft.form.endswith("figure")
        picks = self.scene.strict and column.kind == "text" and column.passes("=", [""]).mean() > 0.5
        return column.kind != "number" and not (role.startswith("by") or numbered or picks) and bool(rows or plain)

    def _measures(self) -> int:
        """The units and dimensions that a figure is asked in."""
        scene, wording = self.scene, self.wording
        found = scene.meant(*DIMENSIONS) & (scene.head | wording.mask("amount", "most", "least"))
        units = scene.meant(*meanings().units, "days") & ~wording.mask("times", "when", "total") & ~scene.currencies
        return found | units if self.relation.table else found

    def _headings(self) -> int:
        """The words that name a column of figures or of dates by its own name."""
        scene, wording, found = self.scene, self.wording, 0
        usual = wording.mask("amount", "total", "sum", "item", "many", "when") | wording.grammar
        for own in scene.columns:
            literal = own.traits[0] in ("whole word", "part word" * scene.strict) and own.mask & ~usual
            dated = scene.kind(own) == "date" and own.mask.bit_count() > 1 and scene.strict
            found |= own.mask * bool(literal and (dated or scene.kind(own) == "number"))
        return found & ~wording.grammar

    def _loose(self, chosen: Selected, draft: Draft) -> int:
        """A word such as "fees" or "work" adds nothing beside a name. Apart from one, it is meant as a name."""
        scene, wording = self.scene, self.wording
        names = (own for own in chosen.selection if not {"names root", "converts"} & {*own.traits})
        named = union(own.mask for own in names if own.condition.test in ("=", "has", "says")) | draft.mask
        holder = wording.mask("holder") * (wording.before(wording.mask("holder")) != "to")
        rows = (wording.mask("item") | holder) * bool(self.relation.table)  # what a sheet's rows are, or are of
        things = union(mask for key, mask in wording.terms if key[0] == "~") & ~wording.mask("item", "holder")
        nouns = wording.mask("generic") & things & scene.head * (scene.asking in ("what", "amount"))
        vague = wording.mask("generic", "light") & ~wording.mask("source", "holder") & ~scene.currencies
        nouns |= wording.objects & vague
        return (nouns & ~(named << 1 | named >> 1) | wording.mask("generic", "pronoun") * (not named)) & ~rows

    def _unjoined(self, chosen: Selected) -> int:
        """An "and" between the names of two columns asks for two sums, not for what is both."""
        named = [own.mask for own in chosen.selection if own.mask and own.condition.test in ("=", "!=", "has")]
        gaps = (span(a.bit_length(), first(b)) for a, b in pairwise(named) if self.wording.adjoin(a, b))
        return union(gaps) & self.wording.mask("and")

    def _foreign_currencies(self) -> int:
        """A table has no rates."""
        columns = [own for own in self.relation.columns.values() if self.relation.table and self.scene.currencies]
        marks = [*(own.name for own in columns), *(f.currency for own in columns for f in own.figures[:20] if f)]
        marks += [name for own in columns if own.meanings == {"currency"} and len(own.names) == 1 for name in own.names]
        stated = [own for own in meanings().within(" ".join(marks)) if own.isupper()]
        return self.scene.currencies & ~self.scene.meant(*stated) if stated else 0
