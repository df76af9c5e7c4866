"""How long to wait before trying a remote service again."""

import random
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

LONGEST_ASKED_WAIT = timedelta(days=1)


def backoff(failures: int, first: timedelta, longest: timedelta, asked: float | None = None) -> timedelta:
    """`first`, doubled for each earlier failure up to `longest`, and spread so that retries do not bunch.

    `asked` is the service's own wish in seconds. It can only lengthen the wait: some always ask for 0.
    """
    doubling: int = 2 ** min(failures, 20)
    wait = min(first * doubling * random.uniform(1, 1.25), longest)
    return max(wait, timedelta(seconds=min(asked or 0, LONGEST_ASKED_WAIT.total_seconds())))


def retry_after(header: str, now: datetime | None = None) -> float | None:
    """The seconds that a Retry-After header asks for. `now` is the service's own clock, if known."""
    if header.strip().replace(".", "", 1).isdecimal():
        return float(header)
    with suppress(ValueError, OverflowError, TypeError):
        return max(0, (parsedate_to_datetime(header) - (now or datetime.now(UTC))).total_seconds())
    return None
