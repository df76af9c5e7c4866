from datetime import timedelta

import pytest
from django.db import connections
from django.utils import timezone

from incidents.analysis import pipeline
from incidents.models import Incident, Source
from ingest import tasks
from ingest.jira import mapping
from ingest.remote import http
from ingest.sources import control
from ingest.sources.status import SourceStatus, sources_with_counts
from ingest.sync import client, runner
from ingest.sync.lease import DURATION, Interrupted, Lease
from tests.ingest.standins.bugzilla import Bugzilla
from tests.ingest.standins.jira import JiraCloud, JiraDataCenter
from tests.ingest.standins.phabricator import Phabricator
from tests.ingest.standins.server import Response
from tests.ingest.standins.syncing import connect, current, step, sync, titles


@pytest.fixture
def jira(start):
    return start(JiraCloud)


def minutes_to_wait(connection):
    return (connection.due - timezone.now()) / timedelta(minutes=1)


def test_one_step_runs_at_a_time_until_a_dead_workers_lease_ends(jira, clock):
    jira.create("Late")
    connection = current(connect(jira))
    dead = Lease.take(connection.pk, connection.turn)
    step(connection)
    assert not jira.requests

    clock.shift(DURATION)
    step(connection)
    assert titles() == {"Late"}
    with pytest.raises(Interrupted):
        dead.save(follow_cursor="stale")


def test_a_task_that_was_sent_twice_runs_once(jira):
    connection = current(connect(jira))

    assert [runner.run_step(connection.pk, connection.turn) for _ in range(2)] == [True, False]


@pytest.mark.django_db(transaction=True)
def test_the_schedule_syncs_what_is_due_and_not_paused(jira, clock, eager_tasks):
    ticket = jira.create("First")
    connection = connect(jira)
    jira.edit(ticket, title="Second")
    tasks.sync_due_sources()
    assert titles() == {"First"}

    clock.shift(301)
    tasks.sync_due_sources()
    assert titles() == {"Second"}

    control.set_paused(connection, True)
    jira.edit(ticket, title="Third")
    clock.shift(301)
    tasks.sync_due_sources()
    assert titles() == {"Second"}
    control.set_paused(connection, False)
    assert titles() == {"Third"}


@pytest.mark.parametrize(
    ("kind", "response", "minutes"),
    [
        (JiraCloud, Response(b"", 429, {"Retry-After": 600}), [10, 10]),
        (JiraCloud, Response(b"", 503, {"Retry-After": 120}), [2, 2]),
        (JiraDataCenter, Response(b"", 429, {"Retry-After": 0}), [0.5, 1, 2]),
        (Phabricator, Response(b"Too many requests", 429), [1, 2, 4]),
        (Bugzilla, Response(b"<html>Blocked</html>", 429), [65, 65]),
    ],
)
def test_a_rate_limit_is_obeyed_even_when_someone_asks_for_a_sync(start, clock, kind, response, minutes):
    tracker = start(kind)
    tracker.interfere = lambda request: response
    connection = connect(tracker)
    for expected in minutes:
        wait = minutes_to_wait(step(connection))
        assert expected - 0.1 < wait <= expected * 1.25
        clock.shift(wait * 60 + 1)
    step(connection)
    assert len(tracker.requests) == len(minutes) + 1

    sync(connection)
    assert len(tracker.requests) == len(minutes) + 1


def test_requests_keep_to_the_rate_cap(jira, monkeypatch):
    pauses = []
    monkeypatch.setattr(client.time, "sleep", pauses.append)
    sync(connect(jira, requests_per_minute=10))

    assert len(pauses) == len(jira.requests)
    assert all(3 < pause <= 6 for pause in pauses)


def test_one_ticket_that_always_fails_is_set_aside_and_holds_up_no_other(jira, clock):
    tickets = [jira.create(age=3600 * number) for number in range(1, 5)]
    jira.interfere = lambda request: Response(b"", 500) if b'"10001"' in request.body else None
    connection = connect(jira)
    for _ in range(6):
        step(connection)

    assert titles() == {ticket.title for ticket in tickets[1:]}
    [problem] = SourceStatus(sources_with_counts().get()).problems
    assert "10001" in problem
    jira.interfere = lambda request: None
    clock.shift(3601)
    step(connection)
    assert Incident.objects.count() == 4


def test_a_tracker_that_lists_tickets_but_gives_none_is_failing(jira):
    jira.create()
    jira.interfere = lambda request: Response({}, 403) if "bulkfetch" in request.path else None

    assert "No ticket can be read" in sync(connect(jira)).source.sync_error


@pytest.mark.django_db(transaction=True)
def test_a_source_that_is_removed_during_a_step_does_not_come_back(jira):
    jira.create()
    connection = connect(jira)

    def remove():
        control.request_removal(connection.source)
        connections.close_all()

    jira.on("bulkfetch", remove)
    connection = step(connection)
    assert titles() == set()
    runner.run_step(connection.pk, connection.turn)

    assert not Source.objects.exists()


def test_a_token_can_be_named_by_an_environment_variable(jira, monkeypatch):
    jira.create("Read")
    connection = connect(jira, token="env:TRACKER_TOKEN")
    assert "TRACKER_TOKEN is not set" in sync(connection).source.sync_error

    monkeypatch.setenv("TRACKER_TOKEN", "line\nbreak")
    assert "line break" in sync(connection).source.sync_error

    monkeypatch.setenv("TRACKER_TOKEN", jira.token)
    assert sync(connection).source.last_synced
    assert titles() == {"Read"}


def test_a_reply_that_never_ends_is_given_up_once(jira, monkeypatch):
    monkeypatch.setattr(http, "DEADLINE_SECONDS", 1)
    jira.interfere = lambda request: Response(trickle=True) if "/search" in request.path else None

    assert "did not answer in full" in sync(connect(jira)).source.sync_error
    assert len(jira.asked("/search")) == 1


@pytest.mark.parametrize(("module", "name"), [(mapping, "_text"), (pipeline, "split_problems")])
def test_an_exception_in_one_ticket_is_reported_and_stops_no_other(jira, monkeypatch, module, name):
    for number, title in enumerate(("Before", "Cursed", "After")):
        jira.create(title, age=3600 * (number + 1))
    real = getattr(module, name)

    def faulty(ticket, *rest):
        return 1 / 0 if "Cursed" in str(getattr(ticket, "fields", ticket)) else real(ticket, *rest)

    monkeypatch.setattr(module, name, faulty)

    assert sync(connect(jira)).source.sync_error == ""
    assert titles() == {"Before", "After"}
    [problem] = SourceStatus(sources_with_counts().get()).problems
    assert "10002: Seenbefore failed on it (ZeroDivisionError)" in problem
