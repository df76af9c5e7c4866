"""Whatever happens during a sync, the next one and a reconciliation leave the database equal to the tracker."""

import itertools
import random
from contextlib import suppress
from dataclasses import replace

import pytest
from django.db import connection as database
from django.utils import timezone

from ingest.sources.control import request_sync
from ingest.sync import runner
from tests.ingest.standins.server import Response
from tests.ingest.standins.syncing import connect, current, open_tickets, step, stored_tickets, sync
from tests.ingest.standins.tracker import DAY


class Killed(BaseException):
    pass


def killed_after(queries):
    """As after SIGKILL, no handler gets to write anything, and the lease stays taken."""
    count = itertools.count()

    def wrapper(execute, *args):
        if next(count) >= queries:
            raise Killed
        return execute(*args)

    return database.execute_wrapper(wrapper)


def change_something(tracker, chance, silently):
    ticket, word = chance.choice(list(tracker.tickets.values())), f"word{chance.randrange(10**6)}"
    loud = [
        lambda: tracker.create(age=0),
        lambda: tracker.edit(ticket, title=word),
        lambda: tracker.edit(ticket, status=chance.choice(["open", "fixed", "wontfix"])),
        lambda: tracker.edit(ticket, restricted=not ticket.restricted),
        lambda: tracker.comment(ticket, word, private=tracker.has_private_comments and chance.random() < 0.3),
    ]
    silent = [
        lambda: vars(ticket).update(hidden=not ticket.hidden),
        lambda: vars(ticket).update(
            comments=[replace(comment, text=word) for comment in ticket.comments[1:]]
        ),
        lambda: len(tracker.tickets) > 5 and tracker.delete(ticket),
    ]
    chance.choice(loud + silent * silently)()


def misbehave(tracker, chance, silently):
    def interfere(request):
        if chance.random() < 0.2:
            change_something(tracker, chance, silently)
        fault = chance.random()
        if fault < 0.03:
            return Response(b"Slow down", 429, chance.choice([{}, {"Retry-After": 7}]))
        if fault < 0.08:
            return Response(b"Oops", chance.choice([500, 502, 503]))
        if fault < 0.13:
            whole = tracker.answer(request)
            return replace(whole, cut=True) if fault < 0.11 else Response(b'{"issues": [')
        return None

    tracker.interfere = interfere


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("seed", "silently"), [(1, True), (4, False)])
def test_the_database_ends_equal_to_the_tracker(tracker, clock, monkeypatch, seed, silently):
    """Changes that move a timestamp need no reconciliation."""
    chance = random.Random(f"{type(tracker).__name__} {seed}")
    tracker.page_cap, tracker.skew = 4, chance.randrange(-900, 900)
    for _ in range(20):
        tracker.create(age=chance.choice([0, DAY, DAY, 50 * DAY, chance.randrange(5000 * DAY)]))
    connection = connect(tracker)
    misbehave(tracker, chance, silently)
    for _ in range(25):
        monkeypatch.setattr(runner, "STEP_SECONDS", chance.choice([0, 0, 60]))
        with suppress(Killed), killed_after(chance.choice([10**6, 10**6, chance.randrange(80)])):
            step(connection)
        state = current(connection)
        waits = [
            (until - timezone.now()).total_seconds() for until in (state.due, state.leased_until) if until
        ]
        clock.shift(max(0, *waits) + 0.01)
        if silently and chance.random() < 0.1:
            request_sync(connection, reconcile=True)
    tracker.interfere = lambda request: None
    clock.shift(3600)

    assert sync(connection, reread=silently).source.sync_error == ""
    assert stored_tickets() == open_tickets(tracker)
