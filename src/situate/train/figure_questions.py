"""Made-up ledgers and sheets, with the questions of figure_questions.txt filled in for them."""

import random
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from itertools import product
from pathlib import Path

from situate.figures.language.dates import MONTHS, months
from situate.figures.plan.planner import Outcome, compute, gist
from situate.figures.program import ProgramError, parse
from situate.figures.refusal import Refusal
from situate.figures.relation import Relation
from situate.figures.sources.documents import relations
from situate.figures.sources.includes import read_sources
from situate.figures.sources.ledger import Ledger
from situate.records import Document
from situate.train.program_head import MOST_WRONG, TODAY, Lesson, lesson

Slots = dict[str, tuple[str, str]]  # a slot's words in the question, and its text in the program
Draw = Callable[[], Slots]
ROUNDS = {
    "ledger": 10,
    "records": 14,
    "budget": 8,
    "staff": 20,
    "stock": 8,
    "bank": 10,
    "matrix": 18,
}  # questions from each line

BEFORE = "{||||||||||||can you tell me|show me|i'm curious,|quick question:|please give me|hey}"
AFTER = "{|||||||||||||||please|roughly|again|according to the data|as recorded}"
EXPENSES = {
    "Food:Groceries": ("groceries", "grocery", "supermarket"),
    "Food:Restaurants": ("restaurants", "eating out", "restaurant"),
    "Home:Electricity": ("electricity", "power"),
    "Home:Rent": ("rent",),
    "Car:Fuel": ("fuel", "petrol"),
    "Health:Pharmacy": ("pharmacy", "medicine"),
    "Books": ("books",),
    "Clothing": ("clothes", "clothing"),
    "Fees:Bank": ("bank fees",),
}
SHOPS = ("Corner Market", "Harbor Depot", "Quickmart", "Blue Lantern", "Northgate Supply", "Pine & Oak", "Metro Kiosk")
ABSENT = "zephyr legal warranty royalties kestrel oslo severance chemistry commission acme margin tuition lyra".split()  # noqa: SIM905
VALUES = {
    "Customer": SHOPS,
    "Vendor": SHOPS,
    "Region": ("North", "South", "East", "West"),
    "Product": ("Oat Milk", "Rye Bread", "Honey", "Olive Oil", "Black Pepper"),
    "Status": ("shipped", "pending", "cancelled"),
    "Category": ("Software", "Travel", "Repairs", "Postage", "Training"),
    "Project": ("Atlas", "Beacon", "Comet", "Drift"),
    "Channel": ("online", "retail", "wholesale"),
    "Department": ("Design", "Support", "Logistics", "Finance"),
    "Office": ("Leeds", "Porto", "Graz"),
}
# The name of a row, the columns of names, and those of figures: the usual one first, and one that counts things last.
RECORDS = [
    ("order", ("Customer", "Region", "Product", "Status"), ("Amount", "Quantity")),
    ("payment", ("Vendor", "Category"), ("Total", "Tax", "Items")),
    ("sale", ("Product", "Channel", "Region"), ("Revenue", "Units")),
    ("job", ("Project", "Customer", "Status"), ("Cost", "Hours")),
]
STAFF = [("Salary", "Bonus", "Rating"), ("Steps", "Algebra", "Absences")]


def generated_lessons() -> Iterator[Lesson]:
    rng, section = random.Random(0), ""
    sources = {
        "ledger": [_ledger(rng) for _ in range(3)],
        "records": [_records(rng, *schema, size) for schema in RECORDS for size in (45, 150)],
        "budget": [_budget(rng) for _ in range(3)],
        "staff": [_staff(rng, size, figures) for size in (14, 25, 40) for figures in STAFF],
        "stock": [_stock(rng) for _ in range(3)],
        "bank": [_bank(rng, signed) for signed in (False, True) * 2],
        "matrix": [_matrix(rng, *own) for own in product((False, True), repeat=3) if own[2] or not own[0]],
    }
    for number, line in enumerate(Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()):
        section = line.strip("[]") if line.startswith("[") else section
        wordings, arrow, program = line.partition(" => ")
        for turn in range(ROUNDS[section] * (3 if program == "-" else 1) if arrow else 0):
            tables, draw = rng.choice(sources[section])
            slots = draw() | {"Z": (rng.choice(ABSENT), "")}
            question = " ".join(_filled(_chosen(f"{BEFORE} {wordings} {AFTER}", rng), slots, 0).split())
            if (wanted := _answer(tables[0], _filled(program, slots, 1))) is not None or program == "-":
                made = lesson(f"{number} {turn % 5}", question, tables, partial(_same, wanted))
                yield from [made._replace(scored=made.kind not in MOST_WRONG)] * (
                    any(made.good) or not wanted
                )  # what no candidate computes is no cause for doubt


