"""Made-up sheets of several kinds, and the names in them."""

import random
import re
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from itertools import product

from situate.figures.relation import Relation
from situate.figures.sources.documents import relations
from situate.records import Document
from situate.text.dates.spans import MONTHS, months
from training.figures.slots import SHOPS, Draw, Slots, period_slots, some_day, some_money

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
# The name of a row, and the columns of its amount, its later date, a number of things and a flag.
JOBS = [
    ("job", "Amount", "Pickup Date", "Hours", "Warranty"),
    ("shipment", "Total", "Arrival Date", "Pallets", "Insured"),
    ("rental", "Fee", "Return Date", "Miles", "Damaged"),
]
SIDES = (("Amount",), ("Debit", "Credit"), ("Paid out", "Paid in"), ("Amount", "Dr/Cr"))
# What a bank writes beside a name, with words that a question may use for something else.
REMARKS = ("0412", "LEEDS GB", "CARD PAYMENT", "PURCHASE 3", "ONLINE")
STAFF = [("Salary", "Bonus", "Rating"), ("Steps", "Algebra", "Absences")]


def sheet_sources(rng: random.Random) -> dict[str, list[tuple[Sequence[Relation], Draw]]]:
    """By their section of the templates."""
    return {
        "records": [_records(rng, *schema, size) for schema in RECORDS for size in (45, 150)],
        "jobs": [_jobs(rng, *schema) for schema in JOBS for _ in range(2)],
        "budget": [_budget(rng) for _ in range(3)],
        "staff": [_staff(rng, size, figures) for size in (14, 25, 40) for figures in STAFF],
        "stock": [_stock(rng) for _ in range(3)],
        "bank": [_bank(rng, *own) for own in product(SIDES, (False, True))],
        "broker": [_broker(rng, fees) for fees in ("Fees", "Commission", "Fees & Comm")],
        "till": [_till(rng, sign) for sign in (1, -1, -1)],
        "matrix": [_matrix(rng, *own) for own in product((False, True), repeat=3) if own[2] or not own[0]],
    }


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
            *(some_money(rng, 600) for _ in figures[1:]),
            rng.randint(1, 300),
        ]
        for at, day in enumerate(sorted(some_day(rng) for _ in range(size)))
    ]

    def draw() -> Slots:
        row = 4000 + rng.randrange(size)
        ids = {"Id": (str(row), f'"{number}"'), "Id=": ("", f'"{number}" = "{row}"')}
        ids |= _named("Product", VALUES["Product"], "G", rng) if "Product" in names else {}
        return period_slots(rng, '"Date" in {}..{}') | _columns(rng, noun, names, figures) | ids

    return _tables(rng.choice([f"{noun}s", "export"]), [[number, "Date", *names, *figures], *rows]), draw


def _jobs(
    rng: random.Random, noun: str, amount: str, later: str, things: str, flag: str
) -> tuple[Sequence[Relation], Draw]:
    names, number, prefix = ("Customer", "Category", "Office"), f"{noun.title()} No", rng.choice(["", "K-"])
    rows = [
        [
            *(f"{prefix}{7000 + at}", day, day + timedelta(rng.randint(1, 90))),
            *(rng.choice(VALUES[name]) for name in names),
            *(rng.randint(1, 300), some_money(rng, 900), rng.choice([0, some_money(rng, 90)])),
            *(rng.choice(["yes", "no"]), rng.choice(["paid", "paid", "open", "overdue"])),
        ]
        for at, day in enumerate(sorted(some_day(rng) for _ in range(90)))
    ]
    header = [number, f"{noun.title()} Date", later, *names, things, amount, "Discount", flag, "Status"]
    columns = {"Day": header[1], "Day2": later, "Flag": flag}

    def draw() -> Slots:
        row = f"{prefix}{7000 + rng.randrange(90)}"
        slots = period_slots(rng, f'"{header[1]}" in {{}}..{{}}') | _columns(rng, noun, names, (amount, things))
        slots |= {"Id": (row, f'"{number}"'), "Id=": ("", f'"{number}" = "{row}"')}
        slots |= {"Owed": (rng.choice(["unpaid", "outstanding"]), '"Status" = ["open", "overdue"]')}
        return slots | {slot: (name.lower(), f'"{name}"') for slot, name in columns.items()}

    return _tables(f"{noun}s", [header, *rows]), draw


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
            some_day(rng),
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
        [own.title(), *(rng.choice(VALUES[name][:3]) for name in columns), rng.randint(1, 60), some_money(rng, 40), 20]
        for own in items
    ]
    tables = _tables("inventory", [["Item", *columns, "Quantity", "Unit price", "Minimum level"], *rows])
    return (
        tables,
        lambda: _columns(rng, "item", columns, ("Quantity",)) | _named("Item", list(map(str.title, items)), "N", rng),
    )


