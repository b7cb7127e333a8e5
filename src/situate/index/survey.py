"""Compare files with what the index knows of them. It writes nothing, and costs about one stat for each file."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from situate import formats
from situate.errors import SituateError
from situate.index import exclusion
from situate.index.snapshot import FileState, Root, Snapshot
from situate.index.walk import Walk, identity, kind, stamp
from situate.limits import Limits
from situate.paths import lineage, native, spelled
from situate.private import index_files
from situate.records import Skip, Unread

UNREADABLE, STOPPED = "unreadable", "stopped"
LISTED = 100  # unread files of one suffix, in a record
EMPTY = "it is empty: there is nothing to search"


class Wanted(NamedTuple):
    """What is to be indexed. None leaves a choice as it is recorded."""

    paths: Sequence[str]  # with none, every root
    exclude: Sequence[str] | None = None
    images: bool | None = None
    retry: bool = False  # unchanged files that could not be read are due too
    settings: Mapping[str, Any] = {}  # for `Settings.changed`


@dataclass
class Survey:
    roots: dict[str, Root | None] = field(default_factory=dict)  # to record, or with None to forget
    due: dict[str, FileState] = field(default_factory=dict)  # files to read, with their stamp and parser
    gone: list[str] = field(default_factory=list)
    vanished: list[str] = field(default_factory=list)  # roots, whose documents are kept
    unchanged: int = 0  # documents
    skipped: list[Skip] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # files of no kind that we know, but for those that were named

    @property
    def has_work(self) -> bool:
        return bool(self.roots or self.due or self.gone)


def survey(index: Snapshot, wanted: Wanted, limits: Limits) -> Survey:
    paths, recorded, found = wanted.paths, index.roots(), Survey()
    roots = dict(recorded)
    named = set(paths or recorded)
    known = index.files(_outermost(named))
    _check(paths, roots, index)
    walk = Walk(roots)
    _adopt(named, wanted.exclude, roots, walk)
    if wanted.images is not None:
        _choose_images(named, wanted.images, roots)
    starts = named | {root for root in roots if not named.isdisjoint(lineage(root))} if paths else set(roots)

    homes = {next((above for above in lineage(start) if above in roots), start) for start in starts}
    for root in sorted(homes & roots.keys()):
        if _has_vanished(root, roots[root]):
            owner = None if roots[root].identity.startswith("mount") else walk.owner(root)
            if owner and not _has_vanished(owner, roots[owner]):
                del roots[root]  # deleted from a folder that is followed
            else:
                found.vanished.append(root)
        elif root in starts:
            roots[root] = roots[root]._replace(identity=_identity(root))
    for start in sorted(starts):
        if start in roots or walk.owner(start):
            walk.add(start)

    found.roots = {path: roots.get(path) for path in roots.keys() | recorded if roots.get(path) != recorded.get(path)}
    found.skipped = [
        Skip(folder, f"the folder cannot be listed ({cause}): check its access")
        for folder, cause in walk.closed.items()
    ]
    found.unread = [path for path in walk.unread if path not in walk.stamps]
    out_of_reach = {*found.vanished, *walk.closed}
    found.gone = sorted(path for path in known.keys() - walk.stamps.keys() if out_of_reach.isdisjoint(lineage(path)))
    _compare(walk.stamps, known, signature(limits), wanted.retry, found)
    return found


def unread(paths: Iterable[str], index: Path) -> tuple[Unread, ...]:
    """The files of no kind that we read, by their suffix, and the commonest first. They are never stored."""
    kinds: dict[str, list[str]] = {}
    for path in sorted(set(paths) - set(map(spelled, index_files(index)))):
        kinds.setdefault(os.path.splitext(path)[1].lower(), []).append(path)  # noqa: PTH122
    kinds.pop(".review", None)  # ours, and often kept with its documents
    found = (Unread(suffix, len(files), tuple(files[:LISTED])) for suffix, files in kinds.items())
    return tuple(sorted(found, key=lambda kind: (-kind.count, kind.suffix)))


def signature(limits: Limits) -> str:
    return " ".join(map(str, astuple(limits)))


def skips(path: str, state: FileState) -> list[Skip]:
    return [Skip(path, reason) for reason in json.loads(state.skipped or "[]")]


def _outermost(paths: set[str]) -> list[str]:
    return [path for path in paths if len(paths.intersection(lineage(path))) == 1]


def _check(paths: Sequence[str], roots: Mapping[str, Root], index: Snapshot) -> None:
    for path in paths:
        if path not in roots and not stamp(path) and not index.files([path], 1):
            raise SituateError(f"{path} does not exist, or cannot be reached: check the path")


def _adopt(named: set[str], exclude: Sequence[str] | None, roots: dict[str, Root], walk: Walk) -> None:
    """A path becomes a root unless a root above it leads there. New globs join the old, which an empty one clears."""
    globs, afresh = (
        tuple(spelled(glob) for glob in exclude or () if glob),
        exclude is not None and not (exclude and all(exclude)),
    )
    for path in sorted(named):
        for root in roots.keys() & lineage(path):  # what was removed comes back when it is named
            if (own := exclusion.naming(path, root)) in roots[root].exclude:
                roots[root] = roots[root]._replace(exclude=tuple(glob for glob in roots[root].exclude if glob != own))
        if path in roots:
            roots[path] = (roots[path]._replace(exclude=()) if afresh else roots[path]).without(*globs)
        elif stamp(path) and (not walk.owner(path) or (globs and identity(path)) or _is_mount(path)):
            roots[path] = Root(globs, _identity(path))
    for root in sorted(roots) if globs else ():
        steps = list(lineage(root))
        above = [(at, path) for at, path in enumerate(steps) if path in named and path in roots]
        if any(exclusion.matches(step, path, globs) for at, path in above for step in steps[:at]):
            del roots[root]


def _choose_images(named: set[str], images: bool, roots: dict[str, Root]) -> None:
    """The choice holds for all that is under each folder."""
    for path in named:
        if images and identity(path):
            roots[path] = roots.get(path, Root((), _identity(path)))._replace(images=True)
    for path in roots if not images else ():
        if not named.isdisjoint(lineage(path)):
            roots[path] = roots[path]._replace(images=False)


def _is_mount(path: str) -> bool:
    return bool(identity(path)) and os.path.ismount(native(path))


def _identity(path: str) -> str:
    return "mount " * _is_mount(path) + identity(path)


def _has_vanished(path: str, root: Root) -> bool:
    """An unplugged disk leaves nothing, or an empty folder that is not the one we knew."""
    if not stamp(path):
        return True
    try:
        return _identity(path) != root.identity and not any(Path(native(path)).iterdir())
    except OSError:
        return False


def _compare(
    stamps: Mapping[str, str], known: Mapping[str, FileState], limits: str, retry: bool, found: Survey
) -> None:
    parser = cache(lambda name: formats.version(name) if name else "none")
    for path, now in stamps.items():
        state, version = known.get(path), parser(kind(path))
        if (
            not state
            or state.stamp != now
            or state.parser != version
            or (state.fault and (state.limits != limits or (retry and state.fault == UNREADABLE and version != "none")))
        ):
            found.due[path] = FileState(now, version)
        else:
            found.unchanged += state.documents
            if state.skipped:
                found.skipped += skips(path, state)
