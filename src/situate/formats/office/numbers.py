"""A spreadsheet's values as text, by their number formats."""

import datetime
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import Any

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {"=": operator.eq, "<>": operator.ne, "<": operator.lt}
COMPARISONS |= {"<=": operator.le, ">": operator.gt, ">=": operator.ge}

# The formats that a file names by number alone, as far as they differ in what is kept of them here.
BUILT_IN = {
    **dict.fromkeys((2, 4, 39, 40, 43, 60, 62), "0.00"),
    **dict.fromkeys((5, 6, 42), "$0"),
    **dict.fromkeys((7, 8, 44), "$0.00"),
    **dict.fromkeys((9, 67), "0%"),
    **dict.fromkeys((10, 68), "0.00%"),
    **dict.fromkeys((*range(14, 18), 22, *range(27, 37), *range(50, 59), *range(71, 75), 77, 81), "yyyy-mm-dd"),
    **dict.fromkeys((*range(18, 22), 32, 33, 45, 47, 75, 76, 78, 80), "h:mm:ss"),
    **dict.fromkeys((46, 79), "[h]:mm:ss"),
}

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|\[(?P<elapsed>h+|m+|s+)\]'
    r"|\[(?P<condition>[<>=]+ *-?\d+(?:\.\d+)?)\]|\[[^\]]*\]|[_*]."
    r"|(?P<digits>general|g/\w+|e[-+]0+|[0#?.,@]+)|(?P<bare>.)",
    re.IGNORECASE,
)
_PLAIN = re.compile(r"-?(?:[1-9]\d*|0(?=\.))(?:\.\d*[1-9])?")
_SIGNS = " ()+-−▲△▼▽↑↓"  # what a format puts in place of a minus
_LAST_DAY = 2_958_465  # of the year 9999
_EPOCH = datetime.datetime(1899, 12, 30)


@dataclass(frozen=True)
class _Section:
    """One of the parts of a format, which semicolons divide."""

    kind: str  # number, mask, words, date, time or elapsed
    condition: tuple[str, Decimal] | None = None
    before: str = ""
    after: str = ""
    percent: bool = False
    decimals: int = 0


def shown(value: object, code: str) -> str:
    """Takes the percent sign, unit and zeros of the number format `code`, but never rounds. Dates are ISO 8601."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float | Decimal):
        return formatter(code)(str(value))
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return "" if value is None else str(value)


@lru_cache(256)
def formatter(code: str, from_1904: bool = False) -> Callable[[str], str]:
    """From a number as a file stores it to its text. It keeps its minus, unless Dr tells the sides apart."""
    parts: list[list[re.Match[str]]] = [[]]
    for token in _TOKEN.finditer(code[:255]):
        if token["bare"] == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    sections = [_section(part) for part in parts[:3]]
    first = sections[0] or _Section("number")
    labels = [(section.before + section.after).strip(" .").lower() if section else "" for section in sections]
    sided = len(labels) > 1 and labels[0] != labels[1] and (labels[1] == "dr" or labels[:2] == ["dr", "cr"])

    plain = len(sections) == 1 and first == _Section("number")

    def show(stored: str) -> str:
        try:
            digits = stored if len(stored) < 16 and _PLAIN.fullmatch(stored) else _digits(stored)
        except ValueError:
            return stored.strip()
        if plain:
            return digits
        section = (_choose(sections, Decimal(digits)) or first) if len(sections) > 1 or first.condition else first
        if section.kind == "words":
            return section.before
        if section.kind == "mask":
            return _masked(digits, section.before) if digits.isdigit() else digits
        if section.kind == "number":
            return _number(digits.removeprefix("-") if sided else digits, section)
        return _moment(float(digits), section.kind, from_1904) or digits

    return show if plain else lru_cache(4096)(show)


def _digits(stored: str) -> str:
    """Excel keeps 15 digits. Other programs store longer whole numbers, such as an account's."""
    if len(stored) < 23 and stored.removeprefix("-").isdecimal():
        return str(int(stored))
    digits = f"{float(stored) + 0:.15g}"
    if "e" not in digits and "n" not in digits:
        return digits
    number = Decimal(digits)
    if not number.is_finite():
        raise ValueError(stored)
    return f"{number:g}" if abs(number.adjusted()) > 20 else f"{number:f}"


