"""The pages, the command and `configure_collector`."""

from io import StringIO

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command

from incidents.collectors.excerpts import mark_routine
from incidents.collectors.forms import configure_collector
from incidents.collectors.health import collector_health
from incidents.collectors.kinds import KINDS
from incidents.collectors.models import Collector, Excerpt, RoutineMark
from seenbefore.base.vault import unseal
from tests.support.alerts import before, fire, fire_and_collect, unexplained

pytestmark = pytest.mark.django_db
QUERY = '{host="${host}"}'


def command(*words):
    call_command("collector", *words, stdout=(output := StringIO()))
    return output.getvalue()


def fields(loki, **changes):
    return {"name": "logs", "url": loki.url, "query": QUERY, "budget": 120, "enabled": "on"} | changes


def test_the_command_adds_tests_lists_and_removes(loki):
    fire(unexplained())
    loki.log(before(minutes=1), "error: the disk is gone\x07")
    for query in (QUERY, QUERY, '{job="${job}"}'):
        command("add", loki.url, "--kind", "loki", "--query", query)

    assert [row.split()[0] for row in command("list").splitlines()] == ["loki", "loki-2"]
    assert "  error: the disk is gone\n" in command("test", "loki")
    assert "No recent alert has the labels" in command("test", "loki-2")
    command("remove", "loki-2")
    assert (Collector.objects.get().query, Excerpt.objects.count()) == (QUERY, 0)


def test_the_command_saves_nothing_that_fails_its_test(loki):
    with pytest.raises(CommandError, match="404"):
        command("add", f"{loki.url}/wrong", "--kind", "loki")

    assert not Collector.objects.exists()


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"kind": "splunk"}, "Choose one of"),
        ({"url": "http://${host}:3100"}, "never the address"),
        ({"url": "file:///var/log"}, "begins with"),
        ({"url": "http://user:pw@127.0.0.1"}, "stored encrypted"),
        ({"index": "logs"}, "no such setting"),
        ({"kind": "opensearch", "index": "../_cluster"}, "valid value"),
        ({"kind": "opensearch", "query": 'host=~"${host}"'}, "each filter"),
        ({"kind": "journal", "query": 'follow="1"'}, "capitals"),
        ({"ca_certificate": "nonsense"}, "PEM"),
        ({"secret": "env:NOT_SET_ANYWHERE"}, "not set"),
        ({"matchers": "a b"}, "Cannot read"),
    ],
)
def test_a_wrong_setting_is_named(values, cause):
    with pytest.raises(ValidationError, match=cause):
        configure_collector({"name": "logs", "kind": "loki", "url": "http://127.0.0.1:3100"} | values)


def test_a_secret_is_sealed_kept_and_never_follows_a_new_address(admin, loki):
    admin.post("/collectors/add/loki", fields(loki, secret="hunter2"))
    edit = f"/collectors/{Collector.objects.get().pk}/edit"

    assert admin.post(edit, fields(loki, budget=9)).status_code == 302
    assert "hunter2" not in admin.get(edit).text + Collector.objects.get().secret
    assert unseal(Collector.objects.get().secret) == "hunter2"
    assert "Enter it again" in admin.post(edit, fields(loki, url=f"{loki.url}/other", test="")).text
    assert not loki.requests


def test_the_form_shows_what_a_recent_alert_would_get_before_it_saves(admin, loki):
    fire(unexplained())
    loki.log(before(minutes=1), "error: <b>the disk</b> is gone")

    assert "&lt;b&gt;the disk" in admin.post("/collectors/add/loki", fields(loki, test="")).text
    assert not Collector.objects.exists()


def test_a_failing_collector_says_why(admin, collector, loki):
    loki.misbehave = lambda handler, _: handler.reply(401, "no org id")
    fire_and_collect(unexplained())
    [health] = collector_health()

    assert (health.is_failing, health.counts["failed"]) == (True, 1)
    assert "no org id" in admin.get("/collectors").text
    assert "The test failed." in admin.post(collector.get_absolute_url()).text


def test_an_admin_can_remove_a_mark_whose_alert_is_gone(admin):
    alert = fire(unexplained())
    mark = mark_routine(alert, "error: the feed is stale")
    alert.delete()

    assert "the feed is stale" in admin.get("/collectors").text
    admin.post(f"/collectors/marks/{mark.pk}/delete")
    assert not RoutineMark.objects.exists()


def test_only_admins_manage_collectors(admin, editor, collector):
    page = collector.get_absolute_url()
    for path in ("/collectors", page, f"{page}/edit", *(f"/collectors/add/{kind}" for kind in KINDS)):
        assert (admin.get(path).status_code, editor.get(path).status_code) == (200, 403)
    assert (editor.post(f"{page}/delete").status_code, admin.post(f"{page}/delete").status_code) == (403, 302)
