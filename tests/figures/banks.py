"""One statement, written as each of many banks would export it."""

import csv
import io
from datetime import date
from decimal import Decimal
from typing import NamedTuple


class Move(NamedTuple):
    day: date
    party: str
    amount: Decimal
    balance: Decimal

    @property
    def out(self):
        return self.amount < 0

    @property
    def size(self):
        return abs(self.amount)


def table(header, rows, delimiter=",", above=(), below=()):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([*above, *filter(None, [header]), *rows, *below])
    return text.getvalue()


def german(number):
    return f"{number:,}".translate(str.maketrans(".,", ",."))


def sides(move, blank=""):
    return (move.size, blank) if move.out else (blank, move.size)


def signed(moves):
    return table(["Date", "Description", "Amount"], [(m.day, m.party, m.amount) for m in moves])


def newest_first(moves):
    rows = [(f"{m.day:%m/%d/%Y}", m.party, f"{m.amount:,}", f"{m.balance:,}") for m in reversed(moves)]
    return table(["Posting Date", "Description", "Amount", "Running Bal."], rows)


def two_columns(moves):
    opening, closing = moves[0].balance - moves[0].amount, moves[-1].balance
    above = [("Account:", "Saver 55012"), ("Opening balance:", opening), ("Closing balance:", closing)]
    rows = [(f"{m.day:%d %b %Y}", m.party, *sides(m)) for m in moves]
    return table(["Date", "Details", "Paid out", "Paid in"], rows, above=above, below=[("Thank you",)])


def signed_debits(moves):
    rows = [
        (f"{m.day:%d/%m/%Y}", m.party, *(german(n) if n else "" for n in (min(m.amount, 0), max(m.amount, 0))))
        for m in moves
    ]
    return table(["Date opération", "Libellé", "Débit", "Crédit"], rows, ";")


def daily_balance(moves):
    last = {m.day: m for m in moves}
    rows = [(f"{m.day:%d-%b-%y}", m.party, *sides(m, "0.00"), m.balance if last[m.day] is m else "") for m in moves]
    return table(["Date", "Narration", "Withdrawal Amt.", "Deposit Amt.", "Closing Balance"], rows)


def soll_haben(moves):
    rows = [(f"{m.day:%d.%m.%y}", m.party, german(m.size), "HS"[m.out]) for m in moves]
    return table(["Buchungstag", "Empfänger", "Umsatz", ""], rows, ";")


def af_bij(moves):
    rows = [(f"{m.day:%Y%m%d}", m.party, ("Bij", "Af")[m.out], german(m.size)) for m in moves]
    return table(["Datum", "Naam / Omschrijving", "Af Bij", "Bedrag (EUR)"], rows, ";")


def credits_marked(moves):
    return table(["Date", "Merchant", "Amount"], [(m.day, m.party, f"{m.size:,}{' CR' * (not m.out)}") for m in moves])


def card(moves):
    rows = [(f"{m.day:%m/%d/%Y}", m.party, ("Credit", "Purchase")[m.out], -m.amount) for m in moves]
    return table(["Trans. Date", "Merchant", "Kind", "Amount"], rows)


def no_header(moves):
    return table(None, [(f"{m.day:%m/%d/%Y}", m.amount, "*", "", m.party) for m in moves])


def unknown_language(moves):
    rows = [(f"{m.day:%d.%m.%Y}", m.party, *sides(m), m.balance) for m in moves]
    return table(["Dagsetning", "Skýring", "Úttekt", "Innborgun", "Staða"], rows)


def unsigned(moves):
    rows = [(m.day, m.party, ("X7", "Q2")[m.out], m.size, m.balance) for m in moves]
    return table(["Date", "Payee", "Key", "Amount", "Balance"], rows)


def fees_and_states(moves):
    rows = []
    for m in moves:
        fee = Decimal("0.50") * m.out
        rows.append((f"{m.day} 09:00:00", m.party, "-77.00", "0.00", "REVERTED", ""))
        rows.append((f"{m.day} 09:00:00", m.party, m.amount + fee, fee, "COMPLETED", m.balance))
    return table(["Started Date", "Description", "Amount", "Fee", "State", "Balance"], rows)


def gross_and_net(moves):
    fee = Decimal("0.30")
    rows = [(m.day, m.party, "Completed", m.amount + fee, -fee, m.amount) for m in moves]
    return table(
        ["Date", "Name", "Status", "Gross", "Fee", "Net"], [*rows, (moves[0].day, "Inn", "Pending", -9, 0, -9)]
    )


def broker(moves):
    def money(number):
        return f"(${-number:,})" if number < 0 else f"${number:,}"

    rows = [(f"{m.day:%m/%d/%Y}{' as of 12/31/2023' * m.out}", m.party, money(m.amount)) for m in moves]
    total = ("Transactions Total", "", money(sum(m.amount for m in moves)))
    return table(["Date", "Description", "Amount"], [*rows, total], above=[("Transactions for account XXXX-4410",)])


def ofx(moves):
    rows = (
        f"<STMTTRN>\n<TRNTYPE>OTHER\n<DTPOSTED>{m.day:%Y%m%d}120000[-5:EST]\n<TRNAMT>{m.amount}\n<FITID>A{m.balance}\n"
        f"<NAME>{m.party.replace('&', '&amp;')}\n<MEMO>\n</STMTTRN>\n"
        for m in moves
    )
    return (
        "OFXHEADER:100\nDATA:OFXSGML\n\n<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>USD<BANKACCTFROM><ACCTID>55012"
        f"</BANKACCTFROM><BANKTRANLIST><DTSTART>20240101<DTEND>20240630\n{''.join(rows)}</BANKTRANLIST><LEDGERBAL>"
        f"<BALAMT>{moves[-1].balance}<DTASOF>20240630</LEDGERBAL></STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>"
    )


def camt(moves):
    def money(number):
        return f'<Amt Ccy="EUR">{abs(number)}</Amt><CdtDbtInd>{"DBIT" if number < 0 else "CRDT"}</CdtDbtInd>'

    ends = {"OPBD": moves[0].balance - moves[0].amount, "CLBD": moves[-1].balance}
    parts = [f"<Bal><Tp><CdOrPrtry><Cd>{code}</Cd></CdOrPrtry></Tp>{money(n)}</Bal>" for code, n in ends.items()]
    for m in moves:
        other, own = ("Cdtr", "Dbtr") if m.out else ("Dbtr", "Cdtr")
        parts.append(
            f"<Ntry>{money(m.amount)}<Sts><Cd>BOOK</Cd></Sts><BookgDt><Dt>{m.day}</Dt></BookgDt><NtryDtls><TxDtls>"
            f"<RltdPties><{own}><Nm>Holder</Nm></{own}><{other}><Pty><Nm>{m.party.replace('&', '&amp;')}</Nm></Pty>"
            f"</{other}></RltdPties></TxDtls></NtryDtls></Ntry>"
        )
    return (
        '<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08"><BkToCstmrStmt><Stmt>'
        f"<Acct><Id><IBAN>NL00BANK0000055012</IBAN></Id></Acct>{''.join(parts)}</Stmt></BkToCstmrStmt></Document>"
    )


WITH_BALANCE = [newest_first, two_columns, daily_balance, unknown_language, unsigned, fees_and_states, ofx, camt]
LAYOUTS = [signed, signed_debits, soll_haben, af_bij, credits_marked, card, no_header, gross_and_net, broker]
LAYOUTS += WITH_BALANCE
SUFFIXES = {ofx: ".ofx", camt: ".xml"}
