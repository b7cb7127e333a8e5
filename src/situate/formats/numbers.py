"""A spreadsheet's values as text."""

import datetime
import re
from decimal import Decimal

from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.datetime import from_excel

_LITERAL = re.compile(r'"([^"]*)"|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|\\(.)|([$€£¥])')


def shown(value: object, code: str) -> str:
    """Takes the percent sign, unit and zeros of the number format `code`, but never rounds. Dates are ISO 8601."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if is_date_format(code) and 0 <= value < 2_958_466:  # the last day of the year 9999
            return shown(from_excel(value), "")
        return _number(value, code.split(";")[0])
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return "" if value is None else str(value)


def _number(value: float, code: str) -> str:
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")  # Excel keeps 15 digits
    pattern = _LITERAL.sub("", code)
    if "%" in pattern:
        number = number.scaleb(2)
    if not number.is_finite() or abs(number.adjusted()) > 20:
        return f"{number:g}" + "%" * ("%" in pattern)
    whole, _, decimals = f"{abs(number):f}".partition(".")
    if re.fullmatch("0+", pattern):  # a postal code or an account number
        whole = whole.zfill(len(pattern))
    if (zeros := re.search(r"\.(0+)", pattern)) and "E" not in pattern.upper():
        decimals = decimals.ljust(len(zeros[1]), "0")
    before, after = _units(code, pattern)
    return f"{'-' * (number < 0)}{before}{whole}{'.' * bool(decimals)}{decimals}{'%' * ('%' in pattern)}{after}"


def _units(code: str, pattern: str) -> tuple[str, str]:
    """The text that a format sets before and after its digits."""
    if re.search(r"[0#],+(?![0#,])", pattern):  # it shows thousands or millions, and its unit is not the value's
        return "", ""
    sides = ["", ""]
    position, side = 0, 0
    for literal in _LITERAL.finditer(code):
        side = side or bool(re.search("[0#?]|General", code[position : literal.start()]))
        sides[side] += "".join(filter(None, literal.groups()))
        position = literal.end()
    before, after = (side.strip(" ()+-") for side in sides)
    return before + " " * before[-1:].isalpha(), " " * (bool(after) and after != "%") + after
