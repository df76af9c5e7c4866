import json
import re

import pytest
from playwright.sync_api import expect

from incidents.alerts.incoming import fingerprint_of
from incidents.lessons import teaching
from incidents.lessons.models import Lesson, LessonKind
from incidents.models import Finding
from incidents.triage import actions
from tests.browser.checks import faults
from tests.browser.steps import follow
from tests.support.triage import HEAP_LOG, fire, heap_ticket, import_ticket


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def test_reject_a_match_link_another_and_see_that_on_the_next_like_alert(page, log_in, editor):
    heap_ticket()
    import_ticket()
    fire(log=HEAP_LOG, minutes_ago=90)
    log_in(editor)
    page.goto("/alerts")
    follow(page.get_by_role("link", name="CartDown"))
    answer = page.locator("#answer")
    expect(answer).to_contain_text("OPS-1")

    press(page, "Not this")
    expect(answer).to_contain_text("No ticket explains this")
    press(page, "Undo")
    expect(answer).to_contain_text("OPS-1")
    press(page, "Not this")
    expect(answer).to_contain_text("No ticket explains this")
    page.get_by_label("Find an incident to link").fill("supplier import")
    press(page, "Link OPS-2")
    expect(answer).to_contain_text("Confirmed")
    expect(page.get_by_text("The next like alert will be Known as OPS-2.")).to_be_visible()
    expect(page.get_by_label("Output to match")).to_be_visible()
    assert faults(page) == []

    page.goto(fire(log=HEAP_LOG, pod="cart-7b8c9d6f5g-x2x4z").get_absolute_url())
    expect(answer).to_contain_text("Known")
    expect(answer).to_contain_text("supplier feed with doubled rows")
    expect(page.get_by_role("complementary")).to_contain_text("editor-1 rejected OPS-1")


def test_a_part_of_the_page_listens_from_the_moment_it_is_shown(page, log_in, editor):
    heap_ticket()
    import_ticket()
    log_in(editor)
    page.clock.install(time=0)
    page.goto(fire(log=HEAP_LOG).get_absolute_url())
    page.clock.pause_at(3600)

    press(page, "Not this")
    expect(page.locator("#answer")).to_contain_text("No ticket explains this")
    page.get_by_label("Find an incident to link").fill("supplier import")
    page.clock.resume()

    expect(page.get_by_role("button", name="Link OPS-2")).to_be_visible()


def test_first_run_leads_to_a_first_match(page, log_in, admin, eager_tasks, tmp_path):
    export = tmp_path / "tickets.jsonl"
    comments = [
        {"body": "The root cause is an unbounded price cache."},
        {"body": "Fixed by capping the cache."},
    ]
    ticket = {
        "key": "OPS-1",
        "title": "Cart dies",
        "description": HEAP_LOG,
        "status": "fixed",
        "comments": comments,
    }
    export.write_text(json.dumps(ticket))
    log_in(admin)
    page.goto("/welcome")
    follow(page.get_by_role("link", name="Upload files"))
    page.locator("input[type=file]").set_input_files(export)
    follow(page.locator("main button.primary"))

    page.goto("/welcome")
    expect(page.get_by_text("1 imported")).to_be_visible()
    press(page, "Create a token")
    expect(page.get_by_text("/api/v1/webhooks/alertmanager")).to_be_visible()
    assert faults(page) == []
    press(page, "Send a test alert")
    expect(page.locator("#answer")).to_contain_text("an unbounded price cache")


def test_selecting_a_passage_marks_it(page, log_in, editor):
    incident = import_ticket("It began when the `second feed` went live.")
    log_in(editor)
    page.goto(incident.get_absolute_url())
    page.locator("[data-entry]").last.get_by_text("It began").click(click_count=3, position={"x": 5, "y": 5})
    page.locator("#marking").get_by_role("button", name="Cause").click()

    expect(page.get_by_text("Taught by editor-1")).to_be_visible()
    assert Lesson.objects.get().text == "It began when the `second feed` went live."


def test_a_right_answer_shows_no_words_that_read_as_a_verdict_on_it(page, log_in, editor):
    log_in(editor)
    page.goto(import_ticket().get_absolute_url())
    retire = page.get_by_role("button", name="Mark as obsolete")
    expect(page.get_by_text("Fixed by dropping doubled rows.").first).to_be_visible()
    assert not re.search("not the cause|not work|obsolete", page.locator("main").inner_text(), re.IGNORECASE)

    page.get_by_label("Correct this fix").click()
    retire.click()
    expect(page.get_by_text("marked obsolete by editor-1")).to_be_visible()


