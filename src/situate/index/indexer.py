"""The changes that the facade asks of an index."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing, nullcontext
from dataclasses import replace
from typing import Any

from situate import private
from situate.display.wording import IF_UNREAD, unread_in_words
from situate.errors import SituateError
from situate.index import exclusion, matrix, walk
from situate.index.analysis import Cutting
from situate.index.cluster import Cluster
from situate.index.database import Store
from situate.index.embedding import Chosen, embed_missing
from situate.index.head_start import WORTH, HeadStart, loads
from situate.index.settings import Settings
from situate.index.snapshot import Snapshot, Stored, Within
from situate.index.survey import Survey, Wanted, survey, unread
from situate.index.update import Update
from situate.limits import Limits
from situate.models.encoder import Embedder
from situate.paths import inside, lineage, native, real_path, spelled
from situate.records import Changes, Document, Skip, Unread
from situate.warnings import warn

PATIENCE = 10.0  # seconds to wait for another process's vectors, which may be the ones we need
NAMED_SKIPS = 5  # in the warnings of a search


class Indexer:
    def __init__(self, store: Store, limits: Limits, encoder: Callable[[Settings], Embedder]) -> None:
        self._store, self._limits, self._encoder = store, limits, encoder
        self._just_read: set[str] = set()  # paths whose vectors are ours to add
        self._checksums: dict[tuple[str, str], bytes | None] = {}  # by path and stamp, where no stamp can be recorded

    def locate(self, names: Iterable[str]) -> tuple[str, ...]:
        """Absolute paths with their links resolved, but for a link that the index knows by its own name."""
        return tuple(map(self._locate, names))

    def index(self, wanted: Wanted, cluster: Cluster | None = None) -> Changes:
        with self._store.reading() as index:
            old = Settings.of(index)
            settings, found = old.changed(wanted.settings), survey(index, wanted, self._limits)
            within = (wanted.paths or None) if settings == old else None
            idle = settings == old and self._is_current(index, found, settings, within) and not index.has_leftovers()
            recorded = index.setting("encoding")
        _warn_of_vanished(found)
        if settings != old:
            self._encoder(settings).question("ready")  # a model that cannot be loaded must not be recorded
        if recorded and (settings.model, settings.adapter) != (old.model, old.adapter):
            warn(f"the index was built with {_name(old)}: it is all embedded again with {_name(settings)}")
        if idle:
            changes = Changes(unchanged=found.unchanged, skipped=tuple(sorted(found.skipped, key=lambda s: s.doc)))
        else:
            is_long = not cluster and sum(state.size for state in found.due.values()) > WORTH
            changes = self._update(wanted, within, cluster, is_long and loads(self._encoder(settings)))
        for renew in (False, True):  # first what has no vector at all
            self._embed(within, PATIENCE, cluster=cluster, renew=renew)
        return replace(changes, unread=unread(found.unread, self._store.file))

    def ensure(self, paths: Sequence[str]) -> None:
        """Read these paths if need be, short of their vectors. If nothing has changed, it takes no lock."""
        if not paths:
            return
        with self._store.reading() as index:
            settings, found = Settings.of(index), survey(index, Wanted(paths), self._limits)
            current = self._is_current(index, found, settings, paths)
            skipped = [skip for skip in found.skipped if not index.file(skip.doc)]  # a file's are among its gaps
            if not (current or self._store.writable):
                reason = f"it is not in the index {self._store.file}, which is read-only: give --index another file"
                skipped += [Skip(path, reason) for path in found.due if not index.file(path)]
        _warn_of_vanished(found)
        if not current and self._store.writable:
            self._update(Wanted(paths), paths)
            self._just_read.update(paths)
        warn(*(f"{skip.doc}: {skip.reason}" for skip in skipped[:NAMED_SKIPS]))
        if len(skipped) > NAMED_SKIPS:
            warn(f"{len(skipped) - NAMED_SKIPS:,} more files or folders are left out: `situate index` names them")
        if kinds := unread(found.unread, self._store.file):
            warn(f"not read: {'; '.join(unread_in_words(kinds))}: {IF_UNREAD}")

    def unread(self, index: Snapshot) -> tuple[Unread, ...]:
        """What the roots hold now that is of no kind we read."""
        around = walk.Walk(roots := index.roots())
        for root in roots:
            around.add(root)
        return unread(around.unread - around.stamps.keys(), self._store.file)

    def embed(self, paths: Sequence[str], chosen: Chosen | None = None) -> None:
        """Add the vectors that these paths lack. Those of files that another process has read are left to it."""
        if paths and self._store.writable:
            self._embed(paths, 0 if self._just_read.isdisjoint(paths) else PATIENCE, chosen=chosen)
            self._just_read.difference_update(() if chosen else paths)

    def stale(self, index: Snapshot, paths: Iterable[str]) -> set[str]:
        """Those of these files that are no longer as they were read."""
        return {path for path in paths if self._is_stale(index, path)}

    def refresh(self, paths: set[str], spent: set[str]) -> set[str]:
        """Read stale files again, but for those whose turn is `spent`. Returns those that cannot be quoted."""
        if self._store.writable:
            try:
                self.ensure(found := self._whereabouts(paths - spent))
                self.embed(found)
            except SituateError as error:  # the files are then left out, and the rest is searched
                warn(str(error))
        with self._store.reading() as index:
            lost = self.stale(index, paths) | (paths & spent)
            dropped = {path for path in paths if not index.file(path)}
        for these, fate in (lost, "is left out, as it is gone or has changed"), (dropped, "is gone, and is not quoted"):
            if these:
                others = f" (and {len(these) - 1:,} more)" * (len(these) > 1)
                warn(f"{min(these)}{others} {fate}: `situate index` brings the index up to date")
        return lost

    def add(self, document: Document) -> Changes:
        with self._store.writing() as index:
            settings = Settings.of(index)
            update = Update(index, Cutting.of(settings, self._encoder(settings)), self._limits)
            settings.save(index)
            update.text(document)
            changes = update.finish([""])
        embed_missing(self._store, self._encoder(settings), settings, [""])
        return changes

    def remove(self, names: Sequence[str]) -> int:
        """Each name is a document's id, a file or a folder. If one is unknown, nothing is removed."""
        paths = dict(zip(map(spelled, names), self.locate(names), strict=True))
        with self._store.writing() as index:
            roots = index.roots()
            gone, places = _named(index, paths)
            for stored in gone:
                index.drop_document(stored.id)
                index.drop_bookmark(stored.entry.path or "", stored.entry.doc)
            for root in [root for root in roots if not places.isdisjoint(lineage(root))]:
                index.drop_root(root)
                del roots[root]
            followed = walk.Walk(roots)
            for place in sorted(places):
                if walk.stamp(place) and (owner := followed.owner(place)):
                    roots[owner] = roots[owner].without(exclusion.naming(place, owner))
                    index.put_root(owner, roots[owner])
            files = sorted({stored.entry.path for stored in gone if stored.entry.path})
            for path in files:
                if (state := index.file(path)) and index.ids(path):
                    index.put_file(path, state._replace(parser="", checksum=None))
                else:
                    index.drop_file(path)
            index.set("removed", sorted({*index.setting("removed", ()), *map(name_of_removed, files)}))
            index.sweep(spares_too=True)
            matrix.discard(self._store.file)
            if any(stored.entry.type == "beancount" for stored in gone):
                private.forget_ledgers()
            if not index.purge():
                warn(f"the removed text stays in {self._store.file}-wal until other readers close the index")
        if back := next((path for path in files if walk.stamp(path) and (path in roots or followed.owner(path))), None):
            warn(f"indexing will read {back} again: take the document out of that file, or remove the whole file")
        return len(gone)

    def _locate(self, name: str) -> str:
        if not name or "\0" in name:
            raise SituateError(f"{name!r} is no path: name a file or a folder")
        typed = os.path.expanduser(native(name))  # noqa: PTH111
        absolute, real = spelled(os.path.abspath(typed)), spelled(real_path(typed))  # noqa: PTH100
        if absolute != real:
            with self._store.reading() as index:
                for head in lineage(absolute):
                    path = spelled(os.path.realpath(native(head))) + absolute[len(head) :]
                    if path != real and index.files([path], 1):
                        return path
            if os.path.isfile(typed) and walk.suffix(real) != walk.suffix(absolute):  # noqa: PTH113
                folder, own = os.path.split(absolute)  # only the link's name tells the format
                return inside(spelled(real_path(native(folder)))) + own
        return real

    def _whereabouts(self, paths: set[str]) -> list[str]:
        """These files, less those of vanished roots, and the new files that those which are gone may have become."""
        with self._store.reading() as index:
            around = walk.Walk(index.roots())
            present = {path for path in paths if walk.stamp(path)}
            gone = {path: owner for path in paths - present if (owner := around.owner(path)) and walk.stamp(owner)}
            sizes = {state.size for state in index.files(list(gone)).values()}
            for owner in set(gone.values()):
                around.add(owner)
            alike = (path for path, stamp in around.stamps.items() if int(stamp.split()[0]) in sizes)
            return sorted({*present, *gone, *(path for path in alike if not index.file(path))})

    def _is_current(self, index: Snapshot, found: Survey, settings: Settings, within: Within) -> bool:
        cutting = Cutting.of(settings, self._encoder(settings))
        return not found.has_work and not index.laid_out_otherwise(str(cutting), within)

    def _is_stale(self, index: Snapshot, path: str) -> bool:
        state, now = index.file(path), walk.stamp(path)
        if not state or state.stamp == now:
            return False
        if not (now and state.checksum) or self._store.writable:
            return True
        if (path, now) not in self._checksums:
            self._checksums[path, now] = walk.checksum(path, state.size)
        return self._checksums[path, now] != state.checksum

    def _update(self, wanted: Wanted, within: Within, cluster: Cluster | None = None, embed: bool = False) -> Changes:
        """Looks again, since another writer may have done the work while we waited. With `embed`, vectors are begun."""
        with self._store.writing() as index:
            settings = Settings.of(index).changed(wanted.settings)
            encoder = self._encoder(settings)
            with closing(HeadStart(self._store, encoder, settings)) if embed else nullcontext() as head_start:
                update = Update(index, Cutting.of(settings, encoder), self._limits, cluster, head_start)
                settings.save(index)
                update.files(survey(index, wanted, self._limits))
                return update.finish(within)

    def _embed(self, within: Within, patience: float, renew: bool = False, **how: Any) -> None:
        """With no patience, the work is left to another process that is at it."""
        with self._store.reading() as index:
            encoder = self._encoder(settings := Settings.of(index))
            stand_ins = () if renew else settings.stand_ins(encoder.fingerprint)
            if not index.unembedded(within, encoder.fingerprint, *stand_ins):
                return
        if not patience and self._store.is_busy():
            return
        with self._store.embedding(patience) as alone:
            if alone or patience:
                embed_missing(self._store, encoder, settings, within, renew=renew, **how)


def name_of_removed(path: str) -> str:
    """What the index keeps of a removed file, so that no review brings it back unasked."""
    return hashlib.blake2b(json.dumps(path).encode(), digest_size=8).hexdigest()


def _named(index: Snapshot, paths: Mapping[str, str]) -> tuple[list[Stored], set[str]]:
    """The documents that these names stand for, and the paths of those names that are no document's id."""
    documents = index.documents()
    ids = {stored.entry.doc for stored in documents if stored.entry.doc != stored.entry.path} & paths.keys()
    places = {path for name, path in paths.items() if name not in ids}
    files = index.files(list(places))
    known = {place for path in (*index.roots(), *files) for place in lineage(path)}
    if unknown := [name for name, path in paths.items() if name not in ids and path not in known]:
        raise SituateError(f"{unknown[0]} is not in the index: `situate status --list` lists what is")
    return [stored for stored in documents if stored.entry.doc in ids or stored.entry.path in files], places


def _warn_of_vanished(found: Survey) -> None:
    for root in found.vanished:
        warn(f"{root} is gone, and its documents are kept until it is back: `situate remove` forgets them")


def _name(settings: Settings) -> str:
    return f"{settings.model} (adapter: {settings.adapter})"
