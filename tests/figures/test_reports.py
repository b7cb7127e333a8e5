"""What a bookkeeper hands in. Each figure was added up from the entries here, apart from the program."""

import csv
from datetime import date, datetime

import pytest
from openpyxl import load_workbook

CARD = """\
Date,Payee,Category,Amount,Balance
2024-01-03,Streamco 11,Media,-9.99,490.01
2024-01-10,=Corner Market,Food,-30.00,460.01
2024-02-03,Streamco 47,Media,-9.99,450.02
2024-02-14,Quay Garage,Car,-120.00,330.02
2024-02-15,Quay Garage,Car,-120.00,210.02
2024-02-25,Mill,Pay,900.00,1110.02
2024-03-03,Streamco 93,Media,-9.99,1100.03
2024-03-20,=Corner Market,Food,-45.00,1055.03
"""
FIRM = """\
2024-01-01 * "Opening"
  Assets:Bank  1000 EUR
  Equity:Opening
2024-01-10 * "Harbour School" "Invoice"
  Assets:Receivable  500 EUR
  Income:Lessons
2024-01-12 * "Paper Mill" "Bill"
  Expenses:Paper  80 EUR
  Liabilities:Payable
2024-01-20 * "Paper Mill" "Bill"
  Expenses:Paper  15 EUR
  Liabilities:Payable
2024-02-05 * "Harbour School" "Part of the invoice"
  Assets:Bank  300 EUR
  Assets:Receivable
2024-02-09 * "Paper Mill" "Settled"
  Liabilities:Payable  80 EUR
  Assets:Bank
2024-02-20 * "Bank" "Transfer"
  Assets:Savings  200 EUR
  Assets:Bank
2024-02-29 * "Bank" "Interest"
  Assets:Savings  2 EUR
  Income:Interest:Savings
"""


def rows(answer):
    assert answer.value, answer.reason
    return answer.value["table"]["rows"]


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("list the payments to quay garage", [["2024-02-14", "Quay Garage"], ["2024-02-15", "Quay Garage"]]),
        ("any duplicate charges?", [["2024-02-14", "Quay Garage"], ["2024-02-15", "Quay Garage"]]),
        ("recurring charges", [["Streamco 93", "month", "3", "2024-01-03", "2024-03-03", "9.99"]]),
        ("opening and closing balance for February", [["card.csv", "460.01", "900.00", "249.99", "1110.02"]]),
        (
            "spending by category and month",
            [
                ["Car", "", "240.00", "", "240.00"],
                ["Food", "30.00", "", "45.00", "75.00"],
                ["Media", "9.99", "9.99", "9.99", "29.97"],
                ["All", "39.99", "249.99", "54.99", "344.97"],
            ],
        ),
    ],
)
def test_a_statements_reports_are_programs(ask_file, question, wanted):
    answer = ask_file(question, CARD, "card.csv")
    assert [row[: len(wanted[0])] for row in rows(answer)] == wanted
    assert ask_file("Again", CARD, "card.csv", program=answer.program).value == answer.value


def test_a_ledgers_statements(shelf):
    shelf.write(FIRM)
    january = {name: amount for name, amount, _ in rows(shelf.ask("income statement for January 2024"))}
    assert (january["Total income"], january["Expenses:Paper"], january["Net income"]) == ("500", "95", "405")
    sheet = {name: amount for name, amount, _ in rows(shelf.ask("balance sheet"))}
    assert (sheet["Total assets"], sheet["Total liabilities"]) == ("1422", "15")
    assert (sheet["Equity:Opening"], sheet["Earnings to date"], sheet["Total equity"]) == ("1000", "407", "1407")
    bank = shelf.ask("opening and closing balance of the bank account in February 2024")
    assert rows(bank) == [["Assets:Bank", "1000", "300", "280", "1020", "EUR"]]


