"""Which of a cell's checks stands, and whether it needs another look.

The checks that are made in a file are one reviewer's. Those that are merged into it are a colleague's.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from situate.review.columns import Column
from situate.review.records import Check, Row, Value
from situate.review.understanding import MisfitError, in_words, meaning, understand


class Standing(NamedTuple):
    check: Check
    value: Value | None
    flags: tuple[str, ...]  # why it needs another look
    sides: tuple[Check, ...]  # each reviewer's, where they differ


def of(checks: Sequence[Check], row: Row, column: Column) -> Standing | None:
    """Our own latest stands, or else a colleague's. One that we make after a merge settles any difference."""
    if not (sides := latest(checks)):
        return None
    check, flags = sides[0], []
    settled = not sides[1:] or (not check.colleague and check.id == max(side.id for side in sides))
    disputed = not settled and len({said(side, row, column) for side in sides}) > 1
    if disputed:
        flags.append("the reviewers differ")
    if check.edition != row.edition:
        flags.append("its document has changed since it was checked")
    if check.question != column.text:
        flags.append(f"it was checked when the question was “{check.question}”")
    try:
        value = _value(check, row, column)
    except MisfitError as error:
        value = None
        flags.append(str(error))
    if check.earlier:
        now = f"is now read as {in_words(value)}" if value else "can be read in two ways"
        flags.append(f"“{check.answer}” was read as {check.earlier} by an earlier release, and {now}")
    return Standing(check, value, tuple(flags), tuple(sides) if disputed else ())


def latest(checks: Iterable[Check]) -> list[Check]:
    """Of each reviewer, and ours first."""
    found = {check.colleague: check for check in checks if not check.undone}
    return sorted(found.values(), key=lambda check: check.colleague or "")


def said(check: Check, row: Row, column: Column) -> object:
    """The same for two checks that agree."""
    try:
        return meaning(check.answer, _value(check, row, column))
    except MisfitError:
        return meaning(check.answer, None)


def _value(check: Check, row: Row, column: Column) -> Value | None:
    """As it was understood, unless the column has another type now, or may have other choices."""
    if check.answer is None or check.type == column.type != "choice":
        return check.value
    return understand(check.answer, column, row.about["language"])
