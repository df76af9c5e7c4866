from datetime import UTC, datetime

import pytest
from django.test import Client

from incidents.digests.models import Subscription
from incidents.digests.tasks import send_digests
from incidents.digests.unsubscribe import unsubscribe_url
from incidents.models import Source
from incidents.models.tickets import UNPLACED
from incidents.storage import remove_source
from seenbefore.accounts.models import User
from tests.support.alerts import CPUSET_FIX
from tests.support.smtp import body

FORM = {"name": "Mine", "weekday": 0, "hour": 9, "time_zone": "Europe/Berlin", "enabled": "on"}


@pytest.fixture
def own(incident, viewer):
    viewer.post("/digests/subscribe", FORM | {"quoted_sources": incident.source_id})
    return viewer.user.subscriptions.get()


@pytest.fixture
def stranger():
    return Client(enforce_csrf_checks=True)


def test_anyone_subscribes_at_their_own_address_only(sunday, viewer):
    reply = viewer.post("/digests/subscribe", FORM | {"addresses": "other@example.org"}, follow=True)

    subscription = Subscription.objects.get()
    assert subscription.recipients() == ["viewer-1@example.org"]
    assert subscription.next_due == datetime(2026, 3, 9, 8, tzinfo=UTC)
    assert "Mondays at 09:00 Europe/Berlin" in reply.text
    assert 'href="/digests"' in viewer.get("/").text


def test_only_sources_without_restricted_tickets_are_ticked_at_first(incident, viewer):
    Source.objects.create(origin="https://other.example.org", name="Secret", include_restricted=True)

    form = viewer.get("/digests/subscribe").context["form"]

    assert form["quoted_sources"].value() == [incident.source_id]


def test_a_digest_is_its_owners_and_the_admins_business(own, team, viewer, editor, admin):
    url = own.get_absolute_url()

    for path in (url, f"{url}/edit", f"{url}/preview"):
        assert [client.get(path).status_code for client in (viewer, editor, admin)] == [200, 403, 200]
    assert editor.post(f"{url}/delete").status_code == 403
    assert "Mine" not in editor.get("/digests").text
    assert "Team" not in viewer.get("/digests").text
    viewer.post(f"{url}/delete")
    assert Subscription.objects.get() == team


def test_an_admin_adds_a_team_list(admin):
    admin.post("/digests/add-list", FORM | {"addresses": "A@example.org,\r\nb@example.org, a@example.org"})

    assert Subscription.objects.get(owner=None).recipients() == ["a@example.org", "b@example.org"]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"name": "Team"}, "Another digest has this name"),
        ({"name": "Bell\a"}, "must be printable"),
        ({"addresses": "nobody"}, "is not an e-mail address"),
        ({"addresses": ",".join(f"user-{n}@example.org" for n in range(201))}, "at most 200"),
        ({"matchers": "team"}, "Cannot read"),
        ({"time_zone": "Mars"}, "Mars is no time zone"),
    ],
)
def test_a_fault_in_the_form_is_named(team, admin, values, cause):
    reply = admin.post("/digests/add-list", FORM | {"addresses": "a@example.org"} | values)

    assert (reply.status_code, Subscription.objects.count()) == (422, 1)
    assert cause in reply.text


def test_the_pages_say_when_mail_reaches_nobody(own, viewer, settings):
    for path in ("/digests", own.get_absolute_url()):
        settings.SMTP_URL = ""
        assert "written to the data folder" in viewer.get(path).text
        settings.SMTP_URL = "smtp://mail.example.org"
        assert "written to the data folder" not in viewer.get(path).text


def test_the_preview_shows_the_mail_and_runs_no_script(own, viewer, monday):
    url = f"{own.get_absolute_url()}/preview"
    assert "no mail would be sent" in viewer.get(url).text
    monday()

    for path in (url, f"{url}?format=text", "/digests/preview"):
        reply = viewer.get(path)
        assert CPUSET_FIX in reply.text
        assert "script-src 'none'" in reply["Content-Security-Policy"]


def test_a_refusal_shows_and_can_be_retried(team, admin, smtp, monday):
    smtp.faults["RCPT", "b@example.org"] = "550 <b>No</b> such user"
    monday()
    send_digests()
    assert "Not delivered" in admin.get("/digests").text
    assert "550: &lt;b&gt;No" in admin.get(team.get_absolute_url()).text
    smtp.faults.clear()

    admin.post(f"{team.get_absolute_url()}/retry")
    send_digests()

    assert smtp.recipients == team.addresses
    assert "Not delivered" not in admin.get("/digests").text


