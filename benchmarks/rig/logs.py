"""A stand-in for Loki that makes up a busy log for any pod, and notes when alerts asked for theirs."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

SECOND = 10**9
LINE_INTERVAL = 2 * SECOND
USUAL = (
    "INFO worker.Queue: took job {} from the queue",
    "INFO worker.Store: wrote block blk_{} in 14 ms",
    "WARN worker.Peer: connection {} was reset by its peer, retrying",
)
FAULT = "ERROR worker.Store: cannot write block: No space left on device"


class LogServer(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.first_asked: dict[str, float] = {}  # by the query for one pod

    def most_alerts_within(self, seconds: float) -> int:
        times = list(self.first_asked.values())
        return max((sum(start <= other < start + seconds for other in times) for start in times), default=0)


class _Handler(BaseHTTPRequestHandler):
    server: LogServer

    def do_GET(self) -> None:
        asked = dict(parse_qsl(urlsplit(self.path).query))
        start, end = int(asked["start"]), int(asked["end"])
        times = range(end - 1, start, -LINE_INTERVAL)[: int(asked["limit"])]
        values = [[str(at), USUAL[n % len(USUAL)].format(at // SECOND)] for n, at in enumerate(times)]
        if "|~" in asked["query"]:
            values = []
        elif "=~" not in asked["query"]:
            self.server.first_asked.setdefault(asked["query"], time.monotonic())
            values.insert(0, [str(end - 1), FAULT])
        body = json.dumps({"status": "success", "data": {"result": [{"stream": {}, "values": values}]}})
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def log_server() -> Iterator[LogServer]:
    with LogServer() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
