"""Ledgers in an index, beside other ledgers and other documents."""

import pytest

TRIAL = "In 2023, 17 patients dropped out of the knee trial. The trial cost 90,000 EUR, which a charity paid."


@pytest.fixture
def main(shelf):
    return shelf.write(
        shelf.entry("2023-02-01", "Expenses:Groceries", "40 EUR"),
        shelf.entry("2023-12-09", "Expenses:Groceries", "2.50 EUR"),
    )


def test_a_ledger_and_a_report_leave_each_others_answers_alone(library, shelf, main):
    report = shelf.folder / "trial.md"
    report.write_text(TRIAL)
    library.index(shelf.folder)
    dropped = library.ask("how many patients dropped out in 2023?")
    assert dropped.kind == "text" and "17" in dropped.answer
    assert {hit.doc for hit in dropped.hits} == {str(report)}

    total = library.ask("how much did I spend on groceries in 2023?")
    assert total.value == {"amounts": {"EUR": "42.50"}} and total.details["source"] == str(main)

    refused = library.ask("how much did I spend on the knee trial?")
    assert (refused.status, refused.kind, refused.answer) == ("not_found", "computed", None)


def test_a_ledger_is_not_summed_with_its_backup(library, shelf, main):
    backup = shelf.write(main.read_text(), name="main-backup.bean", head="")
    answer = library.ask("groceries in 2023", paths=shelf.folder)
    assert (answer.status, answer.value) == ("unclear", None)
    assert set(answer.details["choices"]) == {str(main), str(backup)}
    assert library.ask("groceries in 2023", paths=main).value == {"amounts": {"EUR": "42.50"}}


@pytest.mark.parametrize("scope", ["file", "folder", "index"])
def test_a_new_file_under_a_glob_is_in_the_next_total(library, shelf, scope):
    main = shelf.write('include "years/*.bean"')
    shelf.write(shelf.entry("2023-02-01", "Expenses:Groceries", "40 EUR"), name="years/2023.bean", head="")
    paths = {"file": main, "folder": shelf.folder, "index": ()}[scope]
    library.index(paths or shelf.folder)
    assert library.ask("total groceries", paths=paths).value == {"amounts": {"EUR": "40"}}
    shelf.write(shelf.entry("2024-02-01", "Expenses:Groceries", "5 EUR"), name="years/2024.bean", head="")
    answer = library.ask("total groceries", paths=paths)
    assert answer.value == {"amounts": {"EUR": "45"}}
    assert [hit.title for hit in answer.hits] == ["2023.bean", "2024.bean"]


def test_a_question_of_fact_goes_to_the_reader(library, shelf):
    stay = '2023-06-12 * "We stayed at the Hotel Miradouro in Lisbon"\n  Expenses:Lodging  300 EUR\n  Assets:Bank\n'
    shelf.write(stay, name="years/2023.bean", head="")
    main = shelf.write('include "years/*.bean"')
    answer = library.ask("where did we stay in Lisbon?", paths=main)
    assert answer.value is None and "Miradouro" in answer.answer
    assert (answer.hits[0].title, answer.hits[0].line) == ("2023.bean", 1)


def test_nothing_is_written_to_a_ledger_or_beside_it(situate, shelf, main):
    def state():
        return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in shelf.folder.rglob("*")}

    before = state()
    answer = situate("ask", "groceries in 2023", main, "--json").json
    assert situate("ask", "--program", answer["program"], main, "--json").json["value"] == answer["value"]
    assert situate("index", shelf.folder).code == 0
    assert state() == before


def test_a_citation_is_a_slice_of_the_stored_text(library, main):
    main.write_bytes(b"\xef\xbb\xbf" + main.read_bytes().replace(b"Shop", "Café".encode()).replace(b"\n", b"\r\n"))
    hits = library.ask("groceries in 2023", paths=main).hits
    text = library.show(str(main)).text
    assert len(hits) == 2 and all(text[hit.start : hit.end] == hit.text for hit in hits)
