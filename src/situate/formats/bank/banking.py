"""A bank's statement from OFX or CAMT, written as the table that its CSV would be."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from situate.formats.builder import Builder, one_line
from situate.records import Document

TRADED = ("Symbol", "Quantity", "Price", "Commission", "Fees")
COLUMNS = ("Date", "Payee", "Description", "Type", *TRADED, "Debit/Credit", "Amount", "Currency", "Status", "ID")


@dataclass
class Account:
    number: str
    facts: dict[str, str] = field(default_factory=dict)  # such as its closing balance
    rows: list[dict[str, str]] = field(default_factory=list)  # by the names of COLUMNS


def document(accounts: Iterable[Account], format: str) -> Document:
    """Every statement of a bank has the same columns, even if it leaves some empty, so that they can be added up."""
    builder = Builder()
    for account in accounts:
        builder.heading(f"Account {account.number}")
        builder.paragraph("\n".join(f"{name}: {one_line(fact)}" for name, fact in account.facts.items()))
        unused = TRADED * all("Symbol" not in row for row in account.rows)
        names = [name for name in COLUMNS if name not in unused]
        rows = (row | {"Debit/Credit": "Debit" if "-" in row["Amount"] else "Credit"} for row in account.rows)
        header = [name if unused or name != "Amount" else "Net amount" for name in names]  # of a trade's fees
        builder.table([header, *([row.get(name, "") for name in names] for row in rows)])
    return replace(builder.document(), metadata={"statement": format})
