from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.dates import AmbiguousDate, DateOrder, parse_moment

MOMENT = datetime(2025, 3, 14, 13, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "2025-03-14T14:30:00.000+0100",
            "2025-03-14 14:30:00 +0100",
            "2025-03-14 07:30 MDT",
            "2025/03/14 13:30",
        ),
        *(
            "Fri, 14 Mar 2025 08:30:00 -0500 (EST)",
            "14/Mar/25 1:30 PM",
            "14/Mär/25 13:30",
            "Mar 14 2025, 1:30 PM",
        ),
        *("3/14/2025 13:30", "14/03/25 13:30", "14.03.2025 13:30", "2025-03-14 15:30:00 (UTC+2)"),
        *("2025-03-14 14:30:00 +0100 CET", "Fri Mar 14 2025 20:30:00 GMT+0700 (Novosibirsk Standard Time)"),
        *("Fr, 14. März 2025, 13:30 Uhr", "14 de marzo de 2025 13:30", "13:30 14/03/2025"),
        *("1741959000", "1741959000000", "45730.5625"),
    ],
)
def test_spellings_of_one_moment(text):
    assert parse_moment(text) == MOMENT


@pytest.mark.parametrize("text", ["03/04/2025", "03 04 2025", "Thu 03-04-25", "13:30 03/04/2025"])
def test_day_and_month_are_never_guessed(text):
    with pytest.raises(AmbiguousDate):
        parse_moment(text)
    assert parse_moment(text, order=DateOrder.DAY_FIRST).month == 4


def test_the_given_zone_applies_only_where_the_text_has_none():
    berlin = ZoneInfo("Europe/Berlin")
    assert parse_moment("14/Mar/25 14:30", zone=berlin) == parse_moment("2025-03-14T13:30Z", zone=berlin)


@given(st.text("0123456789/:-+. TZMarP", min_size=1, max_size=30).filter(str.strip))
def test_any_text_is_a_moment_in_utc_or_a_value_error(text):
    try:
        moment = parse_moment(text)
    except ValueError:
        return
    assert moment.tzinfo is UTC


@pytest.mark.parametrize(
    "text",
    [
        "Fri, Dec 25, 7:47 PM",
        "03/14/2025",
        "Yesterday",
        "7",
        "3 years ago",
        "March 2025",
        "14 Foo 2025",
        "Friday in March 2025",
    ],
)
def test_nothing_is_made_up_to_get_a_date(text):
    with pytest.raises(ValueError, match="not a date"):
        parse_moment(text, order=DateOrder.DAY_FIRST)
