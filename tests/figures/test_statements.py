from datetime import date
from decimal import Decimal

import pytest

from situate.errors import SituateError
from situate.figures.engine import run_tables
from situate.figures.plan.planner import Plan
from situate.figures.present import present
from situate.figures.sources.documents import relations
from situate.figures.sources.outline import outline
from situate.records import Document, Page, Section

STATEMENT = """\
Results of the ferry company

|  |  | Year ended 31 March |  |
| --- | --- | --- | --- |
| (in millions) | 2024 | 2023 | 2022 |
| Revenue: |  |  |  |
| Passengers(1) | $ 1,250 | $ 1,000 | $ 900 |
| Freight | 600 | 750 | 300 |
| Food and drink | 150* | 50 | — |
| Total revenue | 2,000 | 1,800 | 1,200 |
| Fuel costs | (700) | (500) | (450) |
| Other income (loss) | (20) | 30 | 5 |
| Average fare per passenger | 12.50 | 10.00 | 9.50 |
| Load factor | 71.5% | 68.0% | 60.0% |

We opened a route to Norway in the spring, and it has proved to be a good deal more popular than was planned.
"""
YEARS_AS_ROWS = """\
| Year | Wheat | Barley |
| --- | --- | --- |
| 2021 | 1.200,5 | 300,0 |
| 2022 | 1.500,5 | 450,0 |
| 2023 | 2.000 | 900,0 |
"""
MERGED = """\
|  | 2024 |  | 2023 |  |
| --- | --- | --- | --- | --- |
|  | Imports | Exports | Imports | Exports |
| Timber | 10 | 40 | 8 | 25 |
| Steel | 30 | 5 | 20 | 7 |
"""
STACKED = """\
| Goods | 2024 / Imports | Exports | 2023 / Imports | Exports |
| --- | --- | --- | --- | --- |
| Timber | 10 | 40 | 8 | 25 |
| Steel | 30 | 5 | 20 | 7 |
"""
SECTIONS = """\
|  | High | Low |
| --- | --- | --- |
| 2024 |  |  |
| First quarter | 9 | 5 |
| Second quarter | 12 | 6 |
| 2023 |  |  |
| First quarter | 4 | 2 |
| Second quarter | 7 | 3 |
"""


def ask_all(question, documents):
    return present(Plan(question, relations(documents, sheets=False), date(2025, 1, 15)).settled())


def run(program, documents):
    return run_tables(program, documents, lambda: relations(documents, sheets=False), date(2025, 1, 15))


def ask(question, text=STATEMENT):
    return ask_all(question, [("report", Document(text))])


@pytest.mark.parametrize(
    ("text", "question", "number"),
    [
        (STATEMENT, "What was the change in freight revenue from 2023 to 2024?", "-150"),
        (STATEMENT, "By how much did freight fall between 2023 and 2024?", "150"),
        (STATEMENT, "How did passenger revenue change in FY24?", "250"),
        (STATEMENT, "By what percentage did revenue from passengers grow from 2023 to 2024?", "25"),
        (STATEMENT, "percent change in total revenue, 2024 vs 2022", "66.67"),
        (STATEMENT, "What was the average freight revenue over 2022-2024?", "550"),
        (STATEMENT, "What is the mean of freight in 2022 and 2024?", "450"),
        (STATEMENT, "What is the sum of freight and food and drink in 2023?", "800"),
        (STATEMENT, "What is the sum of passengers, freight and other income in 2024?", "1830"),
        (STATEMENT, "What was the change in other income from 2023 to 2024?", "-50"),
        (STATEMENT, "What was the change in fuel costs from 2023 to 2024?", "200"),
        (STATEMENT, "What was the change in food and drink from 2022 to 2024?", "150"),
        (STATEMENT, "What was freight as a percentage of total revenue in 2024?", "30"),
        (STATEMENT, "What share of total revenue came from freight in 2024?", "30"),
        (STATEMENT, "What percentage of total revenue does freight form a part of in 2024?", "30"),
        (STATEMENT, "What is the proportion of freight over total revenue in 2024?", "0.3"),
        (STATEMENT, "What is the ratio of passengers to freight in 2022?", "3"),
        (STATEMENT, "How much higher was passenger revenue than freight in 2024?", "650"),
        (STATEMENT, "What is the difference between freight and passengers in 2023?", "250"),
        (STATEMENT, "What was the change in the average fare per passenger from 2023 to 2024?", "2.5"),
        (STATEMENT, "What is the change in average freight between 2022-2023 and 2023-2024?", "150"),
        (YEARS_AS_ROWS, "What was the change in wheat from 2022 to 2023?", "499.5"),
        (YEARS_AS_ROWS, "What was the percentage change in barley from 2021 to 2022?", "50"),
        (YEARS_AS_ROWS, "What was the average barley from 2021 to 2023?", "550"),
        (YEARS_AS_ROWS, "What is the difference between wheat and barley in 2021?", "900.5"),
        (MERGED, "What was the change in timber exports from 2023 to 2024?", "15"),
        (STACKED, "What was the change in timber exports from 2023 to 2024?", "15"),
        (SECTIONS, "What was the change in the second quarter high from 2023 to 2024?", "5"),
        (SECTIONS, "What was the change in the low from Q1 to Q2 of 2024?", "1"),
        (SECTIONS, "What was the change in the low between Q2 and Q1 of 2024?", "1"),
    ],
)
def test_computes_and_its_program_runs_again(text, question, number):
    answer = ask(question, text)
    assert (answer.status, answer.kind) == ("answered", "computed"), answer.reason
    assert Decimal(answer.value["number"]) == Decimal(number)
    assert run(answer.program, [("report", Document(text))]).value == answer.value


