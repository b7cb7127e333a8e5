"""Put a question to the tables in scope, and keep the reader from giving their figures."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import PurePath

from situate.answer.asking import Asking
from situate.answer.quoting import led_by
from situate.figures.assumptions import as_chosen, vouched
from situate.figures.engine import FIGURES, Figures, run_tables
from situate.figures.language.wording import Wording
from situate.figures.outcome import Outcome
from situate.figures.plan.follow_up import spelt_out
from situate.figures.plan.planner import Plan
from situate.figures.present import present
from situate.figures.program import Call, ProgramError, files_of, parse, to_text
from situate.figures.refusal import Refusal
from situate.figures.relation import Relation
from situate.figures.sources.documents import is_sheet, relations
from situate.figures.sources.outline import outline
from situate.figures.sources.sheet import StoredTable
from situate.index import bookmarks
from situate.index.snapshot import Stored
from situate.records import Answer, Claim, Document, Entry, Hit, Passage
from situate.search.ranking import Ranking
from situate.search.scoring import best
from situate.text.plain import plain, row
from situate.text.struck import standing

BEST, ALL = 3, 12  # documents: of more sheets than ALL, and of other documents, the best by their terms are tried
ARITHMETIC = ("change", "rise", "fall", "difference", "percent", "share", "ratio", "average", "median", "sum", "minus")
LOOKUPS = ("cell", "lookup")
LISTS = ("sheet", "beancount")
SURE = 0.7  # the chance at which a cell of a report is given without a look at its text
SECONDED = 0.2  # the chance at which it is given if the reader chose the same
SENTENCE = 20  # words, in a cell
_HEADER = re.compile(r"^(\|.*)\n\| ---", re.MULTILINE)


class TableQuestion:
    """`answer` is a figure, or a sheet's refusal. Without one, the text is asked."""

    def __init__(self, figures: Figures, ranking: Ranking, asking: Asking) -> None:
        self._figures, self._ranking, self._asking = figures, ranking, asking
        self._today, self._wording = asking.today or date.today(), Wording(ranking.question)
        self._only_sheets = all(is_sheet(own.entry) for own in ranking.shelf.documents)
        self._plan: Plan | None = None
        self._of_words = False  # the question compares things in words, even if they stand in a table
        self.answer: Answer | None = None
        self.question, self.computes = ranking.question, _computes(self._wording) and not self._wording.mask("why")
        if asking.program:
            self.answer = self.run(asking.program)
        elif not asking.choices and self._stored and (tables := list(filter(self._holds_data, self._tables()))):
            try:
                self.question = spelt_out(ranking.question, asking.history, tables, self._today)
            except Refusal as refusal:
                self.answer, self.computes = refusal.answer() if self._only_sheets else None, False
                return
            self._plan = self._planned(tables)
            self._wording, self.computes = self._plan.wording, _computes(self._plan.wording) and not self._plan.asks_why
            prose = any(not is_sheet(own.entry) for own in self._stored) or any(own.has_prose for own in tables)
            self._of_words = prose and self._plan.compares_things
            self.computes &= not self._of_words
            self.answer = None if self._of_words else self._decided(self._plan)

    @property
    def hits(self) -> Sequence[Hit]:
        return self.answer.hits if self.answer else ()

    def run(self, program: str) -> Answer:
        answer = run_tables(program, list(map(self._document, self._stored)), self._tables, self._today)
        return replace(answer, program=to_text(parse(answer.program), files_of(program))) if answer.program else answer

    def outline(self) -> str:
        documents = dict(map(self._document, self._stored[:1]))
        lists = [own for own in self._tables() if own.layouts[0].table.doc in documents]
        return "".join(outline(document, lists) for document in documents.values())

    def unless_guessed(self, text: Answer, entries: Sequence[Entry]) -> Answer:
        """A figure that is to come from a table's rows or a ledger's entries is a program's to give, or nobody's."""
        if text.status != "answered" or not text.hits or self._asking.choices or self._of_words:
            return text
        hit, said = text.hits[0], text.answer or ""
        short, marked = text.kind == "text" and bool(re.search(r"\d", said)), _marked(hit)
        kind = next(("sheet" if is_sheet(entry) else entry.type for entry in entries if entry.doc == hit.doc), "")
        quoted = "\n".join(marked.values())
        tabled = said in _rows(hit.text) if short else any(2 * len(_rows(own)) > len(own) for own in (hit.text, quoted))
        if not tabled and kind != "beancount":
            doubted = Answer("unclear", "quote", hits=text.hits, reason="the figure may follow from these sentences")
            return doubted if short and self._is_worked() else text
        wanted = self.computes or self._wording.mask(*FIGURES if kind in LISTS else ["total"])
        if not wanted and not short:
            return text
        outcome = self._plan.settled(self._asking.threshold) if self._plan else None
        if outcome and self._is_whole(outcome) and present(outcome).answer:
            return self._present(outcome)
        if self._plan and not wanted and self._is_whole(seconded := self._plan.settled(SECONDED)):
            answer = present(seconded)
            if answer.details and said in answer.details.get("figure", ""):
                return self._present(seconded, SECONDED)
        if not wanted and marked:  # the rows are evidence still, though no cell of theirs is vouched for
            passage = Passage(hit.start, hit.end, hit.text, header=hit.header)
            lines = (row(own, at, passage) if own.startswith("|") else plain(own) for at, own in marked.items())
            claims = tuple(Claim(own, (0,)) for own in lines)
            return led_by("", replace(text, kind="quote", hits=(hit,), claims=claims))
        if kind not in LISTS:
            return Answer("unclear", "quote", hits=text.hits, reason="the figure may follow from these rows")
        reason = outcome and present(outcome).reason
        return Answer("unclear", "computed", hits=text.hits, reason=reason or "name the rows in their own words")

    def _is_worked(self) -> bool:
        """Whether it takes the figures of two rows or years, so that no one figure of a sentence is the answer."""
        if not self.computes or not self._plan:
            return False
        years = [number for number, _ in self._wording.numbers if 1900 < number < 2100]
        return len(years) > 1 or any(isinstance(own.program, Call) and not own.fit[0] for own in self._plan.candidates)

    def _planned(self, tables: Sequence[Relation]) -> Plan:
        scope = [own.entry.doc for own in self._ranking.shelf.documents]
        plan = Plan(self.question, tables, self._today, scope)
        if self.question != self._ranking.question:  # no word that it has taken over may be left out
            plan.candidates = [own for own in plan.candidates if not own.fit[0]]
        return plan

    def _present(self, outcome: Outcome, threshold: float | None = None) -> Answer:
        def again(reading: StoredTable) -> Answer:
            tables = [own.relation for own in self._plan.listings] if self._plan else []
            plan = self._planned([reading if own is outcome.relation else own for own in tables])
            return present(plan.settled(threshold or self._asking.threshold))

        return vouched(outcome.relation, present(outcome), again)

    def _in_sheet(self, table: Relation) -> bool:
        assert isinstance(table, StoredTable)
        doc = table.layouts[0].table.doc
        return any(own.entry.doc == doc and is_sheet(own.entry) for own in self._stored)

    def _holds_data(self, table: StoredTable) -> bool:
        """A text's table of sentences, with no figures, is there for its layout."""
        cells = [cell for row in table.layouts[0].table.rows[:50] for cell in row.cells]
        figures = any(own.kind == "number" for own in table.columns.values())
        return figures or self._in_sheet(table) or not any(map(_is_sentence, cells))

    def _is_whole(self, outcome: Outcome) -> bool:
        """In a text, a cell whose labels say more than the question does may be a subgroup's."""
        return not (outcome.partial and outcome.form in LOOKUPS) or self._in_sheet(outcome.relation)

    def _decided(self, plan: Plan) -> Answer | None:
        outcome = plan.settled(self._asking.threshold)
        in_sheet = self._in_sheet(outcome.relation)
        self.computes |= in_sheet
        figure = not isinstance(outcome.value, Refusal) or self._wording.mask(*FIGURES, "which", "who", "when")
        if self._only_sheets and (figure or not any(own.has_prose for own in self._tables())):
            return self._present(outcome)
        if isinstance(outcome.value, Refusal):  # beside a text, only a choice between a sheet's figures is an answer
            return self._present(outcome) if in_sheet and outcome.named and len(outcome.value.programs) > 1 else None
        if plan.asks_why or not (self._only_sheets or outcome.named):
            return None
        sure = outcome.chance >= SURE and not outcome.notes and self._is_whole(outcome)
        return self._present(outcome) if sure or (self.computes and (in_sheet or outcome.form not in LOOKUPS)) else None

    @cached_property
    def _stored(self) -> list[Stored]:
        """The documents to try. Sheets with the same columns come together."""
        ranking, shelf = self._ranking, self._ranking.shelf
        if self._asking.program and (files := files_of(self._asking.program)):
            return [own for file in files for own in _named(file, shelf.documents)]
        sheets = [own for own in shelf.documents if is_sheet(own.entry)]
        if (self._only_sheets or self._asking.program) and len(shelf.documents) <= ALL:
            return shelf.documents
        if self._asking.history:
            ranking = Ranking(ranking.index, shelf, f"{self._asking.history[-1]} {ranking.question}")
        rows = best(ranking.matches.scores, 10)
        wanted = self.computes or self._asking.program
        tabled = wanted or any("| " in shelf.passage(ranking.index, own).text for own in rows[:3])
        owners = list(dict.fromkeys(shelf.owners[rows].tolist()))[:BEST] if tabled else []
        chosen = [shelf.documents[owner] for owner in owners]
        headers = {self._header(own) for own in chosen if own in sheets} - {""}
        return chosen + [own for own in sheets if headers and own not in chosen and self._header(own) in headers]

    def _header(self, stored: Stored) -> str:
        passages = self._ranking.index.passages(stored.id, 0, 2)
        found = (own.header or (match[1] if (match := _HEADER.search(own.text)) else "") for own in passages)
        return next(filter(None, found), "").partition("\n")[0].lower()

    def _document(self, stored: Stored) -> tuple[str, Document]:
        document = replace(self._ranking.index.document(stored.id), title=stored.entry.title)
        limit = self._ranking.shelf.limits.get(stored.digest)
        return stored.entry.doc, document if limit is None else bookmarks.cut(document, limit)

    def _tables(self) -> list[StoredTable]:
        sheets = sorted((own for own in self._stored if is_sheet(own.entry)), key=lambda own: own.entry.doc)
        found: list[StoredTable] = []
        for group in filter(None, [sheets, *([own] for own in self._stored if not is_sheet(own.entry))]):
            state = [(own.digest, self._ranking.shelf.limits.get(own.digest)) for own in group]
            key = tuple(own.entry.doc for own in group)
            found += self._figures.kept(key, state, lambda: relations([*map(self._document, group)], group is sheets))  # noqa: B023
        return [as_chosen(own, self._asking.assume) for own in found]


def _computes(wording: Wording) -> bool:
    summed = wording.mask("total") and wording.mask("and") and len(wording.numbers) > 1
    return bool(wording.mask(*ARITHMETIC) or summed)


def _named(file: str, stored: Sequence[Stored]) -> list[Stored]:
    if found := [own for own in stored if file in (own.entry.doc, PurePath(own.entry.doc).name)]:
        return found
    raise ProgramError(f'the program is for "{file}", which is not in scope: name that file, or end the program at ")"')


def _marked(hit: Hit) -> dict[int, str]:
    """The lines that are highlighted, with their bars, by their offsets in the document."""
    starts = {hit.text.rfind("\n", 0, own.start - hit.start) + 1 for own in hit.highlights}
    return {hit.start + at: standing(hit.text[at:].partition("\n")[0]).strip() for at in sorted(starts)}


def _is_sentence(cell: str) -> bool:
    return len(cell.split()) > SENTENCE


def _rows(text: str) -> str:
    """Those that hold data. A row of sentences is prose."""
    rows = (line for line in text.splitlines() if line.lstrip().startswith("|"))
    return "\n".join(own for own in rows if not any(map(_is_sentence, own.split("|"))))
