import pytest

from incidents.alerts.models import Alert
from incidents.lessons.models import Lesson
from incidents.models import Finding, Incident
from incidents.storage import reanalyse
from tests.support.triage import HEAP_LOG, fire, heap_ticket, import_ticket, leader

pytestmark = pytest.mark.django_db


def judge(client, alert, kind, incident):
    return client.post(f"/alerts/{alert.pk}/judge", {"kind": kind, "incident": incident.pk}, follow=True)


def undo_last(client, **data):
    return client.post(f"/lessons/{Lesson.objects.first().pk}/undo", data)


def test_a_rejection_reaches_like_alerts_and_undo_takes_it_back(editor):
    incident = heap_ticket()
    alert, sibling = fire(log=HEAP_LOG, pod="cart-0"), fire(log=HEAP_LOG, pod="cart-1")

    assert "Undo" in judge(editor, alert, "reject", incident).text
    assert leader(alert) == leader(sibling) == ("new", None)
    undo_last(editor)
    assert leader(alert)[1] == leader(sibling)[1] == "OPS-1"


def test_teaching_changes_an_old_alert_that_is_on_screen(editor):
    alert = fire(minutes_ago=20_000, firing=False)
    Alert.objects.update(last_seen=alert.starts_at)
    judge(editor, alert, "link", import_ticket())
    assert leader(alert) == ("possible", "OPS-2")

    undo_last(editor, alert=alert.pk)
    assert leader(alert) == ("new", None)


def test_pasted_output_is_masked_kept_and_matched_for_that_alert_alone(editor):
    heap_ticket()
    alert, sibling = fire(pod="web-0"), fire(pod="web-1")
    before = leader(sibling)
    editor.post(f"/alerts/{alert.pk}/paste", {"output": f"password=hunter2hunter2\r\n{HEAP_LOG}"})

    assert leader(alert)[1] == "OPS-1"
    assert leader(sibling) == before
    assert "hunter2" not in Alert.objects.get(pk=alert.pk).pasted
    editor.post(f"/alerts/{alert.pk}/paste", {"clear": ""})
    assert leader(alert) == before


def test_an_oversized_paste_is_refused(editor):
    reply = editor.post(f"/alerts/{fire().pk}/paste", {"output": "x" * 500_001}, follow=True)
    assert "keeps up to 500,000" in reply.text


def test_a_written_incident_answers_the_next_like_alert(editor):
    alert = fire(log=HEAP_LOG)
    draft = editor.get(f"/alerts/{alert.pk}/write-up").context["form"].initial
    editor.post(f"/alerts/{alert.pk}/write-up", draft | {"cause": "Too many prices."})
    incident = Incident.objects.get()
    assert leader(fire(log=HEAP_LOG, pod="cart-3")) == ("known", incident.key)

    editor.post(f"/incidents/{incident.pk}/edit", draft | {"cause": "Too many currencies."})
    assert "Too many currencies." in editor.get(alert.get_absolute_url()).text


def test_an_incident_written_from_a_bare_alert_never_makes_the_next_one_known(editor):
    alert = fire()
    draft = editor.get(f"/alerts/{alert.pk}/write-up").context["form"].initial
    editor.post(f"/alerts/{alert.pk}/write-up", draft | {"cause": "Too many prices."})

    assert leader(fire(pod="cart-3"))[0] == "possible"
    assert leader(fire(pod="search-3"))[0] != "known"


def test_undoing_a_written_incident_leaves_its_alert_unexplained(editor):
    alert = fire(log=HEAP_LOG)
    editor.post(f"/alerts/{alert.pk}/write-up", {"title": "Cart", "cause": "Too many prices."})
    written = Lesson.objects.get(kind="author")
    reply = editor.post(f"/lessons/{written.pk}/undo", {"next": written.incident.get_absolute_url()})

    assert reply.url == "/lessons"
    assert "No ticket explains this" in editor.get(alert.get_absolute_url()).text
    assert Alert.objects.get().verdict == "new"
    assert not Lesson.objects.standing().exists()


@pytest.mark.parametrize("name", ["Watchdog", "InfoInhibitor"])
def test_a_heartbeat_is_ignored_until_that_is_undone(editor, name):
    alert = fire(name)
    assert alert.ignored
    assert name in editor.get("/rules").text

    editor.post("/rules/defaults/undo", {"matchers": f'alertname="{name}"'})
    fire(name, pod="other")
    assert not Alert.objects.filter(ignored=True).exists()
    assert name not in editor.get("/rules").text
    assert "Undone by editor-1" in editor.get("/lessons").text


def test_an_alert_about_another_port_does_not_take_the_answer_that_was_taught(editor):
    def refused(port, pod):
        return fire(log=f"{HEAP_LOG}\nCannot connect to port {port}", pod=pod)

    judge(editor, refused(5432, "cart-0"), "link", import_ticket())
    assert leader(refused(5432, "cart-1")) == ("known", "OPS-2")
    assert leader(refused(6379, "cart-2"))[0] != "known"


