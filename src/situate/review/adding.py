"""Which documents get rows."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from situate.records import Entry, Skip
from situate.review import bibliography, export, rows
from situate.review.file import ReviewFile
from situate.review.records import Row
from situate.review.references import Reference
from situate.review.sources import Sources, included
from situate.search.scope import Scope
from situate.store.paths import native
from situate.store.snapshot import Stored

log = logging.getLogger("situate")


class Added(NamedTuple):
    rows: list[Row]  # that are new
    skipped: list[Skip]  # a bibliography's records that have no file, and their supplements


def add_paths(file: ReviewFile, sources: Sources, paths: Sequence[str], without: Collection[str]) -> Added:
    """Files, folders and bibliographies. The paths are absolute."""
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
    left_out = {*without, *map(str, lists), *forms}  # a file of questions looks like a corpus
    found = [stored for stored in found if stored.entry.path not in left_out and not _is_export(stored.entry)]
    held = [stored for stored in sources.documents() if (stored.entry.path, stored.entry.doc) in known]
    new = Scope(tuple(given)).select(found) if given else []
    return add_cited(file, sources, new, references, attached, list({s.id: s for s in (*held, *found)}.values()))


def add_cited(
    file: ReviewFile,
    sources: Sources,
    new: Sequence[Stored],
    references: Sequence[Reference],
    attached: Sequence[Sequence[str]],
    candidates: Sequence[Stored],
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
    for skip in (skipped := [skip for skip in skipped if skip.doc not in rowed]):
        log.warning("no row for %s: %s", skip.doc, skip.reason)
    wanted = [*new, *(stored for stored in candidates if stored.id in cited)]
    return Added(update(file, sources, wanted, {id: own.about for id, own in cited.items()}), skipped)


def update(
    file: ReviewFile, sources: Sources, new: Sequence[Stored] = (), cited: Mapping[int, Mapping[str, Any]] = {}
) -> list[Row]:
    """Tie each row to its document as it is now, and add rows for those of the `new` that have none. Gives those."""
    home = file.file.parent
    with file.reading() as contents:
        known = contents.rows(removed_too=True)
    files = rows.whereabouts(known, home)
    sources.read(sorted(set(files.values())))
    present, wanted, parts = sources.present(), {stored.id for stored in new}, included(new)

    def changes(known: Sequence[Row]) -> list[Row]:
        found, now = rows.matched(known, files, present), []
        for row in known:
            stored = found.get(row.id)
            now.append(current(row, stored) if stored else replace(row, missing=True))
        taken = {stored.id for stored in found.values()}
        lacking = [s for s in present if s.id in wanted and s.id not in taken and s.entry.path not in parts]
        for id, stored in enumerate(sorted(lacking, key=lambda s: s.entry.path or ""), len(known) + 1):
            now.append(current(Row(id, stored.entry.doc, None), stored))
        return [row for row, old in zip(now, [*known, *(None for _ in lacking)], strict=True) if row != old]

    def current(row: Row, stored: Stored) -> Row:
        row = replace(row, removed=row.removed and stored.id not in wanted, cited=cited.get(stored.id, row.cited))
        return rows.described(row, stored, home)

    if not (changed := changes(known)):  # which reads every new file for its checksum, so no writer is kept waiting
        return []
    with file.writing() as change:
        latest = change.rows(removed_too=True)
        for row in (changed := changed if latest == known else changes(latest)):
            change.put_row(row)
        added = {row.id for row in changed} - {row.id for row in latest if not row.removed}
        return [row for row in rows.named(change.rows()) if row.id in added]


def _is_export(entry: Entry) -> bool:
    """An earlier table, in the folder that is reviewed."""
    return entry.type in ("csv", "xlsx") and export.has_our_header(Path(native(entry.path or "")))
