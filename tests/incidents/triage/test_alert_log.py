from dataclasses import replace

import pytest

from incidents.alerts.models import Alert, Collection
from incidents.collectors.models import RoutineMark
from tests.support.runbooks import runbook
from tests.support.tickets import add
from tests.support.triage import HEAP_LOG, ask_collector, deliver, fire, heap_ticket, leader

pytestmark = pytest.mark.django_db

HEAP_ERROR = HEAP_LOG.splitlines()[0]
MAIL_ERROR = "Mar  2 03:04:05 cart-0 postfix[77]: error: relay refused the recipient address"
USUAL = "WARN metrics push timed out"


def page_of(client, alert):
    return client.get(alert.get_absolute_url())


def test_it_says_which_line_decided_and_where_it_was_read(viewer):
    heap_ticket()
    reply = page_of(
        viewer, deliver(fire(), f"{MAIL_ERROR}\nMar  2 03:04:06 cart-0 java[9]: {HEAP_LOG}", USUAL)
    )
    log = reply.context["briefing"].log

    assert log.is_deciding
    assert HEAP_ERROR in log.leading[0].line.text
    assert log.leading[0].excerpt.name == "Shop logs"
    assert [shown.line.text for shown in log.other_errors] == [MAIL_ERROR]
    assert USUAL in reply.text.partition("Also present, as usual")[2]
    assert "Mark as routine" not in reply.text


def test_an_error_that_no_ticket_explains_still_leads_the_page(viewer):
    reply = page_of(viewer, deliver(fire(), MAIL_ERROR))
    assert MAIL_ERROR in reply.text.partition("Its log says")[2].partition("</dd>")[0]


@pytest.mark.parametrize("new", ["", "2026-03-02 03:04:05 INFO served /basket\n" * 30])
def test_a_healthy_log_is_no_error_found(viewer, new):
    assert "No error found." in page_of(viewer, deliver(fire(), new, USUAL)).text


@pytest.mark.parametrize(
    ("outcome", "notice"),
    [
        ({"failure": "It answered with status 503."}, "could not be read. It answered with status 503."),
        ({"is_partial": True, "notes": ["The reply was cut."]}, "was read only in part. The reply was cut."),
    ],
)
def test_a_collector_that_fell_short_is_named_and_proves_no_health(viewer, outcome, notice):
    page = page_of(viewer, deliver(fire(), **outcome)).text
    assert notice in page
    assert "No error found." not in page


def test_opening_a_storms_alert_collects_for_it_once(viewer):
    alert = deliver(fire())
    alert.excerpts.all().delete()
    Alert.objects.update(collection=Collection.SKIPPED)

    assert "Still reading Shop logs" in page_of(viewer, alert).text
    asked = alert.excerpts.get().asked
    page_of(viewer, alert)
    assert alert.excerpts.get().asked == asked


def test_the_page_is_drawn_again_only_once_a_collector_has_ended(viewer):
    alert = fire()
    ask_collector(alert)

    def poll():
        return viewer.get(alert.get_absolute_url(), {"waiting": 1}, headers={"HX-Target": "outcome"})

    assert poll().status_code == 204
    deliver(alert, MAIL_ERROR)
    assert MAIL_ERROR in poll().text


def test_a_line_that_is_marked_as_routine_decides_nothing_until_that_is_undone(editor):
    heap_ticket()
    alert = deliver(fire(), HEAP_LOG)
    path = f"/alerts/{alert.pk}/routine"

    assert "Marked as routine" in editor.post(path, {"line": HEAP_ERROR}, follow=True).text
    assert leader(alert)[0] != "known"
    assert "no longer among" in editor.post(path, {"line": HEAP_ERROR}, follow=True).text
    editor.post(path, {"undo": RoutineMark.objects.get().pk})
    assert leader(alert) == ("known", "OPS-1")


def test_an_incident_is_drafted_from_the_errors_and_not_the_whole_log(editor):
    alert = deliver(fire(), f"INFO served /basket\n{HEAP_LOG}")
    seen = editor.get(f"/alerts/{alert.pk}/write-up").context["form"].initial["description"]
    assert HEAP_LOG in seen
    assert "/basket" not in seen


@pytest.mark.parametrize("log", ["", HEAP_LOG])
def test_the_alerts_own_runbook_is_shown_as_one_whatever_the_verdict(viewer, log):
    heap_ticket()
    add(
        replace(runbook(("Mitigation", "Restart the relay with `systemctl restart relay`.")), key="RelayDown")
    )
    reply = page_of(viewer, fire("RelayDown", collected=log, namespace="mail", pod="relay-0"))

    assert reply.context["briefing"].answer.verdict == ("known" if log else "new")
    assert 'id="runbook"' in reply.text
    assert "Do now" not in reply.text


def test_new_quotes_none_of_its_candidates(viewer):
    heap_ticket()
    reply = page_of(viewer, fire("Slow", log="Prices are slow.", namespace="mail", pod="relay-0"))
    briefing = reply.context["briefing"]

    assert (briefing.answer.verdict, len(briefing.others)) == ("new", 1)
    assert "loads every currency" not in reply.text
