"""The default models and their files, and the user's language model."""

from functools import cache
from pathlib import Path
from typing import Any

from situate.models import catalog, roles
from situate.models.catalog import ENCODER
from situate.models.chat import Chat
from situate.models.tokenizer import load_tokenizer

__all__ = ["ENCODER", "Chat", "count_tokens", "fetch", "listed"]

_tokenizer = cache(load_tokenizer)


def listed(large: bool) -> list[dict[str, Any]]:
    """Each one's facts, and whether it is `fetched`."""
    return [vars(own) | {"fetched": all(catalog.locate(own, file) for file in catalog.FILES)} for own in _models(large)]


def fetch(large: bool, folder: Path | None) -> None:
    """Copy them into a folder, or else make them ready for use."""
    if not folder:
        return roles.prepare_defaults("large" if large else None)
    for model in _models(large):
        catalog.copy_to(folder, model)


def count_tokens(text: str) -> int:
    return len(_tokenizer(ENCODER).encode(text))


def _models(large: bool) -> tuple[catalog.Model, ...]:
    return (*catalog.MODELS, catalog.LARGE_READER) if large else catalog.MODELS
