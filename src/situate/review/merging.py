"""Bring a colleague's checks into a review. Ours stay as they are, and a check that is here already is left alone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from situate.review.checks import reviewer
from situate.review.file import Change, Contents
from situate.review.likeness import is_edition
from situate.review.records import Check, Row


def merge(change: Change, theirs: Contents, name: str, trusted: bool) -> int:
    """`name` is their file's, and tells them from a reviewer of the same name. Returns how many checks came."""
    checks = theirs.checks()
    ours = {check.uid: (key, check) for key, own in change.checks().items() for check in own}
    for check in (check for own in checks.values() for check in own if check.undone and check.uid in ours):
        if (known := ours[check.uid][1]).colleague and not known.undone:
            change.undo(*ours[check.uid], check.undone)
    new = [(key, check) for key, own in checks.items() for check in own if check.uid not in ours]
    colleagues = _colleagues(
        [c for own in checks.values() for c in own], {uid: c for uid, (_, c) in ours.items()}, name
    )
    checked = {key[0] for key, _ in new}
    rows = _rows(change, [row for row in theirs.rows(removed_too=True) if row.id in checked], trusted)
    columns = _columns(change, theirs, {key[1] for key, _ in new})
    for (id, column), check in sorted(new, key=lambda pair: pair[1].id):
        their_row, row = rows[id]
        current = check.edition == their_row.edition and _is_same(their_row, row)  # whichever parser they have
        edition = row.edition if current else check.edition
        merged = check._replace(colleague=colleagues[check.colleague], edition=edition)
        change.put_check((row.id, columns[column]), merged, theirs.evidence(check))
    return len(new)


def _colleagues(theirs: Sequence[Check], ours: Mapping[str, Check], file: str) -> dict[str | None, str]:
    """What we call each reviewer of their file: as at an earlier merge, or else by a name that no other has here."""
    taken = {check.colleague or check.author for check in ours.values()} | {reviewer()}
    names = {}
    for voice in dict.fromkeys(check.colleague for check in theirs):
        checks = sorted((check for check in theirs if check.colleague == voice), key=lambda check: -check.id)
        author = next((check.author for check in checks if check.author), None)
        earlier = (ours[check.uid] for check in checks if check.uid in ours and check.author in (author, None))
        if not (name := next((check.colleague for check in earlier if check.colleague), None)):
            name = voice or author or file
            while name in taken:
                name = f"{name} ({file})"
        names[voice] = name
        taken.add(name)
    return names


def _rows(change: Change, theirs: Sequence[Row], trusted: bool) -> dict[int, tuple[Row, Row]]:
    """Each of their rows with ours for the same document, or an edition of it. One that we lack is added."""
    ours, found = change.rows(removed_too=True), {}
    for row in theirs:
        same = sorted((own for own in ours if _is_same(own, row)), key=lambda own: _name(own) != _name(row))
        edited = (own for own in ours if _name(own) == _name(row) and is_edition(own, row))
        if not (match := next(iter(same), None) or next(edited, None)):
            ours.append(match := replace(row if trusted else _placeless(row), id=len(ours) + 1, missing=True))
            change.put_row(match)
        found[row.id] = row, match
    return found


def _placeless(row: Row) -> Row:
    """It leads to no file, and finds its document only by its text, in the index."""
    return replace(row, doc=_name(row) if row.doc == row.path else row.doc, path=None, relative=None, stamp=None)


def _columns(change: Change, theirs: Contents, wanted: set[str]) -> dict[str, str]:
    """Our id for each of theirs."""
    ours = change.columns(removed_too=True)
    ids, found = {column.text: column.id for column in ours}, {}
    for column in (column for column in theirs.columns(removed_too=True) if column.id in wanted):
        known = any(own.id == column.id for own in ours)
        found[column.id] = column.id if known else ids.get(column.text, column.id)
        if not known and column.text not in ids:
            change.put_column(column)
            if column not in theirs.columns():
                change.remove_column(column.id)
    return found


def _is_same(one: Row, other: Row) -> bool:
    in_files = one.doc == one.path and other.doc == other.path
    if not in_files and one.doc != other.doc:
        return False
    return bool((one.digest and one.digest == other.digest) or (in_files and one.checksum == other.checksum))


def _name(row: Row) -> str:
    return row.doc.replace("\\", "/").rpartition("/")[2]
