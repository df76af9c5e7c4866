import socketserver
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Thread

import pytest
import time_machine
from aiosmtpd.controller import Controller
from django.db import connection
from django.utils import timezone

from incidents.notifications.dispatch import GIVE_UP_AFTER, dispatch
from incidents.notifications.models import Delivery
from tests.support.alerts import fire, incoming
from tests.support.chat import chat_server
from tests.support.services import free_port, wait_for


def dispatch_after(seconds):
    with time_machine.travel(timezone.now() + timedelta(seconds=seconds)):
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


@pytest.mark.parametrize(("error", "state"), [("channel_not_found", "failed"), ("ratelimited", "pending")])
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


@pytest.mark.parametrize(
    ("reply", "state"), [("250 OK", "sent"), ("451 Later", "pending"), ("550 No", "failed")]
)
def test_a_mail_servers_reply_decides_whether_to_retry(destination, settings, reply, state):
    class Handler:
        async def handle_DATA(self, *_):  # noqa: N802
            return reply

    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    server = Controller(Handler(), hostname="127.0.0.1", port=settings.EMAIL_PORT)
    destination(kind="email", url=None, recipient="oncall@example.org")
    fire(incoming())
    server.start()
    try:
        assert dispatch_after(0).state == state
    finally:
        server.stop()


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
def test_a_hanging_destination_holds_up_no_other(destination, chat):
    with chat_server() as hanging, ThreadPoolExecutor() as threads:
        hanging.answering.clear()
        destination(name="hanging", url=hanging.url)
        destination(matchers="team=db")
        fire(incoming())
        threads.submit(dispatch_in_thread)
        wait_for(lambda: hanging.posts, "the first message")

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
