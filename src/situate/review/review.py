"""A review's verbs: add, fill, check, undo, read and export."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from situate.answer.answering import Answerer
from situate.errors import SituateError
from situate.indexing.cluster import joined
from situate.records import Document, Entry
from situate.review import adding, bibliography, cells, checks, columns, export, filling, rows, solvers
from situate.review.adding import Added
from situate.review.cells import Grid
from situate.review.checks import Verdict
from situate.review.columns import Column
from situate.review.file import ReviewFile
from situate.review.records import Cell, Glance, Key, Row
from situate.review.solvers import Models
from situate.review.sources import Sources
from situate.search import filters

Doc = str | int | os.PathLike[str]  # a row's `doc`, path, name or id
Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class Review:
    """A table of documents by questions, in a file of its own. Threads and processes may share it.

    Only `fill` runs a model. Every other change is on the disk when its call returns.
    """

    def __init__(self, file: Path, sources: Sources, answerer: Answerer, models: Models) -> None:
        self.file, self._file = file, ReviewFile(file)
        self._sources, self._answerer, self._models = sources, answerer, models

    def add(self, paths: Paths, *, without: Collection[Path] = (), scheduler: str | None = None) -> Added:
        """Add a row for each document in these files, folders and bibliographies, but for the files `without`."""
        names, locate = [paths] if isinstance(paths, str | os.PathLike) else paths, self._sources.indexer.locate
        located = locate(os.fspath(name) for name in names)
        with self._read_on(scheduler) as sources:
            return adding.add_paths(self._file, sources, located, locate(map(str, without)))

    def add_documents(self, entries: Iterable[Entry], cited_in: str | None = None) -> Added:
        """Add documents as `Library.documents` lists them; with the text of a bibliography, those that it cites."""
        wanted = {(entry.path, entry.doc) for entry in entries}
        found = [stored for stored in self._sources.documents() if (stored.entry.path, stored.entry.doc) in wanted]
        if cited_in is None:
            return Added(adding.update(self._file, self._sources, found), [])
        references = bibliography.parse(cited_in)
        attached = bibliography.among(references, {path for path, _ in wanted if path})
        return adding.add_cited(self._file, self._sources, [], references, attached, found)

    def add_columns(self, given: Iterable[Column | Mapping[str, Any] | str], *, replacing: bool = True) -> None:
        """Each is a question, or `{_id, text, type?, choices?}`. One with a known `_id` takes that column's place."""
        new = [Column.of(column) for column in ([given] if isinstance(given, str) else given)]
        with self._file.writing() as change:
            known = {column.id: column for column in change.columns()}
            for column in new:
                if column.id not in known or (replacing and column != known[column.id]):
                    change.put_column(column)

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
            change.remove_column(_column(change.columns(), column).id)

    def fill(self, *, redo: bool = False, scheduler: str | None = None) -> int:
        """Bring every unchecked cell up to date, or with `redo` answer them all anew. Returns how many were filled.

        With `scheduler`, a Dask cluster does the work.
        """
        with self._read_on(scheduler) as sources:
            look_again = partial(adding.update, self._file, sources)
            look_again()
            if redo:
                with self._file.writing() as change:
                    change.outdate()
            solver = partial(solvers.on_cluster, sources.cluster, self._models) if sources.cluster else solvers.here
            return filling.fill(self._file, partial(solver, sources, self._answerer), look_again)

    def check(
        self, doc: Doc, column: str, answer: str | None, quote: str | None = None, *, start: int | None = None
    ) -> Cell:
        """Give a cell its answer, or None for "not reported". `start` says where, if the quote occurs twice."""
        self.check_all([{"doc": doc, "column": column, "answer": answer, "quote": quote, "start": start}])
        return self.cell(doc, column)

    def check_all(self, given: Iterable[Verdict | Mapping[str, Any]]) -> None:
        """Each is `{doc, column, answer, quote?}`. If one is refused, none is stored."""
        known, asked, document = self.rows(), self.columns(), cache(self._sources.document)
        ready: dict[Key, tuple[Verdict, Row, Column, Document | None]] = {}
        edited = False
        for verdict in (own if isinstance(own, Verdict) else Verdict.of(own) for own in given):
            try:
                row, column = rows.find(known, verdict.doc), _column(asked, verdict.column)
                # A check with no quote needs no text, so a row whose file is gone can still be given one.
                digest, text = (row.digest, None) if row.missing and not verdict.quote else document(row)
            except SituateError as error:
                raise SituateError(f"{verdict.origin}{error}") from None
            ready[row.id, column.id] = verdict, replace(row, digest=digest), column, text
            edited |= digest != row.digest
        if edited:
            adding.update(self._file, self._sources)
        with self._file.writing() as change:
            for own in ready.values():
                checks.record(change, *own)

    def undo(self, doc: Doc | None = None, column: str | None = None) -> Cell:
        """Take back the latest check: of the review, a row, a column or a cell. Any before it stands again."""
        with self._file.writing() as change:
            known, asked = rows.named(change.rows()), change.columns()
            ids = {row.id for row in (known if doc is None else [rows.find(known, doc)])}
            names = {own.id for own in (asked if column is None else [_column(asked, column)])}
            standing = {key: check for key, check in change.standing().items() if key[0] in ids and key[1] in names}
            if not standing:
                raise SituateError("there is no check to undo")
            key = max(standing, key=lambda key: standing[key].id)
            change.undo(key, standing[key])
        return self.cell(*key)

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
        return _column(self.columns(), id)

    def cell(self, doc: Doc, column: str) -> Cell:
        return next(self._cells([self.row(doc)], [self.column(column)]))

    def cells(self) -> Iterator[Cell]:
        """Row by row."""
        return self._cells(self.rows(), self.columns())

    def table(self, since: int = 0) -> dict[str, Any]:
        """The rows, the columns, a glance at each cell, and the counts. With an earlier `version`, what has changed."""
        grid = self._grid()
        whole = not grid.versions.laid_out <= since <= grid.versions.version or not since
        shown = [cell for cell in grid.glances if whole or grid.proposal(cell[:2]).version > since]
        counts = {name: sum(getattr(cell, name) for cell in grid.glances) for name in ("checked", "changed", "flagged")}
        return {
            "version": grid.versions.version,
            "rows": [row.to_dict() for row in grid.rows] if whole else None,
            "columns": [column.to_dict() for column in grid.columns] if whole else None,
            "cells": shown,
            "counts": {"cells": len(grid.glances), **counts, "due": len(filling.due(grid))},
        }

    def queue(self, column: str | None = None) -> list[Glance]:
        """The cells to check: those that are flagged, then the least sure, and last those with no text to read."""
        grid = self._grid()
        wanted = None if column is None else _column(grid.columns, column).id
        left = [cell for cell in grid.glances if cell.flagged or not (cell.checked or cell.status == "waiting")]
        return sorted(
            (c for c in left if wanted in (None, c.column)),
            key=lambda c: (not c.flagged, c.status == "unreadable", -c.doubt),
        )

    def export(self, format: str) -> bytes:
        """The table as the bytes of a "csv" or "xlsx" file."""
        known, asked = self.rows(), self.columns()
        return export.encode(known, asked, self._cells(known, asked), format)

    def _grid(self) -> Grid:
        with self._file.reading() as contents:
            return Grid(contents)

    def _cells(self, known: Sequence[Row], asked: Sequence[Column]) -> Iterator[Cell]:
        for row in known:
            with self._file.reading() as contents:
                found = [cells.full(contents, row, column) for column in asked]
            document = cache(lambda row=row: self._sources.document(row)[1])
            yield from (cell if digest == row.digest else cells.relocated(cell, document) for cell, digest in found)

    @contextmanager
    def _read_on(self, scheduler: str | None) -> Iterator[Sources]:
        with joined(scheduler, self._models.device) as cluster:
            yield self._sources._replace(cluster=cluster)


def _column(known: Sequence[Column], name: str) -> Column:
    found = [column for column in known if column.id == name] or [column for column in known if column.text == name]
    if not found:
        ids = ", ".join(column.id for column in known[:30]) or "it has none"
        raise SituateError(f"{name} is no column of the review: add it first, or give one's `_id` ({ids})")
    return found[0]