@pytest.mark.parametrize(
    ("text", "question"),
    [
        (STATEMENT, "What was the change in freight to Norway from 2023 to 2024?"),
        (STATEMENT, "What was the change in freight and passengers from 2023 to 2024?"),
        (STATEMENT, "What was the change in freight from 2019 to 2024?"),
        (STATEMENT, "What was the change in freight from 2022 to 2023 to 2024?"),
        (STATEMENT, "What was the percentage change in freight?"),
        (STATEMENT, "What was the percentage change in the load factor from 2023 to 2024?"),
        (STATEMENT, "What was the percentage change in food and drink from 2022 to 2023?"),
        (STATEMENT, "What was the average monthly freight in 2023 and 2024?"),
        (STATEMENT, "What was the compound annual growth rate of freight from 2022 to 2024?"),
        (MERGED, "What was the change in timber from 2023 to 2024?"),
    ],
)
def test_declines_and_shows_cells(text, question):
    answer = ask(question, text)
    assert (answer.answer, answer.value) == (None, None)
    assert answer.reason and answer.hits


def test_a_cell_is_looked_up_by_a_program_and_a_fact_is_left_to_the_text(ask_file):
    fare = ask_file("What was the average fare per passenger in 2024?", STATEMENT)
    assert (fare.answer, fare.program) == ("12.50", "cell(1, 10, 2)")
    route = ask_file("To which country was a route opened?", STATEMENT)
    assert route.kind != "computed" and "Norway" in route.answer


def test_the_reader_never_gives_a_total_that_no_program_can(ask_file):
    answer = ask_file("What is the total of freight in 2019 and 2024?", STATEMENT)
    assert answer.answer is None and answer.hits and "program" not in answer.reason


def test_one_figure_of_a_sentence_is_no_total_of_two_years(ask_file):
    text = f"{STATEMENT}\nWe repaid $2.0 million of loans in 2024 and $6.0 million of loans in 2023.\n"
    answer = ask_file("What was the total of loans repaid in 2023 and 2024?", text)
    assert answer.kind == "quote" and "$6.0 million" in answer.hits[0].text


def test_a_rows_name_may_hold_a_word_for_why(ask_file):
    text = STATEMENT.replace("Freight", "Amounts due to agents")
    answer = ask_file("What was the change in amounts due to agents from 2023 to 2024?", text, threshold=0.3)
    assert answer.value == {"number": "-150"}


def test_the_likeliest_reading_of_a_total_without_a_part_adds_up_the_other_parts():
    question = "What was the change in total revenue excluding freight from 2023 to 2024?"
    plan = Plan(question, relations([("report", Document(STATEMENT))], sheets=False), date(2025, 1, 15))
    assert plan.outcomes()[0].value == 350


def test_how_two_things_differ_is_left_to_the_text(ask_file):
    plans = "# Plans\n\nBasic is for one desk, whereas Studio can be shared by a team.\n\n"
    plans += (
        "| Plan | Seats | Price |\n| --- | --- | --- |\n| Basic | 1 | $9 |\n| Studio | 5 | $30 |\n| Firm | 50 | $90 |\n"
    )
    told = ask_file("What is the difference between Basic and Studio?", plans)
    assert told.kind != "computed" and "one desk" in told.hits[0].text
    assert ask_file("What is the difference in price between Basic and Studio?", plans).value == {"number": "21"}


def test_a_cell_of_a_paper_is_given_as_it_is_written(ask_file):
    paper = (
        "# Results\n\n| Outcome | Aspirin | Placebo |\n| --- | --- | --- |\n| Pain score | 5.2 (1.3) | 6.0 (1.1) |\n"
    )
    paper += "| Sleep hours | 7.1 (0.9) | 6.8 (1.0) |\n"
    assert ask_file("What was the pain score with aspirin?", paper).answer == "5.2 (1.3)"


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("(1,234.5)", "-1234.5"),
        ("$(12)", "-12"),
        ("($ 12 )", "-12"),
        ("−3.5", "-3.5"),
        ("1.234,56 €", "1234.56"),
        ("1 234,5", "1234.5"),
        ("CHF 1'234.50", "1234.50"),
        ("12,34,567", "1234567"),
        ("(4.5)%", "-4.5"),
        ("7.5 (a)", "7.5"),
        ("75(2)", "75"),
        ("75²", "75"),
        ("**75**", "75"),
        ("$ —", "0"),
        ("1.5E+3", "1500"),
        ("１，２３４．５", "1234.5"),
    ],
)
def test_reads_a_figure(written, value):
    document = Document(f"| a | b |\n| --- | --- |\n| x \\| y | {written} |")
    answer = run("cell(1, 2, 2)", [("doc", document)])
    (mark,) = answer.hits[0].highlights
    assert (answer.value, document.text[mark.start : mark.end]) == ({"number": value}, written)


