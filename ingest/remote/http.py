"""Requests to a tracker: paced, retried, and redirected only within its own host."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from urllib.parse import urlsplit

import httpx

from ingest.dates import parse_moment
from ingest.remote.errors import RateLimited, SourceError, TimedOut, Unavailable, Unusable
from seenbefore.base.http import Client, RequestFailed, TooLong, TooSlow, Untrusted
from seenbefore.base.retries import retry_after

MAX_REPLY_BYTES = 32 * 2**20
MAX_REDIRECTS = 3
ATTEMPTS = 3
DEADLINE_SECONDS = 45.0

ERRORS = {TooSlow: TimedOut, TooLong: Unusable, Untrusted: SourceError}

Parameters = Mapping[str, str | int | Sequence[str]]


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    headers: httpx.Headers
    body: bytes

    def json(self) -> object:
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            if self.body.lstrip()[:1] in {b"{", b"["} or (self.status == 200 and not self.body):
                raise Unavailable("The tracker's reply was cut short.") from None
        raise Unusable(
            f"The address answered with a web page (HTTP {self.status}), not with the tracker's API. "
            "Check the URL, and that no sign-in page or proxy stands in between."
        )

    @property
    def sent(self) -> datetime:
        """By the server's clock."""
        with suppress(ValueError):
            if moment := parse_moment(self.headers.get("Date", "")):
                return moment
        return datetime.now(UTC)


class Http(Client):
    """`pace` is called before each request, with the number of intervals of the rate cap to wait."""

    accepts_gzip = True

    def __init__(
        self, *, ca_certificate: str = "", proxy: str = "", pace: Callable[[int], None] = lambda _: None
    ) -> None:
        self._pace = pace
        try:
            super().__init__(ca_certificate=ca_certificate, proxy=proxy)
        except (ValueError, ImportError, httpx.InvalidURL):
            raise SourceError("The proxy must be an http:// or https:// URL.") from None

    def request(
        self,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        params: Parameters | None = None,
        json: object = None,
        form: Mapping[str, str] | None = None,
        limit: int = MAX_REPLY_BYTES,
    ) -> Reply:
        """A POST if there is a body. Raises on 429 and 5xx; other statuses are the caller's to judge."""
        method = "GET" if json is None and form is None else "POST"
        follow = partial(
            self._follow, method, url, limit, headers=headers, params=params, json=json, data=form
        )
        for attempt in range(ATTEMPTS - 1):
            try:
                return follow(2**attempt)
            except TimedOut:
                raise  # Other sources wait for this worker.
            except Unavailable:
                continue
        return follow(2**ATTEMPTS)

    def _follow(self, method: str, url: str, limit: int, intervals: int, **parts: object) -> Reply:
        for _ in range(MAX_REDIRECTS + 1):
            self._pace(intervals)
            try:
                exchange = self.send(method, url, DEADLINE_SECONDS, limit, **parts)
                response, body = exchange.response, exchange.whole()
            except RequestFailed as failure:
                error = ERRORS.get(type(failure), Unavailable)
                raise error(f"The request to {urlsplit(url).hostname} failed. {failure}") from None
            if (redirect := response.next_request) is None:
                return _unless_overloaded(Reply(response.status_code, response.headers, body))
            if (target := _place(redirect.url)) != _place(response.url):
                raise Unusable(
                    f"The tracker redirects to {self.quote(target)}, and credentials are not sent there. "
                    "If that is its address, connect it instead. If it is a sign-in page, exempt the API."
                )
            method, url = redirect.method, str(redirect.url)
            parts = {"headers": redirect.headers, "content": redirect.read()}
        raise Unusable("The tracker redirects in a circle.")


def _place(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def _unless_overloaded(reply: Reply) -> Reply:
    wait = retry_after(reply.headers.get("Retry-After", ""), reply.sent)
    reset = reply.headers.get("X-RateLimit-Reset", "")
    if wait is None and reply.headers.get("X-RateLimit-Remaining") == "0" and reset.isdecimal():
        wait = max(1, float(reset) - reply.sent.timestamp())
    # GitHub and Confluence also throttle with 403, which must not be taken for lost access.
    is_throttled = reply.status == 403 and bool(wait or b"rate limit" in reply.body[:2000].lower())
    if reply.status == 429 or is_throttled or (reply.status == 503 and wait):
        raise RateLimited(f"The tracker asked for a pause (HTTP {reply.status}).", wait)
    if reply.status >= 500:
        raise Unavailable(f"The tracker answered with a server error (HTTP {reply.status}).")
    return reply
