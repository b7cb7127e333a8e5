"""What a person typed, as a value of its column. It is read in one way, or she is asked."""

import re
from collections.abc import Sequence
from decimal import Decimal

from situate.errors import SituateError
from situate.review import values
from situate.review.columns import Column
from situate.review.records import Value
from situate.text import quantities
from situate.text.language import UNKNOWN
from situate.text.sentences import ITEM

YES_OR_NO = {
    **dict.fromkeys(("yes", "y", "true", "ja", "sí", "si", "oui"), True),
    **dict.fromkeys(("no", "n", "false", "nein", "non"), False),
}
_LABELLED = re.compile(r"(\()?[^\W\d]\w*\s*=\s*(.+)(?(1)\))")  # "n=248", "(p = 0.03)"
_CURES = {"number": "type one, with its unit", "date": "type one with its year, such as 2024-03-31"}


class MisfitError(SituateError):
    """An answer is not of its column's type, or has several `readings`."""

    def __init__(self, message: str, readings: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.readings = readings


def understand(text: str, column: Column, language: str, source: str = "", means: str | None = None) -> Value | None:
    """None where the text fits, but says more than a value can, as a range does.

    `source` is the document's text, from which it may be copied. `means` picks one of two readings.
    """
    text = text.strip()
    if column.type == "list":
        return {"names": [ITEM.sub("", item.strip(), 1) for item in re.split(r"[;\n]", text) if item.strip()]}
    if column.type == "yesno":
        if (yes := YES_OR_NO.get(re.split(r"\s*[.,;:(]", text)[0].casefold())) is None:
            raise MisfitError(f"“{text}” is neither yes nor no: type one of them")
        return {"yes": yes}
    if column.type == "choice":
        fitting = [choice for choice in column.choices if choice == text or _bare(choice) == _bare(text)]
        if not fitting:
            raise MisfitError(f"“{text}” is none of the choices: type one of {', '.join(column.choices)}, or add it")
        return {"choice": text if text in fitting else fitting[0]}
    if column.type not in values.FINDERS:
        return None
    readings = _numbers(text, language, "" if means else source) if column.type == "number" else _dates(text, language)
    if not readings and not any(any(values.FINDERS[column.type](text, own)) for own in (language, "en")):
        raise MisfitError(f"“{text}” is no {column.type}: {_CURES[column.type]}, or make the column one of text")
    if readings[1:]:
        ways = [reading[column.type] for reading in readings]
        if means not in ways:
            raise MisfitError(f"“{text}” can be read in two ways, as {' or '.join(ways)}", ways)
        return readings[ways.index(means)]
    return readings[0] if readings else None


def in_words(value: Value | None) -> str | None:
    """A value in a form that has one reading."""
    if not value:
        return None
    if "number" in value:
        return f"{value['number']} {value.get('unit', '')}".strip()
    return ("Yes" if value["yes"] else "No") if "yes" in value else value.get("date") or value.get("choice")


def reading_of(value: Value | None) -> str | None:
    """The `means` that picks this value again."""
    return (value.get("number") or value.get("date")) if value else None


def meaning(text: str | None, value: Value | None) -> object:
    """The same for two answers that say the same, such as "1,200" and "1200.0"."""
    if value and "number" in value:
        return Decimal(value["number"]), value.get("unit", "").casefold().removesuffix("s")
    if value and "names" in value:
        return frozenset(map(_bare, value["names"]))
    return text and _bare(in_words(value) or text)


def _bare(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")


def _numbers(text: str, language: str, source: str) -> list[Value]:
    """People type in their document's way, or in ours. What stands so in the document is read in its way."""
    text = labelled[2] if (labelled := _LABELLED.fullmatch(text)) else text
    numeral = re.search(r"\d+[.,]\d{3}(?!\d)", text)
    comma = quantities.decimal_comma(source, language) if numeral else None
    own = quantities.parse(text, language, bool(comma) if language == UNKNOWN else comma)
    ways = [way for way in (own, quantities.parse(text, "en")) if way]
    if not ways or ways[0].bound:
        return []
    if numeral and re.search(rf"(?<![\d.,]){re.escape(numeral[0])}(?![.,]?\d)", source):
        ways = ways[:1]
    readings = {way.value: way for way in reversed(ways)}
    if (first := ways[0]).other is not None:  # the "m" of "1.2m" is then no unit
        readings.setdefault(first.other, first._replace(value=first.other, unit=first.unit * (first.unit != "m")))
    return [values.number(way._replace(other=None)) or {} for _, way in sorted(readings.items())]


def _dates(text: str, language: str) -> list[Value]:
    orders = (True, False) if language in ("en", UNKNOWN) else (True,)
    found = (date for day_first in orders for date in values.dates(text, language, day_first))
    return [
        {"date": date} for date in sorted({date.text for date in found if (date.start, date.end) == (0, len(text))})
    ]
