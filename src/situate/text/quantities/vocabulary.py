"""The words of vocabulary.toml, as sets, tables and patterns."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path

TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def listed(name: str) -> list[str]:
    return _split(TABLES[name])


def lowered(name: str) -> frozenset[str]:
    return frozenset(word.lower() for word in listed(name))


def meanings(name: str) -> dict[str, str]:
    """Each word of a table, with the key that it stands under."""
    return {word: key for key, words in TABLES[name].items() for word in _split(words)}


def one_of(words: Iterable[str]) -> str:
    """A pattern in which the longest word wins."""
    return "|".join(re.escape(word).replace(r"\ ", r"\s") for word in sorted(words, key=len, reverse=True))


def _split(words: str) -> list[str]:
    return [word.replace("_", " ") for word in words.split()]


SCALES = {word.lower(): int(size) for word, size in meanings("scales").items()}
MONEY_SCALES = {word: int(size) for word, size in meanings("money_scales").items()}
