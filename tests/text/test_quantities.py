import doctest
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from num2words import num2words

from situate.text import quantities
from situate.text.quantities import find, has_decimal_comma, parse, scale_in


def said(quantity):
    return f"{quantity.bound}{quantity.value} {quantity.unit}".strip() + f" or {quantity.other}" * bool(quantity.other)


def test_the_examples_hold():
    assert doctest.testmod(quantities) == (0, 3)


@pytest.mark.parametrize(
    ("language", "text", "found"),
    [
        (
            "en",
            "$3bn, £1.2m, US$ 40k, EUR 3 million, $5 CAD",
            "3000000000 $; 1200000 GBP; 40000 USD; 3000000 EUR; 5 CAD",
        ),
        ("en", "Pasteur 120, the NOKIA 5 site, IL-6, B12, USD40, the mid-1990s", "120; 5; 40 USD; 1990"),
        ("en", "-$5, $-5, −0.8 (95% CI −1.4 to -0.2), -1.4--0.2", "-5 $; -5 $; -0.8; 95 %; -1.4; -0.2; -1.4; -0.2"),
        ("en", "10-20 mg, 10 - 20 mg, 10%-20%, $10-$20", "10; 20 mg; 10; 20 mg; 10 %; 20 %; 10 $; 20 $"),
        ("en", "| (1,250) | (7) | 30 (12) |", "-1250; -7; 30; 12"),
        ("en", "a result of (1,250), then $(1.2) million", "-1250; -1200000 $"),
        ("en", "all patients (1,250) paid a fee ($50) and (2) left", "1250; 50 $; 2"),
        ("en", "ninety (90) days' notice, thirty (30) business days", "90 days; 30 business days"),
        ("en", "One Thousand Dollars ($1,000) or five percent (5%)", "1000 $; 5 %"),
        ("en", "a twelve-week course of 2.5 mg/kg at $5/day, p<0.05", "12 week; 2.5 mg/kg; 5 $/day; <0.05"),
        (
            "en",
            "1,200, 1\u2009200, 1.200,50, 1,20,000, 12 345, 120 118",
            "1200; 1200; 1200.50; 120000; 12345; 120; 118",
        ),
        ("en", "0·8, 0,8, p=.05, 2½ years, 1e-3", "0.8; 0.8; 0.05; 2.5 years; 0.001"),
        ("en", "doses 1,2,3 on 24.12.2020", "1; 2; 3; 24; 12; 2020"),
        ("en", "a dozen, a hundred and one, half a million, a five-day week", "12; 101; 500000; 5 day"),
        ("en", "between two hundred and three hundred", "200; 300"),
        ("en", "minus two point five million, two and a half years", "-2500000; 2.5 years"),
        ("en", "the twenty-first, a thirty-second pause", "21; 30 second"),
        ("en", "no one, one of them, someone, often, tené, hundreds, first, two thirds, per million", ""),
        ("en", "1.2m people ran 100 m", "1.2 m or 1200000; 100 m"),
        ("de", "1.200 € für 1,5 Jahre, 2.5 mg, 50,- €", "1200 EUR; 1.5 Jahre; 2.5 mg; 50 EUR"),
        (
            "de",
            "3 Mio. €, 2,1 Mrd. Euro, TEUR 40, eine Billion",
            "3000000 EUR; 2100000000 EUR; 40000 EUR; 1000000000000",
        ),
        ("de", "ein Haus für einen Monat oder einundzwanzig Tage", "1 Monat; 21 Tage"),
        ("es", "una casa, un mes, noventa días hábiles, cinco por ciento", "1 mes; 90 días hábiles; 5 %"),
        ("es", "3,5 millones de euros, 2 mil millones y 1.200", "3500000 EUR; 2000000000; 1200"),
        ("es", "$1,250 o $3.50", "1250 $; 3.50 $"),
        ("es", "1.250 euros", "1250 EUR or 1.250"),
        ("fr", "1 250,50 €, 2 millions d'euros, 3 M€", "1250.50 EUR; 2000000 EUR; 3000000 EUR"),
        ("fr", "un logement neuf, quatre-vingt-dix jours, dix pour cent", "90 jours; 10 %"),
        ("und", "每日100mg, 1,250", "100 mg; 1250 or 1.250"),
    ],
)
def test_quantities_are_found(language, text, found):
    assert "; ".join(map(said, find(text, language))) == found


def test_offsets_span_all_of_a_quantity_and_its_numeral():
    (found,) = find(text := "😀 It cost >EUR 1.2 million.", "en")
    assert (text[found.start : found.end], text[slice(*found.numeral)]) == (">EUR 1.2 million", "1.2 million")
    assert (found.bare, found.currency) == (Decimal("1.2"), "EUR")


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("(1,250)", "-1250"),
        ("($1,250.00)", "-1250.00 $"),
        ("(4.5)%", "-4.5 %"),
        ("12.50-", "-12.50"),
        ("- € 3", "-3 EUR"),
        ("+3", "3"),
        ("**１２**", "12"),
        ("12.5[a]", "12.5"),
        ("120 118", "120118"),
        ("1,200 patients", "1200 patients"),
        ("ninety (90) days'", "90 days"),
        *((text, None) for text in ("about 40", "40 or more", "10-20 mg", "12 (5)", "B12", "1.2.3", "-", "")),
    ],
)
def test_a_cell_is_one_quantity_or_none(text, read):
    assert (parse(text, "en") and said(parse(text, "en"))) == read


def test_the_caller_may_know_the_decimal_mark():
    assert [has_decimal_comma(cells) for cells in (["1.234", "5,5 €"], ["1,234.5"], ["1,234", "7"])] == [
        True,
        False,
        None,
    ]
    assert [said(parse("1.234", comma=comma)) for comma in (True, False, None)] == ["1234", "1.234", "1.234 or 1234"]


def test_a_heading_names_a_scale():
    labels = "(in millions)", "$'000", "£m", "TEUR", "in Mrd. €", "Length (m)", "thousands or millions"
    assert list(map(scale_in, labels)) == [10**6, 1000, 10**6, 1000, 10**9, 1, 1]


@given(st.integers(2, 10**9) | st.integers(10, 2000), st.sampled_from(["en", "de", "es", "fr"]))
def test_words_are_read_as_num2words_writes_them(number, language):
    words = num2words(number, lang=language)
    assert [(found.value, found.start, found.end) for found in find(f"😀 {words} kg.", language)] == [
        (number, 2, 5 + len(words))
    ]


PIECES = [*"1207.,-−%'()$€|mke½ \n", "one ", "a ", "hundred ", "trillion ", "and ", "EUR", "ſ", "İ", "٣", "mil "]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text(), st.sampled_from(["en", "de", "es", "fr", "und"]))
def test_any_text_gives_quantities_in_order_and_apart(text, language):
    edges = [at for found in find(text, language) for at in (found.start, *found.numeral, found.end)]
    assert edges == sorted(edges) and all(0 <= at <= len(text) for at in edges)
    assert parse(text, language) is None or parse(text, language).value.is_finite()
