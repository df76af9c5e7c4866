"""From a stored connection to a client."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from ingest.kinds import TRACKERS
from ingest.models import Connection
from ingest.records import InvalidRecord
from ingest.remote.errors import SourceError, Unusable
from ingest.remote.http import Http
from ingest.remote.protocol import Site, TrackerClient
from seenbefore.base import vault


class RateCap:
    """Spaces requests evenly. The first waits too, as another step may just have ended."""

    def __init__(self, connection: Connection, before_request: Callable[[], None]) -> None:
        self._interval = 60 / (
            connection.requests_per_minute or TRACKERS[connection.kind].requests_per_minute
        )
        self._before_request = before_request
        self._last = time.monotonic()

    def __call__(self, intervals: int) -> None:
        time.sleep(max(0, self._last + intervals * self._interval - time.monotonic()))
        self._before_request()
        self._last = time.monotonic()


def credentials(connection: Connection) -> tuple[str, str]:
    """The token and the proxy's URL, unsealed."""
    try:
        token = vault.unseal(connection.token)
        proxy = connection.proxy
        if proxy.startswith(vault.ENV_PREFIX):
            proxy = vault.unseal(proxy)
    except vault.SecretUnavailable as error:
        raise SourceError(str(error)) from None
    if not (token.isascii() and token.isprintable()):
        raise SourceError("The token holds a line break or a character that no token has.")
    return token, proxy


@contextmanager
def open_client(connection: Connection, pace: Callable[[int], None]) -> Iterator[TrackerClient]:
    """Whatever goes wrong with the tracker leaves the block as a `SourceError`."""
    token, proxy = credentials(connection)
    site = Site(
        origin=connection.source.origin,
        username=connection.username,
        token=token,
        projects=tuple(connection.projects),
        query=connection.query,
        labels=tuple(connection.labels),
        postmortems=connection.postmortems,
    )
    with closing(Http(ca_certificate=connection.ca_certificate, proxy=proxy, pace=pace)) as http:
        http.hide(token)
        try:
            yield TRACKERS[connection.kind].client(http, site)
        except InvalidRecord as error:
            raise Unusable(f"The tracker's reply is not understood: {http.quote(str(error))}") from None
