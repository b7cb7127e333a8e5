"""List the programs that fit a question's mentions, each with the features that it is ranked by."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import ceil

import numpy as np

from situate.figures.language.wording import union
from situate.figures.plan.books import Books
from situate.figures.plan.comparisons import Comparisons
from situate.figures.plan.drafts import Draft, Filter, Selection
from situate.figures.plan.operations import Operations
from situate.figures.plan.ranker import filter_features, form_features, word_features
from situate.figures.plan.scene import OPERATIONS, Scene
from situate.figures.plan.selected import Selected
from situate.figures.plan.selections import filters, selections
from situate.figures.plan.sheets import Sheets
from situate.figures.plan.vetting import Vetting
from situate.figures.program import Condition, Program
from situate.figures.sources.layout import DERIVED, says_total
from situate.figures.sources.ledger import Ledger

MOST_UNKNOWN = 4  # words, in a short list or a statement


@dataclass(frozen=True)
class Candidate:
    chosen: Selected
    program: Program
    form: str
    features: tuple[str, ...]
    notes: tuple[str, ...]
    fit: tuple[int, float]  # how many words it leaves out, and how much of its rows' names the question does
    named: int  # the words that name its rows or columns
    doubt: str  # why it is put to the asker, whatever its chance


class Listing:
    """The candidates for one scene. `left` has the words that stopped the program which came nearest."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.wording, self.relation = scene, scene.wording, scene.relation
        self.filters, self.fault = filters(scene)
        self.left = scene.everything
        self.nearest: Selection = ()
        self._vetting = Vetting(scene, self.filters)
        self._subjects = cache(self._subjects_of)
        found = list({(own.program, own.features): own for own in self._listed()}.values())
        self.candidates = [replace(own, features=(*own.features, *_standing(own, found))) for own in found]

    def _subjects_of(self, selection: Selection) -> list[Draft]:
        scene, relation = self.scene, self.relation
        source = Books(scene, relation, selection) if isinstance(relation, Ledger) else Sheets(scene, selection)
        return list(dict.fromkeys(source.drafts()))

    def _listed(self) -> Iterator[Candidate]:
        scene, wording = self.scene, self.wording
        # No program could explain any other word, so a selection that leaves too many of them is not tried.
        usable = wording.free | wording.cued | union(own.mask for own in scene.columns)
        usable |= scene.topic | scene.incidental | wording.said("end", "close")
        usable |= union(mask for word, mask in wording.pivot if word[0].isdigit())
        for chosen in selections(scene, self.filters):
            left = scene.everything & ~usable & ~union(own.mask for own in chosen)
            if left.bit_count() > (2 if scene.strict else MOST_UNKNOWN):
                self._note(left, chosen)
                continue
            drafted = False
            for selection in self._completed(chosen):
                operations = Operations(scene, selection)
                drafts = list(Comparisons(scene, selection, self._subjects).drafts())
                for subject in self._subjects(selection) if all(own.joined for own in selection) else ():
                    drafts += operations.over(subject)
                drafted |= bool(drafts)
                drafts = self._of_matrix(operations, drafts) if self.relation.kind == "matrix" else drafts
                yield from filter(None, (self._candidate(operations, own) for own in drafts))
            if not drafted:
                self._note(left | wording.mask(*OPERATIONS) & ~wording.free & ~union(f.mask for f in chosen), chosen)

    def _of_matrix(self, chosen: Selected, drafts: Sequence[Draft]) -> list[Draft]:
        """A total cannot leave a part out, and a label that stands twice is not averaged. Open labels are a trait."""
        rows, dated = chosen.rows, self.relation.dated
        tests = {(own.column, own.test) for own in chosen.query.where}
        partial = any((column, "=") in tests for column, test in tests if test == "!=")
        if partial or (self._vetting.years and not len(rows)):
            return []
        labels = [own for own in self.relation.columns.values() if own.kind != "number"]
        varied = [own for own in labels if len(set(own.codes[rows].tolist())) > 1]
        twice = dated and dated in varied and len({(labels[0][row], dated[row]) for row in rows}) < len(rows)
        open_ = (own for own in varied if own.name not in dict(tests))
        spans = tuple(f"spans_{own.name if own.name in ('column', 'section') else own.kind}" for own in open_)
        return [replace(own, traits=own.traits + spans) for own in drafts if not (twice and own.form == "average")]

    def _note(self, left: int, selection: Selection) -> None:
        if (left.bit_count(), -len(selection)) < (self.left.bit_count(), -len(self.nearest)):
            self.left, self.nearest = left, selection

    def _completed(self, selection: Selection) -> list[Selection]:
        """In a statement, a label that the question leaves out may be assumed, if it has few values."""
        relation, found = self.relation, [selection]
        if relation.kind != "matrix":
            return found
        for column in reversed([own for own in relation.columns.values() if own.kind != "number"]):
            for chosen in [own for own in found if all(f.condition.column != column.name for f in own)][:6]:
                mask = np.all([relation.mask(own.condition) for own in chosen] or [np.ones(relation.size, bool)], 0)
                values = list(dict.fromkeys(column.values[code] for code in column.codes[mask]))
                totals = list(filter(says_total, values))
                if column.dates or len(values) < 2:
                    continue
                role = column.name if column.name in ("column", "section") else "row"
                rivals = sum(not DERIVED.search(own) for own in values)
                for place, value in enumerate(totals[-2:] if role == "row" or len(values) > 4 else values):
                    if role == "column" and value and value not in totals and rivals > 1:
                        continue  # imports are no likelier than exports
                    traits = (
                        f"assumes {role} {min(place, 2)} of {min(len(values), 3)}",
                        f"assumes {role} total {value in totals} {len(totals)}",
                        f"assumes {role} blank {not value} percent {'%' in value}",
                    )
                    note = f'the question names no {role}: "{value}" was taken' * (bool(value) and value not in totals)
                    assumed = Filter(Condition(column.name, "=", (value,)), 0, traits, note=note)
                    kept = mask & relation.mask(assumed.condition)
                    if all((kept & relation.mask(side.condition)).any() for own in chosen for side in own.sides):
                        found.append((*chosen, assumed))
        return found[:14]

    def _candidate(self, chosen: Selected, draft: Draft) -> Candidate | None:
        scene, genre, selection, taken = self.scene, self.relation.genre, chosen.selection, chosen.taken
        account, gives = self._vetting.account(chosen, draft), self._vetting.gives(draft)
        unknown, bare = account.unknown, not taken and not draft.mask and bool(self.relation.table)
        if account.dropped or unknown.bit_count() > MOST_UNKNOWN or self._vetting.is_astray(draft, gives):
            self._note(account.dropped or account.left, selection)
            return None
        notes = [own.note for own in selection if own.note]
        notes += [f'nothing in the table accounts for "{self.wording.text(unknown)}"'] * bool(unknown)
        features = [
            *form_features(scene, draft, chosen.cues, gives, len(chosen.rows)),
            *word_features(scene, self.filters, draft, taken, account),
            *filter_features(scene, selection, draft.form),
            *[f"names nothing | {draft.form} | {genre}"] * bare,
        ]
        named = union(own.mask for own in selection if own.condition.test != "in") | draft.mask
        if genre == "matrix":  # what is learnt from lists misleads on statements
            features = [f"{name.removesuffix(' | matrix')} | matrix" for name in features]
        parts = [part for own in selection for part in own.sides or [own]]
        fit = unknown.bit_count(), sum(2 - 2 * part.worth for part in parts)
        doubt = "; ".join([own.doubt for own in parts if own.doubt] + ["that verb is not known"] * bool(account.verb))
        return Candidate(chosen, draft.program, draft.form, tuple(features), tuple(notes), fit, named, doubt)


def _standing(candidate: Candidate, rivals: Sequence[Candidate]) -> list[str]:
    """How it fits the words beside the others. In a report, a word that no program explains is less of a fault."""
    genre, (left, unsaid), named = candidate.chosen.relation.genre, candidate.fit, candidate.named.bit_count()
    fewest, most = min(own.fit[0] for own in rivals), max(own.named.bit_count() for own in rivals)
    closest = min(own.fit[1] for own in rivals if own.fit[0] == left and own.named.bit_count() >= named)
    return [
        *[f"leaves {min(left - fewest, 2)} more than {min(fewest, 2)} | {genre}"] * (genre == "matrix"),
        f"names {min(most - named, 3)} fewer | {genre}",
        f"unsaid {min(round(unsaid * 4), 5)} behind {min(ceil((unsaid - closest) * 8), 3)} | {genre}",
    ]


def nearest_rows(listing: Listing) -> Sequence[int]:
    relation = listing.relation
    chosen = [own for own in listing.nearest or listing.filters[:1] if own.condition.column != "convert"]
    votes = np.sum([relation.mask(own.condition) for own in chosen] or [np.zeros(relation.size, int)], 0)
    return np.flatnonzero(votes == votes.max())[:40].tolist() if votes.any() or relation.table else []
