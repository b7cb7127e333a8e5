"""What is measured in a selection of a table's rows: the rows themselves, or a column of figures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from situate.figures.language.wording import Wording, union
from situate.figures.language.words import meanings
from situate.figures.plan.drafts import Draft, Filter, Mention
from situate.figures.plan.scene import OPERATIONS, Scene
from situate.figures.program import Days, Query
from situate.figures.relation import Column, Relation
from situate.figures.sources.sheet import LEVIES
from situate.text.dates.spans import DAY

# In a table these verbs say little more than which way the money went.
VERBS = "spend pay buy sell income worth"
COMING, GOING = {"income", "deposit", "refund"}, {"spend", "pay", "buy", "withdraw"}
ROWS = "rows"  # the form of a subject that has no figures
_USUAL_MONEY = ("amount", "total", "gross", "sales", "actual", "_out", "_expenses", "cost", "salary", "rent", "fees")
_USUAL = (*_USUAL_MONEY, "hours", "score", "quantity")
_COSTS = {"_expenses", "cost", "cogs"}
_UNSUMMED = {"balance", "price", "rate", "age", "year", "budget", "discount"}


def measures(relation: Relation) -> list[Column]:
    """The columns of figures, with the likeliest first."""
    unsummed = _UNSUMMED if relation.dated else _UNSUMMED - {"balance"}

    def rank(column: Column) -> tuple[bool, bool, bool, int, bool]:
        usual = min((_USUAL.index(own) for own in column.meanings if own in _USUAL), default=len(_USUAL))
        minor = relation.genre == "records" and bool((abs(column.sizes) > 0).mean() < 1 / 3)  # as refunds are
        level = bool(column.meanings & unsummed) and "total" not in column.meanings
        return level, not column.money, minor, usual, relation.genre == "records" and column.name.lower() not in _USUAL

    return sorted((own for own in relation.columns.values() if own.kind == "number"), key=rank)


def plan_and_actual(relation: Relation) -> tuple[str, str] | None:
    plans = [own for own in measures(relation) if "budget" in own.meanings]
    others = [own for own in measures(relation) if own not in plans]
    actual = [own for own in others if own.meanings & {"actual", "_expenses", "sales"}] or others
    return (plans[0].name, actual[0].name) if len(plans) == len(actual) == 1 else None


def at_end(scene: Scene, query: Query, cues: dict[str, int]) -> Query:
    """The balance at the end of the query's period, or before its start where the opening one is asked for."""
    column, (start, end) = scene.relation.dates_of(query), query.days
    if "opening" in cues:
        end = (start or column.days[0]) - DAY
    end = end or (scene.today if column.days[1] > scene.today else None)
    return replace(query.during(column.name, *[Days(None, end)] * bool(end)), measure="balance")


def table_subjects(scene: Scene, selection: Sequence[Filter]) -> Iterator[Draft]:
    relation, taken = scene.relation, union(own.mask for own in selection)
    cues, usual = scene.live(taken), measures(relation)
    rows = Query("total", tuple(own.condition for own in selection), relation.table)
    start = Draft(rows, ROWS, cues=frozenset(VERBS.split()))
    named = [own for own in figures_named(scene) if not own.mask & taken]
    # A statement's one signed amount stands for the columns that it is made of.
    sides = {own for own in relation.flow_from if relation.columns[own].meanings & {"amount", "sales", "_in", "_out"}}
    sides |= {relation.flow} if relation.flow else set()
    words = Mention("", union(own.mask for own in named if own.name in sides))
    named = [own for own in named if own.name not in sides]
    signed = relation.flow or next((own.name for own in usual[:1] if own.money and relation.dated), None)
    directed = _directed(scene, replace(rows, of=signed), taken, words.mask) if signed else rows
    party = any(own.test in ("=", "has") for own in rows.where)  # not all that a bank takes in is a refund
    ways = " ".join((COMING | GOING) - {"refund" if relation.flow and not party else ""}) * bool(directed.only)
    bounded = any(own.column == signed for own in rows.where)
    asked = directed.only and (bounded or words.mask or any(_ways(scene, taken)))
    yield start.then(directed, ROWS, words, cues=ways) if asked else start
    derived = list(_derived(scene, start, rows, taken, named))
    yield from derived
    if relation.flow:
        moved = replace(start, cues=start.cues - {"worth"})  # what was paid for a holding is not its worth
        flow = replace(directed, of=relation.flow)
        yield moved.then(flow, "flow", Mention("", words.mask, ("subject flow", _way(relation, flow))), cues=ways)
        yield from _both_ways(scene, replace(rows, of=relation.flow), taken)
    running = relation.running or next((own.name for own in usual if own.running and relation.dated), None)
    standing = cues.keys() & {"balance", "have", "owe", "opening"} and not cues.keys() & (COMING | GOING)
    if running and (standing or running in [own.name for own in named]):
        words = Mention("", union(own.mask for own in named if own.name == running), ("subject balance",))
        balance = Draft(at_end(scene, replace(rows, of=running), cues), "balance")
        yield balance.then(balance.program, "balance", words, cues="balance opening owe")
    if "worth" in cues and any(" * " in own.form for own in derived):
        return
    for mention in [*named, *(own for own in _assumed(scene, rows, taken) if own.name not in [n.name for n in named])]:
        column = relation.column(mention.name)
        if scene.strict and any((own.column, own.test) == (column.name, "=") for own in rows.where):
            continue  # its figure is given
        sense = next((own for own in ("rank", *sorted(_UNSUMMED), *_USUAL) if own in column.meanings), "other")
        traits = (*(f"of {trait}" for trait in mention.traits), f"of {column.kind}", f"of {sense} {bool(mention.mask)}")
        own = start.then(replace(rows, of=column.name), column.name, Mention("", mention.mask, traits))
        if relation.flow and column.kind == "number" and not column.money:  # a sum of bought and sold is neither
            own = replace(own, cues=own.cues - {"buy", "sell"})
        if column.money or not scene.strict or not cues.get("worth", 0) & ~mention.mask:
            signed_too = column.name == directed.of or _follows_flow(relation, column)
            yield own.then(replace(directed, of=column.name), own.form, cues=ways) if signed_too else own


