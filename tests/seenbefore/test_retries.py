from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seenbefore.base.retries import backoff, retry_after

SECOND, MINUTE = timedelta(seconds=1), timedelta(minutes=1)


@pytest.mark.parametrize(
    ("failures", "asked", "least", "most"),
    [
        (0, None, 1, 1.25),
        (3, None, 8, 10),
        (10**6, None, 60, 60),
        (3, 0, 8, 10),
        (0, 300, 300, 300),
        (0, 1e99, 86400, 86400),
    ],
)
def test_the_wait_doubles_up_to_a_limit_and_a_service_can_only_lengthen_it(failures, asked, least, most):
    assert least <= backoff(failures, SECOND, MINUTE, asked).total_seconds() <= most


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        (" 120", 120),
        ("0.5", 0.5),
        ("Fri, 02 Jan 2026 00:01:00 GMT", 60),
        ("Thu, 01 Jan 2026 00:00:00 GMT", 0),
        ("", None),
        ("nan", None),
        ("-3", None),
    ],
)
def test_retry_after_is_seconds_or_a_date(header, seconds):
    assert retry_after(header, datetime(2026, 1, 2, tzinfo=UTC)) == seconds


@given(st.text() | st.from_regex(r"\w{3}, \d{1,3} Jan \d{1,12} \d\d:\d\d:\d\d [+-]\d{4}", fullmatch=True))
def test_no_header_breaks_the_wait(header):
    assert backoff(0, SECOND, MINUTE, retry_after(header)) >= SECOND
