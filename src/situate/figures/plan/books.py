"""What is measured in a ledger: spending, income, a balance, money moved, a holding's worth, a budget."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from situate.figures.language.wording import union
from situate.figures.language.words import meanings
from situate.figures.plan.drafts import Draft, Filter
from situate.figures.plan.names import words_of
from situate.figures.plan.scene import OPERATIONS, Scene
from situate.figures.plan.subjects import ROWS, at_end
from situate.figures.program import Call, Days, Program, Query
from situate.figures.sources.ledger import Ledger, lineage
from situate.text.dates import spans as dates

SLOTS = ("flow", "stock", "source")
MOVES = {"transfer", "deposit", "withdraw", "repay", "saved"}
BANKS = {"checking", "bank", "savings"}
WAITING = {"income": ("assets", "receivable", "customer"), "expenses": ("liabilities", "payable", "supplier")}
SPENDING = {"spend", "pay", "buy", "refund", "gross"}


class Books:
    """The subjects of one selection. Each is a plain total or balance, or some arithmetic on such."""

    def __init__(self, scene: Scene, ledger: Ledger, selection: Sequence[Filter]) -> None:
        self.scene, self.ledger, self.selection = scene, ledger, selection
        self.cues = scene.live(union(own.mask for own in selection))
        slots = {own.place: own for own in selection}
        self.flow, self.stock, self.source = (slots[own].condition.values if own in slots else () for own in SLOTS)
        self.convert = slots["convert"].condition.values[0] if "convert" in slots else None
        self.preposition = scene.wording.before(slots["stock"].mask) if "stock" in slots else ""
        others = tuple(own.condition for name, own in slots.items() if name not in (*SLOTS, "convert"))
        self.query = Query("total", others, convert=self.convert)
        self.units = self.query.named("currency")
        self.named = any(own.column not in ("date", "amount", "currency") and own.test != "!=" for own in others)
        self.assets = self.stock or self.source or (ledger.roots["assets"],)

    def subjects(self) -> Iterator[Draft]:
        if not self.cues.keys() & {"net_pay", "price", "basis", "unrealised", "budget", "net_worth"} or self.flow:
            yield from self._flows()
        yield from self._pay()
        yield from self._budgets()
        if not self.flow:
            yield from self._balances()
            yield from self._holdings()
            yield from self._moves()
            yield from self._results()

    def _draft(self, program: Program, form: str, cues: str, *traits: str) -> Draft:
        listing = any("among other things" in own.traits for own in self.selection)
        return Draft(program, ROWS if listing else form, 0, frozenset(cues.split()), (f"subject {form}", *traits))

    def _of(self, accounts: Sequence[str], **options: str | None) -> Query:
        return replace(self.query.narrowed(accounts=tuple(accounts)), **options)  # type: ignore[arg-type]

    def _balance(self, query: Query) -> Query:
        return at_end(self.scene, query, self.cues)

    def _has_rows(self, query: Query) -> bool:
        return bool(len(self.ledger.select(query.narrowed(period=()))))

    def _meaning(self, root: str, *senses: str) -> list[str]:
        nodes = [node for node in self.ledger.nodes if self.ledger.root_of(node) == root]
        own = [node for node in nodes if meanings().within(_spaced(node)) & set(senses)]
        return [node for node in own if not set(lineage(node)[:-1]) & set(own)]

    def _roots(self) -> list[str]:
        """Whether it is spending or income that is asked for, or may be either."""
        cues, taken = self.cues, union(own.mask for own in self.selection)
        grouped = {key for key, mask in self.scene.terms if not mask & taken} & {"~supplier", "~customer", "~category"}
        adverbs = self.scene.wording.mask("first", "last")
        payees = (own.mask << 1 for own in self.selection if own.condition.column == "payee")
        payer = any((after | (after & adverbs) << 1) & cues.get("pay", 0) for after in payees)
        roots = ["expenses"] * bool(cues.keys() & SPENDING) + ["income"] * ("income" in cues or payer)
        if self.flow:
            root = self.ledger.root_of(self.flow[0])
            return [root] * (root in roots or not cues.keys() & {"spend", "income"})
        if "~customer" in grouped or ("get" in cues and not (roots or self.named or grouped or self.stock)):
            return ["income"]
        if roots or self.stock or self.source:
            return [] if "units" in cues and self.stock else roots  # the hours of "Assets:Leave" pay for nothing
        implied = self.named or grouped or cues.keys() & {"item", "often", "recurring", "duplicates"}
        return ["expenses", "income"][: 1 + self.named] * bool(implied)

    def _flows(self) -> Iterator[Draft]:
        cues, ledger, roots = self.cues, self.ledger, self._roots()
        queries = {
            own: self._of(self.flow or [ledger.roots[own]]).narrowed(via=self.stock or self.source) for own in roots
        }
        moment = ["at a moment"] * any("moment" in own.traits for own in self.selection)
        if "present" in cues and not self.query.where and not cues.keys() & {"total", "sum", *OPERATIONS}:
            return  # "what is my rent" asks for no sum over the years
        for root in [root for root in roots if self._has_rows(queries[root])] or roots[:1]:
            query, said = (
                queries[root],
                "spend pay buy refund gross netted" + " repay" * (self.named and not self.stock),
            )
            if root == "expenses":
                only = "decreases" if "refund" in cues else "increases" if "gross" in cues else None
                query = replace(query, only=only)
                said += " transfer" * bool(self.flow and not self.stock)
            else:
                said = "income sell netted" + " pay" * (
                    self.scene.wording.before(cues.get("pay", 0)) not in ("i", "we")
                )
            if program := self._settled(query, root) if cues.keys() & {"pay", "cash"} and not query.only else query:
                yield self._draft(program, "flow", said, root, *moment)

    def _settled(self, query: Query, root: str) -> Program | None:
        """What is invoiced is not yet paid: where invoices wait in an account, payments are read from the bank's."""
        ledger, income = self.ledger, root == "income"
        waiting = tuple(self._meaning(*WAITING[root]))
        if not waiting or not self._has_rows(query.narrowed(via=waiting)):
            return query
        payees = query.named("payees")
        if self.flow and not payees:  # a payment names its payee, and not what it was for
            payees = tuple(self._found("payee", query))
            others = self._of([ledger.roots[root]]).narrowed(payees=payees, not_accounts=self.flow)
            if "" in payees or self._has_rows(others):
                return None
        paid = self.query.narrowed(payees=payees, via=(*query.named("accounts"), *waiting))
        banks = self._of([ledger.roots["assets"]], only="increases" if income else "decreases")
        cards = self._of([ledger.roots["liabilities"]], only="increases")
        sides = []
        for side in [banks] if income else [banks, cards]:
            side = replace(paid, only=side.only).narrowed(accounts=side.named("accounts"), not_accounts=waiting)
            asked = ledger.under(self.stock or self.source or side.named("accounts"))
            cash = [own for own in self._found("account", side) if own in asked and not self._is_kept(own)]
            sides += [side.narrowed(accounts=tuple(cash), not_accounts=())] * bool(cash)
        nothing = replace(paid, only=banks.only).narrowed(accounts=banks.named("accounts"), not_accounts=waiting)
        return Call("add", tuple(sides)) if len(sides) > 1 else sides[0] if sides else nothing

    def _is_kept(self, account: str) -> bool:
        """Whether it holds tax or things, and no cash."""
        return bool(meanings().within(_spaced(account, whole=True)) & {"vat", "taxes", "equipment", "stock"})

    def _found(self, column: str, query: Query) -> list[str]:
        """The values of a column among a query's postings of money, at any time."""
        ledger, rows = self.ledger, self.ledger.select(query.narrowed(period=()))
        return sorted({ledger.columns[column][row] for row in rows if ledger.is_money(ledger.postings[row].unit)})

    def _pay(self) -> Iterator[Draft]:
        """Net pay is what the transactions of a salary bring into the bank."""
        earned = self.flow and self.ledger.root_of(self.flow[0]) == "income"
        if "net_pay" in self.cues or (earned and self.stock and "deposit" in self.cues):
            salary = self.flow if earned else tuple(self._meaning("income", "salary"))
            query = self._of(self.assets, only="increases").narrowed(via=salary)
            paid = self._found("account", query)
            banks = [own for own in paid if meanings().within(_spaced(own, whole=True)) & BANKS]
            query = query if self.stock else query.narrowed(accounts=tuple(banks or paid) or self.assets)
            if salary and (not self.flow or earned):
                yield self._draft(query, "net pay", "net_pay deposit income pay")

    def _balances(self) -> Iterator[Draft]:
        cues, ledger, accounts = self.cues, self.ledger, self.stock or self.source
        if "owed" in cues:
            accounts = accounts or tuple(self._meaning("assets", "receivable"))
        elif "owe" in cues:
            accounts = accounts or (ledger.roots["liabilities"],)
        elif cues.keys() & {"balance", "have", "worth", "balances"} and not self.named:
            accounts = self.assets
        spent = "spend" in cues and not cues.keys() & {"balance", "have", "worth", "owe", "owed"}
        other = self.scene.wording.mask("generic", "item") & ~self.scene.wording.mask("holder") & union(cues.values())
        if accounts and not (self.stock and self.source) and not spent and not other:  # a card's fees are no balance
            query = self._balance(self._of(accounts))
            held = {ledger.postings[row].unit for row in ledger.select(query)} & ledger.held
            valued = "worth" in cues or (held and not cues.keys() & {"units", "many"} and not self.units)
            query = replace(query, convert=self.convert or (ledger.currency if valued else None))
            start, owing = self.query.days.start, ledger.root_of(accounts[0]) == "liabilities"
            said = "balance worth owe" + " owed" * (not owing) + (" opening" if start else " saved")
            kinds = [own for each in self.selection for own in each.traits if own in ("moment", "span", "range")]
            yield self._draft(query, "balance", said, *(f"balance {own}" for own in kinds))
        if "net_worth" in cues or (cues.keys() >= {"worth"} and not accounts):
            units = {posting.unit for posting in ledger.postings}
            convert = self.convert or (ledger.currency if units != {ledger.currency} else None)
            sides = (self._balance(self._of([ledger.roots[own]], convert=convert)) for own in ("assets", "liabilities"))
            yield self._draft(Call("subtract", tuple(sides)), "balance", "net_worth opening")

    def _holdings(self) -> Iterator[Draft]:
        cues, ledger = self.cues, self.ledger
        if "price" in cues and self.units and not self.named and not self.stock:
            yield self._draft(replace(self._balance(self.query), measure="price"), "price", "price last worth")
        lots = self._of(self.assets).narrowed(currency=self.units or tuple(sorted(ledger.held)))
        if not ledger.held or not set(lots.named("currency")) <= ledger.held:
            return
        cost = self._balance(replace(lots, of="cost"))
        if "basis" in cues:
            yield self._draft(cost, "balance", "basis balance")
        if "unrealised" in cues:
            value = replace(cost, of=None, convert=self.convert or ledger.currency)
            gain = Call("subtract", (value, replace(cost, convert=value.convert)))
            yield self._draft(gain, "balance", "unrealised balance")
        traded = cues.keys() & {"buy", "sell", "transfer", "pay", "spend"}
        counted, sold = bool(cues.keys() & {"units", "many", "when", "times"}), "sell" in cues
        if traded and (self.units or (self.stock and self._has_rows(lots))) and (counted or not sold):
            query = replace(lots, only="decreases" if sold else "increases", of=None if counted else "cost")
            yield self._draft(query, "trade", "sell" if sold else "buy pay spend" + " transfer" * bool(self.units))

    def _moves(self) -> Iterator[Draft]:
        cues, ledger, own = self.cues, self.ledger, self.stock or self.source
        owing = bool(own) and ledger.root_of(own[0]) == "liabilities"
        if not own or not (cues.keys() & MOVES or (owing and "pay" in cues and self.stock)):
            return
        into_cash = "withdraw" in cues and self.stock and "cash" in meanings().within(_spaced(own[0]))
        leaving = not self.stock or ("withdraw" in cues and not into_cash)
        query = self._of(own, only="increases" if leaving == owing else "decreases")
        if self.stock and self.source:
            query = query.narrowed(via=self.source)
        elif "deposit" not in cues and not (leaving and "withdraw" in cues):
            # Interest and refunds change an account too, but nobody moved them there.
            others = set(ledger.under([ledger.roots["assets"]])) - set(ledger.under(own))
            query = query.narrowed(via=tuple(sorted(name for name in others if not ledger.under([name])[1:])))
        elif len(set(ledger.under(own)) & set(ledger.columns["account"].values)) > 1:
            return  # money that moves among them would be counted
        yield self._draft(query, "move", " ".join(MOVES) + " pay" * owing, f"moved {self.preposition}")

    def _results(self) -> Iterator[Draft]:
        income, expenses = (self._of([self.ledger.roots[root]]) for root in ("income", "expenses"))
        surplus = Call("subtract", (income, expenses))
        if self.stock or self.source or self.units or "pretax" in self.cues:
            return
        if self.cues.keys() & {"surplus", "saved"}:
            yield self._draft(surplus, "surplus", "surplus saved")
        for name, query in (("income_statement", self.query), ("balance_sheet", self._balance(self.query))):
            if name in self.cues:
                yield self._draft(replace(query, measure=name), "report", f"{name} list")
        if "saving_rate" in self.cues:
            yield self._draft(Call("share", (surplus, income)), "rate", "saving_rate percent")

    def _budgets(self) -> Iterator[Draft]:
        cues, ledger = self.cues, self.ledger
        if not cues.keys() & {"budget", "overrun", "underrun"} or self.named or self.stock:
            return
        asked = self.flow or (ledger.roots["expenses"],)
        planned = tuple(dict.fromkeys(own.account for own in ledger.budgets if set(lineage(own.account)) & set(asked)))
        budget = self._of(planned or asked, measure="budget")
        yield self._draft(budget, "budget", "budget")
        if not budget.days.start:
            budget = budget.narrowed(period=(Days(*dates.around(self.scene.today, "month")),))
        elif budget.days.end == self.scene.today:  # "this month" has the whole month's budget
            unit = "month" if budget.days.start == self.scene.today.replace(day=1) else "year"
            budget = budget.narrowed(period=(Days(budget.days.start, dates.around(self.scene.today, unit)[1]),))
        spent = replace(budget, measure="total")
        if cues.keys() & {"balance", "underrun", "surplus"}:
            yield self._draft(Call("subtract", (budget, spent)), "rate", "budget balance underrun surplus spend")
        if "overrun" in cues:
            yield self._draft(Call("subtract", (spent, budget)), "rate", "budget overrun spend")
        if "percent" in cues:
            yield self._draft(Call("share", (spent, budget)), "rate", "budget percent spend")


def _spaced(account: str, whole: bool = False) -> str:
    return " ".join(words_of(account.replace(":", " , ") if whole else account.rpartition(":")[2])[0])