def _chosen(pattern: str, rng: random.Random) -> str:
    while match := re.search(r"\{([^{}]*)\}", pattern):
        pattern = pattern[: match.start()] + rng.choice(match[1].split("|")) + pattern[match.end() :]
    return pattern


def _filled(text: str, slots: Slots, side: int) -> str:
    return re.sub(r"<([\w!&+=]+)>", lambda slot: slots[slot[1]][side], text)


def _answer(relation: Relation, program: str) -> Outcome | None:
    program = re.sub(r"(?<=[(\[]), |, (?=[,)\]])", "", re.sub(r", (?=[,)\]])", "", program))
    program = (
        re.sub(r"\b(?!abs|add|share|greater|lesser|subtract|ratio|percent_change)(\w+)\(", r"\1(table=1, ", program)
        if relation.table
        else program
    )
    try:
        outcome = compute(relation, parse(program), TODAY) if program != "-" else None
    except ProgramError as error:
        if "divides" not in str(error) and "currency" not in str(error):
            raise
        return None
    return (
        outcome
        if outcome and not isinstance(outcome.value, Refusal) and all(own.rows or own.lines for own in outcome.results)
        else None
    )


def _same(wanted: Outcome | None, outcome: Outcome) -> bool:
    return wanted is not None and gist(outcome.value) == gist(wanted.value)


def _periods(rng: random.Random, form: str) -> Slots:
    """`form` writes a start and an end in a program."""
    year, month, quarter = rng.choice([2023, 2024]), rng.randint(1, 12), rng.randint(1, 4)
    one_month = f"in {MONTHS[month - 1]} {year}", form.format(*months(year, month))
    years = {str(own): (f"in {own}", form.format(*months(own, 1, 12))) for own in (2023, 2024)}
    spans = [years[str(year)], (str(year), years[str(year)][1]), ("last year", years["2024"][1])]
    spans.append((f"in q{quarter} {year}", form.format(*months(year, 3 * quarter - 2, 3))))
    day = months(year, month)[1]
    moments = [
        (f"at the end of {MONTHS[month - 1]} {year}", f"end={day}"),
        (f"on {day}", f"end={day}"),
        ("", ""),
        ("now", ""),
    ]
    others = [one_month, ("last month", form.format(*months(2024, 12))), *[("", "")] * 4]
    return years | {"P": rng.choice(spans + others), "Y": rng.choice(spans), "N": one_month, "D": rng.choice(moments)}


def _money(rng: random.Random, most: int) -> Decimal:
    return Decimal(rng.randint(300, most * 100)).scaleb(-2)


def _day(rng: random.Random) -> date:
    return date(2023, 1, 1) + timedelta(rng.randrange(731))


