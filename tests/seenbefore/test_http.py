import contextlib
import gzip
import socketserver
import time

import pytest

from seenbefore.base import http
from tests.support.services import PATIENCE, in_background


@contextlib.contextmanager
def server(opening, trickle=b""):
    """Yields its URL. It sends the opening, then `trickle` again and again."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(65536)
            with contextlib.suppress(OSError):
                self.request.sendall(opening)
                while trickle:
                    self.request.sendall(trickle)
                    time.sleep(0.02)

    with in_background(socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)) as running:
        yield f"http://127.0.0.1:{running.server_address[1]}"


@pytest.mark.parametrize("opening", [b"HTTP/1.1 200 OK\r\nX-Endless: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_neither_headers_nor_a_body_can_trickle_past_the_deadline(opening):
    with server(opening, trickle=b"x") as url, pytest.raises(http.TooSlow):
        http.send("GET", url, 0.3, 1000).whole()


def test_what_arrived_of_a_reply_that_breaks_off_is_kept():
    with server(b"HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nthe start") as url:
        exchange = http.send("GET", url, PATIENCE, 1000)

    assert (exchange.body, str(exchange.flaw)) == (b"the start", "The reply was cut short.")


def test_a_reply_is_not_unpacked_unless_that_was_asked_for():
    bomb = gzip.compress(bytes(10**7))
    with server(b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n" + bomb) as url:
        assert http.send("GET", url, PATIENCE, 10**5).whole() == bomb
        assert isinstance(http.send("GET", url, PATIENCE, 100).flaw, http.TooLong)


def test_a_credential_that_no_header_can_carry_is_not_repeated():
    with server(b"") as url, pytest.raises(http.InvalidRequest) as raised:
        http.send("GET", url, PATIENCE, 1000, headers={"Authorization": "hunter2\n"})

    assert "hunter2" not in str(raised.value)