def test_a_lesson_reaches_alerts_of_long_ago_and_of_an_earlier_release(editor):
    old = fire(minutes_ago=20_000, firing=False, pod="cart-0")
    Alert.objects.update(last_seen=old.starts_at, likeness="1-old")
    judge(editor, fire(), "link", import_ticket())
    assert leader(old) == ("possible", "OPS-2")

    undo_last(editor)
    assert leader(old) == ("new", None)


@pytest.mark.parametrize(
    ("path", "data"),
    [
        ("/rules/pin", {"matchers": "pod=x", "incident": "[ops 2]", "save": ""}),
        ("/incidents/{pk}/findings", {"finding_kind": "fix", "text": "Drop the feed."}),
    ],
)
def test_a_repeated_request_teaches_once(editor, path, data):
    path = path.format(pk=import_ticket().pk)
    for _ in range(2):
        editor.post(path, data, headers={"HX-Request": "true"})
    assert Lesson.objects.count() == 1


def test_ignoring_hides_stored_and_later_alerts_until_undone(editor):
    editor.post(f"/alerts/{fire('Flapping').pk}/ignore")
    fire("Flapping", pod="other")
    fire("CartDown")
    assert [row.alert.name for _, row in editor.get("/alerts").context["lines"]] == ["CartDown"]

    editor.post("/rules/ignore", {"matchers": "pod=other", "save": ""})
    editor.post(f"/lessons/{Lesson.objects.last().pk}/undo")
    assert [alert.labels["pod"] for alert in Alert.objects.filter(ignored=True)] == ["other"]


def test_a_rule_is_previewed_without_being_saved_then_applies_to_just_what_it_names(editor):
    import_ticket()
    named, sibling = fire(log="queue stalled", pod="cart-0"), fire(log="queue stalled", pod="cart-1")
    fire(log="other words", pod="cart-0", container="sidecar")
    rule = {"matchers": "pod=cart-0", "pattern": "QUEUE st.lled", "incident": "ops-2"}

    preview = editor.post("/rules/pin", rule).context["preview"]
    assert [row.alert for row in preview.rows] == [named]
    assert not Lesson.objects.exists()

    editor.post("/rules/pin", rule | {"save": ""})
    assert leader(named) == ("known", "OPS-2")
    assert leader(sibling)[0] != "known"


@pytest.mark.parametrize(
    "labels",
    [
        {},
        {"exported_namespace": "mail", "exported_pod": "relay-0"},
        {"instance": "https://shop.example.org/health", "pod": "blackbox-exporter-0"},
    ],
)
def test_the_rule_suggested_for_an_alert_fits_it(editor, labels):
    alert = fire(**labels)
    assert editor.get("/rules/pin", {"alert": alert.pk}).context["preview"].count == 1


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ({"pattern": "(", "incident": "OPS-2"}, "not a valid RE2"),
        ({"pattern": "x", "incident": "T9"}, "No incident"),
    ],
)
def test_a_bad_rule_is_refused_with_its_cause(editor, rule, cause):
    import_ticket()
    assert cause in editor.post("/rules/pin", rule | {"save": ""}).text
    assert not Lesson.objects.exists()


def test_corrections_reach_an_alert_that_was_matched_before(editor):
    incident, alert = heap_ticket(), fire(log=HEAP_LOG)
    fix = Finding.objects.filter(kind="fix").first()
    editor.post(f"/incidents/{incident.pk}/findings/{fix.pk}", {"kind": "obsolete"})
    editor.post(
        f"/incidents/{incident.pk}/findings", {"finding_kind": "workaround", "text": "Scale to zero."}
    )
    editor.post(
        f"/entries/{incident.entries.first().pk}/mark", {"finding_kind": "cause", "text": "pods die at start"}
    )

    quotes = editor.get(alert.get_absolute_url()).context["briefing"].leading[0].quotes
    assert (quotes.cause.text, quotes.workaround.text, quotes.fix) == (
        "pods die at start",
        "Scale to zero.",
        None,
    )


def test_a_finding_that_was_rebuilt_meanwhile_is_not_mistaken_for_another(editor):
    reply = editor.post(f"/incidents/{heap_ticket().pk}/findings/999999", {"kind": "obsolete"}, follow=True)
    assert "changed meanwhile" in reply.text


def test_a_finding_that_was_only_read_again_is_found_by_its_words(editor):
    incident = heap_ticket()
    fix = Finding.objects.filter(kind="fix").first()
    reanalyse([incident])
    data = {"kind": "obsolete", "was": "fix", "words": fix.text}
    editor.post(f"/incidents/{incident.pk}/findings/{fix.pk}", data)
    assert Finding.objects.get(state="obsolete").text == fix.text


def test_undo_never_leads_to_another_site(editor):
    judge(editor, fire(), "link", import_ticket())
    assert undo_last(editor, next="//elsewhere.example.org").url == "/lessons"


@pytest.mark.parametrize(
    "path",
    """/alerts/1/judge /alerts/1/paste /alerts/1/ignore /alerts/1/routine /alerts/1/read-again
    /alerts/1/write-up /incidents/1/edit /incidents/1/findings
    /incidents/1/findings/1 /entries/1/mark /lessons/1/undo /rules/pin /rules/ignore /rules/defaults/undo
    /welcome/test-alert""".split(),
)
def test_a_viewer_cannot_teach(viewer, path):
    assert viewer.post(path).status_code == 403