def test_a_key_passage_is_one_click_from_being_the_cause(page, log_in, editor):
    incident, alert = import_ticket("The second feed went live on Monday."), fire()
    entry = incident.entries.last()
    Finding.objects.all().delete()
    passage = {"entry": entry, "end": len(entry.text), "text": entry.text, "confidence": 0.5}
    incident.problems.get().findings.create(kind="fix", state="passage", **passage)
    actions.judge(LessonKind.LINK, alert, incident, "user-1")
    log_in(editor)
    page.goto(alert.get_absolute_url())
    press(page, "Cause")

    expect(page.locator("#answer dt:text-is('Cause') + dd")).to_contain_text("went live on Monday")
    expect(page.locator("#answer .passage", has_text="went live on Monday")).to_have_count(0)


def test_a_double_click_saves_one_incident_and_one_rule(page, log_in, editor):
    alert = fire()
    log_in(editor)
    page.goto(f"/alerts/{alert.pk}/write-up")
    page.get_by_role("button", name="Save the incident").dblclick()
    follow(page.get_by_role("link", name="Pin a rule"))
    page.get_by_role("button", name="Pin the rule").dblclick()

    expect(page.locator("#answer")).to_contain_text("A pinned rule leads here")
    assert sorted(Lesson.objects.values_list("kind", flat=True)) == ["author", "link", "pin"]


def test_undoing_a_written_incident_leaves_no_trace_of_it_on_the_alert(page, log_in, editor):
    log_in(editor)
    page.goto(f"/alerts/{fire(log=HEAP_LOG).pk}/write-up")
    follow(page.get_by_role("button", name="Save the incident"))
    expect(page.locator("#answer")).to_contain_text("Known")
    press(page, "Undo")

    expect(page.locator("#answer")).to_contain_text("No ticket explains this")
    expect(page.get_by_role("complementary")).not_to_contain_text("linked")
    page.goto("/alerts")
    expect(page.locator(".alert-row .verdict")).to_have_text("New")


def test_ignoring_from_gaps_shows_first_what_it_would_hide(page, log_in, editor):
    teaching.pin("namespace=mail", "", import_ticket(), "user-1")
    fire(namespace="mail")
    fire(pod="cart-0")
    fire(pod="cart-1", firing=False)
    log_in(editor)
    page.goto("/gaps?days=7")
    page.get_by_role("link", name="List the 2 alerts").click()
    expect(page.locator(".alert-row")).to_have_count(2)
    page.go_back()
    follow(page.get_by_role("link", name="Ignore CartDown"))
    expect(page.locator("#preview")).to_contain_text("1 of them is Known, and would be hidden too")

    page.get_by_label("Labels").fill("alertname=CartDown, namespace=shop")
    press(page, "Ignore them")
    expect(page.get_by_text("Every alert of these days is explained")).to_be_visible()
    assert page.url.endswith("/gaps?days=7")


def test_a_rule_is_previewed_as_it_is_typed(page, log_in, editor):
    fire("Flapping")
    log_in(editor)
    page.goto("/rules/ignore")
    page.get_by_label("Labels").fill("alertname=Flapping")
    expect(page.locator("#preview")).to_contain_text("matched 1 past alert")
    assert not Lesson.objects.exists()


def test_the_inbox_shows_a_new_alert_without_a_reload(page, log_in, viewer):
    log_in(viewer)
    page.clock.install()
    page.goto("/alerts")
    expect(page.get_by_text("No alert has arrived yet")).to_be_visible()

    fire()
    page.clock.run_for(10_000)

    expect(page.get_by_role("link", name="CartDown")).to_be_visible()


def test_an_early_click_opens_the_full_page_once_the_alert_arrives(page, log_in, viewer):
    labels = {"alertname": "CartDown", "namespace": "shop", "pod": "cart-0"}
    log_in(viewer)
    page.goto(f"/a/{fingerprint_of(labels)}?l.alertname=CartDown")
    expect(page.get_by_text("rests on its labels alone")).to_be_visible()
    page.wait_for_url(f"**{fire(pod='cart-0').get_absolute_url()}")


@pytest.mark.browser_context_args(java_script_enabled=False)
def test_teaching_works_without_javascript(page, log_in, editor):
    import_ticket()
    log_in(editor)
    page.goto(fire().get_absolute_url())
    page.get_by_label("Find an incident to link").fill("OPS-2")
    page.keyboard.press("Enter")
    press(page, "Link OPS-2")
    expect(page.locator("#answer")).to_contain_text("Last time this was OPS-2")
    press(page, "Undo")
    expect(page.locator("#answer")).to_contain_text("No ticket explains this")
