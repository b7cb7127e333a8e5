"""ISO 20022 statements: camt.053, and the reports and notices (052, 054) that have the same entries."""

from collections.abc import Callable
from xml.etree.ElementTree import Element

from situate.formats.bank import banking
from situate.formats.tree import attribute, text_of
from situate.records import Document

_STATEMENTS = ("BkToCstmrStmt/Stmt", "BkToCstmrAcctRpt/Rpt", "BkToCstmrDbtCdtNtfctn/Ntfctn")
_BALANCES = {"OPBD": "Opening balance", "PRCD": "Opening balance", "CLBD": "Closing balance"}
_STATES = {"BOOK": "Booked", "PDNG": "Pending", "INFO": "Pending", "FUTR": "Pending"}


def statements(root: Element) -> list[Element]:
    return [own for path in _STATEMENTS for own in root.iterfind(f".//{path}")]


def read_camt(found: list[Element], tick: Callable[[], None]) -> Document:
    accounts = []
    for statement in found:
        accounts.append(account := banking.Account(_first(statement, "Acct/Id/IBAN", "Acct/Id/Othr/Id")))
        for balance in statement.iterfind("Bal"):
            if name := _BALANCES.get(_first(balance, "Tp/CdOrPrtry/Cd")):
                account.facts[name] = _signed(balance, _first(balance, "Amt"))
        for entry in statement.iterfind("Ntry"):
            tick()
            account.rows += _rows(entry)
    return banking.document(accounts, "CAMT")


def _rows(entry: Element) -> list[dict[str, str]]:
    """A batch has a row for each of its payments, if they add up to it."""
    details, whole = entry.findall("NtryDtls/TxDtls"), _first(entry, "Amt")
    amounts = [_first(own, "Amt", "AmtDtls/TxAmt/Amt") for own in details]
    batch = len(details) > 1 and all(amounts) and abs(sum(map(float, amounts)) - float(whole)) < 0.001
    role = "Cdtr" if (_first(entry, "CdtDbtInd") == "DBIT") != (_first(entry, "RvslInd") == "true") else "Dbtr"
    state, reference, rows = _first(entry, "Sts"), _first(entry, "AcctSvcrRef"), []
    for place, own in enumerate(details if batch else [entry]):
        names = (name for path in ("Nm", "Pty/Nm") for name in own.iterfind(f".//RltdPties/{role}/{path}"))
        words = [*own.iterfind(".//RmtInf/Ustrd"), *own.iterfind(".//CdtrRefInf/Ref")]
        rows.append(
            {
                "Date": _first(entry, "BookgDt", "ValDt")[:10],
                "Payee": ", ".join(dict.fromkeys(map(text_of, names))),
                "Description": " ".join(map(text_of, words)) or _first(own, ".//AddtlTxInf"),
                "Type": _first(entry, "AddtlNtryInf"),
                "Amount": _signed(entry, amounts[place] if batch else whole),
                "Currency": attribute(entry, "Amt", "Ccy"),
                "Status": _STATES.get(state, state),
                "ID": f"{reference}/{place + 1}" if batch and reference else reference,
            }
        )
    return rows


def _first(element: Element, *paths: str) -> str:
    return next(filter(None, (text_of(element.find(path)) for path in paths)), "")


def _signed(element: Element, amount: str) -> str:
    return "-" * (_first(element, "CdtDbtInd") == "DBIT") + amount
