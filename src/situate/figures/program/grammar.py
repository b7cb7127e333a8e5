"""The language, told briefly enough for a language model's prompt. Its names are those that the parser knows."""

from collections.abc import Collection

from situate.figures.program.tree import CHOICES, KEYWORDS, MEASURES, NAMED, OPERATIONS, TESTS

_OF_LEDGERS = ("balance", "price", "budget", "balances", "income_statement", "balance_sheet")
_ARGUMENTS = {"share": "part, whole", "percent_change": "old, new"}


def _measures(without: Collection[str]) -> str:
    """Those with the same options share a line."""
    lines: dict[tuple[str, ...], list[str]] = {}
    for name, options in MEASURES.items():
        lines.setdefault(options, []).extend([name] * (name not in without))
    return "\n".join(f"  {' '.join(names)}: {', '.join(options) or 'none'}" for options, names in lines.items())


def _options(words: dict[str, tuple[str, ...]]) -> str:
    return "\n".join(f"  {name}={'|'.join(choices)}" for name, choices in words.items())


def _call(name: str, count: int | None) -> str:
    return f"{name}({_ARGUMENTS.get(name) or ('a, b, ...' if count is None else ', '.join('ab'[:count]))})"


_SHARED = f"""\
A program is one line: a number, a source of figures, or an operation on programs.
  {" ".join(_call(*own) for own in OPERATIONS.items())}
share and percent_change give percentages. greater and lesser say which of two queries gives more, or less.
Never work out a figure yourself, and never copy one from the source: refer to it.
A query is measure(name=value, ...). Every option may be left out, and any query takes only= and where=.
{_options(CHOICES)}
only=decreases is money out or refunds, and comes out positive. n=3 gives three, and place=2 the second.
largest, smallest, first and latest pick one row. top and bottom give names, and with show=amount their sum.
breakdown gives a total with its parts. rank=change needs a list of two periods.
A name is in quotes, and a list ["A", "B"] means any of them. A condition tests with {" ".join(TESTS)}:
  where=["Region" = "North", "Note" has "tea", "Units" > 5, "Date" in 2024-01-01..2024-03-31]
"""

_CELLS = f"""\
cell(table, row, column) is the number in a table's cell. All three count from 1.
Example: percent_change(cell(1, 4, 3), cell(1, 4, 2))
A query on a list of rows has table=, and of= for its column of figures. The measures, and their other options:
{_measures(_OF_LEDGERS)}
of= may be worked out from two columns: "Actual - Budget", "Units * Price", "Net + Tax".
show=, by= and across= name a column. by= may also be day, weekday, week, month, quarter or year.
Example: top(table=1, of="Amount", where=["Status" = "paid", "Units" >= 10], by="Customer", n=3)
"""

_QUERIES = f"""\
The measures of a ledger, and their other options:
{_measures(())}
{_options(KEYWORDS)}
Its filters: start, end, {", ".join(name for name in NAMED if name != "period")}
Dates are written 2024-03-31, and both ends are inside. A balance has no start; of="cost" gives its cost basis.
accounts take in their sub-accounts, all under one root; the default is all expenses.
via is the account paid from or to. narration takes words in it.
The four bounds are on a transaction's amount. where= tests metadata.
currency="EUR" keeps only that one, and names what price is of. convert="USD" converts.
Spending, income, assets and debts all come out positive. Use only names that the ledger has.
Example: subtract(total(accounts="Expenses:Car", start=2024-01-01, end=2024-12-31), \
total(accounts="Expenses:Car", start=2023-01-01, end=2023-12-31))
"""

CELL_GRAMMAR = _SHARED + _CELLS
LEDGER_GRAMMAR = _SHARED + _QUERIES
