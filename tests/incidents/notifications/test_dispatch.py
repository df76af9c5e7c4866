import socketserver
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Thread
from types import SimpleNamespace

import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from incidents.notifications.dispatch import GIVE_UP_AFTER, dispatch
from incidents.notifications.models import Delivery
from incidents.notifications.outbox import plan_deliveries
from tests.support.alerts import fire, incoming
from tests.support.chat import chat_server
from tests.support.services import PATIENCE, wait_for

pytestmark = pytest.mark.usefixtures("still_clock")


def dispatch_after(seconds):
    with time_machine.travel(timezone.now() + timedelta(seconds=seconds), tick=False):
        dispatch()
    return Delivery.objects.earliest("pk")


def dispatch_in_thread():
    try:
        dispatch()
    finally:
        connection.close()


def test_a_failure_is_retried_with_growing_pauses(destination, chat):
    destination()
    chat.replies = [(500, "busy", {})] * 2
    fire(incoming())

    assert dispatch_after(0).error == "It answered 500 Internal Server Error: busy"
    assert [dispatch_after(seconds).attempts for seconds in (1, 7, 13)] == [1, 2, 2]
    delivery = dispatch_after(30)
    assert (delivery.state, delivery.error) == ("sent", "")


def test_retry_after_pauses_the_whole_destination(destination, chat):
    destination()
    chat.replies = [(429, "slow down", {"Retry-After": "120"})]
    for cluster in "ab":
        fire(incoming(cluster=cluster), group={"cluster": cluster})

    dispatch()
    dispatch_after(100)
    assert len(chat.posts) == 1
    dispatch_after(130)
    assert Delivery.objects.filter(state="sent").count() == 2


@pytest.mark.parametrize("status", [404, 302])
def test_a_refusal_is_final_and_does_not_show_the_key(destination, chat, status):
    destination(url=f"{chat.url}/hooks/averysecretkey")
    chat.replies = [(status, "no hook averysecretkey", {"Location": f"{chat.url}/elsewhere"})]
    fire(incoming())

    delivery = dispatch_after(0)
    assert (delivery.state, len(chat.posts)) == ("failed", 1)
    assert delivery.error.endswith("no hook [redacted]")


@pytest.mark.parametrize(
    ("error", "state"),
    [("channel_not_found", "failed"), ("ratelimited", "pending"), ("fatal_error", "pending")],
)
def test_slacks_errors_inside_a_200_are_failures(destination, chat, error, state):
    destination(kind="slack-bot", secret="bot-token", recipient="#oncall")
    chat.replies = [(200, f'{{"ok": false, "error": "{error}"}}', {})]
    fire(incoming())

    delivery = dispatch_after(0)
    assert (delivery.state, delivery.error) == (state, f"Slack answered: {error}")
    assert chat.posts[0].headers["Authorization"] == "Bearer bot-token"


def test_a_failure_through_apprise_is_shown_and_finally_given_up(destination, chat):
    destination(kind="apprise", url=chat.url.replace("http", "mmost") + "/hook-key")
    chat.replies = [(500, "", {})]
    fire(incoming())

    assert "500" in dispatch_after(0).error
    assert dispatch_after(GIVE_UP_AFTER.total_seconds() + 1).state == "failed"


def test_a_missing_environment_variable_is_named(destination, chat, monkeypatch):
    monkeypatch.setenv("CHAT_HOOK", chat.url)
    destination(url="env:CHAT_HOOK")
    monkeypatch.delenv("CHAT_HOOK")
    fire(incoming())

    assert "CHAT_HOOK is not set" in dispatch_after(0).error


@pytest.mark.parametrize(("reply", "state"), [(None, "sent"), ("451 Later", "pending"), ("550 No", "failed")])
def test_a_mail_servers_reply_decides_whether_to_retry(destination, smtp, reply, state):
    smtp.faults["DATA", "oncall@example.org"] = reply
    destination(kind="email", url=None, recipient="oncall@example.org")
    fire(incoming())

    assert dispatch_after(0).state == state


def test_an_address_that_is_refused_is_named_and_the_others_get_one_mail(destination, smtp, admin):
    saved = destination(kind="email", url=None, recipient="a@example.org, b@example.org")
    smtp.faults["RCPT", "b@example.org"] = "550 No such user"
    fire(incoming())
    assert dispatch_after(0).error == "The mail server refused b@example.org with 550: No such user"
    fire(incoming(instance="node-2"))
    dispatch()
    assert "Partly sent" in admin.get(saved.get_absolute_url()).text

    smtp.faults.clear()
    admin.post(f"{saved.get_absolute_url()}/retry")

    assert dispatch_after(1).state == "sent"
    assert smtp.delivered_to == ["a@example.org", "b@example.org"]


