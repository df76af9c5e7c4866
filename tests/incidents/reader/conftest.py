"""A stand-in for an OpenAI-compatible server, which picks sentences by their words."""

import contextlib
import json
import re
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.services import in_background


@dataclass
class Model:
    picks: dict = field(default_factory=dict)  # for each kind, words of the sentences to pick
    content: str | None = None  # in place of the picks
    status: int = 200
    on_request: object = None
    threads: list = field(default_factory=list)
    keys: list = field(default_factory=list)

    def answer(self, thread):
        lines = re.findall(r"^\[(\d+)\] (.*)", thread, re.MULTILINE)
        numbers = {
            kind: [
                int(number)
                for number, line in lines
                if any(words in line for words in self.picks.get(kind, []))
            ]
            for kind in ("cause", "workaround", "fix")
        }
        return json.dumps(numbers) if self.content is None else self.content


@pytest.fixture
def model(settings, db):
    model = Model()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            thread = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][-1][
                "content"
            ]
            model.threads.append(thread)
            model.keys.append(self.headers["Authorization"])
            if model.on_request:
                model.on_request()
            body = json.dumps({"choices": [{"message": {"content": model.answer(thread)}}]}).encode()
            with contextlib.suppress(OSError):
                self.send_response(model.status if self.path == "/v1/chat/completions" else 404)
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    with in_background(ThreadingHTTPServer(("127.0.0.1", 0), Handler)) as server:
        settings.READER_URL = f"http://127.0.0.1:{server.server_port}/v1"
        settings.READER_MODEL, settings.READER_API_KEY = "small-model", "key-1"
        yield model
