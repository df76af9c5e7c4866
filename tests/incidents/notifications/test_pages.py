import pytest
from django.core.exceptions import ValidationError

from incidents.models import Source
from incidents.notifications.dispatch import dispatch
from incidents.notifications.kinds import KINDS
from incidents.notifications.models import Destination
from seenbefore.base.vault import unseal
from tests.support.alerts import fire, incoming

FORM = {"name": "oncall", "lowest_verdict": "possible", "message_limit": 10, "enabled": "on"}


def test_an_admin_adds_a_destination_and_sends_a_test(admin, chat):
    page = admin.post("/destinations/add/slack", FORM | {"url": f"{chat.url}/averysecretkey"}, follow=True)
    saved = Destination.objects.get()
    result = admin.post(f"/destinations/{saved.pk}/test", follow=True)

    assert "The test message was sent." in result.text
    assert chat.texts()[0].startswith("Seenbefore test message")
    assert "averysecretkey" not in saved.url + page.text + admin.get(f"/destinations/{saved.pk}/edit").text
    assert "Working" in admin.get("/destinations").text


def test_a_failed_test_shows_its_cause_and_is_not_retried(admin, destination, chat):
    chat.replies = [(503, "<b>down</b>", {})]
    saved = destination()

    assert (
        "503 Service Unavailable: &lt;b&gt;down"
        in admin.post(f"/destinations/{saved.pk}/test", follow=True).text
    )
    assert saved.deliveries.get().state == "failed"


def test_deliveries_are_listed_with_their_error_and_their_alert(admin, destination, chat):
    chat.replies = [(500, "busy", {})]
    saved = destination()
    alert = fire(incoming())
    dispatch()

    page = admin.get(saved.get_absolute_url()).text
    assert all(words in page for words in ("Retrying", "Error: busy", f'href="{alert.get_absolute_url()}"'))


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_has_a_form_that_demands_its_settings(admin, kind):
    assert admin.get(f"/destinations/add/{kind}").status_code == 200
    assert "This field is required" in admin.post(f"/destinations/add/{kind}", FORM).text


def test_a_saved_secret_stays_but_does_not_follow_a_new_address(admin, destination, chat):
    saved = destination(kind="webhook", secret="signing-key")
    edit = f"/destinations/{saved.pk}/edit"

    assert "Enter it again" in admin.post(edit, FORM | {"url": f"{chat.url}/other"}).text
    admin.post(edit, FORM | {"name": "renamed"})
    saved.refresh_from_db()
    assert (saved.name, unseal(saved.secret), unseal(saved.url)) == (
        "renamed",
        "signing-key",
        f"{chat.url}/hook",
    )


def test_only_an_admin_manages_destinations(admin, editor, destination):
    delete = f"/destinations/{destination().pk}/delete"

    assert editor.get("/destinations").status_code == editor.post(delete).status_code == 403
    admin.post(delete)
    assert not Destination.objects.exists()


def test_configuring_again_replaces_the_destination_of_that_name(destination):
    destination(matchers="team=db", enabled=False)
    destination()

    assert list(Destination.objects.values_list("matchers", "enabled")) == [("", True)]


@pytest.mark.parametrize(
    ("values", "field"),
    [
        ({"kind": "pigeon"}, "kind"),
        ({"colour": "red"}, "colour"),
        ({"matchers": "team"}, "matchers"),
        ({"url": "chat.example.org"}, "url"),
        ({"url": "env:SEENBEFORE_SECRET_KEY"}, "url"),
        ({"kind": "apprise", "url": "pigeon://loft"}, "url"),
        ({"kind": "email", "url": None, "recipient": "oncall"}, "recipient"),
    ],
)
def test_a_wrong_value_is_named(destination, values, field):
    with pytest.raises(ValidationError) as refusal:
        destination(**values)

    assert list(refusal.value.message_dict) == [field]


def test_mail_without_a_server_is_not_said_to_work(admin, destination, settings):
    settings.SMTP_URL = ""
    url = destination(kind="email", url=None, recipient="oncall@example.org").get_absolute_url()

    assert "only written to the data folder" in admin.post(f"{url}/test", follow=True).text
    assert "No mail server" in admin.get("/destinations").text


def test_an_undelivered_answer_shows_until_it_is_sent(admin, destination, chat):
    saved = destination()
    chat.replies = [(404, "no_service", {})]
    fire(incoming())
    dispatch()
    assert "1 not delivered" in admin.get("/destinations").text
    assert "Try again for firing alerts" in admin.get(saved.get_absolute_url()).text

    assert (
        "1 failed message will be tried again"
        in admin.post(f"/destinations/{saved.pk}/test", follow=True).text
    )
    dispatch()

    assert chat.texts()[-1].startswith("Known")
    assert "Working" in admin.get("/destinations").text
    assert "Try again" not in admin.get(saved.get_absolute_url()).text


def test_the_pages_name_a_source_that_may_not_be_quoted(admin, destination):
    saved = destination()
    Source.objects.create(origin="https://other.example.org", name="Added later")

    assert "no cause or fix from Added later" in admin.get(saved.get_absolute_url()).text
    assert "May not quote Added later" in admin.get("/destinations").text
