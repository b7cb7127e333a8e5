"""Prices, lots, pay, budgets and metadata. Each figure was worked out from the entries, apart from the engine."""

from datetime import date

import pytest

from situate.figures.engine import Figures

BOOKS = """\
option "operating_currency" "EUR"
plugin "beancount.plugins.auto_accounts"
2024-01-01 commodity KELP
  name: "Seaweed Growers Fund"
2024-01-01 custom "budget" Expenses:Groceries "monthly" 100.00 EUR
2024-03-01 custom "budget" Expenses:Groceries "monthly" 120.00 EUR
2024-01-10 * "Mill" "Payroll"
  Income:Salary  -2000.00 EUR
  Expenses:Taxes  500.00 EUR
  Assets:Checking
2024-02-01 * "Broker" "Buy"
  Assets:Depot  20 KELP {10.00 EUR}
  Assets:Checking
2024-02-12 * "Mart" ""
  Expenses:Groceries  130.00 EUR
  Assets:Checking
2024-03-04 * "Broker" "Sell"
  Assets:Depot  -5 KELP {10.00 EUR} @ 14.00 EUR
  Assets:Checking  70.00 EUR
  Income:CapitalGains
2024-03-12 * "Plumber" ""
  Expenses:Repairs  30.00 EUR
    flat: "attic"
  Expenses:Repairs  50.00 EUR
    flat: "basement"
  Assets:Checking
2024-02-15 price KELP 12.00 EUR
2024-05-01 price KELP 15.00 EUR
2024-11-01 price KELP 40.00 EUR
"""
AMOUNTS = {
    "latest KELP price": "15.00",
    "price of kelp on 2024-03-01": "12.00",
    "what is my seaweed fund worth": "225.00",
    "value of the depot at the end of February": "240.00",
    "net worth": "1385.00",
    "cost basis of KELP": "150.00",
    "unrealised gains": "75.00",
    "realised gains in 2024": "20.00",
    "gross salary": "2000.00",
    "take-home pay in January": "1500.00",
    "monthly grocery budget": "120.00",
    "grocery budget for Q1": "320.00",
    "how far over budget was I on groceries in February": "30.00",
    "repairs for the attic flat": "30.00",
    "sueldo neto de enero": "1500.00",
    "wie viel sind meine KELP-Anteile wert": "225.00",
}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    file, figures = tmp_path_factory.mktemp("books") / "main.bean", Figures()
    file.write_text(BOOKS)

    def ask(question):
        answer = figures.ask_ledger(question, [file], date(2024, 6, 1))
        assert not answer.answer or figures.run_ledger(answer.program, [file], date(2024, 6, 1)).value == answer.value
        return answer

    return ask


@pytest.mark.parametrize("question", AMOUNTS)
def test_amounts(ask, question):
    answer = ask(question)
    assert answer.value == {"amounts": {"EUR": AMOUNTS[question]}}, answer.reason or answer.program
    assert answer.hits


def test_a_balance_month_by_month(ask):
    groups = ask("checking balance at the end of each month in Q1").value["groups"]
    assert {month: own["amounts"]["EUR"] for month, own in groups.items()} == {
        "2024-01": "1500.00",
        "2024-02": "1170.00",
        "2024-03": "1160.00",
    }


def test_the_winner_is_named_beside_its_lead(ask):
    value = ask("did I spend more on repairs or on groceries").value
    assert (value["names"], value["amounts"]) == (["Expenses:Groceries"], {"EUR": "50.00"})


@pytest.mark.parametrize(
    "question", ["repairs budget", "price of KELP in January", "repairs for the loft", "what will KELP be worth"]
)
def test_declined(ask, question):
    assert ask(question).status == "not_found"