@pytest.mark.parametrize(
    ("question", "figure"),
    [
        ("when did Harbour School pay us", "2024-02-05"),
        ("how much did Harbour School pay us", "300 EUR"),
        ("how much did we invoice Harbour School", "500 EUR"),
        ("how much did we receive from Harbour School in January 2024", "0.00 EUR"),
        ("when did we pay Paper Mill", "2024-02-09"),
        ("how much did we pay for paper", "80 EUR"),
        ("how much did we spend on paper", "95 EUR"),
        ("how much did I transfer to savings", "200 EUR"),
    ],
)
def test_invoiced_is_not_paid(shelf, question, figure):
    shelf.write(FIRM)
    answer = shelf.ask(question)
    assert (answer.details or {}).get("figure") == figure, answer.reason or answer.program


@pytest.mark.parametrize(
    ("end", "period"),
    [
        ("03-31", ("2023-04-01", "2024-03-31")),
        ("15-31", ("2024-04-01", "2025-03-31")),
        ("04-05", ("2023-04-06", "2024-04-05")),
        ("02-28", ("2023-03-01", "2024-02-29")),
        ("12-31", ("2024-01-01", "2024-12-31")),
    ],
)
def test_fiscal_years_are_favas(shelf, end, period):
    days = ("2023-01-01", "2024-02-01", "2024-06-01", "2025-06-01")
    option = f'2020-01-01 custom "fava-option" "fiscal-year-end" "{end}"'
    shelf.write(option, *(shelf.entry(day, "Expenses:Food", "5 EUR") for day in days))
    assert tuple(shelf.ask("food FY2024").details["period"].values()) == period


def test_a_budget_by_the_month_and_a_holding_with_no_price(shelf):
    shelf.write(
        '2024-01-01 custom "budget" Expenses:Food "month" 300 EUR',
        shelf.entry("2024-04-03", "Expenses:Food", "7 EUR"),
        shelf.entry("2024-04-30", "Assets:Broker", "5 KELP {20 EUR}"),
    )
    assert shelf.amounts("how much of the food budget was left in April 2024?") == {"EUR": "293.00"}
    worth = shelf.ask("what are my KELP shares worth?")
    assert worth.value == {"amounts": {"EUR": "100.00"}} and "at cost" in worth.warnings[0]


def test_a_report_is_shown_and_written_as_a_table(situate, tmp_path):
    (card := tmp_path / "card.csv").write_text(CARD)
    assert "2024-03-20" in situate("ask", "list corner market payments", card).out
    for name in ("out.csv", "out.xlsx"):
        assert situate("ask", "list corner market payments", card, "--out", tmp_path / name).code == 0
    written = list(csv.reader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row[:4] for row in written[:2]] == [
        ["Date", "Payee", "Category", "Amount"],
        ["2024-01-10", "'=Corner Market", "Food", "-30.00"],
    ]
    cells = list(load_workbook(tmp_path / "out.xlsx").active.values)[2]
    assert cells[:4] == (datetime(2024, 3, 20), "=Corner Market", "Food", -45)


def test_a_program_keeps_its_file(library, situate, tmp_path):
    (folder := tmp_path / "sheets").mkdir()
    (folder / "rent.csv").write_text("Flat,Amount\nAttic,500.00\nCellar,300.00\n")
    (folder / "gifts.csv").write_text("Donor,Amount\nGuild,20.00\nChoir,30.00\n")
    answer = library.ask("total amount for attic and cellar", paths=folder, today=date(2025, 1, 15))
    assert answer.program.endswith(' in "rent.csv"')
    edited = 'average(table=1, of="Amount") in "rent.csv"'
    again = library.ask("Again", paths=folder, program=edited)
    assert (again.value, again.program) == ({"number": "400"}, edited)
    situate("index", folder)
    alone = situate("ask", "--program", 'total(table=1, of="Amount")', folder / "gifts.csv", "--json")
    assert alone.json["value"] == {"number": "50.00"}
    assert "not in scope" in situate("ask", "--program", edited, folder / "gifts.csv").err