@pytest.mark.parametrize("written", ["5.2 (1.3)", "12 (4)", "1-3", "2024-01-05", "<0.05", "10^6", "n/a", "", "3 4"])
def test_takes_no_figure_from(written):
    with pytest.raises(SituateError, match="holds one number"):
        run("cell(1, 2, 2)", [("doc", Document(f"| a | b |\n| --- | --- |\n| x | {written} |"))])


def test_cites_its_cells_with_page_section_and_scale():
    start = STATEMENT.index("| Freight")
    pages = (Page(1, 0, start), Page(2, start, len(STATEMENT)))
    document = Document(STATEMENT, pages=pages, sections=(Section("Results", 0),))
    answer = ask_all("What is the sum of passengers and freight in 2024?", [("report", document)])
    assert answer.answer.startswith("$1,850 million, the sum of 1,250 [Revenue: Passengers(1), 2024] and 600")
    assert [(hit.page, hit.section) for hit in answer.hits] == [(1, "Results"), (2, "Results")]
    assert all(STATEMENT[hit.start : hit.end] == hit.text and "2024" in hit.header for hit in answer.hits)
    operands = [(o["row"], o["column"], STATEMENT[o["start"] : o["end"]]) for o in answer.details["operands"]]
    assert operands == [("Revenue: Passengers(1)", "2024", "$ 1,250"), ("Revenue: Freight", "2024", "600")]


def test_scale_is_not_put_on_rates():
    assert ask("What was the change in the load factor from 2023 to 2024?").details["figure"] == "3.5 percentage points"
    assert ask("What was the change in average fare per passenger from 2023 to 2024?").details["figure"] == "2.50"


def test_two_documents_that_disagree_are_unclear_until_one_is_named():
    documents = [("a", Document(MERGED, title="Oslo")), ("b", Document(MERGED.replace("40", "45"), title="Bergen"))]
    unsure = ask_all("What was the change in timber exports from 2023 to 2024?", documents)
    assert [choice[-4:] for choice in unsure.details["choices"]] == ["in a", "in b"]
    assert ask_all("What was the change in Bergen's timber exports in 2024?", documents).value == {"number": "20"}
    assert run("cell(1, 3, 3)", documents).status == "unclear"


def test_the_outline_has_the_numbers_that_programs_take():
    document = Document(f"{STATEMENT}\nTrade\n\n{STACKED}")
    assert "Table 2: Trade\nrow 1: [1] Goods" in outline(document)
    assert "row 3: [1] Steel [2] 30 [3] 5" in outline(document)
    assert run("ratio(cell(2, 3, 2), cell(2, 3, 3))", [("doc", document)]).value == {"number": "6"}


@pytest.mark.parametrize("program", ["cell(2, 1, 1)", "cell(1, 99, 1)", "total()", "add(1, 2)", "cell(1,", ""])
def test_a_bad_program_is_one_line(program):
    with pytest.raises(SituateError) as error:
        run(program, [("doc", Document(STATEMENT))])
    assert "\n" not in str(error.value)


@pytest.mark.parametrize("other", ["Impairment", "Impairment of intangible assets"])
def test_a_column_of_one_table_is_not_answered_from_another(other):
    text = f"""\
| 2024 | Sales | Profit |
| --- | --- | --- |
| North | 900 | 80 |
| South | 700 | 60 |

Sales between the segments are slight.

|  | {other} 2024 | {other} 2023 |
| --- | --- | --- |
| North | 9 | 285 |
| South | 23 | 4 |
"""
    answer = ask_all("What was the change in North sales from 2023 to 2024?", [("report", Document(text))])
    assert answer.answer is None
    named = ask_all(f"What was the change in North {other} from 2023 to 2024?", [("report", Document(text))])
    assert named.value == {"number": "-276"}


def test_an_indented_block_about_the_account_is_no_part_of_the_header(library, tmp_path):
    about = ";;Account;Printed\n;;GB00 1234;09/03/2024 10:15\n;;Holder;Balance\n;;Kiln;870.00 GBP\n;;;\nEntries;;;\n"
    rows = "Date;Details;Amount;Balance\n13/02/2024;Clay;-100.00;900.00\n20/02/2024;Glaze;-30.00;870.00\n"
    (file := tmp_path / "account.csv").write_text(about + rows)
    assert float(library.ask("how much did I spend in February 2024", paths=file).value["number"]) == 130


def test_a_quoted_row_is_no_answer_to_a_question_of_arithmetic(ask_file):
    answer = ask_file(
        "What is the ratio of freight to the fleet's tonnage in 2024?", STATEMENT + "It sails daily. " * 30
    )
    assert answer.status != "answered" and answer.hits
