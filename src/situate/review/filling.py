"""Which cells are due, and the loop that fills them.

A cell is stored with its basis: a name for the text, the question and the examples that it came from. It is due while
that differs from what the file holds now, so a stop loses no work, and any process may go on from there.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import astuple
from itertools import takewhile, zip_longest
from typing import NamedTuple

from situate import progress
from situate.errors import SituateError
from situate.index.walk import stamp
from situate.review import adding, lessons, values
from situate.review.cells import Grid
from situate.review.columns import Column
from situate.review.file import ReviewFile
from situate.review.lessons import Examples
from situate.review.records import Check, Key, Proposal, Row, name_for
from situate.review.solving import Solution
from situate.review.sources import Sources
from situate.warnings import warn

LATEST = 24  # checks of a column that are learned from
FAILURES = 3  # documents in a row, after which the fault is taken to be none of theirs


class Job(NamedTuple):
    row: Row
    column: Column
    basis: str
    examples: Examples = Examples()


Solver = Callable[[Iterable[Job]], Iterator[tuple[Job, Solution | SituateError]]]


def due(grid: Grid) -> list[Job]:
    """Without their examples. Empty cells take turns with those to redo, of which the most doubted come first."""
    teachers = {id: [check.id for _, check in checks] for id, checks in _teachers(grid).items()}
    asked = {column.id: name_for(astuple(column), teachers.get(column.id)) for column in grid.columns}
    empty, stale = list[Job](), list[Job]()
    for row, column in grid:
        known, basis = grid.proposal((row.id, column.id)).basis, row.basis + asked[column.id]
        if not row.missing and known != basis and (known is None or (row.id, column.id) not in grid.standing):
            (empty if known is None else stale).append(Job(row, column, basis))
    stale.sort(key=lambda job: -(grid.proposal((job.row.id, job.column.id)).doubt or 0))
    return [job for turn in zip_longest(stale, empty) for job in turn if job]


def fill(file: ReviewFile, sources: Sources, solver: Solver, maker: str) -> int:
    """Until no cell is due, whatever is checked, added or edited meanwhile. Returns how many were filled."""
    filled, failed, edited, streak = 0, set[int](), set[int](), 0
    while True:
        grid = Grid(file, sources)
        if not (jobs := _taught(file, grid, [job for job in due(grid) if job.row.id not in failed])):
            return filled
        with progress.bar("Filling", len(jobs)) as advance:
            for job, solution in solver(_until_edited(file, grid, jobs)):
                if job.row.path and stamp(job.row.path) != job.row.stamp:  # it may have been asked of no text at all
                    if job.row.id not in edited:
                        edited.add(job.row.id)
                        adding.update(file, sources)
                        break
                    solution = SituateError(f"{job.row.name} keeps changing: try again when it is saved")
                if isinstance(solution, Solution):
                    _store(file, job, solution, maker)
                    filled, streak = filled + 1, 0
                elif job.row.id not in failed:
                    failed.add(job.row.id)
                    if (streak := streak + 1) >= min(FAILURES, len(grid.rows)):
                        raise solution
                    warn(f"{job.row.name} is not filled: {solution}")
                advance(1)


def _until_edited(file: ReviewFile, grid: Grid, jobs: list[Job]) -> Iterator[Job]:
    def unedited(_: Job) -> bool:
        with file.reading() as contents:
            return contents.versions().edited == grid.versions.edited

    yield jobs[0]  # so that the quickest checker cannot hold all filling up
    yield from takewhile(unedited, jobs[1:])


def _store(file: ReviewFile, job: Job, solution: Solution, maker: str) -> None:
    key, (answer, doubt) = (job.row.id, job.column.id), solution
    text = values.shown(answer, job.column.type)
    with file.writing() as change:
        old = change.proposals(key).get(key, Proposal())
        if job.column not in change.columns():
            return  # it was reworded meanwhile
        if old.basis is not None and any(not check.undone for check in change.checks(key).get(key, ())):
            return  # it was checked meanwhile, against what it then showed
        seen = old.text if old.previous is None else old.previous
        if seen == text or (job.row.bookmark and not old.is_from(job.row)):  # which may have been past the bookmark
            seen = None
        change.put_answer(key, job.row.digest, answer, Proposal(0, job.basis, answer.status, text, doubt, seen), maker)


def _teachers(grid: Grid) -> Mapping[str, list[tuple[Key, Check]]]:
    """The checks that each column learns from: those of its question as it is now."""
    questions, found = {column.id: column.text for column in grid.columns}, dict[str, list[tuple[Key, Check]]]()
    for key, standing in sorted(grid.standing.items(), key=lambda item: item[1].check.id):
        if standing.check.question == questions[key[1]]:
            found.setdefault(key[1], []).append((key, standing.check))
    return {column: checks[-LATEST:] for column, checks in found.items()}


def _taught(file: ReviewFile, grid: Grid, jobs: list[Job]) -> list[Job]:
    """With their examples. What is proposed in a checked cell is one too, so those that lack it go first."""
    if checked := [job._replace(basis=job.row.basis) for job in jobs if (job.row.id, job.column.id) in grid.standing]:
        return checked
    rows, teachers = {row.id: row for row in grid.rows}, _teachers(grid)

    def taught(key: Key, check: Check) -> Examples:
        row = rows[key[0]]
        with file.reading() as contents:
            proposed = contents.answer(key, row) if row.digest == check.digest else None
            evidence = None if check.answer is None else contents.evidence(check)
        return lessons.of_check(evidence, proposed, row.about["characters"])

    columns = {job.column.id for job in jobs}
    examples = {column: lessons.joined([taught(*own) for own in teachers.get(column, ())]) for column in columns}
    return [job._replace(examples=examples[job.column.id]) for job in jobs]