def _ledger(rng: random.Random) -> tuple[Sequence[Relation], Draw]:
    lines = ['option "operating_currency" "USD"', 'plugin "beancount.plugins.auto_accounts"']
    lines += [
        '2023-01-01 commodity GRN\n  name: "Greenfield Index Fund"',
        '2023-01-01 commodity ORB\n  name: "Orbital Inc"',
    ]
    lines.append('2023-01-01 custom "budget" Expenses:Food:Groceries "monthly" 300.00 USD')
    bank = "Assets:Bank:Checking"

    def entry(day: date, head: str, *postings: str) -> None:
        lines.append("\n  ".join([f"{day} * {head}", *postings]))

    for day in (months(2023 + at // 12, at % 12 + 1)[0] for at in range(24)):
        taxed = f"Expenses:Taxes:Income {_money(rng, 900)} USD"
        entry(day, '"Brightside Ltd" "Payroll"', f"Income:Salary -{4000 + day.month} USD", taxed, bank)
        entry(day, '"Town Bank" "Interest"', f"Income:Interest -{_money(rng, 20)} USD", "Assets:Bank:Savings")
        entry(day, '"Ridge Press" "Invoice"', f"Income:Freelance -{_money(rng, 900)} USD", bank)
        entry(day, '"Transfer" "To savings"', f"Assets:Bank:Savings {_money(rng, 500)} USD", bank)
        entry(day, '"Card payment"', f"Liabilities:Visa {_money(rng, 300)} USD", bank)
        entry(day, '"Day off"', f"Expenses:Vacation {rng.randint(1, 16)} VACHR", "Assets:Leave")
        entry(day, '"Exchange"', "Assets:Wallet 90.00 EUR @ 1.10 USD", bank)
        lines.append(f"{day} price EUR 1.{rng.randint(10, 19)} USD")
        for unit in ("GRN", "ORB"):
            entry(
                day,
                f'"Broker" "Buy {unit}"',
                f"Assets:Brokerage:{unit} {rng.randint(2, 9)} {unit} {{{_money(rng, 90)} USD}}",
                bank,
            )
            lines.append(f"{day + timedelta(20)} price {unit} {_money(rng, 120)} USD")
    for unit in ("GRN", "ORB"):
        entry(
            date(2024, 6, 3),
            f'"Broker" "Sell {unit}"',
            f"Assets:Brokerage:{unit} -1 {unit} {{2023-01-01}}",
            f"{bank} 99 USD",
            "Income:Gains",
        )
    for _ in range(700):
        tag, amount = (
            rng.choice(["", "", "", "", "", "", " #oporto", " #trip-alps"]),
            _money(rng, 150) * rng.choice([*[1] * 20, -1]),
        )
        posting = (
            f"Expenses:{rng.choice(list(EXPENSES))} {amount} {'EUR' if tag == ' #oporto' and amount > 90 else 'USD'}"
        )
        note = f'\n    for: "{rng.choice(["Cabin", "Studio"])}"' * (rng.random() < 0.4)
        entry(
            _day(rng),
            f'"{rng.choice(SHOPS)}" ""{tag}',
            posting + note,
            "Assets:Wallet" if "EUR" in posting else rng.choice([bank, "Liabilities:Visa"]),
        )
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder) / "main.bean").write_text("\n".join(lines) + "\n", encoding="utf-8")
        ledger = Ledger(read_sources(file, ()))

    def draw() -> Slots:
        def named(*pairs: tuple[str, str]) -> tuple[str, str]:
            words, name = rng.choice(pairs)
            return words, f'"{name}"'

        accounts, shops = rng.sample(list(EXPENSES), 2), rng.sample(SHOPS, 2)
        return _periods(rng, "start={}, end={}") | {
            **{
                slot: (rng.choice(EXPENSES[own]), f'"Expenses:{own}"')
                for slot, own in zip(("E", "E2"), accounts, strict=True)
            },
            **{
                slot: named((own.lower(), own), (own.split()[0], own))
                for slot, own in zip(("S", "S2"), shops, strict=True)
            },
            "I": named(*((own.lower(), f"Income:{own}") for own in ("Salary", "Interest", "Freelance"))),
            "W": named(("brightside", "Brightside Ltd"), ("ridge press", "Ridge Press")),
            "T": named(("oporto", "oporto"), ("alps", "trip-alps")),
            "M": named(("cabin", "Cabin"), ("studio", "Studio")),
            "A": named(("checking", bank), ("savings", "Assets:Bank:Savings")),
            "C": named(("grn", "GRN"), ("orb", "ORB"), ("greenfield", "GRN"), ("orbital", "ORB")),
        }

    return [ledger], draw


