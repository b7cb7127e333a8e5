"""What is compared: a way to search or answer, and the options that it runs with."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from situate.errors import SituateError

MODES = ("default", "fast", "terms", "vectors", "documents", "ask")
_OF_INDEX = {"model": str, "adapter": str, "passage_size": int, "calibration": float}
_OF_LIBRARY = ("reranker", "reader")


@dataclass(frozen=True)
class Setting:
    name: str
    mode: str = "default"
    index: dict[str, Any] = field(default_factory=dict)  # options of `Library.index`
    models: dict[str, str] = field(default_factory=dict)  # options of `Library`

    @classmethod
    def parse(cls, text: str) -> "Setting":
        """Such as "fast", "fast,adapter=none" or "passage_size=300"."""
        mode, _, rest = text.partition(",")
        if "=" in mode:
            mode, rest = "default", text
        if mode not in MODES:
            raise SituateError(f"there is no setting {mode!r}: start with one of {', '.join(MODES)}")
        given = options(rest, [*_OF_INDEX, *_OF_LIBRARY])
        try:
            index = {name: kind(given[name]) for name, kind in _OF_INDEX.items() if name in given}
        except ValueError:
            raise SituateError(f"{text!r} has a bad number: write passage_size=300 or calibration=0.5") from None
        return cls(text, mode, index, {name: given[name] for name in _OF_LIBRARY if name in given})


def options(text: str, names: Collection[str]) -> dict[str, str]:
    """`name=value` pairs, parted by commas."""
    given = {}
    for pair in filter(None, text.split(",")):
        name, _, value = (part.strip() for part in pair.partition("="))
        if (name := name.replace("-", "_")) not in names or not value:
            raise SituateError(f"{pair!r} is no option: write name=value, with one of {', '.join(names)}")
        given[name] = value
    return given
