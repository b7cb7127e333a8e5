"""The manual says what the program does."""

import re
import shlex
import shutil
from itertools import takewhile
from pathlib import Path

import pytest

from situate.cli import reference
from situate.cli.commands import parser_of

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def blocks(name, *languages):
    found = re.findall(r"(?ms)^```(\w*)\n(.*?)^```", PAGES[name].read_text("utf-8"))
    return [text.replace("\\\n", " ") for language, text in found if language in languages]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """With the files that the examples name."""
    for folder in "examples", "papers":
        shutil.copytree(ROOT / "examples", tmp_path / folder)
    monkeypatch.chdir(tmp_path)


def test_the_page_of_commands_is_current():
    assert PAGES["commands.md"].read_text("utf-8") == reference.page(), "run `make reference`"


@pytest.mark.parametrize("name", PAGES)
def test_every_link_leads_somewhere(name):
    links = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", PAGES[name].read_text("utf-8"))
    targets = [(PAGES[name].parent / file if file else PAGES[name], anchor) for file, anchor in links]
    assert [file for file, _ in targets if not file.exists()] == []
    assert [(file.name, anchor) for file, anchor in targets if anchor and anchor not in anchors(file)] == []


def test_the_program_takes_every_command_that_is_shown():
    shown = "".join(text for name in PAGES for text in blocks(name, "sh", "console"))
    commands = [shlex.split(line, comments=True) for line in re.findall(r"(?m)^(?:\$ )?situate (.*)", shown)]
    for name, *words in (command for command in commands if not any("..." in word for word in command)):  # no outline
        parser_of(name).parse_intermixed_args(list(takewhile(lambda word: word not in ("|", ">"), words)))
    assert len(commands) > 20


@pytest.mark.parametrize("name", ["README.md", "books.md", "building.md", "figures.md", "indexing.md", "reviews.md"])
def test_a_session_prints_what_is_shown(name, checkout, situate):
    """A page shows only some lines, and … stands for any text."""
    steps = re.findall(r"(?m)^\$ situate (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(name, "console")))
    for command, lines in steps:
        result = situate(*shlex.split(command, comments=True))
        assert result.code != 2, (command, result.err)
        for line in lines.splitlines():
            pattern = ".*".join(map(re.escape, line.split("…")))
            assert re.search(f"(?m)^{pattern}", result.out.replace("examples\\", "examples/")), (command, result.out)
    assert steps


@pytest.mark.parametrize("name", ["building.md", "encoders.md", "reviews.md"])
def test_the_python_runs(name, checkout):
    program = "\n".join(blocks(name, "python"))
    assert "import" in program
    exec(program, {})
