"""The stage that answers from ledgers."""

import json
import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

from situate.errors import SituateError
from situate.ledger.answers import compute, present
from situate.ledger.book import Book
from situate.ledger.planner import Embed, Planner, is_about_own_money
from situate.ledger.refusal import Refusal
from situate.ledger.sources import Sources, find_ledgers
from situate.programs import Program, ProgramError, describe, parse, to_text
from situate.records import Answer

MAX_LOADED = 8
MAX_CHOICES = 8
MAX_NAMES = 300  # of each kind, in a prompt


@dataclass
class Loaded:
    sources: Sources
    book: Book
    embed: Embed | None

    @cached_property
    def planner(self) -> Planner:
        return Planner(self.book, self.embed)


class Ledgers:
    """Answers over the Beancount `files` in scope. A ledger stays in memory until one of its files changes.

    `embed` gives unit vectors of short texts. It is called only for a word that terms and spelling cannot place.
    """

    def __init__(self, embed: Embed | None = None) -> None:
        self._embed = embed
        self._loaded: dict[Path, Loaded] = {}
        self._lock = threading.Lock()

    def ask(self, question: str, files: Sequence[Path], today: date) -> Answer | None:
        """A figure or a refusal; None if the question asks for no figure, and so is one for the reader."""
        try:
            ledgers = self._load(files)
            wanted = [ledger.planner.wants_figure(question, today) for ledger in ledgers]
            if not any(wanted or [is_about_own_money(question)]):
                return None
            ledger = _only(ledgers)
            plans = ledger.planner.plans(question, today)
            return _settle(ledger.book, {plan.program: plan.notes for plan in plans}, today)
        except Refusal as refusal:
            return refusal.answer()
        except ProgramError as error:
            return Refusal("unclear", str(error)).answer()

    def run(self, program: str | Program, files: Sequence[Path], today: date) -> Answer:
        """Run a program. A malformed one raises ProgramError; a name or period that the ledger lacks is refused."""
        tree = parse(program) if isinstance(program, str) else program
        try:
            book = _only(self._load(files)).book
            return present(book, tree, *compute(book, tree, today))
        except Refusal as refusal:
            return refusal.answer()

    def fits(self, question: str, files: Sequence[Path], today: date) -> bool:
        """Whether a question is about a ledger at all. If it is not, it belongs to the other documents alone."""
        return any(self._fits(question, sources, today) for sources in find_ledgers(files))

    def vocabulary(self, files: Sequence[Path]) -> str:
        """The ledger's dates, currencies, accounts, payees and tags, for a language model that writes a program."""
        try:
            return _vocabulary(_only(self._load(files)).book)
        except Refusal as refusal:
            raise SituateError(refusal.answer().reason) from None

    def _fits(self, question: str, sources: Sources, today: date) -> bool:
        try:
            ledger = self._get(sources)
        except Refusal:
            return is_about_own_money(question)
        return bool(ledger.book.entries) and ledger.planner.fits(question, today)

    def _load(self, files: Sequence[Path]) -> list[Loaded]:
        """A file of prices or accounts alone is no ledger."""
        return [ledger for sources in find_ledgers(files) if (ledger := self._get(sources)).book.entries]

    def _get(self, sources: Sources) -> Loaded:
        try:
            from situate.ledger.loading import load
        except ModuleNotFoundError:
            raise SituateError("ledgers need Beancount: install situate with its `ledger` extra") from None
        with self._lock:
            ledger = self._loaded.pop(sources.root, None)
            if ledger is None or ledger.sources != sources:
                ledger = Loaded(sources, load(sources), self._embed)
            self._loaded[sources.root] = ledger
            if len(self._loaded) > MAX_LOADED:
                del self._loaded[next(iter(self._loaded))]
            return ledger


def _only(ledgers: Sequence[Loaded]) -> Loaded:
    if not ledgers:
        raise Refusal("not_found", "no ledger in scope has a transaction that can be read: check it with bean-check")
    if len(ledgers) > 1:
        paths = sorted(str(ledger.book.root) for ledger in ledgers)
        raise Refusal("unclear", "two ledgers are never summed, so give the path of the one that is meant", paths)
    return ledgers[0]


def _settle(book: Book, rivals: dict[Program, tuple[str, ...]], today: date) -> Answer:
    """Rival readings do no harm where they agree, or where only one finds any postings."""
    outcomes, refusals = [], []
    for program in rivals:
        try:
            outcomes.append((program, *compute(book, program, today)))
        except Refusal as refusal:
            refusals.append(refusal)
    if not outcomes:
        raise refusals[0]
    outcomes = [outcome for outcome in outcomes if any(result.postings for result in outcome[2])] or outcomes
    program, value, results = outcomes[0]
    if any(other != value for _, other, _ in outcomes):
        programs = [program for program, _, _ in outcomes[:MAX_CHOICES]]
        reason = "the question can be read in more than one way"
        raise Refusal("unclear", reason, [describe(p) for p in programs], [to_text(p) for p in programs])
    return present(book, program, value, results, rivals[program])


def _vocabulary(book: Book) -> str:
    payees = Counter(entry.payee for entry in book.entries if entry.payee)
    kinds = {
        "Currencies": sorted(book.currencies),
        "Accounts": sorted(book.postings),
        "Payees": [name for name, _ in payees.most_common()],
        "Tags": sorted(book.tags),
        "Links": sorted(book.links),
    }
    lines = [f"The ledger runs from {book.first} to {book.last}, and is kept in {book.currency}."]
    for kind, names in kinds.items():
        more = f" and {len(names) - MAX_NAMES:,} more" if len(names) > MAX_NAMES else ""
        lines.append(f"{kind}: {json.dumps(names[:MAX_NAMES], ensure_ascii=False)}{more}")
    return "\n".join(lines)
