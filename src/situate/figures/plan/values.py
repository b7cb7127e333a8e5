"""The filters that name cells: a whole value, or a part of a text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from situate.figures.language.wording import bits, first, union
from situate.figures.language.words import fold, meanings, singular, split
from situate.figures.plan.drafts import Filter
from situate.figures.plan.names import Match, words_of
from situate.figures.plan.scene import OPERATIONS, Scene, names_in
from situate.figures.program import Condition
from situate.figures.relation import Column
from situate.figures.sources.layout import says_total
from situate.text.spelling import is_word

MOST_VALUES = 20  # that a condition lists


def cell_values(scene: Scene, columns: Iterable[Column]) -> Iterator[Filter]:
    """A word that a cell, a heading or the title has is never taken for a synonym."""
    relation, wording = scene.relation, scene.wording
    columns = [own for own in columns if own.kind != "number"]
    columns = [own for own in columns if not own.dates or (relation.kind == "list" and own.grain != "year")]
    terms = wording.terms if relation.flow else scene.terms  # in a statement, the sign says "spent"
    found = {own: list(names_in(relation, own.name).find(wording, terms)) for own in columns}
    found = {column: [own for own in matches if _can_pick(scene, column, own)] for column, matches in found.items()}
    exact = [own for matches in found.values() for own in matches if own.way == "word"]
    literal = union(own.mask for own in exact if own.cover == 1 or scene.strict)
    if scene.strict:
        literal |= scene.topic & ~scene.meant("unpaid") | union(o.mask for o in scene.columns if "word" in o.traits[0])
    for column, matches in found.items():
        if flags := list(_flags(scene, column)):
            yield from flags
            continue
        groups = by_mask(own for own in matches if own.way == "word" or own.mask & ~literal)
        for mask, group in groups.items():
            holders = list(dict.fromkeys(own.name for its in groups if its & mask == mask for own in groups[its]))
            if relation.kind == "matrix":
                yield from _labels(scene, column, groups, mask)
            else:
                yield from (replace(own, doubt=_doubt(scene, group)) for own in _cells(scene, column, group, holders))


def _can_pick(scene: Scene, column: Column, match: Match) -> bool:
    """A word that asks for something, or a short number, picks no row by being a part of a cell, or like one."""
    wording = scene.wording
    if match.way == "meaning" and match.cover < 1 and not match.mask & ~wording.cued:
        return False
    if column.name == "payee" and not scene.relation.table:  # in a ledger, a thing is an account and no payee
        thing = match.way == "meaning" or (not match.opens and meanings().within(wording.text(match.mask)))
        verb = match.mask in (own.mask for own in wording.cues if own.name not in OPERATIONS)
        if thing or (verb and not match.mask & (wording.objects | wording.proper)):
            return False
    if not scene.strict or fold(match.name) == wording.text(match.mask):
        return True
    if not match.mask & ~wording.mask(*OPERATIONS) or re.fullmatch(r"\d\d?|.", wording.text(match.mask)):
        return False
    things = (wording.mask("generic") | wording.objects) * bool(scene.relation.table)
    idle = wording.free & ~things | wording.mask("spend", "pay", "buy", "balance")
    return bool(match.mask & ~(idle & ~wording.proper)) or (match.cover == 1 and match.way != "stem")


def _doubt(scene: Scene, matches: Sequence[Match]) -> str:
    """A translation picks rows, and so does a word for a state or a currency. A synonym is put to the asker."""
    wording, mask = scene.wording, matches[0].mask
    cued = union(cue.mask for cue in wording.cues if cue.name != "generic")
    if any(own.way != "meaning" for own in matches) or not mask & ~(cued | scene.meant("unpaid") | scene.currencies):
        return ""
    words = split(f"{wording.text(mask)} {matches[0].name}")
    synonym = all(is_word(word, [wording.language]) for word in words if meanings().within(word))
    return f'no cell says "{wording.text(mask)}"' * synonym


def _flags(scene: Scene, column: Column) -> Iterator[Filter]:
    """A column of yes and no is named by its heading."""
    senses = {name: meanings().within(name) & {"_yes", "_no"} for name in column.names[:5]}
    if len(senses) < 5 and all(senses.values()) and (yes := tuple(own for own in senses if "_yes" in senses[own])):
        for own in scene.columns:
            if own.name == column.name and not own.traits[1].startswith("by"):
                yield Filter(Condition(column.name, "=", yes), own.mask, ("whole word", "flag"))
        if "paid" in column.meanings and (owing := scene.meant("unpaid")):
            yield Filter(Condition(column.name, "!=", yes), owing, ("whole word", "flag"))


def _labels(scene: Scene, column: Column, groups: dict[int, list[Match]], mask: int) -> Iterator[Filter]:
    wording, matches = scene.wording, groups[mask]
    changes = not mask & ~wording.mask("change", "rise", "fall", "percent") and len(wording.numbers) > 1
    if changes and column.name == "column":
        return  # the change between the years that are named is computed
    wider = (own for its in groups for own in groups[its] if its & ~wording.free and not mask & ~its)
    outdone = any(own.cover == 1 and own.way == "word" for own in wider)
    for match in sorted((own for own in matches if own.cover == 1 or not outdone), key=lambda own: -own.cover)[:3]:
        yield equal(scene, column, [match])


def _cells(scene: Scene, column: Column, matches: Sequence[Match], holders: Sequence[str]) -> Iterator[Filter]:
    relation, mask = scene.relation, matches[0].mask
    whole, weak = [own for own in matches if own.cover == 1], not mask & ~scene.wording.cued
    if scene.strict and relation.summaries.any() and all(says_total(own.name) for own in matches):
        return  # the sum is computed
    if scene.strict and len(holders) > len(whole):  # a name with a reference after it is one of its holders
        whole = [own for own in whole if len(words_of(own.name)[0]) <= mask.bit_length() - first(mask)]
    if whole:
        yield equal(scene, column, [own for own in whole if own.way == whole[0].way])
    elif len(holders) == 1 and (scene.strict or not weak or matches[0].cover >= 0.5):
        yield equal(scene, column, matches)
    few = whole and scene.strict and len(column.names) < 50 and column.name != relation.party
    if len(holders) > max(len(whole), 1) and not few and (scene.strict or not weak) and column.kind != "key":
        yield from containing(scene, column, mask, holders, "has too" if whole else "has")


def by_mask(matches: Iterable[Match]) -> dict[int, list[Match]]:
    groups: dict[int, list[Match]] = defaultdict(list)
    for match in matches:
        groups[match.mask].append(match)
    return groups


def traits_of(scene: Scene, mask: int) -> tuple[str, ...]:
    wording = scene.wording
    marks = {
        "free words": not mask & ~wording.free,
        "cue words": mask & ~wording.free and not mask & ~wording.cued,
        "gap": wording.gap(mask),
        "digits": all(wording.words[place][-1].isdigit() for place in bits(mask)),
        "in head": mask & scene.head,
    }
    return tuple(filter(marks.get, marks))


def equal(scene: Scene, column: Column, matches: Sequence[Match]) -> Filter:
    best = max(matches, key=lambda own: own.cover)
    fit = "whole" if best.cover == 1 else "most" if best.cover > 0.6 else "half" if best.cover > 0.4 else "little"
    names = tuple(dict.fromkeys(own.name for own in matches))
    own = (f"{fit} {best.way}", *[f"part opens {best.opens}"] * (best.cover < 1), *traits_of(scene, best.mask))
    return Filter(Condition(column.name, "=", names), best.mask, own, 0.5 + best.cover / 2)


def _are_listed(scene: Scene, column: Column) -> bool:
    """The few values of a column of kinds are named one by one, so that the answer shows which were taken."""
    relation, few = scene.relation, len(column.names) <= min(MOST_VALUES, scene.relation.size / 3)
    return few and relation.kind == "records" and not relation.flow if relation.table else column.name != "narration"


def containing(scene: Scene, column: Column, mask: int, holders: Sequence[str], trait: str) -> Iterator[Filter]:
    """The words as the cells write them: "uber eats" is "UBER *EATS"."""
    words = [scene.wording.words[place] for place in bits(mask)]
    stems = (
        re.escape(word) if not word.isalpha() else re.escape(word[: max(4, len(singular(word)) - 1)]) + r"[^\W\d_]{0,3}"
        for word in words
    )
    pattern = re.compile(r"(?<![^\W\d_])" + r"[\W_]*(?:\w{1,3}\W+)?".join(stems) + r"(?![^\W\d_])")
    found = ((name, pattern.search(folded)) for name in holders if len(folded := fold(name)) == len(name))
    spellings = [name[slice(*match.span())].lower() for name, match in found if match]
    listed = len(holders) <= MOST_VALUES and _are_listed(scene, column)
    if len(spellings) == len(holders) and len(set(spellings)) <= MOST_VALUES and not listed:
        condition = Condition(column.name, "has" if scene.relation.table else "says", tuple(dict.fromkeys(spellings)))
    elif len(holders) <= MOST_VALUES:
        condition = Condition(column.name, "=", tuple(holders))
    else:
        return
    long = sum(map(len, column.names[:50])) > 30 * len(column.names[:50])
    yield Filter(condition, mask, (trait, *["long texts"] * long, *traits_of(scene, mask)), 0.8)
