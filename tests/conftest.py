import json
from typing import NamedTuple

import pytest
from chat_server import scripted
from hypothesis import settings

from situate import Library
from situate.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def json(self):
        (line,) = self.lines
        return line


@pytest.fixture(autouse=True)
def own_index(tmp_path_factory, monkeypatch):
    """No test touches the user's library."""
    monkeypatch.setenv("SITUATE_INDEX", str(tmp_path_factory.mktemp("index") / "index.sqlite"))
    monkeypatch.setenv("SITUATE_CHOICES", str(tmp_path_factory.mktemp("choices")))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))


@pytest.fixture
def library(own_index):
    return Library()


@pytest.fixture
def llm(monkeypatch):
    """A language model's server. It has a `url`, plays its `script`, and keeps the `requests`."""
    monkeypatch.delenv("SITUATE_LLM_KEY", raising=False)
    with scripted() as mock:
        yield mock


@pytest.fixture
def situate(capsys):
    """Runs the command line in this process, on the same index as `library`."""

    def run(*arguments):
        capsys.readouterr()
        code = main([str(argument) for argument in arguments])
        return Result(code, *capsys.readouterr())

    return run
