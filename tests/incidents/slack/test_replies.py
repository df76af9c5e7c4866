import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from incidents.alerts.models import Alert
from incidents.lessons.models import Lesson
from incidents.models import Finding, Incident
from incidents.notifications.dispatch import dispatch
from incidents.notifications.forms import configure_destination
from incidents.notifications.models import Destination
from incidents.slack import replies
from incidents.slack.app import web_client
from incidents.slack.users import SlackUsers
from incidents.storage import withdraw
from seenbefore.accounts.models import User
from tests.support.alerts import CPUSET_CAUSE, CPUSET_ERROR, fire, incoming
from tests.support.slack import BOT_TOKEN

TICKET_WORDS = r"OPS-7|cpuset\.mems|clone_children|cannot join"

pytestmark = pytest.mark.usefixtures("oncall")


@pytest.fixture
def users(slack):
    return SlackUsers(web_client(BOT_TOKEN))


@pytest.fixture
def posted(slack, oncall):
    """Our own message about a known alert."""
    fire(incoming())
    dispatch()
    return slack.posts.get_nowait()


def test_the_command_answers_only_whoever_asked(slack, users, member):
    reply = replies.to_command(slack.command(member, f"```{CPUSET_ERROR}```"), users)

    assert reply["response_type"] == "ephemeral"
    assert reply["text"].startswith("Known: this text matches OPS-7")
    assert CPUSET_CAUSE in reply["text"]


@pytest.mark.parametrize("text", ["", " help "])
def test_the_bare_command_says_how_to_use_it(slack, users, member, text):
    assert "after /seenbefore" in replies.to_command(slack.command(member, text), users)["text"]


def test_an_unknown_error_gets_no_advice_and_no_secret_back(slack, users, member):
    reply = replies.to_command(slack.command(member, "login failed with password=hunter2hunter2"), users)

    assert reply["text"].startswith("New: this text")
    assert not re.search(f"hunter2|{TICKET_WORDS}", json.dumps(reply))


@pytest.mark.parametrize(
    ("recipient", "channel", "is_quoted"),
    [
        ("#oncall", ("C1", "oncall"), True),
        ("G7", ("G7", "privategroup"), True),
        ("#oncall", ("C2", "random"), False),
        ("#oncall", ("D1", "directmessage"), False),
    ],
)
def test_a_channel_may_be_shown_what_its_destination_may(slack, users, member, recipient, channel, is_quoted):
    Destination.objects.update(recipient=recipient)
    reply = replies.to_command(slack.command(member, CPUSET_ERROR, channel), users)

    assert reply["text"].startswith("Known")
    assert bool(re.search(TICKET_WORDS, json.dumps(reply))) == is_quoted


@pytest.mark.parametrize("reason", ["unticked", "off", "restricted"])
def test_what_its_destination_may_not_quote_gets_a_link_only(slack, users, member, oncall, reason):
    if reason == "unticked":
        oncall.sources.clear()
    Destination.objects.update(enabled=reason != "off")
    Incident.objects.update(restricted=reason == "restricted")

    reply = replies.to_command(slack.command(member, CPUSET_ERROR), users)

    assert "may not be quoted here" in reply["text"]
    assert not re.search(TICKET_WORDS, json.dumps(reply))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"profile": {"email": "other@example.org"}}, "No Seenbefore account has your address"),
        ({"is_email_confirmed": False}, "has not confirmed"),
        ({"profile": {}}, "users:read.email"),
        ({"team_id": "T9"}, "Only members of the workspace"),
        ({"team_id": "T9", "enterprise_user": {"enterprise_id": "E9"}}, "Only members of the workspace"),
    ],
)
def test_whoever_has_no_verified_account_gets_a_link(slack, users, editor, posted, fields, cause):
    stranger = slack.add_user(editor.user.email, **fields)

    for reply in (
        replies.to_command(slack.command(stranger, CPUSET_ERROR), users),
        replies.to_shortcut(slack.shortcut(stranger, {"text": CPUSET_ERROR}), users),
        replies.to_click(slack.click(stranger, posted, "This is it"), users),
    ):
        assert cause in reply["text"]
        assert (reply["response_type"], reply["replace_original"]) == ("ephemeral", False)
        assert "<http://127.0.0.1:8000/" in json.dumps(reply)
        assert not re.search(f"Known|{TICKET_WORDS}", json.dumps(reply))
    assert not Lesson.objects.filter(kind="confirm").exists()


def test_a_member_of_another_workspace_of_the_organisation_counts(slack, users, editor):
    colleague = slack.add_user(editor.user.email, team_id="T2", enterprise_user={"enterprise_id": "E1"})

    assert users.account(colleague) == editor.user


def test_a_deactivated_account_and_a_shared_address_are_nobody(slack, users, member, editor, admin):
    User.objects.update(email=editor.user.email)
    assert "Several" in replies.to_command(slack.command(member, CPUSET_ERROR), users)["text"]

    User.objects.update(is_active=False)
    assert "No Seenbefore account" in replies.to_command(slack.command(member, CPUSET_ERROR), users)["text"]


