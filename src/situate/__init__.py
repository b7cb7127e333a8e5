"""Find the evidence for a question in long documents, and answer with citations."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from situate.errors import SituateError
    from situate.library import Library
    from situate.records import Answer, Hit

__all__ = ["Answer", "Hit", "Library", "SituateError"]

_HOMES = {"Answer": "records", "Hit": "records", "Library": "library", "SituateError": "errors"}


def __getattr__(name: str) -> Any:
    """Each is imported on first use: a parser's process needs no numpy, and the command must first catch Ctrl-C."""
    if name not in _HOMES:
        raise AttributeError(f"module 'situate' has no attribute {name!r}")
    return getattr(import_module(f"situate.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
