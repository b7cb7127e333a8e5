"""The program of the process that books a ledger: its files come in on stdin, and plain rows go out as JSON.

Beancount's parser can crash its process. Its loader is not used: it runs code that a ledger names, and writes a cache.
"""

import importlib
import io
import json
import os
import pickle
import sys
from decimal import Decimal
from typing import Any

PLUGINS = {
    f"beancount.plugins.{name}"
    for name in (
        *("auto", "auto_accounts", "check_average_cost", "check_closing", "check_commodity", "check_drained"),
        *("close_tree", "coherent_cost", "currency_accounts", "implicit_prices", "leafonly", "noduplicates"),
        *("nounused", "onecommodity", "pedantic", "sellgains", "unique_prices"),
    )
} | {"beancount.ops.pad", "beancount.ops.balance"}
# The others take no settings, or pass them to eval().
CONFIGURABLE = {"beancount.plugins.currency_accounts", "beancount.plugins.onecommodity"}
MAX_ERRORS = 5


def book(files: dict[str, bytes]) -> dict[str, Any]:
    """The first file is the ledger's root."""
    from beancount.core import data
    from beancount.ops import balance, pad, validation
    from beancount.parser import booking, parser

    root = next(iter(files))
    parsed = [parser.parse_file(io.BytesIO(content), report_filename=file) for file, content in files.items()]
    for (file, content), (_, faults, _) in zip(files.items(), parsed, strict=True):
        if faults and content.decode(errors="ignore").encode() != content:
            return {"fault": f"{file} is not UTF-8, which Beancount requires: save it as UTF-8"}
    options, warnings = parsed[0][2], []
    options["operating_currency"] = [unit for part in parsed for unit in part[2]["operating_currency"]]
    entries, errors = booking.book(sorted((e for part in parsed for e in part[0]), key=data.entry_sortkey), options)
    errors = [*(error for part in parsed for error in part[1]), *errors]
    steps: list[tuple[Any, tuple[str, ...]]] = []
    for name, settings in options["plugin"]:
        if name not in PLUGINS or (settings is not None and name not in CONFIGURABLE):
            line = files[root].count(b"\n", 0, max(files[root].find(f'"{name}"'.encode()), 0)) + 1
            warnings.append(f"{root}:{line}: the plugin {name} was not run, and it may change totals")
            continue
        module = importlib.import_module(name)
        for step in module.__plugins__:
            steps.append((getattr(module, step) if isinstance(step, str) else step, (settings,) if settings else ()))
    if options["plugin_processing_mode"] != "raw":
        steps += [(pad.pad, ()), (balance.check, ())]
    for step, arguments in steps:
        try:
            entries, found = step(entries, options, *arguments)
        except Exception as error:  # a plugin raises whatever its setting makes it raise
            return {"fault": f"{root}: the plugin {step.__module__} fails ({error}): mend its setting, or remove it"}
        entries.sort(key=data.entry_sortkey)
        errors += found
    errors += validation.validate(entries, options)
    for fault in errors[:MAX_ERRORS]:
        place, message = fault.source or {}, " ".join(str(fault.message).split())[:200]
        warnings.append(f"{place.get('filename', root)}:{place.get('lineno', 1)}: the ledger has an error: {message}")
    if len(errors) > MAX_ERRORS:
        warnings.append(f"the ledger has {len(errors) - MAX_ERRORS:,} more errors: bean-check lists them")
    kinds = ("expenses", "income", "assets", "liabilities", "equity")
    roots, includes = {kind: options[f"name_{kind}"] for kind in kinds}, sum(len(part[2]["include"]) for part in parsed)
    return _rows(entries) | {
        "roots": roots,
        "currencies": options["operating_currency"],
        "warnings": warnings,
        "includes": includes,
    }


def _rows(entries: list[Any]) -> dict[str, Any]:
    rows: dict[str, list[Any]] = {name: [] for name in ("entries", "postings", "prices", "customs", "opens", "titles")}
    for entry in entries:
        kind, place = type(entry).__name__, [entry.meta.get("filename"), entry.meta.get("lineno")]
        if kind == "Transaction" and entry.postings:
            for posting in entry.postings:
                cost, price, line = posting.cost, posting.price, (posting.meta or {}).get("lineno", place[1])
                rates = [
                    (own and own.number is not None and [own.number, own.currency]) or None for own in (cost, price)
                ]
                notes = _notes(entry.meta) | _notes(posting.meta or {})
                rows["postings"].append([len(rows["entries"]), posting.account, *posting.units, *rates, line, notes])
            tags, links = sorted(entry.tags or ()), sorted(entry.links or ())
            rows["entries"].append([entry.date, entry.payee, entry.narration, tags, links, *place])
        elif kind == "Price":
            rows["prices"].append([entry.date, entry.currency, *entry.amount, *place])
        elif kind == "Custom":
            rows["customs"].append([entry.date, entry.type, [value.value for value in entry.values], *place])
        elif kind == "Open":
            rows["opens"].append(entry.account)
        elif kind == "Commodity" and "name" in entry.meta:
            rows["titles"].append([entry.currency, str(entry.meta["name"])])
    return rows


def _notes(meta: dict[str, Any]) -> dict[str, str]:
    return {key: str(value) for key, value in meta.items() if key not in ("filename", "lineno") and key[0] != "_"}


if __name__ == "__main__":
    sys.path[:], files = pickle.load(sys.stdin.buffer)
    with os.fdopen(os.dup(1), "w", encoding="ascii") as reply:
        os.dup2(2, 1)  # whatever Beancount prints
        reply.write(json.dumps(book(files), default=lambda own: f"{own:f}" if isinstance(own, Decimal) else str(own)))
