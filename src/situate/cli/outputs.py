"""The files that a command writes. Unless the user says so, none takes the place of a file that a person made."""

import hashlib
import os
import shutil
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from situate import private
from situate.errors import SituateError
from situate.paths import real_path


def add_overwrite(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--overwrite", action="store_true", help="replace a file that situate did not write, or that was edited since"
    )


class Output:
    """A file to write, which is checked at once, so that no work is wasted.

    It replaces an empty file, or one that is as we wrote it. With `overwrite` it replaces any other too, but for the
    index and the `inputs`.
    """

    def __init__(self, file: Path, index: Path, inputs: Iterable[Path | None], overwrite: bool) -> None:
        self._given, self.file, self._overwrite = file.expanduser(), _real(file), overwrite
        self._draft = self.file.with_name(f".draft-{os.getpid()}{file.suffix}")
        if self._is_stream():
            return
        if any(_same(self.file, Path(path)) for path in private.index_files(index)):
            raise SituateError(f"{self._given} is the index, or a part of it: name another file to write")
        if any(_same(self.file, _real(path)) for path in inputs if path):
            raise SituateError(f"{self._given} is one of the files to read: name another file to write")
        with self._explained():
            self._check()
            if self.file.exists():
                self.file.open("r+b").close()
            self._draft.touch()
            self._draft.unlink()

    def write(self, content: bytes) -> None:
        with self.replacing() as draft:
            draft.write_bytes(content)

    @contextmanager
    def replacing(self) -> Iterator[Path]:
        """Gives a draft to fill, which then takes the file's place in one step: a stop never leaves half a file."""
        if self._is_stream():
            yield self._given
            return
        try:
            with self._explained():
                self._draft.touch()
                if self.file.exists():
                    shutil.copymode(self.file, self._draft)
                yield self._draft
                self._check()  # a run can take hours, in which the file may be edited
                self._draft.replace(self.file)
        finally:
            self._draft.unlink(missing_ok=True)
        self.sign()

    def sign(self) -> None:
        """Note what the file holds now as ours."""
        with suppress(OSError):  # the next run then needs --overwrite
            private.own_folder(self._receipt.parent)
            self._receipt.write_bytes(_checksum(self.file))

    @property
    def _receipt(self) -> Path:
        return private.state_folder() / "outputs" / hashlib.sha256(os.fsencode(self.file)).hexdigest()[:32]

    def _is_stream(self) -> bool:
        return self._given.is_char_device() or self._given.is_fifo()

    def _check(self) -> None:
        if self._overwrite or not self.file.is_file() or not self.file.stat().st_size:
            return
        cure = "name another file to write, or give --overwrite"
        if not self._receipt.exists():
            raise SituateError(f"{self._given} exists, and situate did not write it there: {cure}")
        if self._receipt.read_bytes() != _checksum(self.file):
            raise SituateError(f"{self._given} has been edited since situate wrote it: {cure}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cure = "close it if it is open, free some space, or name another place"
            raise SituateError(f"cannot write {self._given} ({error.strerror or error}): {cure}") from None


def _real(path: Path) -> Path:
    return Path(real_path(os.path.expanduser(path)))  # noqa: PTH111  (it never raises)


def _same(one: Path, other: Path) -> bool:
    """Whatever the links and the letter case."""
    try:
        return one.samefile(other)
    except OSError:
        return one == other


def _checksum(file: Path) -> bytes:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").digest()
