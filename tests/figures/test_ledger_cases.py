"""The ways in which totals from a ledger usually go wrong."""

import json
import os
from datetime import date, timedelta

import pytest

from situate.figures.engine import Figures
from situate.figures.program import ProgramError
from situate.figures.sources.includes import included_files


def test_a_total_runs_over_every_posting(shelf):
    days = (date(2021, 1, 1) + timedelta(n) for n in range(1200))
    shelf.write(*(shelf.entry(day, "Expenses:Coffee", "3.10 USD") for day in days))
    answer = shelf.ask("how much did I spend on coffee?")
    assert answer.answer.startswith("3,720.00 USD") and "1,200 postings" in answer.answer
    assert answer.details["postings"] == 1200 > len(answer.details["operands"]) > len(answer.hits)
    assert answer.details["by_month"][0] == {"month": "2021-01", "amounts": {"USD": "96.10"}}
    json.dumps(answer.to_dict())


def test_cents_survive_among_whole_amounts(shelf):
    shelf.write(*(shelf.entry("2024-01-05", "Expenses:Snacks", amount) for amount in ["5 USD"] * 10 + ["0.37 USD"]))
    assert shelf.amounts("snacks in January 2024") == {"USD": "50.37"}


def test_a_balance_keeps_what_came_before_the_period(shelf):
    shelf.write(
        shelf.entry("2023-06-01", "Assets:Bank", "1000 USD", other="Income:Salary"),
        shelf.entry("2024-01-10", "Expenses:Food", "40 USD"),
    )
    assert shelf.amounts("bank balance in January 2024") == {"USD": "960"}
    assert shelf.amounts("how did my bank balance change in January 2024?") == {"USD": "-40"}


def test_conversion_is_at_each_days_rate_and_the_unpriced_part_stays_apart(shelf):
    shelf.write(
        "2024-01-01 price EUR 1.10 USD\n2024-02-01 price EUR 1.30 USD",
        shelf.entry("2024-01-10", "Expenses:Food", "100 EUR"),
        shelf.entry("2024-02-10", "Expenses:Food", "100 EUR"),
        shelf.entry("2024-02-11", "Expenses:Taxi", "900 HUF"),
    )
    assert shelf.amounts("total for food") == {"EUR": "200"}
    answer = shelf.ask("how much did I spend in USD?")
    assert answer.value["amounts"] == {"USD": "240.00", "HUF": "900.00"}
    assert any("HUF" in warning for warning in answer.warnings)


def test_a_posting_is_converted_at_its_own_price(shelf):
    shelf.write("2020-01-01 price USD 2 EUR", shelf.entry("2024-01-10", "Expenses:Software", "99 USD @@ 92.14 EUR"))
    assert shelf.amounts("software total in euros") == {"EUR": "92.14"}


def test_a_card_payment_is_not_spending_and_a_refund_is_netted(shelf):
    shelf.write(
        '2024-03-01 * "Mart" ""\n  Expenses:Food 60 USD\n  Expenses:Household 40 USD\n  Liabilities:Card\n',
        shelf.entry("2024-03-10", "Liabilities:Card", "100 USD"),
        shelf.entry("2024-03-12", "Expenses:Food", "-10 USD", other="Liabilities:Card"),
    )
    assert shelf.amounts("how much did I spend in March 2024?") == {"USD": "90"}
    assert shelf.amounts("food in March 2024") == {"USD": "50"}


def test_relative_periods_are_printed(shelf):
    days = ["2024-02-29", "2024-03-01", "2024-12-31", "2025-01-01"]
    shelf.write(*(shelf.entry(day, "Expenses:Food", "29 USD") for day in days))
    last, this, leap = (
        shelf.ask(f"food {words}", today=date(2025, 1, 2)) for words in ("last month", "this month", "February 2024")
    )
    assert "2024-12-01 to 2024-12-31" in last.answer and not last.warnings
    assert "2025-01-01 to 2025-01-02" in this.answer and "partial" in this.warnings[0]
    assert leap.details["period"] == {"start": "2024-02-01", "end": "2024-02-29"}
    assert shelf.amounts("average food per day in February 2024") == {"USD": "1.00"}
    assert "2024-02-29 to 2025-01-01" in shelf.ask("food total").answer


