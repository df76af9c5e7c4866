"""A stand-in for a chat service, on loopback."""

import contextlib
import json
import time
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event

from tests.support.services import in_background


@dataclass
class Post:
    path: str
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Chat(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.posts = []
        self.replies = []  # (status, body, headers) for the next posts; after those, 200
        self.answering = Event()
        self.answering.set()
        self.trickling = Event()  # while it is set, a reply's headers arrive a byte at a time

    def texts(self, path=""):
        return [post.json["text"] for post in self.posts if post.path.startswith(path)]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        chat = self.server
        chat.posts.append(Post(self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
        chat.answering.wait(60)
        status, body, headers = chat.replies.pop(0) if chat.replies else (200, "ok", {})
        self.send_response(status)
        if chat.trickling.is_set():
            self.flush_headers()
            self.wfile.write(b"X-Slow: ")
            while chat.trickling.is_set():
                self.wfile.write(b".")
                time.sleep(0.05)
            self.wfile.write(b"\r\n")
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def chat_server():
    with in_background(Chat()) as chat:
        try:
            yield chat
        finally:
            chat.answering.set()
            chat.trickling.clear()
