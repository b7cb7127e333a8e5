"""Paths as the index holds them: absolute, and valid Unicode even where a file's name is not."""

import os
import re
from collections.abc import Iterator


def spelled(path: str) -> str:
    """A byte that is not UTF-8 becomes U+FFFD and its code, which SQLite and JSON can hold."""
    return path if path.isascii() else re.sub("[\ud800-\udfff]", lambda found: f"\ufffd{ord(found[0]):X}", path)


def native(path: str) -> str:
    """The name that the system knows a `spelled` path by."""
    return path if path.isascii() else re.sub("\ufffd(D[89A-F][0-9A-F]{2})", lambda found: chr(int(found[1], 16)), path)


def inside(folder: str) -> str:
    """What every path in a folder starts with."""
    return folder.rstrip(os.sep) + os.sep


def is_under(path: str, root: str) -> bool:
    return path == root or path.startswith(inside(root))


def lineage(path: str) -> Iterator[str]:
    """The path, then each folder above it."""
    yield path
    while (parent := os.path.dirname(path)) != path:  # noqa: PTH120
        yield (path := parent)