def test_an_account_takes_its_children_and_leaves_its_siblings(shelf):
    shelf.write(
        shelf.entry("2024-01-02", "Expenses:Car", "10 USD", other="Assets:Bank-Two"),
        shelf.entry("2024-01-02", "Expenses:Car:Fuel", "1 USD", other="Assets:Bank-Two"),
        shelf.entry("2024-01-02", "Expenses:Carpet", "100 USD", other="Assets:Bank-Two"),
        "2024-01-01 pad Assets:Bank Equity:Opening\n2024-01-05 balance Assets:Bank 500 USD",
    )
    assert shelf.amounts("what did the car cost?") == {"USD": "11"}
    assert shelf.amounts("balance of Assets:Bank") == {"USD": "500"}
    assert shelf.amounts("Bank-Two balance") == {"USD": "-111"}
    assert shelf.ask("balance of Assets:Bank").hits[0].text.startswith("2024-01-01 pad")


def test_renamed_roots(shelf):
    shelf.write(
        'option "name_expenses" "Ausgaben"\noption "name_income" "Einnahmen"',
        shelf.entry("2024-01-02", "Ausgaben:Lebensmittel", "12.50 EUR"),
        shelf.entry("2024-01-02", "Einnahmen:Gehalt", "-900 EUR"),
    )
    assert shelf.amounts("how much did I spend?") == shelf.amounts("groceries total") == {"EUR": "12.50"}
    assert shelf.amounts("salary in 2024") == {"EUR": "900"}


def test_a_filter_narrows_the_postings_and_never_the_prices(shelf):
    shelf.write(
        "2024-01-01 price EUR 160 JPY\n2024-01-01 price USD 150 JPY",
        *(shelf.entry("2024-05-01", "Expenses:Food", f"10 {unit}", extra="#kyoto") for unit in ("EUR", "USD", "JPY")),
        shelf.entry("2024-05-01", "Expenses:Food", "999 EUR"),
    )
    assert shelf.amounts("what did the Kyoto trip cost in JPY?") == {"JPY": "3110.00"}


def test_a_question_about_other_documents_does_not_fit(shelf):
    shelf.write(shelf.entry("2023-01-02", "Expenses:Health", "10 USD"))

    def fits(question):
        return shelf.ledgers.ask_ledger(question, shelf.files, date(2024, 1, 1), mixed=True)

    assert not fits("how many patients dropped out in 2023?")
    assert not fits("what was the total cost of the intervention?")
    assert fits("health costs in 2023")
    assert fits("how much did I spend on llamas?")
    assert shelf.ask("how much did I spend on llamas?").status == "not_found"


def test_two_ledgers_are_never_summed(shelf):
    entry = shelf.entry("2024-01-02", "Expenses:Food", "10 USD")
    paths = [shelf.write(entry), shelf.write(entry, name="main-backup.bean")]
    shelf.write("2024-01-01 price EUR 1.10 USD", name="prices.bean")
    answer = shelf.ask("food total")
    assert (answer.status, answer.answer) == ("unclear", None)
    assert set(answer.details["choices"]) == set(map(str, paths))


def test_a_missing_include_gives_no_total(shelf):
    shelf.write('include "gone.bean"', shelf.entry("2024-01-02", "Expenses:Food", "10 USD"))
    answer = shelf.ask("food total")
    assert answer.answer is None and 'main.bean:2 includes "gone.bean"' in answer.reason


