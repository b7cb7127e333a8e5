"""What the slots of a question's template are filled with."""

import random
from collections.abc import Callable
from datetime import date, timedelta
from decimal import Decimal

from situate.text.dates.spans import MONTHS, months

Slots = dict[str, tuple[str, str]]  # a slot's words in the question, and its text in the program
Draw = Callable[[], Slots]
SHOPS = ("Corner Market", "Harbor Depot", "Quickmart", "Blue Lantern", "Northgate Supply", "Pine & Oak", "Metro Kiosk")


def period_slots(rng: random.Random, form: str) -> Slots:
    """`form` writes a start and an end in a program."""
    year, month, quarter = rng.choice([2023, 2024]), rng.randint(1, 12), rng.randint(1, 4)
    one_month = f"in {MONTHS[month - 1]} {year}", form.format(*months(year, month))
    years = {str(own): (f"in {own}", form.format(*months(own, 1, 12))) for own in (2023, 2024)}
    spans = [years[str(year)], (str(year), years[str(year)][1]), ("last year", years["2024"][1])]
    spans.append((f"in q{quarter} {year}", form.format(*months(year, 3 * quarter - 2, 3))))
    day = months(year, month)[1]
    moments = [
        (f"at the end of {MONTHS[month - 1]} {year}", f"end={day}"),
        (f"on {day}", f"end={day}"),
        ("", ""),
        ("now", ""),
    ]
    others = [one_month, ("last month", form.format(*months(2024, 12))), *[("", "")] * 4]
    return years | {"P": rng.choice(spans + others), "Y": rng.choice(spans), "N": one_month, "D": rng.choice(moments)}


def some_money(rng: random.Random, most: int) -> Decimal:
    return Decimal(rng.randint(300, most * 100)).scaleb(-2)


def some_day(rng: random.Random) -> date:
    return date(2023, 1, 1) + timedelta(rng.randrange(731))
