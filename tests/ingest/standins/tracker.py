"""The tickets of a stand-in tracker, and what its users do to them."""

import itertools
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import formatdate
from urllib.parse import urlencode

from tests.ingest.standins.server import Response

DAY = 86400


@dataclass
class Comment:
    id: int
    text: str
    created: int
    author: str = "user-2"
    private: bool = False
    tags: tuple = ()
    sent_with: tuple = ()  # the kinds of change that were made in the same submit


@dataclass
class File:
    id: int
    name: str
    content: bytes
    media_type: str = "text/plain"
    private: bool = False
    dragged: bool = False  # into the comment box


@dataclass
class Ticket:
    number: int
    title: str
    created: int
    updated: int
    description: str = "The queue stopped."
    project: str = "OPS"
    status: str = "open"  # or fixed, duplicate, wontfix
    duplicate_of: int | None = None
    restricted: bool = False  # the account sees it, and sees that it is restricted
    hidden: bool = False
    commit: str = ""
    custom: dict = field(default_factory=dict)  # values by the field's name
    comments: list = field(default_factory=list)
    files: list = field(default_factory=list)


class StandIn:
    """`interfere` sees each request first. It may change tickets, or return a response of its own."""

    kind = ""
    scope = "projects"  # the setting that a ticket's `project` answers to
    token = "api-0123456789abcdefghijklmnopqr"
    username = ""
    context_path = ""
    page_cap = 100
    has_private_comments = True
    has_restricted_tickets = True

    def __init__(self):
        self.url = ""
        self.tickets = {}
        self.requests = []
        self.skew = 0
        self.projects = {"OPS", "NET", "WEB"}
        self.interfere = lambda request: None
        self._numbers, self._ids = itertools.count(1), itertools.count(100, 10)

    def now(self):
        return int(time.time() + self.skew)

    def respond(self, request):
        self.requests.append(request)
        response = self.interfere(request) or self.answer(request)
        response.headers["Date"] = formatdate(self.now(), usegmt=True)
        return response

    def answer(self, request):
        raise NotImplementedError

    def native_id(self, ticket):
        return str(ticket.number)

    def visible(self, signed_in=True):
        sees_all = signed_in or not self.has_restricted_tickets
        return [t for t in self.tickets.values() if not t.hidden and (sees_all or not t.restricted)]

    def summary(self, ticket):
        """What a sync should make of it: the title, the status and the public comments."""
        return (
            ticket.title,
            ticket.status,
            [comment.text for comment in ticket.comments if not comment.private],
        )

    def create(self, title="", age=DAY, **fields):
        number, moment = next(self._numbers), self.now() - age
        self.tickets[number] = Ticket(number, title or f"Outage {number}", moment, moment, **fields)
        return self.tickets[number]

    def edit(self, ticket, **fields):
        vars(ticket).update(fields, updated=self.now())

    def comment(self, ticket, text, **fields):
        ticket.comments.append(Comment(next(self._ids), text, self.now(), **fields))
        self.edit(ticket)
        return ticket.comments[-1]

    def attach(self, ticket, name, content, **fields):
        ticket.files.append(File(next(self._ids), name, content, **fields))
        self.edit(ticket)
        return ticket.files[-1]

    def rename(self, old, new):
        """Moves no ticket's time."""
        self.projects ^= {old, new}
        for ticket in self.tickets.values():
            ticket.project = new if ticket.project == old else ticket.project

    def delete(self, ticket):
        del self.tickets[ticket.number]

    def asked(self, words):
        return [request for request in self.requests if words in request.target]

    def on(self, words, action, *, skip=0):
        """Run the action once, at a request whose target or body holds the words."""
        hits = itertools.count()

        def interfere(request):
            if (words in request.target or words.encode() in request.body) and next(hits) == skip:
                return action()
            return None

        self.interfere = interfere


def iso(seconds):
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def epoch(text, default):
    return datetime.fromisoformat(text).timestamp() if text else default


def next_link(url, request, **changes):
    return {"Link": f'<{url}?{urlencode(request.query | changes, doseq=True)}>; rel="next"'}


def web_page(status=200):
    return Response(b"<html><body>Sign in</body></html>", status, {"Content-Type": "text/html"})
