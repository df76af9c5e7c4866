import hashlib
import hmac
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from incidents.alerts.payload import read_payload
from incidents.models import Finding, Incident
from incidents.notifications.dispatch import dispatch
from incidents.notifications.message import Message, Part, defused
from tests.support.alerts import fire, incoming

PINGS = "<!channel> <@U123> @here _@all_ x@everyone [click](https://example.org)"


def sent(chat, alert=None):
    stored = fire(alert or incoming())
    dispatch()
    [post] = chat.posts
    return stored, post


def test_a_message_gives_verdict_cause_fix_ticket_reason_and_link(destination, chat):
    destination()
    alert, post = sent(chat)

    for words in (
        "Known: JobLaunchFailed on node-1 matches OPS-7",
        "Cause: “The root cause is that cpuset.mems",
        "Permanent fix: “Fixed by",
        "Ticket: OPS-7 Jobs cannot join their cpuset https://tracker.example.org/browse/OPS-7",
        "Why: Both show",
        f"Confirm or reject: http://127.0.0.1:8000{alert.get_absolute_url()}",
    ):
        assert words in post.json["text"]


def test_it_says_so_when_no_fix_is_recorded(destination, chat):
    destination()
    Finding.objects.exclude(kind="cause").delete()

    assert "The ticket records no fix." in sent(chat)[1].json["text"]


@pytest.mark.parametrize("kind", [{}, {"kind": "webhook", "secret": "signing-key"}])
@pytest.mark.parametrize("reason", ["source", "restricted", "has_private_entries"])
def test_what_may_not_be_quoted_gets_a_link_only(destination, chat, kind, reason):
    if reason == "source":
        destination(sources=[], **kind)
    else:
        destination(**kind)
        Incident.objects.update(**{reason: True})
    alert, post = sent(chat)

    assert alert.get_absolute_url() in post.body.decode()
    assert not re.search(r"OPS-7|cpuset\.mems|clone_children|cannot join|tracker\.", post.body.decode())


@pytest.mark.parametrize("kind", ["slack", "apprise", "apprise-line"])
def test_text_from_alerts_and_tickets_pings_nobody(destination, chat, kind):
    destination(
        kind=kind, **{} if kind == "slack" else {"url": chat.url.replace("http", "mmost") + "/hook-key"}
    )
    Finding.objects.update(text=PINGS)
    _, post = sent(chat, incoming(PINGS, namespace=PINGS))

    body = json.dumps(post.json, ensure_ascii=False)
    assert "channel" in body
    assert not re.search(r"<!|<@|@here|@all|@everyone|\]\(", body)


def test_a_command_can_still_be_copied():
    command = "ssh root@db-1 'systemctl restart getty@tty1 < /dev/null'"

    assert defused(command) == command


def test_slack_blocks_stay_within_their_limits(destination, chat):
    destination()
    Finding.objects.update(text="&" * 900)
    blocks = sent(chat, incoming("<" * 200))[1].json["blocks"]

    assert len(blocks[0]["text"]["text"]) <= 150
    assert max(len(block["text"]["text"]) for block in blocks if "text" in block) <= 3000


def test_the_webhook_is_signed_and_is_alertmanagers_payload_with_the_answer(destination, chat):
    destination(kind="webhook", secret="signing-key")
    alert, post = sent(chat)

    signed = post.headers["X-Seenbefore-Timestamp"].encode() + b":" + post.body
    assert (
        post.headers["X-Seenbefore-Signature"] == hmac.new(b"signing-key", signed, hashlib.sha256).hexdigest()
    )
    [carried] = read_payload(post.json).alerts
    assert (carried.labels, carried.starts_at, carried.fingerprint) == (
        alert.labels,
        alert.starts_at,
        alert.fingerprint,
    )
    assert carried.annotations["seenbefore_cause"].startswith("The root cause")
    assert "clone_children" in carried.annotations["seenbefore_fix"]
    assert carried.annotations["seenbefore_url"].endswith(alert.get_absolute_url())
    assert carried.annotations["description"] == alert.annotations["description"]


def test_mail_has_text_and_html_and_shows_markup_as_text(destination, mailoutbox):
    destination(kind="email", url=None, recipient="a@example.org, b@example.org")
    fire(incoming("<b>Down</b>\r\nBcc: c@example.org"))
    dispatch()

    [mail] = mailoutbox
    html = mail.alternatives[0].content
    assert mail.recipients() == ["a@example.org", "b@example.org"]
    assert "cpuset.mems" in mail.body
    assert "cpuset.mems" in html
    assert "<b>Down" not in html


@given(st.text(), st.text(), st.text())
def test_the_one_line_form_is_one_short_line_with_its_link(headline, cause, fix):
    parts = (Part("cause", "Cause", cause * 30), Part("fix", "Fix", fix * 30))
    line = Message(headline * 10, "https://seenbefore.example.org/alerts/1", "Open", parts=parts).as_line(380)

    assert len(line.encode()) <= 380
    assert len(line.splitlines()) == 1
    assert line.endswith(" https://seenbefore.example.org/alerts/1")
