"""Running the Slack app, and checking its tokens. Slack's libraries load only if it is set up."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import count
from threading import Event, Thread
from typing import TYPE_CHECKING
from urllib.parse import urlsplit
from urllib.request import proxy_bypass

from django.conf import settings

from seenbefore.base.retries import backoff

if TYPE_CHECKING:
    from slack_bolt.adapter.socket_mode import SocketModeHandler

logger = logging.getLogger(__name__)

SCOPES = {"chat:write", "commands", "users:read", "users:read.email"}
FIRST_PAUSE = timedelta(seconds=2)
MAX_PAUSE = timedelta(minutes=5)


def is_set_up() -> bool:
    return bool(settings.SLACK_BOT_TOKEN and settings.SLACK_APP_TOKEN)


@contextmanager
def listening_to_slack() -> Iterator[None]:
    """Answers Slack in the background, if the app is set up. A Slack that is down delays no start."""
    if not is_set_up():
        yield
        return
    from slack_bolt.adapter.socket_mode import SocketModeHandler

    from incidents.slack.app import slack_app

    with slack_app() as app:
        handler, stopped = SocketModeHandler(app, settings.SLACK_APP_TOKEN), Event()
        # The library's WebSocket takes HTTPS_PROXY without looking at NO_PROXY.
        if proxy_bypass(urlsplit(settings.SLACK_API_URL).hostname or ""):
            handler.client.proxy = None
        Thread(target=_connect, args=(handler, stopped), name="slack", daemon=True).start()
        try:
            yield
        finally:
            stopped.set()
            handler.client.close()


def _connect(handler: "SocketModeHandler", stopped: Event) -> None:
    """The library reconnects by itself, but only once it has had an address to connect to."""
    for failures in count():
        try:
            handler.client.connect()
            return
        except Exception as error:
            logger.warning("Slack could not be connected: %s", _reason(error))
        if stopped.wait(backoff(failures, FIRST_PAUSE, MAX_PAUSE).total_seconds()):
            return


def check() -> tuple[bool, str]:
    """Whether Slack takes both tokens, and what was found or what to do. Unused, the app is in order."""
    if not (settings.SLACK_BOT_TOKEN or settings.SLACK_APP_TOKEN):
        return True, "The app is not set up."
    if not is_set_up():
        return False, "The app needs both SEENBEFORE_SLACK_BOT_TOKEN and SEENBEFORE_SLACK_APP_TOKEN."
    from incidents.slack.app import web_client

    client = web_client(settings.SLACK_BOT_TOKEN)
    try:
        bot = client.auth_test()
    except Exception as error:
        return False, f"SEENBEFORE_SLACK_BOT_TOKEN does not work: {_reason(error)}"
    granted = {name.lower(): value for name, value in bot.headers.items()}.get("x-oauth-scopes", "")
    if granted and (missing := SCOPES - set(granted.replace(",", " ").split())):
        return False, f"The app lacks {', '.join(sorted(missing))}. Add that, and install it again."
    try:
        client.apps_connections_open(app_token=settings.SLACK_APP_TOKEN)
    except Exception as error:
        return False, f"SEENBEFORE_SLACK_APP_TOKEN does not work: {_reason(error)}"
    return True, f"The app is installed in {bot['team']}, and both tokens work."


def _reason(error: Exception) -> str:
    from slack_sdk.errors import SlackApiError

    return f"Slack answered {error.response['error']}." if isinstance(error, SlackApiError) else f"{error}."