@pytest.mark.parametrize(
    "message",
    [
        {"text": f"Anyone seen this, <@U9>?\n```{CPUSET_ERROR}```"},
        {"text": "", "attachments": [{"title": "[FIRING:1] JobLaunchFailed", "text": CPUSET_ERROR}]},
        {"text": "", "attachments": [{"fields": [{"title": "Error", "value": CPUSET_ERROR}]}]},
        {"text": "Alert", "blocks": [{"type": "section", "text": {"type": "mrkdwn", "text": CPUSET_ERROR}}]},
        {"text": "", "files": [{"title": "slurmd.log", "preview": CPUSET_ERROR}]},
    ],
)
def test_the_shortcut_finds_the_text_wherever_the_message_has_it(slack, users, member, message):
    assert "OPS-7" in replies.to_shortcut(slack.shortcut(member, message), users)["text"].splitlines()[0]


def test_the_shortcut_on_a_picture_says_that_there_is_no_text(slack, users, member):
    assert "no text" in replies.to_shortcut(slack.shortcut(member, {"text": ""}), users)["text"]


@pytest.mark.parametrize("path", ["/a/{0.fingerprint}?t=1773025920&amp;l.team=db", "/alerts/{0.pk}"])
def test_the_shortcut_on_a_linked_alert_gives_its_answer_and_buttons_to_editors(
    slack, users, member, viewer, path
):
    url = f"http://127.0.0.1:8000{path.format(fire(incoming()))}"
    message = {"text": "", "attachments": [{"title": "[FIRING:1]", "text": f"<{url}|Seen before?>"}]}

    for user_id, last_block in ((member, "actions"), (slack.add_user(viewer.user.email), "section")):
        reply = replies.to_shortcut(slack.shortcut(user_id, message), users)
        assert reply["text"].startswith("Known: JobLaunchFailed on node-1 matches OPS-7")
        assert reply["blocks"][-1]["type"] == last_block


@given(st.text(st.characters(exclude_characters="`")))
def test_text_comes_back_as_it_was_typed(text):
    sent = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")

    assert (
        replies._as_typed(f"<http://db.example.org|db.example.org> {sent}")
        == f"db.example.org {text}".strip()
    )


@pytest.mark.parametrize(
    ("label", "kind", "outcome", "verdict"),
    [("This is it", "confirm", "confirmed", "known"), ("Not this", "reject", "rejected", "new")],
)
def test_a_click_teaches_once_and_the_channel_sees_it(
    slack, users, member, posted, label, kind, outcome, verdict
):
    for _ in range(2):
        reply = replies.to_click(slack.click(member, posted, label), users)

    lesson = Lesson.objects.get(kind=kind)
    assert (lesson.author, lesson.incident.key, Alert.objects.get().verdict) == ("editor-1", "OPS-7", verdict)
    assert reply["replace_original"]
    assert reply["blocks"][1]["elements"][0]["text"] == f"editor-1 {outcome} this match."
    assert reply["blocks"][2:] == posted["blocks"][1:-1]


def test_a_viewer_teaches_nothing(slack, users, viewer, posted):
    reply = replies.to_click(slack.click(slack.add_user(viewer.user.email), posted, "Not this"), users)

    assert ("editor role" in reply["text"], reply["replace_original"]) == (True, False)
    assert not Lesson.objects.filter(kind="reject").exists()


def test_another_installations_button_and_an_outlived_one_teach_nothing(
    slack, users, member, posted, incident, settings
):
    click = slack.click(member, posted, "This is it")
    withdraw([incident])
    assert "no longer in Seenbefore" in replies.to_click(click, users)["text"]

    settings.SECRET_KEY = "another"
    assert "not from this installation" in replies.to_click(click, users)["text"]


@pytest.mark.parametrize("reason", ["no app token", "another bot", "unquoted"])
def test_a_message_has_no_buttons_that_would_go_unheard_or_that_ask_blindly(slack, oncall, settings, reason):
    if reason == "no app token":
        settings.SLACK_APP_TOKEN = ""
    elif reason == "another bot":
        settings.SLACK_BOT_TOKEN = "the-apps-own"
        own = {"secret": BOT_TOKEN, "url": f"{slack.url}/api", "sources": [Incident.objects.get().source_id]}
        configure_destination({"name": "oncall", "kind": "slack-bot", "recipient": "#oncall", **own})
    else:
        oncall.sources.clear()
    fire(incoming())
    dispatch()

    assert "actions" not in [block["type"] for block in slack.posts.get_nowait()["blocks"]]


def test_the_apps_token_goes_to_no_address_that_a_destination_names(slack):
    configure_destination(
        {"name": "oncall", "kind": "slack-bot", "recipient": "#oncall", "url": f"{slack.url}/other"}
    )
    fire(incoming())
    dispatch()

    assert slack.calls == ["chat.postMessage"]


def test_a_reply_keeps_within_slacks_limits_and_pings_nobody(slack, users, member, posted):
    Finding.objects.update(text="<!channel> " + "&" * 900)
    text = f"{CPUSET_ERROR} &lt;!here&gt;\n" + "é &amp; " * 2000

    for reply in (posted, replies.to_command(slack.command(member, text), users)):
        parts = [part for block in reply["blocks"] for part in block.get("elements", [block])]
        texts = [part["text"] if isinstance(part["text"], str) else part["text"]["text"] for part in parts]
        assert len(reply["blocks"]) <= 50
        assert max(map(len, texts)) <= 3000
        assert all(len(part.get("value", "")) <= 2000 for part in parts)
        assert "<!" not in json.dumps(reply)
