from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from incidents.alerts.episodes import receive
from incidents.alerts.incoming import IncomingAlert
from incidents.alerts.models import Alert
from incidents.alerts.pipeline import match_pending
from tests.support.runbooks import runbook
from tests.support.tickets import add
from tests.support.triage import HEAP_LOG, deliver, fire, heap_ticket, import_ticket

pytestmark = pytest.mark.django_db

HOSTILE = "\"'><script>alert(1)</script><img src=x>{{ 7|add:7 }}{% debug %}"


def test_it_gives_the_cause_and_the_fix(viewer):
    heap_ticket()
    page = viewer.get(fire(log=HEAP_LOG).get_absolute_url()).text

    assert "loads every currency at once" in page
    assert "loading prices on demand" in page
    assert "This is it" not in page


def test_it_answers_before_a_worker_has(viewer):
    heap_ticket()
    receive("tests", [IncomingAlert({"alertname": "CartDown"}, {"description": HEAP_LOG})])
    assert "loads every currency" in viewer.get(Alert.objects.get().get_absolute_url()).text


def test_an_undecided_alert_suggests_the_command_that_would_decide(viewer):
    page = viewer.get(fire("KubePodCrashLooping").get_absolute_url()).text
    assert "logs --previous pod/cart-59c6b8d7f4-t6q2z" in page


def test_an_undecided_alert_quotes_its_runbook_once(editor):
    add(replace(runbook(("Mitigation", "Restart the relay with `systemctl restart relay`.")), key="CartDown"))
    alert = fire()
    editor.post(f"/alerts/{alert.pk}/judge", {"kind": "link", "incident": import_ticket().pk})

    page = editor.get(alert.get_absolute_url()).text

    assert page.count('data-copy="systemctl restart relay"') == 1


def test_it_lists_what_else_is_firing_in_the_same_place(viewer):
    fire("SameNamespace", pod="search-0")
    fire("Over", pod="search-0", firing=False)
    fire("Elsewhere", namespace="shopping")
    briefing = viewer.get(fire().get_absolute_url()).context["briefing"]
    assert [neighbour.alert.name for neighbour in briefing.neighbours] == ["SameNamespace"]


def test_an_earlier_firing_shows_what_people_concluded(editor):
    earlier = fire(minutes_ago=600, firing=False)
    editor.post(f"/alerts/{earlier.pk}/judge", {"kind": "link", "incident": import_ticket().pk})
    reply = editor.get(fire(pod="cart-7b8c9d6f5g-x2x4z").get_absolute_url())

    [firing] = reply.context["briefing"].past.firings
    assert (firing.alert, [lesson.incident.key for lesson in firing.lessons]) == (earlier, ["OPS-2"])
    assert "Last time this was OPS-2" in reply.text


def test_the_link_leads_to_the_episode_that_began_at_that_second(viewer):
    first, _ = fire(minutes_ago=600), fire()
    reply = viewer.get(f"/a/{first.fingerprint}", {"t": int(first.starts_at.timestamp())})
    assert reply.url == first.get_absolute_url()


def test_the_link_answers_from_its_labels_until_the_alert_arrives(viewer):
    heap_ticket()
    link = "/a/00ff?l.alertname=CartDown&l.error=java.lang.OutOfMemoryError: Java heap space in cart prices"
    page = viewer.get(link).text
    assert "rests on its labels alone" in page
    assert "OPS-1" in page
    assert not Alert.objects.exists()
    assert viewer.get(link, headers={"HX-Request": "true"}).status_code == 204

    receive("tests", [IncomingAlert({"alertname": "CartDown"}, fingerprint="00ff")])
    assert (
        viewer.get(link, headers={"HX-Request": "true"})["HX-Redirect"]
        == Alert.objects.get().get_absolute_url()
    )


@pytest.mark.parametrize(
    ("query", "status"), [("", 404), ("t=99999999999999999999&l.a=%00", 200), ("t=-1&l.=", 200)]
)
def test_a_damaged_link_gets_a_page(viewer, query, status):
    assert viewer.get(f"/a/00ff?{query}").status_code == status


def test_hostile_text_in_any_field_stays_text(editor):
    names = ("alertname", "namespace", "pod", "instance", "container", HOSTILE)
    notes = dict.fromkeys(("summary", "description", HOSTILE), HOSTILE)
    notes |= {"runbook_url": "javascript:alert(1)", "graph": 'https://example.org/"><script>'}
    alert = IncomingAlert(dict.fromkeys(names, HOSTILE), notes, generator_url="javascript:alert(1)")
    receive(HOSTILE, [alert, IncomingAlert({"alertname": HOSTILE, "namespace": HOSTILE})])
    match_pending()
    url = Alert.objects.get(labels__has_key="pod").get_absolute_url()

    pages = [
        editor.get("/gaps"),
        editor.get("/alerts"),
        editor.get("/alerts", {"name": HOSTILE}),
        editor.get("/alerts", {"labels": HOSTILE}),
        editor.get("/a/00ff", {f"l.{name}": HOSTILE for name in names}),
        editor.get(f"{url}/write-up"),
        editor.get(url, {"find": HOSTILE}),
        editor.get(
            deliver(Alert.objects.get(labels__has_key="pod"), f"ERROR {HOSTILE}", HOSTILE).get_absolute_url()
        ),
        editor.post(f"{url}/routine", {"line": f"ERROR {HOSTILE}"}, follow=True),
        editor.post(f"{url}/paste", {"output": HOSTILE}, follow=True),
        editor.post(f"{url}/write-up", {"title": HOSTILE, "cause": HOSTILE}, follow=True),
        editor.post(f"{url}/ignore", follow=True),
        editor.get("/rules/pin", {"alert": url.rpartition("/")[2]}),
        editor.get("/rules"),
        editor.get("/lessons"),
    ]
    for page in pages:
        assert "&lt;script&gt;" in page.text
        assert not any(raw in page.text for raw in ("<script>", "<img src=x", 'href="javascript'))


def test_more_alerts_and_lessons_make_no_more_queries(editor):
    incident = heap_ticket()

    def queries_after_adding(numbers):
        for number in numbers:
            fire(f"Other{number}", namespace=f"other-{number}")
            fire(f"Neighbour{number}", log=HEAP_LOG)
            alert = fire(log=HEAP_LOG, pod=f"cart-{number}")
            editor.post(f"/alerts/{alert.pk}/judge", {"kind": "confirm", "incident": incident.pk})
            editor.post(
                "/rules/pin", {"matchers": f"pod=x{number}", "incident": "OPS-1", "save": ""}, follow=True
            )
        match_pending()
        counts = {}
        for path in ("/alerts", "/alerts?name=CartDown", "/gaps", "/lessons", "/rules", "{alert}"):
            with CaptureQueriesContext(connection) as queries:
                assert editor.get(path.format(alert=alert.get_absolute_url())).status_code == 200
            counts[path] = len(queries)
        return counts

    assert queries_after_adding(range(2)) == queries_after_adding(range(2, 5))
