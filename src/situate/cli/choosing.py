"""A question that comes back, as a prompt in a terminal."""

import sys
from collections.abc import Callable
from typing import Any

from situate.cli import terminal
from situate.records import Answer


def is_watched() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))


def settled(answer: Answer, ask: Callable[..., Answer]) -> Answer:
    """Puts each choice to the user, and asks again with the reply. An empty reply leaves it open."""
    while options := _options(answer):
        choices = (answer.details or {})["choices"]
        terminal.note((answer.reason or "").removesuffix(f" {'; '.join(choices)}"))
        for number, choice in enumerate(choices, 1):
            terminal.note(f"  {number}  {choice}")
        if not (option := _reply(options)):
            break
        answer = ask(**option)
    return answer


def _options(answer: Answer) -> list[dict[str, Any]]:
    details = answer.details or {}
    assumed = [{"assume": [option]} for option in details.get("assume", ())]
    return assumed or [{"program": program} for program in details.get("programs", ())]


def _reply(options: list[dict[str, Any]]) -> dict[str, Any] | None:
    numbered = {str(number): option for number, option in enumerate(options, 1)}
    while True:
        print("Which? A number, or Enter for none: ", end="", file=sys.stderr, flush=True)
        if not (reply := sys.stdin.readline().strip()) or reply in numbered:
            return numbered.get(reply)
