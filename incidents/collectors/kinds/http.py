"""Requests to a collector's service. A reply that is not whole may still have lines to give."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from incidents.analysis.redaction import redact
from seenbefore.base import http

# For all the requests that one alert needs.
DEADLINE_SECONDS = 20
MAX_REPLY_BYTES = 16 * 2**20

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


class Client(http.Client):
    """For one address. Its deadline runs from when it is made."""

    def __init__(self, url: str, headers: Mapping[str, str], ca_certificate: str, secret: str) -> None:
        super().__init__(ca_certificate=ca_certificate)
        self._url, self._headers = url.rstrip("/"), headers
        self.secrets += [secret, headers.get("Authorization", "").partition(" ")[2]]
        self._deadline = time.monotonic() + DEADLINE_SECONDS

    def request(
        self,
        path: str,
        params: Parameters | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        body: object = None,
    ) -> Reply:
        """A POST if there is a body. Raises unless the status is 2xx."""
        if (seconds := self._deadline - time.monotonic()) <= 0:
            raise CollectorError(_explain(http.TooSlow()))
        method, headers = "GET" if body is None else "POST", {**self._headers, **(headers or {})}
        try:
            exchange = self.send(
                method, self._url + path, seconds, MAX_REPLY_BYTES, params=params, json=body, headers=headers
            )
        except http.RequestFailed as failure:
            raise CollectorError(_explain(failure)) from None
        if not exchange.response.is_success:
            raise CollectorError(self._refusal(exchange), exchange.response.status_code)
        return Reply(exchange.body, _explain(exchange.flaw) if exchange.flaw else "")

    def quote(self, text: str) -> str:
        # Hidden first: a secret that is partly masked can no longer be found.
        return http.quotable(redact(http.hidden(text, self.secrets)[:4096]))

    def _refusal(self, exchange: http.Exchange) -> str:
        if exchange.response.is_redirect:
            return f"{exchange.answered}, and redirects are not followed. Give the final address."
        said = exchange.body[:4096].decode(errors="replace")
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            # Kubernetes, then OpenSearch.
            found = json.loads(said)
            said = str(found["message"] if "message" in found else found["error"]["root_cause"][0]["reason"])
        if not said.strip() or said.lstrip().startswith("<"):
            return f"{exchange.answered}."
        return f"{exchange.answered}: {self.quote(said).rstrip('.')}."


def _explain(failure: http.RequestFailed) -> str:
    """The request had only what was left of the deadline."""
    if isinstance(failure, http.TooSlow):
        return f"It did not answer in full within {DEADLINE_SECONDS} seconds."
    return str(failure)


@contextmanager
def expected_shape(service: str) -> Iterator[None]:
    """Around code that picks a reply apart."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
        raise CollectorError(f"The reply is not what {service} sends. Check the address.") from None
