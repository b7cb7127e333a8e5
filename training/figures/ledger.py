"""A made-up ledger, and the names in it."""

import random
import tempfile
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path

from situate.figures.relation import Relation
from situate.figures.sources.includes import read_sources
from situate.figures.sources.ledger import Ledger
from situate.text.dates.spans import months
from training.figures.slots import SHOPS, Draw, Slots, period_slots, some_day, some_money

EXPENSES = {
    "Food:Groceries": ("groceries", "grocery", "supermarket"),
    "Food:Restaurants": ("restaurants", "eating out", "restaurant"),
    "Bills:Electricity": ("electricity", "power"),
    "Bills:Water": ("water",),
    "Home:Rent": ("rent",),
    "Car:Fuel": ("fuel", "petrol"),
    "Health:Pharmacy": ("pharmacy", "medicine"),
    "Books": ("books",),
    "Clothing": ("clothes", "clothing"),
    "Fees:Bank": ("bank fees",),
}


def ledger_source(rng: random.Random) -> tuple[Sequence[Relation], Draw]:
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
        taxed = f"Expenses:Taxes:Income {some_money(rng, 900)} USD"
        entry(day, '"Brightside Ltd" "Payroll"', f"Income:Salary -{4000 + day.month} USD", taxed, bank)
        entry(day, '"Town Bank" "Interest"', f"Income:Interest -{some_money(rng, 20)} USD", "Assets:Bank:Savings")
        entry(day, '"Ridge Press" "Invoice"', f"Income:Freelance -{some_money(rng, 900)} USD", bank)
        entry(day, '"Lake School" "Invoice"', f"Income:Teaching -{(fee := some_money(rng, 700))} USD", "Assets:Debtors")
        entry(day + timedelta(35), '"Lake School" "Settled"', f"Assets:Debtors -{fee} USD", bank)
        entry(day, '"Rowing Club" ""', f"Expenses:Dues {some_money(rng, 50)} USD", bank)
        entry(day, '"Rowing Club" ""', f"Income:Coaching -{some_money(rng, 80)} USD", bank)
        entry(day, '"Streamco" ""', "Expenses:Streaming 9.99 USD", bank)
        entry(day, '"Transfer" "To savings"', f"Assets:Bank:Savings {some_money(rng, 500)} USD", bank)
        entry(day, '"Card payment"', f"Liabilities:Visa {some_money(rng, 300)} USD", bank)
        entry(day, '"Day off"', f"Expenses:Vacation {rng.randint(1, 16)} VACHR", "Assets:Leave")
        entry(day, '"Exchange"', "Assets:Wallet 90.00 EUR @ 1.10 USD", bank)
        lines.append(f"{day} price EUR 1.{rng.randint(10, 19)} USD")
        for unit in ("GRN", "ORB"):
            entry(
                day,
                f'"Broker" "Buy {unit}"',
                f"Assets:Brokerage:{unit} {rng.randint(2, 9)} {unit} {{{some_money(rng, 90)} USD}}",
                bank,
            )
            lines.append(f"{day + timedelta(20)} price {unit} {some_money(rng, 120)} USD")
    for unit in ("GRN", "ORB"):
        entry(
            date(2024, 6, 3),
            f'"Broker" "Sell {unit}"',
            f"Assets:Brokerage:{unit} -1 {unit} {{2023-01-01}}",
            f"{bank} 99 USD",
            "Income:Gains",
        )
    entry(some_day(rng), '"Kiln Works" ""', "Expenses:Pottery 240.00 USD", bank)
    for _ in range(700):
        tag, amount = (
            rng.choice(["", "", "", "", "", "", " #oporto", " #trip-alps"]),
            some_money(rng, 150) * rng.choice([*[1] * 20, -1]),
        )
        posting = (
            f"Expenses:{rng.choice(list(EXPENSES))} {amount} {'EUR' if tag == ' #oporto' and amount > 90 else 'USD'}"
        )
        note = f'\n    for: "{rng.choice(["Cabin", "Studio"])}"' * (rng.random() < 0.4)
        entry(
            some_day(rng),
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
        return period_slots(rng, "start={}, end={}") | {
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
