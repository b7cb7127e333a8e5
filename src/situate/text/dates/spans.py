"""Calendar arithmetic."""

from calendar import monthrange
from datetime import date, timedelta
from decimal import Decimal

DAY = timedelta(days=1)
MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
UNITS = ("day", "weekday", "week", "month", "quarter", "year")
MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
Span = tuple[date, date]  # both days are inside


def add_months(day: date, count: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def months(year: int, month: int, count: int = 1) -> Span:
    start = date(year, month, 1)
    return start, add_months(start, count) - DAY


def around(day: date, unit: str, shift: int = 0) -> Span:
    """The day, week (from Monday), month, quarter or year that holds `day`, moved by `shift` of them."""
    if unit == "day":
        return day + shift * DAY, day + shift * DAY
    if unit == "week":
        start = day + (7 * shift - day.weekday()) * DAY
        return start, start + 6 * DAY
    size = MONTHS_IN[unit]
    start = add_months(day.replace(day=1), shift * size - (day.month - 1) % size)
    return months(start.year, start.month, size)


def length(start: date, end: date, unit: str) -> Decimal:
    """How many of a unit the days make. A part of a month counts by its days."""
    if unit in ("day", "week"):
        return Decimal((end - start).days + 1) / (7 if unit == "week" else 1)
    before = Decimal(start.day - 1) / monthrange(start.year, start.month)[1]
    through = Decimal(end.day) / monthrange(end.year, end.month)[1]
    return ((end.year - start.year) * 12 + end.month - start.month + through - before) / MONTHS_IN[unit]


def label(day: date, unit: str) -> str:
    if unit == "weekday":
        return WEEKDAYS[day.weekday()]
    if unit == "week":
        return "{}-W{:02}".format(*day.isocalendar())
    if unit == "quarter":
        return f"{day.year}-Q{(day.month + 2) // 3}"
    return day.isoformat()[: {"day": 10, "month": 7, "year": 4}[unit]]


def name_of(start: date | None, end: date | None) -> str:
    """A span by its label, if it has one."""
    if start and end:
        units = (unit for unit in ("year", "quarter", "month", "day") if around(start, unit) == (start, end))
        return next((label(start, unit) for unit in units), f"{start} to {end}")
    return f"from {start}" if start else f"up to {end}"
