"""What a question says to the letter: a place, a phrase, a word that is to be absent, a long number."""

import pytest
from reportlab.pdfgen.canvas import Canvas

from situate.search.scoring import WEAK

LEASE = """# Lease

## 3. Rent

3.1 Rent is due on the first of the month, subject to clause 4.2 and to what clause 4.2 says of arrears.

3.2 The landlord may serve a section 4 notice under the Housing Act, by post, with two months to run.

## 4. Use

4.1 The flat is a home only.

4.2 No dog is kept on the balcony.

4.2.1 A guide dog is allowed.

4.3 Bicycles stay in the yard.

## Appendix B: Keys

There are two for the street door.
"""


def marked(hit):
    return " ".join(hit.text[mark.start - hit.start : mark.end - hit.start] for mark in hit.highlights)


def test_a_clause_that_is_named_comes_first(library):
    library.add("lease", LEASE)
    hit = library.search("What does clause 4.2 say?")[0]
    assert hit.score > WEAK and "dog" in marked(hit) and "home" not in marked(hit) and "yard" not in marked(hit)
    assert "Bicycles" in library.search("Was steht in Abschnitt 4?")[0].text
    assert "street door" in library.search("appendix B")[0].text
    assert "by post" in library.search("How is a section 4 notice served?")[0].text
    assert "by post" in library.search("Who may serve a section 4?")[0].text
    assert all("dog" not in hit.text for hit in library.search("clause 4.2", until='section:"3. Rent"'))


def test_a_page_is_named_by_the_number_that_it_bears(library, tmp_path):
    pdf = Canvas(str(file := tmp_path / "pump.pdf"))
    for text in "Prime the pump, as page 2 of the chart shows.", "Grease the shaft.", "Drain it before a frost.":
        pdf.drawString(72, 700, text)
        pdf.showPage()
    pdf.addPageLabel(0, "ROMAN_LOWER")
    pdf.addPageLabel(1, "ARABIC")
    pdf.save()
    hit = library.search("What is on page 2?", paths=file)[0]
    assert "frost" in hit.text and hit.score > WEAK
    assert {hit.page for hit in library.search("pages 1-2", k=2, paths=file)} == {2, 3}
    assert not library.search("What is on page 2?", paths=file).warnings
    for result in library.search("What is on page 40?", paths=file), library.ask("What is on page 40?", paths=file):
        assert "page 40" in result.warnings[0] and "there are 3" in result.warnings[0]


def test_a_quoted_phrase_matches_as_a_phrase(library):
    library.add("apart", "Water from the tank is hot, so the tank for water that is hot has a lid.")
    library.add("whole", "In the attic, behind the trunks and old skis, stands a hot-water\ntank.")
    first, second = library.search('"Hot water tank"')
    assert first.doc == "whole" and first.score > WEAK > second.score
    assert library.search("“hot water tank” lid")[0].doc == "whole"
    assert library.search('"tank water hot"')[0].score < WEAK


def test_what_is_to_be_absent_does_not_come_first(library):
    library.add("one", "A soup of celery, leeks and cream.")
    library.add("two", "A soup of lentils and carrots.")
    library.add("three", "Either side may end the contract without cause, in writing.")
    library.add("four", "The contract will end in May.")
    for question in "soup without celery", "soup with no celery":
        hit = library.search(question)[0]
        assert hit.doc == "two" and hit.score > WEAK
    assert library.search("end the contract without cause")[0].doc == "three"
    assert library.search("Can I make the soup without celery?")[0].doc == "one"


@pytest.mark.parametrize(
    ("typed", "docs"),
    [
        ("0161 496 0732", {"solid", "bracketed"}),
        ("01614960733", {"spaced"}),
        ("020 7946 0321", {"home", "abroad", "abroad, solid"}),
        ("+44 161 496 0733", {"spaced"}),
        ("01 99 00 12 34", {"pointed"}),
        ("GB29NWBK60161331926819", {"account"}),
    ],
)
def test_a_number_is_found_however_it_is_spaced(library, typed, docs):
    numbers = {"solid": "01614960732", "bracketed": "(0161) 4960-732", "spaced": "0161 496 0733"}
    numbers |= {"home": "020 7946 0321", "abroad": "+44 20 7946 0321", "abroad, solid": "+442079460321"}
    for doc, number in (numbers | {"pointed": "01.99.00.12.34", "account": "GB29 NWBK 6016 1331 9268 19"}).items():
        library.add(doc, f"Our number is {number}.")
    hits = library.search(typed, k=len(docs))
    assert {hit.doc for hit in hits} == docs and hits[0].score > WEAK
