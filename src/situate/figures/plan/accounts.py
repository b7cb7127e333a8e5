"""The filters that name a ledger's accounts, payees, tags, commodities and metadata."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from situate.figures.language.wording import first, span, union
from situate.figures.language.words import meanings, members
from situate.figures.plan.drafts import Filter
from situate.figures.plan.names import Match, words_of
from situate.figures.plan.scene import REPORTS, Scene, names_in
from situate.figures.plan.values import by_mask, cell_values, containing, traits_of
from situate.figures.program import Condition, listed
from situate.figures.sources.ledger import Ledger, lineage
from situate.text.dates.spans import MONTHS

FLOWS = ("expenses", "income")


def ledger_values(scene: Scene, ledger: Ledger) -> list[Filter]:
    """A longer name wins over a part of it, and narrations are read only for words that name nothing else."""
    wording = scene.wording
    cells = [own for name, own in ledger.columns.items() if name not in ("account", "currency", "via", "narration")]
    found = [*_accounts(scene, ledger), *_units(scene, ledger), *cell_values(scene, cells)]
    cued = union(cue.mask for cue in wording.cues if cue.name != "generic") | union(m for _, m in wording.numbers)
    cued |= wording.said(*MONTHS)
    for mask in [own.mask for own in found if own.worth == 1 and own.joined]:
        found = [own for own in found if own.mask & ~mask or (own.worth == 1 and not mask & ~own.mask & ~cued)]
    if wording.mask("transfer", "deposit", "withdraw"):  # money is moved to an account, and not to its interest
        held = union(own.mask for own in found if own.slot in ("stock", "source"))
        found = [own for own in found if own.slot != "flow" or own.mask & ~held]
    named, narration = union(own.mask for own in found if own.worth == 1), ledger.columns["narration"]
    roles = ("most", "least", "by", *["head"] * (scene.asking == "many"))  # "my biggest client" is no narration
    ranked = union(own.mask for own in scene.columns if own.traits[1].startswith(roles))
    literal = [own for own in scene.terms if own.key[0] != "~"]
    for mask, matches in by_mask(names_in(ledger, "narration").find(wording, literal)).items():
        if mask & ~named & ~cued & ~wording.free & ~ranked:
            for own in containing(scene, narration, mask, [own.name for own in matches], "names narration"):
                several = any(re.search(r",| and | und | y |&", own.name) for own in matches)
                note = f'"{wording.text(mask)}" was found only in narrations'
                found.append(replace(own, traits=(*own.traits, *["among other things"] * several), note=note))
    return found


def _units(scene: Scene, ledger: Ledger) -> Iterator[Filter]:
    """A currency is what to convert to, unless the question asks how much of it there was."""
    wording, titles = scene.wording, {title: unit for unit, title in ledger.titles.items()}
    plain = wording.cued | wording.among("market")
    for match in names_in(ledger, "currency").find(wording, scene.terms):
        unit = titles.get(match.name, match.name)
        if match.cover < 1 and (match.name == unit or match.way == "meaning" or not match.mask & ~plain):
            continue
        sized = any(abs(first(mask) - first(match.mask)) == 1 for _, mask in wording.numbers)
        if sized and unit == ledger.currency and match.way == "meaning" and wording.before(match.mask) != "in":
            continue  # "over $50"
        condition, money = Condition("currency", "=", (unit,)), len(unit) == 3 and unit not in ledger.held
        asked = wording.mask("only", "price") or wording.before(match.mask) == "many"
        if not money or (asked and (unit != ledger.currency or not wording.mask("price"))):
            yield Filter(condition, match.mask, ("names commodity",))
        if money and (not asked or (wording.before(match.mask) in ("to", "in", "/") and wording.mask("price"))):
            yield Filter(Condition("convert", "=", (unit,)), match.mask, ("converts",))


def _accounts(scene: Scene, ledger: Ledger) -> Iterator[Filter]:
    wording, leaves = scene.wording, defaultdict(list)
    tags = names_in(ledger, "tag").find(wording, scene.terms)
    tagged = any(own.way == "word" and not wording.text(own.mask).isdigit() for own in tags)
    # Beside a tag, a word for a journey is that tag, and no account.
    trips = wording.said(*members("journey")[: 3 if tagged else bool(ledger.columns["tag"].names)])
    trips |= wording.said("trips") * (scene.asking == "many")
    cued = wording.free & ~wording.mask("generic") | wording.mask("balance", "opening", "spend", "pay", "income")
    unnamed = union(mask for _, mask in wording.numbers) | trips | wording.mask(*REPORTS)
    known = wording.cued | union(mask for key, mask in scene.terms if key[0] == "~")
    terms = [own for own in scene.terms if own.key[0] != "≈" or not own.mask & known]
    matches = list(names_in(ledger, "account").find(wording, terms))
    exact = union(own.mask for own in matches if own.way == "word")
    for match in matches:
        if match.way == "stem" and (match.mask & exact or match.cover < 1 or meanings().within(match.name)):
            continue  # "lights" may be Lighting, but "training" is not Trains
        journey = match.way == "word" and match.mask & trips and not tagged
        if journey or match.mask & ~unnamed & (-1 if match.cover == 1 else ~cued):
            leaves[match.name].append(match)
    senses = {mask: {key[1:] for key, own in scene.terms if own == mask and key[0] == "~"} for _, mask in scene.terms}
    groups: dict[tuple[str, int, frozenset[str]], list[tuple[str, Match]]] = defaultdict(list)
    for node in ledger.nodes:
        for match in leaves.get(node.rpartition(":")[2], ()):
            said = senses.get(match.mask, set())
            meant, phrase = said & _senses(node), match.mask.bit_count() > 1 and len(words_of(match.name)[0]) == 1
            if said and not meant and (match.way == "meaning" or phrase):
                continue  # "petrol" is no "Bills:Gas"
            above = union(own.mask for up in lineage(node)[:-1] for own in leaves.get(up.rpartition(":")[2], ()))
            for mask in {match.mask, match.mask | above}:
                groups[ledger.root_of(node), mask, frozenset(meant if len(said) > 1 else ())].append((node, match))
    directed = wording.mask("spend", "pay", "buy", "income", "get")
    for (root, mask, _), found in groups.items():
        rank = min((-own.cover, node.count(":")) for node, own in found)
        nodes = list(dict.fromkeys(node for node, own in found if (-own.cover, node.count(":")) == rank))
        others = [node for node, own in found if own.cover == 1 and not set(lineage(node)) & set(nodes)]
        rivals = (own for (kind, its, _), own in groups.items() if its == mask and {kind, root} == set(FLOWS))
        others += [own[0][0] for own in rivals if not directed]
        if root != "equity" or mask & ~wording.free & ~wording.mask("opening"):
            note = f"{listed(others[:3], 'and')} is left out" * bool(others)
            if rank[1] < 2 or not any(_wholes(scene, ledger, mask, senses.get(mask, set()), root, nodes)):
                yield _account(scene, ledger, nodes, mask, note)
    for (mask, meant), root in product(senses.items(), ("expenses", "income", "assets", "liabilities")):
        found = [pair for key, pairs in groups.items() if key[:2] == (root, mask) for pair in pairs]
        direct = [node for node, own in found if own.cover == 1]
        if mask & ~trips & ~wording.mask(*REPORTS) and not any(node.count(":") < 2 for node in direct):
            yield from _wholes(scene, ledger, mask, meant, root, direct)
        cards = [own for own in ledger.under([ledger.roots[root]]) if own.lower().endswith("card")]
        if root == "liabilities" and "credit card" in meant and not direct and cards:
            yield _account(scene, ledger, cards, mask, "")


def _wholes(
    scene: Scene, ledger: Ledger, mask: int, meant: set[str], root: str, direct: Sequence[str]
) -> Iterator[Filter]:
    """ "Food" is groceries and restaurants, where the ledger has no account for it, or only "Pets:Food"."""
    found = []
    for doubtful in (False, True):
        parts = {part.rstrip("?") for sense in meant for part in meanings().parts[sense] if doubtful or part[-1] != "?"}
        parts |= {part for sense in parts for part in meanings().parts.get(sense, ()) if part[-1] != "?"}
        nodes = [own for own in ledger.nodes if parts and ledger.root_of(own) == root and _senses(own, True) & parts]
        nodes = [node for node in nodes if not set(lineage(node)[:-1]) & {*nodes, *direct}]
        inside = nodes and any(set(lineage(node)) & set(direct) for node in ledger.nodes if _senses(node) & parts)
        if nodes and nodes not in found and not inside:
            found.append(nodes)
    return (_account(scene, ledger, nodes, mask, "") for nodes in found)


def _senses(node: str, whole: bool = False) -> frozenset[str]:
    """What an account's own name means, under its parents."""
    parents, _, leaf = node.rpartition(":")
    words = words_of(leaf)[0]
    own = frozenset(s for a, b, senses in meanings().find(words) for s in senses if not whole or b - a == len(words))
    around = meanings().within(parents.replace(":", " , "))
    return frozenset(sense for sense in own if around.intersection(meanings().settings[sense])) or own


def _account(scene: Scene, ledger: Ledger, nodes: Sequence[str], mask: int, note: str) -> Filter:
    wording, root = scene.wording, ledger.root_of(nodes[0])
    slot = "flow" if root in FLOWS else "source" if wording.before(mask) in members("source") else "stock"
    between = span(first(mask), mask.bit_length()) & ~mask
    parting = -1 if wording.mask("percent", "share") else wording.mask("and", "or", "versus", "not", "minus")
    parted = between & parting  # "what share of food was restaurants" names a whole and its part
    traits = ("names root" if ":" not in nodes[0] else f"names {slot}", *traits_of(scene, mask))
    return Filter(Condition("account", "=", tuple(nodes)), mask, traits, 1.0, slot, joined=not parted, note=note)
