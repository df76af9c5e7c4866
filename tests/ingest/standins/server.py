"""An HTTP server on loopback, whose replies come from a function."""

import json
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from tests.support.services import in_background


@dataclass
class Request:
    method: str
    target: str
    headers: Message
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return parse_qs(urlsplit(self.target).query)

    def param(self, name, default=""):
        return self.query.get(name, [default])[0]


@dataclass
class Response:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut: bool = False  # the connection closes halfway through the body
    trickle: bool = False  # the headers never end, and a byte of them comes now and then


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        response = self.server.respond(Request(self.command, self.path, self.headers, body))
        content = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response_only(response.status)
        for name, value in ({"Content-Length": len(content)} | response.headers).items():
            self.send_header(name, str(value))
        self.close_connection = response.cut
        with suppress(OSError):
            while response.trickle:
                self.flush_headers()
                self.wfile.write(b"x")
                time.sleep(0.05)
            self.end_headers()
            self.wfile.write(content[: len(content) // 2] if response.cut else content)

    def do_POST(self):
        self.do_GET()


@contextmanager
def serving(respond, tls=None):
    """Yields its URL."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.respond = respond
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    with in_background(server):
        yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
