"""A question is read in the light of those before it, on every interface."""

import json
import os
import subprocess
import sys

import pytest

from situate import SituateError

RULES = """# Boatyard rules

## Winter storage

Members may store a boat in the shed. It may stay there for five months. Storage costs 80 pounds.

## The crane

Members may book the crane. A booking lasts two hours. The crane costs 35 pounds.

## The gate

The gate is locked at nine every evening.
"""
SHED, CRANE = "can i keep my boat in the shed", "can i use the crane"


@pytest.fixture
def rules(tmp_path):
    (file := tmp_path / "rules.md").write_text(RULES)
    return file


@pytest.mark.parametrize(
    ("history", "question", "right", "wrong"),
    [
        ([SHED], "and how long for?", "five months", "two hours"),
        ([CRANE], "and how long for?", "two hours", "five months"),
        ([SHED, CRANE], "what does it cost", "35 pounds", "80 pounds"),
        ([CRANE], "when is the gate locked", "nine", "crane"),
    ],
)
def test_a_follow_up_is_understood_and_a_new_subject_is_not_dragged_back(
    situate, rules, tmp_path, history, question, right, wrong
):
    (queries := tmp_path / "queries.jsonl").write_text(json.dumps({"text": question, "history": history}))
    said = situate("ask", "--queries", queries, rules, "--json").json["claims"][0]["text"]
    assert right in said and wrong not in said


def test_a_history_that_is_no_list_is_refused(situate, library, rules, tmp_path):
    with pytest.raises(SituateError, match="list of the earlier questions"):
        library.ask("how long for", paths=rules, history=SHED)
    (queries := tmp_path / "queries.jsonl").write_text(json.dumps({"text": "how long for", "history": SHED}))
    result = situate("ask", "--queries", queries, rules)
    assert result.code == 2 and 'line 1: "history"' in result.err


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_with_no_question_a_terminal_holds_a_conversation(rules):
    keyboard, terminal = os.openpty()
    os.write(keyboard, f"{CRANE}\nwhat does it cost\n\x04".encode())
    command = [sys.executable, "-m", "situate", "ask", rules]
    done = subprocess.run(command, stdin=terminal, capture_output=True, text=True, timeout=300)
    for end in (keyboard, terminal):
        os.close(end)
    _, first, second, _ = done.stdout.split("? ")
    assert done.returncode == 0 and "book the crane" in first and "35 pounds" in second.splitlines()[0]


def test_a_terminal_shows_the_likeliest_passages_before_the_answer(situate, rules, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    result = situate("ask", CRANE, rules)
    assert "Found so far" in result.err and "book the crane" in result.err and "Found so far" not in result.out
