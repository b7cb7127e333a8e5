"""The reviews that a client may name: those in the folder beside the index, and the files that the user gave."""

import re
from collections.abc import Collection
from pathlib import Path

from situate.errors import NotHeldError, SituateError
from situate.paths import is_device

SUFFIX = ".review"
_NAME = re.compile(r"\w(?:[\w ,.()'&+-]{0,58}[\w)])?")


class ReviewFolder:
    def __init__(self, index: Path, given: Collection[Path] = ()) -> None:
        self.folder = index.with_name(f"{index.stem}-reviews")
        self._given = {file.stem: file.expanduser().resolve() for file in given}
        if len(self._given) < len(set(given)):
            raise SituateError("two reviews have the same name: rename one of the files")
        for file in (file for file in self._given.values() if not file.is_file()):
            raise SituateError(f"there is no review {file}: make it with `situate review`")

    def files(self) -> dict[str, Path]:
        """By name."""
        return dict(sorted(({file.stem: file for file in self.folder.glob(f"*{SUFFIX}")} | self._given).items()))

    def find(self, name: str) -> Path:
        if not (file := self.files().get(name)):
            raise NotHeldError(f"there is no review {name[:80]!r}: create it, or list the reviews")
        return file

    def place(self, name: str) -> Path:
        """Where the review of this name is, or is to be."""
        if file := self.files().get(name):
            return file
        if not _NAME.fullmatch(name) or is_device(name):
            raise SituateError(f"a review cannot be called {name[:80]!r}: use up to 60 letters, digits and spaces")
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise SituateError(f"cannot create {self.folder} ({error.strerror}): check its access") from None
        return self.folder / f"{name}{SUFFIX}"
