from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.utils import timezone

from incidents.alerts.models import Alert
from incidents.alerts.pipeline import match_pending
from incidents.lessons import teaching
from incidents.lessons.models import LessonKind
from incidents.models import Finding, Incident
from incidents.triage import actions, selection
from incidents.triage.selection import Selection
from tests.support.triage import HEAP_LOG, fire, heap_ticket, import_ticket

pytestmark = pytest.mark.django_db


def gaps(client, name, url="/gaps"):
    """Each count is checked against the list behind its link."""
    match_pending()
    rows = client.get(url).context[name]["rows"]
    for gap, link in rows:
        assert client.get(link).context["total"] == gap.count
    return [gap for gap, _ in rows]


def unexplained(client, url="/gaps"):
    return [(gap.name, gap.count) for gap in gaps(client, "unexplained", url)]


def fire_on_pods(count, **alert):
    return [fire(pod=f"cart-{number}", **alert) for number in range(count)]


def test_unexplained_alerts_are_counted_until_someone_explains_or_ignores_them(editor):
    rare, (_, often) = fire("Rare"), fire_on_pods(2, name="Often")
    fire("Often", minutes_ago=60 * 24 * 40)
    assert unexplained(editor) == [("Often", 2), ("Rare", 1)]

    actions.judge(LessonKind.LINK, often, import_ticket(), "user-1")
    editor.post(f"/alerts/{rare.pk}/ignore")
    assert unexplained(editor) == []


def test_a_rule_explains_only_the_alerts_that_it_fits(editor):
    fire_on_pods(6)
    import_ticket()
    editor.post("/rules/pin", {"matchers": "pod=cart-0", "incident": "OPS-2", "save": ""})
    assert unexplained(editor) == [("CartDown", 5)]


def test_a_link_that_was_then_rejected_explains_nothing(viewer):
    alert, incident = fire_on_pods(3)[0], import_ticket()
    actions.judge(LessonKind.LINK, alert, incident, "user-1")
    actions.judge(LessonKind.REJECT, alert, incident, "user-1")
    assert unexplained(viewer) == [("CartDown", 3)]


def test_pasted_output_explains_only_its_own_alert(editor):
    heap_ticket()
    alert = fire_on_pods(5)[0]
    editor.post(f"/alerts/{alert.pk}/paste", {"output": HEAP_LOG})
    assert unexplained(editor) == [("CartDown", 4)]


def test_a_lead_that_nobody_confirmed_is_no_explanation(viewer):
    incident, alert = heap_ticket(), fire(log=HEAP_LOG)
    Alert.objects.update(verdict="possible")
    [gap] = gaps(viewer, "unexplained")
    assert (gap.count, gap.possible) == (1, 1)

    actions.judge(LessonKind.CONFIRM, alert, incident, "user-1")
    assert unexplained(viewer) == []


def test_alerts_without_a_name_have_a_list_of_their_own(viewer):
    fire("")
    fire("Named")
    assert unexplained(viewer) == [("", 1), ("Named", 1)]


def test_a_link_keeps_its_period_and_labels_however_many_alerts_there_are(viewer, monkeypatch):
    monkeypatch.setattr(selection, "SCAN_LIMIT", 1)
    for minutes_ago in (5, 70, 80, 200):
        fire(minutes_ago=minutes_ago, firing=False)
    fire(minutes_ago=75, namespace="mail")
    now = timezone.now()
    week = Selection(since=now - timedelta(hours=2), until=now - timedelta(hours=1), labels="namespace=~sh.*")

    assert week.alerts().count() == viewer.get(week.inbox_url()).context["total"] == 2
    assert unexplained(viewer, week.gaps_url()) == [("CartDown", 2)]


@pytest.mark.parametrize("wrong", [{"since": "May"}, {"source": "x"}, {"problem": 10**30}, {"project": "\0"}])
def test_a_damaged_link_is_refused(viewer, wrong):
    assert viewer.get(f"/gaps?{urlencode(wrong)}").status_code == 400
    assert viewer.get("/alerts", wrong).context["form"].errors


def test_only_alerts_that_began_after_the_fix_count_against_it(viewer):
    teaching.pin("alertname=CartDown", "", import_ticket(), "user-1")
    Incident.objects.update(resolved=timezone.now() - timedelta(minutes=30))
    fire(minutes_ago=60)
    assert gaps(viewer, "fired_after_fix") == []

    fire(minutes_ago=5)
    assert [gap.count for gap in gaps(viewer, "fired_after_fix")] == [1]
    assert gaps(viewer, "fired_after_fix", "/gaps?project=OTHER") == []
    assert gaps(viewer, "without_fix") == []


def test_an_incident_whose_fix_did_not_work_has_no_fix(viewer):
    teaching.pin("alertname=CartDown", "", import_ticket(), "user-1")
    fire()
    teaching.assess(LessonKind.RULE_OUT, Finding.objects.filter(kind="fix").first(), "user-1")
    assert [gap.problem.incident.key for gap in gaps(viewer, "without_fix")] == ["OPS-2"]
