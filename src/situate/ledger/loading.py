"""Sources to a Book, by Beancount's parser and booking. Its loader is not used: it runs code and writes a cache."""

import importlib
import re
from collections import Counter
from datetime import date
from decimal import Decimal
from typing import Any

from beancount.core import data, prices
from beancount.ops import balance, pad, validation
from beancount.parser import booking, parser

from situate.ledger.book import CREDITS, KINDS, Book, Posting
from situate.ledger.refusal import Refusal
from situate.ledger.sources import Sources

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


def load(sources: Sources) -> Book:
    if sources.missing:
        raise Refusal("unreadable", f"no total can be trusted: {sources.missing[0]}")
    texts = {str(path): _text(content, str(path)) for path, content in sources.files.items()}
    parsed = [parser.parse_string(text, report_filename=file) for file, text in texts.items()]
    options = parsed[0][2]
    entries = sorted((entry for part in parsed for entry in part[0]), key=data.entry_sortkey)
    errors = [error for part in parsed for error in part[1]]
    entries, found = booking.book(entries, options)
    errors += found
    warnings = list(sources.warnings)
    for step, arguments in _steps(options, texts[str(sources.root)], warnings):
        entries, found = step(entries, options, *arguments)
        entries.sort(key=data.entry_sortkey)
        errors += found
    errors += validation.validate(entries, options)
    warnings += [_message(error, str(sources.root)) for error in errors[:MAX_ERRORS]]
    if len(errors) > MAX_ERRORS:
        warnings.append(f"the ledger has {len(errors) - MAX_ERRORS:,} more errors: bean-check lists them")
    return _book(sources, texts, entries, options, warnings)


def _text(content: bytes, file: str) -> str:
    try:
        return content.decode().replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError:
        raise Refusal("unreadable", f"{file} is not UTF-8, which Beancount requires: save it as UTF-8") from None


def _steps(options: dict[str, Any], text: str, warnings: list[str]) -> list[tuple[Any, tuple[str, ...]]]:
    steps: list[tuple[Any, tuple[str, ...]]] = []
    for name, settings in options["plugin"]:
        if name not in PLUGINS or (settings is not None and name not in CONFIGURABLE):
            line = text.count("\n", 0, max(text.find(f'"{name}"'), 0)) + 1
            warnings.append(f"{options['filename']}:{line}: the plugin {name} was not run, and it may change totals")
            continue
        module = importlib.import_module(name)
        for step in module.__plugins__:
            steps.append((getattr(module, step) if isinstance(step, str) else step, (settings,) if settings else ()))
    return steps if options["plugin_processing_mode"] == "raw" else [*steps, (pad.pad, ()), (balance.check, ())]


def _message(error: Any, root: str) -> str:
    source = error.source or {}
    message = " ".join(str(error.message).split())[:200]
    return f"{source.get('filename', root)}:{source.get('lineno', 1)}: the ledger has an error: {message}"


def _book(sources: Sources, texts: dict[str, str], entries: list[Any], options: Any, warnings: list[str]) -> Book:
    roots = {kind: options[f"name_{kind}"] for kind in KINDS}
    transactions: list[Any] = [entry for entry in entries if isinstance(entry, data.Transaction) and entry.postings]
    postings: dict[str, list[Posting]] = {entry.account: [] for entry in entries if isinstance(entry, data.Open)}
    credits = tuple(f"{roots[kind]}:" for kind in CREDITS)
    for place, entry in enumerate(transactions):
        for posting in entry.postings:
            number, unit = posting.units
            if posting.account.startswith(credits):
                number = number.copy_negate()
            row = Posting(place, entry.date, posting.account, number, unit, posting)
            postings.setdefault(posting.account, []).append(row)
    if strays := sorted(name for name in postings if name.partition(":")[0] not in roots.values()):
        raise Refusal("unreadable", f"{strays[0]} is under none of the ledger's roots: repeat the name_ options")
    price_map = prices.build_price_map(entries)

    def rate(unit: str, target: str, day: date | None) -> Decimal | None:
        return prices.get_price(price_map, (unit, target), day)[1]

    used = Counter(posting.currency for rows in postings.values() for posting in rows)
    currency = next(iter(options["operating_currency"]), None) or max(used, key=used.__getitem__, default="")
    priced = frozenset(unit for pair in price_map for unit in pair)
    fiscal = _fiscal_start(entries)
    return Book(sources.root, texts, transactions, postings, roots, currency, rate, priced, fiscal, tuple(warnings))


def _fiscal_start(entries: list[Any]) -> int | None:
    """Beancount has no fiscal year, so Fava's option is the usual place for one."""
    for entry in entries:
        if isinstance(entry, data.Custom) and entry.type == "fava-option":
            setting = " ".join(str(value.value) for value in entry.values)
            if match := re.fullmatch(r"fiscal[-_]year[-_]end (\d\d)-(?:2[89]|3[01])", setting):
                return int(match[1]) % 12 + 1
    return None
