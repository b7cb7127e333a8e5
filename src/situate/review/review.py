"""A review's verbs: add, fill, check, undo, merge, read and export."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import astuple, replace
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any

from situate.answer.answering import Answerer
from situate.errors import SituateError
from situate.index.cluster import joined
from situate.models.chosen import Models
from situate.paths import Paths, listed
from situate.records import Entry
from situate.review import adding, bibliography, checks, columns, export, filling, merging, methods, rows, solvers
from situate.review.adding import Added
from situate.review.cells import Grid, RowView
from situate.review.checks import Verdict
from situate.review.columns import Column
from situate.review.file import Contents, ReviewFile
from situate.review.records import MARKS, Cell, Glance, Row, Value, name_for
from situate.review.sources import Sources
from situate.review.values import FINDERS
from situate.search import filters
from situate.warnings import warn

Doc = str | int | os.PathLike[str]  # a row's `doc`, path, name or id


class Review:
    """A table of documents by questions, in a file of its own. Threads and processes may share it.

    Only `fill` runs a model. Every other change is on the disk when its call returns.
    """

    def __init__(self, file: Path, sources: Sources, answerer: Answerer, models: Models) -> None:
        self.file, self._file = file, ReviewFile(file)
        self._sources, self._answerer, self._models = sources, answerer, models

    def add(
        self, paths: Paths, *, without: Collection[Path] = (), scheduler: str | None = None, restore: bool = True
    ) -> Added:
        """Add a row for each document in these files, folders and bibliographies, but for the files `without`.

        Here and below, a call that may be a repeat turns `restore` off, so that it undoes nothing that was done since.
        """
        located, left_out = (self._sources.indexer.locate(listed(names)) for names in (paths, without))
        with self._read_on(scheduler) as sources:
            return adding.add_paths(self._file, sources, located, left_out, restore)

    def add_documents(self, entries: Iterable[Entry], cited_in: str | None = None, *, restore: bool = True) -> Added:
        """Add documents as `Library.documents` lists them; with the text of a bibliography, those that it cites."""
        wanted = {(entry.path, entry.doc) for entry in entries}
        found = [stored for stored in self._sources.documents() if (stored.entry.path, stored.entry.doc) in wanted]
        references = [] if cited_in is None else bibliography.parse(cited_in)
        attached = bibliography.among(references, {path for path, _ in wanted if path})
        new = found if cited_in is None else []
        return adding.add_cited(self._file, self._sources, new, references, attached, found, lambda *_: restore)

    def add_columns(self, given: Iterable[Column | Mapping[str, Any] | str], *, replacing: bool = True) -> None:
        """Each is a question, or `{_id, text, type?, choices?}`. One with a known `_id` takes that column's place."""
        new = [Column.of(column) for column in ([given] if isinstance(given, str) else given)]
        with self._file.writing() as change:
            for column in new:
                if (wanted := _wanted(change, column, replacing)) not in change.columns():
                    change.put_column(wanted)

    def apply_form(self, template: Sequence[Column], own: Sequence[Column], restore: bool) -> None:
        """The columns of a command, which may be a repeat: unless it is to `restore`, only what is new in it counts."""
        with self._file.writing() as change:
            last = change.given()
            for column, replacing in (*zip(template, repeat(False)), *zip(own, repeat(True))):
                wanted, name = _wanted(change, column, replacing), name_for(astuple(column))
                repeated = wanted in change.columns(removed_too=True) or last.get(wanted.id) == name
                if wanted not in change.columns():
                    if restore or not repeated:
                        change.put_column(wanted)
                    else:
                        warn(f"the column “{wanted.text}” has been changed or taken out: --restore brings it back")
                if replacing:
                    change.note_given(wanted.id, name)

    def add_template(self, name: str) -> None:
        """Add those columns of `trial`, `paper` or `contract` whose `_id` the review lacks."""
        self.add_columns(columns.template(name), replacing=False)

    def remove(self, doc: Doc) -> None:
        """Take a row out. Its checks come back with it, if it is added again."""
        with self._file.writing() as change:
            change.put_row(replace(rows.find(rows.named(change.rows()), doc), removed=True))

    def remove_column(self, column: str) -> None:
        """The same for a column."""
        with self._file.writing() as change:
            change.remove_column(columns.find(change.columns(), column).id)

    def fill(self, *, redo: bool = False, scheduler: str | None = None) -> int:
        """Bring every unchecked cell up to date, or with `redo` answer them all anew. Returns how many were filled.

        With `scheduler`, a Dask cluster does the work.
        """
        with self._read_on(scheduler) as sources:
            adding.update(self._file, sources)
            if redo:
                with self._file.writing() as change:
                    change.outdate()
            solver = partial(solvers.on_cluster, sources.cluster, self._models) if sources.cluster else solvers.here
            return filling.fill(self._file, sources, partial(solver, sources, self._answerer), self._models.maker)

    def check(self, doc: Doc, column: str, answer: str | None, quote: str | None = None, **more: Any) -> Cell:
        """Give a cell its answer, or None for "not reported".

        `start` says where, if the quote occurs twice; `means` which, if the answer has two readings; `author` who.
        """
        self.check_all([{"doc": doc, "column": column, "answer": answer, "quote": quote, **more}])
        return self.cell(doc, column)

    def check_all(self, given: Iterable[Verdict | Mapping[str, Any]], *, restore: bool = True) -> None:
        """Each is `{doc, column, answer, quote?}`. If one is refused, none is stored."""
        verdicts = [own if isinstance(own, Verdict) else Verdict.of(own) for own in given]
        checks.store(self._file, self._sources, verdicts, restore)

    def understand(self, doc: Doc, column: str, answer: str) -> Value | None:
        """The value that a check with this answer would have. It raises what the check would."""
        return checks.value_of(answer, next(self._views([self.row(doc)])), self.column(column))

    def values_in(self, doc: Doc, column: str, quote: str) -> list[str]:
        """The numbers or dates that a quote offers as this cell's answer."""
        find, language = FINDERS.get(self.column(column).type), self.row(doc).about["language"]
        return list(dict.fromkeys(found.text for found in find(quote, language))) if find else []

    def undo(self, doc: Doc | None = None, column: str | None = None) -> Cell:
        """Take back our latest check: of the review, a row, a column or a cell. Any before it stands again."""
        with self._file.writing() as change:
            known, asked = rows.named(change.rows()), change.columns()
            ids = {row.id for row in (known if doc is None else [rows.find(known, doc)])}
            names = {own.id for own in (asked if column is None else [columns.find(asked, column)])}
            made = [(key, check) for key, own in change.checks().items() for check in own]
            left = [(key, c) for key, c in made if key[0] in ids and key[1] in names and not (c.undone or c.colleague)]
            if not left:
                raise SituateError("there is no check to undo")
            key, check = max(left, key=lambda pair: pair[1].id)
            change.undo(key, check)
        return self.cell(*key)

    def merge(self, other: str | os.PathLike[str], *, trusted: bool = True) -> int:
        """Bring in the checks of a colleague's copy, which stays as it is. Returns how many were new.

        Unless it is `trusted`, no file is read because a row of that copy names it.
        """
        if not (file := Path(other).expanduser().absolute()).is_file():
            raise SituateError(f"there is no review {other}: name your colleague's copy of this one")
        if file.samefile(self.file):
            raise SituateError(f"{other} is this review: name your colleague's copy of it")
        copy = ReviewFile(file, read_only=True)
        adding.update(self._file, self._sources)
        with copy.reading() as theirs, self._file.writing() as change:
            count = merging.merge(change, theirs, file.stem, trusted)
        adding.update(self._file, self._sources)
        return count

    def rows(self, where: filters.Where = ()) -> list[Row]:
        """With `where`, those whose documents pass, by a bibliography's details where it gave them."""
        with self._file.reading() as contents:
            found = rows.named(contents.rows())
        if not (conditions := filters.parse(where)):
            return found
        filters.check(conditions, documents := self._sources.documents())
        entries = {(stored.entry.path, stored.entry.doc): stored.entry for stored in documents}
        cited = ((row, replace(entry, **row.cited)) for row in found if (entry := entries.get((row.path, row.doc))))
        return [row for row, entry in cited if all(filters.holds(condition, entry) for condition in conditions)]

    def columns(self) -> list[Column]:
        with self._file.reading() as contents:
            return contents.columns()

    def row(self, doc: Doc) -> Row:
        return rows.find(self.rows(), doc)

    def column(self, id: str) -> Column:
        return columns.find(self.columns(), id)

    def cell(self, doc: Doc, column: str) -> Cell:
        return next(self._views([self.row(doc)])).cells([self.column(column)])[0]

    def cells(self) -> Iterator[Cell]:
        """Row by row."""
        asked = self.columns()
        return (cell for view in self._views(self.rows()) for cell in view.cells(asked))

    def table(self, since: int = 0) -> dict[str, Any]:
        """The rows, the columns, a glance at each cell, and the counts. With an earlier `version`, what has changed."""
        grid = Grid(self._file, self._sources)
        whole = not grid.versions.laid_out <= since <= grid.versions.version or not since
        shown = [cell for cell in grid.glances if whole or grid.proposal(cell[:2]).version > since]
        counts = {name: sum(getattr(cell, name) for cell in grid.glances) for name in MARKS}
        return {
            "version": grid.versions.version,
            "rows": [row.to_dict() for row in grid.rows] if whole else None,
            "columns": [column.to_dict() for column in grid.columns] if whole else None,
            "cells": shown,
            "counts": {"cells": len(grid.glances), **counts, "due": len(filling.due(grid))},
        }

    def queue(self, column: str | None = None) -> list[Glance]:
        """The cells to check: disputed, then flagged, then the least sure, and last those with no text to read."""
        grid = Grid(self._file, self._sources)
        wanted = None if column is None else columns.find(grid.columns, column).id
        left = [cell for cell in grid.glances if cell.flagged or not (cell.checked or cell.status == "waiting")]
        return sorted(
            (c for c in left if wanted in (None, c.column)),
            key=lambda c: (not c.disputed, not c.flagged, c.status == "unreadable", -c.doubt),
        )

    def export(self, format: str, *, semicolons: bool = False) -> bytes:
        """The table as the bytes of a "csv" or "xlsx" file. With `semicolons`, CSV has those, and decimal commas."""
        grid = Grid(self._file, self._sources)
        with self._file.reading() as contents:
            makers = contents.makers()
        return export.encode(self._views(grid.rows), grid.columns, methods.sheet(grid, makers), format, semicolons)

    def _views(self, known: Sequence[Row]) -> Iterator[RowView]:
        """One at a time, since each may hold its document."""
        return (RowView(self._file, self._sources, row) for row in self._sources.bookmarked(known))

    @contextmanager
    def _read_on(self, scheduler: str | None) -> Iterator[Sources]:
        with joined(scheduler, self._models.device) as cluster:
            yield self._sources._replace(cluster=cluster)


def _wanted(contents: Contents, column: Column, replacing: bool) -> Column:
    """Under the id by which it is known. One with no `_id` is first the column that has its wording."""
    known = contents.columns(removed_too=True)
    alike = (old for old in reversed(known) if old.text == column.text == column.id)
    same_id = next((old for old in known if old.id == column.id), None)
    old = same_id if same_id and same_id.text == column.text else next(alike, same_id)
    return replace(column, id=old.id) if old and replacing else old or column
