"""Tokenizers, and a way to encode a question without loading a vocabulary of 180,000 entries."""

import json
import sqlite3
from contextlib import closing
from functools import cached_property
from pathlib import Path

from tokenizers import Tokenizer

from situate.errors import SituateError
from situate.models import catalog
from situate.models.runtime import cached

QUICK_CHARACTERS = 4000  # in all; past that, loading the whole vocabulary pays


def load_tokenizer(model: catalog.Model) -> Tokenizer:
    return cached(
        catalog.cache_folder(model) / "tokenizer",
        lambda folder: _read(catalog.fetch(model, "tokenizer.json")).save(str(folder / "tokenizer.json"), pretty=False),
        lambda: prepare(_read(catalog.cache_folder(model) / "tokenizer" / "tokenizer.json")),
    )


def prepare(tokenizer: Tokenizer) -> Tokenizer:
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # a "[SEP]" in a document is text
    return tokenizer


class BytePairs:
    """A byte-pair tokenizer that starts at once.

    Only the merges whose result occurs in a text can act on it. So the first few texts are each encoded by a tiny
    tokenizer made of just those, looked up in SQLite, with the same result as the whole one.
    """

    def __init__(self, model: catalog.Model) -> None:
        self._model = model
        self._characters = 0
        self._file = catalog.cache_folder(model) / "merges" / "merges.sqlite"

    def ids(self, text: str) -> list[int]:
        self._characters += len(text)
        return (self._whole if self._characters > QUICK_CHARACTERS else self._just_for(text)).encode(text).ids

    @cached_property
    def _whole(self) -> Tokenizer:
        return load_tokenizer(self._model)

    def _just_for(self, text: str) -> Tokenizer:
        with closing(cached(self._file.parent, self._tabulate, lambda: sqlite3.connect(self._file))) as db:
            shell, longest = db.execute("SELECT shell, longest FROM tokenizer").fetchone()
            words = {word for word, _ in Tokenizer.from_str(shell).pre_tokenizer.pre_tokenize_str(text)}
            tails = {word[at : at + longest] for word in words for at in range(len(word))}
            # A part grows only while a token starts with it: in Chinese, a whole sentence is one word.
            query = """WITH RECURSIVE parts (part, rest) AS (
                    SELECT '', value FROM json_each(?) UNION ALL
                    SELECT part || substr(rest, 1, 1), substr(rest, 2) FROM parts WHERE rest != ''
                    AND EXISTS (SELECT 1 FROM tokens WHERE token >= part AND token < part || char(1114111))
                ) SELECT token, id, merges FROM tokens WHERE token IN (SELECT part FROM parts)"""
            rows = db.execute(query, [json.dumps(list(tails))]).fetchall()
        definition = json.loads(shell)
        merges = sorted((rank, [token[:cut], token[cut:]]) for token, _, made in rows for rank, cut in json.loads(made))
        definition["model"] |= {"vocab": {row[0]: row[1] for row in rows}, "merges": [pair for _, pair in merges]}
        return Tokenizer.from_str(json.dumps(definition))

    def _tabulate(self, folder: Path) -> None:
        definition = json.loads(prepare(_read(catalog.fetch(self._model, "tokenizer.json"))).to_str())
        vocabulary = definition["model"]["vocab"]
        made: dict[str, list[tuple[int, int]]] = {token: [] for token in vocabulary}
        for rank, (left, right) in enumerate(definition["model"]["merges"]):
            made[left + right].append((rank, len(left)))
        definition["model"] |= {"vocab": {}, "merges": []}
        definition["added_tokens"] = []
        with closing(sqlite3.connect(folder / self._file.name)) as db, db:
            db.execute(
                "CREATE TABLE tokenizer AS SELECT ? shell, ? longest", [json.dumps(definition), max(map(len, made))]
            )
            db.execute("CREATE TABLE tokens (token TEXT PRIMARY KEY, id INTEGER, merges TEXT) WITHOUT ROWID")
            rows = ((token, vocabulary[token], json.dumps(made[token])) for token in sorted(made))
            db.executemany("INSERT INTO tokens VALUES (?, ?, ?)", rows)


def _read(file: Path) -> Tokenizer:
    try:
        return Tokenizer.from_file(str(file))
    except Exception as error:  # the library raises nothing narrower
        raise SituateError(f"{file.resolve()} is damaged: delete it, and run `situate models fetch`") from error
