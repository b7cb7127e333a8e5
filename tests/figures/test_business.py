"""A bookkeeper's words, on the books of a small firm."""

from datetime import date

import pytest

from situate.figures.engine import Figures

TODAY = date(2025, 1, 15)
BOOKS = """\
plugin "beancount.plugins.auto_accounts"
2023-01-02 * "Opening"
  Assets:Checking  5000 EUR
  Liabilities:OvenLoan  -3000 EUR
  Equity:Opening-Balances
"""
BANK, DEBTORS = "Assets:Checking", "Assets:Debtors"
ENTRIES = [
    ("2023-02-10", "Millbrook", "", {"Expenses:Flour": 200}, BANK),
    ("2023-03-05", "Corner Deli", "", {"Income:Catering": -500}, BANK),
    ("2024-01-03", "Yardley Estates", "", {"Expenses:Premises:Lease": 800}, BANK),
    ("2024-01-09", "Fleetwise", "", {"Expenses:Van:Lease": 300}, BANK),
    ("2024-02-10", "Millbrook", "", {"Expenses:Flour": 250}, BANK),
    ("2024-02-20", "Millbrook", "", {"Expenses:Flour": -20}, BANK),
    ("2024-03-01", "Lender", "", {"Liabilities:OvenLoan": 400, "Expenses:LoanInterest": 35}, BANK),
    ("2024-03-12", "Corner Deli", "^inv-12", {"Income:Catering": -900}, DEBTORS),
    ("2024-04-02", "Town Hall", "^inv-13", {"Income:Catering": -1500}, DEBTORS),
    ("2024-04-20", "Corner Deli", "^inv-12", {DEBTORS: -600}, BANK),
    ("2024-05-31", "Ines Baptista", "", {"Expenses:Wages": 700}, BANK),
    ("2024-06-15", "Swift Courier", "", {"Expenses:Delivery": 60, "Expenses:StallHire": 70}, BANK),
    ("2024-12-31", "Lender", "", {"Income:Interest": -12}, BANK),
]
FIGURES = {
    "how much rent did the business pay in 2024": "800 EUR",
    "what did running the van cost in 2024": "300 EUR",
    "vehicle expenses 2024": "300 EUR",
    "top 2 suppliers by spend in 2024": "Yardley Estates, Ines Baptista",
    "biggest customer in 2024": "Town Hall",
    "best month for catering in 2024": "2024-04",
    "what was our turnover in 2024": "2,412 EUR",
    "net profit 2024": "217 EUR",
    "how much interest did we pay in 2024": "35 EUR",
    "how much interest did we earn in 2024": "12 EUR",
    "what did Ines get paid in 2024": "700 EUR",
    "how much did we get paid by Corner Deli in 2024": "600 EUR",
    "how much did Millbrook credit back": "20 EUR",
    "how much was invoice inv-12": "900 EUR",
    "how many invoices did we issue to Corner Deli in 2024": "1",
    "average catering invoice value in 2024": "1,200.00 EUR",
    "total courier payments to Swift Courier": "130 EUR",
    "how much do customers still owe us": "1,800 EUR",
    "how much does Corner Deli owe us": "300 EUR",
    "how much is left to pay on the oven loan": "2,600 EUR",
    "opening balance of checking for 2024": "5,300 EUR",
    "closing balance of checking for January 2024": "4,200 EUR",
    "by what percent did flour go up year on year in Q1 2024": "15.00%",
    "flour yoy 2024": "30 EUR",
}
PERIODS = {
    "the year ended 31 March 2024": ("2023-04-01", "2024-03-31"),
    "the three months ending June 2024": ("2024-04-01", "2024-06-30"),
    "the 12 months to 29 February 2024": ("2023-03-01", "2024-02-29"),
    "the half year ended 2024-06-30": ("2024-01-01", "2024-06-30"),
    "the week ending 14 January 2024": ("2024-01-08", "2024-01-14"),
}
DECLINED = [
    "gross profit 2024",
    "what was our amortisation in 2024",
    "how much did we spend on running",
    "how much did we spend on stell",
    "how much do we have left to spend on flour",
    "how many invoices did we issue in 2024",
    "opening balance of checking",
    "flour vs wages year on year in 2024",
    "are we on track to break even",
]


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    file, ledgers = tmp_path_factory.mktemp("firm") / "firm.bean", Figures()
    lines = [BOOKS]
    for day, payee, link, postings, other in ENTRIES:
        lines += [f'{day} * "{payee}" "" {link}', *(f"  {name}  {n} EUR" for name, n in postings.items()), f"  {other}"]
    file.write_text("\n".join(lines) + "\n")
    return lambda question: ledgers.ask_ledger(question, [file], TODAY)


@pytest.mark.parametrize("question", FIGURES)
def test_figures(ask, question):
    answer = ask(question)
    assert (answer.answer or answer.reason).partition(": ")[0] == FIGURES[question]


@pytest.mark.parametrize("words", PERIODS)
def test_a_period_named_by_its_end(ask, words):
    assert tuple(ask(f"total expenses for {words}").details["period"].values()) == PERIODS[words]


@pytest.mark.parametrize("question", DECLINED)
def test_declined_and_not_left_to_the_reader(ask, question):
    answer = ask(question)
    assert (answer.kind, answer.answer) == ("computed", None) and answer.reason


def test_a_debt_says_its_sign(ask):
    assert "what is owed is positive" in ask("oven loan balance").answer
    assert "owed" not in ask("checking balance").answer


def test_a_bound_that_only_a_split_transaction_passes_is_pointed_out(ask):
    split, plain = (ask(f"how many expenses over 100 EUR in {month} 2024") for month in ("June", "May"))
    assert split.value == plain.value == {"number": "1"}
    assert "transaction's sum" in split.warnings[0] and not plain.warnings


def test_the_business_is_an_account_where_the_ledger_has_one(shelf):
    shelf.write(
        shelf.entry("2024-01-05", "Expenses:Business:Travel", "90 EUR"),
        shelf.entry("2024-01-06", "Expenses:Groceries", "40 EUR"),
    )
    assert shelf.amounts("how much did the business spend in 2024") == {"EUR": "90"}
