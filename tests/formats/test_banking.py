"""Statements as tables."""

import pytest

from situate.errors import UnreadableError

TRADES = """<?xml version="1.0"?><?OFX OFXHEADER="200"?><OFX><INVSTMTRS><CURDEF>USD</CURDEF>
<INVACCTFROM><ACCTID>7710</ACCTID></INVACCTFROM><INVTRANLIST>
<BUYSTOCK><INVBUY><INVTRAN><FITID>t1</FITID><DTTRADE>20240116</DTTRADE></INVTRAN><SECID><UNIQUEID>99</UNIQUEID></SECID>
<UNITS>10</UNITS><UNITPRICE>5.00</UNITPRICE><COMMISSION>1.00</COMMISSION><TOTAL>-51.00</TOTAL></INVBUY></BUYSTOCK>
<REINVEST><INVTRAN><FITID>t2</FITID><DTTRADE>20240301</DTTRADE></INVTRAN><SECID><UNIQUEID>99</UNIQUEID></SECID>
<INCOMETYPE>DIV</INCOMETYPE><TOTAL>-6.00</TOTAL><UNITS>1</UNITS><UNITPRICE>6.00</UNITPRICE></REINVEST>
<INVBANKTRAN><STMTTRN><TRNTYPE>DEP</TRNTYPE><DTPOSTED>20240302</DTPOSTED><TRNAMT>80.00</TRNAMT><FITID>t3</FITID>
<NAME>Oak &amp; Ash</NAME></STMTTRN></INVBANKTRAN></INVTRANLIST></INVSTMTRS>
<SECLIST><STOCKINFO><SECINFO><SECID><UNIQUEID>99</UNIQUEID></SECID><TICKER>ELM</TICKER></SECINFO></STOCKINFO></SECLIST></OFX>"""


def rows(document):
    lines = [line.split("|")[1:-1] for line in document.text.splitlines() if line.startswith("|")]
    return [" ".join(" ".join(cells).split()) for cells in lines[2:]]


def test_a_brokers_ofx(parse):
    assert rows(parse("a.qfx", TRADES)) == [
        "2024-01-16 BUY ELM 10 5.00 1.00 Debit -51.00 USD t1",
        "2024-03-01 DIVIDEND ELM Credit 6.00 USD t2",
        "2024-03-01 BUY ELM 1 6.00 Debit -6.00 USD t2 buy",
        "2024-03-02 Oak & Ash DEP Credit 80.00 USD t3",
    ]


@pytest.mark.parametrize(("text", "cause"), [(TRADES[:400], "cut short"), ("<html>Log in</html>", "no OFX statement")])
def test_an_ofx_file_that_is_not_whole_is_refused(parse, text, cause):
    with pytest.raises(UnreadableError, match=cause):
        parse("a.ofx", text)


@pytest.mark.parametrize(
    ("whole", "expected"),
    [
        ("30.00", ["2024-03-02 Elm Debit -10.00 EUR Pending", "2024-03-02 Ash Debit -20.00 EUR Pending"]),
        ("31.00", ["2024-03-02 Elm, Ash Debit -31.00 EUR Pending"]),
    ],
)
def test_a_camt_batch_is_split_only_if_it_adds_up(parse, whole, expected):
    details = "".join(
        f"<TxDtls><Amt>{amount}</Amt><RltdPties><Cdtr><Nm>{name}</Nm></Cdtr></RltdPties></TxDtls>"
        for name, amount in (("Elm", "10.00"), ("Ash", "20.00"))
    )
    entry = f'<Amt Ccy="EUR">{whole}</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts>PDNG</Sts><ValDt><Dt>2024-03-02</Dt></ValDt>'
    report = f"<BkToCstmrAcctRpt><Rpt><Ntry>{entry}<NtryDtls>{details}</NtryDtls></Ntry></Rpt></BkToCstmrAcctRpt>"
    assert rows(parse("a.xml", f"<Document>{report}</Document>")) == expected


def test_lines_about_the_account_are_no_header(parse):
    text = parse("a.csv", "Account:,Saver 5501\nBalance:,10.00\nDate,Details,Out,In\n02/07/2024,Elm,4.00,\n").text
    assert text.startswith("Account: | Saver 5501\n\nBalance: | 10.00\n\n| Date | Details | Out | In |\n| --- |")
