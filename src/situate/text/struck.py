"""Struck-out text is stored as ~~120 euros~~, as in Markdown. It is shown, but never searched or answered from."""

import re

_STRUCK = re.compile(
    r"(?<![~`{])~~(?![\s~])(?:(?!~~|\n[ \t]*\n).)++(?<!\s)~~(?!~)"
    r"|(?<!`)<(del|strike|s)>[^<\[]*+</\1>",  # Markdown's other way; in a model's prompt, <s> opens an [INST]
    re.DOTALL,
)
_LINE = re.compile(r"\S(?:.*\S)?")
_SEAM = re.compile(r"(?<=[^\s~])~~([ ^_]*)~~(?=[^\s~])")


def struck(text: str) -> str:
    return _LINE.sub(lambda line: f"~~{line[0].replace('~', '∼')}~~", text)


def seamless(text: str) -> str:
    """Joins the stretches that were struck one by one."""
    return _SEAM.sub(r"\1", text) if "~~" in text else text


def blanked(text: str) -> str:
    """With spaces in place of what is struck, so that offsets, lines and a table's cells hold."""
    if "~~" not in text and "</" not in text:
        return text
    return _STRUCK.sub(lambda found: re.sub(r"\\\||[^\n|]", lambda part: " " * len(part[0]), found[0]), text)


def standing(text: str) -> str:
    """Without what is struck."""
    kept = blanked(text)
    return text if kept == text else re.sub(r" (?=[ .,;:])", "", kept).strip()