def _section(tokens: list[re.Match[str]]) -> _Section | None:
    """None for a section that shows nothing, a dash, or only text that the cell does not hold."""
    tests = (re.fullmatch(r"(<>|[<>]=?|=) *([-\d.]+)", token["condition"] or "") for token in tokens)
    condition = next(((test[1], Decimal(test[2])) for test in tests if test), None)
    texts = [token["quoted"] or token["escaped"] or token["currency"] or token["bare"] or "" for token in tokens]
    places = [index for index, token in enumerate(tokens) if (token["digits"] or "").strip(".,")]
    pattern = "".join(token["digits"] or "" for token in tokens)
    bare = "".join(token["digits"] or token["bare"] or "" for token in tokens).lower()
    if any(token["elapsed"] for token in tokens):
        return _Section("elapsed", condition)
    if not re.search("[0#?@]|general|g/", re.sub(r"s\.0+", "s", bare)) and re.search("[ymdhsea]", bare):
        return _Section("time" if re.search("[hs]", bare) and not re.search("[yd]", bare) else "date", condition)
    if not pattern.strip("?.,@") and "/" not in bare:
        words = "".join(texts).strip()
        if places or not words.strip(_SIGNS + "–—$€£¥"):
            return _Section("number", condition) if condition else None
        return _Section("words", condition, words)
    if not places:
        return None
    before, inside, after = ("".join(texts[start:end]) for start, end in pairwise([0, places[0], places[-1], None]))
    if not pattern.strip("0#") and "%" not in bare and "/" not in bare and (inside.strip() or pattern.count("0") > 1):
        return _Section("mask", condition, "".join(t["digits"] or text for t, text in zip(tokens, texts, strict=True)))
    if "%" in bare:
        before, after = before.replace("%", ""), "%" + after.replace("%", "")
    if re.search(r"[0#],+(?![0#,])", pattern):  # it shows thousands or millions, and its unit is not the value's
        after = "".join(re.findall("[$€£¥₹]", after))
    before, after = before.strip(_SIGNS), after.strip(_SIGNS).replace("%)", "%")
    zeros = re.search(r"\.(0+)(?!.*[eE][-+])", pattern)
    after = " " * (after[:1] not in ("", "%")) + after
    return _Section(
        "number", condition, before + " " * before[-1:].isalpha(), after, "%" in bare, len(zeros[1]) if zeros else 0
    )


def _choose(sections: list[_Section | None], number: Decimal) -> _Section | None:
    """With no conditions, the sections are for what is positive, negative and zero."""
    usual = [(">=" if len(sections) == 2 else ">", 0), ("<", 0)]
    for index, section in enumerate(sections):
        condition = (section and section.condition) or (usual[index] if index < len(sections) - 1 else None)
        if condition is None or COMPARISONS[condition[0]](number, condition[1]):
            return section or (sections[0] if sections[0] and sections[0].kind != "words" else _Section("number"))
    return _Section("number")


def _number(digits: str, section: _Section) -> str:
    if section.percent:
        number = Decimal(digits).scaleb(2)
        digits = f"{number:g}" if "e" in digits else f"{number:f}" if number else "0"
    if section.decimals and "e" not in digits:
        whole, _, decimals = digits.partition(".")
        digits = f"{whole}.{decimals.ljust(section.decimals, '0')}"
    if digits[0] == "-":
        return f"-{section.before}{digits[1:]}{section.after}"
    return section.before + digits + section.after


def _masked(digits: str, mask: str) -> str:
    """A postal code, an account or a telephone number: 00000, or (000) 000-0000."""
    rest, places, text = list(digits), mask.count("0") + mask.count("#"), []
    for character in reversed(mask):
        if character not in "0#":
            text.append(character)
            continue
        places -= 1
        text.append((rest.pop() if places else "".join(rest)) if rest else character.strip("#"))
    return "".join(reversed(text)).strip()


def _moment(days: float, kind: str, from_1904: bool) -> str:
    """Empty for a number that no date can be."""
    if abs(days) > _LAST_DAY - 1462 * from_1904:
        return ""
    span = datetime.timedelta(seconds=round(days * 86400))
    if kind == "elapsed" or (kind == "time" and (days < 0 or 1 <= span.days < 366)):
        return shown(span, "")
    if days < 0:
        return ""
    if not span.days and (kind == "time" or not from_1904):
        return str((_EPOCH + span).time())
    shift = 1462 if from_1904 else days < 60  # Excel counts a 29 February 1900
    return shown(_EPOCH + span + datetime.timedelta(shift), "")
