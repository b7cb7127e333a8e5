"""A table whose columns are periods, or a statement: a row for each figure, with the labels that it stands under."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from functools import cached_property
from itertools import accumulate

import numpy as np

from situate.figures.relation import Column
from situate.figures.sources.layout import YEAR, Layout, Spot, says_total, years_in
from situate.figures.sources.sheet import StoredTable
from situate.text.dates.times import Fiscal
from situate.text.dates.written import NO_YEAR, Dated, month_names, read_date

VALUE = "value"
_INCIDENTAL = re.compile(r" ?\(\w\)| ?\b5[23] weeks\b| ?\(?\b(?:restated|recast|as adjusted)\b\)?", re.I)
_COST = re.compile(r"\b(?:expenses?|costs?|expenditures?|depreciation|used (?:in|for))\b", re.I)
_GAIN = re.compile(r"\b(?:income|benefit|gains?|accumulated|credit|provided|generated)\b", re.I)
_CHANGE = re.compile(r"\b(?:change|variance|increase|decrease|growth)\b", re.I)
_DERIVED = re.compile(r"(?:net|gross|operating) (?:profit|income|loss|margin|result)|ytd|average$", re.I)


class Matrix(StoredTable):
    fiscal_start = Fiscal(1)  # a column's year is the fiscal one already

    def __init__(self, layouts: Sequence[Layout], sheet: bool) -> None:
        (layout,) = layouts
        self.spots = spots = layout.spots
        labels = _labels(layout)
        texts = {**labels, "section": [spot.section for spot in spots], "column": _headings(spots)}
        notes = " ".join(dict.fromkeys([*(spot.down for spot in spots), layout.columns[0]]))
        period = _months(layout, texts) or _years(texts, next(iter(labels)))
        value = Column(VALUE, (f"{spot.row} {spot.column}" for spot in spots))
        value.values = [layout.table.rows[spot.row][spot.column] for spot in spots]
        value.kind, value.figures = "number", [spot.figure for spot in spots]
        columns = [Column(name, own) for name, own in texts.items() if len(set(own)) > 1 or name in labels]
        super().__init__("matrix", layouts, [*columns, *filter(None, [period]), value])
        self.genre = "sheet of periods" if sheet else "matrix"
        self.origins = [(layout, spot.row) for spot in spots]
        kept = " ".join(texts["column"]).split() if "column" in self.columns else ()
        self.notes = " ".join(word for word in notes.split() if word not in kept)
        self.notes += f" {texts['section'][0]}" * ("section" not in self.columns)
        undated = np.isnan(period.sizes) if period and any(_is_period(spot.down) for spot in spots) else False
        across = [[says_total(text) or bool(_DERIVED.match(text)) for text in own] for own in labels.values()]
        self.summaries = np.any(across, 0).astype(int) + (np.array([says_total(spot.down) for spot in spots]) | undated)

    def units(self, column: Column) -> Column | None:
        """A percentage, or a figure in another currency or scale, is added to no other."""
        return self._mixed

    @cached_property
    def _mixed(self) -> Column | None:
        marks = [(spot.layout.unit(spot), spot.figure.currency[-1:] if spot.figure else "") for spot in self.spots]
        several = [len(set(own) - {""}) > 1 for own in zip(*marks, strict=True)]
        names = [unit if unit == "%" else f"{unit * several[0]} {sign * several[1]}".strip() for unit, sign in marks]
        return Column("unit", names) if len(set(names)) > 1 else None

    def is_cost(self, row: int) -> bool:
        """Accounts put a cost in brackets because it is taken off. One that goes from (5) to (7) has risen by 2."""
        figure, label = self.spots[row].figure, self.spots[row].across
        return bool(figure and figure.value < 0 and _COST.search(label) and not _GAIN.search(label))

    def title(self, row: int) -> str:
        return self.spots[row].title


def period_columns(layout: Layout) -> list[bool]:
    """For each column of figures but the totals, whether it is of a period."""
    rows = range(layout.body, min(len(layout.table.rows), layout.body + 20))
    filled = [at for at in range(1, layout.table.width) if any(layout.table.figure(row, at) for row in rows)]
    return [_is_period(layout.columns[at]) for at in filled if not says_total(layout.columns[at])]


def _is_period(heading: str) -> bool:
    return bool(read_date(heading) or years_in(heading))


def _labels(layout: Layout) -> dict[str, list[str]]:
    """Columns of names to the left of the figures stay apart, where each has a name of its own."""
    names = layout.columns[: min(spot.column for spot in layout.spots)]
    usable = [name for name in names if name and name not in ("section", "column", "year", "period", VALUE)]
    if len(set(usable)) == len(names) > 1:
        return {name: [layout.table.rows[spot.row][at] for spot in layout.spots] for at, name in enumerate(names)}
    named = names[0] in usable and len(names[0].split()) <= 3 and not re.search(r"[(\d$]", names[0])
    return {names[0] if named else "row": [spot.across for spot in layout.spots]}


def _headings(spots: Sequence[Spot]) -> list[str]:
    """Without footnote marks. Where an amount and a percentage have one heading, a sign tells them apart."""
    signed = {spot.column for spot in spots if spot.figure and spot.figure.unit == "%"}
    plain = {(spot.row, spot.down) for spot in spots if spot.column not in signed}
    return [
        _INCIDENTAL.sub("", own.down) + " %" * (own.column in signed and (own.row, own.down) in plain) for own in spots
    ]


def _months(layout: Layout, texts: dict[str, list[str]]) -> Column | None:
    """Where most headings are months or quarters, and nothing else."""
    read = {heading: read_date(heading) for heading in texts["column"]}
    found = {heading: own for heading, own in read.items() if own and own.grain in ("month", "quarter")}
    if len(found) < max(2, 0.6 * len(read)) or any(map(years_in, texts["section"])):
        return None
    grain, titled = next(iter(found.values())).grain, years_in(layout.introduction)
    if len(titled) == 1:
        year = int(min(titled))
        found = {k: Dated(v.day.replace(year=year), v.grain) if v.day.year == NO_YEAR else v for k, v in found.items()}
    column = Column("period", texts["column"])
    column.kind, column.grain = "date", grain
    column.dates = [own if (own := found.get(text)) and own.grain == grain else None for text in column.values]
    texts["column"] = ["" if column.day(row) else heading for row, heading in enumerate(texts["column"])]
    return column


def _years(texts: dict[str, list[str]], label: str) -> Column | None:
    """The year stands over a figure, in its section, or in its row. It is taken out of that text."""
    counts = {name: len(set().union(*map(years_in, set(texts[name])))) for name in ("column", "section", label)}
    name = next((name for name in counts if counts[name] > 1), max(counts, key=counts.__getitem__))
    years = [min(found) if len(found := years_in(text)) == 1 else "" for text in texts[name]]
    if not any(years):
        return None
    if name == "column" and not all(map(_CHANGE.search, texts[name])):  # a change is of no one year
        kinds = Counter(YEAR.sub("", text) for text in set(texts[name]))
        changes = {text for text in texts[name] if _CHANGE.search(text) and kinds[YEAR.sub("", text)] == 1}
        years = ["" if text in changes else year for text, year in zip(texts[name], years, strict=True)]
    texts[name] = _undated(texts[name], years)
    years = _rolled(years, texts[name]) if name == label else years
    headings = {pair for pair in zip(texts[name], years, strict=True) if pair[1]}
    if name == "column" and len(headings) == len(set(years) - {""}):  # one a year tells nothing apart
        texts[name] = ["" if year else heading for heading, year in zip(texts[name], years, strict=True)]
    column = Column("year", years)
    column.kind, column.grain = "date", "year"
    column.dates = [Dated(date(int(year), 1, 1), "year") if year else None for year in column.values]
    return column


def _undated(texts: Sequence[str], years: Sequence[str]) -> list[str]:
    """The day and month go too, unless they tell the figures of one year apart."""
    months = "|".join(sorted(month_names(), key=len, reverse=True))
    day = re.compile(rf"(?:\b\d\d? )?\b(?:{months})\b\.?(?: \d\d?\b)?,?", re.I)
    days: dict[str, set[str]] = defaultdict(set)
    for text, year in zip(texts, years, strict=True):
        days[year].update(own.strip(",") for own in day.findall(text))
    same = all(len(own) <= 1 for year, own in days.items() if year)
    pairs = zip(texts, years, strict=True)
    bare = (YEAR.sub("", day.sub("", text) if same else text) if year else text for text, year in pairs)
    return [" ".join(text.split()).strip(" ,/") for text in bare]


def _rolled(years: list[str], labels: Sequence[str]) -> list[str]:
    """Between "Balance at the end of 2023" and "… of 2024" stand the movements of 2024."""
    rolled = list(accumulate(years[::-1], lambda following, year: year or following, initial=""))[:0:-1]
    moved = {(label, year) for label, year, own in zip(labels, rolled, years, strict=True) if year and not own}
    return rolled if len({label for label, _ in moved}) < len(moved) else years
