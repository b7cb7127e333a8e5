"""Text that is shown but does not stand, and so is never searched or answered from.

It is struck out, and stored as ~~120 euros~~ as in Markdown; or it is an option of a form that was not the one ticked.
"""

import re

_STRUCK = re.compile(
    r"(?<![~`{])~~(?![\s~])(?:(?!~~|\n[ \t]*\n).)++(?<!\s)~~(?!~)"
    r"|(?<!`)<(del|strike|s)>[^<\[]*+</\1>",  # Markdown's other way; in a model's prompt, <s> opens an [INST]
    re.DOTALL,
)
_LINE = re.compile(r"\S(?:.*\S)?")
_SEAM = re.compile(r"(?<=[^\s~])~~([ ^_]*)~~(?=[^\s~])")
_LINE_OR_CELL = re.compile(r"[^\n|]+")
_QUESTION = re.compile(r"(?:[^☐☑☒]*[:?：？])?\s*")
_LABEL = r"(?:(?!\. )[^☐☑☒:?：？]){1,60}"
_OPTIONS = [re.compile(f"[☐☑☒]{_LABEL}"), re.compile(rf"{_LABEL}[☐☑☒]\s*")]  # a box before its label, or after it


def struck(text: str) -> str:
    return _LINE.sub(lambda line: f"~~{line[0].replace('~', '∼')}~~", text)


def seamless(text: str) -> str:
    """Joins the stretches that were struck one by one."""
    return _SEAM.sub(r"\1", text) if "~~" in text else text


def blanked(text: str) -> str:
    """With spaces in place of what does not stand, so that offsets, lines and a table's cells hold."""
    if "☐" in text:
        text = _LINE_OR_CELL.sub(_ticked_only, text)
    if "~~" not in text and "</" not in text:
        return text
    return _STRUCK.sub(lambda found: re.sub(r"\\\||[^\n|]", lambda part: " " * len(part[0]), found[0]), text)


def standing(text: str) -> str:
    """Without what does not stand."""
    kept = blanked(text)
    return text if kept == text else re.sub(r" (?=[ .,;:])", "", kept).strip()


def _ticked_only(found: re.Match[str]) -> str:
    """A line stays whole unless it is plainly one question and its options, with one of them ticked."""
    line = found[0]
    if "☐" not in line or not re.search("[☑☒]", line) or not (question := _QUESTION.match(line)):
        return line
    rest = line[question.end() :].rstrip()
    options = _OPTIONS[rest[-1] in "☐☑☒"].findall(rest)
    if "".join(options) != rest:
        return line
    return (question[0] + "".join(" " * len(option) if "☐" in option else option for option in options)).ljust(
        len(line)
    )