def test_a_new_file_under_a_glob_is_counted_once(shelf):
    root = shelf.write('include "years/*.bean"\ninclude "years/2023.bean"\ninclude "main.bean"')
    first = shelf.write(shelf.entry("2023-01-02", "Expenses:Food", "10 USD"), name="years/2023.bean", head="")
    assert shelf.amounts("food total") == {"USD": "10"}
    second = shelf.write(shelf.entry("2024-01-02", "Expenses:Food", "5 USD"), name="years/2024.bean", head="")
    assert shelf.ledgers.ask_ledger("food total", [root], date(2025, 1, 1)).value["amounts"] == {"USD": "15"}
    assert included_files(root) == [first, second]


def test_an_edit_of_the_same_size_and_time_is_seen(shelf):
    path = shelf.write(shelf.entry("2024-01-02", "Expenses:Food", "5 USD"))
    before = path.stat()
    assert shelf.amounts("food total") == {"USD": "5"}
    shelf.write(shelf.entry("2024-01-02", "Expenses:Food", "9 USD"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert shelf.amounts("food total") == {"USD": "9"}


def test_an_include_outside_the_folder_must_be_in_scope(shelf):
    root = shelf.write('include "../common.bean"', name="books/main.bean")
    shelf.write(shelf.entry("2024-01-02", "Expenses:Food", "5 USD"), name="common.bean", head="")
    assert "outside the ledger's folder" in shelf.ledgers.ask_ledger("food total", [root], date(2025, 1, 1)).reason
    assert shelf.amounts("food total") == {"USD": "5"}


@pytest.mark.parametrize("pattern", ["../other/{}*/../../books/a.bean", "link/{}*/a.bean"])
def test_an_include_tells_nothing_of_names_outside_the_folder(shelf, pattern):
    shelf.write("", name="other/secret/a.bean", head="")
    shelf.write(shelf.entry("2024-01-02", "Expenses:Food", "5 USD"), name="books/a.bean", head="")
    (shelf.folder / "books/link").symlink_to(shelf.folder / "other")
    seen = []
    for letter in "sx":
        root = shelf.write(f'include "{pattern.format(letter)}"', name="books/main.bean")
        answer = shelf.ledgers.ask_ledger("food total", [root], date(2025, 1, 1))
        seen.append((answer.status, answer.value, len(answer.warnings)))
    assert seen[0] == seen[1]


def test_errors_are_named_by_file_and_line(shelf):
    path = shelf.write(shelf.entry("2024-01-02", "Expenses:Food", "5 USD"), "2024-02-01 balance Assets:Bank 7 USD")
    assert shelf.ask("food total").warnings[0].startswith(f"{path}:6: ")


def test_only_beancounts_own_plugins_run_and_nothing_is_written(shelf, monkeypatch):
    marker = shelf.folder / "ran"
    (shelf.folder / "own_plugin.py").write_text(f"open({str(marker)!r}, 'w')\n__plugins__ = ()\n")
    monkeypatch.syspath_prepend(shelf.folder)
    shelf.write(
        'plugin "own_plugin"',
        f"""plugin "beancount.plugins.check_commodity" "open('{marker.as_posix()}', 'w')\"""",
        shelf.entry("2024-01-02", "Expenses:Food", "5 USD"),
    )
    before = set(shelf.folder.rglob("*"))
    warnings = shelf.ask("food total").warnings
    assert "main.bean:2" in warnings[0] and "own_plugin" in warnings[0] and "check_commodity" in warnings[1]
    assert set(shelf.folder.rglob("*")) == before


def test_a_citation_is_the_entry_as_written(shelf):
    entry = '2024-01-02 * "Café 🙂" ""\n  Expenses:Food  5 USD\n  Assets:Bank\n    note: "x"'
    path = shelf.write("; é🙂", entry, "", "; end")
    text = path.read_text(encoding="utf-8")
    path.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    answer = shelf.ask("food total")
    [hit] = answer.hits
    assert (hit.doc, hit.line, hit.text, text[hit.start : hit.end]) == (str(path), 3, entry, entry)
    assert answer.details["operands"][0]["line"] == 4


def test_a_corrected_program_is_run_and_checked(shelf):
    shelf.write(shelf.entry("2024-01-02", "Expenses:Food", "5 USD"), shelf.entry("2024-02-02", "Expenses:Fun", "7 USD"))
    program = shelf.ask("food total").program
    assert shelf.run(program.replace("Food", "Fun")).value == {"amounts": {"USD": "7"}}
    assert "Expenses:Food" in shelf.run(program.replace("Food", "Foods")).details["choices"]
    assert shelf.run('total(payees="Nobody")').status == shelf.run("total(start=2030-01-01)").status == "not_found"
    for text in ("cell(1, 1, 1)", 'total(accounts=["Assets", "Expenses"])', "total("):
        with pytest.raises(ProgramError):
            shelf.run(text)
    assert '"Expenses:Fun"' in shelf.ledgers.vocabulary(shelf.files)


@pytest.mark.parametrize("content", [b"", b"\xff\xfe\x00", b"not a ledger\n\x00", b'2024-01-01 * "A"\n  Assets:B\n'])
def test_a_file_with_nothing_to_sum_is_declined(shelf, content):
    (shelf.folder / "main.bean").write_bytes(content)
    answer = shelf.ask("how much did I spend?")
    assert answer.answer is None and answer.reason


def test_includes_and_bytes_are_read_as_beancount_reads_them(shelf):
    food = shelf.entry("2024-01-02", "Expenses:Food", "5 USD")
    shelf.write('option "operating_currency" "EUR"', "2024-01-01 price USD 2 EUR", food, name="more.bean", head="")
    root = shelf.write('include"more.bean"', food)
    root.write_bytes(root.read_bytes() + b"; caf\xe9\r" + food.replace("\n", "\r").encode() + b"\n")
    assert shelf.amounts("food total") == {"USD": "10"}
    assert [hit.text for hit in shelf.ask("food total").hits] == [food.rstrip()] * 2
    assert shelf.amounts("net worth") == {"EUR": "-20.00"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('2024-01-03 * "A"\n  Expenses:Food 1/0 USD\n  Assets:Bank', "main.bean:3: an amount divides by zero"),
        ('plugin "beancount.plugins.onecommodity" "("', "onecommodity fails"),
    ],
)
def test_what_breaks_beancount_is_named(shelf, line, cause):
    shelf.write(line, shelf.entry("2024-01-02", "Expenses:Food", "5 USD"))
    answer = shelf.ask("food total")
    assert answer.status == "unreadable" and cause in answer.reason


def test_a_large_ledger_is_booked_once_until_it_changes(shelf, tmp_path_factory, monkeypatch):
    cache = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("SITUATE_CACHE", str(cache))
    stamps = []
    for amount in "559":
        shelf.write(f"; {'padding ' * 100}\n" * 1400, shelf.entry("2024-01-02", "Expenses:Food", f"{amount} USD"))
        assert Figures().ask_ledger("food total", shelf.files, date(2025, 1, 1)).value == {"amounts": {"USD": amount}}
        [kept] = (cache / "ledgers").iterdir()
        stamps.append(kept.stat().st_ino)
    assert stamps[0] == stamps[1] != stamps[2]


def test_no_postings_are_never_a_bare_zero(shelf):
    days = {"2024-01-02": "Mart", "2024-03-02": "Mart", "2024-03-05": "Garage"}
    shelf.write(
        *(shelf.entry(d, "Expenses:Fuel" if p == "Garage" else "Expenses:Food", "5 USD", p) for d, p in days.items())
    )
    quiet = shelf.ask("food in February 2024")
    assert quiet.value == {"amounts": {"USD": "0.00"}} and "nothing matches in this period" in quiet.answer
    never = shelf.ask("fuel at Mart")
    assert never.answer is None and "no row has all of that together" in never.reason and never.hits
