"""The one way out to a collector's service: one address, one deadline, and replies of a bounded size."""

import json
import socket
import ssl
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import httpx

from incidents.analysis.redaction import redact

# For all the requests that one alert needs.
DEADLINE_SECONDS = 20
CONNECT_SECONDS = 5
MAX_REPLY_BYTES = 16 * 2**20
MAX_QUOTE_LENGTH = 300

Parameters = Mapping[str, str | int] | Sequence[tuple[str, str]]


class CollectorError(Exception):
    """Its message is for the alert's page, and holds no credential."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True, slots=True)
class Reply:
    body: bytes
    flaw: str = ""  # why it is not whole

    def lines(self) -> list[str]:
        """Only whole ones."""
        text = self.body.decode(errors="replace")
        return (text.rpartition("\n")[0] if self.flaw else text).split("\n")

    def json(self) -> Any:
        if self.flaw:
            raise CollectorError(self.flaw)
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            raise CollectorError(
                "The reply is not whole JSON. Check the address, and that no sign-in page stands in between."
            ) from None


class Client:
    """Use it in a `with`, where the deadline runs. It follows no redirect, so no reply moves the address."""

    def __init__(self, url: str, headers: Mapping[str, str], ca_certificate: str, secret: str) -> None:
        self._url = url.rstrip("/")
        self._secrets = list(filter(None, [secret, headers.get("Authorization", "").partition(" ")[2]]))
        # A compressed reply can unpack to far more than the limit in one step.
        self._headers = {"Accept": "application/json", "Accept-Encoding": "identity", **headers}
        self._http = httpx.Client(
            verify=tls_context(ca_certificate),
            timeout=httpx.Timeout(DEADLINE_SECONDS, connect=CONNECT_SECONDS),
            headers={"User-Agent": "Seenbefore"},
        )
        self._sockets: list[socket.socket] = []
        self._is_late = False
        self._timer = threading.Timer(DEADLINE_SECONDS, self._hang_up)
        self._timer.daemon = True

    def __enter__(self) -> Self:
        self._timer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._timer.cancel()
        self._http.close()
        for connection in self._sockets:
            connection.close()

    def request(
        self,
        path: str,
        params: Parameters | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        body: object = None,
    ) -> Reply:
        """A POST if there is a body. Raises unless the status is 2xx."""
        if self._is_late:
            raise CollectorError(_too_slow())
        try:
            with self._http.stream(
                "GET" if body is None else "POST",
                self._url + path,
                params=params,  # type: ignore[arg-type]
                json=body,
                headers={**self._headers, **(headers or {})},
                extensions={"trace": self._note_socket},
            ) as response:
                reply = self._read(response)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise CollectorError(self._explain(error)) from None
        if not response.is_success:
            raise CollectorError(self._refusal(response, reply), response.status_code)
        return reply

    def quote(self, text: str) -> str:
        """The service's own words, made fit for a message."""
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]")
        return " ".join(redact(text[: 4 * MAX_QUOTE_LENGTH]).split())[:MAX_QUOTE_LENGTH]

    def _read(self, response: httpx.Response) -> Reply:
        body = bytearray()
        try:
            for chunk in response.iter_raw():
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    return Reply(bytes(body), f"The reply is larger than {MAX_REPLY_BYTES >> 20} MB.")
        except httpx.HTTPError as error:
            return Reply(bytes(body), self._explain(error))
        return Reply(bytes(body), _too_slow() if self._is_late else "")

    def _explain(self, error: Exception) -> str:
        if self._is_late or isinstance(error, httpx.ReadTimeout):
            return _too_slow()
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            return "Its certificate is not trusted. If a private CA issued it, give that CA's certificate."
        if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError):
            return f"Cannot connect: {self.quote(str(error))}."
        if isinstance(error, httpx.InvalidURL | httpx.LocalProtocolError | UnicodeError):
            return "The address, a label or the secret holds characters that a request cannot carry."
        return "The reply was cut short."

    def _refusal(self, response: httpx.Response, reply: Reply) -> str:
        answered = f"It answered {response.status_code} {response.reason_phrase}"
        if response.is_redirect:
            return f"{answered}, and redirects are not followed. Give the final address."
        said = reply.body[:4096].decode(errors="replace")
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            # Kubernetes, then OpenSearch.
            found = json.loads(said)
            said = str(found["message"] if "message" in found else found["error"]["root_cause"][0]["reason"])
        if not said.strip() or said.lstrip().startswith("<"):
            return f"{answered}."
        return f"{answered}: {self.quote(said).rstrip('.')}."

    def _note_socket(self, event: str, details: Mapping[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            # A copy, as TLS takes over the original.
            self._sockets.append(details["return_value"].get_extra_info("socket").dup())
            if self._is_late:
                self._hang_up()

    def _hang_up(self) -> None:
        """httpx's timeouts start anew with every byte, so only this ends a reply that trickles."""
        self._is_late = True
        for connection in self._sockets:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


@contextmanager
def expected_shape(service: str) -> Iterator[None]:
    """Around code that picks a reply apart."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
        raise CollectorError(f"The reply is not what {service} sends. Check the address.") from None


@lru_cache(maxsize=16)
def tls_context(ca_certificate: str) -> ssl.SSLContext:
    """Trusts the given authority, or else the system's. Raises `ssl.SSLError` on bad PEM."""
    return ssl.create_default_context(cadata=ca_certificate or None)


def _too_slow() -> str:
    return f"It did not answer in full within {DEADLINE_SECONDS} seconds."