def _tables(name: str, rows: Sequence[Sequence[object]], title: str = "", sheet: bool = True) -> Sequence[Relation]:
    lines = [f"| {' | '.join(map(str, row))} |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]]
    return relations([(f"{name}.csv", Document(f"{title}\n\n" + "\n".join(lines)))], sheet)


def _named(column: str, values: Sequence[str], slot: str, rng: random.Random) -> Slots:
    """A value of a column, another one, both, and all but the first."""
    one, other = rng.sample(list(values), 2)
    tests = {
        slot: f'= "{one}"',
        f"{slot}+": f'= "{other}"',
        f"{slot}&": f'= ["{one}", "{other}"]',
        f"!{slot}": f'!= "{one}"',
    }
    said = {name: (other if "+" in name else one).lower() for name in tests}
    return {
        name: (
            said[name].split()[0] if values is SHOPS and rng.random() < 0.3 else said[name],
            f'"{column}" {tests[name]}',
        )
        for name in tests
    }


def _columns(rng: random.Random, noun: str, names: Sequence[str], figures: Sequence[str]) -> Slots:
    key, other = rng.sample(list(names), 2)
    plural, figure = re.sub("y$", "ie", key.lower()).replace("status", "statuse") + "s", rng.choice(figures)
    slots = {"K": key, "F": figure, "U": figures[0], "Q": figures[-1], "Day": "Date"}
    found = {slot: (name.lower(), f'"{name}"') for slot, name in slots.items()} | {
        "X": (str(rng.choice([5, 20, 100, 250])),) * 2
    }
    found |= {"Ks": (plural, ""), "R1": (noun, ""), "R": (f"{noun}s", "")}
    return found | _named(key, VALUES[key], "V", rng) | _named(other, VALUES[other], "V2", rng)


def _records(
    rng: random.Random, noun: str, names: Sequence[str], figures: Sequence[str], size: int
) -> tuple[Sequence[Relation], Draw]:
    number = f"{noun.title()} {rng.choice(['ID', 'No'])}"
    rows = [
        [
            4000 + at,
            day,
            *(rng.choice(VALUES[name]) for name in names),
            *(_money(rng, 600) for _ in figures[1:]),
            rng.randint(1, 300),
        ]
        for at, day in enumerate(sorted(_day(rng) for _ in range(size)))
    ]

    def draw() -> Slots:
        row = 4000 + rng.randrange(size)
        ids = {"Id": (str(row), f'"{number}"'), "Id=": ("", f'"{number}" = "{row}"')}
        return _periods(rng, '"Date" in {}..{}') | _columns(rng, noun, names, figures) | ids

    return _tables(rng.choice([f"{noun}s", "export"]), [[number, "Date", *names, *figures], *rows]), draw


def _budget(rng: random.Random) -> tuple[Sequence[Relation], Draw]:
    pairs = [(one, other) for one in VALUES["Department"] for other in rng.sample(VALUES["Category"], 4)]
    rows = [[*pair, f"${rng.randint(10, 90) * 500}", f"${rng.randint(5000, 45000)}"] for pair in pairs]
    tables = _tables("plan", [["Department", "Category", "Budget", "Actual"], *rows])
    return tables, lambda: _columns(rng, "line", ("Department", "Category"), ("Actual",))


def _staff(rng: random.Random, size: int, figures: Sequence[str]) -> tuple[Sequence[Relation], Draw]:
    syllables = ("ba", "ko", "ri", "tu", "mel", "zan", "dor", "vi")
    names = list({" ".join("".join(rng.sample(syllables, 3)).title() for _ in "ab"): 0 for _ in range(size)})
    columns = ("Department", "Office")
    rows = [
        [
            name,
            *(rng.choice(VALUES[own]) for own in columns),
            _day(rng),
            rng.randint(30_000, 90_000),
            rng.randint(0, 900),
            rng.randint(1, 300),
        ]
        for name in names
    ]
    tables = _tables("employees", [["Name", *columns, "Start date", *figures], *rows])
    return (
        tables,
        lambda: (
            _columns(rng, "employee", columns, figures)
            | _named("Name", names, "N", rng)
            | {"Day": ("", '"Start date"')}
        ),
    )


def _stock(rng: random.Random) -> tuple[Sequence[Relation], Draw]:
    items = ["bolts", "hinges", "brackets", "washers", "clamps", "hooks", "rivets", "springs", "valves", "gaskets"]
    columns = ("Vendor", "Office")
    rows = [
        [own.title(), *(rng.choice(VALUES[name][:3]) for name in columns), rng.randint(1, 60), _money(rng, 40), 20]
        for own in items
    ]
    tables = _tables("inventory", [["Item", *columns, "Quantity", "Unit price", "Minimum level"], *rows])
    return (
        tables,
        lambda: _columns(rng, "item", columns, ("Quantity",)) | _named("Item", list(map(str.title, items)), "N", rng),
    )


def _bank(rng: random.Random, signed: bool) -> tuple[Sequence[Relation], Draw]:
    rows, balance = [], Decimal(5000)
    for day in sorted(_day(rng) for _ in range(200)):
        name = rng.choice([*SHOPS, "Payroll"])
        amount = _money(rng, 900) if name == "Payroll" else -_money(rng, 120)
        cells = [amount] if signed else [-amount if amount < 0 else "", amount if amount > 0 else ""]
        rows.append([day, f"{name.upper()} {rng.choice(['0412', 'LEEDS GB'])}", *cells, balance := balance + amount])
    sides = ('of="Amount", only=decreases', 'of="Amount", only=increases') if signed else ('of="Debit"', 'of="Credit"')

    def draw() -> Slots:
        shops = {
            slot: (own.lower(), f'"Description" has "{own.lower()}"')
            for slot, own in zip(("V", "V+"), rng.sample(SHOPS[:5], 2), strict=True)
        }
        return _periods(rng, '"Date" in {}..{}') | shops | {"Out": ("", sides[0]), "In": ("", sides[1])}

    return _tables(
        "statement", [["Date", "Description", *(["Amount"] if signed else ["Debit", "Credit"]), "Balance"], *rows]
    ), draw


def _matrix(rng: random.Random, monthly: bool, totals: bool, sheet: bool) -> tuple[Sequence[Relation], Draw]:
    key, noun = rng.choice([("Product", "sales"), ("Category", "costs"), ("Customer", "orders"), ("Project", "hours")])
    spans = (
        [months(2024, at) for at in range(1, 13)] if monthly else [months(year, 1, 12) for year in range(2019, 2025)]
    )
    said = [MONTHS[start.month - 1] if monthly else str(start.year) for start, _ in spans]
    figures = [[rng.randint(1, 400) for _ in spans] for _ in VALUES[key]]
    figures = (
        [[*row, sum(row)] for row in [*figures, list(map(sum, zip(*figures, strict=True)))]] if totals else figures
    )
    rows = [[name, *row] for name, row in zip([*VALUES[key], "Total"], figures, strict=False)]
    header = [key, *(own[:3].title() if monthly else own for own in said), *["Total"] * totals]
    unit, column = ("month", "period") if monthly else ("year", "year")

    def draw() -> Slots:
        one, other = sorted(rng.sample(range(len(spans)), 2))
        slots = {
            slot: (said[at], '"{}" in {}..{}'.format(column, *spans[at])) for slot, at in (("C", one), ("C+", other))
        }
        slots["Span"] = rng.choice(
            [("", ""), (f"from {said[one]} to {said[other]}", f'"{column}" in {spans[one][0]}..{spans[other][1]}')]
        )
        words = {
            "R": (noun, ""),
            "P1": (unit, unit),
            "Ps": (f"{unit}s", ""),
            "Ply": (f"{unit}ly", ""),
            "K": (key.lower(), f'"{key}"'),
        }
        words |= {"Ks": (re.sub("y$", "ie", key.lower()) + "s", ""), "X": ("200", "200")}
        for slot, at in (("Early", 0), ("Late", 2)):
            slots[slot] = f"{said[at]}-{said[at + 1]}", f'"{column}" in {spans[at][0]}..{spans[at + 1][1]}'
        slots |= _named(key, VALUES[key], "N", rng)
        third = next(own for own in VALUES[key] if own not in slots["N&"][1])
        return slots | words | {"N2": (third.lower(), ""), "N3": ("", slots["N&"][1].replace("]", f', "{third}"]'))}

    return _tables(noun, [header, *rows], f"{noun.title()} 2024" if monthly else noun.title(), sheet), draw
