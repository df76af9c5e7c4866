import hashlib
import hmac
import json
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from incidents.alerts.answers import match_now
from incidents.alerts.models import Alert, Match
from incidents.alerts.payload import read_payload
from incidents.models import Finding, Incident
from incidents.notifications.dispatch import dispatch
from incidents.notifications.message import Message, Part, defused
from tests.support.alerts import CPUSET_ERROR, fire, incoming, unexplained
from tests.support.tickets import add, ticket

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
    assert ("An admin can allow" if reason == "source" else "is restricted") in post.body.decode()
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


@given(st.lists(st.text(min_size=1), max_size=6), st.sampled_from([160, 1024, 2000]))
def test_a_message_is_fitted_to_any_length_and_keeps_its_link(quotes, size):
    parts = tuple(Part("cause", "Cause", text * 100, "https://example.org", is_quote=True) for text in quotes)
    text = Message("Known", "https://seenbefore.example.org/alerts/1", "Open", parts=parts).fitted(size)

    assert len(text.encode()) <= size
    assert text.endswith(" https://seenbefore.example.org/alerts/1")


@pytest.mark.parametrize(("query", "count"), [("", 1), ("?overflow=split", 2)])
def test_apprise_gets_what_its_service_takes(destination, chat, monkeypatch, query, count):
    monkeypatch.setattr("apprise.plugins.mattermost.NotifyMattermost.body_maxlen", 1024)
    monkeypatch.setattr("apprise.plugins.mattermost.NotifyMattermost.request_rate_per_sec", 0)
    destination(kind="apprise", url=f"{chat.url.replace('http', 'mmost')}/hook-key{query}")
    Finding.objects.update(text="A long quote. " * 50)
    alert = fire(incoming())
    dispatch()

    assert [len(text) <= 1024 for text in chat.texts()] == [True] * count
    assert all(
        words in "".join(chat.texts()) for words in ("Cause:", "Permanent fix:", alert.get_absolute_url())
    )


@pytest.mark.parametrize(
    ("labels", "start"),
    [
        (
            {
                "instance": "db-7:9100",
                "job": "node-exporter",
                "namespace": "monitoring",
                "pod": "node-exporter-x2v9k",
            },
            "on db-7 matches OPS-7\nCause",
        ),
        (
            {"namespace": "shop", "pod": "cart-0", "container": "app"},
            "on shop/cart-0 matches OPS-7\ncontainer=app\n",
        ),
    ],
)
def test_a_message_names_the_alerts_subject_and_not_its_exporter(destination, chat, labels, start):
    destination()

    assert start in sent(chat, incoming(**labels))[1].json["text"]


@pytest.mark.parametrize("kind", [{}, {"kind": "webhook", "secret": "signing-key"}])
@pytest.mark.parametrize("column", ["collected", "pasted"])
@pytest.mark.parametrize("allowed", [{}, {"quote_logs": True}])
def test_a_log_is_quoted_only_where_an_admin_allows_it(destination, chat, kind, column, allowed):
    destination(**kind, **allowed)
    alert = fire(incoming(description="Jobs fail."))
    Alert.objects.update(**{column: CPUSET_ERROR})
    alert.refresh_from_db()
    match_now(alert)
    dispatch()

    body = chat.posts[0].body.decode()
    assert "cpuset.mems" in body
    assert (CPUSET_ERROR in body) == bool(allowed)
    assert bool(re.search("slurmstepd|No space|ENOSPC|uid_1000", body)) == bool(allowed)


@pytest.fixture
def runbook(incident):
    text = "## Mitigation\nRenew the certificate with certbot."
    return add(ticket("CertificateExpiresSoon", "CertificateExpiresSoon", text, type="runbook"))


def test_an_alert_with_only_a_runbook_goes_where_it_is_asked_for_and_gives_no_advice(
    destination, chat, runbook
):
    destination(name="quiet", url=f"{chat.url}/quiet")
    destination(runbook_alerts=True)
    fire(incoming("Odd", "Nothing knows of this."))
    _, post = sent(chat, unexplained())

    assert post.path == "/hook"
    assert post.json["text"].splitlines()[:3] == [
        "New: CertificateExpiresSoon on node-1 has a runbook",
        f"Runbook: CertificateExpiresSoon {runbook.url}",
        "Note: No past incident explains this.",
    ]
    assert "certbot" not in post.body.decode()


def test_a_runbook_that_matches_is_never_what_helped_then(destination, chat):
    destination()
    fire(incoming())
    Incident.objects.update(type="runbook")
    Finding.objects.filter(kind="fix").update(kind="workaround")
    Match.objects.update(verdict="possible")
    dispatch()

    [text] = chat.texts()
    assert "The runbook says: “Fixed by" in text
    assert "helped then" not in text


@pytest.mark.parametrize(
    ("url", "is_shown"), [("https://wiki.example.org/jobs", True), ("ask user-1", False)]
)
def test_a_runbook_that_is_not_stored_is_linked_by_the_alerts_own_address(destination, chat, url, is_shown):
    destination()
    alert = replace(incoming(), annotations={"description": CPUSET_ERROR, "runbook_url": url})

    assert (url in sent(chat, alert)[1].json["text"]) == is_shown


def test_passages_claim_nothing_and_proposals_are_called_proposals(destination, chat):
    destination(kind="webhook", secret="signing-key")
    destination(name="chat", url=f"{chat.url}/chat")
    fire(incoming())
    Finding.objects.filter(kind="cause").update(state="passage")
    Finding.objects.filter(kind="fix").update(state="proposed")
    dispatch()

    [text] = chat.texts("/chat")
    labels = [line.partition(":")[0] for line in text.splitlines()[1:4]]
    assert labels == ["Key passage", "Proposed", "Fix"]
    assert "The ticket states no cause and no fix outright." in text
    added = next(post.json for post in chat.posts if post.path == "/hook")["commonAnnotations"]
    assert {"seenbefore_passage_1", "seenbefore_proposal_2"} <= added.keys()
    assert not {"seenbefore_cause", "seenbefore_fix"} & added.keys()


def test_a_quote_says_who_picked_it_and_a_shipped_change_is_a_fix(destination, chat):
    destination(kind="webhook", secret="signing-key")
    destination(name="chat", url=f"{chat.url}/chat")
    fire(incoming())
    changes = [
        {
            "kind": "commit",
            "name": "1a2b" * 10,
            "title": "Copy mems",
            "url": "https://git.example.org/1a2b3c",
        },
        {"kind": "patch", "name": "D12", "merged": False},
    ]
    Finding.objects.filter(kind="cause").update(reader="small-model")
    Finding.objects.filter(kind="fix").update(state="shipped", changes=changes)
    dispatch()

    [text] = chat.texts("/chat")
    assert "attached.” (Picked by small-model)" in text
    assert "Permanent fix: commit 1a2b1a2b1a2b Copy mems https://git.example.org/1a2b3c\n" in text
    added = next(post.json for post in chat.posts if post.path == "/hook")["commonAnnotations"]
    assert added["seenbefore_cause_picked_by"] == "Picked by small-model"
