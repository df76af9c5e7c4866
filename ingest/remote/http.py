"""The one way out to a tracker."""

import json
import socket
import ssl
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from importlib.metadata import version
from threading import Timer
from typing import Any
from urllib.parse import quote, quote_plus
from weakref import WeakSet

import httpx

from ingest.dates import parse_moment
from ingest.remote.errors import RateLimited, SourceError, TimedOut, Unavailable, Unusable
from seenbefore.base.retries import retry_after

MAX_REPLY_BYTES = 32 * 2**20
MAX_REDIRECTS = 3
MAX_QUOTE = 300
ATTEMPTS = 3
TIMEOUT = httpx.Timeout(30, connect=10)
DEADLINE_SECONDS = 45.0  # for a whole request, as a timeout starts anew with every byte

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


class Http:
    """`pace` is called before each request, with the number of intervals of the rate cap to wait."""

    def __init__(
        self, *, ca_certificate: str = "", proxy: str = "", pace: Callable[[int], None] = lambda _: None
    ) -> None:
        self._pace = pace
        self._secrets: list[str] = []
        self._sockets: WeakSet[socket.socket] = WeakSet()
        self._hung_up = False
        try:
            self._client = httpx.Client(
                verify=tls_context(ca_certificate),
                proxy=proxy or None,
                timeout=TIMEOUT,
                headers={
                    "Accept": "application/json",
                    # Other codings can unpack one chunk to far more than the limit.
                    "Accept-Encoding": "gzip",
                    "User-Agent": f"Seenbefore/{version('seenbefore')}",
                },
            )
        except (ValueError, ImportError, httpx.InvalidURL):
            raise SourceError("The proxy must be an http:// or https:// URL.") from None

    def close(self) -> None:
        self._client.close()

    def hide(self, secret: str) -> None:
        """Keep it out of every message."""
        if secret:
            self._secrets += [secret, quote(secret, safe=""), quote_plus(secret)]

    def quote(self, text: str) -> str:
        """Someone else's words, made fit for a message."""
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]")
        return " ".join("".join(c if c.isprintable() else " " for c in text[:MAX_QUOTE]).split())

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
        request = self._client.build_request(
            method,
            url,
            headers=headers,
            params=params,
            json=json,
            data=form,
            extensions={"trace": self._note_socket},
        )
        for attempt in range(ATTEMPTS - 1):
            try:
                return self._follow(request, limit, 2**attempt)
            except TimedOut:
                raise  # Other sources wait for this worker.
            except Unavailable:
                continue
        return self._follow(request, limit, 2**ATTEMPTS)

    def _follow(self, request: httpx.Request, limit: int, intervals: int) -> Reply:
        for _ in range(MAX_REDIRECTS + 1):
            self._pace(intervals)
            reply, redirect = self._send(request, limit)
            if redirect is None:
                return _unless_overloaded(reply)
            if (target := _place(redirect.url)) != _place(request.url):
                raise Unusable(
                    f"The tracker redirects to {self.quote(target)}, and credentials are not sent there. "
                    "If that is its address, connect it instead. If it is a sign-in page, exempt the API."
                )
            request = redirect
        raise Unusable("The tracker redirects in a circle.")

    def _send(self, request: httpx.Request, limit: int) -> tuple[Reply, httpx.Request | None]:
        deadline = Timer(DEADLINE_SECONDS, self._hang_up)
        deadline.daemon = True
        self._hung_up = False
        deadline.start()
        try:
            with closing(self._client.send(request, stream=True)) as response:
                body = _read(response, limit)
            if self._hung_up:
                raise httpx.ReadTimeout("too slow")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            # The original holds the request, and with it the credentials.
            raise self._explain(error, _place(request.url)) from None
        finally:
            deadline.cancel()
        return Reply(response.status_code, response.headers, body), response.next_request

    def _note_socket(self, event: str, details: Mapping[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._sockets.add(details["return_value"].get_extra_info("socket"))

    def _hang_up(self) -> None:
        """Ends a read that another thread is blocked in."""
        self._hung_up = True
        for connection in list(self._sockets):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _explain(self, error: Exception, place: str) -> SourceError:
        cause = self.quote(str(error))
        if "CERTIFICATE_VERIFY_FAILED" in cause:
            return SourceError(
                f"The certificate of {place} is not trusted. If a private CA issued it, give that CA's "
                f"certificate. {cause}"
            )
        if isinstance(error, httpx.ProxyError):
            return Unavailable(f"The proxy refused to connect to {place}: {cause}")
        if self._hung_up or isinstance(error, httpx.TimeoutException):
            return TimedOut(f"{place} did not answer in time.")
        if isinstance(error, httpx.ConnectError):
            return Unavailable(f"Cannot connect to {place}: {cause}")
        return Unavailable(f"The reply from {place} was cut short: {cause}")


@lru_cache(maxsize=16)
def tls_context(ca_certificate: str) -> ssl.SSLContext:
    """Trusts the usual authorities, the system's and the given one. Raises `ssl.SSLError` on bad PEM."""
    context = httpx.create_ssl_context()
    context.load_default_certs()
    if ca_certificate:
        context.load_verify_locations(cadata=ca_certificate)
    return context


def _place(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def _read(response: httpx.Response, limit: int) -> bytes:
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > limit:
            raise Unusable(f"The tracker's reply is larger than {limit >> 20} MB.")
    return bytes(body)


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
