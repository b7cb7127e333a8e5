"""The language, told briefly enough for a language model's prompt."""

_ARITHMETIC = """\
A program is one line: a number, a source of figures, or an operation on programs.
  add(a, b)  subtract(a, b)  multiply(a, b)  ratio(a, b)  abs(a)  sum(a, b, ...)  mean(a, b, ...)
  share(part, whole)        part as a percentage of whole
  percent_change(old, new)  100 * (new - old) / old
  greater(a, b)  lesser(a, b)  which of two queries gives more, or less
Never work out a figure yourself, and never copy one from the source: refer to it.
"""

_CELLS = """\
cell(table, row, column) is the number in a table's cell. All three count from 1.
Example: percent_change(cell(1, 4, 3), cell(1, 4, 2))
A query on a list of rows is measure(table=1, of="column of figures", where=[conditions], ...). Measures:
  total  average  median  count  distinct (by="column")  lookup (show="column")
  largest  smallest  first  latest    one row; show="column"
  top  bottom    names; by="column" or month|quarter|year, n=3, rank=amount|count|average
  breakdown      by= as for top; each=total|count|average; across= a second column
  rows  recurring  duplicates    lists
Conditions: "Region" = "North"  "Region" != ["A", "B"]  "Note" has "tea"  "Units" > 5  "Date" in 2024-01-01..2024-03-31
Example: top(table=1, of="Amount", where=["Status" = "paid", "Units" >= 10], by="Customer", n=3)
"""

_QUERIES = """\
A ledger query is measure(name=value, ...). Every option may be left out. Measures:
  total  count (of transactions)  balance (takes end, not start)
  average    per=transaction|day|week|month|quarter|year
  largest  smallest  first  latest    one transaction; show=amount|date|payee
  top  bottom    names; n=3, by=payee|category|account|tag|transaction|day|month|quarter|year,
                 rank=amount|count; show=amount gives their sum
  breakdown  a total with its parts; by= as for top; each=total|count|average|balance; across= a second by
  rows  recurring  duplicates  balances (opening and closing)  income_statement  balance_sheet    tables
  price (currency="VTI", end=)  budget (accounts, start and end)  balance(of="cost") is the cost basis
Filters, where a name is in quotes and a list ["A", "B"] means any of them:
  accounts (with sub-accounts, all under one root; the default is all expenses)  not_accounts
  payees  not_payees  tags  not_tags  links  narration (words in it)  via (the account paid from or to)
  start=2024-01-01  end=2024-03-31 (inclusive)  above=  below=  at_least=  at_most= (a transaction's amount)
  only=increases|decreases (refunds are decreases)  currency="EUR" (only that one)  convert="USD"
  where="key" = "value" (metadata)
Spending, income, assets and debts all come out positive. Use only names that the ledger has.
Example: subtract(total(accounts="Expenses:Car", start=2024-01-01, end=2024-12-31), \
total(accounts="Expenses:Car", start=2023-01-01, end=2023-12-31))
"""

CELL_GRAMMAR = _ARITHMETIC + _CELLS
LEDGER_GRAMMAR = _ARITHMETIC + _QUERIES
GRAMMAR = _ARITHMETIC + _CELLS + _QUERIES
