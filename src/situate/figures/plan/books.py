"""Which postings of a ledger are its spending, its income, a balance, money moved, a holding or a budget."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from situate.figures.language.wording import union
from situate.figures.language.words import meanings
from situate.figures.plan.drafts import ROWS, Draft, Selection
from situate.figures.plan.names import words_of
from situate.figures.plan.scene import OPERATIONS, Scene
from situate.figures.plan.subjects import IN, NET, OUT, Subjects
from situate.figures.program import Call, Days, Program, Query
from situate.figures.sources.ledger import Ledger, lineage
from situate.text.dates.spans import around

SLOTS = ("flow", "stock", "source", "convert")
VERBS = {OUT: ("spend", "buy", "refund", "gross"), IN: ("income",), NET: ("pay", "transfer", "repay")}
WAITING = {IN: ("assets", "receivable", "customer"), OUT: ("liabilities", "payable", "supplier")}


class Books(Subjects):
    def __init__(self, scene: Scene, ledger: Ledger, selection: Selection) -> None:
        super().__init__(scene, selection)
        slots = {own.place: own.condition for own in selection}
        self.booked, self.stock, self.source, into = (slots.pop(own).values if own in slots else () for own in SLOTS)
        self.ledger, self.query = ledger, Query("total", tuple(slots.values()), convert=next(iter(into), None))
        self.units, self.own = self.query.named("currency"), self.stock or self.source
        self.names = union(own.mask for own in selection if own.place == "payee")
        others = (own for own in self.query.where if own.test != "!=")
        self.named = any(own.column not in ("date", "amount", "currency") for own in others)
        self.assets, self.valued = self.own or (ledger.roots["assets"],), self.query.convert or ledger.currency

    def drafts(self) -> Iterator[Draft]:
        listing = any("among other things" in own.traits for own in self.selection)
        return (replace(own, form=ROWS) if listing else own for own in super().drafts())

    def verbs(self, way: str) -> int:
        return self.cued(*VERBS[way])

    def has(self, way: str) -> bool:
        return self._has_rows(self._side(way))

    def hints(self, way: str) -> int:
        return super().hints(way) | self.scene.meant("customer") * (way == IN) & ~self.taken

    def ways(self) -> list[str]:
        if not self.booked:
            return super().ways()
        way = self.ledger.root_of(self.booked[0])
        return [way] * bool(self.verbs(way) or (way == OUT and "pay" in self.cues) or not self.cued("spend", "income"))

    def unsaid(self, found: list[str]) -> list[str]:
        """Postings are never netted across roots."""
        grouped = self.scene.meant("supplier", "category") & ~self.taken
        if self.own or self.named:
            return [] if self.own else [OUT, IN]
        implied = self.cued("item", "often", "recurring", "duplicates")
        return [IN] if "get" in self.cues and not grouped else [OUT] * bool(grouped or implied)

    def flow(self, way: str) -> Draft | None:
        cues, query = self.cues, self._side(way)
        if "present" in cues and not self.query.where and not self.cued("total", "sum", *OPERATIONS):
            return None  # "what is my rent" asks for no sum over the years
        if "units" in cues and self.stock and not self.booked:  # the hours of "Assets:Leave" pay for nothing
            return None
        if way == OUT:
            query = replace(query, only="decreases" if "refund" in cues else "increases" if "gross" in cues else None)
        moved = (self.named or (self.booked and way == OUT)) and not self.stock
        said = " ".join([*VERBS[way], "netted", *["sell"] * (way == IN), *["transfer repay"] * bool(moved)])
        moment = ["at a moment"] * any("moment" in own.traits for own in self.selection)
        program = self._settled(query, way) if self.cued("pay", "cash") and not query.only else query
        return self.worked(program, "flow", said, *moment) if program else None

    def role(self, name: str) -> Query | None:
        ledger, plain = self.ledger, not (self.booked or self.own or self.units or "pretax" in self.cues)
        if name in ledger.roots:
            mixed = name not in VERBS and ledger.columns["currency"].values != [ledger.currency]
            query = self._of([ledger.roots[name]], convert=self.valued if mixed else self.query.convert)
            return query if plain else None
        if name in ("budgeted", "plan", "actual"):
            return self._budgeted(dated=name != "budgeted")
        if name == "pay" or self.booked:
            return self._pay() if name == "pay" else None
        if name in ("all", "commodity"):
            return self.query if (plain if name == "all" else self.units and not (self.named or self.stock)) else None
        return self._moved(repaid=name == "repaid") if name in ("moved", "repaid") else self._lots(name)

    def others(self) -> Iterator[Draft]:
        cues, ledger, accounts = self.cues, self.ledger, self.own
        if "owed" in cues:
            accounts = accounts or self._meaning("assets", "receivable")
        elif "owe" in cues:
            accounts = accounts or (ledger.roots["liabilities"],)
        elif self.cued("balance", "have", "worth", "balances") and not self.named:
            accounts = self.assets
        spent = "spend" in cues and not self.cued("balance", "have", "worth", "owe", "owed")
        other = self.cued("generic", "item") & ~self.wording.mask("holder")  # a card's fees are no balance
        if accounts and not (self.booked or (self.stock and self.source) or spent or other):
            query = self.at_end(self._of(accounts))
            held = not self.units and ledger.held & {ledger.postings[row].unit for row in ledger.select(query)}
            if "worth" in cues or (held and not self.cued("units", "many")):
                query = replace(query, convert=self.valued)
            owed = " owed" * (ledger.root_of(accounts[0]) != "liabilities")
            said = f"balance worth owe{owed} {'opening' if self.query.days.start else 'saved'}"
            kinds = [own for each in self.selection for own in each.traits if own in ("moment", "span", "range")]
            yield self.worked(query, "balance", said, *(f"balance {own}" for own in kinds))

    def _of(self, accounts: Sequence[str], **options: Any) -> Query:
        return replace(self.query.narrowed(accounts=tuple(accounts)), **options)

    def _side(self, way: str) -> Query:
        return self._of(self.booked or [self.ledger.roots[way]]).narrowed(via=self.own)

    def _has_rows(self, query: Query) -> bool:
        return bool(len(self.ledger.select(query.during(""))))

    def _found(self, column: str, query: Query) -> list[str]:
        """The values of a column among a query's postings of money, at any time."""
        ledger, rows = self.ledger, self.ledger.select(query.during(""))
        return sorted({ledger.columns[column][row] for row in rows if ledger.is_money(ledger.postings[row].unit)})

    def _meaning(self, root: str, *senses: str) -> tuple[str, ...]:
        own = [n for n in self.ledger.nodes if self.ledger.root_of(n) == root and _means(n.split(":")[-1], *senses)]
        return tuple(node for node in own if not set(lineage(node)[:-1]) & set(own))

    def _settled(self, query: Query, way: str) -> Program | None:
        """What is invoiced is not yet paid: where invoices wait in an account, payments are read from the bank's."""
        ledger, waiting, payees = self.ledger, self._meaning(*WAITING[way]), query.named("payees")
        if not waiting or not self._has_rows(query.narrowed(via=waiting)):
            return query
        if self.booked and not payees:  # a payment names its payee, and not what it was for
            payees = tuple(self._found("payee", query))
            others = self._of([ledger.roots[way]]).narrowed(payees=payees, not_accounts=self.booked)
            if "" in payees or self._has_rows(others):
                return None
        paid = self.query.narrowed(payees=payees, via=(*query.named("accounts"), *waiting), not_accounts=waiting)
        roots = {"assets": "increases"} if way == IN else {"assets": "decreases", "liabilities": "increases"}
        tried = [replace(paid, only=only).narrowed(accounts=(ledger.roots[root],)) for root, only in roots.items()]
        sides = []
        for side in tried:
            asked = ledger.under(self.own or side.named("accounts"))
            found = (own for own in self._found("account", side) if own in asked)
            cash = tuple(own for own in found if not _means(own, "vat", "taxes", "equipment", "stock"))
            sides += [side.narrowed(accounts=cash, not_accounts=())] * bool(cash)
        return Call("add", tuple(sides)) if len(sides) > 1 else (sides or tried)[0]

    def _pay(self) -> Query | None:
        """Net pay is what the transactions of a salary bring into the bank."""
        salary = self.booked or (self._meaning("income", "salary") if "net_pay" in self.cues else ())
        if not salary or self.ledger.root_of(salary[0]) != IN or not (self.stock or "net_pay" in self.cues):
            return None
        query = self._of(self.assets, only="increases").narrowed(via=salary)
        paid = self.stock or self._found("account", query)
        banks = [own for own in paid if _means(own, "checking", "bank", "savings")]
        return query.narrowed(accounts=tuple(banks or paid) or self.assets)

    def _lots(self, role: str) -> Query | None:
        """What is held at cost. A trade is counted in its units, and a purchase also at its cost."""
        held, counted = self.ledger.held, self.cued("units", "many", "when", "times")
        lots = self._of(self.assets).narrowed(currency=self.units or tuple(sorted(held)))
        if not held or not set(self.units) <= held:
            return None
        if role in ("lots", "valued"):
            return replace(lots, convert=self.valued) if role == "valued" else lots
        named = self.units or (self.stock and role != "invested" and self._has_rows(lots))
        return replace(lots, of=None if counted else "cost") if named and (counted or role != "sold") else None

    def _moved(self, repaid: bool) -> Query | None:
        cues, ledger, own = self.cues, self.ledger, self.own
        owing = bool(own) and ledger.root_of(own[0]) == "liabilities"
        if not own or (repaid and not (owing and self.stock)):
            return None
        leaving = not self.stock or ("withdraw" in cues and not _means(own[0].split(":")[-1], "cash"))
        query = self._of(own, only="increases" if leaving == owing else "decreases")
        if self.stock and self.source:
            return query.narrowed(via=self.source)
        if "deposit" in cues or (leaving and "withdraw" in cues):  # but not what moves among several
            return query if len(set(ledger.under(own)) & set(ledger.columns["account"].values)) < 2 else None
        # Interest and refunds change an account too, but nobody moved them there.
        others = set(ledger.under([ledger.roots["assets"]])) - set(ledger.under(own))
        return query.narrowed(via=tuple(sorted(name for name in others if not ledger.under([name])[1:])))

    def _budgeted(self, dated: bool) -> Query | None:
        """What is left is of this month, unless a period is named. "This month" has the whole month's budget."""
        if not self.cued("budget", "overrun", "underrun") or self.named or self.stock:
            return None
        asked, today, (start, end) = self.booked or (self.ledger.roots[OUT],), self.scene.today, self.query.days
        planned = [own.account for own in self.ledger.budgets if set(lineage(own.account)) & set(asked)]
        query, (first, last) = self._of(list(dict.fromkeys(planned)) or asked), around(today, "month")
        whole = Days(start or first, last if start in (None, first) else around(today, "year")[1])
        return query.during("date", whole) if dated and (not start or end == today) else query


def _means(account: str, *senses: str) -> bool:
    return not meanings().within(" ".join(words_of(account.replace(":", " , "))[0])).isdisjoint(senses)