def _follows_flow(relation: Relation, column: Column) -> bool:
    """A statement's gross amount goes in and out with its net one."""
    flow = relation.column(relation.flow).sizes if relation.flow and column.money and not column.running else np.nan
    return all(((sign * column.sizes > 0) & (sign * flow > 0)).any() for sign in (1, -1))


def _way(relation: Relation, query: Query) -> str:
    """In a ledger's terms, so that both learn from the same questions."""
    inward = query.only or (relation.column(query.of or "").sizes[relation.select(query)] >= 0).all()
    return "expenses" if query.only == "decreases" else "income" if inward else "income less expenses"


def _ways(scene: Scene, taken: int) -> tuple[int, int]:
    """The words that say that money came, and those that say that it went."""
    cues = scene.live(taken)
    coming, going = (union(cues.get(name, 0) for name in own) for own in (COMING, GOING))
    coming |= _moved(scene.wording, "into|to", "in") | scene.meant("_in") & ~taken
    return coming, going | _moved(scene.wording, "out of|from", "out") | scene.meant("_out") & ~taken


def _moved(wording: Wording, preposition: str, adverb: str) -> int:
    """ "Transfer into the account" and "transfers out" say which way. "Into savings" and "in March" do not."""
    words, moved = [word for word, _ in wording.pivot], wording.mask("transfer")
    way = rf"(money )?(({preposition}) (the|my|our|this) account|{adverb}($| (in|to|from|last|this|did|have)\b))"
    return union(
        own for at, (_, own) in enumerate(wording.pivot, 1) if own & moved and re.match(way, " ".join(words[at:]))
    )


def _both_ways(scene: Scene, query: Query, taken: int) -> Iterator[Draft]:
    """ "Credits minus debits" names two figures, as "income" and "expenses" are two of a ledger's accounts."""
    coming, going = _ways(scene, taken)
    compared = coming & ~going and going and scene.wording.mask(*OPERATIONS, "versus")
    for only, words in {"increases": coming, "decreases": going}.items() if compared else ():
        yield Draft(replace(query, only=only), only, words & ~(coming & going), traits=("subject one of both ways",))


def figures_named(scene: Scene) -> list[Mention]:
    """Outside a short list, a column that only numbers things holds no figures."""
    found = [(own, column) for own in scene.columns if (column := scene.column(own)) and column.figures]
    return [own for own, c in found if c.kind != "key" or scene.relation.kind == "list" or "rank" in c.meanings]


