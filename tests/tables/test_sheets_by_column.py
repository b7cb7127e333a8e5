"""Totals over a CSV file, against SQLite's."""

import csv
import random
import sqlite3
from decimal import Decimal

import pytest

from situate import tables
from situate.formats import csv as csv_format
from situate.limits import Limits
from situate.records import Document

HEADER = ["Order ID", "Date", "Region", "Product", "Status", "Units", "Amount"]


def record(rng, number):
    date = f"{rng.choice([2023, 2024])}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
    region, product = rng.choice(["North", "South", "North East"]), rng.choice(["Green tea", "Coffee", "Cocoa"])
    return [number, date, region, product, rng.choice(["paid", "open"]), rng.randint(1, 9), rng.randint(-999, 99999)]


@pytest.fixture(scope="module", params=[",", ";"])
def sheet(request, tmp_path_factory):
    rng = random.Random(7)
    records = [record(rng, 1000 + number) for number in range(600)]
    database = sqlite3.connect(":memory:")
    database.execute("create table t (id, date, region, product, status, units, cents)")
    database.executemany("insert into t values (?, ?, ?, ?, ?, ?, ?)", records)
    mark = "," if request.param == ";" else "."
    rows = [[*row[:-1], str(Decimal(row[-1]).scaleb(-2)).replace(".", mark)] for row in records]
    path = tmp_path_factory.mktemp("sheet") / "orders.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=request.param).writerows([HEADER, *rows, ["Total", "", "", "", "", "99", "99"]])
    yield [("orders.csv", csv_format.read(path, Limits(), lambda: None))], database
    database.close()


@pytest.mark.parametrize(
    ("question", "query"),
    [
        ("What is the total amount?", "sum(cents) / 100.0 from t"),
        ("What is the total amount in the North region?", "sum(cents) / 100.0 from t where region = 'North'"),
        ("Sum of units for North East", "sum(units) from t where region = 'North East'"),
        ("What is the total amount for coffee and cocoa?", "sum(cents) / 100.0 from t where product like 'Co%'"),
        ("What is the total amount excluding coffee?", "sum(cents) / 100.0 from t where product != 'Coffee'"),
        (
            "What was the average amount of paid orders of green tea in 2024?",
            "avg(cents) / 100 from t where status = 'paid' and product = 'Green tea' and date like '2024%'",
        ),
        ("What were the total units in Q2 2023?", "sum(units) from t where date between '2023-04' and '2023-07'"),
        ("Total units from March to May 2024", "sum(units) from t where date between '2024-03' and '2024-06'"),
        ("Total units on 5 March 2024", "sum(units) from t where date = '2024-03-05'"),
        ("Total units on 2024-03-05", "sum(units) from t where date = '2024-03-05'"),
        ("How many orders are open in the South?", "count(*) from t where status = 'open' and region = 'South'"),
        ("How many rows have an amount over 900?", "count(*) from t where cents > 90000"),
        ("How many units of cocoa in total?", "sum(units) from t where product = 'Cocoa'"),
        ("What is the largest amount for cocoa?", "max(cents) / 100.0 from t where product = 'Cocoa'"),
        ("What is the lowest amount in June 2023?", "min(cents) / 100.0 from t where date like '2023-06%'"),
        ("What was the change in units from 2023 to 2024?", "sum(iif(date > '2024', units, -units)) from t"),
        ("What percentage of units is coffee?", "100.0 * sum(units * (product = 'Coffee')) / sum(units) from t"),
    ],
)
def test_equals_sqlite(sheet, question, query):
    documents, database = sheet
    assert tables.wants_arithmetic(question)
    answer = tables.ask(question, documents)
    assert answer.status == "answered", answer.reason
    assert float(answer.value["number"]) == pytest.approx(database.execute(f"select {query}").fetchone()[0], abs=0.005)
    assert 0 < len(answer.hits) <= 20
    assert all(documents[0][1].text[hit.start : hit.end] == hit.text for hit in answer.hits)
    if answer.program:
        assert tables.run(answer.program, documents).value == answer.value


@pytest.mark.parametrize(
    "question",
    [
        "What is the total amount in the West region?",
        "What is the total amount for tea?",
        "What is the total amount in 2019?",
        "What is the total amount by region?",
        "What is the total amount for coffee by product?",
        "What is the average amount per month?",
        "What is the average yearly amount from 2023 to 2024?",
        "What is the total amount last year?",
        "What is the total amount since 2023?",
        "What is the total amount before June 2024?",
        "What is the total amount from November 2023 to February 2024?",
        "What is the total amount for coffee or in the South?",
        "What is the total amount in euros?",
        "What is the total for coffee?",
        "What is the total weight of coffee?",
        "How many regions have open orders?",
        "How many products were in open orders of coffee?",
        "What is the highest total amount for a region?",
        "What region had the highest amount?",
        "What is the second largest amount?",
    ],
)
def test_gives_no_figure(sheet, question):
    answer = tables.ask(question, sheet[0])
    assert answer is None or answer.status == "unclear", answer.details["words"]


def ask(question, *rows):
    lines = ["Payee | Cost", "--- | ---", *rows]
    return tables.ask(question, [("doc", Document("\n".join(f"| {line} |" for line in lines)))])


def test_currencies_are_never_added():
    answer = ask("What is the total cost?", "Inn | $5", "Inn | €7", "Bus | $1")
    assert (answer.status, len(answer.hits)) == ("unclear", 2)


def test_a_blank_is_reported_and_a_word_stops_the_total():
    answer = ask("What is the average cost?", "Inn | 5", "Inn | ", "Bus | 1")
    assert answer.value == {"number": "3"} and "left out" in answer.warnings[0]
    answer = ask("What is the total cost?", "Inn | 5", "Inn | about ten", "Bus | 1")
    assert answer.status == "unclear" and "about ten" in answer.reason


def test_a_payee_may_be_called_total():
    answer = ask("What is the sum of cost?", "Inn | 5", "Total | 40", "Inn | 2", "Bus | 1", "Total | 48")
    assert answer.status == "unclear" or answer.warnings


def test_a_number_in_the_question_keeps_its_sign_and_its_decimals():
    rows = ["Inn | -5", "Inn | 2", "Bus | -1"]
    assert ask("How many rows have a cost below -2?", *rows).value == {"number": "1"}
    assert ask("How many rows have a cost above 1,5?", *rows).value is None
