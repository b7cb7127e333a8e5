import random
import re
from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest

from situate.figures.program import (
    CELL_GRAMMAR,
    LEDGER_GRAMMAR,
    Call,
    Cell,
    Condition,
    Days,
    Number,
    ProgramError,
    Query,
    describe,
    leaves,
    parse,
    run,
    spell,
    to_json,
    to_text,
)
from situate.figures.program.interpreter import evaluate
from situate.figures.program.text import OPTIONS
from situate.figures.program.tree import MEASURES, OPERATIONS

ORACLE = {
    "add": lambda a, b: a + b,
    "subtract": lambda a, b: a - b,
    "multiply": lambda a, b: a * b,
    "ratio": lambda a, b: a / b,
    "share": lambda a, b: 100 * a / b,
    "percent_change": lambda a, b: 100 * (b - a) / a,
    "sum": lambda a, b: a + b,
    "mean": lambda a, b: (a + b) / 2,
}


def random_arithmetic(rng, depth):
    if not depth:
        number = Decimal(rng.randint(1, 10**7) * rng.choice([1, -1])).scaleb(-rng.randint(0, 3))
        return Number(number), Fraction(number)
    operation = rng.choice(list(ORACLE))
    (a, x), (b, y) = (random_arithmetic(rng, rng.randrange(depth)) for _ in "ab")
    return Call(operation, (a, b)), ORACLE[operation](x, y)


def test_arithmetic_agrees_with_fractions_and_round_trips():
    rng = random.Random(0)
    for _ in range(300):
        program, exact = random_arithmetic(rng, 3)
        assert parse(to_text(program)) == program
        assert abs(Fraction(evaluate(program, None)) - exact) <= abs(exact) / 10**40


def test_a_query_round_trips_whatever_its_names():
    named = {
        "accounts": ("Ausgaben:Essen", "Ausgaben:Café"),
        "payees": ('Joe\'s "Bar", (\\) \n 店',),
        "above": (Decimal(0),),
    }
    query = Query("top", only="decreases", convert="EUR", by="month", n=3).narrowed(**named)
    query = query.narrowed(period=(Days(date(2024, 1, 1), None),))
    conditions = (
        Condition('Size "net"', "<=", (Decimal("-1.5"),)),
        Condition("Day", "in", (Days(None, date(2024, 1, 1)), Days(date(2025, 1, 1), date(2025, 1, 2)))),
        Condition("Note", "lacks", ("a", "b")),
    )
    listing = Query("largest", conditions, table=2, of="month", place=2, show="Name")
    assert parse(to_text(listing)) == listing
    assert parse(to_text(query)) == query
    assert "\n" not in to_text(query)


def test_the_grammar_names_all_that_the_parser_takes():
    assert {*OPTIONS, *MEASURES, *OPERATIONS} <= set(re.findall(r"\w+", CELL_GRAMMAR + LEDGER_GRAMMAR))


def test_the_examples_in_the_grammar_parse():
    assert [len(list(leaves(parse(line)))) for line in re.findall("Example: (.*)", CELL_GRAMMAR + LEDGER_GRAMMAR)] == [
        2,
        1,
        2,
    ]


@pytest.mark.parametrize(
    ("text", "value", "spelled"),
    [
        ("percent_change(cell(1, 1, 3), cell(1, 1, 4))", "33.33", "33.33%"),
        ("ratio(cell(1, 1, 2), 3)", "0.6667", "0.6667"),
        ("mean(1000, 2000, cell(1, 1, 3))", "1001", "1,001"),
        ("add(0.1, 0.20)", "0.30", "0.30"),
        ("multiply(-1, 0)", "0", "0"),
    ],
)
def test_only_a_final_quotient_is_rounded(text, value, spelled):
    program = parse(text)
    result = run(program, lambda cell: Decimal(cell.column))
    assert (to_json(result), spell(result, program)) == ({"number": value}, spelled)


def test_currencies_stay_apart():
    def resolve(query):
        return {query.named("currency")[0]: Decimal("10.00")}

    both = 'total(currency="EUR"), total(currency="GBP")'
    assert to_json(run(parse(f"subtract({both})"), resolve)) == {"amounts": {"EUR": "10.00", "GBP": "-10.00"}}
    for text in (f"ratio({both})", f"multiply({both})", 'add(total(currency="EUR"), 1)', "ratio(1, 0)"):
        with pytest.raises(ProgramError):
            run(parse(text), resolve)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "print(1)",
        "add(1)",
        "add(1, 2) 3",
        "cell(0, 1, 1)",
        "cell(1.5, 1, 1)",
        "cell(1, 2)",
        "total(start=2023-02-30)",
        "total(start=2024-01-01, end=2023-01-01)",
        'total(accounts="A", accounts="B")',
        'total(accounts="open',
        "total(per=month)",
        "average(per=moon)",
        "balance(start=2024-01-01)",
        "add(latest(), 1)",
        "abs(" * 5000,
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_program_gets_one_line(text):
    with pytest.raises(ProgramError) as error:
        parse(text)
    assert "\n" not in str(error.value)


def test_words_name_every_operand():
    program = Call("share", (Cell(1, 2, 3), parse('total(accounts="Income", tags="x", end=2024-05-01)')))
    assert describe(program, lambda cell: "Sales") == (
        "Sales as a percentage of (the total of Income where tag is x, up to 2024-05-01)"
    )
