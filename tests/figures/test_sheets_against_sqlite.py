"""Questions on a CSV file, against SQLite's answers."""

import csv
import random
import sqlite3
from datetime import date
from decimal import Decimal

import pytest

from situate import Library

HEADER = ["Order ID", "Date", "Region", "Product", "Status", "Units", "Amount"]


def record(rng, number):
    day = f"{rng.choice([2023, 2024])}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
    region, product = rng.choice(["North", "South", "North East"]), rng.choice(["Green tea", "Coffee", "Cocoa"])
    return [number, day, region, product, rng.choice(["paid", "open"]), rng.randint(1, 9), rng.randint(-999, 99999)]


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
    library = Library(path.with_name("index.sqlite"))

    def ask(question, **options):
        return library.ask(question, paths=path, today=date(2025, 1, 15), **options)

    yield ask, database, library
    assert library.status()["unembedded"] == library.status()["passages"] > 0, "a question waited for vectors"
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
        ("tea total last year", "sum(cents) / 100.0 from t where product = 'Green tea' and date like '2024%'"),
        ("total amount before June 2024", "sum(cents) / 100.0 from t where date < '2024-06'"),
        ("average amount per month", "sum(cents) / 2400.0 from t"),
        ("how many regions have open orders", "count(distinct region) from t where status = 'open'"),
        ("second largest amount", "cents / 100.0 from t order by cents desc limit 1 offset 1"),
        ("amount of order 1042", "cents / 100.0 from t where id = 1042"),
        ("¿cuántos pedidos hay en el sur?", "count(*) from t where region = 'South'"),
        ("durchschnittlicher Betrag im März 2024", "avg(cents) / 100 from t where date like '2024-03%'"),
    ],
)
def test_figures(sheet, question, query):
    ask, database, library = sheet
    answer = ask(question)
    assert answer.status == "answered", answer.reason
    assert float(answer.value["number"]) == pytest.approx(database.execute(f"select {query}").fetchone()[0], abs=0.005)
    assert 0 < len(answer.hits) <= 20
    text = library.show(answer.hits[0].doc).text
    assert all(text[hit.start : hit.end] == hit.text for hit in answer.hits)
    assert ask("Again?", program=answer.program).value == answer.value


@pytest.mark.parametrize(
    ("question", "query"),
    [
        ("which region had the highest total amount", "region from t group by 1 order by sum(cents) desc limit 1"),
        ("top 2 products by units", "product from t group by 1 order by sum(units) desc limit 2"),
        ("which month had the most orders", "substr(date, 1, 7) from t group by 1 order by count(*) desc limit 1"),
        (
            "more units of coffee or of cocoa?",
            "product from t where product like 'Co%' group by 1 order by -sum(units) limit 1",
        ),
        ("which product is order 1042 for", "product from t where id = 1042"),
    ],
)
def test_names(sheet, question, query):
    ask, database, _ = sheet
    assert ask(question).value["names"] == [name for (name,) in database.execute(f"select {query}")]


@pytest.mark.parametrize(
    ("question", "query"),
    [
        ("units by region", "region, sum(units) from t group by 1"),
        ("number of open orders per product", "product, count(*) from t where status = 'open' group by 1"),
        (
            "coffee units by month in 2024",
            "substr(date, 1, 7), sum(units) from t where product = 'Coffee' and date > '2024' group by 1",
        ),
    ],
)
def test_groups(sheet, question, query):
    ask, database, _ = sheet
    wanted = {name: {"number": str(number)} for name, number in database.execute(f"select {query}")}
    assert ask(question).value["groups"] == wanted


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("What is the total amount in the West region?", '"west"'),
        ("What is the total amount in 2019?", "does not cover 2019"),
        ("What is the total amount for coffee or in the South?", '"or"'),
        ("What is the total weight of coffee?", '"weight"'),
        ("amount of order 9999", '"9999"'),
        ("sum of the order id", '"id"'),
    ],
)
def test_a_refusal_names_its_cause_and_shows_rows(sheet, question, cause):
    answer = sheet[0](question)
    assert (answer.kind, answer.answer) == ("computed", None) and cause in answer.reason and answer.hits
