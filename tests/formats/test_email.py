from email.message import EmailMessage

import pytest
from formats.pdf_builder import Drawing

from situate.errors import UnreadableError

HEAD = "From: Büro <office@example.org>\nTo: crew@example.org\nDate: Tue, 05 Mar 2024 09:00:00 +0100"


def mail(subject="Fähre", body="The ferry leaves at 9.", **options):
    message = EmailMessage()
    for line in [*HEAD.split("\n"), f"Subject: {subject}"]:
        name, value = line.split(": ", 1)
        message[name] = value
    message.set_content(body, **options)
    return message


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize(("charset", "cte"), [("utf-8", "base64"), ("utf-8", "8bit"), ("cp1252", "quoted-printable")])
def test_a_message_with_its_headers(parse, line_end, charset, cte):
    data = bytes(mail(body="Ça coûte 5 €.", charset=charset, cte=cte)).replace(b"\n", line_end)
    document = parse("a.eml", data)
    assert document.text == f"Fähre\n\n{HEAD}\n\nÇa coûte 5 €."
    assert (document.title, document.authors, document.year) == ("Fähre", ("Büro",), 2024)
    assert document.metadata["date"] == "2024-03-05"


def test_the_form_that_a_mail_program_shows_is_read(parse):
    message = mail(body="The fare is 18 12.")
    message.add_alternative("<p style='display:none'>Preview</p>The fare is <s>18</s> 12.", subtype="html")
    assert parse("a.eml", bytes(message)).text.endswith("+0100\n\nThe fare is ~~18~~ 12.")
    flowed = mail(body="It runs \non here.\n-- \nThe office", params={"format": "flowed"})
    assert "It runs on here.\n-- \n" in parse("a.eml", bytes(flowed)).text


def test_attachments_are_read_or_named(parse, tmp_path):
    page = Drawing(tmp_path)
    page.put(72, 200, "The berth is number 4.")
    page.save()
    message = mail()
    binary = {"maintype": "application", "subtype": "octet-stream"}
    message.add_attachment(page.path.read_bytes(), filename="../../Plän.PDF", **binary)
    message.add_attachment("Stop;Fare\nPier;3\n", filename="fares.csv")
    message.add_attachment(mail("Earlier", "It left at 8."))
    for name in ("old.doc", "broken.docx", "photo.jpg"):
        message.add_attachment(b"\x01\x02", filename=name, **binary)
    document = parse("a.eml", bytes(message))
    assert [(section.title, section.level) for section in document.sections] == [
        ("Fähre", 1),
        ("Attachment: ../../Plän.PDF", 2),
        ("Attachment: fares.csv", 2),
        ("Earlier", 2),
    ]
    assert all(words in document.text for words in ("The berth is number 4.", "| Pier | 3 |", "It left at 8."))
    named = [(gap.reason.split("'")[1], gap.partial) for gap in document.gaps]
    assert named == [("old.doc", False), ("broken.docx", False), ("photo.jpg", True)]


def test_a_mailbox_and_apple_mail(parse):
    first, second = bytes(mail("One", "From here on, by 10:30.")), bytes(mail("Two"))
    envelope = b"From office@example.org Tue Mar  5 09:00:00 2024\n"
    document = parse("a.mbox", envelope + first + b"\n" + envelope + second)
    assert [section.title for section in document.sections] == ["One", "Two"]
    assert "From here on, by 10:30." in document.text
    assert parse("a.emlx", b"%d\n%s<plist/>" % (len(second), second)).text == parse("a.eml", second).text


def test_email_refusals(parse):
    with pytest.raises(UnreadableError, match="headers"):
        parse("a.eml", "Only some words.")
    with pytest.raises(UnreadableError, match="SITUATE_MAX_DEPTH"):
        parse("a.eml", "Content-Type: message/rfc822\n\n" * 30, depth=20)
    with pytest.raises(UnreadableError, match="nested too deeply"):
        parse("a.eml", "Content-Type: message/rfc822\n\n" * 5000)
    assert "encrypted" in parse("a.eml", "Content-Type: application/pkcs7-mime\n\nAAAA").gaps[0].reason