def test_a_sample_goes_to_the_admin_alone_or_says_why_not(team, admin, smtp):
    url = f"{team.get_absolute_url()}/sample"

    assert "was sent" in admin.post(url, follow=True).text
    smtp.faults["RCPT", admin.user.email] = "554 Relay denied"
    assert "554: Relay denied" in admin.post(url, follow=True).text

    assert smtp.recipients == [admin.user.email]


def test_one_click_on_the_header_takes_one_address_off_the_list(team, smtp, monday, stranger, admin):
    monday()
    send_digests()
    mail = smtp.mails[0]
    url = mail["List-Unsubscribe"].strip().removeprefix("<").removesuffix(">")
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert f"<{url}>".encode() in smtp.raw[0]
    assert url in body(mail, "plain")
    assert url in body(mail, "html")

    assert "Unsubscribe?" in stranger.get(url).text
    assert len(team.recipients()) == 3
    for _ in range(2):
        reply = stranger.post(url, {"List-Unsubscribe": "One-Click"})
        assert (reply.status_code, "You are unsubscribed" in reply.text) == (200, True)
    assert team.recipients() == ["b@example.org", "c@example.org"]

    admin.post(f"{team.get_absolute_url()}/resubscribe", {"address": "a@example.org"})
    assert len(team.recipients()) == 3


def test_unsubscribing_turns_off_ones_own_digest_even_after_a_change_of_address(own, stranger, editor):
    url = unsubscribe_url(own, own.owner.email)
    User.objects.filter(pk=own.owner_id).update(email="new@example.org")

    assert "Unsubscribe?" in stranger.get(url).text
    assert "Turn it on again" in stranger.post(url).text
    assert Subscription.objects.get().recipients() == []
    assert "Turn it on again" not in editor.get(url).text


def test_an_address_can_leave_a_list_that_is_off_for_now(team, stranger):
    Subscription.objects.update(enabled=False)

    assert "Unsubscribe?" in stranger.get(unsubscribe_url(team, "a@example.org")).text


@pytest.mark.parametrize("at_once", [False, True])
def test_a_digest_pauses_when_its_last_source_is_removed(team, admin, smtp, monday, at_once):
    sources = [Source.objects.create(origin=f"https://{name}.example.org", name=name) for name in ("a", "b")]
    team.sources.set(sources)
    if at_once:
        Source.objects.filter(name__in="ab").delete()
    else:
        remove_source(sources[0])
        assert Subscription.objects.get().enabled
        remove_source(sources[1])
    monday()
    send_digests()

    assert smtp.mails == []
    assert "its only source, was removed" in admin.get(team.get_absolute_url()).text
    assert "Paused" in admin.get("/digests").text
    assert CPUSET_FIX not in admin.get(f"{team.get_absolute_url()}/preview").text
    page = admin.post(f"{team.get_absolute_url()}/edit", FORM | {"addresses": "a@example.org"}, follow=True)
    assert "was removed" not in page.text


def test_an_emptied_import_leaves_the_forms_unless_it_narrows_the_digest(team, admin):
    emptied = Source.objects.create(origin=f"{UNPLACED}jira", name="Emptied import")
    edit = f"{team.get_absolute_url()}/edit"

    for path in (edit, team.get_absolute_url(), "/digests/subscribe", "/destinations/add/slack"):
        assert "Emptied import" not in admin.get(path).text
    team.sources.add(emptied)
    assert admin.get(edit).text.count("Emptied import") == 1


def test_a_link_that_was_altered_or_cut_does_nothing(team, stranger):
    a, b = (unsubscribe_url(team, address).split(":") for address in team.addresses[:2])

    for url in (":".join([*a[:-1], b[-1]]), ":".join(a)[:-5], "/unsubscribe/é"):
        reply = stranger.post(url)
        assert (reply.status_code, "not valid" in reply.text) == (404, True)
    assert len(team.recipients()) == 3


def test_the_link_of_a_deleted_digest_still_answers(team, stranger):
    url = unsubscribe_url(team, "a@example.org")
    team.delete()

    assert "You are unsubscribed" in stranger.post(url).text


def test_the_form_offers_every_time_zone_with_the_saved_one_chosen(own, viewer):
    page = viewer.get(f"{own.get_absolute_url()}/edit").text

    assert '<option value="Europe/Berlin" selected>' in page
    assert '<option value="Asia/Tokyo">' in page
