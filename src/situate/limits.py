"""The sizes past which input is refused."""

import os
from dataclasses import dataclass, fields

from situate.errors import SituateError


@dataclass(frozen=True)
class Limits:
    """Each limit is raised by an environment variable: `pages` by `SITUATE_MAX_PAGES`, and so on."""

    file_mb: int = 512
    unpacked_mb: int = 1024
    pages: int = 20_000
    depth: int = 1_000
    question_chars: int = 10_000
    body_mb: int = 64
    parse_seconds: int = 120  # without progress, for one file
    parse_memory_mb: int = 4096
    text_mb: int = 64  # of one document, which takes up to 40 times as much memory while it is read

    @classmethod
    def from_environment(cls) -> "Limits":
        given = {}
        for limit in fields(cls):
            if text := os.environ.get(variable(limit.name)):
                if not text.isdecimal() or not int(text):
                    raise SituateError(f"{variable(limit.name)} is {text!r}: set it to a whole number above 0")
                given[limit.name] = int(text)
        return cls(**given)

    def refusal(self, name: str, what: str) -> str:
        """The message for input past a limit, where `what` says what was found: "it has 30,000 pages"."""
        return f"{what}, past the limit of {getattr(self, name):,}: raise it with {variable(name)}"


def variable(name: str) -> str:
    return f"SITUATE_MAX_{name.upper()}"