@pytest.mark.parametrize("envelope", [b"From ", b"From -", b"From MAILER-DAEMON Tue Mar  5 09:00:00 2024"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_a_mailbox_loses_no_message_to_a_bad_one(parse, envelope, line_end):
    junk = mail("Junk")
    junk.set_content(bytes(range(200)), "text", "plain")
    messages = [bytes(mail("One")), bytes(junk), b"Content-Type: message/rfc822\n\n" * 30, bytes(mail("Two"))]
    data = b"".join(envelope + b"\nX-Seen: 1\n" + message + b"\n" for message in messages)
    document = parse("a.mbox", data.replace(b"\n", line_end), depth=20)
    assert document.text.count("The ferry leaves at 9.") == 2
    assert "'Junk' is damaged" in document.gaps[0].reason and "message 3" in document.gaps[1].reason


def test_a_form_that_is_only_a_picture_gives_way_to_the_plain_one(parse):
    message = mail()
    message.add_alternative("<head><style>p {margin: 0 auto}</style></head><img src='cid:1'>", subtype="html")
    assert parse("a.eml", bytes(message)).text.endswith("The ferry leaves at 9.")


def test_an_invitation_is_read_once(parse):
    event = (
        "BEGIN:VCALENDAR\nMETHOD:CANCEL\nBEGIN:VEVENT\nSUMMARY:Hull check\nDTSTART;TZID=Europe/Berlin:20240402T081500\n"
        'DTEND:20240402T080000Z\nLOCATION:Dry dock\\, ber\n th 2\nATTENDEE;CN="Crew: all":mailto:crew@example.org\n'
        "BEGIN:VALARM\nDESCRIPTION:Reminder\nEND:VALARM\nDESCRIPTION:Boots.\\nGloves.\nEND:VEVENT\nEND:VCALENDAR\n"
    )
    message = mail()
    message.add_alternative(event, subtype="calendar")
    message.add_attachment(event.encode(), "application", "ics", filename="invite.ics")
    text = (
        "Hull check\n\nStarts: 2024-04-02 08:15 Europe/Berlin\nEnds: 2024-04-02 08:00 UTC\n"
        "Location: Dry dock, berth 2\nInvited: Crew: all <crew@example.org>\nStatus: CANCELLED\n\nBoots.\nGloves."
    )
    assert parse("a.ics", event).text == text
    assert parse("a.eml", bytes(message)).text.endswith(f"at 9.\n\nAttachment: text/calendar\n\n{text}")


def test_attachments_without_a_name(parse):
    message = mail()
    message.add_attachment(rb"{\rtf1 The berth is number 4.}", "application", "octet-stream")
    message.add_attachment(b"\x01\x02", "application", "x-chart", disposition="inline")
    message.add_attachment(bytes(range(200)), "text", "calendar")
    message.add_attachment(bytes(mail("Earlier", "It left at 8.")), "application", "x-enclosed")
    document = parse("a.eml", bytes(message).replace(b"application/x-enclosed", b"message/rfc822"))
    assert "The berth is number 4." in document.text and "It left at 8." in document.text
    assert [gap.reason.split("'")[1] for gap in document.gaps] == ["application/x-chart", "text/calendar"]


@pytest.mark.parametrize(
    ("subject", "title"),
    [
        (b"=?gb2312?Q?=E9F?= =?gb2312?Q?=C2?= =?gb2312?Q?=AF?= 2", "镕炉 2"),
        (b"Re: =?iso-8859-1?Q?5_=80?=", "Re: 5 €"),
        (b"=?shift_jis?Q?=87=40?=", "①"),
        ("Паром".encode("koi8-r"), "Паром"),
    ],
)
def test_a_subject_is_read_as_mail_programs_mean_it(parse, subject, title):
    assert parse("a.eml", b"Subject: %s\nContent-Type: text/plain; charset=koi8-r\n\nHi" % subject).title == title
