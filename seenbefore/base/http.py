"""The one way out to another service: a deadline for the whole request, and a reply of a bounded size."""

import socket
import ssl
from base64 import b64encode
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import version
from threading import Timer
from typing import Any
from urllib.parse import quote, quote_plus
from weakref import WeakSet

import httpx

from seenbefore.base.retries import retry_after

CONNECT_SECONDS = 10
MAX_QUOTE_LENGTH = 300
# systemd's journal gateway compares Accept as a whole.
HEADERS = {"Accept": "application/json", "User-Agent": f"Seenbefore/{version('seenbefore')}"}


class RequestFailed(Exception):
    """Its message is for a person, and holds no credential."""


class InvalidRequest(RequestFailed): ...


class Untrusted(RequestFailed): ...


class TooSlow(RequestFailed): ...


class TooLong(RequestFailed): ...


@dataclass(frozen=True, slots=True)
class Exchange:
    response: httpx.Response  # closed, so only its status and headers can be read
    body: bytes
    flaw: RequestFailed | None = None  # why the body is not whole

    @property
    def answered(self) -> str:
        return f"It answered {self.response.status_code} {self.response.reason_phrase}"

    @property
    def asked_wait(self) -> float | None:
        return retry_after(self.response.headers.get("Retry-After", ""))

    def whole(self) -> bytes:
        if self.flaw:
            raise self.flaw
        return self.body


class Client:
    """It follows no redirect, so no reply can move a request, with its credentials, to another host."""

    # A compressed reply can unpack to far more than the limit in one step.
    accepts_gzip = False

    def __init__(self, *, ca_certificate: str = "", proxy: str = "") -> None:
        self.secrets: list[str] = []
        self._sockets: WeakSet[socket.socket] = WeakSet()
        self._is_late = False
        headers = HEADERS | {"Accept-Encoding": "gzip" if self.accepts_gzip else "identity"}
        self._client = httpx.Client(verify=tls_context(ca_certificate), proxy=proxy or None, headers=headers)

    def close(self) -> None:
        self._client.close()

    def hide(self, secret: str) -> None:
        """Keep it out of every message."""
        self.secrets += [secret, quote(secret, safe=""), quote_plus(secret)]

    def quote(self, text: str) -> str:
        return quotable(text, self.secrets)

    def send(self, method: str, url: str | httpx.URL, seconds: float, limit: int, **parts: Any) -> Exchange:
        """`parts` are those of an httpx request. Raises `RequestFailed` unless a status has arrived."""
        # httpx's timeouts start anew with every byte, so only this ends a reply that trickles.
        deadline = Timer(seconds, self._hang_up)
        deadline.daemon, self._is_late = True, False
        deadline.start()
        response, body, flaw = None, bytearray(), None
        timeout = httpx.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS))
        try:
            with self._client.stream(
                method, url, timeout=timeout, extensions={"trace": self._note_socket}, **parts
            ) as response:
                for chunk in response.iter_bytes() if self.accepts_gzip else response.iter_raw():
                    body += chunk
                    if len(body) > limit:
                        raise TooLong(f"The reply is larger than {limit / 2**20:.3g} MB.")
            if self._is_late:
                raise httpx.ReadTimeout("A reply without a length ends where it is cut off.")
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, TooLong) as error:
            flaw = self._explain(error, seconds)
            if response is None:
                raise flaw from None  # The original holds the request, and with it the credentials.
        finally:
            deadline.cancel()
        return Exchange(response, bytes(body), flaw)

    def _explain(self, error: Exception, seconds: float) -> RequestFailed:
        cause = self.quote(str(error)).rstrip(".")
        match error:
            case TooLong():
                return error
            case httpx.ConnectTimeout():
                return TooSlow("Cannot connect: timed out.")
            case _ if self._is_late or isinstance(error, httpx.TimeoutException):
                return TooSlow(f"It did not answer in full within {seconds:.0f} seconds.")
            case _ if "CERTIFICATE_VERIFY_FAILED" in cause:
                advice = "If a private CA issued it, give that CA's certificate."
                return Untrusted(f"Its certificate is not trusted. {advice} {cause}.")
            case httpx.ProxyError():
                return RequestFailed(f"The proxy refused to connect: {cause}.")
            case httpx.ConnectError():
                return RequestFailed(f"Cannot connect: {cause}.")
            case (
                httpx.InvalidURL() | httpx.UnsupportedProtocol() | httpx.LocalProtocolError() | UnicodeError()
            ):
                # The library's own words may quote a header.
                return InvalidRequest("The address or a credential is not valid in a request.")
        return RequestFailed("The reply was cut short.")

    def _note_socket(self, event: str, details: Mapping[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._sockets.add(details["return_value"].get_extra_info("socket"))
            if self._is_late:
                self._hang_up()

    def _hang_up(self) -> None:
        """Ends a read that another thread is blocked in."""
        self._is_late = True
        for connection in list(self._sockets):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


def send(method: str, url: str | httpx.URL, seconds: float, limit: int, **parts: Any) -> Exchange:
    """One request, on a connection of its own."""
    with closing(Client()) as client:
        return client.send(method, url, seconds, limit, **parts)


@lru_cache(maxsize=16)
def tls_context(ca_certificate: str) -> ssl.SSLContext:
    """Trusts the usual authorities, the system's and the given one. Raises `ssl.SSLError` on bad PEM."""
    context = httpx.create_ssl_context()
    context.load_default_certs()
    if ca_certificate:
        context.load_verify_locations(cadata=ca_certificate)
    return context


def basic_credentials(username: str, secret: str) -> str:
    return b64encode(f"{username}:{secret}".encode()).decode()


def hidden(text: str, secrets: Iterable[str | None]) -> str:
    for secret in filter(None, secrets):
        text = text.replace(secret, "[hidden]")
    return text


def quotable(text: str, secrets: Iterable[str | None] = ()) -> str:
    """Another program's words, made fit for a message."""
    start = hidden(text, secrets)[:MAX_QUOTE_LENGTH]
    return " ".join("".join(c if c.isprintable() else " " for c in start).split())


def is_web_url(url: str) -> bool:
    try:
        parsed = httpx.URL(url)
        parsed.raw_host.decode().encode("idna")
    except (httpx.InvalidURL, UnicodeError):
        return False
    is_whole = parsed.scheme in ("http", "https") and bool(parsed.host)
    return is_whole and " " not in url and 0 <= (parsed.port or 0) < 2**16
