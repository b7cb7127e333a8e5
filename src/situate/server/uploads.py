"""The folder that keeps uploaded files."""

import itertools
import re
import shutil
from pathlib import Path
from typing import BinaryIO

from situate.errors import SituateError

_FORBIDDEN = re.compile('[\x00-\x1f\x7f<>:"|?*\ud800-\udfff\u202a-\u202e\u2066-\u2069]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)  # Windows opens these as devices
_STEM_BYTES = 180


def folder(index: Path) -> Path:
    return index.with_name(f"{index.stem}-uploads").resolve()


def plain_name(given: str) -> Path:
    """The last part of a client's name, as one that every system can store."""
    name = _FORBIDDEN.sub("_", re.split(r"[/\\]", given)[-1]).rstrip(" .")
    stem, dot, suffix = name.rpartition(".") if "." in name else (name, "", "")
    stem = stem.lstrip(" .").encode()[:_STEM_BYTES].decode(errors="ignore") or "upload"
    return Path(f"{'_' * bool(_DEVICE.match(stem))}{stem}{dot}{suffix[:16]}")


def save(content: BinaryIO, name: Path, into: Path) -> Path:
    """Never over another file: the second `a.pdf` is `a (2).pdf`."""
    try:
        into.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = _claim(name, into)
        try:
            with path.open("wb") as file:
                shutil.copyfileobj(content, file)
        except OSError:
            path.unlink()
            raise
    except OSError as error:
        raise SituateError(f"cannot save {name} in {into} ({error.strerror}): check its access and space") from None
    return path


def _claim(name: Path, into: Path) -> Path:
    for number in itertools.count(1):
        path = into / (name if number == 1 else f"{name.stem} ({number}){name.suffix}")
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        break
    return path
