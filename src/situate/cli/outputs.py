"""The files that a command writes. None takes the place of a file that the user gave us to read."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from situate import formats
from situate.errors import SituateError
from situate.indexing.walk import Walk
from situate.store.database import Store, own_files
from situate.store.paths import native, real_path, spelled

Paths = Iterable[str | Path | None]


class Output:
    """A file to write, which is checked at once, so that no work is wasted.

    The `inputs` are never replaced. A file in the `scope` or the index is replaced only if we wrote it and it is
    unedited. Where there is no receipt to tell that, as for what situate 0.1 wrote, `has_our_header` decides.
    """

    def __init__(
        self,
        file: Path,
        index: Path,
        inputs: Paths = (),
        scope: Paths = (),
        has_our_header: Callable[[Path], bool] = lambda _: False,
    ) -> None:
        self._given, self.file = file.expanduser(), _real(file)
        self._index, self._has_our_header = index, has_our_header
        self._inputs, self._scope = ([_real(path) for path in paths if path] for paths in (inputs, scope))
        self._draft = self.file.with_name(f".draft-{os.getpid()}{file.suffix}")
        if not self._is_stream():
            self._check()
            with self._explained():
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
                yield self._draft
                self._check()  # a run can take hours, in which the file may be edited
                if self.file.exists():
                    shutil.copymode(self.file, self._draft)
                self._draft.replace(self.file)
        finally:
            self._draft.unlink(missing_ok=True)
        self.sign()

    def sign(self) -> None:
        """Note what the file holds now as ours."""
        with suppress(OSError):  # its header must then do
            self._receipt.parent.mkdir(parents=True, exist_ok=True)
            self._receipt.write_bytes(_checksum(self.file))

    @property
    def _receipt(self) -> Path:
        name = hashlib.sha256(os.fsencode(self.file)).hexdigest()[:32]
        return platformdirs.user_state_path("situate") / "outputs" / name

    def _is_stream(self) -> bool:
        return self._given.is_char_device() or self._given.is_fifo()

    def _check(self) -> None:
        cure = "name another file to write"
        if any(_same(self.file, path) for path in own_files(self._index)):
            raise SituateError(f"{self._given} is the index, or a part of it: {cure}")
        if any(_same(self.file, path) for path in self._inputs):
            raise SituateError(f"{self._given} is one of the files to read: {cure}")
        if not self.file.is_file():
            return
        signed = self._receipt.exists()
        if self._receipt.read_bytes() == _checksum(self.file) if signed else self._has_our_header(self.file):
            return
        if any(_same(self.file, native(path)) for path in self._sources()):
            what = "has been edited since situate wrote it" if signed else "is one of your documents"
            raise SituateError(f"{self._given} {what}, and is not overwritten: {cure}, or move it away")

    def _sources(self) -> Iterator[str]:
        """The files in scope or in the index, under any name that a link gives them."""
        with Store(self._index).reading() as index:
            roots, indexed = index.roots(), list(index.files())
        yield from indexed
        if formats.kind(self.file) and Walk(roots).owner(spelled(str(self.file))):  # the next run will index it
            yield str(self.file)
        walk = Walk({})
        for path in self._scope:
            if any(_same(folder, path) for folder in self.file.parents):
                yield str(self.file)
            walk.add(spelled(str(path)))
        yield from walk.stamps

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cure = "close it if it is open, or name another place"
            raise SituateError(f"cannot write {self._given} ({error.strerror}): {cure}") from None


def head(file: Path) -> bytes:
    """As much of a file as holds any header."""
    with file.open("rb") as content:
        return content.read(2**20)


def _real(path: str | Path) -> Path:
    return Path(real_path(os.path.expanduser(path)))  # noqa: PTH111  (it never raises)


def _same(one: Path, other: str | Path) -> bool:
    """Whatever the links and the letter case."""
    try:
        return one.samefile(other)
    except OSError:
        return one == Path(other)


def _checksum(file: Path) -> bytes:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").digest()
