"""What a walk through a folder leaves out."""

import fnmatch
import os
import re
from collections.abc import Sequence
from functools import lru_cache
from glob import escape
from pathlib import PurePath

from situate.paths import inside

HIDDEN = (".", "~$")  # the second starts the lock file of an open Office document
CLUTTER = {"node_modules", "__pycache__", "site-packages"}
CLUTTER |= {"__MACOSX", "$RECYCLE.BIN", "System Volume Information", "lost+found", "Thumbs.db", "desktop.ini"}
MARKERS = frozenset(["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"])  # a folder that holds one is an environment or cache


def is_clutter(name: str) -> bool:
    return name.startswith(HIDDEN) or name in CLUTTER


def matches(path: str, root: str, globs: tuple[str, ...]) -> bool:
    """Whether one of a root's globs names this file or folder under it."""
    return bool(_pattern(root, globs).search(_from_root(path, root)))


def naming(path: str, root: str) -> str:
    """The glob for this one file or folder under a root."""
    return escape(_from_root(path, root))


def _from_root(path: str, root: str) -> str:
    return "/" + path[len(inside(root)) :].replace(os.sep, "/")


@lru_cache(256)
def _pattern(root: str, globs: tuple[str, ...]) -> re.Pattern[str]:
    forms = [form for glob in globs for form in _forms(root, glob.replace(os.sep, "/"))]
    return re.compile("|".join(map(_expression, forms)), re.IGNORECASE if os.name == "nt" else 0)


def _forms(root: str, glob: str) -> Sequence[str]:
    """A glob may also start with the root's path or name, as a shell completes it."""
    glob = glob.rstrip("/").removesuffix("/**")
    starts = (PurePath(root).as_posix(), PurePath(root).name, f"./{PurePath(root).name}", ".")
    return [glob, *(glob[len(start) :] for start in starts if glob.startswith(f"{start}/"))]


def _expression(glob: str) -> str:
    """As in .gitignore, `*` stays within a name, `**` spans folders, and a leading slash means the root."""
    names = [name for name in glob.split("/") if name]
    parts = ("(?:/[^/]+)*" if name == "**" else f"/{_name(name)}" for name in names)
    return f"(?:{'^' * glob.startswith('/')}{''.join(parts)}\\Z)" if names else "(?!)"


def _name(glob: str) -> str:
    def translated(token: str) -> str:
        if token.startswith("*"):
            return "[^/]*"
        return "(?!/)" + fnmatch.translate(token)[:-2]  # less its anchor

    return "".join(map(translated, re.findall(r"\*+|\[!?+\]?+[^]]*\]|.", glob, re.DOTALL)))
