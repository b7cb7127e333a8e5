"""The filters that name cells: a whole value, a part of a text, an account."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from situate.figures.language.dates import MONTHS
from situate.figures.language.reading import Term, bits, first, span, union
from situate.figures.language.words import fold, meanings, singular
from situate.figures.plan.names import Match, words_of
from situate.figures.plan.scene import Filter, Scene, names_in
from situate.figures.program import Condition, listed
from situate.figures.relation import Column
from situate.figures.sources.layout import says_total
from situate.figures.sources.ledger import Ledger, lineage

FLOWS = ("expenses", "income")
SOURCES = ("from", "with", "using", "via", "by")  # "from savings"
MOST_VALUES = 20  # that a condition lists


def table_values(scene: Scene) -> Iterator[Filter]:
    relation, reading = scene.relation, scene.reading
    plain = union(cue.mask for cue in reading.cues)
    # "The IT department" and "in the US" name values with words of grammar.
    short = [
        Term(w, 1 << at)
        for at, w in enumerate(reading.words)
        if w in ("it", "us") and reading.before(1 << at, ()) in ("the", "in", "for", "of")
    ]
    signed = any(
        own.money and (own.sizes < 0).mean() > 0.25 for own in relation.columns.values()
    )  # the sign says "spent"
    for column in relation.columns.values():
        if column.kind == "number" or (column.dates and (relation.kind != "list" or column.grain == "year")):
            continue
        found = names_in(relation, column.name).find(reading, [*(reading.terms if signed else scene.terms), *short])
        groups = _by_mask(own for own in found if own.way != "meaning" or own.cover == 1 or own.mask & ~plain)
        senses = {name: meanings().within(name) & {"_yes", "_no"} for name in column.names[:5]}
        if (
            len(senses) < 5
            and all(senses.values())
            and (yes := tuple(name for name in senses if "_yes" in senses[name]))
        ):
            flags = (
                own.mask for own in scene.columns if own.name == column.name and not own.traits[1].startswith("by")
            )
            yield from (Filter(Condition(column.name, "=", yes), mask, ("whole word", "flag")) for mask in flags)
            continue
        naming = len(column.names) >= 0.9 * relation.size and not relation.dated  # each value names one row
        totals = {column[row] for row in relation.summaries.nonzero()[0].tolist()} if relation.kind == "records" else ()
        for mask, matches in groups.items():
            if all(own.name in totals and says_total(own.name) for own in matches):
                continue  # the sum is computed
            whole = [own for own in matches if own.cover == 1]
            holders = list(dict.fromkeys(o.name for m, each in groups.items() if m & mask == mask for o in each))
            weak = not mask & ~plain
            if relation.kind == "records" and len(holders) > len(whole):  # "amazon" is not "AMAZON.COM 12" alone
                whole = [own for own in whole if len(words_of(own.name)[0]) <= mask.bit_length() - first(mask)]
            if relation.kind == "matrix":
                outdone = any(
                    own.cover == 1 and own.way == "word" and not mask & ~its
                    for its in groups
                    for own in groups[its]
                    if its & ~reading.free
                )
                for match in sorted(whole if outdone else matches, key=lambda own: -own.cover)[:3]:
                    rivals = sum(own.cover >= match.cover for own in matches) - 1
                    yield _equal(scene, column, [match], f"rivals {min(rivals, 2)}", f"holders {min(len(holders), 3)}")
            elif whole:
                yield _equal(scene, column, [own for own in whole if own.way == whole[0].way])
            elif len(holders) == 1 and not (weak and matches[0].cover < 0.5):
                yield _equal(scene, column, matches)
            loose = len(holders) > max(len(whole), 1) and not (
                whole and relation.kind == "records" and len(column.names) < 50
            )
            if (
                loose
                and relation.kind != "matrix"
                and (not weak or relation.kind == "records")
                and column.kind != "key"
            ):
                yield from _containing(
                    scene, column, mask, holders, "has key" if naming else "has too" if whole else "has"
                )


def _by_mask(matches: Iterable[Match]) -> dict[int, list[Match]]:
    groups: dict[int, list[Match]] = defaultdict(list)
    for match in matches:
        groups[match.mask].append(match)
    return groups


def _traits(scene: Scene, mask: int) -> tuple[str, ...]:
    reading = scene.reading
    cued = "free" if not mask & ~reading.free else "cue" if not mask & ~union(c.mask for c in reading.cues) else ""
    gap = span(first(mask), mask.bit_length()) & ~mask & ~reading.grammar
    digits = all(reading.words[place][-1].isdigit() for place in bits(mask))
    return tuple(
        filter(
            None, (cued and f"{cued} words", "gap" * bool(gap), "digits" * digits, "in head" * bool(mask & scene.head))
        )
    )


def _equal(scene: Scene, column: Column, matches: Sequence[Match], *traits: str) -> Filter:
    best = max(matches, key=lambda own: own.cover)
    fit = "whole" if best.cover == 1 else "most" if best.cover > 0.6 else "half" if best.cover > 0.4 else "little"
    names = tuple(dict.fromkeys(own.name for own in matches))
    own = (f"{fit} {best.way}", *[f"part opens {best.opens}"] * (best.cover < 1), *traits, *_traits(scene, best.mask))
    return Filter(Condition(column.name, "=", names), best.mask, own, 0.5 + best.cover / 2)


def _containing(scene: Scene, column: Column, mask: int, holders: Sequence[str], trait: str) -> Iterator[Filter]:
    """The words as the cells write them: "uber eats" is "UBER *EATS"."""
    words = [scene.reading.words[place] for place in bits(mask)]
    stems = (
        re.escape(word) if not word.isalpha() else re.escape(word[: max(4, len(singular(word)) - 1)]) + r"[^\W\d_]{0,3}"
        for word in words
    )
    pattern = re.compile(r"(?<![^\W\d_])" + r"[\W_]*(?:\w{1,3}\W+)?".join(stems) + r"(?![^\W\d_])")
    found = ((name, pattern.search(folded)) for name in holders if len(folded := fold(name)) == len(name))
    spellings = [name[slice(*match.span())].lower() for name, match in found if match]
    if len(spellings) == len(holders) and len(set(spellings)) <= MOST_VALUES:
        condition = Condition(
            column.name, "says" if isinstance(scene.relation, Ledger) else "has", tuple(dict.fromkeys(spellings))
        )
    elif len(holders) <= MOST_VALUES:
        condition = Condition(column.name, "=", tuple(holders))
    else:
        return
    long = sum(map(len, column.names[:50])) > 30 * len(column.names[:50])
    yield Filter(condition, mask, (trait, *["long texts"] * long, *_traits(scene, mask)), 0.8)


def ledger_values(scene: Scene, ledger: Ledger) -> list[Filter]:
    """A longer name wins over a part of it, and narrations are read only for words that name nothing else."""
    reading, found = scene.reading, [*_accounts(scene, ledger), *_units(scene, ledger)]
    cued = union(cue.mask for cue in reading.cues if cue.name != "generic") | union(m for _, m in reading.numbers)
    cued |= union(mask for word, mask in reading.pivot if word in MONTHS)
    for name, column in ledger.columns.items():
        if column.kind != "text" or name in ("account", "currency", "via", "narration"):
            continue
        terms = [term for term in scene.terms if term.key[0] != "~" or name != "payee"]
        for mask, matches in _by_mask(names_in(ledger, name).find(reading, terms)).items():
            whole = [own for own in matches if own.cover == 1]
            if mask & ~reading.free & ~cued or (
                whole and (name != "payee" or mask.bit_count() > 1) and mask & ~reading.grammar
            ):
                brand = [own for own in matches if own.opens] if name == "payee" else []
                parts = [
                    [own]
                    for own in matches[:4]
                    if name != "payee" or (own.cover >= 0.5 and not meanings().within(reading.text(mask)))
                ]
                for some in [whole or brand] if whole or brand else parts:
                    own = _equal(
                        scene, column, some, f"names {name if name in ('payee', 'tag', 'link') else 'metadata'}"
                    )
                    found += [own] * ("gap" not in own.traits or name == "tag")
    sure = [own.mask for own in found if own.worth == 1 and own.joined]
    found = [
        own
        for own in found
        if not any(not own.mask & ~mask and (own.worth < 1 or mask & ~own.mask & ~cued) for mask in sure)
    ]
    named, narration = union(own.mask for own in found if own.worth == 1), ledger.columns["narration"]
    groups = _by_mask(names_in(ledger, "narration").find(reading, [own for own in scene.terms if own.key[0] != "~"]))
    for mask, matches in groups.items():
        if mask & ~named & ~cued & ~reading.free:
            for own in _containing(scene, narration, mask, [own.name for own in matches], "names narration"):
                several = any(re.search(r",| and | und | y |&", own.name) for own in matches)
                note = f'"{reading.text(mask)}" was found only in narrations'
                found.append(replace(own, traits=(*own.traits, *["among other things"] * several), note=note))
    return found


def _units(scene: Scene, ledger: Ledger) -> Iterator[Filter]:
    """A currency is what to convert to, unless the question asks how much of it there was."""
    reading, titles = scene.reading, {title: unit for unit, title in ledger.titles.items()}
    plain = union(cue.mask for cue in reading.cues) | union(
        m for w, m in reading.pivot if w in ("market", "us", "stock")
    )
    for match in names_in(ledger, "currency").find(reading, scene.terms):
        unit = titles.get(match.name, match.name)
        if match.cover < 1 and (match.name == unit or match.way == "meaning" or not match.mask & ~plain):
            continue
        if (
            any(abs(first(mask) - first(match.mask)) == 1 for _, mask in reading.numbers)
            and unit == ledger.currency
            and match.way == "meaning"
            and reading.before(match.mask) != "in"
        ):
            continue  # "over $50"
        condition, money = Condition("currency", "=", (unit,)), len(unit) == 3 and unit not in ledger.held
        asked = reading.mask("only", "price") or reading.before(match.mask) == "many"
        if not money or (asked and (unit != ledger.currency or not reading.mask("price"))):
            yield Filter(condition, match.mask, ("names commodity",))
        if money and (not asked or (reading.before(match.mask) in ("to", "in", "/") and reading.mask("price"))):
            yield Filter(Condition("convert", "=", (unit,)), match.mask, ("converts",))


def _accounts(scene: Scene, ledger: Ledger) -> Iterator[Filter]:
    reading, leaves = scene.reading, defaultdict(list)
    tagged = any(
        not reading.text(own.mask).isdigit() for own in names_in(ledger, "tag").find(reading, scene.terms)
    )  # then "the holiday" is that tag, and no account
    words = ("trip", "holiday", "vacation") if tagged else ("trip",) * bool(ledger.columns["tag"].names)
    trips = union(mask for word, mask in reading.pivot if word in words or (word == "trips" and scene.asking == "many"))
    cued = reading.free & ~reading.mask("generic") | reading.mask("balance", "opening", "spend", "pay", "income")
    unnamed = union(mask for _, mask in reading.numbers) | trips
    for match in names_in(ledger, "account").find(reading, scene.terms):
        if match.mask & ~unnamed & (-1 if match.cover == 1 else ~cued) or (
            match.way == "word" and match.mask & trips and not tagged
        ):
            leaves[match.name].append(match)
    senses = {mask: {key[1:] for key, own in scene.terms if own == mask and key[0] == "~"} for _, mask in scene.terms}
    groups: dict[tuple[str, int, frozenset[str]], list[tuple[str, Match]]] = defaultdict(list)
    for node in ledger.nodes:
        for match in leaves.get(node.rpartition(":")[2], ()):
            meant = senses.get(match.mask, set()) & _senses(node)
            if (
                not meant
                and senses.get(match.mask)
                and (match.way == "meaning" or (match.mask.bit_count() > 1 and len(words_of(match.name)[0]) == 1))
            ):
                continue  # "petrol" is no "Bills:Gas"
            above = union(
                own.mask for parent in lineage(node)[:-1] for own in leaves.get(parent.rpartition(":")[2], ())
            )
            for mask in {match.mask, match.mask | above}:
                groups[
                    ledger.root_of(node), mask, frozenset(meant if len(senses.get(match.mask, ())) > 1 else ())
                ].append((node, match))
    directed = reading.mask("spend", "pay", "buy", "income", "get")
    for (root, mask, _), found in groups.items():
        rank = min((-own.cover, node.count(":")) for node, own in found)
        nodes = list(dict.fromkeys(node for node, own in found if (-own.cover, node.count(":")) == rank))
        others = [node for node, own in found if own.cover == 1 and not set(lineage(node)) & set(nodes)]
        others += [
            own[0][0]
            for (kind, its, _), own in groups.items()
            if its == mask and {kind, root} == set(FLOWS) and not directed
        ]
        if root != "equity" or mask & ~reading.free & ~reading.mask("opening"):
            note = f"{listed(others[:3], 'and')} is left out" * bool(others)
            if rank[1] < 2 or not any(_wholes(scene, ledger, mask, senses.get(mask, set()), root, nodes)):
                yield _account(scene, ledger, nodes, mask, note)
    for mask, meant in senses.items():
        for root in ("expenses", "income", "assets", "liabilities") if mask & ~trips else ():
            direct = [
                node
                for (kind, own, _), found in groups.items()
                for node, m in found
                if (kind, own) == (root, mask) and m.cover == 1
            ]
            if not any(node.count(":") < 2 for node in direct):
                yield from _wholes(scene, ledger, mask, meant, root, direct)
        debts = ledger.under([ledger.roots["liabilities"]]) if "credit card" in meant else []
        if not any(
            _senses(node) & {"credit card", *meanings().parts["credit card"]} for own in debts for node in lineage(own)
        ):
            cards = [own for own in debts if "card" in own.lower()] or [
                own for own in debts if not any(map(_senses, lineage(own)[1:]))
            ]
            yield from (_account(scene, ledger, [own], mask, f"{own} was taken for the card") for own in cards)


def _wholes(
    scene: Scene, ledger: Ledger, mask: int, meant: set[str], root: str, direct: Sequence[str]
) -> Iterator[Filter]:
    """ "Food" is groceries and restaurants, where the ledger has no account for it, or only "Pets:Food"."""
    found = []
    for doubtful in (False, True):
        parts = {part.rstrip("?") for sense in meant for part in meanings().parts[sense] if doubtful or part[-1] != "?"}
        parts |= {part for sense in parts for part in meanings().parts.get(sense, ()) if part[-1] != "?"}
        nodes = [
            node
            for node in ledger.nodes
            if parts and ledger.root_of(node) == root and _senses(node, whole=True) & parts
        ]
        nodes = [node for node in nodes if not set(lineage(node)[:-1]) & {*nodes, *direct}]
        inside = (
            any(set(lineage(node)) & set(direct) for node in ledger.nodes if _senses(node) & parts) if parts else True
        )
        if nodes and nodes not in found and not inside:
            found.append(nodes)
    return (_account(scene, ledger, nodes, mask, "") for nodes in found)


def _senses(node: str, whole: bool = False) -> frozenset[str]:
    """What an account's own name means, under its parents."""
    parents, _, leaf = node.rpartition(":")
    words = words_of(leaf)[0]
    own = frozenset(
        s for start, end, senses in meanings().find(words) for s in senses if not whole or end - start == len(words)
    )
    around = meanings().within(parents.replace(":", " , "))
    return frozenset(sense for sense in own if around.intersection(meanings().settings[sense])) or own


def _account(scene: Scene, ledger: Ledger, nodes: Sequence[str], mask: int, note: str) -> Filter:
    reading, root = scene.reading, ledger.root_of(nodes[0])
    slot = "flow" if root in FLOWS else "source" if reading.before(mask) in SOURCES else "stock"
    parted = (
        span(first(mask), mask.bit_length()) & ~mask & reading.mask("and", "or", "versus", "not", "percent", "minus")
    )
    traits = ("names root" if ":" not in nodes[0] else f"names {slot}", *_traits(scene, mask))
    return Filter(Condition("account", "=", tuple(nodes)), mask, traits, 1.0, slot, joined=not parted, note=note)
