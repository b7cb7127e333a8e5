"""What an index is built with. It is recorded, so that later runs and searches use the same."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from situate.errors import SituateError
from situate.index.snapshot import Snapshot
from situate.index.writer import Writer
from situate.models.calibration import STOCK, Calibration
from situate.models.catalog import ENCODER
from situate.text import passages

LONG_PASSAGE = 1000  # characters; a shorter passage is about one basket, and is not calibrated
# The default encoder's fingerprint with each adapter that has shipped. Each adds a small residual to the same model's
# vector, so a question's vector can be compared with any of them. Empty this if the default model changes.
SHIPPED = ("595a6ffd32c9d02b2610103237df2ae4", "595a6ffd32c9d02be35faa5c056e9a5d")


@dataclass(frozen=True)
class Settings:
    model: str = ENCODER.name
    adapter: str = "default"  # or "none", or a file's absolute path
    passage_size: int = passages.SIZE
    calibration: float = Calibration.strength

    def __post_init__(self) -> None:
        Calibration(self.calibration)
        if not 100 <= self.passage_size <= 8000:
            raise SituateError(f"a passage size of {self.passage_size} is out of range: give 100 to 8000 characters")

    @classmethod
    def of(cls, index: Snapshot) -> "Settings":
        return cls(**index.setting("encoding", {}))

    def changed(self, given: Mapping[str, Any]) -> "Settings":
        """These settings, but for those that are given, and are not None."""
        new = {name: value for name, value in given.items() if value is not None}
        if new.get("adapter", "none") not in ("default", "none"):
            new["adapter"] = str(Path(new["adapter"]).expanduser().resolve())
        if new.get("model") and Path(new["model"]).is_dir():
            new["model"] = str(Path(new["model"]).resolve())
        return replace(self, **new)

    def stand_ins(self, fingerprint: str) -> tuple[str, ...]:
        """The encoders whose vectors will do until this one's replace them. What a user has named is never mixed."""
        default = (self.model, self.adapter) == (ENCODER.name, "default")
        return tuple(earlier for earlier in SHIPPED if default and earlier != fingerprint)

    def save(self, index: Writer) -> None:
        if index.setting("encoding") != asdict(self):
            index.set("encoding", asdict(self))

    @property
    def passage_calibration(self) -> Calibration:
        return Calibration(self.calibration, even=True) if self.passage_size >= LONG_PASSAGE else STOCK
