import pytest

from situate.review import values


@pytest.mark.parametrize(
    ("text", "language", "found"),
    [
        ("From March 2021 to 14 June 2022, 300 came.", "en", ["2021-03", "2022-06-14"]),
        ("Signed on January 5, 2020.", "en", ["2020-01-05"]),
        ("this 3rd day of May, 2019 (the Date)", "en", ["2019-05-03"]),
        ("Er beginnt am 1. März 2024 oder am 03.04.2024.", "de", ["2024-03-01", "2024-04-03"]),
        ("du 1er août au 20 juin 2023, ou le 1er août 2024", "fr", ["2023-06-20", "2024-08-01"]),
        ("It may take 12 weeks, and 2000 mg.", "en", []),
        ("Term:1 March 2021–30 June 2022—see below", "en", ["2021-03-01", "2022-06-30"]),
        ("due on 03/04/2024", "en", ["03/04/2024"]),
    ],
)
def test_dates_are_iso_unless_they_can_be_read_in_two_ways(text, language, found):
    assert [own.text for own in values.dates(text, language)] == found