def test_an_address_that_is_put_off_is_retried_alone_and_holds_up_no_later_mail(destination, smtp):
    destination(kind="email", url=None, recipient="a@example.org, b@example.org")
    smtp.faults["RCPT", "b@example.org"] = "452 Mailbox full"
    for cluster in "ab":
        fire(incoming(cluster=cluster), group={"cluster": cluster})
    dispatch()
    smtp.faults.clear()

    assert dispatch_after(10).state == "sent"
    assert smtp.delivered_to == ["a@example.org"] * 2 + ["b@example.org"] * 2


def test_a_message_that_keeps_failing_lets_later_ones_pass(destination, chat):
    destination()
    fire(incoming())
    plan_deliveries()
    Delivery.objects.update(attempts=8)
    chat.replies = [(500, "", {})]
    dispatch()
    fire(incoming(cluster="b"), group={"cluster": "b"})
    dispatch_after(31)

    assert list(Delivery.objects.order_by("pk").values_list("state", flat=True)) == ["pending", "sent"]


@pytest.mark.parametrize("is_firing", [True, False])
def test_mending_the_address_sends_what_failed_if_its_alert_still_fires(destination, chat, is_firing):
    destination()
    chat.replies = [(404, "no_service", {})]
    fire(incoming())
    assert dispatch_after(0).state == "failed"
    fire(incoming(firing=is_firing))

    with time_machine.travel(timezone.now() + 2 * GIVE_UP_AFTER):
        destination(url=f"{chat.url}/mended")
        dispatch()

    assert len(chat.texts("/mended")) == is_firing


def test_a_reply_that_trickles_in_is_given_up_at_the_deadline(destination, chat, monkeypatch):
    monkeypatch.setattr("incidents.notifications.kinds.base.DEADLINE_SECONDS", 0.3)
    chat.trickling.set()
    destination()
    fire(incoming())

    delivery = dispatch_after(0)
    assert (delivery.state, delivery.error) == ("pending", "No complete answer within 0.3 seconds.")


def test_irc_gets_one_line(destination):
    said = []

    class Irc(socketserver.StreamRequestHandler):
        def handle(self):
            for line in map(bytes.decode, self.rfile):
                verb, _, rest = line.strip().partition(" ")
                replies = {
                    "USER": ":irc 001 bot :Welcome",
                    "JOIN": f":bot JOIN {rest}\r\n:irc 366 bot {rest} :End",
                }
                if verb in replies:
                    self.wfile.write(f"{replies[verb]}\r\n".encode())
                elif verb == "PRIVMSG":
                    said.append(rest)

    with socketserver.TCPServer(("127.0.0.1", 0), Irc) as server:
        Thread(target=server.handle_request, daemon=True).start()
        destination(kind="apprise-line", url=f"irc://bot@127.0.0.1:{server.server_address[1]}/#oncall")
        alert = fire(incoming())
        assert dispatch_after(0).state == "sent"
        [line] = wait_for(lambda: said, "the line")

    assert line.startswith("#oncall :Known: JobLaunchFailed on node-1 matches OPS-7 | Cause:")
    assert line.endswith(alert.get_absolute_url())


@pytest.mark.django_db(transaction=True)
def test_a_hanging_destination_holds_up_no_other_even_after_the_workers_turn(destination, chat, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0, sleep=time.sleep)
    monkeypatch.setattr("incidents.notifications.dispatch.time", clock)
    monkeypatch.setattr("incidents.notifications.kinds.http.TIMEOUT_SECONDS", PATIENCE)
    monkeypatch.setattr("incidents.notifications.kinds.base.DEADLINE_SECONDS", PATIENCE)
    with chat_server() as hanging, ThreadPoolExecutor() as threads:
        hanging.answering.clear()
        destination(name="hanging", url=hanging.url)
        destination(matchers="team=db")
        fire(incoming())
        threads.submit(dispatch_in_thread)
        wait_for(lambda: hanging.posts, "the first message")
        clock.monotonic = lambda: 10**6

        fire(incoming(team="db"))
        wait_for(lambda: chat.posts, "the other destination")
        assert Delivery.objects.get(destination__name="hanging").attempts == 0
        hanging.answering.set()


@pytest.mark.django_db(transaction=True)
def test_several_workers_send_each_message_once(destination, chat):
    destination()
    for cluster in "abcde":
        fire(incoming(cluster=cluster), group={"cluster": cluster})
    with ThreadPoolExecutor() as threads:
        for worker in [threads.submit(dispatch_in_thread) for _ in range(3)]:
            worker.result()

    assert len(chat.posts) == len(set(chat.texts())) == 5
