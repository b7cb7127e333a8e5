"""OFX, QFX and QBO. Version 1 closes no field and version 2 is XML, so both are read tag by tag."""

import html
import re
from collections import defaultdict

from situate.errors import UnreadableError
from situate.formats.bank import banking
from situate.formats.source import SourceFile
from situate.records import Document

Fields = defaultdict[str, str]

_TAG = re.compile(r"<(/?)([\w.]++)>(?:\s*+<!\[CDATA\[([^\]]*+)\]\]>|([^<]*+))")
_STATEMENT = re.compile(r"(?:CC|INV)?STMTRS")
_MOVEMENT = re.compile(r"STMTTRN|(BUY|SELL)(?:STOCK|MF|DEBT|OPT|OTHER)|INCOME|INVEXPENSE|MARGININTEREST|RETOFCAP")
_PART = re.compile(rf"{_MOVEMENT.pattern}|LEDGERBAL|SECINFO|REINVEST")


def read(source: SourceFile) -> Document:
    text = source.text()
    statements: list[tuple[Fields, list[Fields]]] = []
    fields: Fields = defaultdict(str)
    for token in _TAG.finditer(text):
        source.tick()
        closes, tag, value = token[1], token[2].upper(), (token[3] or html.unescape(token[4] or "")).strip()
        if _STATEMENT.fullmatch(tag) and not closes:
            statements.append((fields := defaultdict(str), []))
        elif _PART.fullmatch(tag) and statements:
            fields = statements[-1][0] if closes else defaultdict(str, part=tag)
            statements[-1][1].extend([] if closes else [fields])
        elif not closes and not fields[tag]:
            fields[tag] = value or "yes" * (tag == "ORIGCURRENCY")  # then the amount is converted already
    if not statements:
        raise UnreadableError("it holds no OFX statement: download it from the bank again")
    if "</OFX>" not in text[-1000:].upper():
        raise UnreadableError("it is cut short, so rows are missing: download it from the bank again")
    symbols = {
        own["UNIQUEID"]: own["TICKER"] or own["SECNAME"] for own in statements[-1][1] if own["part"] == "SECINFO"
    }
    return banking.document((_account(*own, symbols) for own in statements), "OFX")


def _account(head: Fields, parts: list[Fields], symbols: dict[str, str]) -> banking.Account:
    account = banking.Account(head["ACCTID"])
    for own in parts:
        if own["part"] == "LEDGERBAL":  # it may be that of the day of the download
            closes = _day(own["DTASOF"]) == _day(head["DTEND"])
            account.facts["Closing balance" if closes else f"Balance on {_day(own['DTASOF'])}"] = own["BALAMT"]
        elif movement := _MOVEMENT.fullmatch(own["part"]):
            account.rows.append(_row(own, head["CURDEF"], movement[1] or own["part"], symbols))
        elif own["part"] == "REINVEST":  # income, which buys at once
            size = own["TOTAL"].lstrip("+-")
            paid = defaultdict(str, own, TOTAL=size, UNITS="", UNITPRICE="", COMMISSION="", FEES="")
            bought = defaultdict(str, own, TOTAL=f"-{size}", INCOMETYPE="", FITID=f"{own['FITID']} buy")
            account.rows += [_row(each, head["CURDEF"], "BUY", symbols) for each in (paid, bought)]
    return account


def _row(own: Fields, currency: str, kind: str, symbols: dict[str, str]) -> dict[str, str]:
    row = {
        "Date": _day(own["DTPOSTED"] or own["DTTRADE"]),
        "Payee": own["NAME"],
        "Description": own["MEMO"],
        "Type": own["TRNTYPE"] or own["INCOMETYPE"].replace("DIV", "DIVIDEND") or kind,
        "Amount": own["TRNAMT"] or own["TOTAL"],
        "Currency": own["CURSYM"] if own["CURSYM"] and not own["ORIGCURRENCY"] else currency,
        "ID": own["FITID"],
    }
    if security := own["UNIQUEID"]:
        row |= {"Symbol": symbols.get(security, security), "Quantity": own["UNITS"].lstrip("-")}
        row |= {"Price": own["UNITPRICE"], "Commission": own["COMMISSION"], "Fees": own["FEES"]}
    return row


def _day(stamp: str) -> str:
    return re.sub(r"^(\d{4})(\d\d)(\d\d).*", r"\1-\2-\3", stamp)
