"""Which documents get rows."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from situate.index.snapshot import Stored
from situate.paths import native
from situate.records import Entry, Skip
from situate.review import bibliography, export, following, rows
from situate.review.file import ReviewFile
from situate.review.records import Row
from situate.review.references import Reference
from situate.review.sources import Sources, included
from situate.search.scope import Scope
from situate.warnings import warn

Restores = Callable[[Row, Stored], bool]  # whether a row that was taken out comes back when its document is added


class Added(NamedTuple):
    rows: list[Row]  # that are new
    skipped: list[Skip]  # a bibliography's records that have no file, supplements, copies, and rows that stay out


def add_paths(
    file: ReviewFile, sources: Sources, paths: Sequence[str], without: Collection[str], restore: bool
) -> Added:
    """Files, folders and bibliographies. The paths are absolute."""

    def restores(row: Row, stored: Stored) -> bool:
        """To name a file by a new name is no repeat."""
        return restore or (stored.entry.path != row.path and stored.entry.path in paths)

    lists = [Path(native(path)) for path in paths if bibliography.is_bibliography(Path(native(path)))]
    references, attached = list[Reference](), list[list[str]]()
    for own in lists:
        references += (read := bibliography.read(own))
        attached += [[*sources.indexer.locate(files)] for files in bibliography.on_disk(read, own.parent)]
    given = [path for path in paths if Path(native(path)) not in lists]
    named = [*given, *(path for files in attached for path in files)]
    sources.read(named)
    found = sources.documents(Scope(tuple(named))) if named else []
    with file.reading() as contents:
        known = {(row.path, row.doc) for row in contents.rows()} if references else set()
        asked = {(column.id, len(column.text)) for column in contents.columns()}
    forms = {s.entry.path for s in found if s.entry.type == "jsonl" and (s.entry.doc, s.entry.characters) in asked}
    inside = (own for path in given for own in rows.files_under(Path(native(path))) if own not in paths)
    unused = [path for path in inside if bibliography.is_bibliography(Path(native(path)))]
    warn(*(f"{path} is a bibliography, and gets no row: name it, to use its records" for path in unused))
    left_out = {*without, *map(str, lists), *unused, *forms}  # a file of questions looks like a corpus
    found = [stored for stored in found if stored.entry.path not in left_out and not _is_export(stored.entry)]
    held = [stored for stored in sources.documents() if (stored.entry.path, stored.entry.doc) in known]
    new = Scope(tuple(given)).select(found) if given else []
    candidates = list({stored.id: stored for stored in (*held, *found)}.values())
    return add_cited(file, sources, new, references, attached, candidates, restores)


def add_cited(
    file: ReviewFile,
    sources: Sources,
    new: Sequence[Stored],
    references: Sequence[Reference],
    attached: Sequence[Sequence[str]],
    candidates: Sequence[Stored],
    restores: Restores,
) -> Added:
    """Add the `new`, and the candidate for each record: its attached file, or else the one with its DOI or title."""
    by_path, by_entry = {s.entry.path: s for s in candidates}, {id(s.entry): s for s in candidates}
    entries, cited, skipped = [stored.entry for stored in candidates], dict[int, Reference](), []
    for reference, files in zip(references, attached, strict=True):
        work, skips = bibliography.work_of(
            reference, [by_path[path].entry for path in files if path in by_path], entries
        )
        skipped += skips
        if work and (first := cited.setdefault(by_entry[id(work)].id, reference)).about != reference.about:
            skipped.append(Skip(reference.name, f"its file is that of {first.name}, which has the row"))
    rowed = {stored.entry.doc for stored in new} | {stored.entry.doc for stored in candidates if stored.id in cited}
    wanted = [*new, *(stored for stored in candidates if stored.id in cited)]
    added = update(file, sources, wanted, {id: own.about for id, own in cited.items()}, restores)
    skipped = [*(skip for skip in skipped if skip.doc not in rowed), *added.skipped]
    warn(*(f"no row for {skip.doc}: {skip.reason}" for skip in skipped))
    return Added(added.rows, skipped)


def update(
    file: ReviewFile,
    sources: Sources,
    new: Sequence[Stored] = (),
    cited: Mapping[int, Mapping[str, Any]] = {},
    restores: Restores = lambda *_: False,
) -> Added:
    """Tie each row to its document as it is now, and add rows for those of the `new` that have none."""
    home = file.file.parent
    with file.reading() as contents:
        known = contents.rows(removed_too=True)
    sources.read(sources.unremoved(following.whereabouts(known, home)))
    wanted, parts = {stored.id for stored in new}, included(new)
    follower = following.Follower(sources, home, wanted)

    def changes(known: Sequence[Row]) -> tuple[list[Row], list[Skip]]:
        found, now, skipped = follower.matched(known), list[Row](), list[Skip]()
        for row in known:
            if not (stored := found.get(row.id)):
                now.append(row if row.removed else replace(row, missing=True))
                continue
            if removed := row.removed and not restores(row, stored):
                skipped.append(Skip(stored.entry.doc, "it was taken out: --restore brings it back"))
            now.append(follower.described(replace(row, removed=removed, cited=cited.get(stored.id, row.cited)), stored))
        taken = {stored.id for stored in found.values()}
        files = {row.checksum: row for row in now if row.doc == row.path and row.digest and not row.missing}
        lacking = [s for s in follower.present if s.id in wanted and s.id not in taken and s.entry.path not in parts]
        for stored in sorted(lacking, key=lambda stored: stored.entry.path or ""):
            row = follower.described(Row(len(now) + 1, "", None, cited=cited.get(stored.id, {})), stored)
            if row.doc == row.path and row.digest and (twin := files.setdefault(row.checksum, row)) is not row:
                skipped.append(Skip(row.doc, f"it is a copy of {twin.doc}"))
            else:
                now.append(row)
        return [row for row, old in zip_longest(now, known) if row != old], skipped

    changed, skipped = changes(known)  # which reads every new file, so no writer is kept waiting
    if not changed:
        return Added([], skipped)
    with file.writing() as change:
        if (latest := change.rows(removed_too=True)) != known:
            changed, skipped = changes(latest)
        for row in changed:
            change.put_row(row)
        added = {row.id for row in changed} - {row.id for row in latest if not row.removed}
        return Added([row for row in rows.named(change.rows()) if row.id in added], skipped)


def _is_export(entry: Entry) -> bool:
    """An earlier table, in the folder that is reviewed."""
    return entry.type in ("csv", "xlsx") and export.is_ours(Path(native(entry.path or "")))
