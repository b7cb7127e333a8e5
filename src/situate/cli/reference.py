"""The manual's page of commands, written from their parsers: `python -m situate.cli.reference FILE`."""

import sys
from argparse import SUPPRESS, Action
from pathlib import Path

from situate.cli.commands import COMMANDS, parser_of

_HEAD = """\
# Commands

<!-- `make reference` writes this page from the program. -->

Results go to stdout, and all else to stderr. The exit status is 0 if the work was done or something was found, 1 if
a single question found nothing, 2 on an error, and 130 after Ctrl-C. Every command takes `--help`, and:
"""


def page() -> str:
    """An option is described under the first command that takes it."""
    rows = {name: {_row(own): own for own in parser_of(name)._actions if _is_listed(own)} for name in COMMANDS}
    shared = [row for row in rows["index"] if all(row in own for own in rows.values())]
    parts, seen = [_HEAD, "".join(shared)], set(shared)
    for name, own in rows.items():
        usage = " ".join(["situate", name, *(_written(word) for word in own.values() if _is_needed(word))])
        parts += f"## {name}\n", f"`{usage}`: {COMMANDS[name]}.\n"
        parts += ["".join(new)] if (new := [row for row in own if row not in seen]) else []
        again = [
            f"`{word.option_strings[0]}`"
            for row, word in own.items()
            if row in seen and word.option_strings and row not in shared
        ]
        parts += [f"As above: {', '.join(again)}.\n"] if again else []
        seen.update(own)
    return "\n".join(parts)


def _is_listed(action: Action) -> bool:
    return action.help != SUPPRESS and action.dest != "help"


def _is_needed(action: Action) -> bool:
    return action.required or not action.option_strings


def _written(action: Action) -> str:
    """As it is typed."""
    value = str(action.metavar or ("|".join(map(str, action.choices)) if action.choices else action.dest.upper()))
    shapes: dict[object, str] = {0: "", "?": f"[{value}]", "*": f"[{value}...]", "+": f"{value}..."}
    shape = value if "..." in value else shapes.get(action.nargs, value)
    return f"{', '.join(action.option_strings)} {shape}".strip()


def _row(action: Action) -> str:
    return f"- `{_written(action)}`: {(action.help or '') % vars(action)}\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(page(), "utf-8", newline="\n")