def _bank(rng: random.Random, sides: Sequence[str], kinds: bool) -> tuple[Sequence[Relation], Draw]:
    """With `kinds`, rows have a payee and a category. Without, they have a bank's description."""
    rows, balance, categories = [], Decimal(5000), dict(zip(SHOPS, VALUES["Category"] * 2, strict=False))
    moves = [(some_day(rng), rng.choice(SHOPS), -some_money(rng, 120)) for _ in range(rng.choice([40, 200]))]
    moves += [(day + timedelta(1), name, amount) for day, name, amount in moves[:2]]
    moves += [(some_day(rng), rng.choice(["Payroll", "Ridge Press"]), some_money(rng, 900)) for _ in range(20)]
    moves += [(some_day(rng), "Rowing Club", some_money(rng, 50) * sign) for sign in (1, -1) * 4]
    moves += [(months(2023 + at // 12, at % 12 + 1)[0], "Streamco", Decimal("-9.99")) for at in range(24)]
    for day, name, amount in sorted(moves):
        cells = [-amount if amount < 0 else "", amount if amount > 0 else ""] if len(sides) > 1 else [amount]
        cells = [abs(amount), "DR" if amount < 0 else "CR"] if "Dr/Cr" in sides else cells
        said = [name, categories.get(name, "Other")] if kinds else [f"{name.upper()} {rng.choice(REMARKS)}"]
        rows.append([day, *said, *cells, balance := balance + amount])
    texts = ["Payee", "Category"] if kinds else ["Description"]
    tables = _tables(rng.choice(["statement", "export"]), [["Date", *texts, *sides, "Balance"], *rows])
    flow = f'of="{tables[0].flow}"'

    def draw() -> Slots:
        shops = zip(("V", "V+", "W", "B"), [*rng.sample(SHOPS[:5], 2), "Ridge Press", "Rowing Club"], strict=True)
        slots = {slot: (own.lower(), f'"{texts[0]}" has "{own if kinds else own.lower()}"') for slot, own in shops}
        slots["!V"] = slots["V"][0], slots["V"][1].replace(" has ", " lacks ")
        slots |= {"Out": ("", f"{flow}, only=decreases"), "In": ("", f"{flow}, only=increases"), "Net": ("", flow)}
        slots |= {"Party": ("", f'"{texts[0]}"'), "Flow": ("", f'"{tables[0].flow}"')}
        slots |= _named("Category", VALUES["Category"], "C", rng) | {"C0": ("", "")} if kinds else {}
        slots |= period_slots(rng, '"Date" in {}..{}')
        start, end = slots["N"][1].removeprefix('"Date" in ').split("..")
        ends = {"Before": date.fromisoformat(start) - timedelta(1), "After": end}
        return slots | {slot: (slots["N"][0][3:], f'"Date" in ..{day}') for slot, day in ends.items()}

    return tables, draw


def _broker(rng: random.Random, fees: str) -> tuple[Sequence[Relation], Draw]:
    rows, symbols = [], ("GRN", "ORB", "KLP")
    for day in sorted(some_day(rng) for _ in range(80)):
        action, units, price = rng.choice(["Buy", "Buy", "Sell", "Dividend"]), rng.randint(1, 40), some_money(rng, 90)
        fee = some_money(rng, 9)
        trade = [units, price, fee, units * price * (-1 if action == "Buy" else 1) - fee]
        rows.append([day, action, rng.choice(symbols), *(["", "", "", price] if action == "Dividend" else trade)])
    tables = _tables("export", [["Date", "Action", "Symbol", "Quantity", "Price", fees, "Amount"], *rows])
    slots = {"Fee": (fees.split()[0].lower(), f'"{fees}"'), "Flow": ("", f'"{tables[0].flow}"')}
    return tables, lambda: period_slots(rng, '"Date" in {}..{}') | _named("Symbol", symbols, "V", rng) | slots


def _till(rng: random.Random, sign: int) -> tuple[Sequence[Relation], Draw]:
    """A payment service's export. `sign` is that of its fees."""
    rows, balance = [], Decimal(500)
    for day in sorted(some_day(rng) for _ in range(150)):
        gross, state = some_money(rng, 300) * rng.choice([1, 1, -1]), rng.choice([*["Completed"] * 5, "Declined"])
        fee = some_money(rng, 9) * (gross > 0)
        balance += (gross - fee) * (state == "Completed")
        rows.append([day, rng.choice(SHOPS), state, gross, sign * fee, gross - fee, balance])
    tables = _tables("export", [["Date", "Name", "Status", "Gross", "Fee", "Net", "Balance"], *rows])
    fees = {"Fee": ("", '"-Fee"' if sign < 0 else '"Fee"')}
    return tables, lambda: period_slots(rng, '"Date" in {}..{}') | _named("Name", SHOPS, "V", rng) | fees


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
        slots["C&"] = "", '"{}" in [{}..{}, {}..{}]'.format(column, *spans[one], *spans[other])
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
