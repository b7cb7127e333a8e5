"""Two principles, which no rank outweighs: every word that matters is used, and what is asked for comes back."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from situate.figures.language.wording import bits, first, span, union
from situate.figures.language.words import meanings
from situate.figures.plan.drafts import Draft, Filter, Mention
from situate.figures.plan.scene import OPERATIONS, Scene
from situate.figures.plan.selections import Selection
from situate.figures.plan.subjects import VERBS
from situate.figures.program import Call, Query, leaves
from situate.figures.sources.ledger import Ledger
from situate.text.dates.spans import UNITS

DIMENSIONS = ("age", "length", "height", "weight", "distance")
PREPOSITIONS = ("in", "at", "for", "of", "on", "from", "to", "by")
RANKINGS = ("first", "latest", "largest", "smallest", "top", "bottom")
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
    verb: str  # how its verb stands to its names, if the program does not use it
    guessed: bool  # whether that verb is on no list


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
        traded = wording.mask("buy", "sell") * bool(relation.flow)  # a broker's rows say which, in any form of the word
        equal = (own for own in filters if own.condition.test == "=" and own.traits[0].startswith("whole"))
        whole = (own.mask for own in equal if own.traits[0] == "whole word" or own.mask & traded)
        self._values = [own for own in whole if own & ~wording.free or (own & ~wording.grammar).bit_count() > 1]
        kinds = (own.mask for own in filters if own.traits[0] == "whole word" and own.mask & wording.mask("pay"))
        self._values += list(kinds) * bool(relation.flow)  # where some rows are called payments, the others are none
        named = wording.proper | self._measures() * scene.strict | self._headings()
        self._needed = named & ~self._excused | self._foreign_currencies()

    def account(self, selection: Selection, draft: Draft) -> Account:
        scene, wording, taken = self.scene, self.wording, union(own.mask for own in selection)
        live, queries = scene.live(taken), [own for own in leaves(draft.program) if isinstance(own, Query)]
        cued = union(live.get(name, 0) for name in draft.cues) & ~(self._periods * scene.strict)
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
        ends = live.get("most", 0) | live.get("least", 0)
        ranked = union(live.get(name, 0) for name in draft.cues - {"most", "least"})
        dropped |= self._needed & ~echo & ~(used & ~ends | draft.mask | said | ranked)
        if scene.strict:
            dropped |= union(own for own in self._values if own & ~taken & ~said & ~wording.grammar)
            dropped |= ends & ~cued * all(own.traits[0] != "whole word" or own.mask != ends for own in scene.columns)
            dropped |= (self._loose(selection, draft) & ~self._excused | self._unjoined(selection)) & ~used
        verb, stands = self._verb(selection, left)
        guessed = bool(verb & ~wording.mask("transfer", "repay"))
        return Account(used, echo, left & ~verb, unknown, dropped & ~verb, stands, guessed)

    def _verb(self, selection: Selection, left: int) -> tuple[int, str]:
        """Beside a name, the one verb may add nothing: "did I splurge at", "did Acme wire us"."""
        wording, names = self.wording, union(own.mask for own in selection if own.condition.test in ("=", "has"))
        subject = wording.said("i", "we", "ive", "weve") | names * (
            wording.before(names, ("the",)) in ("did", "does", "has")
        )
        verb = (subject | subject << 1 & wording.mask("first", "last", "average")) << 1 & left
        idle = union(cue.mask for cue in wording.cues if cue.name not in ("transfer", "repay")) | self._nameable
        other = wording.mask(*VERBS.split()) & ~wording.mask("item") & ~names
        if not self.scene.strict or not names or verb.bit_count() != 1 or verb & idle or other:
            return 0, ""
        link = wording.before(names) if verb < names else "its subject"
        link = link if link in (*PREPOSITIONS, "with", "its subject") else "no preposition"
        return (verb, link) if wording.is_plain(first(verb)) else (0, "")

    def gives(self, draft: Draft) -> str:
        """A date, a name, rows, another table, a count, money, or another figure."""
        relation, program = self.relation, draft.program
        query = next(own for own in leaves(program) if isinstance(own, Query))
        if isinstance(program, Call) and program.operation in ("greater", "lesser", "share", "ratio", "percent_change"):
            return "winner" if program.operation in ("greater", "lesser") else "figure"
        if query.gives == "number" or query.each == "count":
            return "count"
        if query.gives == "table" or query.measure == "breakdown":
            return "rows" if query.measure == "rows" else "table"
        if isinstance(relation, Ledger) and query.gives == "amount":
            other = relation.columns["currency"].passes("!=", [relation.currency])[relation.select(query)].any()
            return "figure" if other and not query.convert and not query.of else "money"
        name = _given(query)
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
        tabled = query if isinstance(query, Query) and query.table else None
        if tabled and (self._is_turned(tabled) or (tabled.measure in RANKINGS and not self._shows(tabled, gives))):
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

    def _shows(self, query: Query, gives: str) -> bool:
        """ "The date of the largest order" is that one row's date, and "the largest salary" is a salary."""
        scene, given = self.scene, _given(query)
        roles = {own.traits[1] for own in scene.columns if own.name == given}
        if any(own.traits[1] == "head attribute" for own in scene.columns) and not query.by:
            return "head attribute" in roles
        headed = any(own.name == query.of and own.mask & scene.head for own in scene.columns)
        unasked = headed and gives == "name" and not roles and scene.asking == "what" and not query.n
        return roles != {"head attribute"} and not unasked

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

    def _loose(self, selection: Selection, draft: Draft) -> int:
        """A word such as "fees" or "work" adds nothing beside a name. Apart from one, it is meant as a name."""
        scene, wording = self.scene, self.wording
        names = (o for o in selection if o.condition.test in ("=", "has", "says") and "names root" not in o.traits)
        named = union(own.mask for own in names if own.condition.column != "convert") | draft.mask
        holder = wording.mask("holder") * (wording.before(wording.mask("holder")) != "to")
        rows = (wording.mask("item") | holder) * bool(self.relation.table)  # what a sheet's rows are, or are of
        things = union(mask for key, mask in wording.terms if key[0] == "~") & ~wording.mask("item", "holder")
        nouns = wording.mask("generic") & things & scene.head * (scene.asking in ("what", "amount"))
        vague = wording.mask("generic", "light") & ~wording.mask("source", "holder") & ~scene.currencies
        nouns |= wording.objects & vague
        return (nouns & ~(named << 1 | named >> 1) | wording.mask("generic", "pronoun") * (not named)) & ~rows

    def _unjoined(self, selection: Selection) -> int:
        """An "and" between the names of two columns asks for two sums, not for what is both."""
        named = [own.mask for own in selection if own.mask and own.condition.test in ("=", "!=", "has")]
        gaps = (span(a.bit_length(), first(b)) for a, b in pairwise(named) if self.wording.adjoin(a, b))
        return union(gaps) & self.wording.mask("and")

    def _foreign_currencies(self) -> int:
        """A table has no rates."""
        columns = [own for own in self.relation.columns.values() if self.relation.table and self.scene.currencies]
        marks = [*(own.name for own in columns), *(f.currency for own in columns for f in own.figures[:20] if f)]
        marks += [name for own in columns if own.meanings == {"currency"} and len(own.names) == 1 for name in own.names]
        stated = [own for own in meanings().within(" ".join(marks)) if own.isupper()]
        return self.scene.currencies & ~self.scene.meant(*stated) if stated else 0


def _given(query: Query) -> str:
    return (query.of or "" if query.gives == "amount" else query.by or query.gives) or ""
