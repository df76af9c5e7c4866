from dataclasses import replace

import pytest
from django.utils import timezone

from incidents.documents import Change, ChangeKind, DocumentEntry, EntryKind, Status
from incidents.models import Finding, Incident, Source
from incidents.storage import withdraw
from incidents.templatetags.ui import place_of
from tests.support.pages import CAUSE, FIX, HOSTILE, Markup, fire, hung_task, query_count
from tests.support.tickets import add, ticket


def test_cause_and_fix_come_first_and_are_marked_in_the_thread(viewer):
    incident = add(hung_task(fix_versions=("6.1.90",)))

    page = viewer.get(incident.get_absolute_url())

    assert (
        page.text.index(CAUSE)
        < page.text.index("<h2>Thread")
        < page.text.index(f'title="cause">{CAUSE}</mark>')
    )
    assert 'data-copy="systemctl disable snapshot.timer"' in page.text
    assert "Fixed in6.1.90" in Markup(page).text
    assert f"/signatures/{incident.problems.get().occurrences.first().fingerprint}" in Markup(page).links


def test_a_fix_that_was_ruled_out_is_not_offered_as_the_fix(viewer):
    incident = add(hung_task())
    Finding.objects.exclude(kind="cause").update(state="ruled_out")

    text = Markup(viewer.get(incident.get_absolute_url())).text

    assert text.index("No fix is recorded.") < text.index("Ruled out") < text.index("systemctl disable")


def test_key_passages_claim_no_cause_and_a_retired_fix_is_named(viewer):
    incident = add(hung_task())
    Finding.objects.filter(kind="cause").update(state="passage")
    Finding.objects.exclude(kind="cause").update(kind="fix", state="obsolete", taught_by="user-3")

    text = Markup(viewer.get(incident.get_absolute_url())).text

    assert text.index("None is stated outright") < text.index("Key passages") < text.index(CAUSE)
    assert "The fix was marked obsolete by user-3." in text


def test_a_quote_within_a_long_entry_has_a_place_to_link_to(viewer):
    incident = add(ticket("OPS-1", "Down", "It is down.", f"We looked.\n\nWe looked again.\n\n{CAUSE}"))
    place = place_of(Finding.objects.get(text=CAUSE))

    thread = viewer.get(incident.get_absolute_url()).text.partition("<h2>Thread")[2]

    assert thread.index("We looked again.") < thread.index(f'id="{place}"') < thread.index(CAUSE)


def test_colour_codes_in_a_ticket_are_not_shown(viewer):
    incident = add(
        ticket("OPS-1", "Down", "```\n\x1b[31mERROR\x1b[0m it broke\n```", "Saw ^[[1mthis^[[0m too.")
    )

    text = Markup(viewer.get(incident.get_absolute_url())).text

    assert "ERROR it broke" in text
    assert "Saw this too." in text


def test_only_an_admin_removes_an_imported_incident_and_no_other(admin, editor):
    incident = add(hung_task(), ticket("OPS-2"))
    url = f"{incident.get_absolute_url()}/remove"

    assert url not in Markup(editor.get(incident.get_absolute_url())).links
    assert editor.post(url).status_code == 403
    assert url in Markup(admin.get(incident.get_absolute_url())).links
    assert "Remove OPS-1" in admin.get(url).text
    assert "Removed OPS-1" in admin.post(url, follow=True).text
    assert Incident.objects.get().key == "OPS-2"


def test_a_synced_incident_cannot_be_removed(admin):
    incident = add(hung_task())
    Source.objects.update(last_synced=timezone.now())
    url = f"{incident.get_absolute_url()}/remove"

    assert url not in Markup(admin.get(incident.get_absolute_url())).links
    assert admin.post(url).status_code == 403


def test_bot_comments_are_folded_together(viewer):
    bots = [
        DocumentEntry(native_id=f"b{n}", kind=EntryKind.COMMENT, text="Build started.", is_bot=True)
        for n in range(3)
    ]
    incident = add(ticket("OPS-1", "Down", "It is down.", *bots))

    assert "<summary>3 bot comments</summary>" in viewer.get(incident.get_absolute_url()).text


def test_a_duplicate_and_its_original_link_to_each_other(viewer):
    original = add(hung_task())
    duplicate = add(ticket("OPS-2", status=Status.DUPLICATE, duplicate_of="OPS-1"))

    assert duplicate.get_absolute_url() in Markup(viewer.get(original.get_absolute_url())).links
    assert original.get_absolute_url() in Markup(viewer.get(duplicate.get_absolute_url())).links


def test_similar_incidents_leave_out_the_incident_and_its_duplicates(viewer):
    incident = add(
        hung_task(), hung_task("OPS-2", status=Status.DUPLICATE, duplicate_of="OPS-1"), hung_task("OPS-3")
    )

    page = viewer.get(f"{incident.get_absolute_url()}/similar")

    assert [candidate.incident.key for candidate in page.context["candidates"]] == ["OPS-3"]


def test_a_common_word_makes_no_incident_similar(viewer):
    others = (hung_task(f"DB-{number}") for number in range(10))
    incident = add(ticket("OPS-2", "Ledger is late", "The notary signs no ledger at night."), *others)

    text = Markup(viewer.get(f"{incident.get_absolute_url()}/similar")).text

    assert "No other incident is much like this one. The closest DB-" in text
    assert CAUSE not in text


def test_the_alerts_that_matched_it_are_charted(viewer):
    incident = add(hung_task())
    fire(3)

    assert 'aria-label="Alerts a day: 3 from' in viewer.get(incident.get_absolute_url()).text


def test_an_example_is_marked_as_one(viewer):
    incident = add(hung_task())
    Source.objects.update(is_example=True)

    assert ">Example<" in viewer.get(incident.get_absolute_url()).text


def test_a_withdrawn_incident_is_not_found(viewer):
    incident = add(hung_task())
    withdraw([incident])

    assert viewer.get(incident.get_absolute_url()).status_code == 404


@pytest.mark.parametrize("kind", list(EntryKind))
def test_markup_in_every_field_stays_text(editor, kind):
    text = f"The root cause is {HOSTILE}.\n\n```\nERROR failed to open {HOSTILE}\n```\n\n> {HOSTILE}"
    entry = DocumentEntry(
        native_id=HOSTILE, kind=kind, text=text, title=HOSTILE, author=HOSTILE, url="javascript:x"
    )
    change = Change(kind=ChangeKind.PATCH, name=HOSTILE, title=HOSTILE, url=f"https://example.org/{HOSTILE}")
    fields = dict.fromkeys(["project", "resolution", "reporter", "assignee", "duplicate_of"], HOSTILE)
    lists = {"tags": (HOSTILE,), "fix_versions": (HOSTILE,), "changes": (change,)}
    incident = add(ticket(f"K{HOSTILE}", HOSTILE, HOSTILE, entry, url="javascript:x", **fields, **lists))

    page = Markup(editor.get(incident.get_absolute_url()))

    assert page.is_inert
    assert page.text.count(HOSTILE) >= 15


def test_a_longer_thread_with_more_alerts_takes_no_more_queries(editor):
    url = add(hung_task()).get_absolute_url()
    fire(1)
    few = query_count(editor, url)
    longer = ticket("OPS-1", "", "", *[CAUSE, FIX, "Any news?"] * 5).entries[1:]
    add(replace(hung_task(), entries=hung_task().entries[:1] + longer))
    add(*(ticket(f"OPS-{number}", status=Status.DUPLICATE, duplicate_of="OPS-1") for number in range(2, 6)))
    fire(8)

    assert query_count(editor, url) == few
