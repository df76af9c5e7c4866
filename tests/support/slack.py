"""A stand-in for Slack on loopback: its Web API, reply addresses, and Socket Mode's WebSocket."""

import base64
import contextlib
import hashlib
import json
import struct
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue
from threading import Event
from urllib.parse import parse_qsl
from uuid import uuid4

from tests.support.services import in_background

BOT_TOKEN, APP_TOKEN, TEAM = "bot-token", "app-token", "T1"
# RFC 6455
WEBSOCKET_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
TEXT, CLOSE, PING, PONG = 0x1, 0x8, 0x9, 0xA


class Slack(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.users = {}
        self.scopes = "chat:write,commands,users:read,users:read.email"
        self.outages = 0  # how many more calls fail
        self.answering = Event()
        self.answering.set()
        self.calls = []
        self.posts, self.replies, self.acks, self.sockets = Queue(), Queue(), Queue(), Queue()

    @property
    def environment(self):
        return {
            "SLACK_BOT_TOKEN": BOT_TOKEN,
            "SLACK_APP_TOKEN": APP_TOKEN,
            "SLACK_API_URL": f"{self.url}/api",
        }

    def add_user(self, email, **fields):
        user_id = f"U{len(self.users) + 1}"
        user = {"id": user_id, "team_id": TEAM, "is_email_confirmed": True, "profile": {"email": email}}
        self.users[user_id] = user | fields
        return user_id

    def command(self, user_id, text, channel=("C1", "oncall")):
        where = {"team_id": TEAM, "channel_id": channel[0], "channel_name": channel[1]}
        return {"command": "/seenbefore", "text": text, "user_id": user_id, **where, **self._reply_address()}

    def shortcut(self, user_id, message):
        fields = {
            "callback_id": "seen_before",
            "message": {"type": "message", "ts": "4102444800.0"} | message,
        }
        return self._interaction("message_action", user_id) | fields

    def click(self, user_id, message, label):
        [button] = (b for b in message["blocks"][-1]["elements"] if b["text"]["text"] == label)
        return self._interaction("block_actions", user_id) | {"actions": [dict(button)], "message": message}

    def _interaction(self, kind, user_id):
        where = {"team": {"id": TEAM}, "channel": {"id": "C1", "name": "oncall"}}
        return {"type": kind, "user": {"id": user_id}, **where, **self._reply_address()}

    def _reply_address(self):
        return {"response_url": f"{self.url}/reply"}

    def api(self, method, token, arguments):
        self.calls.append(method)
        self.answering.wait(60)
        if self.outages:
            self.outages -= 1
            return {"ok": False, "error": "service_unavailable"}
        if token != (APP_TOKEN if method == "apps.connections.open" else BOT_TOKEN):
            return {"ok": False, "error": "invalid_auth"}
        if method == "chat.postMessage":
            self.posts.put(arguments)
            return {"ok": True, "ts": "1700000000.000100"}
        if method == "users.info":
            user = self.users.get(arguments["user"])
            return {"ok": True, "user": user} if user else {"ok": False, "error": "user_not_found"}
        if method == "auth.test":
            return {"ok": True, "team": "Example", "team_id": TEAM, "enterprise_id": "E1"}
        return {"ok": True, "url": f"ws://127.0.0.1:{self.server_port}/link?ticket=1"}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        slack, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        path, _, query = self.path.partition("?")
        arguments = json.loads(body) if body.startswith("{") else dict(parse_qsl(body or query))
        if path == "/reply":
            slack.replies.put(arguments)
            reply = {"ok": True}
        else:
            token = self.headers.get("Authorization", "").removeprefix("Bearer ")
            reply = slack.api(path.removeprefix("/api/"), token, arguments)
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("X-OAuth-Scopes", slack.scopes)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def do_GET(self):
        """The WebSocket. The test takes this handler from `sockets` and calls `deliver`."""
        key = (self.headers["Sec-WebSocket-Key"] + WEBSOCKET_GUID).encode()
        self.protocol_version = "HTTP/1.1"
        self.send_response(101)
        self.send_header("Upgrade", "websocket")
        self.send_header("Connection", "Upgrade")
        self.send_header("Sec-WebSocket-Accept", base64.b64encode(hashlib.sha1(key).digest()).decode())
        self.end_headers()
        self.send_json({"type": "hello"})
        self.server.sockets.put(self)
        with contextlib.suppress(OSError, struct.error):
            while (frame := self._read_frame())[0] != CLOSE:
                if frame[0] == PING:
                    self._write_frame(PONG, frame[1])
                elif frame[0] == TEXT:
                    self.server.acks.put(json.loads(frame[1])["envelope_id"])

    def deliver(self, payload):
        kind = "slash_commands" if "command" in payload else "interactive"
        envelope_id = str(uuid4())
        self.send_json({"type": kind, "envelope_id": envelope_id, "payload": payload})
        return envelope_id

    def send_json(self, message):
        self._write_frame(TEXT, json.dumps(message).encode())

    def _write_frame(self, opcode, data):
        length = bytes([len(data)]) if len(data) < 126 else struct.pack("!BH", 126, len(data))
        self.wfile.write(bytes([0x80 | opcode]) + length + data)

    def _read_frame(self):
        first, second = struct.unpack("BB", self.rfile.read(2))
        length = second & 0x7F
        if length == 126:
            [length] = struct.unpack("!H", self.rfile.read(2))
        mask = self.rfile.read(4)
        return first & 0x0F, bytes(byte ^ mask[i % 4] for i, byte in enumerate(self.rfile.read(length)))

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def slack_server():
    with in_background(Slack()) as slack:
        try:
            yield slack
        finally:
            slack.answering.set()
