"""Sheets as people keep them: a bank's statement, a budget, months as columns, a file for each month."""

from datetime import date

import pytest

BANK = """\
Date,Details,Amount,Balance
03/28/2024,STREAMCO.COM 8841,-12.00,1308.00
03/28/2024,CORNER MARKET #12 LEEDS,-40.00,1320.00
03/15/2024,PAYROLL NORTHWIND,900.00,1360.00
02/27/2024,STREAMCO.COM 1093,-10.00,460.00
02/02/2024,CORNER MARKET #7 YORK,-30.00,470.00
"""
BUDGET = "Team,Item,Budget,Actual\nSales,Travel,$500,$650\nSales,Tools,$300,$200\nDesign,Travel,$100,$180\n"
SALES = "Date,Plant,Qty,Total\n2024-03-01,Rose,10,$50\n2024-03-02,Fern,3,$9\n2024-03-05,Rose,4,$20\n"
MONTHS = "Item,Jan,Feb,Mar,Total\nRent,900,900,950,2750\nPower,80,60,40,180\nTotal,980,960,990,2930\n"


@pytest.mark.parametrize(
    ("text", "question", "value"),
    [
        (BANK, "how much did I pay streamco", {"number": "22.00"}),
        (BANK, "money out in March", {"number": "52.00"}),
        (BANK, "how much came in", {"number": "900.00"}),
        (BANK, "when did I last go to corner market", {"date": "2024-03-28"}),
        (BANK, "balance at the end of March", {"number": "1308.00"}),
        (BUDGET, "how much over budget was sales", {"number": "50"}),
        (BUDGET, "which team is most over budget", {"names": ["Design"]}),
        (BUDGET, "travel budget", {"number": "600"}),
        (MONTHS, "power in February", {"number": "60"}),
        (MONTHS, "total rent from January to February", {"number": "1800"}),
        (MONTHS, "total for March", {"number": "990"}),
        (MONTHS, "average monthly power", {"number": "60"}),
        ("Day,Fee\n3 May 2024*,5\n4 May 2024 at 10:30,7\n1 June 2024,9\n", "total fee in May 2024", {"number": "12"}),
        (SALES, "how many rose plants did we sell", {"number": "14"}),
        (SALES, "how many rose orders", {"number": "2"}),
        ("Part,Qty,Unit price\nBolt,10,0.50\nNut,4,0.25\n", "total value", {"number": "6.00"}),
        ("Payee,Cost\nInn,$5\nInn,€7\nBus,$1\n", "total cost", {"amounts": {"$": "6", "€": "7"}}),
        ("Payee,Cost\nInn,-5\nInn,2\nBus,-1\n", "how many rows have a cost below -2?", {"number": "1"}),
    ],
)
def test_values(ask_file, text, question, value):
    answer = ask_file(question, text, "sheet.csv")
    assert answer.value == value, answer.reason or answer.program


def test_a_blank_is_reported_and_a_word_stops_the_total(ask_file):
    answer = ask_file("What is the average cost?", "Payee,Cost\nInn,5\nInn,\nBus,1\n", "a.csv")
    assert answer.value == {"number": "3"} and "left out" in answer.warnings[0]
    answer = ask_file("What is the total cost?", "Payee,Cost\nInn,5\nInn,about ten\nBus,1\n", "b.csv")
    assert answer.status == "unclear" and "about ten" in answer.reason and "about ten" in answer.hits[0].text


def test_a_cell_that_is_struck_out_is_no_figure(ask_file):
    text = "| Item | Cost |\n| --- | --- |\n| Oars | ~~$120~~ $150 |\n| ~~Sails~~ | ~~$900~~ |\n| Rope | $30 |\n"
    answer = ask_file("What is the sum of cost?", text)
    assert answer.value == {"number": "180"} and answer.hits[0].text == "| Oars | ~~$120~~ $150 |"


def test_k_caps_the_rows_that_are_cited_and_not_those_that_are_added(ask_file):
    answer = ask_file("total cost", "Payee,Cost\nInn,5\nInn,2\nBus,1\n", "a.csv", k=2)
    assert (answer.value, len(answer.hits)) == ({"number": "8"}, 2)


def test_dollars_are_not_given_as_euros(ask_file):
    assert ask_file("total cost in euros", "Payee,Cost\nInn,$5\nBus,$1\n", "a.csv").answer is None


def test_a_payee_may_be_called_total(ask_file):
    text = "Date,Payee,Cost\n2024-01-02,Inn,5\n2024-01-03,Total,40\n,Total,45\n"
    answer = ask_file("What is the sum of cost?", text, "a.csv")
    assert answer.value == {"number": "45"} and answer.warnings == ("1 row of totals left out",)


def test_files_with_the_same_columns_are_one_table_and_an_overlap_is_asked_about(library, tmp_path):
    for month in range(1, 15):
        day = date(2023 + month // 13, (month - 1) % 12 + 1, 5)
        (tmp_path / f"{day}.csv").write_text(f"Date,Payee,Amount\n{day},Inn,{month}\n{day},Bus,100\n")
    (tmp_path / "staff.csv").write_text("Name,Salary\nBaker,10\nSmith,20\n")
    answer = library.ask("total paid to Inn", paths=tmp_path)
    assert answer.value == {"number": "105"} and not answer.warnings
    assert library.ask("Again?", paths=tmp_path, program=answer.program).value == answer.value
    (tmp_path / "again.csv").write_text("Date,Payee,Amount\n2023-01-05,Inn,1\n2023-01-06,Bus,3\n")
    assert library.ask("total paid to Inn", paths=tmp_path).details["assume"] == ["count-twice", "count-once"]
