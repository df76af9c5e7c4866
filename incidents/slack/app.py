"""What the app listens to. Slack wants each request acknowledged in three seconds, so others do the work."""

import logging
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from django.conf import settings
from django.db import connection
from slack_bolt import Ack, App, Respond
from slack_bolt.authorization import AuthorizeResult
from slack_sdk import WebClient

from incidents.notifications.kinds.base import TIMEOUT_SECONDS
from incidents.notifications.kinds.slack import BUTTONS, Json
from incidents.slack import replies
from incidents.slack.users import SlackUsers

logger = logging.getLogger(__name__)

SHORTCUT = "seen_before"
WORKERS = 4

Reply = Callable[[replies.Payload, SlackUsers], Json]


def web_client(token: str | None = None) -> WebClient:
    return WebClient(token, base_url=f"{settings.SLACK_API_URL.rstrip('/')}/", timeout=TIMEOUT_SECONDS)


@contextmanager
def slack_app() -> Iterator[App]:
    """On leaving, it finishes the replies that it has acknowledged."""
    users = SlackUsers(web_client(settings.SLACK_BOT_TOKEN))
    # With `authorize`, Bolt does not ask Slack who we are, and SLACK_CLIENT_ID cannot switch it to OAuth.
    app = App(
        name="seenbefore", client=web_client(), authorize=_authorize, request_verification_enabled=False
    )
    with ThreadPoolExecutor(WORKERS, "slack") as workers:

        def listener(reply: Reply) -> Callable[..., None]:
            def hand_off(ack: Ack, body: replies.Payload, respond: Respond) -> None:
                workers.submit(_respond, reply, body, users, respond)
                ack()

            return hand_off

        # By any name, as two installations in one workspace need two.
        app.command(re.compile(r"/.+"))(listener(replies.to_command))
        app.message_shortcut(SHORTCUT)(listener(replies.to_shortcut))
        for action in BUTTONS:
            app.action(action)(listener(replies.to_click))
        yield app


def _authorize(enterprise_id: str | None, team_id: str | None) -> AuthorizeResult:
    return AuthorizeResult(enterprise_id=enterprise_id, team_id=team_id, bot_token=settings.SLACK_BOT_TOKEN)


def _respond(reply: Reply, payload: replies.Payload, users: SlackUsers, respond: Respond) -> None:
    """Exactly once, as a request's address takes only five messages."""
    try:
        body = reply(payload, users)
    except Exception:
        logger.exception("A request from Slack could not be answered.")
        body = replies.notice("That did not work. Try again, or ask an admin to look at Seenbefore's log.")
    finally:
        connection.close()
    try:
        if (response := respond(body)).status_code != 200:
            logger.warning("Slack refused a reply with %s: %s", response.status_code, response.body)
    except OSError as error:
        logger.warning("A reply did not reach Slack: %s", error)