def _assumed(scene: Scene, rows: Query, taken: int) -> Iterator[Mention]:
    """The columns that may be meant where none is named. Of a statement's money, that is its flow alone."""
    relation, usual = scene.relation, measures(scene.relation)
    usual = [own for own in usual if not (own.running and relation.dated) and not (own.money and relation.flow)]
    if scene.strict:
        usual = [own for own in usual if not np.isnan(own.sizes[relation.select(rows)]).all()] or usual
    if scene.asking == "many" and scene.strict and not scene.currencies & ~taken and not scene.attribute:
        usual = [own for own in usual if not own.money]
    elif relation.flow:
        usual = []
    elif (scene.currencies | scene.wording.mask("spend", "income", "pay") & ~scene.wording.free) & ~taken:
        usual = [own for own in usual if own.money] or usual
    if scene.strict:  # a column in a unit is meant only where that is named
        usual = [own for own in usual if own.money or not own.meanings & {*meanings().units} - {"hours"}] or usual
    for place, own in enumerate(usual[:3]):
        lesser = usual[0].meanings & {"amount", "total", "gross"} and "quantity" not in own.meanings
        if not place or not (lesser or own.meanings & LEVIES - {"fees"}):
            yield Mention(
                own.name, 0, (f"assumed {min(place, 1)} of {min(len(usual), 3)}", f"assumed money {own.money}")
            )
    ranks = [own for own in relation.columns.values() if own.kind == "key" and "rank" in own.meanings]
    yield from (Mention(own.name, 0, ("assumed rank",)) for own in ranks[:1])


def _derived(scene: Scene, start: Draft, rows: Query, taken: int, named: Sequence[Mention]) -> Iterator[Draft]:
    """What is over or left of a budget, and the worth of so many at such a price."""
    relation, cues = scene.relation, scene.live(taken)
    columns, pair = measures(relation), plan_and_actual(relation)

    def derived(sign: str, names: Sequence[str], trait: str, said: str) -> Draft:
        words = Mention("", union(own.mask for own in named if own.name in names), (trait,))
        return start.then(replace(rows, of=sign.join(names)), sign.join(names), words, cues=said)

    if pair and (asked := cues.keys() & {"overrun", "underrun", "balance", "difference"}):
        yield derived(" - ", pair if asked & {"underrun", "balance"} else pair[::-1], "of the gap", " ".join(asked))
    if relation.flow and cues.keys() & {"surplus", "saved"}:
        coming, going = _ways(scene, taken)
        spelt = Mention("", (coming | going | cues.get("minus", 0)) * (0 < coming < cues.get("minus", 0) < going))
        yield start.then(
            replace(rows, of=relation.flow), "surplus", spelt, cues="surplus saved", traits="of_the_surplus"
        )
    counts = [own for own in columns if own.meanings & {"quantity", "stock", "hours"} and not own.money]
    prices = [own for own in columns if own.meanings & {"price", "rate", "cost"} and "total" not in own.meanings]
    sales, costs = ([own for own in columns if own.meanings & senses] for senses in ({"_income", "sales"}, _COSTS))
    if "surplus" in cues and len(sales) == len(costs) == 1 and ("cogs" in costs[0].meanings or not counts):
        yield derived(" - ", [sales[0].name, costs[0].name], "of_the_surplus", "surplus")
    alone = not any(own.money for own in columns if own not in prices)
    said = [own for own in prices if own.name in [other.name for other in named]]
    prices = said or [own for own in prices if "cost" in own.meanings] or prices  # stock is valued at cost
    priced = alone and len(counts) == len(prices) == 1 and (prices[0].meanings != {"cost"} or " " in prices[0].name)
    if priced and cues.keys() & set(VERBS.split()):
        yield derived(" * ", [counts[0].name, prices[0].name], "of the product", "basis")


def _directed(scene: Scene, query: Query, taken: int, heading: int) -> Query:
    """The way that the money went: as the question says, or else as all of the rows have it."""
    relation, cues = scene.relation, scene.live(taken)
    coming, going = _ways(scene, taken)
    coming &= ~heading if going else -1  # a bank may call its amounts "turnover"
    if not relation.flow:  # invoices with their credit notes
        return replace(query, only="decreases" if "refund" in cues else None)
    bounds = [own for own in query.where if own.column == query.of]
    rows = relation.select(replace(query, where=tuple(c for c in query.where if c not in bounds and c.test != "in")))
    inward, outward = (np.any(sign * relation.column(relation.flow).sizes[rows] > 0) for sign in (1, -1))
    if scene.wording.before(scene.wording.said("me", "us") & ~taken) == "from":
        return replace(query, only="decreases")
    coming *= bool(inward) or not coming & cues.get("pay", 0)  # "paid in fees" is no "paid in"
    if coming or (inward and not outward and "spend" not in cues and going):
        return replace(query, only="increases")
    signed = any(own.values[0] < 0 for own in bounds)
    return replace(query, only="decreases") if not signed and (going or (outward and not inward)) else query
