"""A stand-in for Loki, written from its documentation: no package of the real one can be had."""

import contextlib
import json
import re
import threading
from dataclasses import dataclass, field
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.support.services import in_background

STRING = r'"(?:[^"\\]|\\.)*"'
MAX_LIMIT = 5000


@dataclass
class Loki:
    url: str = ""
    entries: list = field(default_factory=list)  # nanoseconds, labels, line
    requests: list = field(default_factory=list)  # path, parameters, headers
    lines_served: int = 0
    misbehave: object = None  # called with the handler and the parameters; true if it has replied
    stopping: threading.Event = field(default_factory=threading.Event)

    def log(self, at, text, **labels):
        for number, line in enumerate(text.splitlines()):
            self.entries.append(
                (int(at.timestamp() * 1e6) * 1000 + number, labels or {"host": "node-1"}, line)
            )

    def repeat(self, text, since, until, every=timedelta(minutes=20), **labels):
        for step in range((until - since) // every + 1):
            self.log(until - step * every, text, **labels)

    def query_range(self, asked):
        query, limit = asked["query"], int(asked.get("limit", 100))
        if limit > MAX_LIMIT:
            return 400, "max entries limit per query exceeded"
        start, end = (int(asked[name]) * 10 ** (9 * (len(asked[name]) <= 10)) for name in ("start", "end"))
        tests = [(name, "~" in how, json.loads(text)) for name, how, text in comparisons_in(query)]
        found = sorted(
            (entry for entry in self.entries if start <= entry[0] < end and fits(entry, tests)),
            key=lambda entry: entry[0],
            reverse=asked.get("direction") != "forward",
        )[:limit]
        self.lines_served += len(found)
        streams = {}
        for at, labels, line in found:
            streams.setdefault(json.dumps(labels), {"stream": labels, "values": []})["values"].append(
                [str(at), line]
            )
        return 200, {"status": "success", "data": {"resultType": "streams", "result": list(streams.values())}}


def comparisons_in(query):
    """Label (empty for a line filter), operator and quoted string."""
    return re.findall(rf"(\w*)(=~|=|\|~) ?({STRING})", query)


def fits(entry, tests):
    _, labels, line = entry
    return all(
        re.fullmatch(text if is_regex else re.escape(text), labels.get(name, ""))
        if name
        else re.search(text, line)
        for name, is_regex, text in tests
    )


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        loki, address = self.server.loki, urlsplit(self.path)
        asked = dict(parse_qsl(address.query))
        loki.requests.append((address.path, asked, self.headers))
        with contextlib.suppress(ConnectionError):
            if loki.misbehave and loki.misbehave(self, asked):
                return
            if address.path == "/loki/api/v1/labels":
                self.reply(200, {"status": "success", "data": ["host"]})
            elif address.path == "/loki/api/v1/query_range":
                self.reply(*loki.query_range(asked))
            else:
                self.reply(404, "404 page not found")

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()

    def reply(self, status, body, **headers):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in ({"Content-Length": len(data)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)
        return True

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def loki_server():
    with in_background(ThreadingHTTPServer(("127.0.0.1", 0), Handler)) as server:
        server.loki = Loki(f"http://127.0.0.1:{server.server_port}")
        try:
            yield server.loki
        finally:
            server.loki.stopping.set()
