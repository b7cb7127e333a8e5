"""What every reader is given: the file, the limits on it, and a way to show progress."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from situate.errors import UnreadableError
from situate.formats.text import decode
from situate.limits import Limits

LOCKED = "it is password-protected: save a copy without the password"
CUT_SHORT = "it is cut short: save or fetch it again"


@dataclass(frozen=True)
class SourceFile:
    path: Path
    limits: Limits
    tick: Callable[[], None] = lambda: None

    def text(self) -> str:
        return decode(self.path.read_bytes())

    def check_depth(self, depth: int) -> None:
        if depth > self.limits.depth:
            raise UnreadableError(self.limits.refusal("depth", "its markup is nested too deeply"))

    def check_pages(self, count: int, name: str = "pages") -> None:
        if count > self.limits.pages:
            raise UnreadableError(self.limits.refusal("pages", f"it has {count:,} {name}"))

    def check_unpacked(self, size: int) -> None:
        if size > self.limits.unpacked_mb * 2**20:
            raise UnreadableError(self.limits.refusal("unpacked_mb", f"it unpacks to {size / 2**20:,.1f} MB"))
