from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from incidents.alerts.models import Alert
from incidents.analysis.query import Query
from incidents.lessons import teaching
from incidents.lessons.models import InvalidLesson
from incidents.lessons.rules import Condition, IgnoreRules, Pins
from tests.support.tickets import add, ticket


@pytest.mark.parametrize(
    ("matchers", "pattern", "cause"),
    [
        ("", "", "needs label matchers or a text pattern"),
        ("", "(", "not a valid RE2 expression"),
        ("", r"(a)\1", "not a valid RE2 expression"),
        ("", "a" * 501, "longer than 500"),
        ("", r"a[ab]{900}c[ab]{900}", "too complex"),
        ("", ".*", "fits even an empty alert"),
        ('team!="web"', "", "fits even an empty alert"),
    ],
)
def test_a_bad_rule_is_refused_with_its_cause(matchers, pattern, cause):
    with pytest.raises(InvalidLesson, match=cause):
        Condition(matchers, pattern)


def test_a_pattern_that_would_backtrack_for_ever_returns():
    assert not Condition("", "(a+)+b").fits(Query("a" * 100_000))


def test_an_ignore_rule_covers_its_alerts_until_undone(db):
    rule = teaching.ignore('alertname="Flapping"', "user-1")
    assert IgnoreRules.load().covers({"alertname": "Flapping"})
    assert not IgnoreRules.load().covers({"alertname": "DiskFull"})

    teaching.undo(rule, "user-1")
    assert not IgnoreRules.load().covers({"alertname": "Flapping"})


def test_a_pin_on_a_varying_label_tells_like_alerts_apart(db):
    teaching.pin('instance="db7"', "", add(ticket()), "user-1")
    pinned, other = (Query.from_alert({"alertname": "Down", "instance": host}, {}) for host in ("db7", "db8"))

    assert pinned.likeness == other.likeness
    assert Pins.load().key(pinned) != Pins.load().key(other)


@pytest.mark.django_db
def test_an_upgrade_ignores_stored_heartbeats_unless_someone_took_that_rule_back():
    teaching.undo(teaching.ignore('alertname="InfoInhibitor"', "user-1"), "user-1")
    for name in ("Watchdog", "InfoInhibitor", "CartDown"):
        Alert.objects.create(name=name, fingerprint=name, starts_at=timezone.now())

    migration = import_module("incidents.lessons.migrations.0002_logs_and_default_rules")
    migration.ignore_stored_heartbeats(apps, connection.schema_editor())
    assert [alert.name for alert in Alert.objects.filter(ignored=True)] == ["Watchdog"]
